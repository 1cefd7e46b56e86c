/* vet/warnings.h: signs that a package may not be what it seems. None of them denies it. */
#ifndef SAFESH_VET_WARNINGS_H
#define SAFESH_VET_WARNINGS_H

#include "vet/facts.h"

/* Weekly downloads that only a package in real use reaches. */
enum { WIDELY_USED = 50000 };

struct warning {
    const char *text;
    bool needs_judgement; /* Stars cannot outweigh it: only a reviewer or the user can. */
};

struct warnings {
    VEC_FIELDS(struct warning);
};

struct warnings warnings_find(struct arena *arena, const struct package_facts *facts,
                              const struct release *release);

#endif
