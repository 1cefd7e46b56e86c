/* exec/sandbox/start.h: starts bwrap on its file tree, by the quickest way that the machine allows. */
#ifndef SAFESH_EXEC_SANDBOX_START_H
#define SAFESH_EXEC_SANDBOX_START_H

#include "exec/sandbox/bwrap.h"

/* Descriptors of the namespaces that a workspace's commands share. Negative if a command has its own. */
struct shared_namespaces {
    int user, network;
};

/* `pid` is a child that ends with bwrap's status, and whose death kills bwrap. The caller's own namespaces
 * stay as they are. */
MUST_CHECK bool sandbox_start(struct bwrap *bwrap, const char *program,
                              const struct shared_namespaces *shared, pid_t *pid, struct error *error);

#endif
