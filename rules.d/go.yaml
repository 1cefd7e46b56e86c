programs: [go, "go1.[0-9]*"]
decision: allow
syntax: [words]
options:
  chdir: [-C]
  write: [-o, -pkgdir]
  read: [-modfile, -overlay]
  text: [-p, -tags, -mod, -ldflags, -gcflags, -asmflags, -gccgoflags, -buildmode, -compiler, -installsuffix, -covermode,
         -coverpkg, -pgo, -toolexec, -exec]
subcommands:
  # Any of these may download the modules that go.mod names.
  build, vet, fix, generate, tool: {decision: allow, syntax: [words], grants: [workspace, registry], options: {text: [-run, -skip]}, check: [go-manifest]}
  test:
    decision: allow
    syntax: [words]
    grants: [workspace, registry]
    options:
      write: [-coverprofile, -cpuprofile, -memprofile, -blockprofile, -mutexprofile, -trace, -outputdir]
      text: [-run, -skip, -bench, -benchtime, -fuzz, -fuzztime, -list, -count, -cpu, -parallel, -timeout, -shuffle, -vet]
    check: [go-manifest]
  list, doc: {decision: allow, syntax: [words], grants: [registry], options: {text: [-f]}, check: [go-manifest]}
  fmt, clean: {decision: allow, syntax: [words], grants: [workspace]}
  version, help, telemetry: {decision: allow, syntax: [words]}
  env:
    decision: allow
    syntax: [words]
    cases:
      - {with: [-w], operand: "GO(PROXY|NOPROXY|PRIVATE|INSECURE)=.+",
         decision: ask, code: package.source, reason: it takes packages from a source that no review covers}
  mod, work:
    decision: allow
    syntax: [words]
    grants: [workspace, registry]
    options:
      text: [-go, -module, -require, -droprequire, -replace, -dropreplace, -exclude, -toolchain]
      delete: [-o] # vendor empties it first.
    cases:
      - {first: download|tidy|vendor|sync|graph|why|verify, grants: [turn], check: [go-manifest]}
      - {first: init|edit|tidy, strict: ask} # They change go.mod.
      - {first: download, strict: ask, check: [go-programs]}
  run:
    decision: allow
    syntax: [words, ordered]
    grants: [workspace, registry]
    check: [go-run]
    cases: [{first: '[^@]*', check: [go-manifest]}]
  install:
    decision: allow
    syntax: [words]
    grants: [workspace, registry]
    check: [go-programs]
    cases: [{count: 0, check: [go-manifest]}, {operand: '[^@]*', check: [go-manifest]}]
  get:
    decision: allow
    strict: ask
    syntax: [words]
    grants: [workspace, registry, turn]
    options: {flag: [-t, -d, -tool], text?: [-u]}
    operands: text
    check: [go-packages, go-manifest]
examples:
  allow:
    - go build -ldflags '-s -X main.root=/var' -o /tmp/a ./cmd/a
    - go test -race -run TestA/b -count=1 -coverprofile=c.out ./...
    - go -C src vet ./...
    - go run ./cmd/a -o out --to a@example.invalid
    - go install ./cmd/a
    - go mod tidy
    - go get -u ./...
    - go tool cover -html=c.out -o c.html
    - go env GOPATH
  ask: [go get example.invalid/a, go install example.invalid/a@latest, go run -tags x example.invalid/a@v1.0.0 -h]
  deny: [go build -o ~/photos/keep.jpg, go test --coverprofile /etc/c.out, go -C ~/photos clean, go mod vendor -o .]
---
programs: [gofmt, goimports, gofumpt]
decision: allow
syntax: [words, ordered]
options:
  text: [-r, -local, -lang, -modpath]
  list: [-srcdir]
  write: [-cpuprofile]
  flag: [-w]
operands: read
cases:
  - {with: [-w], operands: write}
examples:
  allow: [gofmt -s -l ., gofmt -s -w ., goimports -local example.invalid -w src]
  deny: [gofmt -w /usr/include, gofmt -d ~/photos]
---
programs: [golangci-lint]
decision: allow
grants: [workspace, registry]
check: [go-manifest]
syntax: [exact]
options:
  write: [--output.text.path, --output.json.path, --output.html.path, --output.junit-xml.path, --output.sarif.path,
          --output.checkstyle.path]
  read: [-c --config, --new-from-patch]
  text: [-E --enable, -D --disable, -e --exclude, -j --concurrency, --enable-only, --timeout, --build-tags, --new-from-rev, --out-format]
