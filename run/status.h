/* run/status.h: the exit statuses that are safesh's own, not a command's. */
#ifndef SAFESH_RUN_STATUS_H
#define SAFESH_RUN_STATUS_H

enum {
    STATUS_BROKEN = 125,  /* safesh could not work: usage, configuration, sandbox. */
    STATUS_REFUSED = 126, /* Denied, or waiting for approval. */
};

#endif
