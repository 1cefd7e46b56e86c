programs: [node, nodejs]
decision: allow
local: true
syntax: [ordered, words]
options:
  text: [-e --eval, -p --print -pe, -C --conditions, --run, --input-type, --title, --inspect-port,
         --disable-warning, --unhandled-rejections, --test-name-pattern, --test-skip-pattern, --test-shard,
         --test-concurrency, --test-timeout, --test-coverage-include, --test-coverage-exclude]
  # A module may be a package's name or a path.
  any: [-r --require, --import, --loader --experimental-loader, --test-reporter]
  # Loading .env shows it only to project code, which could open it anyway.
  list: [--env-file, --env-file-if-exists, --watch-path]
  write: [--test-reporter-destination, --redirect-warnings, --cpu-prof-dir, --heap-prof-dir, --diagnostic-dir]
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
