programs: [ruby, "ruby[23].[0-9]", jruby]
decision: allow
local: true
syntax: [ordered, exact]
options:
  chdir: [-C -X]
  text: [-e, -E --encoding]
  text?: [-i, -F, -W, -x, "-0"]
  any: [-r, -I]
  tool: [-S]
  flag: [-c, --version, -h --help]
operands: [read, any...]
cases:
  - {without: [-c, --version, -h], grants: [workspace]}
  - {with: [-e], operands: any}
  - {with: [-i], operands: write}
  - {with: [-i], without: [-e], operands: [read, write...]}
examples:
  allow: [ruby -Ilib -w test/a_test.rb, ruby -e 'puts 1', ruby -pi.bak -e chomp a.txt]
  ask: [ruby -S gem install rails]
  deny: [ruby ~/photos/keep.jpg, ruby -pi -e 1 /etc/hosts a.txt]
---
programs: [gem]
decision: allow
local: true
syntax: [exact]
options:
  chdir: [-C]
  read: [--config-file]
subcommands:
  install i ins inst insta instal, update up upd upda updat, fetch f fe fet fetc:
    decision: allow
    strict: ask
    syntax: [exact]
    grants: [workspace, registry, turn]
    options:
      text: [-v --version, --platform, -s --source, -P --trust-policy, --without, -B --bulk-threshold]
      write: [-i --install-dir, -n --bindir, --build-root]
      read?: [-g --file]
    check: [rubygems-packages]
    cases:
      - {with: [-g], value: "", check: [rubygems-manifest]}
      - {with: [--system], decision: deny, reason: "RubyGems itself is the user's, and read-only here"}
  exec ex exe:
    decision: allow
    syntax: [exact, ordered]
    grants: [workspace, registry]
    options: {text: [-v --version, -g --gem]}
    operands: [text, any...]
    check: [rubygems-run]
  build, uninstall uni, cleanup clean, pristine, unpack, rdoc:
    decision: allow
    grants: [workspace]
    options: {write: [-o --output, -i --install-dir, -n --bindir, --target], text: [-v --version, --platform]}
  search, outdated: {decision: allow, strict: ask, grants: [registry], operands: text}
  list li lis, info, specification spec, dependency dep:
    decision: allow
    options: {flag: [-r --remote, -b --both]}
    operands: text
    cases: [{with: [-r, -b], strict: ask, grants: [registry]}]
  sources:
    decision: allow
    options: {text: [-a --add --append --prepend, -r --remove]}
    cases: [{with: [-a], grants: [registry], decision: ask, code: package.source, reason: it takes packages from a source that no review covers}]
  environment env, which, contents, help, check, stale, lock: allow
  push, yank, owner, signin, signout:
    {grants: [registry], decision: ask, reason: it changes the registry or an account there for good}
  "*": {decision: ask, grants: [workspace, registry], reason: no rule knows this subcommand}
examples:
  allow: [gem list, gem build x.gemspec, gem install ./x-1.0.gem, gem --version, gem spec x-1.0.gem, gem sources -l]
  ask: [gem install rails -v 7.1, gem push x-1.0.gem, "gem sources --add https://example.invalid"]
  deny: [gem install -i ~/photos x-1.0.gem, gem unpack x --target /usr/x, gem uninstall x -i /usr/gems, gem update --system]
---
programs: [bundle, bundler]
decision: allow
local: true
syntax: [exact]
options:
  read: [--gemfile]
  write: [--path]
  text: [-j --jobs, -r --retry, --with, --without]
  flag: [-v --version, -h --help]
cases:
  - {count: 0, without: [-v, -h], strict: ask, grants: [workspace, registry], check: [rubygems-manifest]} # A bare `bundle` installs.
subcommands:
  exec e ex exe: {decision: allow, syntax: [exact], grants: [workspace], operands: [tool]}
  install i, update, lock, cache package pack, outdated, remove, pristine:
    {decision: allow, strict: ask, grants: [workspace, registry, turn], check: [rubygems-manifest]}
  add:
    {grants: [workspace, registry, turn], options: {text: [-v --version, -g --group, -s --source, --git, --github, --branch,
     --ref, -r --require]}, decision: allow, strict: ask, check: [rubygems-manifest],
     cases: [{without: [--path], check: [bundler-add]}]}
  check, list, show, info, config, init, gem, binstubs, clean, platform, env, doctor, version, help:
    {decision: allow, grants: [workspace]}
  "*": {decision: ask, grants: [workspace, registry], reason: no rule knows this subcommand}
examples:
  allow: [bundle, bundle install -j 4, bundle exec rspec -e adds, bundle config set path vendor]
  ask: [bundle add rails, bundle exec rake release]
  deny: [bundle exec rm -rf ., bundle install --path ~/photos]
---
programs: [rake, rails]
decision: allow
local: true
syntax: [exact]
grants: [workspace]
cases:
  - {operand: "release([:\\[].*)?", decision: ask, reason: it publishes the gem for good}
  - {first: new, without: [--skip-bundle, -B], grants: [registry], decision: ask, code: package.unsupported,
     reason: it downloads gems that nobody has reviewed; --skip-bundle only writes the files}
examples:
  allow: [rake test, bin/rails db:migrate, rails generate model User, rails new app --skip-bundle]
  ask: [rake release, rails new app]
  deny: [rake -f ~/photos/keep.jpg]
---
programs: [rspec]
decision: allow
grants: [workspace]
options:
  text: [-e --example, -E --example-matches, -t --tag, -f --format, -P --pattern, --seed, --order]
  write: [-o --out]
examples:
  allow: [rspec -e adds spec/a_spec.rb:12]
  deny: [rspec -o ~/photos/r.txt]
---
programs: [rubocop, standardrb]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  read: [-c --config]
  write: [-o --out, --cache-root]
  text: [--only, --except, -f --format, -r --require, --fail-level, -C --cache, -s --stdin]
  flag: [-a --autocorrect --fix, -A --autocorrect-all, -x --fix-layout]
cases:
  - {with: [-a, -A, -x], operands: write}
examples:
  allow: [rubocop -A ., standardrb --fix]
  deny: [rubocop -a /etc/hosts]
