# `make` builds build/safesh and installs nothing.
BUILD ?= build
CFLAGS ?= -O2 -g
LAYERS := base lexer parser rules validators gate store exec run
PACKAGES := yaml-0.1 libpcre2-8 libcjson libseccomp

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla -Werror
ALL_CPPFLAGS := -I. -D_GNU_SOURCE $(CPPFLAGS)
ALL_CFLAGS := -std=c11 $(WARNINGS) $(CFLAGS)
LIBS := $(shell pkg-config --libs $(PACKAGES))

objects = $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(1)))
LIBRARY := $(BUILD)/libsafesh.a

$(BUILD)/safesh: $(call objects,cli/*.c) $(LIBRARY)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(LIBRARY): $(call objects,$(LAYERS:=/*.c)) $(BUILD)/builtin_rules.o
	$(RM) $@
	$(AR) rcs $@ $^

$(BUILD)/builtin_rules.c: tools/embed-rules.awk rules.d $(wildcard rules.d/*.yaml)
	@mkdir -p $(@D)
	LC_ALL=C awk -f $< $(sort $(wildcard rules.d/*.yaml)) </dev/null >$@

$(BUILD)/builtin_rules.o: $(BUILD)/builtin_rules.c
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

.DELETE_ON_ERROR:
-include $(wildcard $(BUILD)/*.d $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
