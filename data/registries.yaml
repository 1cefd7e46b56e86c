# What the `registry` grant may reach. Each host serves one ecosystem's packages, and none is a general store of files.
registry-hosts:
  # JavaScript. node-gyp takes its headers from nodejs.org.
  - registry.npmjs.org
  - registry.yarnpkg.com
  - repo.yarnpkg.com
  - nodejs.org
  - jsr.io
  - npm.jsr.io
  # Python
  - pypi.org
  - pypi.python.org
  - files.pythonhosted.org
  - conda.anaconda.org
  - repo.anaconda.com
  # Rust
  - crates.io
  - index.crates.io
  - static.crates.io
  - static.rust-lang.org
  # Go
  - proxy.golang.org
  - sum.golang.org
  # Ruby
  - rubygems.org
  - index.rubygems.org
  # The JVM
  - repo.maven.apache.org
  - repo1.maven.org
  - plugins.gradle.org
  - plugins-artifacts.gradle.org
  - services.gradle.org
  - downloads.gradle.org
  - maven.google.com
  - dl.google.com
  - repo.clojars.org
  - repo.scala-sbt.org
  # .NET, PHP, Elixir, Haskell and Dart
  - api.nuget.org
  - globalcdn.nuget.org
  - repo.packagist.org
  - packagist.org
  - repo.hex.pm
  - builds.hex.pm
  - hackage.haskell.org
  - pub.dev

# Hosts that only one installer gets, together with the registries: where its program is among the command's, or
# its `marker` is in the workspace. Both redirect to storage.googleapis.com, where anyone can keep files.
installer-hosts:
  - {program: go, marker: go.mod, hosts: [storage.googleapis.com]}
  - {program: playwright,
     hosts: [cdn.playwright.dev, playwright.download.prss.microsoft.com, playwright.azureedge.net, storage.googleapis.com]}

# Node programs that get exec/registries/keep_alive.cjs.
kept-alive: !words [pnpm, pnpx]

# The programs that read ~/.bunfig.toml, and ~/.yarnrc.
bun: !words [bun, bunx]
yarn: !words [yarn, yarnpkg]

# Patterns for the user's variables, in either case, that hold one mirror's URL and are passed on.
mirror-variables: [NPM_CONFIG_REGISTRY, "NPM_CONFIG_@*:REGISTRY", YARN_REGISTRY, COREPACK_NPM_REGISTRY, BUN_CONFIG_REGISTRY,
                   PDM_PYPI_URL, PIPENV_PYPI_MIRROR, CARGO_REGISTRIES_*_INDEX]
