# Programs that set up git's hooks. data/git.yaml says which one a project uses.
programs: [husky, simple-git-hooks]
decision: ask
reason: the user's own git will run these hooks, outside the sandbox
local: true
grants: [workspace, hooks]
operands: text
examples:
  allow: [husky --version]
  ask: [husky, husky init, simple-git-hooks]
---
programs: [lefthook]
decision: allow
local: true
grants: [workspace]
operands: text
cases:
  - {first: install|uninstall|add, grants: [hooks], decision: ask,
     reason: "the user's own git will run these hooks, outside the sandbox. `lefthook run` needs no approval"}
  - {first: self-update, decision: deny, reason: "the user's programs are read-only"}
examples:
  allow: [lefthook run pre-commit, lefthook validate]
  ask: [lefthook install]
  deny: [lefthook self-update]
---
programs: [hk]
decision: allow
grants: [workspace]
options:
  chdir: [--cd]
  read: [--hkrc]
  text: [--format, -j --jobs, -p --profile]
cases:
  - {first: install|uninstall, grants: [hooks], decision: ask,
     reason: "the user's own git will run these hooks, outside the sandbox. `hk check` needs no approval"}
examples:
  allow: [hk check --all, hk fix -S prettier, hk run pre-commit]
  ask: [hk install]