examples:
  allow: [golangci-lint run --fix --timeout 5m ./..., golangci-lint cache clean]
  deny: [golangci-lint run -c ~/photos/keep.jpg, golangci-lint run --output.json.path /etc/hosts]
---
programs: [staticcheck, govulncheck]
decision: allow
grants: [registry]
check: [go-manifest]
syntax: [words]
options:
  chdir: [-C]
  text: [-checks, -explain, -f, -fail, -format, -go, -tags]
examples:
  allow: [staticcheck -checks all ./..., govulncheck ./...]
  deny: [staticcheck ~/photos]
---
programs: [gotestsum]
decision: allow
grants: [workspace, registry]
check: [go-manifest]
syntax: [exact]
options:
  write: [--junitfile, --jsonfile, --rerun-fails-report]
  text: [-f --format, --packages, --max-fails, --post-run-command]
examples:
  allow: [gotestsum --format testname --junitfile /tmp/junit.xml -- -race ./...]
  deny: [gotestsum --junitfile ~/photos/keep.jpg]
---
programs: [templ]
decision: allow
grants: [workspace]
syntax: [words]
options:
  write: [-path]
  read: [-f]
  text: [-cmd, -proxy]
cases:
  - {first: fmt, operands: [text, write...]}
examples:
  allow: [templ generate, templ generate -f src/a.templ, templ fmt .]
  deny: [templ generate -path ~/photos, templ fmt /usr/include]
---
programs: [sqlc]
decision: allow
grants: [workspace]
options:
  read: [-f --file]
cases:
  - {first: push|verify|createdb, decision: ask, reason: "it acts on a hosted service, which undo cannot take back"}
examples:
  allow: [sqlc generate, sqlc -f src/sqlc.yaml vet]
  ask: [sqlc push]
---
programs: [dlv]
decision: allow
syntax: [exact]
options:
  write: [--output, --log-dest]
  read: [--init, -e --exec]
  list: [--wd]
  text: [--api-version, --backend, --build-flags, -l --listen, --log-output, -r --redirect, --tty, --client-addr,
         -p --pid, -s --stack, --follow-calls]
subcommands:
  debug, test, trace, dap: {decision: allow, grants: [workspace, registry], check: [go-manifest]}
  exec, core, connect: {decision: allow, grants: [workspace]}
  attach: {decision: deny, reason: one command cannot trace another; start the program with `dlv exec --headless` as a job and use `dlv connect`}
  "*": {decision: allow, operands: text}
examples:
  allow: [dlv version, dlv test --init a.txt ./src -- -test.run A, "dlv exec --headless -l :2345 ./a"]
  deny: [dlv debug --output ~/photos/keep.jpg, dlv attach 12]
---
programs: [gopls]
decision: allow
grants: [workspace, registry]
check: [go-manifest]
syntax: [words]
options:
  write: [-logfile, -remote.logfile, -profile.alloc, -profile.block, -profile.cpu, -profile.mem, -profile.trace]
  text: [-debug, -listen, -listen.timeout, -mcp.listen, -mode, -port, -remote, -remote.debug, -remote.listen.timeout]
examples:
  allow: [gopls check a.go, "gopls rename -w a.go:3:6 Name", gopls version]
  deny: [gopls -logfile ~/photos/keep.jpg check a.go]
---
programs: [goreleaser]
decision: ask
reason: it publishes a release, which undo cannot take back. `goreleaser build` and `check` are allowed
syntax: [exact]
options:
  read: [-f --config]
  flag: [--snapshot]
subcommands:
  check, healthcheck, init, jsonschema, completion, help: {decision: allow, grants: [workspace]}
  build: {decision: allow, grants: [workspace, registry], check: [go-manifest], options: {write: [-o --output]}}
  release:
    decision: allow
    grants: [workspace, registry]
    check: [go-manifest]
    cases: [{without: [--snapshot], decision: ask, reason: "it publishes, which undo cannot take back. --snapshot is allowed"}]
examples:
  allow: [goreleaser check, goreleaser build --snapshot --clean, goreleaser release --snapshot]
  ask: [goreleaser, goreleaser release --clean]
