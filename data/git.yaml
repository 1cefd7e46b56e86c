# What safesh knows about git's settings. A name is an fnmatch pattern. NAME=VALUE matches only that value.

# These name no program, hold no secret and move no push. `git config` and `git -c` may set them, and the
# sandbox gets the user's global ones.
harmless: !words
  [user.name, user.email, user.useConfigOnly, author.*, committer.*, advice.*, i18n.*, init.defaultBranch,
   core.abbrev, core.autocrlf, core.eol, core.safecrlf, core.fileMode, core.ignoreCase, core.quotePath,
   core.longPaths, core.whitespace, core.commentChar, core.precomposeUnicode, apply.*, blame.date,
   blame.showEmail, blame.showRoot, blame.coloring, blame.markIgnoredLines, branch.sort, branch.autoSetup*,
   branch.*.description, branch.*.rebase, tag.sort, versionsort.suffix, checkout.defaultRemote, checkout.guess,
   commit.cleanup, commit.verbose, commit.status, format.pretty, format.signOff, pretty.*, log.*, grep.*, status.*,
   diff.algorithm, diff.context, diff.renames, diff.renameLimit, diff.noprefix, diff.mnemonicPrefix,
   diff.colorMoved*, diff.submodule, diff.ignoreSubmodules, diff.indentHeuristic, diff.interHunkContext,
   diff.relative, diff.wordRegex, diff.wsErrorHighlight, merge.ff, merge.conflictStyle, merge.renames,
   merge.renameLimit, merge.autoStash, merge.directoryRenames, merge.log, merge.renormalize, merge.stat,
   merge.verbosity, pull.ff, pull.rebase, rebase.*, rerere.*, stash.show*, fetch.prune, fetch.pruneTags, fetch.all,
   push.autoSetupRemote, push.useForceIfIncludes, core.commentString, init.defaultObjectFormat, init.defaultRefFormat,
   clone.defaultRemoteName, am.threeWay, revert.reference, pull.autoStash]

# May be set too, but the user's global ones are for a terminal, or name a file that the sandbox lacks.
for-one-repository: !words
  [color.*, column.*, core.sparseCheckout, core.sparseCheckoutCone, blame.ignoreRevsFile, commit.template,
   http.postBuffer, http.version, http.lowSpeedLimit, http.lowSpeedTime]

# Fine with `git -c`, but the user would not want to find them in their repository.
for-one-command: !words
  [commit.gpgSign, tag.gpgSign, gc.auto=0, maintenance.auto=false, protocol.version, safe.directory,
   core.fsmonitor=false, core.fsmonitor=, core.untrackedCache, core.preloadIndex, core.symlinks, core.pager=cat,
   core.pager=, pager.*=false, pager.*=cat, diff.external=, credential.helper=, core.editor=true, "core.editor=:",
   core.editor=cat, sequence.editor=true, "sequence.editor=:", sequence.editor=cat, submodule.recurse=false,
   fetch.recurseSubmodules=false, diff.orderFile, index.version]

# With no terminal, only a program can edit the list of commits. It can do no more than --exec.
for-a-rebase: !words [sequence.editor, core.editor]

# The sandbox gets the user's global ones, but no command may set them. Without the LFS filter, `git add` would
# commit the large files themselves. Without the others, git would drop history and notes that the user keeps.
from-the-user: !words
  [push.default, filter.lfs.*, gc.auto, gc.pruneExpire, gc.*reflogExpire*, gc.rerere*, notes.*]

# Only a git command gets the user's global ones. The repositories that a test suite makes are better off without.
for-git-itself: !words
  [core.hooksPath, hook.*, alias.*, commit.gpgSign, tag.gpgSign, tag.forceSignAnnotated, push.gpgSign, user.signingKey,
   gpg.*, merge.verifySignatures, filter.*, merge.*.driver, merge.*.recursive, diff.*.textconv, diff.*.xfuncname,
   diff.*.binary, remote.pushDefault, remotes.*, push.followTags, push.recurseSubmodules, submodule.recurse,
   fetch.recurseSubmodules, fetch.fsckObjects, transfer.fsckObjects, lfs.fetch*, push.pushOption, trailer.*,
   branch.*.mergeOptions, stash.index, worktree.guessRemote, format.*, am.*]
# Those of them that a commit in the user's own repository must not go without.
for-a-commit: !words [core.hooksPath, hook.*.command, commit.gpgSign]
# git writes one of these into its folder before it makes a commit.
commit-messages: !words [COMMIT_EDITMSG, MERGE_MSG]
# Those for git itself that also count, like the harmless ones, from a file of the user's that commands can write.
from-any-file: !words [commit.gpgSign, tag.gpgSign, user.signingKey, gpg.format]
# Beside includes, the settings whose file git does without if it is missing.
naming-files: !words [core.hooksPath, core.excludesFile, core.attributesFile, gpg.ssh.allowedSignersFile, gpg.ssh.revocationFile]

