/* run/packages/vet_result.h: what safesh-vet says of one package, checked before it counts. */
#ifndef SAFESH_RUN_PACKAGES_VET_RESULT_H
#define SAFESH_RUN_PACKAGES_VET_RESULT_H

#include "base/finding.h"
#include "base/json.h"
#include "config/package_name.h"

struct review {
    struct package package;
    struct finding finding;
    const char *version; /* Set if it allows, unless the user decided. */
    const char *use;     /* A better name@version, or NULL. */
    const cJSON *answer; /* All that safesh-vet said, or NULL if that was no verdict. */
    bool by_user;
};

struct reviews {
    VEC_FIELDS(struct review);
};

struct review review_of_answer(struct arena *arena, const struct package *package, const char *answer);
struct review review_undecided(struct arena *arena, const struct package *package, const char *cause);
/* As the audit log has it. */
void review_describe(const struct review *review, cJSON *object);

#endif
