/* view/clients.h: what agent clients add to the view: their skills, and the scripts that their hooks run. */
#ifndef SAFESH_VIEW_CLIENTS_H
#define SAFESH_VIEW_CLIENTS_H

#include "view/regions.h"

/* A path of data/clients.yaml, made absolute. NULL if it lies in the workspace and that is NULL. */
const char *client_path(struct arena *arena, const char *home, const char *workspace, const char *path);

/* Shows the user's skills and plugins, read-only. Needs every writable region. */
void clients_add_skills(struct view_builder *builder);

/* The scripts that the clients' hooks run outside the sandbox: absolute, or from the top of the work tree. */
struct strings clients_hook_scripts(const struct view_builder *builder);
/* The same for the text of one settings file, JSON or TOML. No I/O. */
void clients_scan_settings(struct arena *arena, const char *home, const char *text, bool is_toml,
                           struct strings *scripts);

#endif
