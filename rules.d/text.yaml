# Searching and editing text.
programs: [grep, egrep, fgrep, rgrep, zgrep, zegrep, zfgrep, bzgrep, xzgrep]
decision: allow
options:
  read: [-f --file, --exclude-from]
  text: [-e --regexp, -m --max-count, -A --after-context, -B --before-context, -C --context, -d --directories,
         -D --devices, --include, --exclude, --exclude-dir, --label, --binary-files, --group-separator]
  text?: [--color --colour]
  flag: [--binary] # not short for --binary-files
operands: [text, read...]
cases:
  - {with: [-e, -f], operands: read}
examples:
  allow: [grep /api/v1 a.txt, grep -rn -A 3 main ., grep -e /a -e /b a.txt, "grep -c '' a.txt", grep -r .env src,
          grep -r --exclude .env KEY ., grep -- -x a.txt]
  ask: [grep KEY .env, grep -f .env a.txt]
  deny: [grep -r x ~/photos, grep ~/photos/keep.jpg -e x, grep -f ~/photos/keep.jpg a.txt, grep -r x /]
---
programs: [sed]
decision: allow
options:
  read: [-f --file]
  text: [-e --expression, -l --line-length]
  text?: [-i --in-place]
operands: [text, read...]
cases:
  - {with: [-e, -f], operands: read}
  - {with: [-i], operands: write}
  - {with: [-i], without: [-e, -f], operands: [text, write...]}
  - {with: [-i], first: '', decision: deny, code: syntax.bsd, reason: "this is GNU sed, whose -i takes no '' after it"}
  # The script may write files itself, with the command or the flag `w`. A false match costs only the grant.
  - {without: [-e, -f], first: &writes '(?s)(.*[^[:alpha:]\\])?[gpiImMe]*[wW].+', grants: [workspace]}
  - {with: [-e], value: *writes, grants: [workspace]}
  - {with: [-f], grants: [workspace]}
examples:
  allow: ["sed -n '/^start/,/^end/p' a.txt", sed -i s/a/b/ a.txt, sed -i.bak -e /a/d a.txt, sed -ni /a/p a.txt,
          sed -n 1p /etc/os-release, "sed -n 'w copy.txt' a.txt"]
  ask: [sed -n p .env]
  deny: [sed -i s/a/b/ ~/photos/keep.jpg, sed s/a/b/ /etc/hosts --in-pl, sed -e s/a/b/ -i /etc/hosts,
         sed -f ~/photos/keep.jpg a.txt, "sed -i '' s/a/b/ a.txt"]
---
programs: [awk, gawk, mawk, nawk]
decision: allow
syntax: [ordered]
options:
  read: [-f --file, -E --exec]
  text: [-F --field-separator, -v --assign, -e --source, -i --include, -l --load, -W]
  write?: [-d --dump-variables, -o --pretty-print, -p --profile]
operands: [text, any...] # `name=value` may stand among the files.
cases:
  - {with: [-f, -E, -e], operands: any, grants: [workspace]}
  - {with: [-d, -o, -p], grants: [workspace]}
  # The program may write files or start commands itself. A false match costs only the grant.
  - {first: '(?s).*(\bprintf?\b[^\n]*[>|]|\bsystem\b|\|&?\s*getline).*', grants: [workspace]}
  - {with: [-i], value: &inplace 'inplace(\.awk)?', operands: write}
  - {with: [-i], value: *inplace, without: [-f, -E, -e], operands: [text, write...]}
examples:
  allow: ["awk -F/ '/^a/ {print $2}' a.txt", "awk -v root=/ '{print > \"b.txt\"}' a.txt", gawk -i inplace NF a.txt]
  ask: [awk 1 .env]
  deny: [awk 1 ~/photos/keep.jpg, gawk -i inplace NF /etc/hosts, awk -f ~/photos/keep.jpg, gawk -o/etc/hosts NF]
---
programs: [perl, "perl5.*"]
decision: allow
grants: [workspace]
syntax: [ordered, exact]
options:
  text: [-e -E]
  list: [-I]
  text?: [-i, -M, -m, -F, -C, -V, -x]
operands: [read, any...]
cases:
  - {with: [-e], operands: any}
  - {with: [-i], operands: write}
  - {with: [-i], without: [-e], operands: [read, write...]}
