/* vet/warnings.h: signs that a package may not be what it seems. None of them denies it. */
#ifndef SAFESH_VET_WARNINGS_H
#define SAFESH_VET_WARNINGS_H

#include "vet/facts.h"

/* What only a package in real use reaches: downloads in a week, or dependents. */
enum { WIDELY_USED = 50000, WIDELY_DEPENDED_ON = 250 };

struct warning {
    const char *text;
    bool needs_judgement; /* Stars cannot outweigh it: only a reviewer or the user can. */
};

struct warnings {
    VEC_FIELDS(struct warning);
};

/* `release` may be NULL. `years` is the package's age. */
struct warnings warnings_find(struct arena *arena, const struct package_facts *facts,
                              const struct release *release, uint64_t years);

bool package_is_widely_used(const struct package_facts *facts);
/* Widely used, or one of data/popular-packages.yaml. */
bool package_is_well_known(const struct package_facts *facts);

#endif
