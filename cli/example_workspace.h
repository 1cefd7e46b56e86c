/* cli/example_workspace.h: a scratch home and workspace to judge in, so that an example means the same
 * anywhere. */
#ifndef SAFESH_CLI_EXAMPLE_WORKSPACE_H
#define SAFESH_CLI_EXAMPLE_WORKSPACE_H

#include "run/session.h"

/* The session has the rules in `rules_folder` and default settings. Its folders are removed with `arena`.
 * Points this process's HOME at the scratch one, since git reads its settings from there. */
MUST_CHECK bool example_workspace_open(struct arena *arena, const char *rules_folder, struct session *session,
                                       struct error *error);

#endif
