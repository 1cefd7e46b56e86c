/* git/hooks.h: where a repository's hooks may be.
 *
 * This reads the settings files itself, since asking git would add a process to every commit and every
 * write. It need not be exact: it gives every folder that any file names, whichever of them git then takes.
 */
#ifndef SAFESH_GIT_HOOKS_H
#define SAFESH_GIT_HOOKS_H

#include "git/config_file.h"
#include "view/view.h"

/* The system's, the user's and, unless it is NULL, `git_dir`'s settings, with all that they include. */
struct git_variables git_candidate_settings(struct arena *arena, const struct view *view,
                                            const char *git_dir);
/* The file that `setting` includes, whatever its condition. NULL for any other setting. */
const char *git_included_file(struct arena *arena, const struct view *view,
                              const struct git_variable *setting);

/* Each core.hooksPath among `settings`, as an absolute path. A relative one starts at the work tree `top`,
 * and is left out if that is NULL. */
struct strings git_hook_folders(struct arena *arena, const struct view *view,
                                const struct git_variables *settings, const char *top);

/* Whether git runs a file of this name in a folder of hooks. */
bool git_is_hook_name(const char *name);
/* The paths of the hooks in `folder`. */
struct strings git_hooks_in(struct arena *arena, const char *folder);

#endif