examples:
  allow: [perl -pi -e s/a/b/ a.txt, perl -0777 -i.bak -pe s/a/b/ a.txt, perl -lne '/a/ and print' a.txt, perl tool.pl -i]
  ask: [perl -ne print .env]
  deny: [perl -pi -e s/a/b/ /etc/hosts, perl ~/photos/tool.pl]
---
programs: [sd]
decision: allow
syntax: [exact]
options:
  text: [-f --flags, -n --max-replacements]
operands: [text, text, write...]
examples:
  allow: [sd /old /new a.txt]
  deny: [sd a b /etc/hosts]
---
programs: [diff, colordiff]
decision: allow
options:
  read: [-X --exclude-from, --from-file, --to-file]
  text: [-x --exclude, -I --ignore-matching-lines, -F --show-function-line, -L --label, -U, -C, -W --width, -D --ifdef,
         -S --starting-file, --tabsize, --line-format, --old-line-format, --new-line-format, --unchanged-line-format,
         --old-group-format, --new-group-format, --changed-group-format, --unchanged-group-format, --horizon-lines]
operands: read
examples:
  allow: [diff -u a.txt src/a.c, diff -r -x .env . /tmp/copy, diff -U 0 /dev/null a.txt,
          diff --unchanged-group-format '' a.txt src/a.c]
  ask: [diff .env a.txt]
  deny: [diff a.txt ~/photos/keep.jpg]
---
programs: [diff3, wdiff]
decision: allow
options:
  text: [-L --label, --diff-program]
operands: read
examples:
  allow: [diff3 -m -L /mine a b c]
  ask: [diff3 -x .env b c]
---
programs: [diffstat]
decision: allow
options:
  write: [-o, -e]
  list: [-D, -S]
  text: [-f, -n, -N, -p, -r, -w]
operands: read
examples:
  allow: [diffstat -p 1 a.txt]
  deny: [diffstat -o /etc/hosts a.txt, diffstat -C ~/photos/keep.jpg]
---
programs: [cmp]
decision: allow
options:
  text: [-i --ignore-initial, -n --bytes]
operands: [read, read, text...]
examples:
  allow: [cmp -n 10 a.txt src/a.c]
  deny: [cmp a.txt ~/photos/keep.jpg]
---
programs: [patch]
decision: allow
options:
  chdir: [-d --directory]
  read: [-i --input]
  write: [-o --output, -r --reject-file]
  text: [-p --strip, -F --fuzz, -D --ifdef, -B --prefix, -Y --basename-prefix, -z --suffix, -V --version-control, -g --get]
  flag: [--dry-run]
operands: [write, read]
cases:
  - {without: [--dry-run], grants: [workspace]}
  - {with: [--dry-run], operands: read}
examples:
  allow: [patch -p1 < a.txt, patch -d src -p 0 -i /tmp/fix.diff, patch a.txt /tmp/fix.diff,
          patch --dry-run /etc/hosts a.txt]
  deny: [patch /etc/hosts a.txt, patch -d ~/photos -p1]
---
programs: [column]
decision: allow
options:
  text: [-s --separator, -o --output-separator, -c --output-width, -N --table-columns, -R --table-right]
operands: read
examples:
  allow: [column -t -s / a.txt]
  deny: [column ~/photos/keep.jpg]
---
programs: [rev, colrm, col, less, more, shasum, xxhsum, b3sum, crc32, bc]
decision: allow
operands: read
examples:
  allow: [rev a.txt, less -N a.txt, bc -l <<< 1+1, shasum -a 256 a.txt]
  ask: [less .env]
  deny: [more ~/photos/keep.jpg]
---
programs: [bat, batcat]
decision: allow
options:
  text: [-l --language, -r --line-range, -H --highlight-line, --style, --theme, --paging, --color, --file-name]
operands: read
examples:
  allow: ["bat -r 1:5 a.txt", bat --file-name /src/a.c a.txt]
  deny: [bat ~/photos/keep.jpg]
---
programs: [envsubst, dc]
decision: allow
syntax: [none]
operands: text
examples:
  allow: [envsubst < a.txt > b.txt]
  ask: [envsubst < .env]
