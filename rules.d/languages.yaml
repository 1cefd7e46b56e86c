# Toolchains with no file of their own.
programs: [dotnet]
decision: allow
grants: [workspace, registry]
syntax: [words]
options:
  write: [-o --output, --results-directory, --artifacts-path, --packages, --diag, --lock-file-path, --report, --binarylog]
  read: [--configfile, --settings, --file, --manifest]
  any: [--project, --test-adapter-path]
  text: [-c --configuration, -f --framework, -r --runtime, -a --arch, --os, -v --verbosity, --version, --version-suffix,
         -n --name, -s --source, -l --logger, -p --property, -e --environment, -lp --launch-profile, --filter, --collect,
         --blame-hang-timeout, --blame-hang-dump-type, --blame-crash-dump-type, --diagnostics, --exclude-diagnostics, --severity]
subcommands:
  add:
    decision: allow
    cases: [{operand: package, decision: ask, code: package.unsupported, reason: it adds a package that has not been reviewed}]
  package, tool, workload, new:
    decision: allow
    syntax: [words]
    cases:
      - {first: add|install|update|download|exec|execute, decision: ask, code: package.unsupported,
         reason: it installs a package that has not been reviewed}
  dnx: {decision: ask, code: package.unsupported, reason: it runs a package that has not been reviewed}
  nuget:
    decision: allow
    cases: [{first: push|delete, decision: ask, reason: "it acts on the registry, which undo cannot take back"}]
  "*": {decision: allow, syntax: [words]}
examples:
  allow: [dotnet build -c Release, dotnet test --filter Name~A, dotnet publish -o out, dotnet new console -n a, dotnet tool restore, dotnet --info]
  ask: [dotnet add src package Serilog, dotnet package add Serilog, dotnet tool install -g a, dotnet nuget push a.nupkg,
        dotnet dnx a, dotnet package download a]
  deny: [dotnet publish -o ~/photos, dotnet format --report ~/photos]
---
programs: [swift, swiftc]
decision: allow
grants: [workspace, registry]
syntax: [words]
options:
  list: [--package-path]
  read: [--netrc-file, --toolset]
  write: [-o, --scratch-path --build-path, --cache-path, --config-path, --security-path, --xunit-output, --attachments-path]
  text: [-c --configuration, -j --jobs, --product, --target, --filter, --skip, --num-workers, --traits, --sanitize, --triple,
         --swift-sdk, --build-system, -Xswiftc, -Xcc, -Xcxx, -Xlinker]
cases:
  - {first: package-registry, operand: publish|login, decision: ask, reason: "it acts on the registry, which undo cannot take back"}
  - {first: package|sdk, operand: add-dependency|install, decision: ask, code: package.unsupported, reason: it adds a package that has not been reviewed}
examples:
  allow: [swift build -c release, swift test --filter A/b, swiftc -o /tmp/a a.swift]
  ask: [swift package-registry publish a.b 1.0.0, "swift package add-dependency https://example.invalid/a"]
  deny: [swift build --scratch-path ~/photos]
---
programs: [zig]
decision: allow
grants: [workspace]
syntax: [words]
options:
  write: [-o, -femit-bin, --cache-dir, --global-cache-dir]
  text: [-D, -O, -target, -mcpu, --name, --test-filter, --summary]
subcommands:
  build: {decision: allow, syntax: [words], grants: [registry], options: {write: [-p --prefix], read: [--build-file]}}
  fetch: {decision: ask, code: package.unsupported, grants: [registry], reason: it fetches a package that has not been reviewed}
  "*": {decision: allow, syntax: [words]}
examples:
  allow: [zig build test -Doptimize=Debug, zig fmt src, zig cc -o /tmp/a src/a.c]
  ask: ["zig fetch --save https://example.invalid/a.tar.gz"]
  deny: [zig build -p /usr/local]
---
programs: [mix, rebar3]
decision: allow
grants: [workspace, registry]
options:
  write: [--path, --output]
  read: [--dot-formatter]
  text: [-e --eval, -n --name-pattern, --only, --exclude, --include, --seed, --formatter, --max-cases, --max-failures,
         --partitions, --repeat-until-failure, --slowest, --timeout, --exit-status, --export-coverage, --format, --label]
cases:
  - {operand: 'hex\.(publish|retire|owner|user|organization)|publish', decision: ask, reason: "it acts on the registry, which undo cannot take back"}
  - {operand: '(archive|escript|igniter)\.install', decision: ask, code: package.unsupported, reason: it installs a package that has not been reviewed}
examples:
  allow: ["mix test test/a_test.exs:12", mix deps.get, mix release, rebar3 eunit]
  ask: [mix hex.publish, mix archive.install hex phx_new, rebar3 hex publish]
  deny: [mix format ~/photos/keep.jpg, mix release --overwrite --path ~/photos]
---
programs: [dart, flutter]
decision: allow
grants: [workspace, registry]
syntax: [exact]
options:
  list: [-C --directory]
  text: [-D --define, --dart-define, --name, --plain-name, -d --device-id]
