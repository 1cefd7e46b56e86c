#include "run/session.h"

#include "exec/sandbox/environment.h"
#include "run/git_queries.h"
#include "store/approvals.h"
#include "view/access.h"

static bool load(struct arena *arena, const struct session_options *options, const struct accesses *paths,
                 struct session *session, struct error *error)
{
    if (!config_load(arena, &options->config, &session->config, error))
        return false;
    VEC_EACH (path, paths)
        access_grant(arena, &session->config, *path);
    return view_build(arena, &session->config, options->workspace, &session->view, error);
}

/* Each grant is checked again, and is passed over if its path has gone or now leads elsewhere. The state
 * folder is known only from a view, so granted paths take a second one. */
static bool add_grants(struct arena *arena, const struct session_options *options, struct session *session,
                       struct error *error)
{
    struct approvals stored = {0};
    struct accesses paths = {0}, others = {0};
    if (!approvals_of_grants(arena, session->view.state, &stored, error))
        return false;
    VEC_EACH (entry, &stored) {
        struct access access = {access_kind_named(entry->grant ? entry->grant : ""), entry->target};
        struct accesses *list = access_is_path(access.kind) ? &paths : &others;
        if (entry->status == APPROVAL_ALWAYS && access.kind &&
            !access_objection(arena, &session->config, &session->view, &access) &&
            equals(access.target, entry->target))
            VEC_PUSH(arena, list, access);
    }
    if (paths.count && !load(arena, options, &paths, session, error))
        return false;
    VEC_EACH (access, &others)
        access_grant(arena, &session->config, *access);
    return true;
}

static struct strings environment_of(struct arena *arena, const struct gate *gate)
{
    const struct plan plan = {.cwd = gate->cwd, .grants = GRANT_WORKSPACE};
    return environment_build(arena, &(struct execution){gate->config, gate->view, .plan = &plan},
                             &(struct strings){0});
}

bool session_open(struct arena *arena, const struct session_options *options, struct session *session,
                  struct error *error)
{
    *session = (struct session){.options = *options, .server = options->server};
    const bool opened =
        load(arena, options, &(struct accesses){0}, session, error) &&
        add_grants(arena, options, session, error) &&
        gate_open(arena, &session->config, &session->view, facts_of_host(), &session->gate, error);
    session->gate.environment = environment_of;
    return opened;
}
