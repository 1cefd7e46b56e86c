/* gate/runners.h: looks into what make, just, task and `npm run` would run. */
#ifndef SAFESH_GATE_RUNNERS_H
#define SAFESH_GATE_RUNNERS_H

#include "gate/commands.h"
#include "gate/recipes.h"

/* The scripts of package.json that the command names. */
struct strings runner_scripts(const struct check_context *context, const struct judged *command);
/* The recipes that the command's targets reach. None if the file has over `limit` bytes. */
struct recipes runner_recipes(const struct check_context *context, const struct judged *command,
                              size_t limit);

/* make shares its registry grant with its recipes. So if one runs an installer, what is new in that
 * installer's manifests is added to the context's packages. Names in a recipe itself are the project's
 * choice. */
void runners_add_packages(struct check_context *context, struct rulebook *rulebook,
                          const struct judged_commands *commands);

#endif
