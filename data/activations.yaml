# Lines that set a shell up for a toolchain, and what stands for them in steps (steps/activation.c).
# A row is for `eval "$(PROGRAM ... WORD ...)"`, or for `source` of a path that ends in `file`.
#   on-path  if a folder on the sandbox's PATH has this in its name, the toolchain is active already
#   wrapper  otherwise this runs each later command as the line would have
# A row with neither changes nothing that a command sees. Nor does a program that is not installed.
activations:
  - {program: mise, words: !words [activate, env], on-path: /mise/, wrapper: mise exec --}
  - {program: direnv, words: export, wrapper: direnv exec .}
  - {program: direnv, words: hook} # It acts at prompts.
  - {program: pixi, words: shell-hook, wrapper: pixi run}
  - {program: opam, words: env, on-path: /.opam/, wrapper: opam exec --}
  - {program: pyenv, words: init, on-path: pyenv/shims}
  - {program: pyenv, words: virtualenv-init} # It acts at prompts.
  - {program: rbenv, words: init, on-path: rbenv/shims}
  - {program: nodenv, words: init, on-path: nodenv/shims}
  - {program: fnm, words: env, on-path: fnm}
  - {program: brew, words: shellenv, on-path: brew/bin}
  - {file: /.cargo/env, on-path: /.cargo/bin}
  - {file: /.nvm/nvm.sh, on-path: /.nvm/versions/}
  - {file: /.asdf/asdf.sh, on-path: /.asdf/shims}
