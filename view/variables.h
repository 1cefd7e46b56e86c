/* view/variables.h: the variables that the user's shell has set up for this project. */
#ifndef SAFESH_VIEW_VARIABLES_H
#define SAFESH_VIEW_VARIABLES_H

#include "base/text.h"
#include "view/regions.h"

/* Sets the view's project_env and withheld_env, and shows the folders on the search paths. */
void variables_add(struct view_builder *builder);
/* Adds the names that this reads, for a client that passes on only those that it is told of. */
void variables_list_read(struct arena *arena, struct strings *names);

/* direnv and mise note what they have changed in a variable of their own: base64 of zlib of JSON or
 * MessagePack. Empty if `note` is NULL or damaged. */
struct text variables_unpack(struct arena *arena, const char *note);
/* Whether an unpacked note has a key called `name`. */
bool variables_noted(const struct text *note, const char *name);

#endif
