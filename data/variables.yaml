# What passes of the user's environment for the project's sake, for view/variables.c.
project_variables:
  # These tell what else was set up.
  notes: [DIRENV_DIR, DIRENV_DIFF, __MISE_DIFF, CONDA_PREFIX]
  # These pass however they were set, since they choose how a project builds or runs.
  usual: [APP_ENV, NODE_ENV, RAILS_ENV, RACK_ENV, MIX_ENV, FLASK_ENV, FLASK_APP, DJANGO_SETTINGS_MODULE,
          ASPNETCORE_ENVIRONMENT, SPRING_PROFILES_ACTIVE, VIRTUAL_ENV, CONDA_DEFAULT_ENV, RUSTFLAGS, GOFLAGS,
          CGO_ENABLED, CMAKE_GENERATOR, CMAKE_BUILD_TYPE, AR, FC, FFLAGS]
  # These are lists of folders, which are shown.
  search_paths: [CPATH, C_INCLUDE_PATH, CPLUS_INCLUDE_PATH, LIBRARY_PATH, LD_LIBRARY_PATH, LD_RUN_PATH,
                 PKG_CONFIG_PATH, PKG_CONFIG_LIBDIR, ACLOCAL_PATH, CMAKE_INCLUDE_PATH, CMAKE_LIBRARY_PATH,
                 CMAKE_MODULE_PATH, PYTHONPATH, NODE_PATH, CLASSPATH, PERL5LIB, RUBYLIB]
  # These are lists of prefixes, whose headers and libraries are shown.
  prefix_paths: [CMAKE_PREFIX_PATH]
  # The folders that these name with one of the options are shown.
  flags: [CFLAGS, CXXFLAGS, CPPFLAGS, LDFLAGS]
  folder_options: !words [-I, -L, -isystem, -iquote, -idirafter, "-Wl,-rpath,", "-Wl,-rpath="]
  # fnmatch patterns for those that never pass this way: they steer safesh, git or the proxy, or name what is hidden.
  reserved: [PATH, HOME, PWD, OLDPWD, SHELL, TERM, TMPDIR, _, SHLVL, PS1, "*PAGER", EDITOR, VISUAL, GIT_*, GH_*, SSH_*,
             GPG_*, SAFESH_*, DIRENV_*, MISE_*, __MISE_*, CONDA_ENVS_*, "*_PROXY", "*_proxy", LD_PRELOAD, LD_AUDIT]
  # These say where a tool writes. They pass only if they name a place that commands can write.
  homes: [XDG_*, CARGO_HOME, CARGO_TARGET_DIR, CARGO_INSTALL_ROOT, GOPATH, GOBIN, GOCACHE, GOMODCACHE, GEM_HOME,
          NPM_CONFIG_PREFIX, PNPM_HOME, GRADLE_USER_HOME, "*_CACHE_DIR", "*_CACHE"]
