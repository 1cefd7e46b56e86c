# The user's download caches, for view/caches.c. Commands see each through a private, copy-on-write layer.
# A row names a folder of downloads alone, never one that also has the tool's login.
#
#   from      where the user has it: the first place whose variable is set. A place is `~/rest` or `$VARIABLE/rest`
#   home      where the tool looks, from the private home folder. Without it the cache keeps its real path, since
#             it or the project has that path stored, and one of the next two tells the tool:
#   variable  a variable to set to the path
#   file      a file of the private home folder to supply, with `key=PATH`
#   marker    with this file in the workspace, the path is kept even if the user has no such cache yet
#   record    a file of the workspace in which the tool has noted a cache elsewhere, as `record_key: PATH`
#   virtualenvs_for  it holds virtualenvs, and is shown with their base interpreters if the workspace has this file
caches:
  - {from: [$PLAYWRIGHT_BROWSERS_PATH, $XDG_CACHE_HOME/ms-playwright, ~/.cache/ms-playwright],
     variable: PLAYWRIGHT_BROWSERS_PATH}
  - {from: [$PUPPETEER_CACHE_DIR, ~/.cache/puppeteer], variable: PUPPETEER_CACHE_DIR}
  - {from: [$PRE_COMMIT_HOME, $XDG_CACHE_HOME/pre-commit, ~/.cache/pre-commit], variable: PRE_COMMIT_HOME}

  - {from: [$npm_config_cache/_cacache, $NPM_CONFIG_CACHE/_cacache, ~/.npm/_cacache], home: .npm/_cacache}
  - {from: [$COREPACK_HOME, $XDG_CACHE_HOME/node/corepack, ~/.cache/node/corepack], variable: COREPACK_HOME}
  # pnpm refuses a node_modules from another store. A variable would make each npm command print a warning.
  - {from: [$npm_config_store_dir, $PNPM_HOME/store, $XDG_DATA_HOME/pnpm/store, ~/.local/share/pnpm/store],
     file: .config/pnpm/rc, key: store-dir, variable: pnpm_config_store_dir, marker: package.json,
     record: node_modules/.modules.yaml, record_key: storeDir}
  - {from: [$XDG_CACHE_HOME/pnpm, ~/.cache/pnpm], home: .cache/pnpm}
  - {from: [$YARN_CACHE_FOLDER, $XDG_CACHE_HOME/yarn, ~/.cache/yarn], home: .cache/yarn}
  - {from: [$YARN_GLOBAL_FOLDER, $XDG_DATA_HOME/yarn/berry, ~/.yarn/berry], variable: YARN_GLOBAL_FOLDER,
     marker: .yarnrc.yml}

  - {from: [$PIP_CACHE_DIR, $XDG_CACHE_HOME/pip, ~/.cache/pip], home: .cache/pip}
  - {from: [$UV_CACHE_DIR, $XDG_CACHE_HOME/uv, ~/.cache/uv], variable: UV_CACHE_DIR}
  - {from: [$UV_PYTHON_INSTALL_DIR, $XDG_DATA_HOME/uv/python, ~/.local/share/uv/python], variable: UV_PYTHON_INSTALL_DIR}
  - {from: [$POETRY_VIRTUALENVS_PATH, $XDG_CACHE_HOME/pypoetry/virtualenvs, ~/.cache/pypoetry/virtualenvs],
     variable: POETRY_VIRTUALENVS_PATH, virtualenvs_for: poetry.lock}
  - {from: [$WORKON_HOME, $XDG_DATA_HOME/virtualenvs, ~/.local/share/virtualenvs], variable: WORKON_HOME,
     virtualenvs_for: Pipfile}

  - {from: [$CARGO_HOME/registry, ~/.cargo/registry], home: .cargo/registry}
  - {from: [$GOMODCACHE, $GOPATH/pkg/mod, ~/go/pkg/mod], variable: GOMODCACHE}
  - {from: [~/.m2/repository], home: .m2/repository}
  - {from: [$GRADLE_USER_HOME/caches/modules-2, ~/.gradle/caches/modules-2], home: .gradle/caches/modules-2}
  - {from: [$GRADLE_USER_HOME/wrapper/dists, ~/.gradle/wrapper/dists], home: .gradle/wrapper/dists}

# These consult their caches even in a command that only reads.
cache_programs: !words [npm, npx, pnpm, pnpx, yarn, corepack, node, playwright, python, python3, pip, pip3, uv, uvx, poetry,
                        pipenv, pre-commit, cargo, go, mvn, gradle]
