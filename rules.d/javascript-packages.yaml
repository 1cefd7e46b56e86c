# JavaScript's installers and package runners. They are `exact`, since a flag that is taken for the start of
# an option (--save, --save-prefix) would swallow a package's name.
programs: [npm]
decision: allow
local: true
syntax: [exact]
options:
  chdir: [-C --prefix]
  text: [-w --workspace, --registry --reg, --loglevel, --tag, --omit, --include, --only, --scope, --otp,
         --before --enjoy-by, --depth, -L --location, --audit-level, --maxsockets, --node-options, --script-shell,
         --fetch-retries, --fetch-timeout, --user-agent, --umask]
  write: [--cache, --logs-dir]
  list: [--userconfig, --globalconfig]
  flag: [-g --global, -ws --ws --workspaces]
subcommands:
  run run- run-s run-sc run-scr run-scri run-scrip run-script rum ur urn, test t tes ts tst, start, stop sto, restart res rest resta restar:
    decision: allow
    grants: [workspace]
  install add i in ins inst insta instal isnt isnta isntal isntall, install-test install-t install-te install-tes it, link lin ln:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry, turn]
    options:
      text: [--access, --allow-directory, --allow-file, --allow-git, --allow-remote, --allow-scripts, --also,
             --cpu, --os, --libc, --fetch-retry-factor, --fetch-retry-maxtimeout, --fetch-retry-mintimeout,
             --install-strategy, --lockfile-version, --min-release-age, --min-release-age-exclude, --noproxy, --proxy,
             --https-proxy, --replace-registry-host, --save-prefix]
      read: [--cafile]
    check: [npm-packages]
    cases: [{without: [-g], check: [npm-manifest]}]
  ci clean-install ic install-cl install-cle install-clea install-clean isntall- isntall-c isntall-cl isntall-cle isntall-clea isntall-clean, install-ci-test install-ci install-ci- install-ci-t install-ci-te install-ci-tes cit clean-install- clean-install-t clean-install-te clean-install-tes clean-install-test si sit, dedupe ded dedu dedup dd ddp, prune pru prun, rebuild reb rebu rebui rebuil rb:
    {decision: allow, strict: ask, grants: [workspace, registry, turn], check: [npm-manifest]}
  update u up upd upda updat upg upgr upgra upgrad upgrade ud udp udpa udpat udpate, uninstall r un uni unin unins uninst uninsta uninstal unl unli unlin unlink rem remo remov remove rm:
    {decision: allow, strict: ask, grants: [workspace, registry, turn], operands: text, check: [npm-manifest]}
  exec exe x:
    decision: allow
    syntax: [exact, mixed]
    grants: [workspace]
    check: [node-runner]
    options: {text: [--package, -c --call], flag: [-y --yes, -n --no --no-yes --no-install --offline]}
    operands: [tool]
    cases:
      - {with: [-c],
         decision: deny, code: syntax.shell, reason: it hides the command in one word; write the words apart}
  init ini cr cre crea creat create inn inni innit:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace]
    options: {text: [--init-author-name, --init-author-email, --init-author-url, --init-license, --init-type,
                     --init-version]}
    check: [npm-create]
  view v vi vie inf info sho show, search find s se sea sear searc, outdated ou out outd outda outdat outdate, ping pi pin, doctor doct docto, diff dif, find-dupes find- find-d find-du find-dup find-dupe, whoami who whoa whoam, stars, docs home, repo, bugs issues:
    {decision: allow, strict: ask, grants: [registry], operands: text}
  ls lis list, ll la, explain expla explai why, query q qu que quer, fund fu fun, sbom sb sbo, root ro roo, prefix pre pref prefi, get g ge, help hl hle hlep, help-search help- help-s help-se help-sea help-sear help-searc, completion com comp compl comple complet completi completio:
    {decision: allow, operands: text}
  audit aud audi:
    decision: allow
    strict: ask
    grants: [registry]
    cases: [{operand: fix, grants: [workspace], check: [npm-manifest]}]
  pack pa pac:
    decision: allow
    syntax: [exact]
    grants: [workspace]
    options: {write: [--pack-destination]}
    check: [npm-packages]
  approve-scripts, deny-scripts, install-scripts: {decision: allow, strict: ask, grants: [workspace], operands: text}
  pkg pk:
    decision: allow
    operands: text
    cases: [{first: set|delete|fix, grants: [workspace], strict: ask}]
  config c con conf confi, set:
    decision: allow
    grants: [workspace]
    operands: text
    cases:
      - {first: "(?!(get|delete|rm|del|list|ls)$).*", operand: "(?s)(.*:)?registry(=.*)?",
         decision: ask, code: package.source, reason: it takes packages from a source that no review covers}
  cache ca cac cach, shrinkwrap shr shri shrin shrink shrinkw shrinkwr shrinkwra:
    {decision: allow, grants: [workspace], operands: text}
  version vers versi versio veri veris veriso verison:
    decision: allow
    options: {text: [-m --message, --preid]}
    operands: text
    cases: [{operand: "(?s).*", grants: [workspace], strict: ask}]
  owner ow own owne aut auth autho author, dist-tag dist-tags, access ac acc acce acces:
    decision: allow
    strict: ask
    grants: [registry]
    operands: text
    cases: [{first: "(?s)(?!(ls|list|get)(-.*)?$).*",
         decision: ask, reason: it changes the registry or an account there for good}]
  publish pu pub publ publi publis:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry]
    cases:
      - {without: [--dry-run], decision: ask, reason: it publishes for good; --dry-run only shows what it would do}
      - {with: [--dry-run, --no-dry-run], value: .+, decision: ask, reason: it may publish for good}
      - {with: [--no-dry-run], decision: ask, reason: it publishes for good}
      - {operand: "false", decision: ask, reason: it may publish for good}
  unpublish unp unpu unpub unpubl unpubli unpublis, deprecate dep depr depre deprec depreca deprecat, undeprecate und unde undep undepr undepre undeprec undepreca undeprecat, login logi, logout logo logou, adduser addu addus adduse add- add-u add-us add-use add-user, token to tok toke:
    {grants: [workspace, registry], decision: ask, reason: it changes the registry or an account there for good}
  "*": {decision: ask, grants: [workspace, registry], reason: no rule knows this subcommand}
