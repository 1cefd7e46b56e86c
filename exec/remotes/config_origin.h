/* exec/remotes/config_origin.h: tells the repository's settings that the user made from those that commands
 * made. */
#ifndef SAFESH_EXEC_REMOTES_CONFIG_ORIGIN_H
#define SAFESH_EXEC_REMOTES_CONFIG_ORIGIN_H

#include "exec/execution.h"
#include "git/state.h"

/* Around every command; they do nothing unless it can write git's folders. */
MUST_CHECK bool config_origin_begin(const struct execution *execution, struct error *error);
/* What a failure or a crash leaves undone, the next command does. */
void config_origin_end(const struct execution *execution);

/* Adds the settings of the repository's own file to one list or the other. Only those that bear on remotes
 * are followed. */
MUST_CHECK bool config_origin_sort(struct arena *arena, const struct view *view,
                                   struct git_variables *by_user, struct git_variables *by_commands,
                                   struct error *error);

#endif
