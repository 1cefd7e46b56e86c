# What is allowed here runs in safesh itself, not in the sandbox. The gate refuses every other option.
programs: [safesh]
decision: allow
options:
  flag: [-h --help, --json, --all, --diff, --stat, --dry-run, --force]
  text: [-n, --match, --timeout, --tail, --since, --workspace, --config, --profile, --read, --write, --host, --port, --login, --why]
cases:
  - with: [--force]
    decision: deny
    reason: only the user can force an undo; name the paths that have no conflict, or tell the user
  - with: [--workspace, --config, --profile]
    decision: deny
    reason: the workspace and the configuration are the user's to choose; leave the option out
subcommands:
  note, request, pending: {decision: allow, operands: text}
  jobs, wait, continue, stop: {decision: allow, operands: text}
  log, diff, show, undo: {decision: allow, operands: list}
  help: {decision: allow, operands: text}
  "*":
    decision: deny
    reason: >-
      `safesh --help` lists what works here, and the rest is the user's; send the command itself, or tell the user what
      needs approval
examples:
  allow:
    - safesh --help
    - safesh undo --help
    - safesh request -h
    - safesh log -n 5
    - safesh --json log
    - safesh log > /tmp/log.txt 2>&1
    - safesh show 3 --diff src .env
    - safesh show 3 --tail 20
    - safesh jobs --all
    - safesh log src/a.c
    - safesh diff --since 2h --stat src
    - safesh stop 3
    - safesh wait 3 --port 8000 --match ready --timeout 2m
    - safesh continue 3
    - safesh undo
    - safesh undo --since 3 --dry -- src/a.c
    - safesh note 'Time zones are still to do'
    - safesh pending --all
  ask:
    - safesh request --host example.com --why 'for its API'
    - safesh request --port 5432
  deny:
    - safesh note
    - safesh request
    - safesh request --read ~
    - safesh request --port 1 --port 2
    - safesh request --host https://example.com
    - safesh log --read /srv
    - safesh
    - safesh approve 1
    - safesh approve --help
    - safesh gc
    - safesh -c ls
    - safesh log -c ls
    - safesh jobs 3
    - safesh stop 3 --port 80
    - safesh stop 3 --all
    - safesh log --diff
    - safesh log > a.txt
    - safesh undo --force
    - safesh undo 3 --f
    - safesh undo --work=/tmp
    - safesh --profile container show 3 --diff
    - safesh undo --since
    - timeout 5 safesh undo
    - SAFESH_WORKSPACE=/tmp safesh undo
