#include "gate/databases.h"

#include "base/ascii.h"
#include "base/direct.h"
#include "base/file.h"
#include "base/path.h"
#include "data/databases.h"

enum { STATEMENTS_MAX_BYTES = 16 << 20 };

/* data/databases.yaml says what the fields mean. */
static const struct wipe {
    const char *programs, *pattern;
    bool client;
} wipes[] = DATA_DATABASE_WIPES;

static bool is_found(struct arena *arena, const struct wipe *wipe, const char *text)
{
    return pattern_match(pattern_new(arena, arena_printf(arena, "(?is).*?(?:%s).*", wipe->pattern)), text) !=
           MATCH_NO;
}

/* A file too long to search counts as a wipe. */
static bool file_wipes(const struct check_context *context, const char *cwd, const struct wipe *wipe,
                       const char *path)
{
    struct resolved at;
    const bool is_visible =
        check_resolve_in(context, cwd, path, LAST_LINK_FOLLOW, &at) && at.region->place != PLACE_OUTSIDE;
    FD_SCOPED fd = is_visible ? direct_open_file(at.host, O_RDONLY) : -1;
    struct text statements = {.arena = context->arena};
    return fd >= 0 && (!fd_read_all(fd, STATEMENTS_MAX_BYTES, &statements) ||
                       is_found(context->arena, wipe, text_string(&statements)));
}

static bool input_wipes(const struct check_context *context, const struct judged *command,
                        const struct plan *plan, const struct wipe *wipe)
{
    VEC_EACH (argument, &command->match.parsed.invocation.arguments) {
        const bool names_script =
            argument->text && (argument->role == ROLE_READ || ends_with(argument->text, ".js") ||
                               ends_with(argument->text, ".sql"));
        if (argument->text && is_found(context->arena, wipe, argument->text))
            return true;
        if (names_script && file_wipes(context, command->cwd, wipe, argument->text))
            return true;
    }
    VEC_EACH (input, &plan->redirections)
        if (input->text &&
            (input->kind == REDIRECT_STRING
                 ? is_found(context->arena, wipe, input->text)
                 : input->kind == REDIRECT_READ && file_wipes(context, plan->cwd, wipe, input->text)))
            return true;
    return false;
}

/* A client that names its port, and not one of the host's, talks to a server in the sandbox. */
static bool names_own_port(const struct check_context *context, const struct args *args)
{
    const char *before = "", *port = NULL;
    VEC_EACH (arg, args) {
        if (is_among(before, "-p -P --port"))
            port = arg->text;
        else if (starts_with(arg->text, "--port="))
            port = strchr(arg->text, '=') + 1;
        else if (strstr(arg->text, "://") || strstr(arg->text, "port="))
            return false;
        before = arg->text;
    }
    const struct config *config = context->config;
    return port && *port != '0' && has_only(port, DIGITS) &&
           !strings_contain(&config->network.host_ports, port) && !config->paths.sockets.count;
}

static bool is_wipe(const struct check_context *context, const struct judged *command,
                    const struct plan *plan)
{
    const struct args *args = command->match.parsed.args;
    const char *program = path_name(args->items[0].text);
    struct text line = {.arena = context->arena};
    text_add(&line, program);
    for (size_t i = 1; i < args->count; i++)
        text_printf(&line, " %s", args->items[i].text);
    const bool runs_code = (command->match.grants & GRANT_WORKSPACE) && !(command->match.grants & GRANT_GIT);
    for (const struct wipe *wipe = wipes; wipe < wipes + COUNT_OF(wipes); wipe++) {
        if (wipe->programs ? !is_among(program, wipe->programs) || names_own_port(context, args) : !runs_code)
            continue;
        if (is_found(context->arena, wipe, text_string(&line)) ||
            (wipe->client && input_wipes(context, command, plan, wipe)))
            return true;
    }
    return false;
}

void databases_judge(struct check_context *context, const struct judged_commands *commands,
                     const struct plan *plan)
{
    if (!context->config->network.host_ports.count && !context->config->paths.sockets.count)
        return;
    VEC_EACH (command, commands)
        if (is_wipe(context, command, plan))
            check_ask(
                context, "rule.database",
                "it may wipe a database of the user's, which cannot be undone: use one that you start in the "
                "sandbox, and name its port");
}
