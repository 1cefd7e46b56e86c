# Structured data, databases and keys.
programs: [jq, gojq, jaq]
decision: allow
syntax: [exact]
options:
  text text: [--arg, --argjson]
  text read: [--slurpfile, --rawfile]
  text: [--indent]
  list: [-L]
  flag: [-f --from-file, --args --jsonargs]
operands: [text, read...]
cases:
  - {with: [-f], operands: read}
  - {with: [--args], operands: [text, any...]}
examples:
  allow: [jq -r .env a.txt, jq .. a.txt, jq --arg root / -n '$root', jq -f a.jq a.txt]
  ask: [jq -R . .env]
  deny: [jq . ~/photos/keep.jpg, jq -n --rawfile x ~/photos/keep.jpg .]
---
programs: [yq, tomlq, xq]
decision: allow
syntax: [exact]
options:
  text text: [--arg, --argjson]
  text: [-o --output-format, -p --input-format, -I --indent, -w --width]
  flag: [-i --inplace --in-place]
operands: [text, read...]
cases:
  - {first: &verb 'e|eval|ea|eval-all', operands: [text, text, read...]}
  - {with: [-i], operands: [text, write...], grants: [workspace]}
  - {with: [-i], first: *verb, operands: [text, text, write...]}
examples:
  allow: [yq .env a.txt, yq eval .env a.txt, yq -i '.a = 1' a.txt, yq -w 80 .env a.txt]
  deny: [yq . ~/photos/keep.jpg, yq e -i '.a = 1' /etc/hosts]
---
programs: [xmllint, xsltproc]
decision: allow
syntax: [words]
options:
  write: [-o --output]
  read: [--schema, --relaxng, --dtdvalid, --schematron]
  text: [--xpath, --pattern, --encode, --path, --pretty]
  text text: [--param, --stringparam]
operands: read
examples:
  allow: [xmllint --xpath //name a.txt, xmllint --format a.txt -o b.xml]
  deny: [xmllint a.txt --output /etc/hosts]
---
programs: [sqlite3, duckdb]
decision: allow
grants: [workspace] # Even a query may need the files of a write-ahead log.
syntax: [words]
options:
  read: [-init]
  text: [-cmd, -c, -separator, -newline, -nullvalue, -vfs, -mmap, -maxsize, -nonce]
  text text: [-lookaside, -pagecache]
  flag: [-readonly]
operands: [write, text...]
check: file-urls
cases:
  - {first: 'file:.*[?&](mode=ro|immutable=1)(&.*)?', operands: [read, text...]}
  - {with: [-readonly], operands: [read, text...]}
  - {first: "", operands: text} # a temporary database
examples:
  allow: [sqlite3 app.db .tables, "sqlite3 :memory: 'select 1'", sqlite3 -readonly /usr/share/a.db .schema,
          "sqlite3 'file:/usr/share/a.db?mode=ro' .schema"]
  deny: [sqlite3 ~/photos/index.db .tables, sqlite3 -separator / /etc/a.db, sqlite3 -mmap 0 /etc/a.db,
         "sqlite3 file:/etc/a.db .tables"]
---
# Database clients reach only the workspace's private loopback, and the host ports that the user lets in.
programs: [psql]
decision: allow
options:
  read: [-f --file]
  write: [-o --output, -L --log-file]
  text: [-c --command, -d --dbname, -h --host, -p --port, -U --username, -v --set --variable, -P --pset,
         -F --field-separator, -R --record-separator]
operands: text
examples:
  allow: [psql -h /tmp -c 'select 1' app, psql -f a.txt]
  deny: [psql -f ~/photos/keep.jpg, psql -o /etc/hosts]
---
programs: [pg_dump, pg_dumpall]
decision: allow
options:
  write: [-f --file]
  text: [-d --dbname, -h --host, -p --port, -U --username, -F --format, -t --table, -n --schema]
operands: text
examples:
  allow: [pg_dump -h /tmp -f dump.sql app]
  deny: [pg_dump -f ~/dump.sql app]
---
programs: [mysql, mariadb, mysqldump, mysqladmin, redis-cli, valkey-cli, mongosh, pg_isready, createdb, dropdb]
decision: allow
syntax: [none]
operands: text
examples:
  allow: [mysql -h 127.0.0.1 -e 'select 1', redis-cli -p 6380 get /key, pg_isready]
  deny: [mysqldump app > ~/dump.sql]
---
programs: [openssl]
decision: allow
syntax: [words]
options:
  write: [-out, -keyout, -writerand]
  read: [-in, -config, -extfile, -CA, -CAfile, -cert]
  list: [-key, -inkey, -CAkey, -signkey] # A key that only signs is not shown.
  text: [-subj, -addext, -days, -newkey, -connect, -servername, -passin, -passout, -pass, -k, -hmac, -pkeyopt]
  flag: [-CAcreateserial]
cases:
  - {with: [-CAcreateserial], grants: [workspace]}
examples:
  allow: [openssl rand -hex 16, openssl req -x509 -newkey ed25519 -subj /CN=test -keyout key.pem -out cert.pem]
  ask: [openssl base64 -in .env]
  deny: [openssl genrsa -out ~/key.pem, openssl dgst -sha256 ~/photos/keep.jpg]
---
programs: [ssh-keygen]
decision: allow
grants: [workspace]
options:
  list: [-f]
  text: [-t, -b, -C, -N, -P, -E, -F, -R, -m, -a, -I, -n, -V, -O, -Y]
examples:
  allow: [ssh-keygen -t ed25519 -N '' -f /tmp/key, ssh-keygen -lf key.pub]
  deny: [ssh-keygen -f ~/.ssh/id_ed25519]
---
programs: [gpg, gpg2, gpgv]
decision: allow
grants: [workspace]
options:
  write: [-o --output, --homedir]
  read: [--keyring, --passphrase-file]
  text: [-r --recipient, -u --local-user, --passphrase, --keyserver, --pinentry-mode]
  flag: [--send-keys]
cases:
  - {with: [--send-keys], decision: ask, reason: a published key cannot be taken back}
examples:
  allow: [gpg --verify a.sig a.txt, gpg --dearmor -o key.gpg a.txt]
  ask: [gpg --send-keys ABCD]
  deny: [gpg --homedir ~/.gnupg -K]
---
programs: [mlr, csvlook, csvcut, csvgrep, csvstat, csvjson, csvsort, in2csv, xsv, qsv, datamash]
decision: allow
grants: [workspace] # Several of their verbs write, each under an option of its own.
examples:
  allow: [mlr --icsv --ojson cat a.txt, csvcut -c 1 a.txt]
  ask: [csvlook .env]
  deny: [csvstat ~/photos/keep.jpg]
---
# Servers listen on the workspace's private loopback.
programs: [redis-server, valkey-server, memcached, postgres, initdb, pg_ctl, pg_restore, mysqld, mariadbd, mongod]
decision: allow
grants: [workspace]
examples:
  allow: [redis-server --port 6380 --dir /tmp, initdb -D /tmp/db, postgres -D /tmp/db -k /tmp]
  deny: [initdb -D ~/photos]
