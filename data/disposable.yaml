# What a build or an install can make again. The names of all disposable folders are the setting paths.disposable.

# The disposable folders that only their tool writes to. So is any that holds a CACHEDIR.TAG.
caches: !words [node_modules, .venv, __pycache__, .pytest_cache, .mypy_cache, .ruff_cache, .parcel-cache]

# A compiler's output, and the endings of the source that would lie beside it.
compiled:
  - {output: .o, sources: [.c, .cc, .cpp, .cxx, .s, .S, .f90, .m]}
  - {output: .class, sources: [.java, .kt]}
  - {output: .pyc, sources: [.py]}
