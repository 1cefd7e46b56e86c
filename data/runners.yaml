# Programs that run the project's own shell lines, for gate/runners.c. A recipe runner takes the file that
# its `option` names, or else the first of its files.
script_runners: !words [npm, pnpm, yarn, bun]
recipe_runners:
  - {programs: !words [make, gmake], option: -f, files: [GNUmakefile, makefile, Makefile]}
  - {programs: just, option: -f, files: [justfile, Justfile, .justfile]}
  - {programs: !words [task, go-task], option: -t, files: [Taskfile.yml, taskfile.yml, Taskfile.yaml, taskfile.yaml], is_yaml: true}
