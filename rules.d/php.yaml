programs: [php, "php[78].[0-9]"]
decision: allow
local: true
syntax: [ordered, exact]
options:
  text: [-r --run, -d --define, -S --server, -B --process-begin, -R --process-code, -E --process-end]
  read: [-f --file, -F --process-file, -c --php-ini, -t --docroot]
  flag: [-l --syntax-check, -v --version, -h --help, -m --modules, -i --info]
operands: [read, any...]
cases:
  - {without: [-l, -v, -h, -m, -i], grants: [workspace]}
  - {with: [-r, -f], operands: any}
examples:
  allow: [php -l a.php, php -r 'echo 1;', php artisan test, "php -S localhost:8000 -t src"]
  deny: [php ~/photos/keep.jpg, "php -S localhost:8000 -t ~/photos"]
---
programs: [composer, composer.phar]
decision: allow
local: true
syntax: [exact]
grants: [workspace]
options:
  chdir: [-d --working-dir]
subcommands:
  install i, update u upgrade, remove rm uninstall, reinstall, outdated, audit, search, show info, diagnose:
    {decision: allow, strict: ask, grants: [registry, turn]}
  require r, create-project, global, self-update selfupdate:
    {grants: [registry, turn], options: {text: [--repository, -s --stability, --prefer-install]},
     decision: ask, code: package.unsupported, reason: it downloads a package that nobody has reviewed}
  exec: {decision: allow, operands: [tool]}
  # Any other is a script or works offline. An abbreviated `require` gets no network.
examples:
  allow: [composer install --no-dev, composer test, composer dump-autoload, composer exec phpunit]
  ask: [composer require monolog/monolog, composer create-project laravel/laravel app]
  deny: [composer -d ~/photos install, composer exec -- rm -rf .]
---
programs: [phpunit, pest, phpstan, psalm, phpcs, phpcbf, php-cs-fixer, pint]
decision: allow
local: true
syntax: [exact]
grants: [workspace]
options:
  text: [--filter, --group, --testsuite]
  write: [--log-junit, --coverage-html, --coverage-clover, --report-file]
examples:
  allow: [vendor/bin/phpunit --filter /adds/ tests, phpstan analyse src]
  deny: [phpunit --log-junit ~/photos/r.xml]
