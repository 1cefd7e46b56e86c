#include "gate/gate.h"

#include "base/path.h"
#include "data/git.h"
#include "gate/checks.h"
#include "gate/expand.h"
#include "gate/runners.h"
#include "gate/stages.h"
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

static const char *redirected_file(struct check_context *context, const struct redirection *redirection)
{
    struct args matches = {0};
    expand_word(context, &redirection->word, &matches);
    if (matches.count != 1) {
        check_deny(context, "syntax.redirection", "%s matches several files: a redirection takes one",
                   redirection->word.text);
        return redirection->word.text;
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

static struct args *plan_words(struct check_context *context, const struct command *command,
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

static void plan_programs(struct arena *arena, const struct judged_commands *commands, struct plan *plan)
{
    plan->sealed = plan->grants & GRANTS_TRUSTED;
    VEC_EACH (command, commands) {
        const char *program = command->match.parsed.invocation.program;
        if (!program)
            continue;
        plan->shell_builtin |= command->depth == 0 && (equals(plan->argv.items[0], "command") ||
                                                       equals(plan->argv.items[0], "type"));
        if (command->match.grants & GRANT_REGISTRY)
            strings_add(arena, &plan->installers, program);
    }
}

/* One of git's aliases is replaced by what it stands for, and the line judged again. */
static bool judge_commands(struct check_context *context, const struct gate *gate, struct args *args,
                           struct verdict *verdict, struct error *error)
{
    enum { MAX_ALIASES = 10 };
    const struct check_context before = *context;
    for (unsigned aliases = 0;; aliases++) {
        if (!commands_judge(context, gate->rulebook, args, &verdict->plan.assignments, &verdict->commands,
                            error))
            return false;
        if (!git_expand_alias(context, &verdict->commands, args))
            break;
        *context = before;
        verdict->commands.count = 0;
        verdict->plan.argv = (struct strings){0};
        VEC_EACH (arg, args)
            strings_add(context->arena, &verdict->plan.argv, arg->text);
        if (aliases == MAX_ALIASES) {
            check_deny(context, "limit.wrappers", "git's aliases nest more than %d deep, or loop",
                       MAX_ALIASES);
            break;
        }
    }
    /* A variable such as LD_PRELOAD would hand the grant to other code than rm's. */
    if (context->finding.decision == DECISION_DENY && !verdict->plan.assignments.count &&
        git_removes_stale_locks(context, &verdict->commands)) {
        context->finding = before.finding;
        context->grants |= GRANT_GIT;
    }
    return true;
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
    struct args *args = plan_words(&context, &command, verdict);
    plan_redirections(&context, &command, plan);
    if (context.finding.decision != DECISION_DENY && !judge_commands(&context, gate, args, verdict, error))
        return false;
    builtin_judge(&context, &verdict->commands, plan, &verdict->builtin);
    runners_add_packages(&context, gate->rulebook, &verdict->commands);
    packages_judge(&context, &gate->discovered, verdict);
    secrets_judge(&context, request, verdict);
    databases_judge(&context, &verdict->commands, plan);
    profile_confine(&context, &verdict->commands, plan);
    plan->grants = context.grants;
    plan->skips_caches = !caches_are_needed(&context, &verdict->commands, plan);
    plan->deleted_worktrees = context.deleted_worktrees;
    plan->cannot_keep = context.cannot_keep;
    plan_programs(arena, &verdict->commands, plan);
    git_plan(&context, &verdict->commands, plan);
    plan->takes_turn = (plan->grants & GRANT_GIT) || commands_take_turn(&verdict->commands);
    plan->deletes_trees =
        plan->git.program ? is_among(plan->git.subcommand, DATA_DELETING_TREES) : plan->takes_turn;
    verdict->finding = context.finding;
    return true;
}
