#include "run/session.h"

#include "run/git_queries.h"

bool session_open(struct arena *arena, const struct session_options *options, struct session *session,
                  struct error *error)
{
    *session = (struct session){.server = options->server};
    return config_load(arena, &options->config, &session->config, error) &&
           view_build(arena, &session->config, options->workspace, &session->view, error) &&
           gate_open(arena, &session->config, &session->view, facts_of_host(), &session->gate, error);
}