examples:
  allow: [npm -v, npm test, npm run build -- --watch=false, npm run format, npm -w app rum lint, npm ci, npm i,
          npm install --omit dev, npm install ./lib, npm i -D x-1.0.0.tgz, npm rm left-pad, npm view react version,
          npm audit fix, npm init -y, npm owner ls react, npm publish --dry-run,
          npm access list packages, npm exec --no -- tsc, npm --audit-level high audit, npm install --umask 022,
          npm approve-scripts --all, npm repo react]
  ask: [npm install left-pad, npm i --save left-pad, npm isntal -g left-pad, npm -w app add user/repo,
        npm i https://example.com/x.tgz, npm create vite, npm x cowsay, npm publish, npm pu, npm login,
        npm dist-tag add x@1 latest, npm owner rm someone x, npm token create, npm publish --dry-run=false,
        npm publish --dry-run false, npm access grant read-write a:b]
  deny: [npm --prefix ~/photos ci, npm install ~/photos, npm exec --no -- rimraf ., npm exec -c 'a; b']
---
programs: [npx, bunx]
decision: allow
local: true
syntax: [exact]
grants: [workspace]
check: [node-runner]
options:
  chdir: [--prefix]
  text: [-p --package, -c --call, -w --workspace, --registry, --loglevel, --node-options, --shell --script-shell]
  write: [--cache]
  list: [--userconfig]
  flag: [-y --yes, --no --no-yes --no-install --offline, -ws --ws --workspaces]
operands: [tool]
cases:
  - {with: [-c],
     decision: deny, code: syntax.shell, reason: it hides the command in one word; write the words apart}
