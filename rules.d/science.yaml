# R, Julia and their like, pixi, and TeX. Only pixi gets a registry: no review covers CRAN or Julia's packages.
programs: [R, Rscript]
decision: allow
grants: [workspace]
syntax: [ordered, exact]
options:
  read: [-f --file]
  text: [-e, --encoding, -d --debugger, -g --gui, --arch]
operands: [any...]
examples:
  allow: [Rscript a.R --out /tmp/x, "Rscript -e 'testthat::test_dir(\"tests\")'", R --vanilla -f a.R, R CMD check .]
  deny: [Rscript ~/photos/keep.jpg, R -f ~/photos/keep.jpg]
---
programs: [julia]
decision: allow
grants: [workspace]
syntax: [ordered]
options:
  read: [-L --load, -J --sysimage, --machine-file]
  list?: [--project]
  text: [-e --eval, -E --print, -m --module, -t --threads, -p --procs, -C --cpu-target, -H --home]
operands: [read, any...]
examples:
  allow: [julia a.jl -x, "julia --project=. -t 2 -e 'using Pkg; Pkg.test()'", julia --project test/runtests.jl]
  deny: [julia ~/photos/keep.jpg, julia -L ~/photos/keep.jpg]
---
programs: [octave, octave-cli, gnuplot]
decision: allow
grants: [workspace]
syntax: [ordered]
options:
  text: [-e, --eval]
  list: [--path]
examples:
  allow: [octave-cli --eval 'disp(1)', gnuplot -e 'set term png' plot.gp]
  deny: [gnuplot ~/photos/keep.jpg]
---
programs: [pixi]
decision: ask
reason: it changes the user's own settings, or acts on a server
syntax: [exact]
options:
  list: [-m --manifest-path]
  read: [--auth-file]
  text: [-e --environment, -w --workspace, --color, --concurrent-downloads, --concurrent-solves, --pinning-strategy,
         --pypi-keyring-provider, --tls-root-certs, -p --platform, --skip, --skip-with-deps, --only, --fields, --sort-by]
subcommands:
  # The word after `run` is a task or a program, and the environment is installed first.
  run r: {decision: allow, grants: [workspace, registry], syntax: [ordered, exact], operands: [tool]}
  install i, reinstall, lock: {decision: allow, grants: [workspace, registry, turn], operands: text}
  build:
    decision: allow
    grants: [workspace, registry]
    options: {write: [-o --output-dir, -b --build-dir], list: [--path], text: [-t --target-platform, --build-platform]}
  list ls, tree t, search, shell-hook: {decision: allow, grants: [workspace, registry], operands: text}
  init, task, workspace, clean, remove rm: {decision: allow, strict: ask, grants: [workspace, registry]}
  info, help, completion: {decision: allow, operands: text}
  add a, exec x, global g, import, update, upgrade:
    {decision: ask, code: package.unsupported, reason: it installs a package that has not been reviewed, grants: [workspace, registry, turn], operands: text}
  shell s: {decision: deny, code: syntax.shell, reason: no shell lasts between calls; use `pixi run COMMAND`}
examples:
  allow: [pixi run test, pixi run -e dev pytest -x, pixi run test -k slow, pixi install --locked, pixi list, pixi task list]
  ask: [pixi add numpy, pixi exec cowsay, pixi upload prefix a.conda, pixi run twine upload dist/a.whl]
  deny: [pixi shell, pixi run rm -rf ., pixi run -m ~/photos test, pixi build -o ~/photos]
---
programs: [tex, pdftex, xetex, luatex, latex, pdflatex, xelatex, lualatex, latexmk]
decision: allow
grants: [workspace]
syntax: [words]
options:
  write: [-output-directory --output-directory -outdir, -aux-directory -auxdir, -deps-out]
  read: [-r]
  text: [-e, -jobname --jobname, -interaction --interaction, -output-format --output-format, -bm, -bi, -bs, -dF, -pF]
  flag: [-recorder, -rules, -etex, -enc, -emulate-aux-dir]
examples:
  allow: [pdflatex -interaction=nonstopmode paper.tex, latexmk -pdf -outdir=build paper.tex, latexmk -C, pdflatex -recorder paper]
  deny: [pdflatex -output-directory ~/photos paper.tex, latexmk -outdir=/usr/share paper.tex]
---
programs: [bibtex, bibtex8, biber, makeindex, makeglossaries, dvips, dvipdfmx, dvisvgm, chktex, latexindent, kpsewhich, tectonic, typst]
decision: allow
grants: [workspace]
options:
  write: [-o --outdir --output, --makefile-rules]
examples:
  allow: [bibtex paper, dvips -o /tmp/a.ps paper.dvi, typst compile a.typ, kpsewhich article.cls]
  deny: [dvips -o ~/photos/keep.jpg paper.dvi]
