/* cli/mcp.c: `safesh mcp`. */
#include "cli/cli.h"
#include "mcp/server.h"
#include "view/gitdir.h"
#include "view/workspace.h"

#include <stdlib.h>

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Claude Code names its project, and may start a server anywhere. */
static const char *workspace_of_client(struct arena *arena)
{
    const char *project = variable("CLAUDE_PROJECT_DIR");
    if (!project || variable("SAFESH_WORKSPACE"))
        return NULL;
    char *real = realpath(project, NULL);
    const char *work_tree = real ? gitdir_work_tree(arena, arena_string(arena, real)) : NULL;
    free(real);
    return work_tree ? work_tree : project;
}

int cli_mcp(struct arena *arena, const struct options *options)
{
    struct session_options session = options->session;
    if (!session.workspace)
        session.workspace = workspace_of_client(arena);
    struct error error;
    if (!cli_fill_closed_streams())
        return cli_fail("cannot open /dev/null");
    return server_run(arena, &session, SAFESH_VERSION, &error) ? 0 : cli_fail("%s", error.text);
}
