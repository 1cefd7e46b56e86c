/* exec/git/internal.h: what the files behind exec/git/broker.h share. */
#ifndef SAFESH_EXEC_GIT_INTERNAL_H
#define SAFESH_EXEC_GIT_INTERNAL_H

#include "exec/git/broker.h"
#include "exec/git/protocol.h"

/* One ref that the guard has let a push change. */
struct guarded_update {
    const char *git_dir, *remote, *url, *ref, *commit;
    bool is_own; /* The branch is new, or was the agent's own until now. */
};

struct broker {
    struct arena arena; /* The listener's thread has the command's own. */
    const struct execution *execution;
    broker_runner *run;
    uint64_t deadline_ms;
    int socket;
    const char *socket_path;
    const char *refusal; /* The first. */
    VEC(struct guarded_update) updates;
    struct sink out; /* The command's own, where the broker has taken its place. */
    char output_end[1024];
};

struct broker_call {
    struct arena *arena; /* For this call alone. */
    struct broker *broker;
    const struct view *view;
    const char *cwd;
    const char *const *words; /* After the verb and the folder. */
    size_t count;
    struct text input;
    int out, err;
};

/* broker.c: keeps the reason for the `safesh:` line, and returns the status of a failure. */
__attribute__((format(printf, 2, 3))) int broker_refuse(const struct broker_call *call, const char *format,
                                                        ...);

/* setup.c */
MUST_CHECK bool setup_add(struct arena *arena, const struct broker *broker, struct net_policy *policy,
                          struct error *error);
/* For an install: turns off the hook installers whose work is done, since they would fail it. */
void setup_skip_installers(struct arena *arena, const struct execution *execution, struct net_policy *policy);

/* push.c and sign.c. Those that take a call return its exit status. */
int push_guard(const struct broker_call *call);
void push_record(const struct broker *broker, struct arena *arena, struct outcome *outcome);
int sign_object(const struct broker_call *call);
int sign_verify(const struct broker_call *call);
int sign_default_key(const struct broker_call *call);

#endif
