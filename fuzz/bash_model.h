/* fuzz/bash_model.h: how bash reads one simple command, for a target that may not ask bash itself.
 * It shares no code with lexer/ or parser/. tests/gate/test_bash.c compares it with the installed bash. */
#ifndef SAFESH_FUZZ_BASH_MODEL_H
#define SAFESH_FUZZ_BASH_MODEL_H

#include "base/vec.h"

struct bash_word {
    const char *text;    /* Without quotes, and with the home folder in place. An assignment is NAME=value. */
    const char *pattern; /* With `~` as typed and quoted wildcards escaped. NULL unless bash would glob. */
};

struct bash_redirection {
    int fd;
    const char *sign; /* <, <<<, >, >> or >& */
    struct bash_word target;
};

struct bash_command {
    VEC(struct bash_word) assignments, words;
    VEC(struct bash_redirection) redirections;
};

/* False if bash may do more with `line` than remove quotes, put `home` for `~`, glob, redirect and run one
 * program. As in docs/reference/grammar.md, `time` is a program. */
bool bash_read(struct arena *arena, const char *line, const char *home, struct bash_command *command);

#endif
