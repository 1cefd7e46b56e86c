/* run/packages/vet_result.h: what safesh-vet says of one package, checked before it counts. */
#ifndef SAFESH_RUN_PACKAGES_VET_RESULT_H
#define SAFESH_RUN_PACKAGES_VET_RESULT_H

#include "run/types.h"

struct review review_of_answer(struct arena *arena, const struct package *package, const char *answer);
struct review review_undecided(struct arena *arena, const struct package *package, const char *cause);
/* As the audit log has it. */
void review_describe(const struct review *review, cJSON *object);

#endif
