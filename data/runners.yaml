# Programs that run the project's own shell lines, for gate/runners.c. A recipe runner takes the first of its files.
script_runners: !words [npm, pnpm, yarn, bun]
recipe_runners:
  - {programs: !words [make, gmake], files: [GNUmakefile, makefile, Makefile]}
  - {programs: just, files: [justfile, Justfile, .justfile]}
