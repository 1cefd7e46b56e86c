/* validators/packages/lock_read.h: which versions of one package a lock file holds, from its text. No I/O. */
#ifndef SAFESH_VALIDATORS_PACKAGES_LOCK_READ_H
#define SAFESH_VALIDATORS_PACKAGES_LOCK_READ_H

#include "config/package_name.h"

struct lock_search;

struct lock_format {
    const char *name;
    void (*read)(struct lock_search *search, const char *text);
    bool decoded; /* TOML: the reader takes what `facts->decode` makes of it. */
};

/* Ends with a NULL name. */
extern const struct lock_format lock_formats[];

/* Each is given once, and passes package_is_version. `text` is as manifest_text gives it. */
struct strings lock_versions(struct arena *arena, const struct lock_format *format, const char *text,
                             const struct package *package);

#endif
