# The tools that keep a lock file.
#   files     its lock files; the first in `lock-files` that exists counts
#   ignoring  subcommands that neither read nor write it
#   renewing  subcommands that write it anew
#   add       the command that puts a version in the manifest, with `joint` between name and version
package-managers:
  - {programs: npm, files: npm-shrinkwrap.json package-lock.json yarn.lock, ignoring: "", renewing: update audit,
     add: npm install, joint: "@"}
  - {programs: pnpm, files: pnpm-lock.yaml, ignoring: "", renewing: update, add: pnpm add, joint: "@"}
  - {programs: yarn yarnpkg, files: yarn.lock, ignoring: "", renewing: up upgrade, add: yarn add, joint: "@"}
  - {programs: bun, files: bun.lock, ignoring: "", renewing: update, add: bun add, joint: "@"}
  - {programs: cargo, files: Cargo.lock, ignoring: install, renewing: update generate-lockfile, add: cargo add,
     joint: "@="}
  - {programs: uv, files: uv.lock, ignoring: pip tool, renewing: "", add: uv add, joint: ==}
  - {programs: poetry, files: poetry.lock, ignoring: "", renewing: update}
  - {programs: pdm, files: pdm.lock, ignoring: "", renewing: update}
  - {programs: pipenv, files: Pipfile.lock, ignoring: "", renewing: update upgrade lock}
  - {programs: bundle bundler, files: Gemfile.lock gems.locked, ignoring: "", renewing: update}

# Each with its reader in validators/packages/lock_read.c.
lock-files:
  - {name: npm-shrinkwrap.json, read: !c read_npm}
  - {name: package-lock.json, read: !c read_npm}
  - {name: pnpm-lock.yaml, read: !c read_pnpm}
  - {name: yarn.lock, read: !c read_yarn}
  - {name: bun.lock, read: !c read_bun}
  - {name: Cargo.lock, read: !c read_toml, decoded: true}
  - {name: uv.lock, read: !c read_toml, decoded: true}
  - {name: poetry.lock, read: !c read_toml, decoded: true}
  - {name: pdm.lock, read: !c read_toml, decoded: true}
  - {name: Pipfile.lock, read: !c read_pipenv}
  - {name: Gemfile.lock, read: !c read_bundler}
  - {name: gems.locked, read: !c read_bundler}
  - {name: !c NULL}
