/* gate/plan.h: exactly what was judged, and so exactly what runs. The gate has drawn every conclusion from
 * the command's words, so exec/ needs no rule, and treats `argv` as bytes. */
#ifndef SAFESH_GATE_PLAN_H
#define SAFESH_GATE_PLAN_H

#include "config/grant.h"
#include "parser/parser.h"

#include <stdint.h>

struct plan_redirection {
    enum redirection_kind kind;
    int fd, source_fd;
    /* The file as the sandbox names it from `cwd`, or the text of `<<<` without its newline. */
    const char *text;
};

/* A read-only file that safesh supplies in the sandbox. */
struct plan_file {
    const char *path, *contents;
};

/* The program that has GRANT_REMOTE: what decides its hosts and credentials. */
struct plan_remote {
    enum remote_program { REMOTE_NONE, REMOTE_GIT, REMOTE_GH } program;
    const char *subcommand; /* With its own subcommands after slashes: "remote/update". */
    struct strings operands;
    const char *repo;       /* The value of --repo, or NULL. */
    bool all_remotes;       /* It has --all or --multiple. */
    const char *cwd;        /* After its own `-C`. */
    const char *git_folder; /* Of its repository, or NULL. */
};

struct plan {
    struct strings argv;
    struct strings assignments; /* NAME=value. */
    VEC(struct plan_redirection) redirections;
    const char *cwd;       /* Resolved, in the sandbox. */
    unsigned grants;       /* enum grant. */
    struct strings hidden; /* Paths in the workspace that this command must not see. */
    VEC(struct plan_file) files;
    VEC(struct plan_file) covers; /* Shown in place of files that exist. */
    struct plan_remote remote;
    struct strings installers; /* Its programs that have GRANT_REGISTRY. Some have further hosts. */
    uint64_t timeout;          /* Seconds. */
    bool is_job;        /* It lasts while any of its processes does. Otherwise it ends with the first. */
    bool sealed;        /* Its PATH and HOME hold nothing that a command can write. */
    bool shell_builtin; /* The program exists only inside a shell. */
    bool takes_turn;    /* No other command that does may run in the workspace meanwhile. */
};

#endif
