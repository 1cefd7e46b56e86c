#include "gate/gate.h"

#include "base/path.h"
#include "gate/checks.h"
#include "gate/databases.h"
#include "gate/expand.h"
#include "gate/packages.h"
#include "gate/profile.h"
#include "gate/secrets.h"
#include "validators/git/checks.h"
#include "validators/paths.h"

#include <limits.h>
#include <unistd.h>

static bool check_exists(const char *name)
{
    return check_named(name) != NULL;
}

bool gate_open(struct arena *arena, const struct config *config, const struct view *view, struct facts facts,
               struct gate *gate, struct error *error)
{
    char here[PATH_MAX];
    const bool in_workspace = getcwd(here, sizeof here) && path_within(here, view->workspace);
    *gate = (struct gate){.config = config,
                          .view = view,
                          .facts = facts,
                          .cwd = in_workspace ? arena_string(arena, here) : view->workspace};
    return rulebook_open(arena, config->rules_folder, check_exists, &gate->rulebook, error);
}

static void check_path(struct check_context *context, const struct arg *path, enum role role)
{
    paths_check(context, &(struct argument){.text = path->text, .arg = path, .role = role});
}

/* NULL if it is refused. */
static const char *redirected_file(struct check_context *context, const struct redirection *redirection)
{
    struct args matches = {0};
    expand_word(context, &redirection->word, &matches);
    if (matches.count != 1) {
        check_deny(context, "syntax.redirection", "%s matches several files: a redirection takes one",
                   redirection->word.text);
        return NULL;
    }
    check_path(context, matches.items, redirection->kind == REDIRECT_READ ? ROLE_READ : ROLE_WRITE);
    return matches.items->text;
}

static void plan_redirections(struct check_context *context, const struct command *command, struct plan *plan)
{
    VEC_EACH (redirection, &command->redirections) {
        struct plan_redirection planned = {redirection->kind, redirection->fd, redirection->source_fd, NULL};
        if (redirection->kind == REDIRECT_STRING)
            planned.text = expand_tildes(context, &redirection->word).text;
        else if (redirection->kind != REDIRECT_COPY)
            planned.text = redirected_file(context, redirection);
        VEC_PUSH(context->arena, &plan->redirections, planned);
    }
}

static const struct args *plan_words(struct check_context *context, const struct command *command,
                                     struct verdict *verdict)
{
    struct arena *arena = context->arena;
    struct plan *plan = &verdict->plan;
    struct args *args = ARENA_NEW(arena, struct args);
    VEC_EACH (word, &command->words) {
        const size_t first = args->count;
        if (context->finding.decision != DECISION_DENY)
            expand_word(context, word, args);
        if (args->count == first + 1)
            VEC_PUSH(arena, &verdict->origins, (struct origin){args->items[first].text, word->span});
    }
    VEC_EACH (arg, args)
        strings_add(arena, &plan->argv, arg->text);
    VEC_EACH (assignment, &command->assignments)
        strings_add(
            arena, &plan->assignments,
            arena_printf(arena, "%s=%s", assignment->name, expand_tildes(context, &assignment->value).text));
    return args;
}

static uint64_t plan_timeout(const struct limits *limits, const struct request *request)
{
    if (request->background)
        return request->timeout && request->timeout < limits->job_timeout ? request->timeout
                                                                          : limits->job_timeout;
    if (!request->timeout)
        return limits->timeout;
    return request->timeout < limits->max_timeout ? request->timeout : limits->max_timeout;
}

static struct plan_remote plan_remote(struct check_context context, const struct judged_commands *commands)
{
    VEC_EACH (command, commands) {
        if (!(command->match.grants & context.grants & GRANT_REMOTE))
            continue;
        const struct invocation *invocation = &command->match.parsed.invocation;
        const struct argument *repo = invocation_option(invocation, "--repo");
        context.cwd = command->cwd;
        return (struct plan_remote){.program = equals(invocation->program, "git")  ? REMOTE_GIT
                                               : equals(invocation->program, "gh") ? REMOTE_GH
                                                                                   : REMOTE_NONE,
                                    .subcommand = strings_join(context.arena, &invocation->subcommands, "/"),
                                    .operands = invocation_operands(context.arena, invocation),
                                    .repo = repo ? repo->text : NULL,
                                    .all_remotes = invocation_option(invocation, "--all") ||
                                                   invocation_option(invocation, "--multiple"),
                                    .cwd = command->cwd,
                                    .git_folder = git_guarded_folder(&context, invocation)};
    }
    return (struct plan_remote){0};
}

/* git is sealed behind plain wrappers too, but not behind a runner, which needs the project's PATH itself. */
static void plan_programs(struct arena *arena, const struct judged_commands *commands, struct plan *plan)
{
    bool only_wrappers = true;
    plan->sealed = plan->grants & GRANTS_TRUSTED;
    VEC_EACH (command, commands) {
        const char *program = command->match.parsed.invocation.program;
        if (!program)
            continue;
        plan->sealed |= only_wrappers && !command->project_code && equals(program, "git");
        plan->shell_builtin |= command->depth == 0 && (equals(plan->argv.items[0], "command") ||
                                                       equals(plan->argv.items[0], "type"));
        if (command->match.grants & GRANT_REGISTRY)
            strings_add(arena, &plan->installers, program);
        only_wrappers &= !command->match.grants;
    }
}

struct check_context gate_context(struct arena *arena, const struct gate *gate)
{
    return (struct check_context){.arena = arena,
                                  .config = gate->config,
                                  .view = gate->view,
                                  .facts = &gate->facts,
                                  .cwd = gate->cwd,
                                  .finding = {DECISION_ALLOW, "rule.allowed", "allowed"}};
}

void gate_enter(struct check_context *context, const struct request *request)
{
    if (request->cwd && *request->cwd)
        check_path(context, &(struct arg){.text = request->cwd}, ROLE_CHDIR);
}

bool gate_judge(struct arena *arena, const struct gate *gate, const struct request *request,
                struct verdict *verdict, struct error *error)
{
    *verdict = (struct verdict){0};
    struct command command;
    struct syntax_refusal refusal;
    if (!parse_command(arena, request->command, request->command_length, &command, &refusal)) {
        verdict->finding = (struct finding){DECISION_DENY, refusal.code, refusal.reason};
        verdict->span = refusal.span;
        return true;
    }
    struct check_context context = gate_context(arena, gate);
    struct plan *plan = &verdict->plan;
    if (gate->config->profile != PROFILE_STRICT)
        context.secrets = ARENA_NEW(arena, struct secret_uses);
    gate_enter(&context, request);
    plan->cwd = context.cwd;
    plan->is_job = request->background;
    plan->timeout = plan_timeout(&gate->config->limits, request);
    const struct args *args = plan_words(&context, &command, verdict);
    plan_redirections(&context, &command, plan);
    if (context.finding.decision != DECISION_DENY &&
        !commands_judge(&context, gate->rulebook, args, &plan->assignments, &verdict->commands, error))
        return false;
    builtin_judge(&context, &verdict->commands, plan, &verdict->builtin);
    packages_judge(&context, verdict);
    secrets_judge(&context, request, verdict);
    databases_judge(&context, &verdict->commands, plan);
    profile_confine(&context, &verdict->commands, plan);
    plan->grants = context.grants;
    plan_programs(arena, &verdict->commands, plan);
    plan->remote = plan_remote(context, &verdict->commands);
    plan->takes_turn = commands_take_turn(&verdict->commands);
    verdict->finding = context.finding;
    return true;
}
