/* cli/report/delivered.h: the part of the report that git and the journal know: commits, branches and files.
 */
#ifndef SAFESH_CLI_REPORT_DELIVERED_H
#define SAFESH_CLI_REPORT_DELIVERED_H

#include "cli/report/summary.h"
#include "run/builtins/reply.h"

/* One of the `refs` of a logged request. `before` and `after` may be NULL. */
struct logged_move {
    const char *git_dir, *name, *before, *after;
    const char *id;
    time_t time;  /* When the request started. */
    bool commits; /* The request was a `git commit`. */
};

struct ref_moves {
    VEC_FIELDS(struct logged_move); /* Newest first. */
};

/* Counts a row, and keeps it if there is room. Its strings must last. */
void delivered_add_row(struct arena *arena, struct report *report, enum topic topic, struct report_row row);
void delivered_add_refs(const struct reply *reply, const struct ref_moves *moves, struct report *report);
/* `first` is the period's first request, or NULL. */
MUST_CHECK bool delivered_add_files(const struct reply *reply, const char *first, struct report_query query,
                                    struct report *report, struct error *error);

#endif
