/* gate/recipes.h: reads a Makefile, a justfile or a Taskfile just far enough to tell what a target may run.
 * It follows no include and evaluates no function or condition. No I/O. */
#ifndef SAFESH_GATE_RECIPES_H
#define SAFESH_GATE_RECIPES_H

#include "base/vec.h"

struct recipes {
    struct strings lines;
    VEC(struct recipe_variable) variables;
};

struct recipe_command {
    struct strings words;   /* At least the program. */
    struct strings folders; /* Each `cd` before it on its line. */
};

struct recipe_commands {
    VEC_FIELDS(struct recipe_command);
};

/* The recipes of `targets`, of their prerequisites, and of the targets that those start. With no target, the
 * first rule runs, or the task `default`. */
struct recipes recipes_reached(struct arena *arena, const char *text, bool is_yaml,
                               const struct strings *targets);
/* Up to `limit` of their simple commands, with the file's own variables filled in. */
struct recipe_commands recipes_commands(struct arena *arena, const struct recipes *recipes, size_t limit);
/* The name of the program that a line starts. A variable such as $(PSQL) is taken for the program psql. */
const char *recipe_program(struct arena *arena, const char *line);

#endif
