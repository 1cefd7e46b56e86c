# What steps/ knows of shells, and of the programs whose lines it rewrites.

# The shells whose `-c` text, or input, becomes steps.
shells: !words [bash, sh, dash]

# To assign one of these changes how bash behaves, or fails. So does any that starts with BASH.
unassignable-variables: !words
  [IFS, PWD, OLDPWD, CDPATH, GLOBIGNORE, RANDOM, SECONDS, LINENO, UID, EUID, PPID, GROUPS, SHELLOPTS,
   POSIXLY_CORRECT, _]

# bash sets these itself, so the environment does not tell their values.
shell-variables: !words
  [IFS, OLDPWD, RANDOM, SECONDS, LINENO, UID, EUID, PPID, GROUPS, SHELLOPTS, SHLVL, HOSTNAME, HOSTTYPE, OSTYPE,
   MACHTYPE, PIPESTATUS, EPOCHSECONDS, EPOCHREALTIME, SRANDOM, OPTIND, OPTERR, PS4, _]

# A find with one of these cannot become `find -delete`: it has another action, or walks in another way.
unlike-find-delete: !words
  [-exec, -execdir, -ok, -okdir, -delete, -print, -print0, -printf, -fprint, -fprint0, -fprintf, -ls, -fls, -quit,
   -depth, -follow, -L, -H, -P, ',', -files0-from]

# These get no wrapper such as `mise exec --`. They take nothing from the project's PATH, and are refused behind one.
unwrapped-programs: !words [git, gh, safesh]
