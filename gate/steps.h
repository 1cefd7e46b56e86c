/* gate/steps.h: the requests that a refusal offers in place of a line. */
#ifndef SAFESH_GATE_STEPS_H
#define SAFESH_GATE_STEPS_H

#include "base/vec.h"
#include "gate/request.h"

enum { STEPS_MAX = 64 };

/* Success and failure are those of the last step that ran. A piped step runs if the one before it ran. */
enum when { WHEN_ALWAYS, WHEN_SUCCESS, WHEN_FAILURE, WHEN_PIPED };

struct step {
    struct request request;
    enum when when;
};

struct steps {
    VEC_FIELDS(struct step);
};

#endif
