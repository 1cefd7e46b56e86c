# `make` builds build/safesh and its helper programs, and installs nothing.
# docs/internals/development.md has the other targets.
BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(filter -O% -g,$(CFLAGS))
FOLDERS := $(shell awk -F '[/ ]' '/^[a-z]/ && !seen[$$1]++ { print $$1 }' tools/layers.txt)
# The files that match a pattern, in some folders and two levels below them.
below = $(wildcard $(foreach depth,/ /*/ /*/*/,$(addsuffix $(depth)$(2),$(1))))
# Each shared library slows every start, so these are linked statically where the system has an archive.
STATIC ?= yaml pcre2-8 z
PACKAGES := yaml-0.1 libpcre2-8 libcjson libseccomp zlib

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla -Werror

# Gives the flag if this compiler has it for this target.
supported = $(shell $(CC) -Werror $(1) -fsyntax-only -x c /dev/null 2>/dev/null && echo $(1))
HARDENING := -fPIE -fstack-protector-strong -fstack-clash-protection \
	$(or $(call supported,-fcf-protection=full),$(call supported,-mbranch-protection=standard)) \
	$(call supported,-ftrivial-auto-var-init=zero)
# glibc fortifies only optimised code, and only as far as level 2 before gcc 12. It would hide calls from ASan.
FORTIFY_LEVEL := $(shell echo '__has_builtin(__builtin_dynamic_object_size) __OPTIMIZE__' | \
	$(CC) $(CFLAGS) -E -P -x c - | sed -n 's/^ *1 1$$/3/p; s/^ *0 1$$/2/p')
FORTIFY := -U_FORTIFY_SOURCE $(if $(SANITIZE),,$(FORTIFY_LEVEL:%=-D_FORTIFY_SOURCE=%))

LANGUAGE := -I. -I$(BUILD) -D_GNU_SOURCE -std=c11
CXX_LANGUAGE := -std=c++17
COMPILE = $(CC) $(LANGUAGE) $(FORTIFY) $(CPPFLAGS) $(WARNINGS) $(HARDENING) $(SANITIZE) $(CFLAGS) \
	-ffunction-sections -fdata-sections -MMD -MP -c -o $@ $<
LINK = $(CC) $(SANITIZE) $(CFLAGS) -pie -pthread -Wl,-z,relro,-z,now,-z,noexecstack,--as-needed,--gc-sections \
	$(LDFLAGS) -o $@ $(filter %.o %.a,$^) $(LIBS)
ARCHIVES := $(wildcard $(foreach name,$(STATIC),$(shell $(CC) -print-file-name=lib$(name).a)))
LIBS := $(ARCHIVES) $(shell pkg-config --libs $(PACKAGES)) -lm

