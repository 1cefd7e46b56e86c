programs: [node, nodejs]
decision: allow
local: true
syntax: [ordered, words]
options:
  text: [-e --eval, -p --print -pe, -C --conditions, --run, --input-type, --title, --inspect-port,
         --disable-warning, --unhandled-rejections, --test-name-pattern, --test-skip-pattern, --test-shard,
         --test-concurrency, --test-timeout, --test-coverage-include, --test-coverage-exclude,
         --dns-result-order, --disable-proto, --max-http-header-size, --trace-event-categories, --cpu-prof-interval]
  # A module may be a package's name or a path.
  any: [-r --require, --import, --loader --experimental-loader, --test-reporter]
  # Loading .env shows it only to project code, which could open it anyway.
  list: [--env-file, --env-file-if-exists, --watch-path]
  write: [--test-reporter-destination, --redirect-warnings, --cpu-prof-dir, --heap-prof-dir, --diagnostic-dir,
          --cpu-prof-name, --heap-prof-name, --report-dir --report-directory, --report-filename, --tls-keylog]
  flag: [--test, -c --check, -v --version, -h --help]
operands: [read, any...]
cases:
  - {without: [-c, -v, -h], grants: [workspace]}
  - {with: [-e, -p, --run, --test], operands: any}
examples:
  allow:
    - node server.js --port 3000
    - node -e 'console.log("../x")'
    - node -pe 'require("./package.json").version'
    - node --test --test-name-pattern '/adds/i' 'tests/**/*.test.js'
    - node -r dotenv/config --import tsx src/main.ts
    - node --env-file=.env server.js
    - node --version
  ask: [node .env]
  deny:
    - node ~/photos/keep.jpg
    - node tool.js ~/photos
    - node -r ~/photos/keep.jpg tool.js
    - node --test --test-reporter-destination ~/photos/keep.jpg
    - node --tls-keylog /etc/hosts tool.js
---
programs: [tsx, ts-node, ts-node-esm, vite-node]
decision: allow
syntax: [ordered, exact]
grants: [workspace]
options:
  text: [-e --eval, -p --print, -O --compilerOptions --compiler-options]
  any: [-r --require, --import]
  read: [-P --project, --tsconfig]
  list: [--env-file]
examples:
  allow: [tsx watch src/main.ts, tsx --env-file .env a.ts, ts-node -e 'console.log(1)']
  deny: [tsx ~/photos/keep.jpg]
---
programs: [tsc, tsgo, vue-tsc]
decision: allow
syntax: [words]
grants: [workspace] # Even --noEmit keeps a .tsbuildinfo.
options:
  read: [-p --project]
  write: [--outDir, --outFile, --declarationDir, --tsBuildInfoFile, --generateTrace]
  text: [-t --target, -m --module, --moduleResolution, --lib, --jsx, --types]
examples:
  allow: [tsc --noEmit, tsc -b, tsc -p src --outDir dist]
  deny: [tsc --outDir ~/photos/out]
---
programs: [jest, vitest, mocha, ava, tap, jasmine]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  text: [-t --testNamePattern, -g --grep, --fgrep, --testPathPattern --testPathPatterns, -m --match, --timeout]
  write: [--outputFile, --coverageDirectory, --cacheDirectory]
  delete: [--coverage.reportsDirectory] # A run empties it first.
examples:
  allow: [jest -t /home src, vitest run --coverage, mocha -g adds 'test/**/*.js']
  deny: [jest --outputFile ~/photos/r.json, vitest run ~/photos, vitest --coverage.reportsDirectory .]
---
programs: [c8, nyc]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  text: [-r --reporter, -n --include, -x --exclude, -e --extension, --lines, --branches, --functions, --statements]
  write: [-o --reports-dir --report-dir]
  delete: [--temp-directory --temp-dir] # A run empties it first.
  read: [--config, --nycrc-path, --src]
operands: [tool]
examples:
  allow: [c8 -r text node --test, nyc report]
  deny: [c8 rm -rf ., c8 --temp-directory . node a.js]
---
programs: [cross-env]
decision: allow
grants: [workspace]
operands: [assignment, tool]
examples:
  allow: [cross-env CI=1 jest]
  deny: [cross-env CI=1 rm -rf .]
