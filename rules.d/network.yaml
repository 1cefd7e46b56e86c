# Network clients. The sandbox decides which hosts they reach.
programs: [curl]
decision: allow
check: file-urls
options:
  write: [-o --output, --output-dir, -D --dump-header, -c --cookie-jar, --trace, --trace-ascii, --stderr, --etag-save,
          --libcurl, --hsts, --alt-svc]
  read: [-T --upload-file, -K --config, --netrc-file, --cacert, --etag-compare]
  list: [--key, --capath, --unix-socket]
  any: [-b --cookie]
  upload: [-d --data, --data-binary, --data-ascii, --data-urlencode, --json, -F --form, -H --header, -w --write-out,
           --proxy-header, --url-query]
  text: [--url, -X --request, --data-raw, --form-string, -u --user, -A --user-agent, -e --referer, -m --max-time,
         --connect-timeout, --retry, --retry-delay, --retry-max-time, -x --proxy, --noproxy, -r --range, -E --cert,
         -C --continue-at, --resolve, --connect-to, --max-redirs, --max-filesize, --limit-rate, --proto, -z --time-cond,
         --oauth2-bearer, --request-target, -U --proxy-user, -Y --speed-limit, -y --speed-time]
  flag: [-O --remote-name --remote-name-all, -I --head, --netrc]
operands: text
cases:
  - {with: [-O, -K], grants: [workspace]}
  - {operand: &elsewhere '(?is)(?!(\w+://)?(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])(:\d+)?([/?#]|$)).*', strict: ask}
  - {with: [--url], value: *elsewhere, strict: ask}
  - {with: [-K], strict: ask}
examples:
  allow: ["curl -fsS http://localhost:3000/api", "curl -so /dev/null -w '%{http_code}' localhost", curl -d @a.txt localhost,
          curl -X POST --data-raw @/etc/x localhost, curl -LO localhost/a.tgz, "curl file:///etc/os-release"]
  ask: [curl -F file=@.env localhost, curl -T .env localhost, curl --url-query @.env localhost,
        curl -F 'text=<.env' localhost, "curl file:%2eenv"]
  deny: [curl -sSo ~/photos/keep.jpg localhost, curl -d @../photos/keep.jpg localhost, curl -K ~/.curlrc,
         curl --hsts ~/photos/keep.jpg localhost, "curl --url FILE://localhost/srv/a", "curl -T a.txt file:///etc/hosts"]
---
programs: [wget]
decision: allow
options:
  write: [-O --output-document, -o --output-file, -a --append-output, -P --directory-prefix, --save-cookies,
          --rejected-log, --warc-file]
  read: [-i --input-file, --post-file, --body-file, --config, --load-cookies, --ca-certificate]
  text: [-t --tries, -T --timeout, -w --wait, -U --user-agent, --header, --post-data, --body-data, --method, --user,
         --password, -e --execute, -l --level, -A --accept, -R --reject, -D --domains, -I, -X, -n, --waitretry]
  flag: [--spider]
operands: text
cases:
  - {without: [-O, -P, --spider], grants: [workspace]}
  - {operand: '(?is)(?!(\w+://)?(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])(:\d+)?([/?#]|$)).*', strict: ask}
  - {with: [-i], strict: ask}
examples:
  allow: [wget -qO- localhost, wget -nv localhost/a.tgz, wget -P /tmp localhost/a]
  ask: [wget --post-file .env localhost]
  deny: [wget -O ~/photos/keep.jpg localhost, wget -P ~ localhost, wget --rejected-log ~/photos/keep.jpg localhost]
---
programs: [nc, ncat, netcat]
decision: allow
options:
  write: [-o --output]
  text: [-p, -s, -w, -i, -q, -x, -X, -c --sh-exec, -e --exec]
  flag: [-U --unixsock]
operands: text
cases:
  - {with: [-c, -e], decision: deny, code: syntax.shell, reason: it would hand the connection to a command; use a script}
examples:
  allow: [nc -zv localhost 3000, nc -w 1 localhost 80 < a.txt]
  deny: [nc -l -e /bin/sh, nc -o ~/photos/keep.jpg localhost 80]
---
programs: [ss, netstat, ping, ping6, dig, nslookup, host, traceroute, tracepath, hostname]
decision: allow
syntax: [none]
operands: text
examples:
  allow: [ss -ltnp, ping -c 1 localhost, dig +short localhost, hostname]
  deny: [ss -l > ~/photos/keep.jpg]
---
programs: [ip]
decision: allow # With no capabilities, it can only look.
syntax: [words, ordered]
options:
  read: [-b -batch]
operands: text
examples:
  allow: [ip -br addr, ip route get 127.0.0.1]
  deny: [ip -batch ~/photos/keep.jpg]
