/* tests/gate/expansion.h: expands lines in a small view of the fixture, with no rule involved. */
#ifndef SAFESH_TESTS_GATE_EXPANSION_H
#define SAFESH_TESTS_GATE_EXPANSION_H

#include "gate/expand.h"
#include "parser/parser.h"

/* `folder` is the workspace and the current folder. The fixture's `private` folder is seen at /private. */
struct check_context expansion_context(struct arena *arena, const char *folder, const char *home,
                                       enum profile profile);
struct args expansion_args(struct check_context *context, const struct command *command);

#endif
