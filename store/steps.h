/* store/steps.h: the steps that `safesh continue ID` runs, kept for a day in one file for each id. */
#ifndef SAFESH_STORE_STEPS_H
#define SAFESH_STORE_STEPS_H

#include "base/json.h"

#define STEPS_FOLDER "steps"

/* Adds its version to `record`. `state` is the workspace's state folder. */
MUST_CHECK bool steps_store(const char *state, const char *id, cJSON *record, struct error *error);
/* NULL, with a message for the agent, if the id has no steps or they have expired. */
MUST_CHECK cJSON *steps_load(struct arena *arena, const char *state, const char *id, struct error *error);

#endif
