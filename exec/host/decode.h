/* exec/host/decode.h: has safesh-decode turn TOML and XML into JSON, and caches the answers. */
#ifndef SAFESH_EXEC_HOST_DECODE_H
#define SAFESH_EXEC_HOST_DECODE_H

#include "base/vec.h"

/* The cache, in the state folder. */
#define DECODE_FOLDER "decoded-1"

/* For each document, one line of JSON: {"tree": ...} or {"error": ...}. A NULL `state` bypasses the cache.
 * Writes nothing: new answers stay in memory until decode_save. */
struct strings decode_documents(struct arena *arena, const char *state, const struct strings *documents);
/* A failure costs only time. */
void decode_save(const char *state);

#endif
