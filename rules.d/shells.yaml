# A script is project code. Shell text given any other way would get round the one-command grammar.
programs: [sh, bash, dash, zsh, ksh, mksh, ash]
decision: allow
syntax: [ordered, exact]
options:
  flag: [-c, -s, -i, -n, --version, --help]
  text: [-o, -O]
  read: [--rcfile --init-file]
operands: [read, any...]
cases:
  - {without: [-n, --version, --help], grants: [workspace]}
  - with: [-c, -s, -i]
    decision: deny
    code: syntax.shell
    reason: &why a shell runs only a script file; send the commands one at a time, or save them and run `bash FILE`
  - {count: 0, without: [-n, --version, --help], decision: deny, code: syntax.shell, reason: *why}
  - first: '-|/dev/(stdin|fd/\d+)|/proc/(self|thread-self|\d+)/fd/\d+'
    without: [-n]
    decision: deny
    code: syntax.shell
    reason: *why
  # `+x` reads as an operand, and would hide the options after it.
  - {first: '\+[A-Za-z]+', decision: deny, code: syntax.shell, reason: put `set +OPTION` in the script instead}
examples:
  allow:
    - bash scripts/run.sh
    - sh scripts/run.sh -c release --fast
    - bash -euo pipefail scripts/run.sh
    - bash --norc -x scripts/run.sh < a.txt
    - bash -n scripts/run.sh
    - bash --version
  ask: [sh .env]
  deny:
    - bash -c 'ls | wc -l'
    - /bin/sh -ec ls
    - bash -o pipefail -lc ls
    - bash +x -c ls
    - bash <<< ls
    - sh -s one two
    - sh - < a.txt
    - dash /dev/stdin
    - zsh -i
    - bash ~/photos/keep.jpg
---
programs: [cd, pushd, popd, dirs, chdir]
decision: deny
code: syntax.builtin
reason: no folder is remembered between calls; set the request's `cwd`, or use `env -C DIR COMMAND`
examples:
  deny: [cd src, pushd src]
---
programs: [export, unset, declare, typeset, readonly, local, let, read, readarray, mapfile, getopts, shift]
decision: deny
code: syntax.builtin
reason: no variable is remembered between calls; use `NAME=value COMMAND`, or `env -u NAME COMMAND`
examples:
  deny: [export CI=1, unset CI, read line]
---
programs: [deactivate]
decision: deny
code: syntax.builtin
reason: the workspace's .venv is always on PATH; run another Python by its path, such as /usr/bin/python3
examples:
  deny: [deactivate]
---
programs: [source, "."]
decision: deny
code: syntax.builtin
reason: >-
  no state is kept between calls; run a script with `bash FILE`. The workspace's .venv/bin and
  node_modules/.bin are on PATH already
examples:
  deny: [source .venv/bin/activate, . scripts/env.sh]
---
programs: [eval, exec, builtin]
decision: deny
code: syntax.builtin
reason: send the command itself
examples:
  deny: [eval ls, exec ls]
---
programs: [set, shopt, setopt, alias, unalias, hash, enable, history, umask, ulimit, trap, exit, return]
decision: deny
code: syntax.builtin
reason: there is no shell that lasts between calls; if a command needs this, put both in a script and run `bash FILE`
examples:
  deny: [set -e, alias l=ls, umask 077, ulimit -n 4096, trap true EXIT]
---
programs: [jobs, fg, bg, wait, disown]
decision: deny
code: syntax.builtin
reason: there is no shell job control; use `safesh --background -c 'COMMAND'`, then `safesh jobs`, `safesh show ID` and `safesh stop ID`
examples:
  deny: [wait, fg]
