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
