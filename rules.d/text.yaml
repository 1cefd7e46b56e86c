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
  # The script may write files itself, with the command or the flag `w`. A false match costs only the grant.
  - {without: [-e, -f], first: &writes '(?s)(.*[^[:alpha:]\\])?[gpiImMe]*[wW].+', grants: [workspace]}
  - {with: [-e], value: *writes, grants: [workspace]}
  - {with: [-f], grants: [workspace]}
examples:
  allow: ["sed -n '/^start/,/^end/p' a.txt", sed -i s/a/b/ a.txt, sed -i.bak -e /a/d a.txt, sed -ni /a/p a.txt,
          sed -n 1p /etc/os-release, "sed -n 'w copy.txt' a.txt"]
  ask: [sed -n p .env]
  deny: [sed -i s/a/b/ ~/photos/keep.jpg, sed s/a/b/ /etc/hosts --in-pl, sed -e s/a/b/ -i /etc/hosts,
         sed -f ~/photos/keep.jpg a.txt]
