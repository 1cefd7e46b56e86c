/* store/audit.h: a workspace's append-only log of requests. docs/reference/formats.md has the format. */
#ifndef SAFESH_STORE_AUDIT_H
#define SAFESH_STORE_AUDIT_H

#include "base/json.h"

/* `state` is the workspace's state folder. A record is written whole or not at all. */

/* Records a request under the next id, which it returns; NULL on failure. */
MUST_CHECK const char *audit_begin(struct arena *arena, const char *state, const cJSON *fields,
                                   struct error *error);
/* Records how request `id` ended. */
MUST_CHECK bool audit_end(const char *state, const char *id, const cJSON *fields, struct error *error);
/* Records the user's answer to request `id`. */
MUST_CHECK bool audit_answer(const char *state, const char *id, const cJSON *fields, struct error *error);

/* `entry` is an answer, or a request with the fields of its end, if it has one. It lasts for the call. */
typedef void audit_visitor(void *context, const cJSON *entry);
/* Visits up to `count` entries, newest first. Changes nothing on disk. */
MUST_CHECK bool audit_recent(const char *state, uint64_t count, audit_visitor *visit, void *context,
                             struct error *error);
/* The same, back to request `id`. */
MUST_CHECK bool audit_back_to(const char *state, const char *id, audit_visitor *visit, void *context,
                              struct error *error);

bool audit_is_id(const char *string);

/* Opens the log for reading, as to sync it. Negative on failure. */
MUST_CHECK int audit_open(const char *state);

#endif
