# docs/reference/git.md explains this rule. A revision or a pathspec is not a plain path, so most operands are
# `text`, and the checks git-reads and git-lists judge those that name files.
programs: [git]
decision: allow
syntax: [ordered, exact]
check: git
assignments:
  - GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL|DATE)=.*
  - (GIT_EDITOR|GIT_SEQUENCE_EDITOR|EDITOR|VISUAL)=(true|:|cat|/bin/true|/usr/bin/true)
  - (GIT_)?PAGER=(cat)?
  - GIT_(TERMINAL_PROMPT|OPTIONAL_LOCKS|MERGE_AUTOEDIT|LFS_SKIP_SMUDGE|(LITERAL|GLOB|NOGLOB|ICASE)_PATHSPECS|TRACE)=\w*
  - (LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|COLUMNS|NO_COLOR|FORCE_COLOR|CI|EMAIL|HUSKY|LEFTHOOK|SKIP|PRE_COMMIT_ALLOW_NO_CONFIG)=.*
options:
  chdir: [-C]
  list: [--git-dir, --work-tree]
  text: [-c, --config-env, --namespace, --super-prefix, --attr-source, --shallow-file]
  text?: [--exec-path]
  flag: [--bare]
cases:
  - {with: [--config-env], decision: deny, code: rule.git_config, reason: give the setting with -c}
  - {with: [--exec-path], value: .+, decision: deny, code: rule.git_program, reason: --exec-path changes which programs git runs}
