/* run/output/mask.h: keeps secret values out of what a command shows: its streams, the files that it
 * reads, and the messages and records about it. */
#ifndef SAFESH_RUN_OUTPUT_MASK_H
#define SAFESH_RUN_OUTPUT_MASK_H

#include "run/types.h"

/* A sink in front of `next`. It holds back an end that may be the start of a value. */
struct sink mask_stream_open(struct arena *arena, const struct run *run, struct sink next);
/* Passes on what was held back. Does nothing to another kind of sink. */
void mask_stream_finish(struct sink sink);

/* Once the run has a verdict: learns the registries' passwords and tokens that commands are given. */
void mask_logins(struct arena *arena, const struct run *run);
/* Adds to `plan` a masked copy of each secret file that the run's verdict asks for. */
void mask_files(struct arena *arena, const struct run *run, struct plan *plan);

/* Masks every string in a record of the run that is about to be stored. */
void mask_record(struct arena *arena, const struct run *run, cJSON *record);
/* Masks what safesh itself will say of a run that is over, or was refused. */
void mask_messages(struct arena *arena, struct run *run);

/* The same for requests that are stored to be run later, and the way back. */
void mask_seal(struct arena *arena, const struct session *session, cJSON *record);
MUST_CHECK bool mask_unseal(struct arena *arena, const struct session *session, cJSON *record,
                            struct error *error);

/* For a file tool: turns each mask in `*text` into its value, which the file's `present` text must hold. So a
 * value is neither lost nor moved to another file. */
MUST_CHECK bool mask_restore(struct arena *arena, struct secrets *secrets, const char *present,
                             const char **text, struct error *error);

#endif
