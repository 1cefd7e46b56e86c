/* vet/versions/version.h: each ecosystem's versions, read into one form that sorts as the ecosystem does. */
#ifndef SAFESH_VET_VERSIONS_VERSION_H
#define SAFESH_VET_VERSIONS_VERSION_H

#include "config/package_name.h"

#include <stdint.h>

/* Sorts by rank, then word, then number. A version that has run out of parts goes on with zeroed ones. */
struct version_part {
    int rank;
    uint64_t number;
    const char *word;
};

struct package_version {
    uint64_t epoch;
    VEC(uint64_t) numbers;           /* The 1.2.3 at the front. */
    VEC(struct version_part) suffix; /* Whatever else decides the order. */
    bool prerelease, postrelease;
};

/* On false, `version` has what could be read. */
MUST_CHECK bool version_parse(struct arena *arena, enum ecosystem ecosystem, const char *text,
                              struct package_version *version);
/* Reads the dotted numbers at `*text` and moves past them. False if one is too large. */
MUST_CHECK bool version_read_numbers(struct arena *arena, const char **text, struct package_version *version);
/* Zero past the last. */
uint64_t version_number(const struct package_version *version, size_t index);

/* Both give -1, 0 or 1. The second leaves out the suffix. */
int version_compare(const struct package_version *left, const struct package_version *right);
int version_compare_numbers(const struct package_version *left, const struct package_version *right);

#endif