subcommands:
  pub packages:
    decision: allow
    options: {flag: [-n --dry-run]}
    cases:
      - {first: publish|lish, without: [-n], decision: ask, reason: a published package cannot be taken back. --dry-run is allowed}
      - {operand: add|activate|unpack, decision: ask, code: package.unsupported, reason: it installs a package that has not been reviewed}
  compile, build, doc: {decision: allow, options: {write: [-o --output, --depfile, -S --save-debugging-info]}}
  install: {decision: ask, code: package.unsupported, reason: it installs a package that has not been reviewed}
  "*": allow
examples:
  allow: [dart test, dart format ., flutter pub get, flutter build web, dart pub publish --dry-run]
  ask: [dart pub publish, flutter pub add http, dart pub global activate a, dart install a]
  deny: [dart compile exe a.dart -o ~/photos/keep.jpg, dart doc -o ~/photos]
---
programs: [lua, "lua5.[0-9]", luajit, tclsh, "tclsh[0-9].[0-9]", guile, racket]
decision: allow
grants: [workspace]
syntax: [ordered]
options:
  text: [-e, -l]
operands: [read, any...]
examples:
  allow: [lua tool.lua -x a.txt, lua5.4 -e 'print(1)', tclsh a.tcl]
  deny: [lua ~/photos/keep.jpg]
---
programs: [protoc]
decision: allow
grants: [workspace] # Each plug-in has a --NAME_out of its own, whose value may start with options.
syntax: [exact]
options:
  any: [-I --proto_path]
  write: [-o --descriptor_set_out, --dependency_out, --cpp_out, --java_out, --kotlin_out, --python_out, --pyi_out, --go_out]
  text: [--encode, --decode, --plugin]
operands: read
examples:
  allow: [protoc -I proto --go_out=. --go_opt=paths=source_relative proto/a.proto]
  deny: [protoc --python_out ~/photos a.proto]
---
programs: [buf]
decision: allow
grants: [workspace]
syntax: [exact]
options:
  write: [-o --output]
  text: [--timeout, --log-format]
cases:
  - {first: push|registry|plugin|beta, decision: ask, reason: "it may act on the registry, which undo cannot take back"}
  - {first: format, with: [-w, --write], operands: [text, write...]}
examples:
  allow: [buf lint, buf generate, buf format -w src]
  ask: [buf --timeout 1m push]
  deny: [buf build -o ~/photos/keep.jpg, buf format -w /usr/include]
---
programs: [elixir, elixirc, iex, erl, erlc, escript]
decision: allow
grants: [workspace]
syntax: [words]
options:
  write: [-o, -MF]
  read: [--erl-config, --vm-args, --boot]
  list: [-pa, -pz, -I]
  text: [-e --eval, -eval, -r, -pr, -S, --erl, --name, --sname, --cookie, --profile, -MT, -MQ, -enable-feature, -disable-feature]
  text text: [--rpc-eval, --boot-var]
examples:
  allow: [elixir tool.exs, elixirc -o /tmp/beam lib/a.ex, iex -S mix, "erl -noshell -eval 'halt().'"]
  deny: [erlc -o ~/photos a.erl, elixir ~/photos/keep.jpg]
---
# Compilers whose output is where -o says, or beside the source.
programs: [ghc, runghc, ocaml, ocamlc, ocamlopt, ocamlfind, nim, ldc2, gdc, dmd, fpc, gnatmake, cobc, valac, mcs, mono]
decision: allow
grants: [workspace]
syntax: [words]
options:
  write: [-o]
  text: [-e]
examples:
  allow: [ghc -O2 -o /tmp/a a.hs, ocamlfind ocamlopt -package str a.ml, nim c -r a.nim, gnatmake a.adb]
  deny: [ghc -o ~/photos/keep.jpg a.hs]
---
programs: [cabal, stack, dune]
decision: allow
grants: [workspace, registry]
syntax: [exact]
options:
  write: [--builddir --build-dir]
cases:
  - {first: upload|report, decision: ask, reason: "it acts on the registry, which undo cannot take back"}
  - {first: (v2-|new-)?install|get|unpack, decision: ask, code: package.unsupported, reason: it installs a package that has not been reviewed}
examples:
  allow: [cabal test all, stack build --fast, dune runtest]
  ask: [cabal upload a.tar.gz, stack install pandoc]
  deny: [cabal build --builddir ~/photos]
---
programs: [opam]
decision: ask
reason: the toolchains are the user's, and read-only here
subcommands:
  list, show, env, var, lint: {decision: allow, operands: text}
  exec: {decision: allow, grants: [workspace], operands: [command]}
examples:
  allow: [opam list, opam exec -- dune build]
  ask: [opam install dune]
  deny: [opam exec -- rm -rf .]
---
programs: [swiftlint, swiftformat, swift-format]
decision: allow
grants: [workspace]
syntax: [words]
options:
  write: [--output]
examples:
  allow: [swiftlint lint --strict, swift-format -i -r src]
  deny: [swiftformat ~/photos]
