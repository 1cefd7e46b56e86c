/* mcp/substitute.h: puts one piece of text in place of another that occurs exactly once. */
#ifndef SAFESH_MCP_SUBSTITUTE_H
#define SAFESH_MCP_SUBSTITUTE_H

#include "base/error.h"
#include "base/text.h"

struct substitution {
    const char *text;
    size_t line; /* Where `old` began. */
};

/* Where `content` has CRLF, an LF in `old` and `new` stands for that. */
MUST_CHECK bool substitute(struct arena *arena, const char *content, const char *old, const char *new,
                           struct substitution *made, struct error *error);

#endif
