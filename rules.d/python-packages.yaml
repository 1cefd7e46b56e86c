# Python's installers and package runners. pip takes abbreviations; the others are `exact`.
programs: [pip, pip2, pip3, "pip[23].[0-9]", "pip3.[0-9][0-9]"]
decision: allow
local: true
options:
  text: [--python, --proxy, --retries, --resume-retries, --timeout, --exists-action, --trusted-host,
         --keyring-provider, --use-feature, --use-deprecated]
  read: [--cert, --client-cert]
  write: [--log --log-file, --cache-dir]
subcommands:
  install, download, wheel, lock:
    decision: allow
    strict: ask
    grants: [workspace, registry, turn]
    options:
      read: [-r --requirement, -c --constraint, --build-constraint, --requirements-from-script]
      any: [-e --editable, -f --find-links]
      write: [-t --target, --root, --prefix, --src, --report, -d --dest, -w --wheel-dir, -o --output]
      text: [-i --index-url, --extra-index-url, --group, --platform, --python-version, --implementation, --abi,
             --upgrade-strategy, -C --config-settings, --global-option, --build-option, --no-binary,
             --only-binary, --progress-bar, --root-user-action, --all-releases, --only-final, --refresh-package,
             --uploaded-prior-to]
      flag: [-U --upgrade, --pre, --user, --no-index, --no-deps]
    check: [pypi-packages]
    cases: [{with: [--group], check: [pypi-manifest]}]
  uninstall:
    {decision: allow, strict: ask, grants: [workspace, turn], options: {read: [-r --requirement]}, operands: text}
  list:
    decision: allow
    options: {flag: [-o --outdated, -u --uptodate]}
    cases: [{with: [-o, -u], grants: [registry], strict: ask}]
  index, search: {decision: allow, strict: ask, grants: [registry], operands: text}
  show, freeze, check, inspect, hash, debug, help, completion: allow
  cache: {decision: allow, grants: [workspace], operands: text}
  config:
    decision: allow
    grants: [workspace]
    operands: text
    cases:
      - {first: set, operand: ".*[.-](index-url|find-links)",
         decision: ask, code: package.source, reason: it takes packages from a source that no review covers}
  "*": {decision: ask, grants: [workspace, registry], reason: no rule knows this subcommand}
