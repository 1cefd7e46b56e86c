/* run/builtins/timeline.h: a logged request together with what the journal knows of it. */
#ifndef SAFESH_RUN_BUILTINS_TIMELINE_H
#define SAFESH_RUN_BUILTINS_TIMELINE_H

#include "run/builtins/reply.h"

/* Start with `{.reply = reply}`. */
struct timeline {
    const struct reply *reply;
    cJSON *undone; /* By id, the undo that took each request back. */
};

/* A copy of the log's record, with `undo` and `undone_by` if they apply. Records must come newest first. */
cJSON *timeline_record(struct arena *arena, struct timeline *timeline, const cJSON *logged);
/* A stored time as people read it, in their own zone. */
const char *timeline_time(struct arena *arena, const char *stamp);
/* A record as one line. */
const char *timeline_line(struct arena *arena, const cJSON *record);

#endif
