# Installing and packaging, for the Makefile. docs/reference/platforms.md describes the targets.
PREFIX ?= /usr/local
# Debian's zsh looks in vendor-completions when the prefix is /usr.
ZSH_COMPLETIONS ?= share/zsh/site-functions
INSTALL ?= install

# A shell leaves the tilde of PREFIX=~/.local to us, unless it is bash.
prefix = $(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(HOME)$(patsubst ~%,%,$(PREFIX)),$(PREFIX))
quoted = '$(subst ','\'',$(1))'
ROOT = $(call quoted,$(DESTDIR)$(prefix))
NEED_ABSOLUTE_PREFIX = $(if $(filter-out /%,$(firstword $(prefix))),$(error PREFIX must be an absolute path))

# MODE:SOURCE:DESTINATION. safesh finds its helpers from its own place, so they cannot be moved apart.
INSTALLED = \
	755:$(BUILD)/safesh:bin/safesh \
	755:$(BUILD)/safesh-decode:libexec/safesh/safesh-decode \
	755:$(BUILD)/safesh-vet:libexec/safesh/safesh-vet \
	644:packaging/safesh.1:share/man/man1/safesh.1 \
	644:$(BUILD)/safesh.yaml.5:share/man/man5/safesh.yaml.5 \
	644:packaging/safesh.bash:share/bash-completion/completions/safesh \
	644:packaging/safesh.zsh:$(ZSH_COMPLETIONS)/_safesh
PROFILE := share/safesh/apparmor/safesh
OWN_FOLDERS := libexec/safesh share/safesh/apparmor share/safesh

field = $(word $(1),$(subst :, ,$(2)))
define install_file
$(INSTALL) -D -m $(call field,1,$(1)) $(call field,2,$(1)) $(ROOT)/$(call field,3,$(1))

endef

install: all
	$(NEED_ABSOLUTE_PREFIX)
	$(foreach file,$(INSTALLED),$(call install_file,$(file)))
	$(call install_file,644:packaging/safesh.apparmor:$(PROFILE))
	sed -i $(call quoted,s|"/usr/bin/|"$(subst |,\|,$(subst &,\&,$(prefix)))/bin/|) $(ROOT)/$(PROFILE)

all: $(BUILD)/safesh.yaml.5
$(BUILD)/safesh.yaml.5: tools/man-page.awk docs/configuration.md
	@mkdir -p $(@D)
	awk -f $^ >$@

uninstall:
	$(NEED_ABSOLUTE_PREFIX)
	$(RM) $(foreach file,$(INSTALLED),$(ROOT)/$(call field,3,$(file))) \
		$(ROOT)/$(PROFILE)
	for folder in $(OWN_FOLDERS); do \
		[ ! -d $(ROOT)/$$folder ] || rmdir --ignore-fail-on-non-empty $(ROOT)/$$folder || exit; \
	done

# dpkg-buildpackage cleans the tree and writes beside it, so it gets a copy.
deb:
	$(RM) -r $(BUILD)/deb
	mkdir -p $(BUILD)/deb/source
	cp -R Makefile $(wildcard *.md) $(FOLDERS) rules.d tools packaging debian docs examples $(BUILD)/deb/source
	cd $(BUILD)/deb/source && env -u MAKEFLAGS -u BUILD -u DESTDIR dpkg-buildpackage --build=binary --no-sign
	cp $(BUILD)/deb/safesh_*.deb $(BUILD)

lint: lint-packaging

# groff exits with 0 after a warning.
lint-packaging: $(BUILD)/safesh.yaml.5
	shellcheck packaging/safesh.bash
	zsh -n packaging/safesh.zsh
	! groff -man -ww -z packaging/safesh.1 $(BUILD)/safesh.yaml.5 2>&1 | grep .

.PHONY: install uninstall deb lint-packaging
