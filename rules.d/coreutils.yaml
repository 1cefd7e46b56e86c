# GNU coreutils, but for the wrappers.
programs: [rm]
decision: allow
options:
  flag: [-r -R --recursive, --no-preserve-root]
operands: delete
cases:
  - {with: [--no-preserve-root], decision: deny, reason: --no-preserve-root only serves to delete /; leave it out}
examples:
  allow: [rm a.txt, rm -rf src, rm -rf src/*, rm -rf *.txt, rm -- -rf, rm .env, rm -rf /tmp/scratch]
  deny: ["rm -rf ''", rm -rf /, rm -rf ~, rm -rf ., rm * -R, rm --recur ./*, rm -r .git, rm --no-pres -r src]
---
programs: [rmdir]
decision: allow
options:
  flag: [--recursive] # rmdir has no such option; a rule that lists none is taken to delete whole trees
operands: delete
examples:
  allow: [rmdir src, rmdir -p src/old/empty, rmdir --ignore-fail-on-non-empty *]
  deny: [rmdir ~/photos, rmdir ., rmdir /tmp]
---
programs: [unlink]
decision: allow
operands: delete
examples:
  allow: [unlink a.txt]
  deny: [unlink ~/photos/keep.jpg, unlink .git/HEAD]
---
programs: [shred]
decision: deny
reason: it destroys data so that nothing can bring it back; use rm
examples:
  deny: [shred -u a.txt]
---
programs: [chcon, runcon, mknod]
decision: deny
reason: it needs privileges that the sandbox does not have
examples:
  deny: [chcon -t tmp_t a.txt, runcon -t tmp_t ls, mknod disk b 8 0]
---
programs: [cp]
decision: allow
check: copy
options:
  write: [-t --target-directory]
  text: [-S --suffix, --sparse, --no-preserve]
  text?: [--backup, --preserve, --reflink, --context, --update]
  flag: [-T --no-target-directory, --parents]
operands: [read..., write]
cases:
  - {with: [-t], operands: read}
examples:
  allow: [cp a.txt b.txt, cp -r src /tmp/src, cp src/a.c ., cp -t src a.txt /etc/os-release, cp a.txt .env]
  ask: [cp .env /tmp/env]
  deny: [cp a.txt /etc/hosts, cp -vt ~/photos a.txt, cp ~/photos/keep.jpg ., cp /tmp/.envrc ., cp a.txt .mcp.json]
---
programs: [mv]
decision: allow
check: copy
options:
  write: [-t --target-directory]
  text: [-S --suffix]
  text?: [--backup, --update]
  flag: [-T --no-target-directory]
operands: [move..., text] # The check judges the destination, where a symlink may be replaced or followed.
cases:
  - {with: [-t], operands: move}
examples:
  allow: [mv a.txt b.txt, mv src/a.c ., mv -t src a.txt, mv src /tmp/src, mv -T src lib]
  ask: [mv .env env.txt]
  deny: [mv ~/photos/keep.jpg ., mv a.txt ~/photos, mv .git /tmp/git, mv /etc/hosts ., mv /tmp/.mcp.json .]
---
programs: [ln]
decision: allow
check: copy
options:
  write: [-t --target-directory]
  text: [-S --suffix]
  text?: [--backup]
  flag: [-s --symbolic, -n --no-dereference, -T --no-target-directory]
operands: [read..., text] # The check judges the destination, where a symlink may be replaced or followed.
cases:
  - {count: 1, operands: read}
  - {with: [-t], operands: read}
  - {count: 1, without: [-t], grants: [workspace]}
  - {with: [-s], operands: text} # A symlink's target is judged when the link is used.
examples:
  allow: [ln -s a.txt link, ln -sfn ../a.txt src/link, ln -s /usr/bin/env, ln a.txt twin, ln -st src ../a.txt]
  ask: [ln .env twin]
  deny: [ln -s a.txt ~/photos/link, ln -sf a.txt .envrc, ln -s src/.envrc, ln ~/photos/keep.jpg twin]
---
programs: [link]
decision: allow
operands: [read, write]
examples:
  allow: [link a.txt twin]
  deny: [link a.txt ~/photos/twin]
---
programs: [install]
decision: allow
check: copy
options:
  write: [-t --target-directory]
  text: [-m --mode, -o --owner, -g --group, -S --suffix, --strip-program]
  text?: [--backup, --context]
  flag: [-d --directory, -T --no-target-directory, -s --strip]
operands: [read..., write]
cases:
  - {with: [-t], operands: read}
  - {with: [-d], operands: write}
examples:
  allow: [install -Dm 755 a.txt bin/tool, install -d bin lib, install -t /tmp a.txt]
  deny: [install -m 755 a.txt /usr/local/bin, install -d /opt/tool bin]
---
programs: [mkdir, mkfifo]
decision: allow
options:
  text: [-m --mode]
operands: write
examples:
  allow: [mkdir -p deep/new/folder, mkdir -m 700 /tmp/private, mkfifo /tmp/pipe]
  deny: [mkdir ~/new, mkdir -p .git/hooks, mkdir .cursor]
---
programs: [mktemp]
decision: allow
options:
  write: [-p]
  write?: [--tmpdir]
  text: [--suffix]
  flag: [-t]
operands: write
cases:
  - {with: [-p, --tmpdir, -t], operands: text}
examples:
  allow: [mktemp, mktemp -d, mktemp -t run.XXXX, mktemp -p src, mktemp out.XXXX]
  deny: [mktemp -p ~/photos, mktemp /etc/x.XXXX]
---
programs: [touch]
decision: allow
options:
  list: [-r --reference]
  text: [-d --date, -t, --time]
operands: write
examples:
  allow: [touch new.txt, touch -r /etc/os-release a.txt, touch -d '2 days ago' a.txt]
  deny: [touch ~/.bashrc, touch .git/hooks/pre-commit]
---
programs: [truncate]
decision: allow
options:
  list: [-r --reference]
  text: [-s --size]
operands: write
examples:
  allow: [truncate -s 0 a.txt, truncate -s -1 a.txt]
  deny: [truncate -s 0 ~/photos/keep.jpg]
---
programs: [tee]
decision: allow
operands: write
examples:
  allow: [tee -a a.txt /tmp/log, tee /dev/stderr]
  deny: [tee /etc/hosts, tee /dev/sda]
---
programs: [dd]
decision: allow
syntax: [keyed]
options:
  read: [if]
  write: [of]
  text: [bs, cbs, ibs, obs, count, seek, oseek, skip, iseek, conv, iflag, oflag, status]
examples:
  allow: [dd if=/dev/urandom of=noise bs=1k count=4, dd if=a.txt of=/dev/null]
  ask: [dd if=.env]
  deny: [dd if=/dev/zero of=/dev/sda, dd if=/dev/sda of=disk.img, dd of=~/photos/keep.jpg]
---
programs: [chmod]
decision: allow
options:
  list: [--reference]
  text?: [-r, -w, -x, -X, -s, -t, -u, -g, -o, -a, "-0", "-1", "-2", "-3", "-4", "-5", "-6", "-7"] # modes
operands: [text, write...]
cases:
  - {with: [--reference, -r, -w, -x, -X, -s, -t, -u, -g, -o, -a], operands: write}
  - {with: ["-0", "-1", "-2", "-3", "-4", "-5", "-6", "-7"], operands: write}
examples:
  allow: [chmod +x a.txt, chmod -x a.txt, chmod -R u+w ., chmod --reference /etc/os-release a.txt]
  deny: [chmod -R 777 /etc, chmod -x ~/photos, chmod -rwx ~/photos, chmod --ref=a.txt ~/photos, chmod 0 .git]
---
programs: [chown, chgrp]
decision: allow
options:
  list: [--reference]
  text: [--from]
operands: [text, write...]
cases:
  - {with: [--reference], operands: write}
examples:
  allow: [chown -R 1000 src, chgrp users a.txt]
  deny: [chown -R 1000 /usr, chgrp --reference a.txt ~/photos]
---
programs: [cat, sum, md5sum, sha1sum, sha224sum, sha256sum, sha384sum, sha512sum, tsort]
decision: allow
operands: read
examples:
  allow: [cat -n a.txt src/a.c, cat /etc/os-release, cat - a.txt, cat /proc/cpuinfo, sha256sum -c a.txt]
  ask: [cat .env]
  deny: [cat ~/photos/keep.jpg, cat src/../a.txt, md5sum ../photos/keep.jpg]
---
programs: [cksum, b2sum]
decision: allow
options:
  text: [-a --algorithm, -l --length]
operands: read
examples:
  allow: [cksum -a sha256 a.txt, b2sum -l 128 a.txt]
  deny: [cksum ~/photos/keep.jpg]
---
programs: [base32, base64, basenc, fold]
decision: allow
options:
  text: [-w --wrap --width]
operands: read
examples:
  allow: [base64 -w 0 a.txt, fold -sw 72 a.txt]
  ask: [base64 .env]
  deny: [base64 ~/photos/keep.jpg]
---
programs: [head, tail]
decision: allow
options:
  text: [-n --lines, -c --bytes, -s --sleep-interval, --pid, --max-unchanged-stats]
operands: read
examples:
  allow: [head -5 a.txt, head -n -2 a.txt, tail -n +2 a.txt, tail -20f /tmp/log, head -c 16 /dev/urandom]
  ask: [head -1 .env]
  deny: [tail -5 ~/photos/keep.jpg]
---
programs: [tac]
decision: allow
options:
  text: [-s --separator]
operands: read
examples:
  allow: [tac -s / a.txt]
  deny: [tac ~/photos/keep.jpg]
---
programs: [wc]
decision: allow
options:
  read: [--files0-from]
  text: [--total]
operands: list # Counts give no secret away.
examples:
  allow: [wc -l a.txt src/*.c, wc -l .env]
  deny: [wc -c ~/photos/keep.jpg]
---
programs: [nl]
decision: allow
options:
  text: [-b --body-numbering, -d --section-delimiter, -f --footer-numbering, -h --header-numbering,
         -i --line-increment, -l --join-blank-lines, -n --number-format, -s --number-separator,
         -v --starting-line-number, -w --number-width]
operands: read
examples:
  allow: [nl -ba a.txt, nl -s / -w 3 a.txt]
  deny: [nl -ba ~/photos/keep.jpg]
---
programs: [od]
decision: allow
options:
  text: [-A --address-radix, -j --skip-bytes, -N --read-bytes, -S, -t --format, --endian]
  text?: [-w --width, --strings]
operands: read
examples:
  allow: [od -An -tx1 -N 8 /dev/urandom, od -c a.txt]
  deny: [od -c ~/photos/keep.jpg, od /dev/sda]
---
programs: [cut]
decision: allow
options:
  text: [-b --bytes, -c --characters, -d --delimiter, -f --fields, --output-delimiter]
operands: read
examples:
  allow: [cut -d / -f 2 a.txt, cut -d/ -f2- a.txt, "cut -d '' -f 1 a.txt"]
  ask: [cut -d= -f2 .env]
  deny: [cut -c 1-9 ~/photos/keep.jpg]
---
programs: [paste]
decision: allow
options:
  text: [-d --delimiters]
operands: read
examples:
  allow: [paste -sd / a.txt, paste - -]
  deny: [paste a.txt ~/photos/keep.jpg]
---
programs: [join]
decision: allow
options:
  text: [-a, -e, -j, -o, -t, -v, "-1", "-2"]
operands: read
examples:
  allow: [join -t / -1 2 a.txt src/a.c]
  deny: [join a.txt ~/photos/keep.jpg]
---
programs: [comm]
decision: allow
options:
  text: [--output-delimiter]
operands: read
examples:
  allow: [comm -12 a.txt src/a.c]
  deny: [comm -12 ~/photos/keep.jpg a.txt]
---
programs: [expand, unexpand]
decision: allow
options:
  text: [-t --tabs]
operands: read
examples:
  allow: [expand -t /4 a.txt]
  deny: [unexpand ~/photos/keep.jpg]
---
programs: [fmt]
decision: allow
options:
  text: [-p --prefix, -w --width, -g --goal]
operands: read
examples:
  allow: [fmt -p // -w 72 src/a.c]
  deny: [fmt ~/photos/keep.jpg]
---
programs: [pr]
decision: allow
options:
  text: [-D --date-format, -h --header, -l --length, -N --first-line-number, -o --indent, -w --width,
         -W --page-width, --pages, --columns]
  text?: [-e --expand-tabs, -i --output-tabs, -n --number-lines, -s --separator, -S --sep-string]
operands: read
examples:
  allow: [pr -h /api -2 a.txt]
  deny: [pr ~/photos/keep.jpg]
---
programs: [ptx]
decision: allow
options:
  read: [-b --break-file, -i --ignore-file, -o --only-file]
  text: [-F --flag-truncation, -M --macro-name, -S --sentence-regexp, -W --word-regexp, -g --gap-size,
         -w --width, --format]
  flag: [-G --traditional]
operands: read
cases:
  - {with: [-G], operands: [read, write]}
examples:
  allow: [ptx -w 60 a.txt]
  deny: [ptx -G a.txt /etc/index]
---
programs: [sort]
decision: allow
options:
  write: [-o --output, -T --temporary-directory]
  read: [--files0-from, --random-source]
  text: [-k --key, -t --field-separator, -S --buffer-size, --sort, --batch-size, --parallel, --compress-program]
operands: read
examples:
  allow: [sort -t / -k 2 a.txt, sort -uo a.txt a.txt, sort --output=/tmp/sorted a.txt]
  deny: [sort -o../photos/keep.jpg a.txt, sort a.txt --out /etc/hosts]
---
programs: [shuf]
decision: allow
options:
  write: [-o --output]
  read: [--random-source]
  text: [-i --input-range, -n --head-count]
  flag: [-e --echo]
operands: read
cases:
  - {with: [-e], operands: text}
examples:
  allow: [shuf -n 1 a.txt, shuf -e /a /b, shuf -i 1-9]
  deny: [shuf -o ~/photos/keep.jpg a.txt]
---
programs: [uniq]
decision: allow
options:
  text: [-f --skip-fields, -s --skip-chars, -w --check-chars]
operands: [read, write]
examples:
  allow: [uniq -c a.txt, uniq -f 1 /etc/os-release, uniq a.txt b.txt]
  deny: [uniq a.txt /etc/hosts]
---
programs: [split]
decision: allow
grants: [workspace] # With no prefix the pieces land in the current folder.
options:
  text: [-a --suffix-length, -b --bytes, -C --line-bytes, -l --lines, -n --number, -t --separator,
         --additional-suffix, --filter]
operands: [read, write]
cases:
  - {with: [--filter], decision: deny, reason: --filter runs a shell; split into files and then use those}
examples:
  allow: [split -l 100 a.txt, split -b 1M a.txt /tmp/part.]
  deny: [split a.txt ~/photos/part., split --filter=cat a.txt]
---
programs: [csplit]
decision: allow
grants: [workspace] # With no prefix the pieces land in the current folder.
options:
  write: [-f --prefix]
  text: [-b --suffix-format, -n --digits]
operands: [read, text...]
examples:
  allow: ["csplit a.txt /^end/ '{*}'"]
  deny: [csplit -f ~/photos/part a.txt 2]
---
programs: [ls, dir, vdir]
decision: allow
options:
  text: [-I --ignore, --hide, -w --width, -T --tabsize, --block-size, --format, --sort, --time, --time-style,
         --indicator-style, --quoting-style]
operands: list
examples:
  allow: [ls, ls -la .env .git, ls /, ls /usr/bin, ls -I '*.o' src]
  deny: [ls ~, ls .., ls -R ~/photos]
---
programs: [stat]
decision: allow
options:
  text: [-c --format, --printf, --cached]
operands: list
examples:
  allow: [stat -c /%n a.txt, stat .env]
  deny: [stat ~/photos/keep.jpg]
---
programs: [du]
decision: allow
options:
  read: [-X --exclude-from, --files0-from]
  text: [-B --block-size, -d --max-depth, -t --threshold, --exclude, --time-style]
  text?: [--time]
operands: list
examples:
  allow: [du -sh . .git, du -d 1 --exclude /x src]
  deny: [du -sh ~]
---
programs: [df]
decision: allow
options:
  text: [-B --block-size, -t --type, -x --exclude-type]
operands: list
examples:
  allow: [df -h, df -h / . /tmp]
  deny: [df ~/photos]
---
programs: [readlink, sync]
decision: allow
operands: list
examples:
  allow: [readlink -f a.txt, readlink /usr/bin/cc, sync]
  deny: [readlink -f ~/photos]
---
programs: [realpath]
decision: allow
options:
  list: [--relative-to, --relative-base]
operands: list
examples:
  allow: [realpath --relative-to src a.txt]
  deny: [realpath ~/photos]
---
programs: [dircolors]
decision: allow
operands: read
examples:
  allow: [dircolors -b]
  deny: [dircolors ~/.dircolors]
---
programs: [date]
decision: allow
options:
  read: [-f --file]
  list: [-r --reference]
  text: [-d --date, -s --set, --rfc-3339]
  text?: [-I --iso-8601]
operands: text
cases:
  - {with: [-s], decision: deny, reason: the clock belongs to the whole machine; use -d to print another time}
examples:
  allow: [date -u +%Y/%m/%d, date -Iseconds, date -r a.txt]
  deny: [date -s 12:00, date -f ~/photos/keep.jpg]
---
programs: [test, "[[]"] # The second is a glob for `[`.
decision: allow
syntax: [none]
operands: text # It only asks, and the sandbox answers truly for what a command would find.
examples:
  allow: [test -f a.txt, test -f /.dockerenv, "test -n ''", "[ -d src ]"]
  deny: [test -f a.txt > ~/photos/keep.jpg]
---
programs: [echo, printf, expr, seq, yes, "true", "false", sleep, factor, numfmt, tr, basename, dirname, pathchk]
decision: allow
syntax: [none]
operands: text
examples:
  allow: [echo /etc/passwd ~ .env, printf -- '%s\n' .., tr / _, expr 6 / 2, basename ~/photos/keep.jpg, "true"]
  deny: [echo x > ~/.bashrc]
---
programs: [pwd, printenv, id, groups, whoami, logname, users, who, pinky, uname, arch, hostid, nproc, tty, stty]
decision: allow
syntax: [none]
operands: text
examples:
  allow: [pwd -P, printenv PATH, id -u, uname -a, nproc]
  deny: [pwd > /etc/motd]
