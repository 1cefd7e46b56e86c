# Programs that only start another, which is judged by its own rule.
programs: [env]
decision: allow
syntax: [ordered]
options:
  chdir: [-C --chdir]
  text: [-u --unset, -S --split-string, -a --argv0]
  flag: [-i --ignore-environment]
operands: [assignment, command]
cases:
  - {with: [-S], decision: deny, code: syntax.shell, reason: -S hides the command in one word; write the words apart}
  # Dropping variables would drop safesh's own settings for git, so this counts as project code.
  - {with: [-i, -u], grants: [workspace]}
  - {first: "-", operands: [text, assignment, command], grants: [workspace]}
examples:
  allow: [env, env CI=1 make test, env -C src cat a.c, env -i A=1 ls, env TZ=UTC git commit -m x]
  ask: [env A=1 cat .env]
  deny: [env -C ~/photos ls, env A=1 rm -rf ., env -S 'rm -rf .', env - rm -rf ., env PATH=. git commit, env -i git fetch]
---
programs: [timeout]
decision: allow
syntax: [ordered]
options:
  text: [-k --kill-after, -s --signal]
operands: [text, command]
examples:
  allow: [timeout 5 make, timeout -s KILL 5 git commit -m x]
  deny: [timeout -k 1 5 rm -rf ~/photos]
---
programs: [nice]
decision: allow
options:
  text: [-n --adjustment]
operands: [command]
examples:
  allow: [nice -n 5 make, nice -5 make]
  deny: [nice -n 5 rm -rf .]
---
programs: [nohup, setsid]
decision: allow
operands: [command]
examples:
  allow: [nohup make, setsid -w make]
  deny: [nohup rm -rf .]
---
programs: [stdbuf]
decision: allow
options:
  text: [-i --input, -o --output, -e --error]
operands: [command]
examples:
  allow: [stdbuf -oL -e 0 make]
  deny: [stdbuf -o L rm -rf .]
---
programs: [xargs]
decision: allow
syntax: [appends]
options:
  read: [-a --arg-file]
  text: [-I --replace, -d --delimiter, -E, -L, -n --max-args, -P --max-procs, -s --max-chars, --process-slot-var]
  text?: [-i --replace, -e --eof, -l --max-lines]
operands: [command]
examples:
  allow: [xargs -a a.txt grep main, xargs -0 -n 1 wc -l, xargs sed -i s/a/b/, "xargs -I{} cp {} src", xargs git add]
  deny: [xargs rm, "xargs -I@ rm -r build/@", "xargs -i cp {} ~/photos", xargs git fetch]
---
programs: [time]
decision: allow
options:
  write: [-o --output]
  text: [-f --format]
operands: [command]
examples:
  allow: [time make, time -f %e -o /tmp/took make]
  deny: [time -p rm -rf ., time -o ~/photos/keep.jpg ls]
---
programs: [command]
decision: allow
options:
  flag: [-v -V]
operands: [command]
cases:
  - {with: [-v], operands: text}
examples:
  allow: [command -v sudo, command ls]
  deny: [command -p rm -rf .]
---
programs: [busybox, toybox, chronic, unbuffer]
decision: allow
operands: [command]
examples:
  allow: [busybox ls, busybox --list]
  deny: [busybox rm -rf ., busybox sh -c ls]
---
programs: [flock]
decision: allow
options:
  text: [-w --wait --timeout, -E --conflict-exit-code, -c --command]
