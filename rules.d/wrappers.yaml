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
