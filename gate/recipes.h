/* gate/recipes.h: reads a Makefile or a justfile just far enough to tell which recipes a target may run. It
 * expands no variable and follows no include. No I/O. */
#ifndef SAFESH_GATE_RECIPES_H
#define SAFESH_GATE_RECIPES_H

#include "base/vec.h"

/* The lines of the recipes of `targets`, of their prerequisites, and of the targets that those lines start.
 * With no target, the first rule runs. */
struct strings recipes_reached(struct arena *arena, const char *text, const struct strings *targets);
/* The name of the program that a line starts. A variable such as $(PSQL) is taken for the program psql. */
const char *recipe_program(struct arena *arena, const char *line);

#endif
