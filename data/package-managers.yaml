# The tools that keep a lock file.
#   programs  an extended pattern
#   files     its lock files; the first that exists counts
#   ignoring  subcommands that neither read nor write it
#   renewing  subcommands that write it anew
#   rooting   an extended pattern for options whose folder is the project, whatever lies above it
#   add       the command that puts a version in the manifest, with `joint` between name and version
package-managers:
  - {programs: npm, files: npm-shrinkwrap.json package-lock.json yarn.lock, ignoring: "", renewing: update audit,
     add: npm install, joint: "@", rooting: "@(--prefix|-C)"}
  - {programs: pnpm, files: pnpm-lock.yaml, ignoring: "", renewing: update, add: pnpm add, joint: "@"}
  - {programs: "yarn?(pkg)", files: yarn.lock, ignoring: "", renewing: up upgrade dedupe, add: yarn add, joint: "@"}
  - {programs: bun, files: bun.lock, ignoring: "", renewing: update, add: bun add, joint: "@"}
  - {programs: cargo, files: Cargo.lock, ignoring: install, renewing: update generate-lockfile, add: cargo add,
     joint: "@="}
  - {programs: "go?(1.*)", files: go.mod, ignoring: "", renewing: ""}
  - {programs: uv, files: uv.lock, ignoring: pip tool, renewing: "", add: uv add, joint: ==}
  - {programs: poetry, files: poetry.lock, ignoring: "", renewing: update}
  - {programs: pdm, files: pdm.lock, ignoring: "", renewing: update}
  - {programs: pipenv, files: Pipfile.lock, ignoring: "", renewing: update upgrade lock}
  - {programs: "bundle?(r)", files: Gemfile.lock gems.locked, ignoring: "", renewing: update}

# Each with its reader in validators/packages/lock_read.c.
lock-files:
  - {name: npm-shrinkwrap.json, ecosystem: &npm !c ECOSYSTEM_NPM, read: !c read_npm}
  - {name: package-lock.json, ecosystem: *npm, read: !c read_npm}
  - {name: pnpm-lock.yaml, ecosystem: *npm, read: !c read_pnpm}
  - {name: yarn.lock, ecosystem: *npm, read: !c read_yarn}
  - {name: bun.lock, ecosystem: *npm, read: !c read_bun}
  - {name: Cargo.lock, ecosystem: !c ECOSYSTEM_CARGO, read: !c read_cargo, decoded: true}
  - {name: go.mod, ecosystem: !c ECOSYSTEM_GO, read: !c read_go}
  - {name: uv.lock, ecosystem: &pypi !c ECOSYSTEM_PYPI, read: !c read_python, decoded: true}
  - {name: poetry.lock, ecosystem: *pypi, read: !c read_python, decoded: true}
  - {name: pdm.lock, ecosystem: *pypi, read: !c read_python, decoded: true}
  - {name: Pipfile.lock, ecosystem: *pypi, read: !c read_pipenv}
  - {name: pip-report.json, ecosystem: *pypi, read: !c read_pip_report, report: true}
  - {name: uv-plan, ecosystem: *pypi, read: !c read_uv_plan, report: true, printed: true}
  - {name: Gemfile.lock, ecosystem: &gems !c ECOSYSTEM_RUBYGEMS, read: !c read_bundler}
  - {name: gems.locked, ecosystem: *gems, read: !c read_bundler}
  - {name: !c NULL}

# For the copy of a project in which a resolver runs.
# What it may write beside manifests and lock files:
also-rewritten: go.sum _version.py .pdm-python
# What it would write to, and can do without:
left-out: "@(node_modules|*.egg-info|.pnp.*|install-state.gz|.pdm-build)"
# What an empty project takes over, since it may name the registry or the toolchain:
settings-files: .npmrc .yarnrc .yarnrc.yml .yarn bunfig.toml .cargo rust-toolchain rust-toolchain.toml uv.toml .python-version
