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

/* A change to a remote's ref that the pre-push check would refuse, but that the user was asked about. */
struct push_permit {
    const char *ref; /* Perhaps abbreviated. */
    const char *commit;
};

struct push_permits {
    VEC_FIELDS(struct push_permit);
};

/* git, or gh with GRANT_REMOTE, behind nothing but plain wrappers. */
struct plan_git {
    enum plan_git_program { PLAN_NOT_GIT, PLAN_GIT, PLAN_GH } program;
    struct strings wrappers; /* Their names. */
    const char *subcommand;  /* With its own subcommands after slashes: "remote/update". */
    struct strings operands;
    const char *repo;   /* The value of --repo, or NULL. */
    const char *cwd;    /* After its own `-C`. */
    const char *folder; /* Its repository's git folder, if the settings there can be trusted. Or NULL. */
    struct push_permits permits;
    bool all_remotes;    /* It has --all or --multiple. */
    bool skips_pre_push; /* It had --no-verify, which `argv` no longer has. */
    bool dry_run;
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
    struct plan_git git;
    const char *meaning; /* What it would do now, where `argv` leaves that open. Safe to show. Or NULL. */
    struct strings installers;        /* Its programs that have GRANT_REGISTRY. Some have further hosts. */
    uint64_t timeout;                 /* Seconds. */
    struct strings deleted_worktrees; /* Their protected paths go with them. The user is always asked. */
    bool cannot_keep;   /* It deletes more than the journal can save. The user is always asked. */
    bool is_job;        /* It lasts while any of its processes does. Otherwise it ends with the first. */
    bool sealed;        /* Its PATH and HOME hold nothing that a command can write. */
    bool skips_caches;  /* It has no use for the user's caches, so they are not mounted. */
    bool shell_builtin; /* The program exists only inside a shell. */
    bool takes_turn;    /* No other command that does may run in the workspace meanwhile. */
    bool deletes_trees; /* The gate has judged it as a delete, which may take a whole repository. */
};

#endif
