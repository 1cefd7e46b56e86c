/* run/history.h: a logged request together with what the journal knows of it. */
#ifndef SAFESH_HISTORY_H
#define SAFESH_HISTORY_H

#include "run/reply.h"

/* Start with `{.reply = reply}`. */
struct history {
    const struct reply *reply;
    cJSON *undone; /* By id, the undo that took each request back. */
};

/* A copy of the log's record, with `undo` and `undone_by` if they apply. Records must come newest first. */
cJSON *history_record(struct arena *arena, struct history *history, const cJSON *logged);
/* A record as one line. */
const char *history_line(struct arena *arena, const cJSON *record);

#endif
