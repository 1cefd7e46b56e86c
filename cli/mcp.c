/* cli/mcp.c: `safesh mcp [CLIENT]`.
 *
 * Codex has no setting that takes its file tools away, but it starts no session without a required server. So
 * a server that is given its client's name refuses to serve while that client would skip safesh's hooks. */
#include "mcp/server.h"

#include "base/file.h"
#include "cli/cli.h"
#include "cli/init/init.h"
#include "run/session.h"

#include <unistd.h>

enum { COMMAND_LINE_MAX_BYTES = 4 << 20 };

/* `flag` is one argument of the parent process, or two with a space between. */
static bool client_has_flag(struct arena *arena, const char *flag)
{
    struct text line = {.arena = arena};
    struct error unread;
    if (!flag || !file_read(arena_printf(arena, "/proc/%d/cmdline", getppid()), COMMAND_LINE_MAX_BYTES, &line,
                            &unread))
        return false;
    const char *before = "";
    for (const char *word = line.bytes; word < line.bytes + line.length;
         before = word, word += strlen(word) + 1)
        if (equals(word, flag) || equals(arena_printf(arena, "%s %s", before, word), flag))
            return true;
    return false;
}

static bool runs_hooks(struct arena *arena, const struct client *client,
                       const struct session_options *options, struct error *why)
{
    struct config config;
    struct session session;
    struct error other;
    /* The hook then blocks every call, and each call of the server tells why. */
    if (!config_load(arena, &options->config, &config, &other))
        return true;
    const char *workspace = session_open(arena, options, &session, &other) ? session.view.workspace : NULL;
    const char *off = inspect_hooks_off(arena, client, config.home, workspace);
    for (const char *const *flag = client->hooks_off_flags; !off && flag && *flag; flag++)
        off = client_has_flag(arena, *flag) ? *flag : NULL;
    if (off)
        return fail(why, "Take out %s.", off);
    const enum setup_state state = init_inspect_hooks(arena, client, &config);
    if (state == SETUP_UNTRUSTED)
        return client_has_flag(arena, client->trust_flag) || fail(why, "%s", client->trust_step);
    return state == SETUP_SOUND || fail(why, "Run `safesh init %s`.", client->name);
}

int cli_mcp(struct arena *arena, const struct options *options)
{
    struct session_options session = options->session;
    session.workspace = cli_client_workspace(arena, session.workspace, NULL);
    struct error error;
    const char *refusal = NULL;
    if (!cli_fill_closed_streams())
        return cli_fail("cannot open /dev/null");
    if (options->operands.count) {
        const struct client *client =
            client_named(arena, options->operands.count == 1 ? options->operands.items[0] : "", &error);
        if (!client)
            return cli_fail("%s", error.text);
        if (!runs_hooks(arena, client, &session, &error))
            refusal = arena_printf(
                arena, "%s would skip safesh's hooks, so its file tools could change any file. %s",
                client->title, error.text);
    }
    return server_run(arena, &session, SAFESH_VERSION, refusal, &error) ? 0 : cli_fail("%s", error.text);
}
