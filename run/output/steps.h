/* run/output/steps.h: a list of steps as JSON, and what safesh says of one that has run. */
#ifndef SAFESH_RUN_OUTPUT_STEPS_H
#define SAFESH_RUN_OUTPUT_STEPS_H

#include "run/output/capture.h"
#include "run/types.h"

/* One step of a list, and what became of it. */
struct step_result {
    enum { STEP_NOT_REACHED, STEP_SKIPPED, STEP_BROKEN, STEP_SUBMITTED } state;
    struct step step;
    const char *failure; /* Why safesh could not work, if it is broken. */
    struct run run;      /* If it was submitted. */
};

struct step_results {
    VEC_FIELDS(struct step_result);
};

/* Reads the member `steps` of a request, which must be a list of 1 to STEPS_MAX. `steps` borrows from it. */
MUST_CHECK bool steps_from_json(struct arena *arena, const cJSON *list, struct steps *steps,
                                struct error *error);
void steps_add_json(cJSON *object, const char *name, const struct steps *steps);

/* That of the last step that was tried, or 0 if all were skipped. */
int steps_status(const struct step_results *results);
/* One line with each step's status. */
const char *steps_summary(struct arena *arena, const struct step_results *results);
/* The result of the last step that was tried, with the output and the notes of all, and each one's status. */
cJSON *steps_result_to_json(struct arena *arena, const struct step_results *results,
                            const struct capture *out, const struct capture *err);

#endif
