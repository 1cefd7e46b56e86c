# Task runners. A task is project code, and may call a build that downloads.
programs: [just]
decision: allow
grants: [workspace, registry]
syntax: [ordered, exact]
options:
  read: [-f --justfile, -E --dotenv-path]
  list: [-d --working-directory]
  write: [--tempdir]
  text: [-s --show, --shell, --shell-arg, --color, --chooser, --dotenv-filename, --dump-format, --list-heading, --list-prefix, --group]
  text text: [--set]
  command: [-c --command]
examples:
  allow: [just, just --list, just test -f parser, just --set mode /usr build, just -c ls -l]
  deny: [just -f ~/photos/keep.jpg, just -d ~/photos clean, just --command rm -rf .]
---
programs: [task, go-task]
decision: allow
grants: [workspace, registry]
syntax: [exact]
options:
  chdir: [-d --dir]
  read: [-t --taskfile]
  text: [-o --output, -C --concurrency, -I --interval, --sort]
examples:
  allow: [task --list, "task test:unit MODE=fast -- -v"]
  deny: [task -d ~/photos clean]
---
programs: [mise]
decision: allow
syntax: [exact]
options:
  chdir: [-C --cd]
  text: [-E --env, -j --jobs]
subcommands:
  run r, watch w:
    decision: allow
    grants: [workspace, registry]
    syntax: [ordered, exact]
    options: {text: [-o --output, -s --shell, -t --tool, --timeout]}
    operands: [text, any...]
    cases: [{with: [-t], decision: ask, code: package.unsupported, reason: it may install a tool that has not been reviewed}]
  exec x:
    decision: allow
    grants: [workspace, registry]
    options: {text: [-c --command]}
    operands: [text..., command]
    cases:
      - {with: [-c], decision: deny, code: syntax.shell, reason: -c hides the command in one word; write it after --}
      - {first: '[^./].*@.+', decision: ask, code: package.unsupported, reason: it may install a tool that has not been reviewed}
  ls list, current, where, which, version v, doctor dr, help, bin-paths, registry, completion, trust, reshim: {decision: allow, operands: text}
  ls-remote, latest, outdated, search: {decision: allow, grants: [registry], operands: text}
  install i, use u, upgrade up, install-into:
    decision: ask
    code: package.unsupported
    reason: it installs a tool that has not been reviewed
    grants: [workspace, registry]
    options:
      write: [-p --path]
      text: [-e --env, --remove --rm, -x --exclude, --before]
      flag: [-g --global, -f --force, -n --dry-run, --pin, --fuzzy, --raw, -l --bump]
    operands: text
  plugins plugin p:
    decision: allow
    operands: text
    cases:
      - {first: install|i|add|a|update|upgrade|up, decision: ask, code: package.unsupported, grants: [registry], reason: it installs a plug-in that has not been reviewed}
  self-update, implode: {decision: deny, reason: "mise itself is the user's, and read-only here"}
  # A task's name, or a command on the project's own settings.
  "*": {decision: allow, grants: [workspace, registry], syntax: [ordered, exact], operands: [text, any...]}
examples:
  allow: ["mise run test:ci", mise lint, mise tasks ls, mise trust, mise exec -- go test -C src ./..., mise -C src r build]
  ask: [mise install, mise use -g node@22, mise x node@22 -- node -v, mise plugins add a, mise exec -- cargo publish,
        mise run -t node@22 build]
  deny: [mise exec -- rm -rf ., mise x -c 'rm -rf .', mise -C ~/photos run clean, mise implode]
---
programs: [pyenv, rbenv, nodenv, asdf]
decision: ask
reason: the toolchains are the user's, and read-only here
subcommands:
  version, versions, version-name, which, whence, where, prefix, root, current, list, help: {decision: allow, operands: text}
  local: {decision: allow, grants: [workspace], operands: text}
  exec: {decision: allow, grants: [workspace], operands: [command]}
examples:
  allow: [pyenv versions, pyenv local 3.12, rbenv exec ruby -v, asdf current]
  ask: [pyenv install 3.12, rbenv global 3.3.0]
  deny: [pyenv exec rm -rf .]
---
# .envrc is a protected name, so what it runs is the user's. `allow` is remembered in the private home folder alone.
programs: [direnv]
decision: allow
operands: text
subcommands:
  exec: {decision: allow, grants: [workspace], operands: [list, command]}
  export, reload: {decision: allow, grants: [workspace], operands: text}
  edit: {decision: deny, reason: only the user can change .envrc}
  "*": {decision: allow, operands: text}
examples:
  allow: [direnv allow, direnv exec . make test, direnv status]
  deny: [direnv exec . rm -rf ., direnv exec ~/photos ls, direnv edit]
---
programs: [shellspec, shunit2, prove]
decision: allow
grants: [workspace]
syntax: [exact]
examples:
  allow: [shellspec spec/a_spec.sh, prove -lr t]
  deny: [prove ~/photos]
---
# As a program of its own it would not get git's guards, so only what reads is allowed.
programs: [git-lfs]
decision: deny
reason: write it as `git lfs`, with a space
subcommands:
  ls-files, status, env, version, help, pointer, ext, completion: {decision: allow}
examples:
  allow: [git-lfs ls-files, git-lfs version]
  deny: [git-lfs pull, git-lfs install]
---
# An issue tracker that keeps its database in the project. Its ties to other trackers get no network.
programs: [bd]
decision: allow
grants: [workspace]
options:
  write: [--db]
  text: [--actor, --dolt-auto-commit]
operands: text
examples:
  allow: [bd ready --json, bd update a-1 --status=in_progress, bd create '/api fails']
  deny: [bd --db ~/photos/keep.jpg list]
