/* vet/evidence.h: what is known of a candidate, as JSON, the same for the reviewer and for the user. */
#ifndef SAFESH_VET_EVIDENCE_H
#define SAFESH_VET_EVIDENCE_H

#include "vet/policy.h"

/* Adds `package`, `version`, `facts` and `warnings`. A fact that is not known is left out. */
void evidence_add(struct arena *arena, cJSON *object, const struct candidate *candidate);

#endif