examples:
  allow: [npx --no-install tsc --noEmit, npx --version, npx ./tools/gen]
  ask: [npx cowsay hi, npx -y cowsay@1, npx -p typescript tsc, bunx --bun cowsay]
  deny: [npx rimraf ~/photos, npx -c 'a; b']
---
programs: [pnpx, pnx]
decision: allow
check: [npm-download]
local: true
syntax: [exact]
grants: [workspace, registry]
options:
  text: [--package, --allow-build, --registry, --reporter]
operands: [tool]
examples:
  ask: [pnpx cowsay hi]
  deny: [pnpx rimraf ~/photos]
---
programs: [pnpm]
decision: allow
local: true
syntax: [exact]
options:
  chdir: [-C --dir --prefix]
  text: [-F --filter, --filter-prod, --registry, --reporter, --loglevel, --workspace-concurrency, --resume-from,
         --test-pattern, --changed-files-ignore-pattern, --depth, --package, --allow-build]
  write: [--store-dir]
  flag: [-g --global, -w --workspace-root, -r --recursive, -c --shell-mode]
cases:
  - {with: [-c],
     decision: deny, code: syntax.shell, reason: it hides the command in one word; write the words apart}
subcommands:
  install i, add, update up upgrade, install-test it, link ln:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry, turn]
    options:
      text: [--cpu, --os, --libc, --child-concurrency, --network-concurrency, --package-import-method,
             --hoist-pattern, --public-hoist-pattern, --save-catalog-name, --node-linker, --fetch-timeout,
             --trust-policy, --trust-policy-exclude, --trust-policy-ignore-after]
      write: [--lockfile-dir, --modules-dir, --virtual-store-dir, --global-dir]
    check: [npm-packages]
    cases: [{without: [-g], check: [npm-manifest]}]
  ci, remove rm uninstall un uni, unlink dislink, fetch, dedupe, prune, rebuild rb, import, patch, patch-commit, patch-remove:
    {decision: allow, strict: ask, grants: [workspace, registry, turn], options: {write: [--edit-dir]}, check: [npm-manifest]}
  deploy: {decision: allow, strict: ask, grants: [workspace, registry, turn], operands: write, check: [npm-manifest]}
  pack: {decision: allow, syntax: [exact], grants: [workspace], options: {write: [--pack-destination, --out]}}
  store:
    decision: allow
    grants: [workspace]
    subcommands: {add: {decision: allow, strict: ask, grants: [registry], check: [npm-packages]}}
  config c, set:
    decision: allow
    grants: [workspace]
    operands: text
    cases:
      - {first: "(?!(get|delete|unset|list)$).*", operand: "(?si)(.*[:.])?(npm)?registry(server)?(=.*)?",
         decision: ask, code: package.source, reason: it takes packages from a source that no review covers}
  exec: {decision: allow, grants: [workspace], operands: [tool]}
  dlx:
    {grants: [workspace, registry], operands: [tool], decision: allow, check: [npm-download]}
  create: {decision: allow, grants: [workspace, registry], check: [npm-create]}
  self-update, env:
    {grants: [workspace, registry],
     decision: ask, code: package.unsupported, reason: it downloads a package that nobody has reviewed}
  view info show v, search s se find, outdated, ping, whoami: {decision: allow, strict: ask, grants: [registry], operands: text}
  audit:
    decision: allow
    strict: ask
    grants: [registry]
    cases: [{with: [--fix], grants: [workspace]}]
  list ls ll la, why, root, bin, licenses, help: {decision: allow, operands: text}
  publish, unpublish, deprecate, login adduser, logout, owner, token, access, dist-tag, team, profile, star, unstar:
    {grants: [workspace, registry], decision: ask, reason: it changes the registry or an account there for good}
  recursive multi m: {decision: ask, grants: [workspace, registry], reason: no rule reads this spelling. Write pnpm -r}
  run run-script: {decision: allow, syntax: [ordered, exact], grants: [workspace]}
  "*": # A script, or an installed program.
    decision: allow
    syntax: [ordered, exact]
    grants: [workspace]
    cases: [{first: rm|rimraf, operands: [tool]}]
