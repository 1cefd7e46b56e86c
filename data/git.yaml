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
   merge.verbosity, pull.ff, pull.rebase, rebase.*, rerere.*, stash.show*, fetch.prune, push.autoSetupRemote]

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
# commit the large files themselves.
from-the-user: !words [push.default, filter.lfs.*]

# The rest is for commands that have credentials, and is in lower case, as `git config --list` prints names.

forced-with-credentials:
  - {name: credential.helper, value: ""}
  - {name: core.askPass, value: ""}
  - {name: core.alternateRefsCommand, value: "true"}
  - {name: protocol.ext.allow, value: never}
  - {name: protocol.git.allow, value: never}
  - {name: diff.ignoreSubmodules, value: dirty}

# Programs that a checkout or a merge cannot do without, and the other settings that name a program.
drivers: !words [filter.*.clean, filter.*.smudge, filter.*.process, merge.*.driver]
other-programs: !words
  [diff.*.textconv, diff.*.command, diff.external, gpg.program, gpg.*.program, gpg.ssh.defaultkeycommand,
   lfs.customtransfer.*.path, lfs.extension.*.clean, lfs.extension.*.smudge, hook.*.command, gc.recentobjectshook]

# Values of those that take no code from the workspace.
known-programs:
  [git-lfs clean -- %f, git-lfs smudge -- %f, git-lfs filter-process, git-lfs smudge --skip -- %f,
   git-lfs filter-process --skip, '"git-crypt" clean', '"git-crypt" smudge', "true", cat, gpg, ssh-keygen, ""]

# These redirect a connection. The gate lets no command write them, so one that did went round it.
steering: !words
  [remote.*.uploadpack, remote.*.receivepack, remote.*.vcs, remote.*.proxy, url.*, http.*proxy*, http.*ssl*,
   http.*cookie*, http.*curlopt*, include*]