---
programs: [playwright, cypress]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  text: [-g --grep, -G --grep-invert, --project, --reporter, --browser]
  delete: [--output] # A run empties it first.
cases:
  - {first: install, grants: [registry], strict: ask}
  - {first: install-deps, decision: deny, reason: it installs system packages; ask the user to}
  - {with: [--with-deps], decision: deny, reason: --with-deps installs system packages; leave it out}
examples:
  allow: [playwright test -g login, playwright install chromium, cypress run]
  deny: [playwright test --output ~/photos, playwright install --with-deps, playwright test --output .]
---
programs: [eslint, oxlint, stylelint]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  any: [-c --config, --ignore-path, --tsconfig, --rulesdir, -f --format --formatter, --parser, --plugin,
        --resolve-plugins-relative-to, --print-config]
  write: [-o --output-file, --cache-location --cache-file, --suppressions-location]
  text: [--ext, --rule, --ignore-pattern, --max-warnings, --fix-type, --env, --global, --parser-options,
         --cache-strategy, --stdin-filename, -A --allow, -D --deny, -W --warn, --suppress-rule, --flag, --concurrency,
         --report-unused-disable-directives-severity, --report-unused-inline-configs]
cases:
  - {with: [--fix], operands: write}
examples:
  allow: ["eslint . --ext .ts --max-warnings 0", eslint --fix src, oxlint -D correctness,
          eslint --fix --resolve-plugins-relative-to /usr/share src]
  deny: [eslint --fix /etc/hosts, eslint -o ~/photos/r.txt ., eslint --suppress-all --suppressions-location /usr/a.json]
---
programs: [prettier]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  any: [--config, --ignore-path, --plugin]
  write: [--cache-location]
  text: [--parser, --log-level, --print-width, --tab-width, --trailing-comma, --end-of-line, --stdin-filepath]
  flag: [-w --write]
cases:
  - {with: [-w], operands: write}
examples:
  allow: [prettier --check ., prettier --write ., "prettier -w 'src/**/*.ts'"]
  deny: [prettier -w /etc/hosts, prettier --check ~/photos]
---
programs: [biome]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  read: [--config-path]
  text: [--reporter, --max-diagnostics, --diagnostic-level, --only, --skip, --since, --stdin-file-path]
  flag: [--write --fix --apply --apply-unsafe]
operands: [text, any...]
cases:
  - {with: [--write], operands: [text, write...]}
examples:
  allow: [biome check ., biome format --write src]
  deny: [biome check --write /etc/hosts]
---
programs: [esbuild, webpack, webpack-cli, rspack, rollup, rolldown, parcel, tsup, swc, babel, tailwindcss, postcss]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  write: [--outDir --outdir --out-dir --dist-dir, --outfile --out-file, --output-path, -o --output, --file, --dir,
          --out, --metafile, -d] # webpack's -d names a kind of source map, which no path check minds.
  text: [--base, --public-path --public-url, --mode, --port, --format, --target]
cases:
  - {with: [--clean, --output-clean, --delete-dir-on-start], check: empties-outputs}
examples:
  allow: [esbuild a.ts --bundle --outfile=dist/a.js, webpack --mode production, rollup -c, tsup -d ., tsup --clean -d src,
          webpack -d source-map]
  deny: [tsup --out-dir ~/photos/site, esbuild a.ts --outfile=/etc/a.js, rollup -c -o /usr/a.js, babel src -d ../lib,
         tsup --clean -d ., webpack --output-clean -o .]
---
programs: [astro, tsdown, typedoc, storybook]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  write: [--outDir --out-dir -d, --out --html, -o --output-dir, --json]
  text: [--base, --mode, -p --port, --format, --target]
cases:
  - {without: [--no-clean, --cleanOutputDir], check: empties-outputs}
examples:
  allow: [astro build --base /home --outDir dist, typedoc --out src, tsdown --no-clean -d ., storybook dev -p 6006]
  deny: [astro build --outDir ~/photos/site, typedoc --out ., storybook build -o .]
---
programs: [vite]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  delete: [--outDir] # A build empties it first.
  text: [--base, -m --mode, --port, --target]
