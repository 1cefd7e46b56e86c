/* run/packages/approved.h: tells the gate which packages were approved, and remembers new approvals. */
#ifndef SAFESH_RUN_PACKAGES_APPROVED_H
#define SAFESH_RUN_PACKAGES_APPROVED_H

#include "run/types.h"

/* What holds for one request, beyond what is stored about packages. */
struct approved {
    struct reviews reviews;  /* Those that allow have their versions pinned. */
    struct strings programs; /* Approved, though they have no rule. */
};

/* advice_judge, with the approved packages recognised. Reads their file only if the gate asks about one. */
MUST_CHECK bool approved_judge(struct arena *arena, const struct session *session,
                               const struct approved *approved, const struct request *request,
                               struct verdict *verdict, struct error *error);
/* After the command: remembers the approved packages that it installed, and the lock file that it left. */
void approved_settle(struct arena *arena, struct run *run);

#endif
