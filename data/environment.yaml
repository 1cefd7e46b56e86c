# The variables that a command starts with, for exec/sandbox/environment.c.

# fnmatch patterns for those that pass from the user's environment. None holds a secret or names a place.
passed_variables:
  [LANG, LANGUAGE, LC_*, TZ, USER, LOGNAME, EMAIL, GIT_AUTHOR_*, GIT_COMMITTER_*, CI, NO_COLOR, CC, CXX, CFLAGS,
   CXXFLAGS, CPPFLAGS, LDFLAGS, SOURCE_DATE_EPOCH]

# Nobody is there to page, edit or answer. An editor that changes nothing accepts git's own message.
# TMPDIR is for the scripts and lines that take it for granted, as on macOS.
unattended_variables:
  [TERM=dumb, SHELL=/bin/sh, PAGER=cat, GIT_PAGER=cat, MANPAGER=cat, EDITOR=true, VISUAL=true, GIT_EDITOR=true,
   GIT_SEQUENCE_EDITOR=true, GIT_TERMINAL_PROMPT=0, PIP_NO_INPUT=1, TMPDIR=/tmp]

# For a command with one of `grants`, these outrank the repository's own configuration.
forced_git_settings:
  # The sandbox hides sibling worktrees, so git would take them for deleted.
  - {grants: !c GRANTS_TRUSTED, key: gc.worktreePruneExpire, value: never}
  # What goes on in the background is killed with the command, and leaves its locks behind.
  - {grants: !c GRANTS_TRUSTED, key: gc.autoDetach, value: "false"}
  - {grants: !c GRANTS_TRUSTED, key: maintenance.autoDetach, value: "false"}
  - {grants: !c GRANTS_TRUSTED, key: core.fsmonitor, value: ""}