examples:
  allow: [vite build --base /home --outDir dist]
  deny: [vite build --outDir ~/photos/site, vite build --outDir . --emptyOutDir]
---
programs: [next, nuxt, nuxi, svelte-kit, svelte-check, react-scripts, knip, markdownlint, markdownlint-cli2]
decision: allow
grants: [workspace]
examples:
  allow: [next build, next dev -p 3000, knip]
  deny: [next build ~/photos]
---
programs: [turbo]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  chdir: [--cwd]
  read: [--root-turbo-json]
  write: [--cache-dir, --out-dir, --heap, --trace]
  write?: [--graph, --profile, --anon-profile]
  text: [-F --filter, --global-deps, --concurrency, --cache, --ui, --output-logs, --log-order, --log-prefix, --api, --login,
         --team, --token]
cases:
  - {first: login|link|publish|release, decision: ask, reason: it publishes or changes an account}
examples:
  allow: [turbo run build --filter app, turbo build --graph]
  ask: [turbo login, turbo --team a link]
  deny: [turbo --cwd ~/photos build, turbo build --profile=/usr/a.json]
---
programs: [nx]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  write: [--file]
  write?: [--graph]
  text: [-t --target --targets, -p --projects, --exclude, --base, --head]
  flag: [-d --dry-run --dryRun]
cases:
  - {first: login|connect(-to-nx-cloud)?|publish, decision: ask, reason: &publishes it publishes or changes an account}
  - {operand: '(.*:)?nx-release-publish', without: [-d], decision: ask, reason: *publishes}
  - {with: [-t], value: '(.*,)?nx-release-publish(,.*)?', without: [-d], decision: ask, reason: *publishes}
  - {first: add|migrate, without: [--run-migrations], grants: [registry], decision: ask, code: package.unsupported,
     reason: it downloads a package that nobody has reviewed; install it with the package manager}
subcommands:
  release:
    decision: allow
    cases:
      - {count: 0, without: [-d, --help], decision: ask, reason: *publishes}
      - {with: [--git-push], without: [-d], decision: ask, reason: *publishes}
    subcommands:
      version v, plan pl, "plan:check": allow
      "*": {decision: allow, cases: [{without: [-d, --help], decision: ask, reason: *publishes}]}
  "*": allow
examples:
  allow: [nx run-many -t test, nx release --dry-run, nx release version patch, nx migrate --run-migrations]
  ask: [nx release, nx release publish, nx release version --git-push, nx run-many -t nx-release-publish, "nx add @nx/react"]
  deny: [nx graph --file=/usr/graph.json]
---
programs: [lerna]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  text: [--scope, --ignore, --concurrency]
cases:
  - {first: publish, decision: ask, reason: it publishes for good}
  - {first: version, without: [--no-push, --no-git-tag-version], decision: ask, reason: it pushes a commit and tags. --no-push is allowed}
examples:
  allow: [lerna run test --scope app, lerna version patch --no-push]
  ask: [lerna publish, lerna version patch]
---
programs: [rimraf]
decision: allow
syntax: [exact]
options:
  text?: [--impl, --max-retries, --retry-delay, --backoff, --max-backoff]
  flag: [-g --glob]
operands: delete
cases:
  - {operand: '(?s)(\./)?[*.{/]*\*[*/]*', decision: deny,
     reason: rimraf would expand this pattern to everything; name what to delete}
  - {with: [--no-preserve-root], decision: deny, reason: it only serves to delete /}
examples:
  allow: [rimraf dist coverage, "rimraf -g 'dist/*.map'"]
  deny: [rimraf ., rimraf ~/photos, rimraf .git, "rimraf -g '**/*'"]
---
# The sandbox reaches only the databases that were started in it, and those on `host_ports`.
programs: [prisma, drizzle-kit]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  read: [--schema, --config, --file]
  text: [-n --name, --url]
cases:
  - {operand: reset, decision: ask, reason: it empties the database}
  - {with: [--force-reset, --accept-data-loss, --force], decision: ask, reason: it may drop data from the database}
examples:
  allow: [prisma generate, prisma migrate dev --name reset, drizzle-kit generate]
  ask: [prisma migrate reset, prisma db push --force-reset]
