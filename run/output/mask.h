/* run/output/mask.h: keeps secret values out of what a command shows: its streams, and the files that it
 * reads. */
#ifndef SAFESH_RUN_OUTPUT_MASK_H
#define SAFESH_RUN_OUTPUT_MASK_H

#include "run/types.h"

/* A sink in front of `next`. It holds back an end that may be the start of a value. */
struct sink mask_stream_open(struct arena *arena, const struct run *run, struct sink next);
/* Passes on what was held back. Does nothing to another kind of sink. */
void mask_stream_finish(struct sink sink);

/* Adds to `plan` a masked copy of each secret file that the run's verdict asks for. */
void mask_files(struct arena *arena, const struct run *run, struct plan *plan);

/* Masks every string in a record of the run that is about to be stored. */
void mask_record(struct arena *arena, const struct run *run, cJSON *record);

/* For a file tool: turns each mask in `*text` into its value, which the file's `present` text must hold. So a
 * value is neither lost nor moved to another file. */
MUST_CHECK bool mask_restore(struct arena *arena, struct secrets *secrets, const char *present,
                             const char **text, struct error *error);

#endif