---
programs: [iconv]
decision: allow
options:
  write: [-o --output]
  text: [-f --from-code, -t --to-code]
operands: read
examples:
  allow: [iconv -f latin1 -t ascii//TRANSLIT a.txt -o b.txt]
  deny: [iconv a.txt -o /etc/hosts]
---
programs: [dos2unix, unix2dos, mac2unix]
decision: allow
syntax: [words]
options:
  text: [-c --convmode]
  flag: [-n --newfile, -i --info]
operands: write
cases:
  - {with: [-n], operands: [read, write...]}
  - {with: [-i], operands: list}
examples:
  allow: [dos2unix a.txt, dos2unix -n /etc/hosts hosts]
  deny: [dos2unix /etc/hosts]
---
programs: [sponge]
decision: allow
operands: write
examples:
  allow: [sponge a.txt < src/a.c]
  deny: [sponge /etc/hosts]
---
programs: [xxd]
decision: allow
syntax: [words]
options:
  text: [-c -cols, -g -groupsize, -l -len, -s -seek, -o -offset, -n -name]
operands: [read, write]
examples:
  allow: [xxd -l 64 -s -64 /usr/bin/env, xxd -r -p a.txt a.bin]
  deny: [xxd a.txt /etc/hosts]
---
programs: [hexdump, hd]
decision: allow
options:
  read: [-f --format-file]
  text: [-e --format, -n --length, -s --skip]
operands: read
examples:
  allow: [hexdump -C -n 32 a.txt]
  deny: [hexdump ~/photos/keep.jpg]
---
programs: [vi, vim, nvim, view, vimdiff, nano, pico, emacs, micro, hx]
decision: allow
grants: [workspace]
syntax: [words]
options:
  text: [-c, --cmd, --eval, -f --funcall]
  flag: [-e -E -es -Es, --headless, --batch -batch, --script, --version]
cases:
  - without: [-e, --headless, --batch, --script, --version]
    decision: deny
    reason: there is no terminal for an editor; use sed -i or patch, or write the whole file
examples:
  allow: [vim -es -c wq a.txt, nvim --headless -c q, emacs --batch -l a.el]
  deny: [vim a.txt, nano a.txt]
---
programs: [ed, ex]
decision: allow
options:
  text: [-p --prompt, -c]
operands: write
examples:
  allow: [ed -s a.txt <<< wq]
  deny: [ed /etc/hosts]
---
programs: [shellcheck]
decision: allow
options:
  text: [-e --exclude, -i --include, -f --format, -s --shell, -S --severity, -o --enable, -P --source-path]
operands: read
examples:
  allow: [shellcheck -x -s bash scripts/run.sh]
  deny: [shellcheck ~/.bashrc]
---
programs: [shfmt]
decision: allow
syntax: [words]
options:
  text: [-i --indent, -ln --language-dialect, -filename]
  flag: [-w --write]
operands: read
cases:
  - {with: [-w], operands: write}
examples:
  allow: [shfmt -i 2 -w ., shfmt -d scripts, shfmt -filename /src/a.sh < a.txt]
  deny: [shfmt -w /etc/profile]
---
programs: [bats]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  write: [-o --output, --gather-test-outputs-in]
  text: [-f --filter, --filter-tags, -F --formatter, --report-formatter, -j --jobs, --code-quote-style]
operands: read
examples:
  allow: [bats -r -f /api tests]
  deny: [bats -o /usr/reports tests]
---
programs: [codespell]
decision: allow
options:
  any: [-D --dictionary, -I --ignore-words, -x --exclude-file, --config, --toml]
  text: [-L --ignore-words-list, -S --skip, -r --regex, --ignore-regex, --uri-regex, --uri-ignore-words-list, --builtin,
         -q --quiet-level, -i --interactive, -A, -B, -C]
  flag: [-w --write-changes]
operands: read
cases:
  - {with: [-w], operands: write, grants: [workspace]}
examples:
  allow: [codespell -S .env src, codespell -w]
  deny: [codespell -w /etc/hosts]
---
programs: [yamllint, actionlint, hadolint]
decision: allow
examples: # They get nothing to write in, so whatever exists is checked as a read.
  allow: [yamllint -s ., actionlint, hadolint Dockerfile]
  deny: [yamllint ~/photos]
