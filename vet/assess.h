/* vet/assess.h: the review of one package.
 *
 * It runs in safesh-vet, a program of its own, because libcurl is slow to load. run/packages/ starts it
 * outside the sandbox, with one ECOSYSTEM:NAME[@RANGE], and reads one line of JSON.
 *
 *   1. sources/ fetches the facts from the registry, deps.dev, GitHub and OSV, through a cache on disk.
 *   2. versions/ picks the release that the range stands for.
 *   3. warnings.c looks for signs of a look-alike name, borrowed stars or text aimed at a model.
 *   4. policy.c denies on a bad fact, and asks when a needed one is missing. No reviewer can overrule that.
 *   5. The reviewer, a separate model, decides what is left. With none, policy.c demands more of the facts.
 *
 * Every text in the facts comes from a stranger. The reviewer gets it only as quoted JSON, and nothing but a
 * plain approval on the last line of its answer allows. A fact that was not fetched is zero, and allows
 * nothing. */
#ifndef SAFESH_VET_ASSESS_H
#define SAFESH_VET_ASSESS_H

#include "vet/policy.h"

struct assessment {
    struct candidate candidate;
    struct finding finding;
    const char *use; /* A name@version to install instead, which needs a review of its own; or NULL. */
};

enum assessment_scope {
    ASSESS_RELEASE,
    ASSESS_NAME, /* Only what holds for every version. The reviewer is not asked, and `allow` installs
                    nothing. */
};

/* `project` tells the reviewer what the package is wanted for, and may be NULL. Progress goes to stderr. */
struct assessment assess(struct arena *arena, const struct config *config, const struct package *package,
                         enum assessment_scope scope, const char *project);

#endif
