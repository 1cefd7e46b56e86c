/* store/approvals.h: the questions put to the user, and the answers. docs/reference/formats.md has the
 * format. */
#ifndef SAFESH_STORE_APPROVALS_H
#define SAFESH_STORE_APPROVALS_H

#include "base/json.h"

#define APPROVAL_EVERYWHERE "everywhere"

enum approval_status { APPROVAL_NONE, APPROVAL_PENDING, APPROVAL_REJECTED, APPROVAL_ONCE, APPROVAL_ALWAYS };

/* About one request or, with no `command`, about a program. Every string but `request` is safe to show. */
struct approval {
    const char *command, *cwd, *input; /* Quoted without loss. Together they identify a request. */
    const char *packages;              /* Its unrecognised packages, if any. They are part of its identity. */
    const char *meaning;               /* What its words stood for then, or NULL. Part of its identity. */
    const char *program;               /* The unknown program that is asked about, or NULL. */
    const char *grant, *target; /* What `safesh request` asks for, which alone identifies it. Or NULL. */
    const char *request;        /* As it was sent, in JSON, for `approve --run`. Or NULL. */
    const char *scope;          /* APPROVAL_EVERYWHERE, or NULL for one workspace. */
    enum approval_status status;
    const char *id, *time, *code, *reason;
};

struct approvals {
    VEC_FIELDS(struct approval);
};

const char *approval_status_name(enum approval_status status);
cJSON *approval_json(struct arena *arena, const struct approval *approval);

/* `state` is the workspace's state folder. Its parent holds the programs that are approved everywhere, in the
 * same way. Reading needs no lock. */

/* False if nothing was ever asked. */
bool approvals_exist(const char *state);
/* What is stored about the same request or program as `subject`, or APPROVAL_NONE. Reads one file. */
MUST_CHECK bool approvals_find(struct arena *arena, const char *state, const struct approval *subject,
                               struct approval *found, struct error *error);
/* Oldest first. */
MUST_CHECK bool approvals_all(struct arena *arena, const char *state, struct approvals *all,
                              struct error *error);
/* Those that wait for an answer, oldest first. */
MUST_CHECK bool approvals_pending(struct arena *arena, const char *state, struct approvals *pending,
                                  struct error *error);
/* Only those of `safesh request`. With none, it costs one system call. */
MUST_CHECK bool approvals_of_grants(struct arena *arena, const char *state, struct approvals *grants,
                                    struct error *error);

/* To be held from reading an entry to changing it. Closing gives it up. Negative on failure. */
MUST_CHECK int approvals_lock(const char *state, struct error *error);
MUST_CHECK bool approvals_save(const char *state, const struct approval *approval, struct error *error);
MUST_CHECK bool approvals_remove(const char *state, const struct approval *approval, struct error *error);

#endif
