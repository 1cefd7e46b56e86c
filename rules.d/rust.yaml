# Build scripts and tests are project code, so whatever builds may write the workspace.
programs: [cargo]
decision: allow
syntax: [exact]
options:
  chdir: [-C]
  read: [--manifest-path]
  write: [--target-dir, --artifact-dir, --lockfile-path]
  text: [+, -Z, --config, --color, --explain, -p --package, --exclude, -F --features, -j --jobs, --target, --profile,
         --bin, --example, --test, --bench, --message-format, --registry, --index]
subcommands:
  build b, check c, clippy, doc d, fix, rustc, rustdoc, run r, test t, bench, package:
    {decision: allow, grants: [workspace, registry], check: [cargo-manifest]}
  remove rm: {decision: allow, strict: ask, grants: [workspace, registry], check: [cargo-manifest]}
  # These may have to resolve dependencies and write Cargo.lock.
  metadata, tree, pkgid, generate-lockfile:
    {decision: allow, grants: [workspace, registry], options: {text: [-i --invert, -e --edges, -f --format, --depth, --prune]},
     check: [cargo-manifest]}
  fetch, update: {decision: allow, strict: ask, grants: [workspace, registry, turn], options: {text: [--precise]}, operands: text, check: [cargo-manifest]}
  vendor:
    decision: allow
    strict: ask
    grants: [workspace, registry]
    options: {read: [-s --sync], flag: [--no-delete]}
    operands: write
    check: [cargo-manifest]
    # It removes whatever else the folder holds, which in one named vendor is only its own earlier work.
    cases: [{without: [--no-delete], first: '(?!(.*/)?vendor/?$).*', operands: delete}]
  search, info: {decision: allow, strict: ask, grants: [registry], options: {text: [--limit]}, operands: text}
  version, help, locate-project, read-manifest, verify-project, report, config: {decision: allow, operands: text}
  fmt: {decision: allow, options: {flag: [--check]}, cases: [{without: [--check], grants: [workspace]}]}
  clean: {decision: allow, grants: [workspace], options: {delete: [--target-dir]}}
  new, init: {decision: allow, strict: ask, grants: [workspace], options: {text: [--name, --edition, --vcs], flag: [--bin]}, operands: write}
  add:
    decision: allow
    strict: ask
    grants: [workspace, registry, turn]
    options:
      list: [--path]
      text: [--git, --branch, --tag, --rev, --base, --rename]
      flag: [--dev, --build, --optional, --no-optional, --public, --no-public, --default-features, --no-default-features, -n --dry-run]
    operands: text
    check: [cargo-manifest]
    cases:
      - {without: [--path], check: [cargo-packages]}
      - {with: [--git, --index], decision: ask, code: package.source, reason: it takes packages from a source that no review covers}
      - {with: [--registry], value: "(?!crates-io$).*",
         decision: ask, code: package.source, reason: it takes packages from a source that no review covers}
  install, binstall:
    decision: allow
    strict: ask
    grants: [workspace, registry, turn]
    options:
      list: [--path]
      write: [--root]
      text: [--version --vers, --git, --branch, --tag, --rev]
      flag: [--list, -f --force, -n --dry-run, --locked, --no-track, --debug]
    operands: text
    check: [cargo-programs]
    cases:
      - {with: [--git, --index], decision: ask, code: package.source, reason: it takes packages from a source that no review covers}
      - {with: [--registry], value: "(?!crates-io$).*",
         decision: ask, code: package.source, reason: it takes packages from a source that no review covers}
  uninstall: {decision: allow, options: {write: [--root]}, operands: text}
  publish:
    decision: allow
    grants: [workspace, registry]
    options: {text: [--token], flag: [-n --dry-run]}
    cases: [{without: [-n], decision: ask, reason: a published crate cannot be taken back. --dry-run is allowed}]
  yank, owner, login, logout, release:
    {decision: ask, grants: [workspace, registry], operands: text, reason: "it acts on the registry, which undo cannot take back"}
  # An alias of the project's, or a plug-in.
  "*":
    decision: allow
    grants: [workspace, registry]
    operands: [text, any...]
    check: [cargo-manifest]
    cases: [{operand: publish, decision: ask, reason: a published crate cannot be taken back}]
examples:
  allow:
    - cargo +nightly b --release -p core --features a,b
    - cargo test --workspace parser::tests -- --nocapture
    - cargo clippy --all-targets -- -D warnings
    - cargo fmt --all -- --check
    - cargo xtask codegen
    - cargo nextest run
    - cargo install --path . --locked
    - cargo install --list
    - cargo add --path src
    - cargo publish --dry-run
  ask: [cargo add serde -F derive, cargo +stable install ripgrep, "cargo install --git https://example.invalid/a", cargo -q publish,
        cargo yank --version 1.0.0, cargo release patch, cargo workspaces publish, cargo run -- .env]
  deny: [cargo build --target-dir ~/photos, cargo clean --target-dir ., cargo new --bin ~/photos/a, cargo install --path . --root /usr/local,
         cargo vendor .]
---
programs: [rustc, rustdoc, clippy-driver]
decision: allow
grants: [workspace]
syntax: [exact]
options:
  write: [-o, --out-dir]
  text: [+, -C --codegen, -Z, -L, -l, -A --allow, -W --warn, -D --deny, -F --forbid, --cfg, --check-cfg, --crate-type, --crate-name,
         --edition, --emit, --print, --explain, --target, --extern, --cap-lints, --error-format, --color, --remap-path-prefix]
examples:
  allow: [rustc +stable -O --edition 2021 -o /tmp/a src/main.rs, rustc --print sysroot, rustc -vV]
  deny: [rustc -o ~/photos/keep.jpg src/main.rs]
---
programs: [rustfmt]
decision: allow
options:
  read: [--config-path]
  text: [+, --edition, --style-edition, --config, --emit, --color, --print-config]
  flag: [--check]
operands: write
cases:
  - {with: [--check], operands: read}
  - {with: [--emit], value: stdout, operands: read}
examples:
  allow: [rustfmt --edition 2021 src/main.rs, rustfmt --check src/main.rs, rustfmt --emit stdout /usr/src/a.rs]
  deny: [rustfmt ~/photos/keep.jpg]
---
programs: [rustup]
decision: ask
reason: the toolchains are the user's, and read-only here. Use an installed one (rustup toolchain list)
syntax: [exact]
options:
  text: [+, --toolchain]
operands: text
subcommands:
  show, which, doc, help, completions: {decision: allow, operands: text}
  toolchain, target, component, override: {decision: ask, operands: text, subcommands: {list: allow}}
  default: {decision: allow, cases: [{operand: .+, decision: ask, reason: "it changes the user's default. Use cargo +TOOLCHAIN"}]}
  run: {decision: allow, operands: [text, command]}
examples:
  allow: [rustup show, rustup --version, rustup target list --installed, rustup default, rustup run stable cargo test,
          rustup doc --path]
  ask: [rustup update, rustup default nightly, rustup component add clippy, rustup self uninstall, rustup run stable cargo publish]
  deny: [rustup run stable rm -rf .]
