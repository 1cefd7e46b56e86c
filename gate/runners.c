#include "gate/runners.h"

#include "base/json.h"
#include "base/path.h"
#include "config/grant.h"
#include "data/runners.h"
#include "validators/packages/install.h"
#include "validators/packages/locks.h"
#include "validators/packages/manifest_files.h"
#include "validators/paths.h"

/* A larger Makefile is a generator's, and reading it would slow each build. */
enum { HAND_WRITTEN_MAX_BYTES = 256 << 10, MAX_COMMANDS = 500, MAX_DEPTH = 3, MAX_INSTALLS = 30 };

static const struct {
    const char *programs, *option, *const *files;
    bool is_yaml;
} runners[] = DATA_RECIPE_RUNNERS;

struct strings runner_scripts(const struct check_context *context, const struct judged *command)
{
    const struct parsed_args *parsed = &command->match.parsed;
    const char *manifest = is_among(parsed->invocation.program, DATA_SCRIPT_RUNNERS)
                               ? paths_read_text(context, command->cwd, "package.json", MANIFEST_MAX_BYTES)
                               : NULL;
    struct error unread;
    const cJSON *scripts =
        manifest ? json_member(json_parse(context->arena, manifest, strlen(manifest), &unread), "scripts")
                 : NULL;
    struct strings named = {0};
    VEC_EACH (arg, parsed->args) {
        const char *script = json_string(scripts, arg->text, NULL);
        if (script)
            strings_add(context->arena, &named, script);
    }
    return named;
}

struct recipes runner_recipes(const struct check_context *context, const struct judged *command, size_t limit)
{
    const struct invocation *invocation = &command->match.parsed.invocation;
    for (size_t i = 0; i < COUNT_OF(runners); i++) {
        if (!is_among(invocation->program, runners[i].programs))
            continue;
        const struct argument *named = invocation_option(invocation, runners[i].option);
        const char *text =
            named && named->text ? paths_read_text(context, command->cwd, named->text, limit) : "";
        for (const char *const *file = runners[i].files; *file && text && !*text; file++)
            text = paths_read_text(context, command->cwd, *file, limit);
        struct strings targets = {0};
        VEC_EACH (argument, &invocation->arguments)
            if (!argument->option && !strchr(argument->text, '='))
                strings_add(context->arena, &targets, argument->text);
        return recipes_reached(context->arena, text ? text : "", runners[i].is_yaml, &targets);
    }
    return (struct recipes){0};
}

struct recipe_search {
    struct check_context *context;
    struct rulebook *rulebook;
    unsigned commands, installs;
};

/* A recipe is read only roughly, so what its checks object to is left to the sandbox. */
static struct check_context context_in(const struct recipe_search *search, const char *cwd)
{
    struct check_context context = *search->context;
    context.cwd = cwd;
    context.finding = (struct finding){.decision = DECISION_ALLOW};
    context.package_refs = (struct package_refs){0};
    return context;
}

/* The first such installer's lock file says which versions to review. Its resolver cannot be started. */
static void add_declared(const struct recipe_search *search, struct package_refs *found)
{
    struct check_context *context = search->context;
    struct package_refs *all = &context->package_refs;
    found->install.names_packages = false;
    found->install.one_of_several = true;
    VEC_EACH (ref, found) {
        if (!ref->declared)
            continue;
        if (!all->install.invocation.program) {
            locks_assign(context->arena, found);
            all->install = found->install;
        }
        ref->replaceable &= found->install.invocation.program == all->install.invocation.program &&
                            equals(found->install.cwd, context->cwd);
        VEC_PUSH(context->arena, all, *ref);
    }
}

static void check_install(struct recipe_search *search, struct check_context *context,
                          const struct invocation *invocation, const struct installer *installer)
{
    if (installer && search->installs++ < MAX_INSTALLS)
        install_check(context, invocation, installer);
}

static void search_recipes(struct recipe_search *search, const struct judged *runner);

static void search_command(struct recipe_search *search, const struct args *args, const char *cwd,
                           const struct judged *runner)
{
    const struct rule *rule;
    struct error unread;
    if (++search->commands > MAX_COMMANDS ||
        !rulebook_find(search->rulebook, path_name(args->items[0].text), &rule, &unread) || !rule)
        return;
    struct check_context context = context_in(search, cwd);
    struct judged command = {.depth = runner->depth + 1};
    rule_match(context.arena, rule, args, context.config->profile, &command.match);
    const struct invocation *invocation = &command.match.parsed.invocation;
    VEC_EACH (argument, &invocation->arguments)
        if (argument->role == ROLE_CHDIR)
            paths_check(&context, argument);
    command.cwd = context.cwd;
    VEC_EACH (name, &command.match.checks)
        check_install(search, &context, invocation, installer_named(*name));
    VEC_EACH (installer, &command.match.installers)
        check_install(search, &context, invocation, *installer);
    add_declared(search, &context.package_refs);
    VEC_EACH (inner, &command.match.parsed.inner)
        search_command(search, &inner->args, command.cwd, runner);
    /* Its targets in the same file have been followed already. */
    const bool is_same = equals(command.cwd, runner->cwd) &&
                         equals(invocation->program, runner->match.parsed.invocation.program);
    if (!is_same && command.depth <= MAX_DEPTH)
        search_recipes(search, &command);
}

static void search_recipes(struct recipe_search *search, const struct judged *runner)
{
    struct arena *arena = search->context->arena;
    const struct recipes recipes = runner_recipes(search->context, runner, HAND_WRITTEN_MAX_BYTES);
    const struct recipe_commands commands = recipes_commands(arena, &recipes, MAX_COMMANDS);
    VEC_EACH (command, &commands) {
        struct args *args = ARENA_NEW(arena, struct args);
        VEC_EACH (word, &command->words)
            VEC_PUSH(arena, args, (struct arg){.text = *word});
        struct check_context context = context_in(search, runner->cwd);
        VEC_EACH (folder, &command->folders)
            paths_check(&context, &(struct argument){.text = *folder,
                                                     .arg = &(struct arg){.text = *folder},
                                                     .role = ROLE_CHDIR});
        if (context.finding.decision == DECISION_ALLOW)
            search_command(search, args, context.cwd, runner);
    }
}

void runners_add_packages(struct check_context *context, struct rulebook *rulebook,
                          const struct judged_commands *commands)
{
    struct recipe_search search = {context, rulebook, .commands = 0};
    VEC_EACH (command, commands)
        if (command->match.grants & GRANT_REGISTRY && context->finding.decision != DECISION_DENY)
            search_recipes(&search, &(struct judged){command->match, .cwd = command->cwd});
}
