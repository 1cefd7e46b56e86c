/* vet/assess.h: one package's review: fetches the facts, applies the policy and asks the reviewer. */
#ifndef SAFESH_VET_ASSESS_H
#define SAFESH_VET_ASSESS_H

#include "vet/policy.h"

struct assessment {
    struct dossier dossier;
    struct finding finding;
    const char *use; /* A name@version to install instead, which needs a review of its own; or NULL. */
};

/* `project` tells the reviewer what the package is wanted for, and may be NULL. Progress goes to stderr. */
struct assessment assess(struct arena *arena, const struct config *config, const struct package *package,
                         const char *project);

#endif
