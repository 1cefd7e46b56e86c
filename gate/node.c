/* gate/node.c: puts each `node` of a command under Node's permission model and the module allowlist, and
 * denies the options that would lift either. */
#include "gate/stages.h"

#include "base/embed.h"
#include "base/path.h"
#include "base/text.h"
#include "data/node.h"

#include <string.h>

#define FOLDER "/safesh/node"

EMBED(node_start_script, "gate/node_start.sh");
EMBED(node_guard_script, "gate/node_guard.cjs");

static const struct refused_option {
    const char *pattern, *instead;
    bool anywhere;
} refused_options[] = DATA_REFUSED_OPTIONS;

static void check_option(struct check_context *context, const char *word, bool is_option)
{
    char *name = arena_copy(context->arena, word, strcspn(word, "="));
    for (char *underscore = name; (underscore = strchr(underscore, '_'));)
        *underscore = '-';
    for (size_t i = 0; i < COUNT_OF(refused_options); i++) {
        const struct refused_option *option = &refused_options[i];
        if (!(is_option || option->anywhere) || !matches_extended(option->pattern, name, 0))
            continue;
        if (option->instead)
            check_deny(context, "rule.forbidden",
                       "`node %s` starts processes, which Node's permission model forbids here: %s", name,
                       option->instead);
        else
            check_deny(context, "rule.forbidden",
                       "`node %s` would lift Node's permission model: leave it out", name);
    }
}

static void check_assignment(struct check_context *context, const char *assignment)
{
    if (!starts_with(assignment, "NODE_OPTIONS="))
        return;
    const char *value = strchr(assignment, '=') + 1;
    const struct strings words = strings_split(context->arena, value, " ");
    if (strchr(value, '"'))
        check_deny(context, "rule.assignment",
                   "NODE_OPTIONS has quotes in it: give those options to `node` itself");
    VEC_EACH (word, &words)
        check_option(context, *word, true);
}

static void check_assignments(struct check_context *context, const struct judged_commands *commands,
                              const struct plan *plan)
{
    VEC_EACH (assignment, &plan->assignments)
        check_assignment(context, *assignment);
    VEC_EACH (command, commands)
        VEC_EACH (argument, &command->match.parsed.invocation.arguments)
            if (argument->role == ROLE_ASSIGNMENT)
                check_assignment(context, argument->text);
}

/* Node aborts on some grants that overlap, so a folder within another is left out. */
static void allow(struct arena *arena, const char *access, const struct strings *paths, struct strings *argv)
{
    VEC_EACH (path, paths) {
        bool covered = false;
        VEC_EACH (other, paths)
            covered = covered || (path_within(*path, *other) && (other < path || !equals(*path, *other)));
        if (!covered)
            strings_add(arena, argv, arena_printf(arena, "--allow-fs-%s=%s", access, *path));
    }
}

static void add_permissions(const struct check_context *context, struct strings *argv)
{
    struct arena *arena = context->arena;
    struct strings read = strings_split(arena, FOLDER " /dev/stdin", " "),
                   write = strings_split(arena, "/tmp", " ");
    strings_add(arena, &write, context->view->workspace);
    VEC_EACH (region, &context->view->regions)
        if (context->config->profile != PROFILE_STRICT &&
            (region->place == PLACE_READ_GRANT || region->place == PLACE_WRITE_GRANT))
            strings_add(arena, region->place == PLACE_READ_GRANT ? &read : &write, region->path);
    strings_extend(arena, &read, &write);
    allow(arena, "read", &read, argv);
    allow(arena, "write", &write, argv);
}

/* False if `program` is not an element of the plan's argv. */
static bool start_through_script(const struct check_context *context, const char *program, struct plan *plan)
{
    struct strings argv = {0};
    VEC_EACH (word, &plan->argv) {
        if (*word == program) {
            strings_add(context->arena, &argv, "/bin/sh");
            strings_add(context->arena, &argv, FOLDER "/start.sh");
        }
        strings_add(context->arena, &argv, *word);
        if (*word == program)
            add_permissions(context, &argv);
    }
    const bool found = argv.count > plan->argv.count;
    plan->argv = argv;
    return found;
}

static void confine(struct check_context *context, const struct judged *node, struct plan *plan)
{
    const struct parsed_args *parsed = &node->match.parsed;
    VEC_EACH (argument, &parsed->invocation.arguments)
        check_option(context, argument->arg->text,
                     argument->option && starts_with(argument->arg->text, "--") &&
                         argument->text != argument->arg->text);
    if (context->finding.decision == DECISION_DENY)
        return;
    const char *program = parsed->args->items->text;
    const bool is_package = node->project_code && !strchr(program, '/'); /* As in `npx node`. */
    if (is_package || !start_through_script(context, program, plan))
        check_deny(context, "rule.forbidden",
                   "Node's permission model cannot be set up there: run `node` directly");
}

static void supply_files(const struct check_context *context, struct plan *plan)
{
    const char *modules = strings_join(context->arena, &context->config->node.modules, " ");
    VEC_PUSH(context->arena, &plan->files, (struct plan_file){FOLDER "/start.sh", node_start_script});
    VEC_PUSH(context->arena, &plan->files, (struct plan_file){FOLDER "/guard.cjs", node_guard_script});
    VEC_PUSH(context->arena, &plan->files, (struct plan_file){FOLDER "/modules", modules});
}

static bool is_node(const struct judged *command)
{
    return strings_contain(&command->match.rule->programs, "node");
}

void node_confine(struct check_context *context, const struct judged_commands *commands, struct plan *plan)
{
    bool any = false;
    VEC_EACH (command, commands) {
        if (!is_node(command))
            continue;
        if (!any)
            check_assignments(context, commands, plan);
        confine(context, command, plan);
        any = true;
    }
    if (any)
        supply_files(context, plan);
}
