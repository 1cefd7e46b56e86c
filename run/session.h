/* run/session.h: loads the configuration, and builds the view and the gate from it. */
#ifndef SAFESH_RUN_SESSION_H
#define SAFESH_RUN_SESSION_H

#include "run/types.h"

struct session_options {
    struct config_options config;
    const char *workspace; /* NULL to find it. */
    const char *server;    /* See struct session. */
};

/* Changes nothing on disk. `arena` must outlive the session. */
MUST_CHECK bool session_open(struct arena *arena, const struct session_options *options,
                             struct session *session, struct error *error);

#endif
