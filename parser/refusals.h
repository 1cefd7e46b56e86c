/* parser/refusals.h: the code and the words for each thing that the grammar leaves out. */
#ifndef SAFESH_PARSER_REFUSALS_H
#define SAFESH_PARSER_REFUSALS_H

#include "lexer/lexer.h"

struct syntax_cause {
    const char *code, *reason;
};

/* Any operator has one, for when the parser does not take it. */
struct syntax_cause cause_of_operator(enum token_kind kind);
struct syntax_cause cause_of_mark(enum mark_kind kind);

#endif
