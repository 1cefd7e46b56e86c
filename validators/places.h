/* validators/places.h: what may be done at a resolved path, by the place where it lies. */
#ifndef SAFESH_VALIDATORS_PLACES_H
#define SAFESH_VALIDATORS_PLACES_H

#include "validators/context.h"
#include "view/resolve.h"

/* Each may deny. `typed` is the path as the command spells it. */
void place_read(struct check_context *context, const char *typed, const struct resolved *at);
void place_write(struct check_context *context, const char *typed, const struct resolved *at);
/* Deleting or renaming away, which takes along all that lies below. */
void place_remove(struct check_context *context, const char *typed, const struct resolved *at,
                  enum role role);

/* Whether a change there needs GRANT_WORKSPACE. */
bool place_needs_workspace(const struct region *region);
bool place_is_protected(const struct region *region);

#endif
