/* cli/report/scan.h: the inside of report_gather, for the files that make it up. */
#ifndef SAFESH_CLI_REPORT_SCAN_H
#define SAFESH_CLI_REPORT_SCAN_H

#include "base/table.h"
#include "cli/report/summary.h"
#include "run/builtins/timeline.h"

enum { SUBJECT_BYTES = 200 };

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

struct report_scan {
    struct arena *arena;
    struct report *report;
    struct timeline timeline;
    uint64_t first_id;
    bool changed_later; /* A request after the current one changed files. */
    struct ref_moves moves;
    struct table restored;  /* What later undos brought back: by path and size. */
    struct table groups;    /* A row's number in its section, from 1. */
    struct table followups; /* An enum followup, by request id. */
    struct table passes;    /* Commands that passed after the current request. */
};

/* In summary.c. */

/* Rows of one topic with the same `group` become one. */
void scan_add_row(struct report_scan *scan, enum topic topic, const char *group, struct report_row row);
/* From the command, if the record is too old to have it. */
struct strings scan_argv_of(struct arena *arena, const cJSON *record);
const char *scan_shorten(struct arena *arena, const char *string, size_t limit);

/* In losses.c. */

void losses_add(struct arena *arena, struct report_scan *scan, const cJSON *logged, struct report_row row);
/* Adds the first few names to a deletion's row. That reads its entry, so call it only for rows that show. */
void losses_name_deleted(const struct reply *reply, struct report_row *row);

/* In delivered.c. */

/* Notes, pushes and pull requests. It also collects the moves of refs. */
void delivered_add_logged(struct arena *arena, struct report_scan *scan, const cJSON *record,
                          struct report_row row);
void delivered_add_refs(const struct reply *reply, const struct ref_moves *moves, struct report *report);
/* `first` is the period's first request, or NULL. */
MUST_CHECK bool delivered_add_files(const struct reply *reply, const char *first, struct report_query query,
                                    struct report *report, struct error *error);

#endif
