# How to make an installer choose versions without installing them or running their code. The first row that fits
# counts. With none, or one that says nothing more, the lock file or the newest version in range is reviewed, and
# deps.dev tells what it depends on.
#
# Which commands a row fits:
#   programs, subcommands  extended patterns; `subcommands` may take in two operands
#   with                   an extended pattern for options and assignments, of which the command must have one
#   manifest               the command reads the project's manifest
#   unnamed                the command names no package
# Where it runs, always with the workspace read-only:
#   (by default)           in a copy of the project
#   empty                  in an empty project with this manifest and its contents, for the names that the command gives
#   in_place               in the project itself; the copy of its lock file is in $SCRATCH
# What runs:
#   flags                  the command itself, with these added, and without the options in `drop`
#   command                then this, with the command's names for `{}`, and those of its options that are in `carry`
#   script                 the shell script that runs either as "$@", if that takes more than `exec`. $OLDPWD is the real folder
#   imports                the tool adds what the code imports. This script lists that first, with no network
#   locked                 nothing, since the tool installs the lock file as it is
#   python                 under run/packages/resolver_hook.py, which stops it before it builds a source package
# What follows:
#   result                 a row of `lock-files` in package-managers.yaml, if not the tool's own lock file
#   unsupported            what the versions of the tool print that cannot do this
#   renews                 the choice does not follow from the manifests and the lock file
#   builds                 it goes on to build, so it may fail after it has installed
# What holds the command to the choice that was reviewed:
#   pins                   it writes no range, so the chosen versions are written into it
#   constrains             the option for a file of the versions that were chosen for a manifest's names
#   writes                 it writes a range from the newest version, so the resolver's is written into it, after this
#   seeds                  the project gets the resolver's lock file first
#   hold                   these variables make it choose as before
resolvers:
  - programs: npm
    subcommands: "@(install|update|uninstall|dedupe|audit)"
    manifest: true
    flags: &npm-flags [--package-lock-only, --package-lock, --save, --ignore-scripts, --no-audit, --no-fund, --no-dry-run]
    environment: &no-scripts [npm_config_ignore_scripts=true, npm_config_update_notifier=false]
    hold: &cached [npm_config_prefer_offline=true]
  - {programs: npm, subcommands: "@(ci|install-ci-test)", locked: true}
  - programs: npm
    subcommands: install-test
    manifest: true
    command: &npm-install [npm, install, --package-lock-only, --package-lock, --save, --ignore-scripts, --no-audit, "{}"]
    environment: *no-scripts
    hold: *cached
  - programs: "@(npm|npx)"
    empty: [package.json, "{}"]
    command: *npm-install
    environment: *no-scripts
    result: package-lock.json
    pins: true

  - programs: pnpm
    subcommands: "@(install|add|update|remove|dedupe)"
    manifest: true
    flags: [--config.lockfile-only=true, --config.lockfile=true, --config.ignore-scripts=true]
    environment: *no-scripts
    hold: *cached
  - {programs: pnpm, subcommands: "@(ci|fetch|install-test|deploy)", manifest: true, locked: true}
  - programs: "@(pnpm|pnpx|pnx)"
    empty: [package.json, "{}"]
    command: [pnpm, add, --lockfile-only, --ignore-scripts, "{}"]
    result: pnpm-lock.yaml
    pins: true

  # Yarn 1 cannot only lock, so it unpacks packages in the copy. Later ones refuse its settings.
  # With the options that are dropped, Yarn 1 may still install what the lock file lacks.
  - programs: "yarn?(pkg)"
    subcommands: "?(?(workspace +([! ]) )install)"
    manifest: true
    flags: []
    drop: &frozen --frozen-lockfile --immutable --immutable-cache --check-cache --pure-lockfile --no-lockfile
    script: &yarn |
      case $1 in *corepack) yarn=$2 ;; *) yarn= ;; esac
      case $("$1" $yarn --version) in 1.*) YARN_IGNORE_SCRIPTS=true exec "$@" --ignore-scripts ;; esac
      # This mode would update a lock file that the install itself may not.
      [ -n "$ONLY_INSTALLS" ] && [ -s yarn.lock ] && [ "$("$1" $yarn config get enableImmutableInstalls)" = true ] && exit
      YARN_ENABLE_SCRIPTS=false YARN_ENABLE_GLOBAL_CACHE=true YARN_INSTALL_STATE_PATH=$PWD/install-state.gz \
        exec "$@" --mode=update-lockfile
    environment: [ONLY_INSTALLS=1]
    seeds: true
  - {programs: "yarn?(pkg)", subcommands: "?(workspace?(s) +([! ]) )add", manifest: true, flags: [], drop: *frozen,
     script: *yarn, writes: "@", seeds: true}
  - {programs: "yarn?(pkg)", subcommands: "?(workspace?(s) +([! ]) )@(up|upgrade|remove|dedupe)", manifest: true, flags: [],
     drop: *frozen, script: *yarn}
  - {programs: "yarn?(pkg)", empty: [package.json, "{}"], command: [yarn, add, "{}"], script: *yarn, result: yarn.lock, pins: true}

  # Before 1.2, Bun ignores these options and writes no lock file that can be read.
  - programs: bun
    subcommands: "@(install|add|update|remove|link)"
    manifest: true
    flags: [--lockfile-only, --save-text-lockfile, --ignore-scripts]
    drop: --frozen-lockfile --dry-run --no-save
    script: &bun '"$@" && case $("$1" --version) in 0.* | 1.[01].*) echo no text lock file && false ;; esac'
    unsupported: &no-text-lock [no text lock file]
  - {programs: bun, subcommands: ci, manifest: true, locked: true}
  - {programs: "bun?(x)", empty: [package.json, "{}"], command: [bun, add, --lockfile-only, --ignore-scripts, "{}"],
     script: *bun, unsupported: *no-text-lock, result: bun.lock, pins: true}

  - programs: "pip*([0-9.])"
    subcommands: install
    flags: &pip-flags [--dry-run, --report, $SCRATCH/pip-report.json, --disable-pip-version-check]
    # The hook lifts this, so it holds only for a Python that does not load the hook.
    environment: &wheels-only ["PIP_ONLY_BINARY=:all:"]
    python: true
    result: pip-report.json
    unsupported: &no-dry-run ["no such option: --dry-run", No module named pip]
    pins: true
    constrains: --constraint
  # These two have no dry run, but resolve as an install into an empty folder does.
  - programs: "pip*([0-9.])"
    subcommands: "@(download|wheel)"
    flags: *pip-flags
    script: |
      for word; do
        shift
        case $seen$word in
          download | wheel) seen=+ && set -- "$@" install --target "$SCRATCH/target" ;;
          +-[dw] | +--dest | +--wheel-dir) set -- "$@" --target ;;
          +--dest=* | +--wheel-dir=*) ;;
          *) set -- "$@" "$word" ;;
        esac
      done
      exec "$@"
    environment: *wheels-only
    python: true
    result: pip-report.json
    unsupported: *no-dry-run
    pins: true
    constrains: --constraint

  # A quiet uv would print no plan.
  - {programs: uv, subcommands: "pip @(install|sync)", flags: [--dry-run], drop: -q -qq --quiet, python: true,
     result: uv-plan, pins: true}
  - programs: uv
    subcommands: pip compile
    flags: []
    drop: -q -qq --quiet
    script: '"$@" >"$SCRATCH/pins" && echo Would make no changes && sed "s/^[a-z0-9]/ + &/" "$SCRATCH/pins"'
    python: true
    result: uv-plan
  - {programs: uv, subcommands: "@(pip*|build)"}
  - programs: "uv?(x)"
    subcommands: "?(run|tool*)"
    empty: &no-requirements [requirements.txt, ""]
    command: &uv-plan [uv, pip, install, --dry-run, --target, target, "{}"]
    carry: &uv-options --python --offline --prerelease --resolution --exclude-newer --find-links --no-index
    python: true
    result: uv-plan
    pins: true
  - {programs: uv, with: --script, empty: *no-requirements, command: *uv-plan, carry: *uv-options, python: true, result: uv-plan}
  - {programs: uv, with: --script}
  - {programs: uv, with: --frozen, manifest: true, locked: true, builds: true}
  - {programs: uv, subcommands: "@(add|remove)", flags: [--no-sync], python: true, seeds: true}
  - programs: uv
    with: "@(-U|--upgrade|-P|--upgrade-package)"
    manifest: true
    command: [uv, lock]
    carry: -U --upgrade --upgrade-package --python --offline --prerelease --resolution --exclude-newer --find-links
    python: true
    renews: true
  - {programs: uv, subcommands: version, manifest: true, command: [uv, lock], carry: *uv-options, python: true}
  - {programs: uv, manifest: true, command: [uv, lock], carry: *uv-options, python: true, seeds: true, builds: true}

  # pipx has no dry run, so the pip of its Python is asked.
  - {programs: pipx, with: "--@(python|pip-args|index-url)"}
  - programs: pipx
    empty: *no-requirements
    command: [pipx, install, --dry-run, --target, target, --report, pip-report.json, --disable-pip-version-check, "{}"]
    script: 'python=$("$1" environment --value PIPX_DEFAULT_PYTHON); shift; exec "${python:-python3}" -m pip "$@"'
    environment: *wheels-only
    python: true
    result: pip-report.json
    unsupported: *no-dry-run
    pins: true

  # Poetry, PDM and Pipenv name a virtualenv after its project's path, so the copy needs the project's or a scratch one.
  - {programs: poetry, with: --check}
  - programs: poetry
    subcommands: "@(add|update)"
    flags: [--lock]
    drop: --dry-run
    script: &poetry |
      [ -n "$KEEPS_LOCK" ] && [ -e poetry.lock ] && exit
      own=$(cd "$OLDPWD" && "$1" env info --path 2>/dev/null) && export VIRTUAL_ENV="$own"
      POETRY_VIRTUALENVS_PATH=$SCRATCH/venvs POETRY_VIRTUALENVS_OPTIONS_NO_PIP=true exec "$@"
    python: true
  - {programs: poetry, subcommands: lock, flags: [], script: *poetry, python: true, renews: true}
  - {programs: poetry, subcommands: "@(install|sync)", command: [poetry, lock], environment: [KEEPS_LOCK=1], script: *poetry,
     python: true, seeds: true}

  - {programs: pdm, with: "@(-L|--lockfile|-g|--global|--check)"}
  - {programs: pdm, subcommands: "@(add|update|remove)", flags: [--no-sync], drop: --dry-run --frozen-lockfile --no-lock,
     environment: &pdm-env [PDM_VENV_LOCATION=$SCRATCH/venvs, PDM_CHECK_UPDATE=false], python: true}
  - {programs: pdm, subcommands: lock, flags: [], environment: *pdm-env, python: true, renews: true}
  - {programs: pdm, subcommands: sync, locked: true}
  # An install locks anew only if pyproject.toml has changed, and then keeps what it can.
  - {programs: pdm, subcommands: install, command: [pdm, lock], environment: *pdm-env, python: true, unsupported: [--update-reuse],
     script: '[ -e pdm.lock ] || exec "$@"; "$@" --check || exec "$@" --update-reuse'}

  - {programs: pipenv, subcommands: sync, locked: true}
  - {programs: pipenv, with: "--@(deploy|ignore-pipfile)", locked: true}
  - {programs: pipenv, with: "--@(skip-lock|system|outdated|dry-run)"}
  # It has no dry run, but the pip that it starts has.
  - programs: pipenv
    subcommands: "@(install|update|upgrade|lock)"
    flags: []
    script: |
      own=$(cd "$OLDPWD" && "$1" --py 2>/dev/null) && export PIPENV_DEFAULT_PYTHON_VERSION="$own"
      PIP_DRY_RUN=1 WORKON_HOME=$SCRATCH/venvs PIPENV_IGNORE_VIRTUALENVS=1 exec "$@"
    python: true

  - {programs: &bundler "bundle?(r)", with: "@(--gemfile|BUNDLE_GEMFILE|--print|--lockfile)"}
  - {programs: *bundler, subcommands: add, flags: [--skip-install], seeds: true}
  - {programs: *bundler, subcommands: lock, flags: []}
  # `lock --update` takes the same names, but not these options.
  - {programs: *bundler, subcommands: update, with: "@(-g|--group|--source|--bundler|--ruby)"}
  - programs: *bundler
    subcommands: update
    flags: []
    drop: --all --quiet --redownload --force
    script: 'bundle=$1 && shift 2 && exec "$bundle" lock --update "$@"'
  - {programs: *bundler, subcommands: "?(install|cache)", command: [bundle, lock], carry: --local, seeds: true}

  # The script writes the list as Gemfile.lock has it. A platform may follow the version.
  - {programs: gem, subcommands: install, with: "@(-g|--file|--conservative|--minimal-deps)"}
  - programs: gem
    subcommands: install
    flags: [--explain]
    drop: --silent
    script: |
      "$@" >"$SCRATCH/gems" && echo GEM >"$SCRATCH/Gemfile.lock" &&
        sed -n 's/^  \(.*\)-\([0-9][0-9]*\.[^-]*\).*/    \1 (\2)/p' "$SCRATCH/gems" >>"$SCRATCH/Gemfile.lock"
    result: Gemfile.lock
    pins: true

  - {programs: cargo, with: "@(-n|--dry-run)"}
  - {programs: cargo, subcommands: "@(tree|pkgid)"}
  - programs: cargo
    subcommands: install
    empty: [Cargo.toml, "[package]\nname = 'safesh-resolver'\nversion = '0.0.0'\n[lib]\npath = 'lib.rs'\n[workspace]\n"]
    command: [cargo, add, "{}"]
    script: '"$@" && exec "$1" update --workspace'
    result: Cargo.lock
    pins: true
  - {programs: cargo, subcommands: "@(install|binstall)"}
  - {programs: cargo, subcommands: "@(update|generate-lockfile)", flags: []}
  - programs: cargo
    subcommands: "@(add|remove)"
    flags: []
    command: &cargo-lock [cargo, update, --workspace]
    carry: &cargo-options --offline --config
    writes: "@"
    seeds: true
  - {programs: cargo, with: "--@(locked|frozen)", manifest: true, locked: true, builds: true}
  - {programs: cargo, manifest: true, command: *cargo-lock, carry: *cargo-options, seeds: true, builds: true}

  # go.mod is its own lock file. `./...` follows no symlink, so Go cannot work in the copy.
  - {programs: &go "go?(1.*)", with: -modfile}
  - programs: *go
    with: -diff
    subcommands: mod tidy
    in_place: true
    # With no requirement and no proxy, go reports each import from outside the module, whatever its build tags.
    imports: &go-imports |
      mkdir "$SCRATCH/bare" && sed '/^require *(/,/^)/d; /^require/d' "$SCRATCH/go.mod" >"$SCRATCH/bare/go.mod" &&
        GOFLAGS=-modfile=$SCRATCH/bare/go.mod GOPROXY=off GONOPROXY=none "$1" mod tidy -e 2>&1 |
        sed -n 's/^go: finding module for package //p'
    command: [go, mod, tidy]
    environment: &go-copy [GOFLAGS=-modfile=$SCRATCH/go.mod, GOWORK=off]
    renews: true
  - {programs: *go, subcommands: "@(get|mod tidy)", unnamed: true, in_place: true, imports: *go-imports, flags: [],
     environment: *go-copy, renews: true, seeds: true}
  - {programs: *go, subcommands: get, in_place: true, flags: [], environment: *go-copy, pins: true}
  - {programs: *go, subcommands: "mod @(why|graph)"}
  - programs: *go
    empty: [go.mod, "module safesh.invalid/resolver\ngo 1.17\n"]
    command: [go, get, "{}"]
    environment: [GOFLAGS=, GOWORK=off]
    result: go.mod
    pins: true
  - {programs: *go, with: "?(GOFLAGS=*)?(-)-mod=mod*", manifest: true, in_place: true, imports: *go-imports,
     command: [go, mod, tidy], environment: *go-copy, builds: true}
  - {programs: *go, manifest: true, locked: true, builds: true}

# A command with such an option gets no lock file from its resolver: it would write none, or only checks the
# project's, or resolves in a way that the resolver was not told of.
never-seeded: "@(--dry-run|--check*|--locked|--immutable*|--*lockfile*|--no-sync|--isolated|--no-sources*|--ignore-rust-version|-Z*|+*)"

# Runs before the script of a `python` row. The hook finds the build environments in TMPDIR. pipx gives the programs
# that it installs a first line that ends in -E, with which Python would not load the hook.
python-prelude: |
  mkdir -p "$SCRATCH/tmp" && export TMPDIR="$SCRATCH/tmp"
  program=$(command -v "$1") && read -r first <"$program" && case $first in "#!"*" -E")
    sed '1s/ -E$//' "$program" >"$SCRATCH/program" && chmod +x "$SCRATCH/program" && shift && set -- "$SCRATCH/program" "$@"
  esac

# Programs that only start an installer, and so start its resolver too.
launchers: "@(python*|pypy*|corepack)"