examples:
  allow: [pip list --outdated, pip3 show requests, pip install -r a.txt, "pip install -e '.[dev]'", pip install .,
          python3 -m pip install -qr a.txt, pip install dist/x-1-py3-none-any.whl, pip uninstall -y x, pip -V,
          pip install --uploaded-prior-to 2020-01-01 ., pip install --requirements-from-script tool.py]
  ask: [pip install requests, python3 -m pip install --upgrade requests, .venv/bin/pip install -r a.txt requests,
        pip install --pre requests, pip install -e git+https://example.com/x, pip install 'x @ https://example.com/x']
  deny: [pip install -t ~/photos ., pip install -r ~/photos/keep.jpg, pip install --log-file /etc/hosts .]
---
programs: [uv]
decision: allow
local: true
syntax: [exact]
options:
  chdir: [--directory]
  read: [--project, --config-file]
  write: [--cache-dir]
  any: [-f --find-links]
  text: [-p --python, --color, --allow-insecure-host --trusted-host, --index, --default-index, -i --index-url,
         --extra-index-url, --index-strategy, --keyring-provider, -P --upgrade-package, --reinstall-package,
         --refresh-package, --resolution, --prerelease, --fork-strategy, --exclude-newer, --link-mode,
         -C --config-setting --config-settings, --no-build-package, --no-binary-package, --no-build-isolation-package,
         --python-platform, --package, --no-install-package, --no-editable-package, --torch-backend,
         --extra, --no-extra, --group, --no-group, --only-group, --upgrade-group, --prerelease-package, --exclude-newer-package,
         --no-sources-package, --config-settings-package, --python-preference, --python-fetch, --preview-features]
subcommands:
  run:
    decision: allow
    syntax: [exact]
    grants: [workspace]
    options:
      text: [-w --with]
      read: [--with-requirements]
      any: [--with-editable]
      list: [--env-file]
      flag: [-m --module, -s --script, --no-sync, --offline]
    operands: [tool]
    check: [pypi-options]
    cases:
      - {with: [--with-requirements], grants: [registry], strict: ask}
      - {without: [--offline], check: [pypi-script]}
      - {without: [--no-sync, --offline, --no-project], check: [pypi-manifest]}
      - {without: [--no-sync, --offline], grants: [registry], strict: ask} # It syncs the environment first.
      - {first: "https?://.*", grants: [registry], decision: ask, code: package.source, reason: it takes packages from a source that no review covers}
  venv:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry, turn]
    options: {text: [--prompt], flag: [-c --clear]}
    operands: write
    cases: [{with: [-c], operands: delete}]
  format: {decision: allow, strict: ask, syntax: [exact], grants: [workspace, registry, turn]}
  sync, lock, export, tree, build, remove, version, check, audit:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry, turn]
    options: {write: [-o --output-file --out-dir], read: [--script], text: [--format, --bump]}
    check: [pypi-script, pypi-manifest]
    cases: [{with: [--clear], check: empties-outputs}]
  add:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry, turn]
    options:
      read: [-r --requirements, -c --constraints]
      write: [--script]
      text: [--optional, -m --marker, --rev, --tag, --branch, --bounds]
    check: [pypi-packages, pypi-manifest]
  init:
    {decision: allow, grants: [workspace], options: {text: [--name, --description, --vcs, --build-backend], flag: [--package]}, operands: write}
  pip:
    decision: allow
    syntax: [exact]
    options:
      read: [-r --requirements --requirement, -c --constraints --constraint, --overrides --override,
             -b --build-constraints, --excludes, --cert]
      any: [-e --editable]
      write: [-t --target, --prefix, -o --output-file]
      text: [--no-binary, --only-binary, --python-version, --format, --annotation-style, --no-emit-package,
             --custom-compile-command]
    subcommands:
      install:
        decision: allow
        strict: ask
        syntax: [exact]
        grants: [workspace, registry, turn]
        check: [pypi-packages]
      sync, compile:
        {decision: allow, strict: ask, syntax: [exact], grants: [workspace, registry, turn], operands: read, check: [pypi-files]}
      uninstall: {decision: allow, strict: ask, grants: [workspace, turn], operands: text}
      list, tree: {decision: allow, options: {flag: [-e --editable]}, cases: [{with: [--outdated], grants: [registry], strict: ask}]}
  tool:
    decision: allow
    syntax: [exact]
    options:
      text: [--from, -w --with --with-executables-from]
      read: [--with-requirements, -c --constraints, --overrides, -b --build-constraints]
      any: [--with-editable]
      list: [--env-file]
    subcommands:
      run: {syntax: [exact], grants: [workspace, registry], operands: [tool], decision: allow, check: [pypi-download]}
      install:
        decision: allow
        strict: ask
        syntax: [exact]
        grants: [workspace, registry]
        check: [pypi-packages]
      upgrade update: {decision: allow, strict: ask, grants: [workspace, registry]}
  python:
    decision: allow
    syntax: [exact]
    options: {write: [-i --install-dir], flag: [-f --force]}
    cases:
      - {first: install|upgrade, grants: [registry], strict: ask}
      - {first: pin, grants: [workspace]}
  cache, help, self, workspace: allow
  publish:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry]
    cases: [{without: [--dry-run], decision: ask, reason: it publishes for good; --dry-run only shows what it would do}]
  auth:
    {grants: [workspace, registry], decision: ask, reason: it changes the registry or an account there for good}
  "*": {decision: ask, grants: [workspace, registry], reason: no rule knows this subcommand}
examples:
  allow: [uv sync --extra dev, uv run pytest -x, uv run -m http.server, uv run tool.py --with x, uv lock, uv venv,
          uv pip install -e ., uv pip list, uv pip compile a.txt -o b.txt, uv add -r a.txt, uv --version, uv check,
          uv audit, uv workspace list, uv --trusted-host localhost sync, uv publish --dry-run,
          uv build -o ., uv build --clear -o src, uv pip compile --annotation-style line a.txt, uv add --no-install-package app ./lib]
  ask: [uv add requests, uv pip install requests, uv run --with rich a.py, uv run pip install rich,
        uv tool run ruff, uv tool install ruff, uv publish, uv tool run --env-file .env ruff]
  deny: [uv run rm -rf ~, uv run --python 3.12 -- rm -rf ., uv --directory ~/photos sync,
         uv run --python-preference system rm -rf ., uv run --exclude-newer-package a=2020-01-01 rm -rf .,
         uv build --clear -o ., "uv pip install file:../photos",
         uv venv --clear --force ., uv venv /usr/env, uv python install -i /usr/python 3.12]
