/* store/packages.h: the packages approved in a workspace. docs/reference/formats.md has the format. */
#ifndef SAFESH_STORE_PACKAGES_H
#define SAFESH_STORE_PACKAGES_H

#include "base/json.h"

/* Weakest first. */
enum approver { APPROVER_NONE, APPROVER_REVIEW, APPROVER_USER };

struct approved_package {
    const char *label, *version; /* ECOSYSTEM:NAME, and the version that was reviewed, if one was. */
    enum approver by;
};

/* `state` is the workspace's state folder. A missing or damaged file approves nothing. NULL on failure. */
MUST_CHECK cJSON *packages_load(struct arena *arena, const char *state, struct error *error);
enum approver packages_approver(const cJSON *loaded, const char *label);
/* `id` is the request that first uses it. */
MUST_CHECK bool packages_add(const char *state, const struct approved_package *package, const char *id,
                             struct error *error);

#endif