examples:
  allow: [pnpm install --frozen-lockfile, pnpm -F app test, pnpm -r run build, pnpm format, pnpm exec tsc -p .,
          pnpm exec eslint -c lint.js src, pnpm test -c x, pnpm why react,
          pnpm install --trust-policy no-downgrade --node-linker hoisted]
  ask: [pnpm add -D left-pad, pnpm -w i left-pad, pnpm dlx cowsay, pnpm create vite, pnpm -r publish,
        pnpm config set registry https://example.com, pnpm store add left-pad, pnpm star react]
  deny: [pnpm -C ~/photos install, pnpm exec rm -rf ., pnpm rimraf ., pnpm -c exec 'a; b', pnpm pack --out /usr/a.tgz,
         pnpm -F app deploy /usr/app]
---
programs: [yarn, yarnpkg]
decision: allow
local: true
syntax: [exact]
options:
  chdir: [--cwd]
  text: [--registry, --mutex, --network-timeout, --network-concurrency, --proxy, --https-proxy, --mode, --otp,
         --use-yarnrc]
  write: [--cache-folder, --modules-folder, --global-folder, --link-folder, --preferred-cache-folder]
  flag: [-v --version, -h --help]
cases:
  - {count: 0, without: [-v, -h], strict: ask, grants: [workspace, registry, turn], check: [npm-manifest]} # A bare `yarn` installs.
subcommands:
  install, add, upgrade up:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry, turn]
    options: {text: [--scope, --pattern]}
    check: [npm-packages, npm-manifest]
  remove, dedupe, rebuild, import: {decision: allow, strict: ask, grants: [workspace, registry, turn], check: [npm-manifest]}
  exec: {decision: allow, grants: [workspace], operands: [tool]}
  node: {decision: allow, syntax: [ordered, exact], grants: [workspace]}
  dlx:
    {grants: [workspace, registry], options: {text: [-p --package]}, operands: [tool], decision: allow, check: [npm-download]}
  create: {decision: allow, grants: [workspace, registry], check: [npm-create]}
  global: {decision: allow, strict: ask, grants: [workspace, registry], operands: text, check: [yarn-nested]}
  pack: {decision: allow, grants: [workspace], options: {write: [-f --filename]}}
  config:
    decision: allow
    grants: [workspace]
    operands: text
    cases:
      - {first: "(?!(get|delete|unset|list)$).*", operand: "(?si)(.*[:.])?(npm)?registry(server)?(=.*)?",
         decision: ask, code: package.source, reason: it takes packages from a source that no review covers}
  plugin, set, policies:
    {grants: [workspace, registry],
     decision: ask, code: package.unsupported, reason: it downloads a package that nobody has reviewed}
  info, outdated, audit: {decision: allow, strict: ask, grants: [registry], operands: text}
  list, why, bin, licenses, versions, help: {decision: allow, operands: text}
  publish, login, logout, owner, tag, team, access:
    {grants: [workspace, registry], decision: ask, reason: it changes the registry or an account there for good}
  npm:
    grants: [registry]
    decision: ask
    reason: it changes the registry or an account there, which cannot be undone
    subcommands: {"info, audit, whoami": {decision: allow, strict: ask}}
  workspace, workspaces:
    decision: allow
    syntax: [exact]
    grants: [workspace]
    cases:
      - {operand: dlx|create, grants: [registry],
         decision: ask, code: package.unsupported, reason: it downloads a package that nobody has reviewed}
      - {operand: add|upgrade|up, grants: [registry], strict: ask, check: [yarn-nested, npm-manifest]}
      - {operand: exec, operands: [text, text, tool]}
      - {operand: install|remove|focus, grants: [registry], strict: ask, check: [npm-manifest]}
      - {operand: publish|login|owner, grants: [registry],
         decision: ask, reason: it changes the registry or an account there for good}
  run, *: # A script, or an installed program.
    decision: allow
    syntax: [ordered, exact]
    grants: [workspace]
    cases: [{first: rm|rimraf, operands: [tool]}]