objects = $(patsubst %.c,$(BUILD)/%.o,$(sort $(1)))
GENERATED := $(BUILD)/builtin_rules.o $(BUILD)/filters.o
DATA := $(patsubst %.yaml,$(BUILD)/%.h,$(wildcard data/*.yaml))
LIBRARY := $(BUILD)/libsafesh.a
VET_LIBRARY := $(BUILD)/libvet.a
VET_SOURCES := $(wildcard vet/*.c vet/sources/*.c)
CURL = $(shell pkg-config --libs libcurl)

# The programs. Loading libcurl takes longer than a whole check, so safesh leaves it to safesh-vet.

all: $(BUILD)/safesh $(BUILD)/safesh-vet

$(BUILD)/safesh: $(BUILD)/cli/main.o $(LIBRARY)
	$(LINK)

$(BUILD)/safesh-vet: $(BUILD)/vet/main.o $(VET_LIBRARY) $(LIBRARY)
	$(LINK) $(CURL)

# toml++ is used as headers alone, since its shared library lacks TOML 1.1.
$(BUILD)/safesh-decode: exec/host/decode_main.cc
	@mkdir -p $(@D)
	$(CXX) $(CXX_LANGUAGE) $(FORTIFY) $(CPPFLAGS) $(filter-out %-prototypes,$(WARNINGS)) $(HARDENING) $(CXXFLAGS) \
		-pie -Wl,-z,relro,-z,now $(if $(STATIC),-static-libstdc++ -static-libgcc) $(LDFLAGS) -o $@ $< -lexpat

# Whatever links the library may run safesh-decode.
$(LIBRARY): | $(BUILD)/safesh-decode
$(LIBRARY): $(call objects,$(filter-out %/main.c $(VET_SOURCES),$(call below,$(FOLDERS),*.c))) $(GENERATED)
$(VET_LIBRARY): $(call objects,$(filter-out %/main.c,$(VET_SOURCES)))
$(LIBRARY) $(VET_LIBRARY):
	@mkdir -p $(@D)
	$(RM) $@
	$(AR) rcs $@ $^

$(BUILD)/builtin_rules.c: tools/embed-rules.awk $(wildcard rules.d rules.d/*.yaml)
	@mkdir -p $(@D)
	LC_ALL=C awk -f $< $(sort $(wildcard rules.d/*.yaml)) </dev/null >$@

$(BUILD)/filters.c: $(BUILD)/print-filters
	$< >$@

$(BUILD)/print-filters: $(call objects,tools/print-filters.c exec/sandbox/seccomp.c exec/sandbox/syscalls.c base/memfile.c $(wildcard base/*.c))
	$(LINK)

$(DATA): $(BUILD)/%.h: %.yaml $(BUILD)/compile-data
	@mkdir -p $(@D)
	$(BUILD)/compile-data <$< >$@

$(BUILD)/compile-data: tools/compile-data.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) -o $@ $< $(shell pkg-config --libs yaml-0.1)

$(GENERATED): %.o: %.c
	$(COMPILE)

# Embedded with .incbin, which the compiler does not list as a dependency.
$(BUILD)/run/packages/resolver.o: run/packages/resolver_hook.py
$(BUILD)/exec/registries/policy.o: exec/registries/keep_alive.cjs
$(BUILD)/gate/node.o: $(wildcard gate/*.cjs gate/*.sh)

$(BUILD)/%.o: %.c | $(DATA)
	@mkdir -p $(@D)
	$(COMPILE)

# Tests. TESTS chooses the files to build, and TEST_FLAGS goes to Criterion.

ALL_TESTS := $(call below,tests,test_*.c)
TESTS ?= $(ALL_TESTS)
# Any other C file among the tests is a helper, unless it is a program of its own.
TEST_PROGRAMS := $(wildcard tests/*/programs/*.c) tests/support/replay.c tests/coverage/counts.c
TEST_HELPERS := $(filter-out $(ALL_TESTS) $(TEST_PROGRAMS),$(call below,tests,*.c)) fuzz/bash_model.c

test: suite replay

suite: all

# What `test` runs, built and not run.
test-programs: all $(BUILD)/safesh-tests

# `unit` is for tests that do not start the program.
suite unit: $(BUILD)/safesh-tests
	$(BUILD)/safesh-tests $(TEST_FLAGS)

# Nothing refers to the sections in which Criterion finds the tests, so they must not be collected.
$(BUILD)/safesh-tests: $(call objects,$(TESTS) $(TEST_HELPERS)) $(VET_LIBRARY) $(LIBRARY) $(BUILD)/chosen-tests
	$(LINK) $(CURL) -Wl,--no-gc-sections $(shell pkg-config --libs criterion)

# safesh, with allocations and writes that a test can make fail.
$(BUILD)/safesh-tests: | $(BUILD)/safesh-faulty
$(BUILD)/safesh-faulty: $(BUILD)/cli/main.o $(BUILD)/tests/undo/programs/faults.o $(LIBRARY)
	$(LINK)

# CI sets TEST_CFLAGS to compile the tests more cheaply than the program.
$(BUILD)/tests/%.o: COMPILE += $(TEST_CFLAGS)

# Changes only when TESTS does.
$(BUILD)/chosen-tests: FORCE
	@mkdir -p $(@D)
	@echo '$(TESTS)' | cmp -s - $@ || echo '$(TESTS)' >$@

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
SANITIZED_CFLAGS ?= -O1 -g
# With gcc's two shared runtimes, UBSan ignores log_path, where the fixture looks for reports.
SANITIZED = $(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZED_CFLAGS)' SANITIZE='$(SANITIZERS)' \
	LDFLAGS='$(call supported,-static-libasan -static-libubsan)'

%-sanitized: FORCE
	+$(SANITIZED) $*

# Switches off each guard in tests/guards/, or those whose names contain GUARDS, and expects its test to fail.
test-guards: FORCE
	python3 tools/guards.py $(BUILD) '$(GUARDS)'

# Line coverage of the programs under the suite. COVERED/missed.txt then lists the lines that never ran.

COVERAGE_FLOORS := lexer=95 parser=95 config=95 rules=95 view=95 validators=95 gate=95 steps=95 \
	secrets=95 undo=90 exec=75 all=90
COVERED := $(BUILD)/coverage

# It starts afresh, since gcovr would also count what a source that is gone left behind.
coverage: $(COVERED)/counts.o FORCE
	$(RM) -r $(addprefix $(COVERED)/,$(FOLDERS) *.gcda)
	$(MAKE) BUILD=$(COVERED) CFLAGS='-O0 -fprofile-arcs -ftest-coverage -fprofile-update=atomic' \
		TEST_CFLAGS='-fno-profile-arcs -fno-test-coverage' LDFLAGS='--coverage $< -Wl,--wrap=_exit,--wrap=__gcov_exit' suite
	gcovr $(FOLDERS:%=--filter %/) --txt $(COVERED)/missed.txt --csv $(COVERED)/lines.csv $(COVERED)
	awk -v layers='$(FOLDERS)' -v floors='$(COVERAGE_FLOORS)' -f tools/coverage.awk $(COVERED)/lines.csv

$(COVERED)/counts.o: tests/coverage/counts.c
	@mkdir -p $(@D)
	$(COMPILE) -DCOUNTS_FOLDER='"$(abspath $(@D))"'

# Real MCP clients and agents. CLIENTS chooses among them. CLIENT_MODULES names a node_modules that has them already.

test-clients: all FORCE
ifndef CLIENT_MODULES
	packages=$$(node tests/clients/packages.cjs $(CLIENTS)) && \
		npm install --ignore-scripts --no-save --no-audit --no-fund --prefix $(BUILD)/clients $$packages
endif
	tests/clients/run $(BUILD)/safesh $(or $(CLIENT_MODULES),$(BUILD)/clients/node_modules) $(CLIENTS)

# The installers that Debian lacks, for their tests. uv comes from conda-forge.

INSTALLER_pnpm := pnpm@10
INSTALLER_yarn1 := yarn@1
INSTALLER_yarn4 := @yarnpkg/cli-dist@4

installers: $(addprefix build/installers/,pnpm yarn1 yarn4 uv)

build/installers/uv:
	micromamba create --quiet --yes --channel conda-forge --prefix '$(abspath $@)' uv

# Their tests take a minute, so CI leaves them out. Pipenv and Bundler are Debian's.
slow-installers: build/installers/slow

build/installers/slow:
	micromamba create --quiet --yes --channel conda-forge --prefix '$(abspath $@)' bun poetry pdm pipx

build/installers/%:
	npm install --global --silent --ignore-scripts --prefix $@ $(INSTALLER_$*)

# Debian's own kernel and systemd, under emulation. SYSTEM_TESTS chooses the tests. The image takes root to build,
# and has no JDK or node.

SYSTEM_TESTS ?= @(confinement|limits|undo_commands)/!(runtimes_*)

test-systems: all $(BUILD)/safesh-tests $(BUILD)/systems/disk FORCE
	tests/systems/run $(BUILD) '$(SYSTEM_TESTS)'

test-container: all $(BUILD)/systems/disk FORCE
	$(MAKE) install PREFIX=/usr/local DESTDIR=$(abspath $(BUILD))/systems/installed >/dev/null
	tests/systems/run $(BUILD)

$(BUILD)/systems/disk: tests/systems/image packaging/Containerfile
	$< $(@D)

# Fuzzing. FUZZERS chooses the targets: NAME stands for fuzz/fuzz_NAME.c.

FUZZERS ?= $(patsubst fuzz/fuzz_%.c,%,$(wildcard fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 60
FUZZ_HELPERS := $(BUILD)/libfuzz.a

$(FUZZ_HELPERS): $(call objects,$(filter-out fuzz/fuzz_%,$(wildcard fuzz/*.c)))
	@mkdir -p $(@D)
	$(RM) $@
	$(AR) rcs $@ $^

replay: $(FUZZERS:%=replay-%)
test-programs: $(FUZZERS:%=$(BUILD)/replay_%)

replay-%: $(BUILD)/replay_% FORCE
	@$< fuzz/seeds/$*/*

$(BUILD)/replay_%: $(BUILD)/fuzz/fuzz_%.o $(BUILD)/tests/support/replay.o $(FUZZ_HELPERS) $(VET_LIBRARY) $(LIBRARY)
	$(LINK)

fuzz:
	$(MAKE) BUILD=$(BUILD)/libfuzzer CC=clang CFLAGS='$(SANITIZED_CFLAGS)' \
		SANITIZE='$(SANITIZERS) -fsanitize=fuzzer-no-link' $(FUZZERS:%=libfuzzer-%)

# The built-in rules and their examples are seeds too.
SEED_gate = sed -sn '/^examples/,/^---/{ s/^[^-[]*[-[] *//; s/]$$//; s/, /\n/g; p }' rules.d/*.yaml | \
	split -l 1 -a 3 - $(BUILD)/corpus/$*/example-
SEED_rule = cat rules.d/*.yaml | csplit -sz -n 3 -f $(BUILD)/corpus/$*/rule- - '/^---/' '{*}'

# Paths are absolute, since a target may change the working folder.
libfuzzer-%: $(BUILD)/fuzz_% FORCE
	@mkdir -p $(BUILD)/corpus/$*
	@$(SEED_$*)
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=25 -artifact_prefix='$(abspath $(BUILD))/$*-' \
		$(foreach dict,$(firstword $(wildcard fuzz/$*.dict fuzz/shell.dict)),-dict='$(abspath $(dict))') \
		'$(abspath $(BUILD)/corpus/$*)' '$(abspath fuzz/seeds/$*)' 2>$<.log || { tail -n 100 $<.log; false; }
	@echo "$<: $$(tail -n 1 $<.log)"

$(BUILD)/fuzz_%: $(BUILD)/fuzz/fuzz_%.o $(FUZZ_HELPERS) $(VET_LIBRARY) $(LIBRARY)
	$(LINK) -fsanitize=fuzzer

# Benchmarks. BENCH chooses the rows whose names contain it.

bench: $(BUILD)/safesh-bench $(BUILD)/safesh
	$^ '$(BENCH)'

$(BUILD)/safesh-bench: $(call objects,$(wildcard bench/*.c) tests/support/scratch.c) $(LIBRARY)
	$(LINK)

# Lint. Each file is a job for clang-tidy, so use -j.

C_FILES := $(call below,$(FOLDERS) tests fuzz bench tools,*.[ch]) $(wildcard exec/host/*.cc)
OTHER_FILES = $(shell find .ci tools tests bench run -type f)
SHELL_FILES = $(shell grep -lE '^.!.*[/ ](ba)?sh$$' $(filter-out %.c,$(OTHER_FILES)))
PYTHON_FILES = $(filter %.py,$(OTHER_FILES))
NODE_FILES = $(call below,$(FOLDERS),*.cjs) $(wildcard tests/clients/*.cjs)
TYPED_FILES = $(filter-out tests/%,$(PYTHON_FILES))

lint: lint-format lint-includes lint-guards lint-scripts $(addprefix tidy/,$(filter %.c %.cc,$(C_FILES)))

lint-format:
	clang-format --dry-run --Werror $(C_FILES)

lint-includes:
	awk -f tools/check-includes.awk tools/layers.txt $(call below,$(FOLDERS),*.[ch])

lint-guards:
	python3 tools/guards.py --check

# A node that is not Debian's own needs NODE_PATH to find the modules of Debian's eslint.
lint-scripts:
	shellcheck $(SHELL_FILES) $(wildcard $(FOLDERS:=/*.sh))
	$(if $(PYTHON_FILES),flake8 $(PYTHON_FILES))
	$(if $(NODE_FILES),NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 $(NODE_FILES))
	$(if $(TYPED_FILES),mypy --strict $(TYPED_FILES))

# Without carets, clang does not print its count of the warnings that it hid in system headers.
tidy/%: FORCE | $(DATA)
	clang-tidy --quiet $* -- $(if $(filter %.cc,$*),$(CXX_LANGUAGE),$(LANGUAGE)) -fno-caret-diagnostics

clean:
	$(RM) -r $(BUILD)

include packaging/install.mk

.PHONY: all test test-programs suite unit replay fuzz bench lint lint-format lint-includes lint-guards lint-scripts \
	test-guards installers slow-installers coverage clean FORCE
.DELETE_ON_ERROR:
.PRECIOUS: $(BUILD)/%.o $(BUILD)/replay_% $(BUILD)/fuzz_%
MAKEFLAGS += --no-builtin-rules --no-print-directory
-include $(wildcard $(BUILD)/*.d) $(call below,$(addprefix $(BUILD)/,$(FOLDERS) tests fuzz bench tools),*.d)
