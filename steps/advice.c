#include "steps/advice.h"

#include "steps/internal.h"

#include <stdlib.h>
#include <string.h>

/* One attempt at a line, and what the gate says of its steps. */
struct attempt {
    struct steps steps;
    const char *obstacle;
    struct finding worst;
    const char *worst_program;
    bool read_only;
    size_t steps_before_glob; /* This and the rest are copied from struct adviser. */
    const char *remark;
    bool loops_over_all, rewrote_find;
};

static bool is_about_spelling(const struct finding *finding)
{
    return finding->decision == DECISION_DENY &&
           (starts_with(finding->code, "syntax.") || equals(finding->code, "path.glued") ||
            equals(finding->code, "path.dotdot"));
}

static struct attempt find_steps(const struct advice_task *task, const struct script_node *script)
{
    struct adviser adviser = {.task = *task,
                              .arena = task->arena,
                              .branches.arena = task->arena,
                              .constructs = ADVICE_OUTER_SHELL,
                              .value_bytes_left = 4 * (size_t)COMMAND_MAX_BYTES};
    VEC_PUSH(task->arena, &adviser.branches, (struct branch){.ok = true, .step_ok = true});
    branches_set(&adviser.branches, "HOME", task->gate->config->home);
    branches_set(&adviser.branches, "PWD", task->cwd);
    const bool found = (task->request->background ? advice_walk_job : advice_walk)(
        &adviser, script, (struct scope){.shell = ADVICE_OUTER_SHELL});
    return (struct attempt){found ? adviser.steps : (struct steps){0},
                            found ? NULL : adviser.obstacle,
                            .worst.decision = DECISION_ALLOW,
                            .read_only = true,
                            .steps_before_glob = adviser.steps_before_glob,
                            .loops_over_all = adviser.loops_over_all,
                            .remark = adviser.remark,
                            .rewrote_find = adviser.rewrote_find};
}

/* A folded `| tail` hides the pipeline's status, which a later step may need. */
static struct attempt find_shortest_steps(struct advice_task task, const struct script_node *script)
{
    task.folds = !task.request->head && !task.request->tail;
    const struct attempt attempt = find_steps(&task, script);
    if (attempt.steps.count || attempt.obstacle || !task.folds)
        return attempt;
    task.folds = false;
    return find_steps(&task, script);
}

static void note_dotted(struct advice_task *task, const char *path)
{
    if (path && strstr(path, "/.."))
        strings_add(task->arena, &task->dotted, path);
}

/* Only the rules know which words are paths. */
static void note_dotted_paths(struct advice_task *task, const struct verdict *verdict)
{
    VEC_EACH (command, &verdict->commands)
        VEC_EACH (argument, &command->match.parsed.invocation.arguments)
            if (argument->role <= ROLE_CHDIR && argument->role != ROLE_ANY)
                note_dotted(task, argument->text);
    VEC_EACH (redirection, &verdict->plan.redirections)
        if (redirection->kind != REDIRECT_STRING)
            note_dotted(task, redirection->text);
}

static bool deletes(const struct verdict *verdict)
{
    VEC_EACH (command, &verdict->commands)
        VEC_EACH (argument, &command->match.parsed.invocation.arguments)
            if (argument->role == ROLE_DELETE)
                return true;
    return false;
}

/* Why a loop over a glob cannot be written out, given the verdict on the step at `index`. NULL if it can. */
static const char *loop_obstacle(const struct attempt *attempt, size_t index, const struct verdict *verdict)
{
    if (index < attempt->steps_before_glob &&
        (verdict->plan.grants & GRANT_WORKSPACE || verdict->builtin.name))
        return "An earlier command may change what the loop's glob matches. Send the loop on its own.";
    /* One name at a time, a delete of everything would get past `path.sweep`. */
    return attempt->loops_over_all && deletes(verdict)
               ? "Give the glob to the command that deletes, with no loop."
               : NULL;
}

static bool judge_steps(struct advice_task *task, struct attempt *attempt, struct error *error)
{
    for (size_t i = 0; i < attempt->steps.count; i++) {
        struct verdict verdict;
        const struct request *request = builtin_unwrap_job(task->arena, &attempt->steps.items[i].request);
        if (!gate_judge(task->arena, task->gate, request, &verdict, error))
            return false;
        attempt->obstacle = loop_obstacle(attempt, i, &verdict);
        if (attempt->obstacle) {
            attempt->steps.count = 0;
            return true;
        }
        if (equals(verdict.finding.code, "path.dotdot"))
            note_dotted_paths(task, &verdict);
        if (verdict.finding.decision < attempt->worst.decision || is_about_spelling(&verdict.finding)) {
            attempt->worst = verdict.finding;
            attempt->worst_program = verdict.plan.argv.count ? verdict.plan.argv.items[0] : request->command;
        }
        if (i + 1 < attempt->steps.count && verdict.plan.grants & GRANT_WORKSPACE)
            attempt->read_only = false;
    }
    return true;
}