subcommands:
  # Readers.
  status, ls-files, ls-tree, check-ignore, check-attr:
    decision: allow
    options: {text: [-x --exclude, --format], read: [-X --exclude-from]}
    operands: text
    check: git-lists
  ? log, show, diff, whatchanged, rev-list, range-diff, diff-tree, diff-index, diff-files, cherry
  : decision: allow
    syntax: [exact]
    options:
      write: [--output]
      read: [-O]
      flag: [--no-index]
      text: [-S, -G, -L, -I, -n --max-count, --grep, --author, --committer, --since --after, --until --before, --date, --skip]
      text?: [--format, --pretty, --word-diff-regex, --src-prefix, --dst-prefix, --relative]
    operands: text
    check: git-reads
  shortlog: {decision: allow, syntax: [exact], options: {write: [--output]}, operands: text, check: git-reads}
  blame annotate:
    decision: allow
    options: {text: [-L, --ignore-rev, --date], read: [-S, --contents, --ignore-revs-file]}
  grep:
    decision: allow
    options:
      text: [-e, -A --after-context, -B --before-context, -C --context, -m --max-count, --max-depth, --threads]
      text?: [-O --open-files-in-pager]
      read: [-f]
    operands: [text, any...]
    cases:
      - {with: [-e, -f], operands: any}
      - {with: [-O], decision: deny, code: rule.git_program, reason: -O runs a program. Use -l to list the files}
  ? rev-parse, describe, name-rev, merge-base, show-ref, show-branch, for-each-ref, cat-file, count-objects,
    check-ref-format, check-mailmap, verify-commit, verify-tag, verify-pack, patch-id, stripspace, var, help, version,
    column, fmt-merge-msg, get-tar-commit-id, show-index
  : {decision: allow, operands: text}
  fast-export: {decision: allow, options: {write: [--export-marks]}}
  fsck: {decision: allow, options: {flag: [--lost-found]}, cases: [{with: [--lost-found], grants: [workspace, git], strict: ask}]}
  archive: {decision: allow, options: {write: [-o --output], read: [--add-file], text: [--format, --prefix]}}
  format-patch:
    decision: allow
    options: {write: [-o --output-directory, --output], flag: [--stdout], text: [--subject-prefix, -v --reroll-count]}
    cases: [{without: [--stdout], grants: [workspace]}]
  interpret-trailers: {decision: allow, options: {text: [--trailer], flag: [--in-place]}, cases: [{with: [--in-place], operands: write}]}
  merge-file: {decision: allow, options: {text: [-L], flag: [-p --stdout]}, operands: read, cases: [{without: [-p], operands: [write, read...], strict: ask}]}

  # Changers.
  add stage:
    decision: allow
    grants: [workspace, git]
    options: {read: [--pathspec-from-file], text: [--chmod]}
    operands: text
    check: git-reads
  commit:
    decision: allow
    grants: [workspace, git]
    options:
      text: [-m --message, -C --reuse-message, -c --reedit-message, --fixup, --squash, --author, --date, --cleanup, --trailer]
      text?: [-S --gpg-sign, -u --untracked-files]
      read: [-F --file, -t --template, --pathspec-from-file]
    operands: text
    check: git-lists
  # Unless it is forced or given up, what has `swap` stops rather than delete a file that git has no copy of.
  checkout, switch:
    decision: allow
    strict: ask
    grants: [workspace, git]
    options:
      text: [-b, -B, -c --create, -C --force-create, --orphan]
      flag: [-f --force, --discard-changes, --no-overlay]
      read: [--pathspec-from-file]
    operands: text
    check: git-lists
    cases: [{without: [-f, --discard-changes, --no-overlay], grants: [swap]}]
  restore, reset:
    decision: allow
    strict: ask
    grants: [workspace, git]
    options: {text: [-s --source], read: [--pathspec-from-file]}
    operands: text
    check: git-lists
  merge, cherry-pick, revert, commit-tree:
    decision: allow
    strict: ask
    grants: [workspace, git]
    options: {text: [-m --message, -X --strategy-option, --strategy], read: [-F --file], flag: [--abort, --skip]}
    operands: text
    cases: [{without: [--abort, --skip], grants: [swap]}]
  rebase:
    decision: allow
    strict: ask
    grants: [workspace, git]
    options: {text: [-x --exec, --onto, -s --strategy, -X --strategy-option], flag: [--abort, --skip]}
    cases: [{without: [--abort, --skip, --exec], grants: [swap]}]
    # With no terminal, only a program can edit the list of commits. It can do no more than --exec.
    assignments: [(GIT_SEQUENCE_EDITOR|GIT_EDITOR)=.*]
    operands: text
  ? rerere, update-index, update-ref, read-tree, write-tree, checkout-index, merge-tree,
    mktree, mktag, pack-refs, commit-graph, replace
  : {decision: allow, strict: ask, grants: [workspace, git], syntax: [exact], options: {write: [--index-output, --prefix]}, operands: text}
  am: {decision: allow, strict: ask, grants: [workspace, git], options: {text: [-p, -C, --directory, --exclude, --include]}, operands: read}
  apply:
    decision: allow
    options: {text: [-p, -C, --directory, --exclude, --include, --whitespace], flag: [--check, --stat, --numstat, --summary, --apply]}
    operands: read
    cases:
      - {without: [--check, --stat, --numstat, --summary], grants: [workspace, git], strict: ask}
      - {with: [--apply], grants: [workspace, git], strict: ask}
  rm:
    decision: allow
    strict: ask
    grants: [workspace, git]
    options: {flag: [-r --recursive, --cached, -n --dry-run], read: [--pathspec-from-file]}
    operands: delete
    cases: [{with: [--cached, -n], operands: text, check: git-lists}]
  mv: {decision: allow, strict: ask, grants: [workspace, git], operands: [move..., write]}
  clean:
    decision: allow
    options: {text: [-e --exclude], flag: [-n --dry-run, -f --force, -X]}
    operands: text
    check: git-lists
    cases: [{without: [-n], grants: [workspace, turn], strict: ask}]
  init:
    decision: allow
    strict: ask
    grants: [workspace, git]
    options: {text: [-b --initial-branch, --object-format, --template, --separate-git-dir]}
    operands: write
    cases:
      - {with: [--template], value: .+, decision: deny, code: rule.git_program, reason: a template brings hooks and settings}
      - {with: [--separate-git-dir], decision: deny, reason: it would move the repository out of .git}
  hash-object:
    decision: allow
    options: {text: [-t, --path], flag: [-w]}
    operands: read
    cases: [{with: [-w], grants: [workspace, git], strict: ask}]
  bundle:
    decision: allow
    subcommands:
      create: {decision: allow, operands: [write, text...]}
      verify, list-heads: allow
      unbundle: {decision: allow, strict: ask, grants: [workspace, git]}

  # Readers in their listing forms, and changers otherwise.
  branch:
    decision: allow
    options:
      text: [-u --set-upstream-to, --sort, --format, --points-at]
      flag: [-l --list, --contains, --no-contains, --merged, --no-merged, --unset-upstream, --edit-description]
    operands: text
    cases:
      - {operand: .+, without: [-l, --contains, --no-contains, --merged, --no-merged, --points-at], grants: [workspace, git], strict: ask}
      - {with: [-u, --unset-upstream, --edit-description], grants: [workspace, git], strict: ask}
  tag:
    decision: allow
    options:
      text: [-m --message, -u --local-user, --sort, --format, --cleanup]
      text?: [-n]
      read: [-F --file]
      flag: [-l --list, -v --verify, --contains, --no-contains, --merged, --no-merged, --points-at]
    operands: text
    cases:
      - {operand: .+, without: [-l, -n, -v, --contains, --no-contains, --merged, --no-merged, --points-at], grants: [workspace, git], strict: ask}
  stash:
    decision: allow
    options: {text: [-m --message], read: [--pathspec-from-file], write: [--output]}
    operands: text
    cases:
      - {count: 0, grants: [workspace, git, swap], strict: ask}
      - {first: '(?!(list|show)$).*', grants: [workspace, git, swap], strict: ask}
  notes:
    decision: allow
    options: {text: [--ref, -m --message, -C --reuse-message, -c --reedit-message, -s --strategy], read: [-F --file]}
    operands: text
    cases: [{first: '(?!(list|show|get-ref)$).*', grants: [workspace, git], strict: ask}]
  sparse-checkout:
    decision: allow
    options: {read: [--rules-file]}
    operands: text
    cases: [{first: '(?!(list|check-rules)$).*', grants: [workspace, git], strict: ask}]
  bisect:
    decision: allow
    subcommands:
      log, terms, help: allow
      visualize view: {decision: allow, options: {write: [--output]}, operands: text}
      run: {decision: allow, strict: ask, grants: [workspace, git], operands: [command]}
      replay: {decision: allow, strict: ask, grants: [workspace, git], operands: read}
      "*": {decision: allow, strict: ask, grants: [workspace, git], operands: text}
  symbolic-ref:
    decision: allow
    options: {text: [-m], flag: [-d --delete]}
    operands: text
    cases:
      - {count: 2, grants: [workspace, git], strict: ask}
      - {with: [-d], grants: [workspace, git], strict: ask}
  config:
    decision: allow
    options:
      read: [-f --file]
      text: [-t --type, --default, --blob, --comment, --value]
      flag: [--global, --system, -e --edit, --rename-section, --remove-section, --unset, --unset-all,
             --get, --get-all, --get-regexp, --get-urlmatch, --get-color, --get-colorbool]
    syntax: [ordered]
    operands: text
    cases:
      - {count: 2, first: '(?!(get|list)$).*', without: [--get, --get-all, --get-regexp, --get-urlmatch, --get-color, --get-colorbool],
         check: git-config, grants: [workspace, git], strict: ask}
      - {count: 3, first: '(?!(get|list)$).*', check: git-config, grants: [workspace, git], strict: ask}
      - {first: set|unset, check: git-config, grants: [workspace, git], strict: ask}
      - {with: [--unset, --unset-all], check: git-config, grants: [workspace, git], strict: ask}
      - {with: [-e, --rename-section, --remove-section], decision: deny, code: rule.git_config, reason: change one key at a time}
      - {first: edit|rename-section|remove-section, decision: deny, code: rule.git_config, reason: change one key at a time}
  worktree:
    decision: allow
    subcommands:
      list: allow
      add:
        decision: allow
        strict: ask
        grants: [workspace, git]
        check: git-worktree
        options: {text: [-b, -B, --reason]}
        operands: text
      remove, move: {decision: allow, strict: ask, grants: [workspace, git], check: git-worktree, operands: text}
      lock, unlock: {decision: allow, strict: ask, grants: [workspace, git], options: {text: [--reason]}}
      prune, repair:
        decision: deny
        grants: [workspace, git]
        code: rule.git_worktree
        reason: the sandbox cannot see the user's other worktrees, so git would take them for lost. Use git worktree remove PATH

  # Those that destroy history.
  reflog:
    decision: allow
    operands: text
    cases:
      - {first: expire|delete|drop, decision: ask, code: rule.git_history, grants: [workspace, git], reason: the reflog is the way back to lost commits}
  gc:
    decision: allow
    strict: ask
    grants: [workspace, git]
    options: {text?: [--prune]}
    cases: [{with: [--prune], value: '(?!never$).+', decision: ask, code: rule.git_history, reason: it destroys commits that could still be recovered. Plain git gc is allowed}]
  prune, repack, maintenance:
    {decision: ask, code: rule.git_history, grants: [workspace, git], reason: it can destroy commits that could still be recovered. Plain git gc is allowed}
  filter-branch, filter-repo, fast-import:
    {decision: ask, code: rule.git_history, grants: [workspace, git], operands: text, reason: it rewrites history wholesale}

  # Those that reach a remote.
  fetch, pull:
    decision: allow
    strict: ask
    grants: [workspace, git, remote, swap]
    options:
      text: [--upload-pack, --depth, --deepen, --shallow-since, --shallow-exclude, --filter, --refmap, -o --server-option,
             -s --strategy, -X --strategy-option, -j --jobs, --negotiation-tip]
      flag: [--update-head-ok, --update-shallow, --all, -m --multiple]
    operands: [any, text...]
    cases:
      - {with: [--upload-pack], decision: deny, code: rule.git_program, reason: --upload-pack runs a program with the user's credentials}
  ls-remote:
    decision: allow
    strict: ask
    grants: [remote]
    options: {text: [--upload-pack, --exec, --sort, -o --server-option]}
    operands: [any, text...]
    cases:
      - {with: [--upload-pack, --exec], decision: deny, code: rule.git_program, reason: --upload-pack runs a program with the user's credentials}
  clone:
    decision: allow
    strict: ask
    grants: [workspace, remote]
    options:
      text: [-u --upload-pack, -c --config, --template, -b --branch, -o --origin, --depth, --shallow-since, --shallow-exclude,
             --filter, -j --jobs, --server-option, --revision, --bundle-uri, --ref-format]
      list: [--reference, --reference-if-able]
      write: [--separate-git-dir]
    operands: [any, write]
    cases:
      - {with: [-u, -c, --template], decision: deny, code: rule.git_program,
         reason: "--upload-pack, --config and --template can run a program with the user's credentials: clone without them"}
  push:
    decision: allow
    strict: ask
    grants: [workspace, git, remote]
    check: git-push
    options:
      text: [--repo, --receive-pack --exec, -o --push-option, --recurse-submodules]
      text?: [--force-with-lease, --signed]
      flag: [-f --force, --force-if-includes, -d --delete, -n --dry-run, --all --branches, --atomic, --mirror, --prune, --porcelain,
             --progress, --tags, --thin, --follow-tags, --no-follow-tags, --no-recurse-submodules, --verify, --no-verify,
             -h --help]
    operands: [any, text...]
    cases:
      - {with: [--receive-pack], decision: deny, code: rule.git_program, reason: --receive-pack runs a program with the user's credentials}
      - {with: [-o], value: '.*(auto[_-]merge|merge_when|force).*', decision: ask, reason: this push option makes the server merge or overwrite}
  remote:
    decision: allow
    subcommands:
      get-url: allow
      show: {decision: allow, options: {flag: [-n]}, cases: [{operand: .+, without: [-n], grants: [remote], strict: ask}]}
      add:
        decision: allow
        strict: ask
        grants: [workspace, git]
        options: {text: [-t --track, -m --master], text?: [--mirror], flag: [-f --fetch]}
        operands: text
        cases:
          - {with: [-f], grants: [remote]}
          - {with: [--mirror], decision: deny, code: rule.git_config, reason: a mirror overwrites and deletes branches}
      set-url:
        decision: ask
        reason: the user's own pushes would go there too. Add a remote under a new name
        grants: [workspace, git]
        operands: text
      rename, remove rm, set-branches: {decision: allow, strict: ask, grants: [workspace, git], operands: text}
      update, prune, set-head: {decision: allow, strict: ask, grants: [workspace, git, remote], operands: text}
  submodule:
    decision: allow
    subcommands:
      status, summary: allow
      add, update:
        decision: allow
        strict: ask
        grants: [workspace, git, remote]
        options: {text: [-b --branch, --name, --depth, -j --jobs], list: [--reference]}
      init, deinit, sync, set-branch, set-url, absorbgitdirs, foreach: {decision: allow, strict: ask, grants: [workspace, git], operands: text}
  subtree:
    decision: allow
    strict: ask
    grants: [workspace, git]
    options: {list: [-P --prefix], text: [-m --message, -b --branch, --annotate, --onto]}
    subcommands:
      split, merge: {decision: allow, strict: ask}
      add, pull: {decision: allow, strict: ask, grants: [remote]}
      push: {decision: allow, strict: ask, grants: [remote], check: git-subtree-push}
  lfs:
    decision: ask
    reason: it changes settings, hooks or the server
    grants: [workspace, git]
    subcommands:
      ls-files, status, env, version: allow
      track, untrack, checkout: {decision: allow, strict: ask}
      fetch, pull, push: {decision: allow, strict: ask, grants: [remote], operands: text}
      install, update:
        decision: ask
        reason: it sets up hooks and filters, which the user's own git will run
        grants: [hooks]
        options: {flag: [--local, --worktree]}
  send-pack, http-push, receive-pack, remote-http, remote-https, remote-ftp, remote-ftps, remote-ext, remote-fd:
    {decision: deny, grants: [remote], reason: use git push or git fetch}
  credential, credential-store, credential-cache: {decision: deny, reason: "credentials are the user's: git fetch and git push get them by themselves"}
  "*":
    decision: ask
    reason: safesh does not know this git command, and it is no alias
    grants: [workspace, git]
examples:
  allow:
    - git --version
    - git -C src log -C --oneline HEAD~2..main -- ':!x'
    - git show main:src/a.c
    - git grep -c /etc/passwd
    - git add .claude/settings.json
    - git rm --cached .env
    - git -c user.name=Test commit -am 'Stop using rm -rf /'
    - GIT_EDITOR=true git rebase --continue
    - GIT_SEQUENCE_EDITOR='sed -i 2s/pick/fixup/' git rebase -i HEAD~2
    - git -c sequence.editor='sed -i 2s/pick/fixup/' rebase -i HEAD~2
    - git -c merge.renormalize=true -c submodule.recurse=false merge topic
    - git reset --hard HEAD~1
    - git clean -fdx
    - git clean -ffdn
    - git bisect run make -j2 test
    - git branch -D topic
    - git config user.name Test
    - git config --global core.hooksPath
    - git worktree add .worktrees/fix -b fix
    - git clone https://example.invalid/a.git /tmp/a
    - git push -u origin HEAD:fix
    - git grep --context 3 .env
    - git fast-export HEAD
    - git show-index
  ask:
    - git push --force-with-lease origin HEAD:fix
    - git push --tags
    - git gc --prune=now
    - git reflog expire --expire=now --all
    - git co main
    - git config core.hooksPath src
    - git lfs install --local
    - git clean -ffdx
    - git clean --force -d -f
    - git diff --no-index .env a.txt
  deny:
    - git push
    - git push -uf origin HEAD:fix
    - git send-pack origin main
    - git -c alias.p=push p
    - git config core.fsmonitor ./x
    - git config core.hooksPath /tmp/hooks
    - git config --global user.name Test
    - git fetch --upload-pack=./x
    - GIT_SSH_COMMAND=./x git fetch
    - git worktree prune
    - git bisect run rm -rf ~/photos
    - git worktree add /tmp/fix
    - git worktree add .claude/fix
    - git -c sequence.editor=./x pull --rebase=interactive
    - git -c submodule.recurse=true push origin HEAD:fix
    - git diff --output=../photos/keep.jpg
    - git -C ~/photos clean -fd
    - git shortlog -sn --output=/etc/hosts
    - git fetch -j 4 ~/photos
    - git checkout-index -a --prefix=/usr/
    - git clone --ref-format files https://example.invalid/a.git /usr/a
