/* view/access.h: what the agent can ask the user for with `safesh request`, and what it never can. */
#ifndef SAFESH_VIEW_ACCESS_H
#define SAFESH_VIEW_ACCESS_H

#include "view/view.h"

enum access_kind { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE, ACCESS_HOST, ACCESS_PORT, ACCESS_LOGIN };

struct access {
    enum access_kind kind;
    const char *target; /* An absolute path, a host or a port. */
};

struct accesses {
    VEC_FIELDS(struct access);
};

/* By the name of its option, without the dashes. ACCESS_NONE for any other. */
enum access_kind access_kind_named(const char *name);
const char *access_kind_name(enum access_kind kind);
bool access_is_path(enum access_kind kind);

/* Why it cannot be requested, or NULL. Gives the target its one spelling: a path has its symlinks resolved.
 */
const char *access_objection(struct arena *arena, const struct config *config, const struct view *view,
                             struct access *access);
bool access_is_granted(const struct config *config, const struct view *view, struct access access);
/* Adds it to the settings. A path takes effect in the next view that is built from them. */
void access_grant(struct arena *arena, struct config *config, struct access access);

/* What the user would allow, as a phrase. */
const char *access_describe(struct arena *arena, struct access access);
/* The command that requests it. */
const char *access_command(struct arena *arena, struct access access);
/* For a refusal: the request that would lift it, or else that only the user's own option can. `path` is
 * resolved, and need not exist. */
const char *access_advice(struct arena *arena, const struct config *config, const struct view *view,
                          enum access_kind kind, const char *path);

#endif
