# Packing, compressing and mirroring.
programs: [tar, gtar, bsdtar]
decision: allow
syntax: [tar]
check: tar
options:
  # Modes that the check treats alike are spellings of one option.
  flag: [-c --create -r --append -u --update -A --catenate --concatenate, -x --extract --get, --delete,
         -O --to-stdout, --remove-files, -t --list, --sparse, --xattrs, --checkpoint]
  read: [-T --files-from, -X --exclude-from, --add-file, --owner-map, --group-map]
  write: [-g --listed-incremental, --index-file]
  text: [-f --file, -C --directory, --exclude, --exclude-tag, --exclude-ignore, --strip-components, --transform --xform,
         -I --use-compress-program, -b --blocking-factor, -H --format, -K --starting-file, -L --tape-length,
         -N --newer --after-date, --newer-mtime, -V --label, --owner, --group, --mode, --mtime, --sort, --suffix,
         --warning, --pax-option, --to-command, --checkpoint-action, -F --info-script --new-volume-script,
         --exclude-tag-all, --exclude-tag-under, --xattrs-include, --xattrs-exclude, --record-size, --quoting-style]
operands: text
cases:
  - {with: [--to-command, -F], decision: deny, code: syntax.shell, reason: that option runs a shell; extract to /tmp first}
examples:
  allow: [tar czf /tmp/src.tgz src, tar -xzf a.tgz, tar tf a.tgz /etc/shadow, tar czf out.tgz -C /usr/include stdio.h,
          tar xf a.tgz -C /tmp --strip-components 1, tar cf /tmp/a.tar --exclude .env ., tar cf a.tar --remove-files src]
  ask: [tar cf a.tar .env]
  deny: [tar xf a.tgz -C ~/photos, tar xf a.tgz -C /usr, tar cf ~/photos/keep.jpg src, tar cf a.tar ~/photos,
         tar xf a.tgz -C .git, tar cf /tmp/a.tar --remove-files ., tar cf /tmp/a.tar --remove-files *]
---
programs: [zip]
decision: allow
options:
  write: [-O --output-file, -b --temp-path]
  text: [-x --exclude, -i --include, -n --suffixes, -P --password, -t --from-date, -s --split-size, -Z]
  flag: [-m --move, -d --delete, -sf --show-files, -FS --filesync]
operands: [write, read...]
cases:
  - {with: [-x, -i], operands: [write, read, any...]} # Each takes a list of patterns.
  - {with: [-m], operands: [write, delete...]}
  - {with: [-d], operands: [write, text...]}
examples:
  allow: [zip -r out.zip src, zip -r /tmp/all.zip . -x '.git/*' '*.o', zip -d out.zip /a]
  deny: [zip ~/photos/a.zip a.txt, zip -r a.zip ~/photos, zip -rm /tmp/a.zip .]
---
programs: [unzip]
decision: allow
options:
  write: [-d]
  text: [-P]
  flag: [-l, -t, -p, -c, -v, -z, -Z]
operands: [read, text...]
cases:
  - {without: [-d, -l, -t, -p, -c, -v, -z, -Z], grants: [workspace]}
examples:
  allow: [unzip -o a.zip, unzip -l a.zip, unzip -q a.zip -d /tmp/a]
  deny: [unzip a.zip -d ~/photos, unzip ~/photos/a.zip]
---
programs: [gzip, gunzip, pigz, unpigz, bzip2, bunzip2, pbzip2, xz, unxz, lzma, unlzma, lzip, compress, uncompress]
decision: allow
options:
  text: [-S --suffix, -T --threads, -F --format, -C --check, -M --memlimit, -p --processes]
  flag: [-c --stdout --to-stdout, -t --test, -l --list, -r --recursive]
operands: write # The result lands beside each file, and replaces it.
cases:
  - {with: [-c, -t, -l], operands: read}
  - {with: [-r], without: [-c, -t, -l], operands: delete}
examples:
  allow: [gzip -9k a.txt, gunzip a.gz, gzip -dc /usr/share/doc/x.gz, xz -T 2 a.txt, gzip -r src]
  ask: [gzip -c .env]
  deny: [gzip ~/photos/keep.jpg, bzip2 /etc/hosts, gzip -r .]
