programs: [python, python2, python3, "python[23].[0-9]", "python3.[0-9][0-9]", "python3.[0-9][0-9]t", pypy, pypy3]
decision: allow
local: true
syntax: [ordered, exact]
options:
  text: [-c, -W, -X, --check-hash-based-pycs]
  tool: [-m]
  flag: [-V --version, -h --help]
operands: [read, any...]
cases:
  - {without: [-V, -h], grants: [workspace]}
  - {with: [-c], operands: any}
  - {with: [-m], value: build, grants: [registry], strict: ask, check: [pypi-manifest]} # It fetches the project's build backend.
examples:
  allow:
    - python3 tool.py --out result.json a.txt
    - python3 -c 'print(1); print(2)' one ../two
    - python3.11 -u -W ignore -X dev tool.py
    - python3 -m pytest -k 'a and not b' tests/test_a.py::test_x
    - python3 -Bm venv .venv
    - python3 - <<< 'print(1)'
    - python --version
  ask: [python3 tool.py .env]
  deny:
    - python3 ~/photos/keep.jpg
    - python3 tool.py ~/photos
    - python3 -c pass ~/photos
    - python3 -m json.tool ~/photos/keep.jpg
---
programs: [venv, virtualenv]
decision: allow
options:
  text: [--prompt, -p --python]
  flag: [--clear, --upgrade, --upgrade-deps]
operands: write
cases:
  - {with: [--clear], operands: delete}
  - {with: [--upgrade-deps], grants: [registry], strict: ask}
examples:
  allow: [python3 -m venv .venv, python3 -m venv --clear /tmp/env, virtualenv -p python3 env]
  deny: [python3 -m venv ~/photos/env, python3 -m venv --clear .]
---
programs: [pytest, py.test]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  text: [-k, -m, -p, -W --pythonwarnings, -o --override-ini, -n --numprocesses, -r, --tb, --maxfail, --durations,
         --deselect, --ignore-glob, --cov-report, --timeout]
  read: [-c --config-file, --rootdir, --confcutdir]
  list: [--ignore]
  write: [--junitxml --junit-xml, --log-file, --html, --debug]
  delete: [--basetemp] # pytest empties it first.
examples:
  allow: [pytest -xq -k 'a or b' tests/test_a.py::test_x, pytest --cov=src --basetemp /tmp/t]
  deny: [pytest ~/photos, pytest --basetemp=., pytest --junitxml ~/photos/r.xml, pytest --debug /etc/hosts]
---
programs: [coverage, coverage3]
decision: allow
grants: [workspace]
options:
  text: [--include, --omit, --source, --context, --concurrency, --fail-under]
  read: [--rcfile]
  write: [--data-file, -o, -d --directory]
subcommands:
  run: {decision: allow, syntax: [ordered], options: {tool: [-m --module]}, operands: [read, any...]}
examples:
  allow: [coverage run --source src -m pytest -x, coverage report -m, coverage html -d htmlcov]
  deny: [coverage run -m pytest ~/photos, coverage xml -o ~/photos/c.xml]
---
programs: [ruff]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  any: [--config]
  write: [-o --output-file, --cache-dir]
  text: [--select, --ignore, --extend-select, --exclude, --extend-exclude, --per-file-ignores, --output-format,
         --target-version, --line-length, --stdin-filename]
subcommands:
  check: {decision: allow, syntax: [exact], cases: [{with: [--fix, --fix-only, --add-noqa], operands: write}]}
  format: {decision: allow, syntax: [exact], cases: [{without: [--check, --diff], operands: write}]}
examples:
  allow: [ruff check --select E --fix ., ruff format ., ruff format --check /etc/hosts, ruff rule E501]
  deny: [ruff format /etc/hosts, ruff check ~/photos]
---
programs: [black]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  read: [--config]
  text: [-c --code, -l --line-length, -t --target-version, -W --workers, --include, --exclude, --extend-exclude,
         --force-exclude, --line-ranges, --required-version, --stdin-filename]
cases:
  - {without: [--check, --diff], operands: write}
examples:
  allow: [black -l 100 ., black --check /etc/hosts, black -c 'x=1']
  deny: [black /etc/hosts]
