/* run/audit.h: what the audit log is told of a run. */
#ifndef SAFESH_RUN_AUDIT_H
#define SAFESH_RUN_AUDIT_H

#include "run/types.h"
#include "store/approvals.h"

/* The request and its verdict. Sets the run's id. */
MUST_CHECK bool log_request(struct arena *arena, struct run *run, struct error *error);
/* The outcome or, if it did not run, the `failure`. Returns `run->ran`, and may set `log_failure`. */
MUST_CHECK bool log_end(struct arena *arena, struct run *run, const struct error *failure);
MUST_CHECK bool log_answer(const char *state, const struct approval *answered, struct error *error);

#endif
