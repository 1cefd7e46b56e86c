/* run/session.h: what every request of one invocation shares. */
#ifndef SAFESH_RUN_SESSION_H
#define SAFESH_RUN_SESSION_H

#include "gate/gate.h"

struct session_options {
    struct config_options config;
    const char *workspace; /* NULL to find it. */
};

/* The gate points at its neighbours, so a session is never copied. */
struct session {
    struct config config;
    struct view view;
    struct gate gate;
};

/* Changes nothing on disk. `arena` must outlive the session. */
MUST_CHECK bool session_open(struct arena *arena, const struct session_options *options,
                             struct session *session, struct error *error);

#endif
