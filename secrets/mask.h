/* secrets/mask.h: replaces known values in text and in streams. No I/O.
 *
 * A value's mask is `[secret:` with six hex digits of its hash and `]`. So equal values can be told from
 * different ones, and a mask that comes back in an edit can be turned into its value again. */
#ifndef SAFESH_SECRETS_MASK_H
#define SAFESH_SECRETS_MASK_H

#include "base/text.h"
#include "base/vec.h"

#define MASK_PREFIX "[secret:"
enum { MASK_BYTES = sizeof MASK_PREFIX "123abc]" - 1 };

struct masker;

struct masker *masker_open(struct arena *arena);
/* Copies a value of at least VALUE_MIN_BYTES. */
void masker_add(struct masker *masker, const char *bytes);
bool masker_is_empty(const struct masker *masker);

/* Adds the masked form of `bytes` to `out`, and returns how many of them that covers. Unless they are the
 * `last` of their stream, it stops before an end that may be the start of a value. */
size_t masker_apply(const struct masker *masker, const char *bytes, size_t length, bool last,
                    struct text *out);
/* Whether masker_apply would pass all of `bytes` on as they are. */
bool masker_passes(const struct masker *masker, const char *bytes, size_t length);

/* The first text in `string` that has the form of a mask, or NULL. */
const char *mask_find(const char *string);
/* The value behind what mask_find found, or NULL. */
const char *masker_value(const struct masker *masker, const char *mask);

#endif
