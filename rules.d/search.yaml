# Finding files, text and programs.
programs: [find]
decision: allow
syntax: [find]
options:
  command: [-exec -execdir -ok -okdir]
  write: [-fprint -fprint0 -fls]
  write text: [-fprintf]
  read: [-files0-from]
  list: [-newer -anewer -cnewer, -samefile]
  # Tests that the check treats alike are spellings of one option.
  text: [-name -iname, -path -ipath -wholename -iwholename, -regex -iregex, -lname -ilname, -size, -inum, -xtype,
         -mtime -mmin -atime -amin -ctime -cmin -used, -newermt -newerat -newerct -newerBt, -type, -perm, -links,
         -user, -group, -uid, -gid, -fstype, -context, -maxdepth, -mindepth, -regextype, -printf, -D]
  flag: [-delete, -empty, -o -or, -not]
operands: list
cases:
  - {with: [-delete], operands: write, check: find-delete, grants: [turn]}
  - {with: [-files0-from], grants: [workspace]}
examples:
  allow: [find . -name '*.c', find / -name stdio.h, find . -name .env, find . -name '*.o' -delete, find src -delete,
          find . -type d -empty -delete, "find . -type f -exec wc -l {} +", find . -fprint /tmp/files]
  deny: [find ~ -name x, find . -delete, find -type f -delete, find . -delete -name '*.o', find /usr -name x -delete,
         find .git -name '*.lock' -delete, "find . -exec rm {} +", find . -fprintf ~/photos/list %p]
---
programs: [fd, fdfind]
decision: allow
syntax: [exact, appends]
options:
  command: [-x --exec, -X --exec-batch]
  chdir: [--base-directory]
  list: [--search-path]
  read: [--ignore-file]
  text: [-e --extension, -t --type, -E --exclude, -d --max-depth, --min-depth, --exact-depth, -S --size, -o --owner,
         -c --color, -j --threads, --max-results, --path-separator, --and, --batch-size, --format,
         --changed-within --changed-after --change-newer-than --newer, --changed-before --change-older-than --older]
operands: [text, list...]
examples:
  allow: [fd -e c, fd -HI /api src, fd -e c -x wc -l, fd --newer 1d /api src]
  deny: [fd . ~/photos, fd -e o -x rm, fd -Hx rm]
---
programs: [rg]
decision: allow
syntax: [exact]
options:
  read: [-f --file, --ignore-file]
  text: [-e --regexp, -g --glob, --iglob, -t --type, -T --type-not, --type-add, --type-clear, -A --after-context,
         -B --before-context, -C --context, -m --max-count, -M --max-columns, -d --max-depth, --max-filesize,
         -r --replace, -E --encoding, -j --threads, --color, --colors, --sort, --sortr, --engine, --pre, --pre-glob,
         --context-separator, --path-separator, --field-match-separator, --field-context-separator,
         --dfa-size-limit, --regex-size-limit]
  flag: [--files]
operands: [text, read...]
cases:
  - {with: [-e, -f], operands: read}
  - {with: [--files], operands: list}
examples:
  allow: [rg -n /api/v1 src, rg -g '!.env' KEY, rg --files src, rg -e /a -e /b a.txt, rg -tc -C 2 main,
          rg --regex-size-limit 1G /api src]
  ask: [rg KEY .env]
  deny: [rg x ~/photos, rg --files ~, rg -f ~/photos/keep.jpg]
---
programs: [ag, ack]
decision: allow
options:
  text: [-G --file-search-regex, -m --max-count, --ignore, --ignore-dir, --depth, --workers, -A, -B, -C]
operands: [text, read...]
examples:
  allow: [ag -G '\.c$' /api src, ack -C 2 main, ag --workers 2 /api src]
  deny: [ag x ~/photos]
---
programs: [tree]
decision: allow
options:
  write: [-o]
  read: [--gitfile, --infofile, --hintro, --houtro]
  text: [-L, -P, -I, -H, -T, --filelimit, --charset, --timefmt, --sort]
  flag: [--info] # not short for --infofile
operands: list
cases:
  - {with: [-R], operands: write, grants: [workspace]} # It leaves a page in each folder.
examples:
  allow: [tree -L 2 -I node_modules, tree -o /tmp/tree src]
  ask: [tree -H . --hintro .env]
  deny: [tree ~, tree -o ~/photos/keep.jpg, tree -R -L 1 -H . /usr]
---
programs: [file]
decision: allow
options:
  read: [-f --files-from, -m --magic-file]
  text: [-e --exclude, -F --separator, -P --parameter]
operands: list
examples:
  allow: [file a.txt .env /usr/bin/env, file -b --mime-type a.txt]
  deny: [file ~/photos/keep.jpg]
---
programs: [which, whereis, type, whatis, apropos, man, info, getconf, getent, locale, tput, clear, cal, uuidgen]
decision: allow
syntax: [none]
operands: text
examples:
  allow: [which -a cc, type ls, man 2 open, getconf PATH_MAX /, locale -a]
  deny: [which cc > ~/photos/keep.jpg]
---
programs: [cloc, tokei, scc, sloccount]
decision: allow
options:
  write: [--out --report-file, --sql, --counted, --ignored, --found, --categorized]
  text: [-e --exclude, --exclude-dir, --exclude-ext, --include-lang, --match-f, --not-match-f, --not-match-d]
operands: list
examples:
  allow: [cloc --exclude-dir=build ., tokei src]
  deny: [tokei ~, cloc --out ~/photos/keep.jpg ., cloc --sql /etc/hosts .]
