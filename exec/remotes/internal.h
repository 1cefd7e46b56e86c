/* exec/remotes/internal.h: what the files behind exec/remotes/remote.h share. */
#ifndef SAFESH_EXEC_REMOTES_INTERNAL_H
#define SAFESH_EXEC_REMOTES_INTERNAL_H

#include "exec/remotes/remote.h"
#include "exec/remotes/url.h"
#include "git/state.h"

/* In the sandbox: read-only, in memory, and for this command alone. */
#define REMOTE_FOLDER "/safesh/remote"

struct remote {
    struct arena *arena;
    const struct view *view;
    const struct plan_git *command;
    struct net_policy_proxy proxy;
    struct net_policy *policy;
    struct error *error;

    bool pushes;
    struct git_state git;
    struct git_variables users; /* The settings that no command made: global ones, then the repository's. */
    struct strings urls;        /* Those that the command may use, before insteadOf. */
    struct strings served;      /* The sites and ssh hosts that have their credentials. */
    struct text ssh_config;
};

/* remote.c */
/* Whether the subcommand matches one of the patterns in `names`, which spaces separate. */
bool remote_runs(const struct remote *remote, const char *names);
void remote_allow(struct remote *remote, const char *host, unsigned port, bool configured);
void remote_set(struct remote *remote, const char *name, const char *value);
void remote_force(struct remote *remote, const char *name, const char *value);
void remote_add_file(struct remote *remote, const char *path, const char *contents);
/* Shows a file of the user's, which may start with `~/`. Gives its place in the sandbox, or NULL if it is
 * missing or commands can write it. */
const char *remote_show(struct remote *remote, const char *path);
/* Runs one of the user's programs on the host, from the trusted PATH. True if it succeeded. */
MUST_CHECK bool remote_ask_host(const struct remote *remote, const char *const *argv,
                                const struct strings *environment, const char *input, struct text *answer);

/* repository.c: reads the settings, fills `urls`, and disarms what would run the workspace's code. */
MUST_CHECK bool remote_survey(struct remote *remote);

/* http.c */
void remote_http_add(struct remote *remote, const struct remote_url *url, bool configured);
/* Passes on the user's url.* and http.* settings. */
void remote_http_add_settings(struct remote *remote, bool all_configured);
void remote_gh_add(struct remote *remote);

/* ssh.c */
/* Gives the host that an alias stands for, or else the URL's. */
const char *remote_ssh_add(struct remote *remote, const struct remote_url *url, bool configured);

#endif
