# Options that `node` may not have under its permission model (gate/node.c). A pattern is an extended glob.
# `anywhere`: even after what looks like the script, which may be an unknown option's value.
refused-options:
  - pattern: --allow-@(fs-read|fs-write|child-process|worker|addons|wasi|inspector|ffi)
    anywhere: true
  - {pattern: '--no-?(experimental-)permission', anywhere: true}
  - {pattern: --permission-audit, anywhere: true}
  - {pattern: '--experimental-?(default-)config-file', anywhere: true}
  - {pattern: '--?(experimental-)loader'}
  - {pattern: '--@(inspect|inspect-brk|inspect-wait|expose-internals|build-snapshot|snapshot-blob)'}
  # These start processes. `instead` is the advice.
  - {pattern: --test, instead: run each test file as `node FILE`}
  - {pattern: --run, instead: use `npm run`}
  - {pattern: '--watch?(-path)', instead: leave it out}

# The setting `node.modules` cannot add these, since they start processes or threads (config/values.c).
refused-modules: !words [child_process, cluster, worker_threads]
