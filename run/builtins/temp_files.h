/* run/builtins/temp_files.h: expires the files that safesh leaves beside the journal: reviews, decoded
 * manifests, long outputs, and the files that stand in for pipes. */
#ifndef SAFESH_RUN_BUILTINS_TEMP_FILES_H
#define SAFESH_RUN_BUILTINS_TEMP_FILES_H

#include "run/types.h"

/* Removes those last written `seconds` ago or more, and counts them. */
uint64_t temp_files_expire(const char *state, uint64_t seconds);
/* The same at undo.keep_days, if that was last done over a day ago. Otherwise it costs one stat. */
void temp_files_expire_daily(const struct session *session);

#endif
