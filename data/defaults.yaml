# The default settings, for config/config.c. `safesh config --defaults` prints them as a configuration file.
# Durations are in seconds.

# Memory is left out, since it follows from the machine's.
default_limits:
  timeout: 600
  max_timeout: 3600
  job_timeout: 43200
  processes: 2048
  cpu_seconds: 3600
  file_size: !c 4 * GIB
  written: !c 20 * GIB
  output: !c 64 * MIB
  concurrent: 8
  queue_timeout: 600

default_notify:
  interval: 300
  timeout: 30

default_undo:
  required: true
  keep_days: 7
  keep_size: !c 10 * GIB

default_secrets_mask: true

default_lists:
  # What a program outside the sandbox later reads and acts on. view/gitdir.c protects .git.
  protect:
    [.safesh.yaml, .safesh.yml, .envrc, .mcp.json, .claude, .codex, .gemini, .agents, .cursor, .opencode,
     opencode.json, opencode.jsonc, .qwen, .cline, .clinerules/hooks, .crush.json, crush.json, .kilo, .kilocode,
     kilo.json, kilo.jsonc, .pi, .github/hooks, .github/copilot, .github/extensions, .github/mcp.json]
  # A .pem is a secret unless its name says certificate or public key.
  secret:
    [.env, .env.*, "!.env*.example", "!.env*.sample", "!.env*.template", "!.env*.dist", id_rsa, id_dsa,
     id_ecdsa, id_ecdsa_sk, id_ed25519, id_ed25519_sk, "*.p12", "*.pfx", "*.ppk", "*.key", "*.pem",
     "!*cert*.pem", "!*chain.pem", "!ca.pem", "!*bundle.pem", "*key.pem", "!pub*.key", "!pub*.pem",
     "!*[._-]pub.pem", "!*[._-]public*.pem", "!*.pub", "*.env", "!*example*.env", "!*sample*.env",
     "!*template*.env", .npmrc, .pypirc, .netrc, credentials.json, "*.tfstate", "*.tfstate.*", "*.tfvars", "*.tfvars.json",
     .envrc, .envrc.local, .envrc.private, .dev.vars, .secrets, .streamlit/secrets.toml, local.settings.json, .mcp.json,
     .git-credentials, "service-account*.json", "serviceAccount*.json", "*-adminsdk-*.json"]
  disposable:
    [node_modules, build, target, dist, out, coverage, htmlcov, .venv, venv, __pycache__, .pytest_cache,
     .mypy_cache, .ruff_cache, .tox, .nox, .gradle, .next, .nuxt, .svelte-kit, .turbo, .parcel-cache, .cache,
     _build]
  tests:
    [test/*, tests/*, spec/*, __tests__/*, e2e/*, testdata/*, test_*, "*_test.*", "*_tests.*", "*_spec.*",
     "*.test.*", "*.spec.*", "*Test.*", "*Tests.*", test.*, tests.*, conftest.py]
  build:
    [Makefile, makefile, GNUmakefile, Makefile.*, "*.mk", CMakeLists.txt, "*.cmake", CMakePresets.json,
     configure, configure.ac, meson.build, build.ninja, BUILD, BUILD.bazel, MODULE.bazel, "*.bzl", build.sh,
     justfile, Justfile, .justfile, Taskfile.y*ml, mise.toml, .mise.toml, package.json, package-lock.json,
     pnpm-lock.yaml, pnpm-workspace.yaml, yarn.lock, bun.lock*, deno.json*, .npmrc, .yarnrc*, pyproject.toml,
     setup.py, setup.cfg, tox.ini, noxfile.py, requirements*.txt, Pipfile*, poetry.lock, uv.lock, Cargo.toml,
     Cargo.lock, build.rs, .cargo/config*, go.mod, go.sum, go.work, pom.xml, mvnw, .mvn/*, "*.gradle",
     "*.gradle.kts", gradle.properties, gradlew, gradle/*, Gemfile, Gemfile.lock, Rakefile, "*.gemspec",
     composer.json, "*.csproj", Dockerfile, Dockerfile.*, Containerfile, .github/workflows/*,
     .github/actions/*, .gitlab-ci.yml, .circleci/*, .ci/*, .travis.yml, Jenkinsfile, azure-pipelines.yml,
     .pre-commit-config.yaml, .husky/*]
  # Those that only compute, and those that node's permission model confines.
  node_modules:
    [assert, async_hooks, buffer, console, constants, crypto, diagnostics_channel, events, fs, module, os,
     path, perf_hooks, process, punycode, querystring, readline, stream, string_decoder, test, timers, tty,
     url, util, zlib]
  protected_branches:
    [main, master, production, release/*]

default_packages:
  min_age_days: 90
  min_weekly_downloads: 500
  timeout: 20
  urls:
    npm: https://registry.npmjs.org
    npm_downloads: https://api.npmjs.org
    pypi: https://pypi.org
    cargo: https://crates.io
    go: https://proxy.golang.org
    rubygems: https://rubygems.org
    maven: https://repo.maven.apache.org/maven2
    deps_dev: https://api.deps.dev
    github: https://api.github.com
    osv: https://api.osv.dev
  reviewer: {version: "2023-06-01", timeout: 300}

# The fewer of an ecosystem's users are on GitHub, the fewer stars a sound library has.
default_min_stars:
  - {ecosystem: !c ECOSYSTEM_NPM, stars: 500}
  - {ecosystem: !c ECOSYSTEM_PYPI, stars: 300}
  - {ecosystem: !c ECOSYSTEM_CARGO, stars: 150}
  - {ecosystem: !c ECOSYSTEM_GO, stars: 200}
  - {ecosystem: !c ECOSYSTEM_RUBYGEMS, stars: 150}
  - {ecosystem: !c ECOSYSTEM_MAVEN, stars: 100}

# What follows from the choice of packages.reviewer.api.
default_reviewers:
  - {api: !c REVIEWER_ANTHROPIC, url: "https://api.anthropic.com/v1", model: claude-sonnet-5-6, key_env: ANTHROPIC_API_KEY}
  - {api: !c REVIEWER_OPENAI, url: "https://api.openai.com/v1", model: gpt-5.5, key_env: OPENAI_API_KEY}
  - {api: !c REVIEWER_CHAT, url: "http://localhost:11434/v1"}