# What git, git-lfs and gh write into a repository's settings as they work. A command may leave these there too.
written-by-git: !words
  [core.repositoryFormatVersion, core.bare, core.logAllRefUpdates, core.worktree, core.symlinks, core.sharedRepository,
   extensions.*, index.sparse, receive.denyNonFastForwards, remote.*.fetch, remote.*.tagOpt, remote.*.promisor,
   remote.*.partialCloneFilter, remote.*.followRemoteHEAD, remote.*.gh-resolved, remote.pushDefault,
   branch.*.remote, branch.*.merge, branch.*.pushRemote, branch.*.gh-merge-base, submodule.active, submodule.*.active,
   submodule.*.branch, submodule.*.gitdir, submodule.*.update=checkout, submodule.*.update=rebase,
   submodule.*.update=merge, submodule.*.update=none, submodule.alternate*, lfs.repositoryFormatVersion, lfs.*.access,
   lfs.*.locksVerify, log.excludeDecoration, fetch.bundle*]
# The same, but safesh remembers that a command added them: they open no private host and no folder.
places: !words [remote.*.url, remote.*.pushurl, submodule.*.url]

hooks: !words
  [applypatch-msg, pre-applypatch, post-applypatch, pre-commit, pre-merge-commit, prepare-commit-msg, commit-msg,
   post-commit, pre-rebase, post-checkout, post-merge, pre-push, pre-receive, update, proc-receive, post-receive,
   post-update, reference-transaction, push-to-checkout, pre-auto-gc, post-rewrite, sendemail-validate,
   fsmonitor-watchman, post-index-change]
submodule-hooks: !words [post-checkout, post-merge, post-rewrite, pre-rebase]
# What git tells a hook in its environment.
hook-variables: !words
  [GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_PREFIX, GIT_EDITOR, GIT_EXEC_PATH, GIT_REFLOG_ACTION, GIT_AUTHOR_*, GITHEAD_*]

# The command that sets up the hooks of a project with this file. Each has a rule that asks the user.
hook-installers:
  - {file: .husky, command: npx husky}
  - {file: node_modules/.bin/lefthook, command: npx lefthook install}
  - {file: lefthook.yml, command: lefthook install}
  - {file: lefthook.yaml, command: lefthook install}
  - {file: .lefthook.yml, command: lefthook install}
  - {file: node_modules/.bin/simple-git-hooks, command: npx simple-git-hooks}
  - {file: .pre-commit-config.yaml, command: pre-commit install}
  - {file: .githooks, command: git config core.hooksPath .githooks}

# An install gets the variable once core.hooksPath leads to such a folder.
skipped-installers:
  - {folder: /.husky, variable: HUSKY=0}

# Subcommands that write a commit's files before they enter them in the index.
checking-out: !words [am, checkout, cherry-pick, clone, merge, pull, rebase, reset, restore, revert, stash, switch]
# Subcommands that may delete a nested repository whole.
deleting-trees: !words [clean, worktree/remove]

# Subcommands that editors and pagers keep running.
taking-no-lock: !words [cat-file, check-ignore, check-attr, log, show, blame, grep, fsmonitor--daemon, credential-cache--daemon]

lfs-places: !words [lfs.url, lfs.pushurl, remote.*.lfsurl, remote.*.lfspushurl]
# Where a forge keeps its LFS objects. `forge` is an extended pattern, which takes in its other names for SSH.
lfs-stores:
  - {forge: "?(ssh.)github.com", hosts: [github.com, lfs.github.com, github-cloud.s3.amazonaws.com, "*.githubusercontent.com"]}
  - {forge: "?(altssh.)gitlab.com", hosts: [gitlab.com, storage.googleapis.com]}
  - {forge: "?(altssh.)bitbucket.org", hosts: [bitbucket.org, api.media.atlassian.com]}
  - {forge: "@(huggingface|hf).co",
     hosts: [huggingface.co, "*.huggingface.co", "*.hf.co", "*.s3.us-east-1.amazonaws.com", "*.s3-accelerate.amazonaws.com"]}

# The rest is for commands that have credentials, and is in lower case, as `git config --list` prints names.

forced-with-credentials:
  - {name: credential.helper, value: ""}
  - {name: core.askPass, value: ""}
  - {name: core.alternateRefsCommand, value: "true"}
  - {name: protocol.ext.allow, value: never}
  - {name: protocol.git.allow, value: never}
  - {name: diff.ignoreSubmodules, value: dirty}
  # Its control socket would lie in /tmp, where a hook could use the login.
  - {name: lfs.ssh.automultiplex, value: "false"}

# Programs that a checkout or a merge cannot do without, and the other settings that name a program.
drivers: !words [filter.*.clean, filter.*.smudge, filter.*.process, merge.*.driver]
# The letters that git replaces in their command lines, after a %.
filter-placeholders: f
merge-placeholders: OABLPSXY
other-programs: !words
  [diff.*.textconv, diff.*.command, diff.external,
   lfs.customtransfer.*.path, lfs.extension.*.clean, lfs.extension.*.smudge, gc.recentobjectshook]

# Values of those that take no code from the workspace.
known-programs:
  [git-lfs clean -- %f, git-lfs smudge -- %f, git-lfs filter-process, git-lfs smudge --skip -- %f,
   git-lfs filter-process --skip, '"git-crypt" clean', '"git-crypt" smudge', "true", cat, ""]

# These redirect a connection. No command can write them, but under an earlier release a hook could.
steering: !words
  [remote.*.uploadpack, remote.*.receivepack, remote.*.vcs, remote.*.proxy, url.*, http.*proxy*, http.*ssl*,
   http.*cookie*, http.*curlopt*, include*]
