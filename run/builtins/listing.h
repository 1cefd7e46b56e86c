/* run/builtins/listing.h: a list of paths with what happens to each, kept short enough to read. */
#ifndef SAFESH_RUN_BUILTINS_LISTING_H
#define SAFESH_RUN_BUILTINS_LISTING_H

#include "run/builtins/reply.h"

enum { LISTING_MAX_ROWS = 40 };

struct row {
    const char *action, *path;
    const char *why;  /* May be NULL, as may `diff`. */
    const char *diff; /* Lines that are safe to show. */
    bool minor;       /* In git's or a disposable folder: listed last, and as text only counted. */
};

struct listing {
    VEC_FIELDS(struct row);
};

bool listing_is_minor(const struct reply *reply, const char *path, bool disposable);
/* How many rows this reply shows. */
size_t listing_limit(const struct reply *reply);
void listing_print(const struct reply *reply, const struct listing *listing);
/* Adds the array `name`, and `NAME_left_out` if it is not whole. */
void listing_add_json(const struct reply *reply, const struct listing *listing, cJSON *object,
                      const char *name);

#endif
