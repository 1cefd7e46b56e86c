/* view/workspace.h: which folder is the workspace, and which folders never can be. */
#ifndef SAFESH_VIEW_WORKSPACE_H
#define SAFESH_VIEW_WORKSPACE_H

#include "view/regions.h"

/* What the user named: `option`, else SAFESH_WORKSPACE, else NULL. */
const char *workspace_named(const char *option);
/* Sets the view's workspace and state. With no name, takes the git work tree around the current folder. */
MUST_CHECK bool workspace_find(struct view_builder *builder, const char *named);

/* Refuses a writable `path` that holds, or lies in, safesh's state or configuration. */
MUST_CHECK bool workspace_spares_own(const struct view_builder *builder, const char *what, const char *path);
/* Whether a resolved path is the system's own, and so no place for a project. */
bool workspace_is_system_folder(const char *folder, const char *home);

#endif
