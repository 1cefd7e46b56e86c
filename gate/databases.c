/* gate/databases.c: asks before a command wipes a database that may be the user's, since nothing undoes that.
 * A database in the sandbox is the agent's own. */
#include "gate/stages.h"

#include "base/ascii.h"
#include "base/path.h"
#include "data/databases.h"
#include "gate/runners.h"
#include "validators/paths.h"

enum { STATEMENTS_MAX_BYTES = 16 << 20, INCLUDED_MAX_FILES = 200 };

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

static const char *text_of(const struct check_context *context, const char *cwd, const char *path)
{
    return paths_read_text(context, cwd, path, STATEMENTS_MAX_BYTES);
}

/* Statements can include files, as with psql's \i. What cannot be searched counts as a wipe. */
static bool statements_wipe(const struct check_context *context, const char *cwd, const struct wipe *wipe,
                            const char *text, int *files_left)
{
    if (!text || is_found(context->arena, wipe, text))
        return true;
    const bool names_files = strstr(text, ".sql") || ends_with(text, ".js");
    const struct strings words = strings_split(context->arena, names_files ? text : "", " \t\r\n;'\"");
    VEC_EACH (word, &words) {
        const char *included =
            ends_with(*word, ".sql") || ends_with(*word, ".js") ? text_of(context, cwd, *word) : "";
        /* A script's heading often has its own name. */
        if (included && (!*included || equals(included, text)))
            continue;
        if (--*files_left < 0 || statements_wipe(context, cwd, wipe, included, files_left))
            return true;
    }
    return false;
}

static bool input_wipes(const struct check_context *context, const struct judged *command,
                        const struct plan *plan, const struct wipe *wipe)
{
    struct strings inputs = {0};
    VEC_EACH (argument, &command->match.parsed.invocation.arguments)
        if (argument->text)
            strings_add(context->arena, &inputs,
                        argument->role == ROLE_READ ? text_of(context, command->cwd, argument->text)
                                                    : argument->text);
    VEC_EACH (input, &plan->redirections)
        if (input->kind == REDIRECT_STRING || input->kind == REDIRECT_READ)
            strings_add(context->arena, &inputs,
                        input->kind == REDIRECT_READ ? text_of(context, plan->cwd, input->text)
                                                     : input->text);
    int files_left = INCLUDED_MAX_FILES;
    VEC_EACH (input, &inputs)
        if (statements_wipe(context, command->cwd, wipe, *input, &files_left))
            return true;
    return false;
}

/* A script is a shell's line, so its commands are told apart only roughly. */
static bool script_wipes(const struct check_context *context, const char *cwd, const char *script)
{
    struct arena *arena = context->arena;
    const struct strings commands = strings_split(arena, script, "&|\n");
    int files_left = INCLUDED_MAX_FILES;
    VEC_EACH (command, &commands) {
        const char *line = strip_all(arena, text_trim(arena, *command, strlen(*command)), "\"'");
        const char *program = recipe_program(arena, line);
        for (const struct wipe *wipe = wipes; wipe < wipes + COUNT_OF(wipes); wipe++)
            if ((!wipe->programs || is_among(program, wipe->programs)) &&
                (wipe->client ? statements_wipe(context, cwd, wipe, line, &files_left)
                              : is_found(arena, wipe, line)))
                return true;
    }
    return false;
}

static bool runs_wiping_script(const struct check_context *context, const struct judged *command)
{
    struct strings lines = runner_recipes(context, command, STATEMENTS_MAX_BYTES).lines;
    const struct strings scripts = runner_scripts(context, command);
    strings_extend(context->arena, &lines, &scripts);
    return script_wipes(context, command->cwd, strings_join(context->arena, &lines, "\n"));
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
    return runs_wiping_script(context, command);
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