operands: [write, command]
cases:
  - {with: [-c], decision: deny, code: syntax.shell, reason: -c runs a shell; put the command's words after the lock file}
examples:
  allow: [flock -w 5 /tmp/lock make]
  deny: [flock /tmp/lock rm -rf ., flock /tmp/lock -c ls, flock ~/lock ls]
---
programs: [ionice]
decision: allow
options:
  text: [-c --class, -n --classdata, -p --pid, -P --pgid, -u --uid]
operands: [command]
examples:
  allow: [ionice -c 3 make]
  deny: [ionice -c3 rm -rf .]
---
programs: [taskset, chrt]
decision: allow
options:
  text: [-T --sched-runtime, -P --sched-period, -D --sched-deadline]
  flag: [-p --pid]
operands: [text, command]
cases:
  - {with: [-p], operands: text}
examples:
  allow: [taskset -c 0 make, taskset -p 1 2, chrt -i 0 make, chrt -d -T 1000 -D 2000 0 make]
  deny: [taskset 1 rm -rf .]
---
programs: [prlimit]
decision: allow
options:
  text: [-p --pid, -o --output]
  text?: [-c, -d, -e, -f, -i, -l, -m, -n, -q, -r, -s, -t, -u, -v, -x, -y]
operands: [command]
examples:
  allow: [prlimit, prlimit --nofile=64 -s1000000 make]
  deny: [prlimit -n64 rm -rf .]
---
programs: [xvfb-run]
decision: allow
options:
  write: [-e --error-file, -f --auth-file]
  text: [-n --server-num, -s --server-args, -p --xauth-protocol, -w --wait]
operands: [command]
examples:
  allow: [xvfb-run -a -s '-screen 0 800x600x24' make test]
  deny: [xvfb-run -a rm -rf .]
---
programs: [watch]
decision: allow
options:
  text: [-n --interval, -q --equexit]
  text?: [-d --differences]
  flag: [-x --exec]
operands: [command]
cases:
  # Without -x the words are joined and given to a shell.
  - without: [-x]
    operand: '(?s).*[\s;&|<>$`(){}*?\\"''~].*'
    decision: deny
    code: syntax.shell
    reason: a shell would read these words again; add -x and write them apart, or run the command once
examples:
  allow: [watch -n 1 ls src, watch -x grep 'a b' a.txt]
  deny: [watch 'ls | wc', watch -n1 rm -rf .]
---
programs: [parallel]
decision: allow
syntax: [appends, exact]
options:
  read: [-a --arg-file]
  write: [--joblog, --results, --tmpdir]
  text: [-j --jobs -P --max-procs, -n --max-args, -N, -L, -I --replace, -d --delimiter, -C --colsep, --halt, --timeout,
         --delay, --retries, --tagstring, -S --sshlogin]
  flag: [--version, --help]
operands: [command]
cases:
  - operand: '(?s).*[\s;&|<>$`()\\"''~].*'
    decision: deny
    code: syntax.shell
    reason: &shell a shell would read these words; give one command as plain words, or use xargs -P
  - {first: '::::?\+?', decision: deny, code: syntax.shell, reason: *shell}
  - {count: 0, without: [--version, --help], decision: deny, code: syntax.shell, reason: *shell}
  - {with: [-S], decision: ask, reason: it runs commands on other machines}
examples:
  allow: ["parallel -j 2 gzip ::: a.txt src/a.c", parallel -a a.txt wc -l]
  deny: [parallel rm < a.txt, "parallel 'ls; ls' ::: a", parallel < a.txt, "parallel ::: ls"]
---
# Its commands are strings that no rule can read, so they count as project code, like a Makefile's.
programs: [hyperfine]
decision: allow
grants: [workspace]
syntax: [exact]
options:
  write: [--export-json, --export-csv, --export-markdown, --export-asciidoc, --export-orgmode, --output]
  read: [--input]
operands: text
examples:
  allow: [hyperfine -N --warmup 3 './tool a.txt' --export-json /tmp/times.json]
  deny: [hyperfine ls --export-csv ~/photos/keep.jpg, hyperfine ls --output ~/photos/keep.jpg]
---
# For a program that needs a terminal. A shell reads -c, so that may only name a program or a script.
programs: [script]
decision: allow
grants: [workspace]
options:
  write: [-I --log-in, -O --log-out, -B --log-io, -T --log-timing]
  write?: [-t --timing]
  text: [-c --command, -m --logging-format, -E --echo, -o --output-limit]
  flag: [-h --help, -V --version]
operands: [write, command]
cases:
  - with: [-c]
    value: '(?s)(?!(bash )?[\w./-]+$).*'
    decision: deny
    code: syntax.shell
    reason: &why a shell would read that text; put it in a file, and send `script -qec 'bash FILE' /dev/null`
  - {without: [-c, -h, -V], decision: deny, code: syntax.shell, reason: *why}
examples:
  allow: [script -qc true /dev/null, script -qec 'bash t.sh' /tmp/typescript]
  deny: [script, script -qc 'rm -rf .' /dev/null, script -qc 'ls|wc' /dev/null, script -c true ~/photos/keep.jpg]