static bool are_lines(const struct steps *steps, const struct request *request)
{
    VEC_EACH (step, steps)
        if (step->request.cwd != request->cwd || step->request.input || step->request.head != request->head ||
            step->request.tail != request->tail || step->request.background)
            return false;
    return true;
}

static const char *reason_with_steps(struct arena *arena, const struct attempt *attempt)
{
    const char *lead =
        attempt->steps.count > 1 ? "These single commands do the same." : "This does the same.";
    if (attempt->remark)
        lead = arena_printf(arena, "%s %s", lead, attempt->remark);
    if (attempt->worst.decision == DECISION_ALLOW)
        return lead;
    const char *command = attempt->worst_program;
    return arena_printf(arena, "%s But `%.*s` %s (%s): %s", lead, (int)strcspn(command, " "), command,
                        attempt->worst.decision == DECISION_ASK ? "needs approval" : "would be refused",
                        attempt->worst.code, attempt->worst.reason);
}

/* The reasons for these codes say to send the parts one by one, which is just what has proved impossible. */
static const char *reason_without_steps(const struct advice_task *task, const struct finding *finding,
                                        const char *obstacle)
{
    static const char joints[] =
        "syntax.and syntax.or syntax.list syntax.pipe syntax.newline syntax.group syntax.heredoc";
    const char *reason = obstacle ? obstacle
                         : is_among(finding->code, joints)
                             ? "No list of single commands means the same. " ADVICE_SCRIPT
                             : finding->reason;
    const char *title = strstr(reason, "bash FILE") ? advice_beyond_scripts(task) : NULL;
    if (!title)
        return reason;
    return arena_printf(
        task->arena,
        "No list of single commands means the same, and `%s` works only as a command of its own. "
        "Send the parts as separate commands, with each value written out.",
        title);
}

/* bash itself would reject `cat app/(auth)/page.tsx`, but what it means is plain. */
static const struct script_node *read_line(struct arena *arena, const struct request *request, bool *requoted)
{
    const struct script_node *script = script_read(arena, request->command, request->command_length);
    if (script)
        return script;
    const struct text quoted = advice_quote_parentheses(arena, request->command, request->command_length);
    *requoted = quoted.length > request->command_length;
    return *requoted ? script_read(arena, text_string(&quoted), quoted.length) : NULL;
}

/* Paths with `..` show only in a first attempt's verdicts. */
static bool try_steps(struct advice_task *task, const struct script_node *script, struct attempt *attempt,
                      struct error *error)
{
    *attempt = find_shortest_steps(*task, script);
    if (!judge_steps(task, attempt, error))
        return false;
    if (!task->dotted.count)
        return true;
    *attempt = find_shortest_steps(*task, script);
    return judge_steps(task, attempt, error);
}

static bool add_steps(struct arena *arena, const struct gate *gate, const struct request *request,
                      struct verdict *verdict, struct error *error)
{
    const bool deletes_unseen = equals(verdict->finding.code, "path.unseen");
    if (!is_about_spelling(&verdict->finding) && !deletes_unseen)
        return true;
    struct check_context context = gate_context(arena, gate);
    gate_enter(&context, request);
    if (context.finding.decision == DECISION_DENY)
        return true;
    struct advice_task task = {arena,
                               gate,
                               request,
                               context.cwd,
                               .pipe_stem = arena_printf(arena, "/tmp/p%08x-", arc4random()),
                               .environment =
                                   gate->environment ? gate->environment(arena, gate) : (struct strings){0}};
    bool requoted = false;
    const struct script_node *script = read_line(arena, request, &requoted);
    struct attempt attempt = {0};
    if (script && !try_steps(&task, script, &attempt, error))
        return false;
    if (deletes_unseen && !(attempt.rewrote_find && attempt.steps.count))
        return true;
    if (requoted && !attempt.steps.count && !attempt.obstacle &&
        (script || equals(verdict->finding.code, "syntax.group")))
        attempt.obstacle = "A parenthesis in an argument needs quotes, as in 'app/(auth)/page.tsx'.";
    if (!attempt.steps.count || is_about_spelling(&attempt.worst)) {
        const char *obstacle = attempt.steps.count ? attempt.worst.reason : attempt.obstacle;
        if (obstacle && !equals(obstacle, verdict->finding.reason))
            verdict->span = (struct span){0}; /* It marks the first fault, and the reason is about another. */
        verdict->finding.reason = reason_without_steps(&task, &verdict->finding, obstacle);
        return true;
    }
    task.as_lines = true;
    task.read_only = attempt.read_only;
    verdict->next = attempt.steps;
    verdict->next_lines =
        are_lines(&attempt.steps, request) ? attempt.steps : find_steps(&task, script).steps;
    verdict->finding.reason = reason_with_steps(arena, &attempt);
    return true;
}

bool advice_judge(struct arena *arena, const struct gate *gate, const struct request *request,
                  struct verdict *verdict, struct error *error)
{
    return gate_judge(arena, gate, request, verdict, error) &&
           add_steps(arena, gate, request, verdict, error);
}
