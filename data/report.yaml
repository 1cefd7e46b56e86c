# What the morning's report knows of tools.

# A command is named by its first words, and then perhaps by an option.
# Commands that put an earlier version in place of a file's, whatever the file held.
discarding:
  [git reset, git restore, git checkout, git switch, git read-tree, git checkout-index, git rm, git mv, git clean,
   git submodule update, git apply -R, git apply --reverse, patch -R, patch --reverse, git merge --abort,
   git rebase --abort, git rebase --skip, git cherry-pick --abort, git cherry-pick --skip, git revert --abort,
   git revert --skip, git am --abort, git am --skip]
# These do so if their output is sent to a tracked file.
printing_versions: [git show, git cat-file]
# A command that leaves one of these in the git folder stopped in a merge, which can write the same files again.
merge_markers: [MERGE_MSG, rebase-apply/patch]
# These only add to a branch, amend it, or leave its changes staged, so git is not asked whether commits were dropped.
keeping_commits: [git commit, git merge, git cherry-pick, git revert, git reset --soft]
# These drop a stash once its changes are in the work tree.
applying_stash: [git stash pop, git stash branch]

# A failure is reported if it is a build's or a test's: if the command starts one of these programs, ...
builders: !words
  [make, gmake, cmake, ninja, meson, bazel, bazelisk, just, task, scons, ctest, cc, gcc, g++, c++, clang, clang++,
   rustc, javac, mvn, mvnw, gradle, gradlew, sbt, tsc, vite, webpack, jest, vitest, mocha, playwright, cypress, eslint,
   pytest, py.test, unittest, tox, nox, mypy, pyright, rake, rspec, phpunit, prove, bats, configure]
# ... or if a subcommand, or a word in the name of its script, is one of these.
build_words: !words [build, clean, compile, test, tests, spec, check, lint, clippy, vet, typecheck, verify, ci, e2e, nextest]
# What stands before the program that matters.
launchers: !words
  [sh, bash, dash, zsh, python, python3, node, ruby, perl, php, env, timeout, nice, time, npx, bunx, uv, uvx, poetry,
   pipenv, hatch, pdm, bundle, npm, pnpm, yarn, bun, deno, cargo, go, dotnet, swift, mix, zig, dart, flutter, composer,
   ruff, rails, run, exec]
# A pass of one of these with no further words covers a failure with more, such as the name of one test.
suites: !words [test, pytest, py.test, unittest, ctest, jest, vitest, mocha, rspec, phpunit, tox]
# Options that do not change what is built or tested.
quiet_options: !words [-q, -qq, -v, -vv, -vvv, -x, -s, --quiet, --silent, --verbose, --output-on-failure, --]

# Files that the user's own tools run outside the sandbox, with patterns as in paths.secret.
runs_outside:
  - by: CI runs it, with the repository's secrets
    patterns: [.github/workflows/*, .github/actions/*, .gitlab-ci.yml, .gitlab/ci/*, .circleci/*, .travis.yml, Jenkinsfile,
               azure-pipelines.yml, bitbucket-pipelines.yml, .buildkite/*, .drone.yml, .woodpecker.y*ml, .woodpecker/*,
               .forgejo/workflows/*, .gitea/workflows/*, .builds/*, .cirrus.yml, appveyor.yml, .appveyor.yml, .ci/*]
  - by: your editor may run what it names
    patterns: [.vscode/tasks.json, .vscode/launch.json, .vscode/settings.json, .vscode/mcp.json, "*.code-workspace",
               .idea/runConfigurations/*, .idea/workspace.xml, .idea/watcherTasks.xml, .run/*.xml, .zed/tasks.json,
               .zed/settings.json, .zed/debug.json, .helix/languages.toml, .nvim.lua, .nvimrc, .exrc, .dir-locals.el]
  - by: git's hooks run it
    patterns: [.pre-commit-config.y*ml, .husky/*, .githooks/*, lefthook*.y*ml, .lefthook*, lefthook.toml, .lintstagedrc*,
               lint-staged.config.*, .overcommit.yml, .simple-git-hooks.*, commitlint.config.*]
  - by: your shell may load it when you enter the folder
    patterns: [.envrc, .envrc.*, .autoenv.zsh, mise.toml, .mise.toml, mise.local.toml, .mise.local.toml, flake.nix, shell.nix,
               devenv.nix, devbox.json]
  - by: your dev container is built from it
    patterns: [.devcontainer/*, .devcontainer.json, .gitpod.yml, Vagrantfile]
  - by: your agent's client runs what it names
    patterns: [.mcp.json, .claude/settings*.json, .claude/hooks/*, .codex/*, .gemini/settings.json, .cursor/*.json,
               opencode.json, opencode.jsonc]
