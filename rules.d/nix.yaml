# Builds go through the Nix daemon, whose socket the user has to grant. The store is the whole machine's.
programs: [nix]
decision: ask
reason: it changes the store, a profile or settings that all of the user's projects share
syntax: [exact]
options:
  read: [-f --file, --reference-lock-file]
  write: [-o --out-link, --profile, --write-to, --output-lock-file]
  text: [--expr, --apply, -I --include, --inputs-from, --update-input, --eval-store, --store, --system, --phase,
         -k --keep-env-var --keep, -u --unset-env-var --unset, -B --bundler, -e --exclude, --arg-from-stdin, -j --max-jobs,
         --cores, --log-format, --experimental-features, --extra-experimental-features, -t --template]
  text text: [--arg, --argstr, --option, --override-input, --override-flake, -s --set-env-var, --redirect]
  text read: [--arg-from-file]
subcommands:
  build, bundle, fmt, formatter, print-dev-env: {decision: allow, grants: [workspace], operands: text}
  config, derivation:
    decision: allow
    operands: text
    cases: [{first: add, decision: ask, reason: it changes the store}]
  eval: {decision: allow, grants: [workspace], operands: text} # It may write flake.lock.
  log, search, path-info, why-depends, show-derivation, show-config, doctor, help, help-stores: {decision: allow, operands: text}
  hash: {decision: allow, operands: [text, any...]}
  run, shell, develop:
    decision: allow
    grants: [workspace]
    options: {command: [-c --command]}
    operands: [text, any...]
    cases:
      - {first: '[^./].*', decision: ask, code: package.unsupported, reason: it runs a package that has not been reviewed}
  flake:
    decision: allow
    grants: [workspace]
    operands: text
    cases: [{first: clone|archive, decision: ask, reason: it copies a flake from or to another machine}]
examples:
  allow: ["nix build .#default -o /tmp/out", nix flake check --no-build, nix fmt -- a.nix, "nix run .#tool -- --version",
          "nix eval --raw --expr '1 + 1'", nix develop -c make test, nix --version, nix config show, nix derivation show .]
  ask: ["nix run nixpkgs#hello", "nix profile install nixpkgs#hello", nix store gc, nix copy --to ssh://host .]
  deny: [nix develop -c rm -rf ., nix build -o ~/photos/keep.jpg]
---
programs: [nix-build, nix-instantiate, nix-shell]
decision: allow
grants: [workspace]
syntax: [exact]
options:
  write: [-o --out-link, --add-root]
  text: [-A --attr, -I, -j --max-jobs, --cores, --run, --command]
  text text: [--arg, --argstr, --option]
  flag: [-E --expr, -p --packages]
cases:
  - {with: [-E], operands: text}
  - {with: [-p], decision: ask, code: package.unsupported, reason: it runs a package that has not been reviewed}
  - with: [--run, --command]
    value: '(?s)(?!(bash )?[\w./-]+$).*'
    decision: deny
    code: syntax.shell
    reason: a shell would read that text; put it in a file, and write --run 'bash FILE'
examples:
  allow: [nix-build -A tests, nix-instantiate --parse default.nix, nix-shell --run make, nix-shell --run 'bash t.sh']
  ask: [nix-shell -p hello --run hello]
  deny: [nix-shell --run 'rm -rf .', nix-build -o ~/photos/keep.jpg]
---
programs: [nix-env, nix-channel, nix-store, nix-collect-garbage, nix-copy-closure, nixos-rebuild, home-manager]
decision: ask
reason: it changes the store, a profile or the system, which undo cannot take back
operands: text
examples:
  allow: [nix-env --version]
  ask: [nix-env -iA nixpkgs.hello, nix-collect-garbage -d, nixos-rebuild switch]
---
programs: [nixfmt, nixpkgs-fmt, alejandra, statix, deadnix]
decision: allow
grants: [workspace]
examples:
  allow: [nixfmt flake.nix, statix check ., deadnix --edit]
  deny: [nixfmt ~/photos/keep.jpg]
