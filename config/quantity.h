/* config/quantity.h: sizes, durations and counts as people write them. */
#ifndef SAFESH_CONFIG_QUANTITY_H
#define SAFESH_CONFIG_QUANTITY_H

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>

enum quantity_kind { QUANTITY_COUNT, QUANTITY_SECONDS, QUANTITY_BYTES };

/* Gives at least 1. Counts and seconds fit an int, and bytes stay exact in a double. The error continues
 * a sentence that starts with the setting's name: "must be ...". */
MUST_CHECK bool quantity_parse(enum quantity_kind kind, const char *text, uint64_t *value,
                               struct error *error);
/* In the largest unit that keeps it exact. */
const char *quantity_format(struct arena *arena, enum quantity_kind kind, uint64_t value);

struct size_text {
    char text[32];
};

/* As the configuration spells it, to four digits. */
struct size_text quantity_size(uint64_t bytes);

#endif
