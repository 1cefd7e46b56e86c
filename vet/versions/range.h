/* vet/versions/range.h: the versions that a requirement admits, and the one that its package manager would
 * take.
 *
 * Each ecosystem spells and orders its versions in its own way. version.h reads them all into one form, a
 * list of numbers and a suffix, so that one comparison serves. range.c reads each ecosystem's requirements
 * into one form too: alternatives, each a list of bounds. A caret, a tilde or a wildcard becomes such bounds.
 *
 * select.c orders the releases in a range as the package manager would. Where an installer's own resolver has
 * chosen, the range is that one version. The selection serves the other installers, and `safesh vet`.
 *
 * Nothing here does I/O. */
#ifndef SAFESH_VET_VERSIONS_RANGE_H
#define SAFESH_VET_VERSIONS_RANGE_H

#include "vet/facts.h"
#include "vet/versions/version.h"

/* Which side of a bound a version may lie on. */
enum { SIDE_BELOW = 1, SIDE_AT = 2, SIDE_ABOVE = 4 };

struct bound {
    unsigned sides;
    struct package_version version;
    size_t prefix; /* If not 0, only this many numbers are compared: 1.2.9 is then at 1.2. */
};

struct bounds {
    VEC_FIELDS(struct bound);
};

struct range {
    enum ecosystem ecosystem;
    const char *tag;            /* npm's; the range has no choices then. */
    VEC(struct bounds) choices; /* A version must keep all the bounds of one. */
    bool newest;                /* No version was asked for. */
};

/* NULL and "" ask for the newest. */
MUST_CHECK bool range_parse(struct arena *arena, enum ecosystem ecosystem, const char *text,
                            struct range *range);
/* The versions with the same first number as `text`. None if that is no version. */
struct range range_of_series(struct arena *arena, enum ecosystem ecosystem, const char *text);
/* A pre-release is admitted only where the ecosystem takes it as readily as a release. */
bool range_admits(const struct range *range, const struct package_version *version);
/* Those of `versions` that a tool would keep for the package's range. None if that cannot be read. */
struct strings range_filter(struct arena *arena, const struct package *package,
                            const struct strings *versions);

struct release_list {
    VEC_FIELDS(struct release *);
};

/* The releases in range, with the package manager's pick first and yanked ones last. */
struct release_list range_select(struct arena *arena, const struct range *range,
                                 const struct package_facts *facts);

#endif
