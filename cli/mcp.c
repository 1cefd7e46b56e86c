/* cli/mcp.c: `safesh mcp`. */
#include "cli/cli.h"
#include "mcp/server.h"

int cli_mcp(struct arena *arena, const struct options *options)
{
    struct session_options session = options->session;
    session.workspace = cli_client_workspace(arena, session.workspace, NULL);
    struct error error;
    if (!cli_fill_closed_streams())
        return cli_fail("cannot open /dev/null");
    return server_run(arena, &session, SAFESH_VERSION, &error) ? 0 : cli_fail("%s", error.text);
}
