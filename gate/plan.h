/* gate/plan.h: exactly what was judged, and so exactly what runs. */
#ifndef SAFESH_GATE_PLAN_H
#define SAFESH_GATE_PLAN_H

#include "parser/parser.h"
#include "rules/grant.h"
#include "rules/invocation.h"

#include <stdint.h>

struct plan_redirection {
    enum redirection_kind kind;
    int fd, source_fd;
    const char
        *text; /* The file as the sandbox names it from `cwd`, or the text of `<<<` without its newline. */
};

/* A read-only file that safesh supplies in the sandbox. */
struct plan_file {
    const char *path, *contents;
};

/* The program that holds GRANT_REMOTE. */
struct plan_remote {
    const struct invocation *invocation;
    const char *cwd;        /* After its own `-C`. */
    const char *git_folder; /* Of its repository, or NULL. */
};

struct plan {
    struct strings argv;
    struct strings assignments; /* NAME=value. */
    VEC(struct plan_redirection) redirections;
    const char *cwd; /* Resolved, in the sandbox. */
    unsigned grants; /* enum grant. With any of GRANTS_TRUSTED, PATH is the view's trusted_path alone. */
    struct strings hidden; /* Paths in the workspace that this command must not see. */
    VEC(struct plan_file) files;
    struct plan_remote remote;
    uint64_t timeout; /* Seconds. */
    bool takes_turn;  /* No other command that does may run in the workspace meanwhile. */
};

#endif