---
programs: [uvx]
decision: allow
check: [pypi-download]
local: true
syntax: [exact]
grants: [workspace, registry]
options:
  chdir: [--directory]
  read: [--with-requirements, -c --constraints, --overrides, -b --build-constraints, --project, --config-file]
  any: [--with-editable, -f --find-links]
  list: [--env-file]
  write: [--cache-dir]
  text: [--from, -w --with, -p --python, --index, --default-index, -i --index-url, --extra-index-url,
         --index-strategy, --prerelease, --resolution, --exclude-newer, --refresh-package, --color, --link-mode,
         -P --upgrade-package, --reinstall-package, -C --config-setting --config-settings, --fork-strategy,
         --no-build-package, --no-binary-package, --no-build-isolation-package, --python-platform, --torch-backend,
         --keyring-provider, --allow-insecure-host --trusted-host,
         --upgrade-group, --prerelease-package, --exclude-newer-package,
         --no-sources-package, --config-settings-package, --python-preference, --python-fetch, --preview-features]
operands: [tool]
examples:
  allow: [uvx --version]
  ask: [uvx ruff check, uvx --from httpie http]
  deny: [uvx black ~/photos, uvx --link-mode copy black /usr/include]
---
programs: [pipx]
decision: allow
local: true
options:
  text: [--spec, --python, -i --index-url, --pip-args, --suffix, --preinstall, --with]
subcommands:
  run:
    {grants: [workspace, registry], operands: [tool], decision: allow, check: [pypi-download]}
  install:
    decision: allow
    strict: ask
    grants: [workspace, registry]
    check: [pypi-packages]
  inject:
    {decision: allow, strict: ask, grants: [workspace, registry], options: {read: [-r --requirement]}, check: [pipx-inject]}
  runpip, install-all:
    {grants: [workspace, registry],
     decision: ask, code: package.unsupported, reason: it downloads a package that nobody has reviewed}
  upgrade, upgrade-all, reinstall, reinstall-all: {decision: allow, strict: ask, grants: [workspace, registry]}
  list, environment, uninstall, uninject: allow
  "*": {decision: ask, grants: [workspace, registry], reason: no rule knows this subcommand}
examples:
  allow: [pipx list, pipx install .]
  ask: [pipx install black, pipx run cowsay]
---
programs: [poetry, pdm]
decision: allow
local: true
syntax: [exact]
options:
  chdir: [-C --directory]
  read: [-P -p --project]
subcommands:
  run:
    decision: allow
    syntax: [exact]
    grants: [workspace]
    operands: [tool]
    cases: [{first: format, operands: any}] # A script's name, not the disk tool.
  install, sync, lock, update, remove, export, show, search, outdated:
    {decision: allow, strict: ask, grants: [workspace, registry, turn], check: [pypi-manifest],
     options: {write: [-o --output]}}
  build:
    decision: allow
    strict: ask
    grants: [workspace, registry, turn]
    check: [pypi-manifest]
    options: {write: [-o --output], delete: [-d --dest], flag: [-c --clean]} # pdm empties --dest first.
    cases: [{with: [--clean], check: empties-outputs}]
  add:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry, turn]
    options:
      text: [-G --group, -E --extras, --optional, --python, --platform, --markers, --source, -k --skip, --config-setting]
      write: [-L --lockfile]
    check: [pypi-packages, pypi-manifest]
  source:
    decision: allow
    grants: [workspace]
    operands: text
    cases: [{first: add, operand: ".*://.*", decision: ask, code: package.source, reason: it takes packages from a source that no review covers}]
  python py: {decision: allow, grants: [workspace], cases: [{first: install, grants: [registry], strict: ask}]}
  new: {decision: allow, grants: [workspace], operands: write}
  self, plugin:
    {grants: [workspace, registry],
     decision: ask, code: package.unsupported, reason: it downloads a package that nobody has reviewed}
  publish:
    {grants: [workspace, registry], decision: ask, reason: it changes the registry or an account there for good}
  "*": {decision: allow, grants: [workspace]}