---
programs: [zstd, unzstd, zstdmt, brotli]
decision: allow
options:
  write: [-o --output, --output-dir-flat, --output-dir-mirror]
  read: [-D]
  text?: [-T --threads]
  flag: [-c --stdout, -t --test, -l --list, --rm]
operands: write
cases:
  - {with: [-c, -t, -l, -o], without: [--rm], operands: read}
examples:
  allow: [zstd -19 a.txt, zstd /etc/hosts -o /tmp/hosts.zst, unzstd -c a.zst]
  deny: [zstd a.txt -o ~/photos/keep.jpg, zstd --rm /etc/hosts -o a.zst]
---
programs: [lz4, unlz4]
decision: allow
grants: [workspace]
operands: [read, write...]
examples:
  allow: [lz4 a.txt, lz4 -d a.lz4 /tmp/a]
  deny: [lz4 a.txt ~/photos/keep.jpg]
---
programs: [zcat, bzcat, xzcat, lzcat, zstdcat, lz4cat, zless, zmore, zdiff, zcmp]
decision: allow
operands: read
examples:
  allow: [zcat a.gz]
  deny: [zcat ~/photos/a.gz]
---
programs: [zipinfo]
decision: allow
operands: [read, text...]
examples:
  allow: [zipinfo -1 a.zip]
  deny: [zipinfo ~/photos/a.zip]
---
programs: [7z, 7za, 7zr, 7zz]
decision: allow
syntax: [words]
options:
  write?: [-o, -w]
  flag: [-sdel]
subcommands:
  a u:
    decision: allow
    operands: [write, read...]
    cases:
      - {with: [-sdel], operands: [write, delete...]}
  d rn: {decision: allow, operands: [write, text...]}
  x e: {decision: allow, grants: [workspace], operands: [read, text...]}
  l t: {decision: allow, operands: [read, text...]}
examples:
  allow: [7z a out.7z src, 7z x a.7z -o/tmp/a, 7z l a.7z]
  deny: [7z x a.7z -o../photos, 7z a ~/photos/a.7z src, 7z a -sdel /tmp/a.7z .]
---
programs: [cpio]
decision: allow
options:
  write: [-O]
  read: [-I, -E --pattern-file]
  any: [-F --file]
  list: [-D --directory]
  text: [-H --format, -R --owner, -C --io-size]
  flag: [-t --list, -p --pass-through]
operands: text
cases:
  - {without: [-t], grants: [workspace]}
  - {with: [-p], operands: write}
examples:
  allow: [cpio -idm < a.txt, cpio -o -H newc -O /tmp/a.cpio < a.txt]
  deny: [cpio -pd ~/photos, cpio -i -D ~/photos]
---
programs: [rsync]
decision: allow
syntax: [exact]
options:
  read: [--files-from, --exclude-from, --include-from, --password-file, --read-batch]
  write: [--log-file, --write-batch, --only-write-batch, -T --temp-dir]
  text: [-e --rsh, -f --filter, --exclude, --include, --chmod, --chown, --rsync-path, --suffix, --backup-dir,
         --partial-dir, --link-dest, --copy-dest, --compare-dest, --max-size, --min-size, --max-delete, --bwlimit,
         --timeout, --port, --info, --debug, --out-format, --modify-window, -B --block-size, -M --remote-option]
  flag: [--delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded,
         --remove-source-files, -n --dry-run]
operands: [read..., write]
cases:
  - {with: [--delete], without: [-n], check: rsync-delete, grants: [turn]}
  - {with: [--remove-source-files], without: [-n], operands: [delete..., write]}
  - {count: 1, operands: list}
  - {operand: '(?s)[^/]+:.*', decision: ask, reason: "it reaches another machine, where nothing can be undone"}
examples:
  allow: [rsync -a src/ /tmp/src/, rsync -a --delete src/ build/, rsync -a --delete /tmp/lib ., rsync -a /tmp/new/ .,
          rsync -a --exclude .env ./ /tmp/copy, rsync -an --delete src/ .]
  ask: ["rsync -a src/ host:/srv/app", "rsync rsync://host/module/a ."]
  deny: [rsync -a src/ ~/photos/, rsync -a --delete src/ ., rsync -a --del src/. ./, rsync -a --delete /tmp/.git .,
         rsync -a --remove-source-files ./ /tmp/all]
