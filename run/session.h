/* run/session.h: loads the configuration, and builds the view and the gate from it. */
#ifndef SAFESH_RUN_SESSION_H
#define SAFESH_RUN_SESSION_H

#include "run/types.h"

/* Changes nothing on disk. `arena` must outlive the session. */
MUST_CHECK bool session_open(struct arena *arena, const struct session_options *options,
                             struct session *session, struct error *error);

#endif