examples:
  allow: [yarn, yarn --immutable, yarn test --watch=false, yarn run format, yarn workspace app build, yarn npm info x]
  ask: [yarn add left-pad, yarn workspace app add left-pad, yarn dlx cowsay, yarn publish, yarn npm publish,
        yarn --link-folder /tmp/links add left-pad, yarn config set registry https://example.com,
        yarn config set npmRegistryServer https://example.com, yarn policies set-version]
  deny: [yarn --cwd ~/photos install, yarn exec rm -rf ., yarn rimraf ., yarn run rimraf .,
         yarn workspace app exec rm -rf ., yarn pack -f /usr/a.tgz]
---
programs: [bun]
decision: allow
local: true
syntax: [exact]
options:
  chdir: [--cwd]
  text: [-e --eval, -p --print, -F --filter, -d --define, -l --loader, --conditions, --port, --elide-lines,
         --install, --shell, --title, --user-agent, --console-depth, --unhandled-rejections, --dns-result-order]
  write: [--cpu-prof-dir, --cpu-prof-name, --heap-prof-dir, --heap-prof-name]
  any: [-r --preload --require --import, --tsconfig-override]
  any?: [-c --config]
  list: [--env-file]
cases:
  - {with: [-e, -p], grants: [workspace]}
subcommands:
  test:
    decision: allow
    syntax: [exact]
    grants: [workspace]
    options:
      text: [-t --test-name-pattern --grep, --timeout, --rerun-each, --reporter, --coverage-reporter, --seed]
      write: [--coverage-dir, --reporter-outfile]
  build:
    decision: allow
    syntax: [exact]
    grants: [workspace]
    options: {write: [--outdir, --outfile], write?: [--metafile], text: [--target, --format, -e --external, --public-path]}
  install i, add a, update, link:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry, turn]
    options:
      text: [--registry, --backend, --linker, --omit, --cpu, --os, --ca, --concurrent-scripts,
             --network-concurrency, --minimum-release-age]
      write: [--cache-dir]
      read: [--cafile]
      flag: [-d -D --dev --development, -p --production, -g --global, -r --recursive]
    check: [npm-packages]
    cases: [{without: [-g], check: [npm-manifest]}]
  ci, remove rm uninstall, patch: {decision: allow, strict: ask, grants: [workspace, registry, turn], check: [npm-manifest]}
  x:
    decision: allow
    syntax: [exact]
    grants: [workspace]
    check: [node-runner]
    options: {text: [-p --package], flag: [--no-install]}
    operands: [tool]
  create c: {decision: allow, grants: [workspace, registry], check: [npm-create]}
  upgrade:
    {grants: [workspace, registry],
     decision: ask, code: package.unsupported, reason: it downloads a package that nobody has reviewed}
  init: {decision: allow, strict: ask, grants: [workspace, registry]}
  info, outdated, audit: {decision: allow, strict: ask, grants: [registry], operands: text}
  pm:
    decision: allow
    syntax: [exact]
    grants: [workspace]
    options: {write: [--destination, --filename]}
    cases: [{first: view|whoami|scan, grants: [registry], strict: ask}]
  publish:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry]
    options: {text: [--tag, --access, --otp, --auth-type, --gzip-level, --registry]}
    cases: [{without: [--dry-run], decision: ask, reason: it publishes for good; --dry-run only shows what it would do}]
  feedback: {decision: ask, reason: it sends its words and files to Bun's makers}
  exec:
    {decision: deny, code: syntax.shell, reason: it hides the command in one word; write the words apart}
  run, *: # A script, a file or an installed program.
    decision: allow
    syntax: [ordered, exact]
    grants: [workspace]
    cases: [{first: rm|rimraf, operands: [tool]}]
examples:
  allow: [bun install, bun run format, bun --filter app test, bun test src -t adds, bun src/cli.ts -p x,
          bun -e 'console.log(1)', bun build src/a.ts --outdir dist, bun pm ls, bun publish --dry-run]
  ask: [bun add -d left-pad, bun i -p left-pad, bun x cowsay, bun create vite, bun publish, bun update -r left-pad,
        bun --install fallback add left-pad, bun feedback a.txt]
  deny: [bun ~/photos/keep.jpg, bun run rm -rf ., bun build a.ts --outdir ~/photos, bun exec 'a; b',
         bun pm pack --destination /usr, bun build a.ts --metafile=/usr/a.json]
---
programs: [deno]
decision: allow
local: true
syntax: [exact]
options:
  read: [-c --config, --import-map, --cert]
  text: [-L --log-level, --ext, --location, --seed, --filter, --conditions, --minimum-dependency-age]
  any: [--preload, --require]
  text?: [--allow-read, --allow-write, --allow-run, --deny-read, --deny-write, --env-file]
subcommands:
  # These fetch the modules that the project imports.
  test, bench, check, cache, info, doc, eval, compile, bundle:
    decision: allow
    syntax: [exact]
    grants: [workspace]
    options: {write: [-o --output, --junit-path], text: [--target]}
    cases: &imports
      - {without: [--cached-only], grants: [registry], strict: ask}
      - {first: "(npm|jsr|https?):.*",
         decision: ask, code: package.unsupported, reason: it downloads a package that nobody has reviewed}
  run, serve, *: # What follows the script is its own.
    {decision: allow, syntax: [ordered, exact], grants: [workspace], options: {text: [--port, --host]}, cases: *imports}
  task:
    {decision: allow, syntax: [ordered, exact], grants: [workspace], options: {chdir: [--cwd]}}
  lint, coverage, types, clean, remove, uninstall: {decision: allow, grants: [workspace]}
  fmt: {decision: allow, syntax: [exact], grants: [workspace], cases: [{without: [--check], operands: write}]}
  init:
    decision: allow
    grants: [workspace]
    cases:
      - {with: [--npm, --jsr], grants: [registry],
         decision: ask, code: package.unsupported, reason: it downloads a package that nobody has reviewed}
  outdated, update: {decision: allow, strict: ask, grants: [workspace, registry, turn], operands: text}
  install i, add:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry, turn]
    options: {any: [-e --entrypoint], text: [-n --name, --os, --arch], write: [--root], flag: [-g --global]}
    cases:
      - {operand: '(?s)(?!\.\.?(/|$)|/|file:|[^:@]*\.(tgz|tar\.gz)$).*',
         decision: ask, code: package.unsupported, reason: it downloads a package that nobody has reviewed}
  x, create, upgrade:
    {grants: [workspace, registry],
     decision: ask, code: package.unsupported, reason: it downloads a package that nobody has reviewed}
  publish:
    decision: allow
    strict: ask
    grants: [workspace, registry]
    cases: [{without: [--dry-run], decision: ask, reason: it publishes for good; --dry-run only shows what it would do}]
  deploy:
    {grants: [workspace, registry], decision: ask, reason: it changes the registry or an account there for good}
examples:
  allow: [deno test -A, deno run --allow-read=/ main.ts, deno fmt --check, deno install, deno task dev,
          deno run main.ts -o /api, deno outdated react, deno install --os linux, deno publish --dry-run]
  ask: [deno add npm:left-pad, deno run -A npm:cowsay, deno publish, deno run --preload a.ts npm:cowsay,
        deno init --npm vite]
  deny: [deno fmt ~/photos, deno compile -o ~/photos/x main.ts, deno fmt /etc/hosts]
---
programs: [corepack]
decision: allow
strict: ask
local: true
grants: [workspace, registry] # It downloads only npm, pnpm and yarn, at the project's version.
operands: [command]
subcommands:
  enable, disable: {decision: allow, options: {write: [--install-directory]}, operands: text}
  install, prepare, use, up, pack, cache:
    decision: allow
    cases: [{operand: "(?s).*://.*",
         decision: ask, code: package.unsupported, reason: it downloads a package that nobody has reviewed}]
examples:
  allow: [corepack enable, corepack use pnpm@9, corepack pnpm install]
  ask: [corepack pnpm add left-pad, corepack yarn publish]
