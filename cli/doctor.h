/* cli/doctor.h: what doctor.c, which checks the machine, shares with doctor_project.c. */
#ifndef SAFESH_CLI_DOCTOR_H
#define SAFESH_CLI_DOCTOR_H

#include "exec/execution.h"
#include "run/session.h"

enum { TRIAL_SECONDS = 30 };

enum health { HEALTH_BROKEN, HEALTH_NOTE, HEALTH_OK };

struct diagnosis {
    enum health health;
    const char *found; /* NULL if the check does not apply. */
    const char *remedy;
};

struct project_check {
    const char *name;
    struct diagnosis (*run)(struct arena *arena, struct session *session);
};

/* Ends in a zeroed one. None changes the workspace. */
extern const struct project_check project_checks[];

/* Runs `execution` with no input. Gives the first line that it prints, or NULL, with that line as the error.
 */
const char *doctor_try(struct arena *arena, struct execution execution, struct outcome *outcome,
                       struct error *error);

#endif
