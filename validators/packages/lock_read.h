/* validators/packages/lock_read.h: the packages in a lock file or a resolver's report, from its text. No I/O.
 */
#ifndef SAFESH_VALIDATORS_PACKAGES_LOCK_READ_H
#define SAFESH_VALIDATORS_PACKAGES_LOCK_READ_H

#include "config/package_name.h"

struct lock_entry {
    const char *name;    /* From package_name. */
    const char *listed;  /* As the file spells it. */
    const char *version; /* It passes package_is_version. */
    bool direct;         /* False also where the format does not tell. */
};

/* Only packages from a registry. One may be listed more than once. */
struct lock {
    struct arena *arena;
    enum ecosystem ecosystem;
    VEC_FIELDS(struct lock_entry);
    struct strings own; /* In go.mod: the module itself, and those that it replaces. */
};

/* A row of data/package-managers.yaml. */
struct lock_format {
    const char *name;
    bool (*read)(struct lock *lock, const char *text);
    enum ecosystem ecosystem;
    bool decoded; /* TOML: the reader takes what `facts->decode` makes of it. */
    bool report;  /* It lists only what would be installed, and no project keeps one. */
    bool printed; /* It is the tool's output, and no file. */
};

/* Ends with a NULL name. */
extern const struct lock_format lock_formats[];
const struct lock_format *lock_format_named(const char *name);

/* `text` is as manifest_text gives it. False if it is not of that format. */
MUST_CHECK bool lock_parse(struct arena *arena, const struct lock_format *format, const char *text,
                           struct lock *lock);
/* The entries of that name. To Go, those of the module that holds that path. */
struct lock lock_find(const struct lock *lock, const char *name);

#endif
