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
  write: [-g --listed-incremental, --index-file, --volno-file]
  write?: [--one-top-level]
  text: [-f --file, -C --directory, --exclude, --exclude-tag, --exclude-ignore, --strip-components, --transform --xform,
         -I --use-compress-program, -b --blocking-factor, -H --format, -K --starting-file, -L --tape-length,
         -N --newer --after-date, --newer-mtime, -V --label, --owner, --group, --mode, --mtime, --sort, --suffix,
         --warning, --pax-option, --to-command, --checkpoint-action, -F --info-script --new-volume-script,
         --exclude-tag-all, --exclude-tag-under, --xattrs-include, --xattrs-exclude, --record-size, --quoting-style,
         --exclude-ignore-recursive, --level, --rsh-command, --rmt-command]
operands: text
cases:
  - {with: [--to-command, -F], decision: deny, code: syntax.shell, reason: that option runs a shell; extract to /tmp first}
examples:
  allow: [tar czf /tmp/src.tgz src, tar -xzf a.tgz, tar tf a.tgz /etc/shadow, tar czf out.tgz -C /usr/include stdio.h,
          tar xf a.tgz -C /tmp --strip-components 1, tar cf /tmp/a.tar --exclude .env ., tar cf a.tar --remove-files src,
          tar cf a.tar --rsh-command /opt/none/rsh --exclude-ignore-recursive .env src]
  ask: [tar cf a.tar .env]
  deny: [tar xf a.tgz -C ~/photos, tar xf a.tgz -C /usr, tar cf ~/photos/keep.jpg src, tar cf a.tar ~/photos,
         tar xf a.tgz -C .git, tar cf /tmp/a.tar --remove-files ., tar cf /tmp/a.tar --remove-files *,
         tar xf a.tgz --one-top-level=/usr/a]
---
programs: [zip]
decision: allow
options:
  write: [-O --output-file, -b --temp-path, -lf --logfile-path]
  text: [-x --exclude, -i --include, -n --suffixes, -P --password, -t --from-date, -tt --before-date,
         -s --split-size, -ds --dot-size, -Z --compression-method, -TT --unzip-command]
  flag: [-m --move, -d --delete, -sf --show-files, -FS --filesync]
operands: [write, read...]
cases:
  - {with: [-x, -i], operands: [write, read, any...]} # Each takes a list of patterns.
  - {with: [-m], operands: [write, delete...]}
  - {with: [-d], operands: [write, text...]}
examples:
  allow: [zip -r out.zip src, zip -r /tmp/all.zip . -x '.git/*' '*.o', zip -d out.zip /a]
  deny: [zip ~/photos/a.zip a.txt, zip -r a.zip ~/photos, zip -rm /tmp/a.zip ., zip -tt 01012020 /usr/a.zip a.txt]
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
programs: [gzip, gunzip, pigz, unpigz, bzip2, bunzip2, pbzip2, lzip, compress, uncompress]
decision: allow
options:
  text: [-S --suffix, -p --processes]
  flag: [-c --stdout --to-stdout, -t --test, -l --list, -r --recursive]
operands: write # The result lands beside each file, and replaces it.
cases:
  - {with: [-c, -t, -l], operands: read}
  - {with: [-r], without: [-c, -t, -l], operands: delete}
examples:
  allow: [gzip -9k a.txt, gunzip a.gz, gzip -dc /usr/share/doc/x.gz, gzip -r src]
  ask: [gzip -c .env]
  deny: [gzip ~/photos/keep.jpg, bzip2 /etc/hosts, gzip -r ., pigz -F /etc/hosts]
---
programs: [xz, unxz, lzma, unlzma]
decision: allow
options:
  text: [-S --suffix, -T --threads, -F --format, -C --check, -M --memlimit --memory, --block-size]
  read?: [--files, --files0]
  flag: [-c --stdout --to-stdout, -t --test, -l --list]
operands: write
cases:
  - {with: [-c, -t, -l], operands: read}
  - {with: [--files, --files0], without: [-c, -t, -l], grants: [workspace]}
examples:
  allow: [xz -T 2 a.txt, xz -dc /usr/share/doc/x.xz]
  deny: [xz ~/photos/keep.jpg, unxz /usr/share/doc/x.xz]
---
programs: [zstd, unzstd, zstdmt, brotli]
decision: allow
options:
  write: [-o --output, --output-dir-flat, --output-dir-mirror, --trace]
  read: [-D, --patch-from, --filelist]
  text?: [-T --threads]
  flag: [-c --stdout, -t --test, -l --list, --rm -j]
operands: write
cases:
  - {with: [-c, -t, -l, -o], without: [--rm], operands: read}
  - {with: [--filelist], grants: [workspace]}
examples:
  allow: [zstd -19 a.txt, zstd /etc/hosts -o /tmp/hosts.zst, unzstd -c a.zst]
  ask: [zstd --patch-from .env a.txt]
  deny: [zstd a.txt -o ~/photos/keep.jpg, zstd --rm /etc/hosts -o a.zst, brotli -j /etc/hosts -o a.br]
---
programs: [lz4, unlz4]
decision: allow
grants: [workspace]
options:
  read: [-D]
operands: [read, write...]
cases:
  - {with: [-m, -r, --rm], operands: write}
  - {with: [-c, -t], without: [--rm], operands: read}
examples:
  allow: [lz4 a.txt, lz4 -d a.lz4 /tmp/a, lz4 -mc a.txt /etc/hosts]
  deny: [lz4 a.txt ~/photos/keep.jpg, lz4 --rm /etc/hosts a.lz4]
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
  write: [--log-file, --write-batch, --only-write-batch, -T --temp-dir, --backup-dir]
  text: [-e --rsh, -f --filter, --exclude, --include, --chmod, --chown, --rsync-path, --suffix, --partial-dir,
         --link-dest, --copy-dest, --compare-dest, --max-size, --min-size, --max-delete, --bwlimit,
         --timeout, --port, --info, --debug, --out-format, --modify-window, -B --block-size, -M --remote-option,
         --compress-level --zl, --compress-choice --zc, --checksum-choice --cc, --skip-compress, --usermap, --groupmap,
         --log-file-format, --contimeout, --stop-after, --stop-at, --iconv]
  flag: [--delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded,
         --remove-source-files, -n --dry-run, -C --cvs-exclude]
operands: [read..., write]
cases:
  - {with: [--delete], without: [-n], check: rsync-delete, grants: [turn]}
  - {without: [-n, -f, -C, --exclude, --exclude-from, --files-from], check: rsync-copy}
  - {with: [--remove-source-files], without: [-n], operands: [delete..., write]}
  - {count: 1, operands: list}
  - {with: [--list-only], operands: list}
  - {operand: '(?s)[^/]+:.*', decision: ask, reason: "it reaches another machine, where nothing can be undone"}
examples:
  allow: [rsync -a src/ /tmp/src/, rsync -a --delete src/ build/, rsync -a --delete /tmp/lib ., rsync -a /tmp/new/ .,
          rsync -a --exclude .env ./ /tmp/copy, rsync -an --delete src/ ., rsync -a --exclude .git src/ .]
  ask: ["rsync -a src/ host:/srv/app", "rsync rsync://host/module/a ."]
  deny: [rsync -a src/ ~/photos/, rsync -a --delete src/ ., rsync -a --del src/. ./, rsync -a --delete /tmp/.git .,
         rsync /tmp/.mcp.json ./, rsync -a /tmp/template/.claude .,
         rsync -a --remove-source-files ./ /tmp/all, rsync -a src/ /usr/a --compress-level 3,
         rsync -ab --backup-dir ~/photos src/ /tmp/a]
