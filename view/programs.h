/* view/programs.h: finds the programs that safesh itself runs on the host. */
#ifndef SAFESH_VIEW_PROGRAMS_H
#define SAFESH_VIEW_PROGRAMS_H

#include "view/view.h"

/* The first `name` on the view's trusted_path that no command can replace, or NULL. A symlink is not
 * resolved, since a version manager's shim goes by its own name. */
const char *view_find_program(struct arena *arena, const struct view *view, const char *name);
/* PATH=..., for such a program's environment. */
const char *view_trusted_path_variable(struct arena *arena, const struct view *view);

#endif