---
programs: [isort]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  read: [--sp --settings-path --settings-file --settings, --src --src-path, --virtual-env]
  text: [--profile, -l -w --line-length, -s --skip, --sg --skip-glob, --extend-skip, -p --project, -m --multi-line]
  flag: [-c --check --check-only, --df --diff]
cases:
  - {without: [-c, --diff], operands: write}
examples:
  allow: [isort --profile black ., isort -c /etc/hosts, isort --virtual-env /usr .]
  deny: [isort /etc/hosts]
---
programs: [autopep8, autoflake, yapf]
decision: allow
syntax: [exact]
options:
  text: [--max-line-length, --select, --ignore, --exclude, --style]
  flag: [-i --in-place]
cases:
  - {with: [-i], operands: write}
examples:
  allow: [autopep8 -ri src, yapf -d a.txt]
  deny: [autoflake -i /etc/hosts]
---
programs: [flake8, pycodestyle, pyflakes, pydocstyle, pylint, bandit, vulture, mypy, dmypy, pyright, basedpyright, ty]
decision: allow
syntax: [exact]
grants: [workspace] # For their caches, and for plugins that import the project.
options:
  read: [--config, --config-file, --rcfile]
  write: [--output-file, --output, --cache-dir, --junit-xml, --html-report, --txt-report, --xml-report,
          --cobertura-xml-report, --linecount-report, --any-exprs-report]
  text: [--select, --ignore, --extend-ignore, --exclude, --disable, --enable, --max-line-length, --python-version]
examples:
  allow: [flake8 --max-line-length 110 src, mypy --strict -p app, pylint --disable C src, pyright]
  deny: [mypy ~/photos, flake8 --output-file ~/photos/r.txt, mypy --txt-report /usr/a src]
---
programs: [pre-commit, pre_commit]
decision: allow
local: true
grants: [workspace]
options:
  read: [-c --config]
cases:
  - {first: run|install-hooks|autoupdate, grants: [registry], strict: ask}
  - {first: try-repo, grants: [registry], decision: ask, code: package.unsupported,
     reason: it downloads hooks that nobody has reviewed}
  - {first: install|uninstall, grants: [hooks, registry], decision: ask,
     reason: "the user's own git will run these hooks, outside the sandbox. `pre-commit run` needs no approval"}
  - {first: init-templatedir, decision: deny, reason: the template for new repositories is the user's}
examples:
  allow: [pre-commit run --all-files]
  ask: [pre-commit try-repo https://example.com/hooks, pre-commit install]
  deny: [pre-commit init-templatedir t]
---
programs: [sphinx-build]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  text: [-b --builder, -M, -D --define, -A --html-define, -t --tag, -j --jobs]
  read: [-c --conf-dir]
  write: [-d --doctree-dir, -w --warning-file]
operands: [read, write, read...]
examples:
  allow: [sphinx-build -W -b html docs build/html]
  deny: [sphinx-build -M html docs ~/photos/site]
---
programs: [mkdocs]
decision: allow
grants: [workspace]
options:
  read: [-f --config-file]
  delete: [-d --site-dir] # A build empties it first.
cases:
  - {first: gh-deploy, decision: ask, reason: it publishes the site}
examples:
  allow: [mkdocs build --strict -d site, mkdocs serve]
  ask: [mkdocs gh-deploy]
  deny: [mkdocs build -d .]
---
programs: [django-admin, flask, uvicorn, gunicorn, hypercorn, daphne, fastapi, celery, alembic, streamlit, ipython, cython, cythonize, sphinx-apidoc, pydoc, pydoc3]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  list: [--env-file]
  text: [--root-path, --host, --port, --bind]
examples:
  allow: [uvicorn app:app --reload --env-file .env, flask --app app run, django-admin startproject site .]
  deny: [django-admin startproject site ~/photos]
---
programs: [jupyter, jupyter-lab, jupyter-notebook, jupyter-nbconvert, jupytext, papermill]
decision: allow
syntax: [exact]
grants: [workspace]
options:
  write: [--output, --output-dir]
  text: [--to, --port, --ip]
examples:
  allow: [jupyter nbconvert --execute --to html a.ipynb]
  deny: [jupyter nbconvert --output-dir ~/photos a.ipynb]
