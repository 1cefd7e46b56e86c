# What view/toolchains.c and view/installations.c show of the user's toolchains, and how they find themselves.

# Version managers. A folder of PATH within a manager's root brings in what the programs there need.
#   name      how the root's path usually ends
#   variable  names a root that lies elsewhere
#   shown     the parts to show. Without it the whole root is shown, and `variable` is set to it
#   hidden    a part of a whole root to leave out
#   setting   a variable to set to 1
#   versions  the file in the home folder that names the default versions
#   links     the folder whose shims are symlinks to one program, which may lie elsewhere
version_managers:
  # The hook makes pip rewrite the shims after an install, and fail when it cannot.
  - {name: /.pyenv, variable: PYENV_ROOT, hidden: pyenv.d/exec}
  - {name: /.rbenv, variable: RBENV_ROOT}
  - {name: /.nodenv, variable: NODENV_ROOT}
  - {name: /.goenv, variable: GOENV_ROOT}
  - {name: /.jenv, variable: JENV_ROOT}
  - {name: /.rustup, variable: RUSTUP_HOME}
  - {name: /.volta, variable: VOLTA_HOME, links: bin}
  - {name: /.asdf, variable: ASDF_DATA_DIR, setting: ASDF_SKIP_RESHIM, versions: .tool-versions}
  - {name: /.local/share/mise, variable: MISE_DATA_DIR, versions: .tool-versions, links: shims}
  - {name: /.linuxbrew, variable: HOMEBREW_PREFIX}
  - {name: /.nvm, variable: NVM_DIR, shown: [versions]}
  - {name: /.fnm, variable: FNM_DIR, shown: [node-versions]}
  - {name: /.local/share/fnm, shown: [node-versions]}
  - {name: /.sdkman, variable: SDKMAN_DIR, shown: [candidates]}
  - {name: /.bun, variable: BUN_INSTALL, shown: [install/global]}

# A folder of PATH with `marker` beside it is part of an installation, wherever that lies.
installations:
  - {marker: conda-meta, shown: [.], hidden: [.condarc, condarc, .mambarc]}
  - {marker: pyvenv.cfg, shown: [.], hidden: [pip.conf]}
  - {marker: pkg/tool, shown: [.]} # Go
  - {marker: lib/modules, shown: [.]} # A JDK
  - {marker: bin/m2.conf, shown: [.]} # Maven
  - {marker: lib/node_modules, shown: [lib, include/node]} # Node, or a prefix of npm's

# A place is `~/rest` or `$VARIABLE/rest`.
toolchain_places:
  # What any other prefix shows. Its etc and var may hold logins and data.
  libraries: [lib, lib64, libexec, include, share]
  conda_environments: [$CONDA_ENVS_PATH, $MAMBA_ROOT_PREFIX/envs, ~/.conda/envs, ~/micromamba/envs, ~/.local/share/mamba/envs]
  mise_config: [$MISE_GLOBAL_CONFIG_FILE, $MISE_CONFIG_DIR/config.toml, $XDG_CONFIG_HOME/mise/config.toml,
                ~/.config/mise/config.toml]
  mise_data: [$MISE_DATA_DIR, $XDG_DATA_HOME/mise, ~/.local/share/mise]
  mise_tables: !words [tools, settings, alias, tool_alias]
  # Where the links and scripts in ~/.local/bin lead. The rest of ~/.local is the user's data.
  local_tools: [share/uv/tools, share/uv/python, share/pipx/venvs, share/pipx/shared, pipx/venvs, pipx/shared,
                share/pypoetry/venv, lib/node_modules]

toolchains:
  # How the file name of a virtualenv's base interpreter starts.
  pythons: [python, pypy, graalpy]
  # What project code has first on its PATH, from the workspace and from the private home folder.
  workspace_programs: [.venv/bin, venv/bin, node_modules/.bin]
  home_programs: [.local/bin, .cargo/bin, go/bin, .gem/bin, .bun/bin, .deno/bin, .local/share/pnpm]
  # These choose a version.
  version_variables: [PYENV_VERSION, RBENV_VERSION, NODENV_VERSION, GOENV_VERSION, RUSTUP_TOOLCHAIN, MISE_ENV]
  # These name a folder, and pass if it is visible.
  folder_variables: [JAVA_HOME, GOROOT, MAVEN_HOME, M2_HOME, GRADLE_HOME, CUDA_HOME, CONDA_PREFIX]
  settings:
    # These would install beside the toolchain. The other installers choose HOME by themselves.
    - NPM_CONFIG_PREFIX=/safesh/home/.local
    - GEM_HOME=/safesh/home/.gem
    - PNPM_HOME=/safesh/home/.local/share/pnpm
    # uv's cache is on another mount, and it would warn of each hard link that fails.
    - UV_LINK_MODE=copy
    # Java takes the home folder from /etc/passwd. JAVA_TOOL_OPTIONS would make each JVM print a notice.
    - MAVEN_OPTS=-Duser.home=/safesh/home
    - MAVEN_USER_HOME=/safesh/home/.m2
    - GRADLE_USER_HOME=/safesh/home/.gradle
    - SBT_OPTS=-Duser.home=/safesh/home

# For `safesh doctor`: what a project with one of these files needs to run.
project_tools:
  - {markers: [pyproject.toml, setup.py, requirements.txt, .venv, .python-version], command: python3 --version}
  - {markers: [package.json], command: node --version}
  - {markers: [Cargo.toml], command: cargo --version}
  - {markers: [go.mod], command: go version}
  - {markers: [pom.xml, build.gradle, build.gradle.kts], command: java -version}
  - {markers: [Gemfile], command: ruby --version}
  - {markers: [CMakeLists.txt, meson.build, configure.ac], command: cc --version}