examples:
  allow: [poetry install --with dev, poetry run pytest -x, poetry env info, pdm run format, poetry add ./lib,
          pdm add -L other.lock ./lib]
  ask: [poetry add -G dev requests, pdm add requests, poetry publish --build,
        poetry source add mirror https://example.com/simple]
  deny: [poetry run rm -rf ., poetry -C ~/photos install, pdm build --dest ., poetry new /usr/app,
         pdm build -d ., poetry build --clean -o .]
---
programs: [pipenv]
decision: allow
local: true
syntax: [exact]
grants: [workspace]
options:
  text: [--python, -i --index, --pypi-mirror, --categories, --extra-pip-args]
  read: [-r --requirements]
  any: [-e --editable]
subcommands:
  run:
    decision: allow
    operands: [tool]
    cases: [{first: format, operands: any}] # A script's name, not the disk tool.
  install, update, upgrade:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [registry, turn]
    check: [pypi-packages, pypi-manifest]
  sync, lock, uninstall, check: {decision: allow, strict: ask, grants: [registry, turn], check: [pypi-manifest]}
examples:
  allow: [pipenv install --dev, pipenv run pytest, pipenv run format]
  ask: [pipenv install requests]
  deny: [pipenv run rm -rf .]
---
programs: [hatch]
decision: allow
strict: ask
local: true
syntax: [exact]
grants: [workspace, registry] # It makes the project's environments on demand.
check: [pypi-manifest]
options:
  text: [-e --env, -p --project]
subcommands:
  run:
    decision: allow
    strict: ask
    options: {text: [+]}
    operands: [tool]
    cases: [{first: format, operands: any}] # A script's name, not the disk tool.
  publish: {decision: ask, reason: it changes the registry or an account there for good}
examples:
  allow: [hatch test, hatch run format, hatch run test:cov]
  ask: [hatch publish]
  deny: [hatch run rm -rf .]
---
programs: [conda, mamba, micromamba]
decision: allow
local: true
syntax: [exact]
options:
  text: [-n --name, -c --channel, --solver, --platform]
  list: [-p --prefix, -r --root-prefix]
  read: [-f --file]
subcommands:
  run:
    {decision: allow, syntax: [exact], grants: [workspace], options: {chdir: [--cwd]}, operands: [tool]}
  create, install, update upgrade:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry, turn]
    options: {write: [-p --prefix]}
    cases:
      - {operand: "(?s)(?!(python|pip)([=<>].*)?$).*",
         decision: ask, code: package.unsupported, reason: it downloads a package that nobody has reviewed}
  remove uninstall: {decision: allow, strict: ask, grants: [workspace, turn], options: {write: [-p --prefix]}}
  env:
    decision: allow
    cases: [{first: create|update|remove, grants: [workspace, registry], strict: ask}]
  search, repoquery: {decision: allow, strict: ask, grants: [registry]}
  list, info, export, config, clean, doctor: allow
  activate, deactivate, init, shell:
    {decision: deny, code: syntax.shell, reason: "no state is kept between calls: use `run -n NAME COMMAND`"}
  "*": {decision: ask, grants: [workspace, registry], reason: no rule knows this subcommand}
examples:
  allow: [conda env create -f a.txt, conda create -n x python=3.12, conda run -n x pytest, mamba list]
  ask: [conda install numpy]
  deny: [conda run -n x rm -rf ., conda activate x, micromamba create -p ~/photos/env]
---
# These install what the project's own settings name.
programs: [pyproject-build, pip-compile, pip-audit]
decision: allow
strict: ask
local: true
syntax: [exact]
grants: [workspace, registry]
check: [pypi-manifest]
options:
  write: [--outdir, --output-file]
examples:
  allow: [pip-compile a.txt]
  deny: [pyproject-build --outdir ~/photos]
---
programs: [tox]
like: pyproject-build
options:
  write: [--workdir, --result-json]
  text: [-e, -k]
installs: {ecosystem: pypi, packages: options, by_default: tox.ini}
examples:
  allow: [tox -e py311 -- -x]
  deny: [tox --workdir ~/photos]
---
programs: [nox]
like: pyproject-build
options:
  write: [--envdir]
  text: [-e, -k]
installs: {ecosystem: pypi, packages: options, by_default: noxfile.py}
examples:
  allow: [nox -s lint]
  deny: [nox --envdir ~/photos]
---
programs: [pip-sync]
decision: allow
strict: ask
local: true
syntax: [exact]
grants: [workspace, registry]
options:
  text: [-f --find-links, -i --index-url, --extra-index-url, --trusted-host, --python-executable, --pip-args]
  read: [--cert, --client-cert, --config]
operands: read
installs: {ecosystem: pypi, packages: files, by_default: requirements.txt}
examples:
  allow: [pip-sync, pip-sync -q --pip-args=--no-cache-dir]
  ask: [pip-sync -i https://example.invalid/simple]
---
programs: [twine]
decision: ask
reason: it publishes, which cannot be undone
local: true
grants: [registry]
subcommands:
  check: allow
examples:
  allow: [twine check dist/x.whl]
  ask: [twine upload dist/x.whl, python3 -m twine upload dist/x.whl]
