/* config/package_name.h: a package's name, as settings, commands and the review all spell it. */
#ifndef SAFESH_CONFIG_PACKAGE_NAME_H
#define SAFESH_CONFIG_PACKAGE_NAME_H

#include "base/error.h"
#include "base/vec.h"

enum ecosystem {
    ECOSYSTEM_NPM,
    ECOSYSTEM_PYPI,
    ECOSYSTEM_CARGO,
    ECOSYSTEM_GO,
    ECOSYSTEM_RUBYGEMS,
    ECOSYSTEM_MAVEN,
    ECOSYSTEM_COUNT
};

/* By ecosystem, then NULL. */
extern const char *const ecosystem_names[];

struct package {
    enum ecosystem ecosystem;
    const char *name;  /* From package_name. Maven's is group:artifact. */
    const char *range; /* A version, range or tag as the ecosystem writes it, or NULL for the newest. */
};

struct packages {
    VEC_FIELDS(struct package);
};

/* The one spelling of `name` that its registry takes for all of them. NULL if no package can be called so. */
const char *package_name(struct arena *arena, enum ecosystem ecosystem, const char *name);
/* Reads ECOSYSTEM:NAME[@VERSION]. */
MUST_CHECK bool package_parse(struct arena *arena, const char *text, struct package *package,
                              struct error *error);
/* ECOSYSTEM:NAME. */
const char *package_label(struct arena *arena, const struct package *package);
/* ECOSYSTEM:NAME[@RANGE]. */
const char *package_with_range(struct arena *arena, const struct package *package);
/* The range counts too. */
bool package_equals(const struct package *left, const struct package *right);
/* Whether `text` can stand in a URL or a command as one version and nothing else. */
bool package_is_version(const char *text);

/* An entry for a list: a label, or the start of one and then `*`. NULL if `text` is neither. */
const char *package_pattern(struct arena *arena, const char *text);
/* `list` holds what package_pattern gives. A Go module's entry covers the paths below it. */
bool package_is_listed(const struct strings *list, const struct package *package);

#endif
