/* Follows a script's lists, pipelines and compound commands. */
#include "base/ascii.h"
#include "base/path.h"
#include "steps/internal.h"
#include "validators/rm.h"

#include <string.h>

enum {
    MAX_COMMANDS = 4 * STEPS_MAX,
    MAX_BRANCHES = 64,
    MAX_BINDINGS = 1024,
    MAX_DEPTH = 4 * SCRIPT_MAX_DEPTH
};

/* Bindings that mark where a subshell began, and that a part of the current pipeline has failed. */
static const char SUBSHELL[] = "(", PIPELINE[] = "|", BROKEN[] = "|failed";

static void forget_since(struct branches *branches, const char *mark)
{
    BRANCHES_EACH_LIVE(branch, branches)
    branch->state = binding_find(branch->state, mark)->older;
}

/* A new shell has the exported variables and the folder, and no options. */
static void forget_unexported(struct branches *branches)
{
    BRANCHES_EACH_LIVE(branch, branches)
    {
        const struct binding *before = branch->state;
        for (const struct binding *old = before; old; old = old->older) {
            const bool inherited = old->exported || equals(old->name, "PWD") || equals(old->name, "HOME");
            if (!inherited && (old->name[0] == '-' || is_one_of(old->name[0], LETTERS "_")) &&
                binding_find(before, old->name) == old)
                branch->state = branches_bind(branches, (struct binding){old->name, .older = branch->state});
        }
    }
}

bool advice_walk_apart(struct adviser *adviser, const struct script_node *node, struct scope scope,
                       const struct strings *exports, const struct strings *options)
{
    scope.shell = ++adviser->constructs;
    branches_set(&adviser->branches, SUBSHELL, "");
    if (exports) {
        forget_unexported(&adviser->branches);
        VEC_EACH (assignment, exports)
            advice_assign(adviser, *assignment, true);
        scope.tested = false;
    }
    if ((options && !advice_set_options(adviser, options)) || !advice_walk(adviser, node, scope))
        return false;
    branches_resume(&adviser->branches, scope.shell);
    forget_since(&adviser->branches, SUBSHELL);
    return true;
}

bool advice_walk_job(struct adviser *adviser, const struct script_node *node, struct scope scope)
{
    const size_t before = adviser->steps.count;
    scope.background = true;
    if (scope.feeds_pipe || !advice_walk_apart(adviser, node, scope, NULL, NULL))
        return false;
    branches_set_status(&adviser->branches, true);
    return adviser->steps.count == before + 1 ||
           advice_blocked(
               adviser,
               "A job is one command. Save these as a script and send `safesh --background -c 'bash FILE'`.");
}

/* Whether the last part of a pipeline can be left to the request's `head` or `tail`. */
static bool fold_last_part(struct adviser *adviser, const struct script_node *pipeline, struct scope *scope)
{
    const struct script_node *last = pipeline->parts.items[pipeline->parts.count - 1];
    const struct script_node *before = pipeline->parts.items[pipeline->parts.count - 2];
    struct simple simple;
    return adviser->task.folds && !scope->background && !scope->redirects.count && !scope->head &&
           !scope->tail && last->kind == SCRIPT_COMMAND && before->kind == SCRIPT_COMMAND &&
           advice_expand_live(adviser, last, scope->posix, &simple) && advice_is_trim(&simple, scope);
}

static void add_redirect(struct adviser *adviser, struct scope *scope, struct redirect redirect)
{
    struct scope added = *scope;
    added.redirects = (__typeof__(added.redirects)){0};
    VEC_EACH (old, &scope->redirects)
        VEC_PUSH(adviser->arena, &added.redirects, *old);
    struct redirect *copy = ARENA_NEW(adviser->arena, struct redirect);
    *copy = redirect;
    VEC_PUSH(adviser->arena, &added.redirects, copy);
    *scope = added;
}

bool advice_share_redirects(struct adviser *adviser, const struct simple *simple, struct scope *scope)
{
    if (simple->input)
        return false;
    VEC_EACH (own, &simple->redirects) {
        struct redirect redirect = **own;
        redirect.cwd = advice_cwd(adviser);
        redirect.paused = adviser->constructs;
        if (!redirect.cwd)
            return false;
        add_redirect(adviser, scope, redirect);
    }
    return true;
}

/* Whether some step has made each file that `scope` writes. */
static bool all_opened(const struct scope *scope, size_t from)
{
    for (size_t i = from; i < scope->redirects.count; i++)
        if (scope->redirects.items[i]->fd && !scope->redirects.items[i]->opened)
            return false;
    return true;
}

static bool walk_part(struct adviser *adviser, const struct script_node *part, struct scope scope,
                      const char *from, const char *to)
{
    const size_t inherited = scope.redirects.count;
    if (from) {
        add_redirect(adviser, &scope, (struct redirect){0, "<", field_of(adviser->arena, from), .cwd = "/"});
        scope.when = WHEN_PIPED;
    }
    if (to)
        add_redirect(adviser, &scope,
                     (struct redirect){1, ">", field_of(adviser->arena, to), .cwd = "/",
                                       .paused = adviser->constructs});
    if (!advice_walk_apart(adviser, part, scope, NULL, NULL) || !all_opened(&scope, inherited))
        return false;
    BRANCHES_EACH_LIVE(branch, &adviser->branches)
    if (!branch->ok && binding_value(branch->state, "-pipefail"))
        branch->state =
            branches_bind(&adviser->branches, (struct binding){BROKEN, "", .older = branch->state});
    return true;
}

/* Whether the pipeline is `find | xargs rm`, and `find` then does it all. */
static bool is_find_and_rm(struct adviser *adviser, const struct script_node *pipeline,
                           const struct scope *scope, struct simple *find)
{
    const struct script_node *first = pipeline->parts.items[0], *last = pipeline->parts.items[1];
    struct simple xargs;
    return pipeline->parts.count == 2 && first->kind == SCRIPT_COMMAND && last->kind == SCRIPT_COMMAND &&
           last->words.count && equals(last->words.items->shape, "xargs") &&
           advice_expand_live(adviser, first, scope->posix, find) &&
           advice_expand_live(adviser, last, scope->posix, &xargs) &&
           advice_rewrite_xargs_rm(adviser, find, &xargs);
}

static bool walk_pipes(struct adviser *adviser, const struct script_node *pipeline, struct scope scope)
{
    struct branches *branches = &adviser->branches;
    struct simple find;
    if (is_find_and_rm(adviser, pipeline, &scope, &find))
        return advice_step(adviser, &find, &scope);
    struct scope last = scope;
    const bool folded = fold_last_part(adviser, pipeline, &last);
    const size_t count = pipeline->parts.count - folded;
    branches_set(branches, PIPELINE, "");
    branches_set(branches, BROKEN, NULL);
    const char *from = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *to = i + 1 < count
                             ? arena_printf(adviser->arena, "%s%u", adviser->task.pipe_stem, ++adviser->pipes)
                             : NULL;
        struct scope own = to ? scope : last;
        own.feeds_pipe = own.feeds_pipe || to || folded;
        if (!walk_part(adviser, pipeline->parts.items[i], own, from, to))
            return false;
        from = to;
    }
    BRANCHES_EACH_LIVE(branch, branches)
    branch->ok = (branch->ok || folded) && !binding_value(branch->state, BROKEN);
    forget_since(branches, PIPELINE);
    return true;
}

static bool walk_pipeline(struct adviser *adviser, const struct script_node *pipeline, struct scope scope)
{
    const struct script_node *first = pipeline->parts.items[0];
    scope.tested = scope.tested || pipeline->negated;
    if (!(pipeline->parts.count > 1 ? walk_pipes(adviser, pipeline, scope)
                                    : advice_walk(adviser, first, scope)))
        return false;
    const bool triggers = !scope.tested && (pipeline->parts.count > 1 || first->kind == SCRIPT_COMMAND ||
                                            first->kind == SCRIPT_SUBSHELL);
    BRANCHES_EACH_LIVE(branch, &adviser->branches)
    {
        branch->ok = branch->ok != pipeline->negated;
        if (triggers && !branch->ok && binding_value(branch->state, "-e"))
            branch->paused_by = scope.shell;
    }
    return true;
}

static bool is_conditional(const struct script_node *pipeline)
{
    return pipeline->joint == TOKEN_AND || pipeline->joint == TOKEN_OR;
}

/* `a || true` does what `a; true` does, and that needs no condition of its own. */
static bool forgives(const struct script_node *pipeline)
{
    const struct script_node *command = pipeline->parts.items[0];
    return pipeline->joint == TOKEN_OR && !pipeline->negated && pipeline->parts.count == 1 &&
           command->kind == SCRIPT_COMMAND && command->words.count == 1 && !command->redirections.count &&
           is_among(command->words.items->shape, "true :");
}

static bool walk_list(struct adviser *adviser, const struct script_node *list, struct scope scope)
{
    for (size_t i = 0; i < list->parts.count; i++) {
        const struct script_node *part = list->parts.items[i];
        const unsigned construct = ++adviser->constructs;
        struct scope own = scope;
        own.tested = scope.tested || (i + 1 < list->parts.count && is_conditional(list->parts.items[i + 1]));
        own.when = WHEN_ALWAYS;
        if (is_conditional(part) && !forgives(part))
            branches_pause(&adviser->branches, part->joint == TOKEN_OR, construct);
        if (!advice_walk(adviser, part, own))
            return false;
        branches_resume(&adviser->branches, construct);
    }
    return true;
}

/* Only in the workspace do a step's grants tell whether it could change the matches. */
static bool add_loop_matches(struct adviser *adviser, const struct field *glob, struct args *values)
{
    const char *cwd = advice_cwd(adviser);
    if (!cwd)
        return false;
    const char *pattern = advice_join(adviser->arena, cwd, glob->text);
    if (adviser->steps.count &&
        !path_within(advice_resolve(adviser, pattern), adviser->task.gate->view->workspace))
        return false;
    adviser->steps_before_glob = adviser->steps.count;
    adviser->loops_over_all = adviser->loops_over_all || rm_is_catch_all(path_name(pattern));
    return advice_match(adviser, glob, cwd, values) && values->count <= FIELDS_MAX;
}

static bool walk_for(struct adviser *adviser, const struct script_node *node, const struct fields *words,
                     struct scope scope)
{
    const char *name = node->words.items->shape;
    if (name[strspn(name, NAME_CHARACTERS)] || !is_one_of(*name, LETTERS "_") || equals(name, "IFS") ||
        equals(name, "PWD"))
        return false;
    branches_set_status(&adviser->branches, true);
    struct args values = {0};
    for (size_t i = 1; i < words->count; i++) {
        if (!words->items[i].glob)
            VEC_PUSH(adviser->arena, &values, (struct arg){.text = words->items[i].text});
        else if (!add_loop_matches(adviser, &words->items[i], &values))
            return false;
    }
    VEC_EACH (value, &values) {
        advice_assign(adviser, arena_printf(adviser->arena, "%s=%s", name, value->text), false);
        if (!advice_walk(adviser, node->parts.items[0], scope))
            return false;
    }
    return true;
}

static bool walk_if(struct adviser *adviser, const struct script_node *node, struct scope scope)
{
    struct branches *branches = &adviser->branches;
    const unsigned done = ++adviser->constructs, untaken = ++adviser->constructs;
    struct scope test = scope;
    test.tested = true;
    size_t i = 0;
    for (; i + 1 < node->parts.count; i += 2) {
        if (!advice_walk(adviser, node->parts.items[i], test))
            return false;
        branches_pause(branches, false, untaken);
        if (!advice_walk(adviser, node->parts.items[i + 1], scope))
            return false;
        BRANCHES_EACH_LIVE(branch, branches)
        branch->paused_by = done;
        branches_resume(branches, untaken);
    }
    if (i == node->parts.count)
        branches_set_status(branches, true);
    else if (!advice_walk(adviser, node->parts.items[i], scope))
        return false;
    branches_resume(branches, done);
    return true;
}

static bool walk_compound(struct adviser *adviser, const struct script_node *node, struct scope scope)
{
    const size_t inherited = scope.redirects.count;
    struct simple own;
    if (!advice_expand_live(adviser, node, scope.posix, &own) ||
        !advice_share_redirects(adviser, &own, &scope))
        return false;
    const struct script_node *body = node->parts.items[0];
    const bool walked = node->kind == SCRIPT_FOR     ? walk_for(adviser, node, &own.words, scope)
                        : node->kind == SCRIPT_IF    ? walk_if(adviser, node, scope)
                        : node->kind == SCRIPT_GROUP ? advice_walk(adviser, body, scope)
                                                     : advice_walk_apart(adviser, body, scope, NULL, NULL);
    return walked && all_opened(&scope, inherited);
}

bool advice_walk(struct adviser *adviser, const struct script_node *node, struct scope scope)
{
    const struct branches *branches = &adviser->branches;
    if (!branches_any_live(branches))
        return true;
    adviser->commands += node->kind == SCRIPT_COMMAND;
    if (++scope.depth > MAX_DEPTH || adviser->commands > MAX_COMMANDS || branches->count > MAX_BRANCHES ||
        branches->bindings.count > MAX_BINDINGS)
        return advice_blocked(adviser, "This is too long for steps. " ADVICE_SCRIPT);
    if (node->kind == SCRIPT_COMMAND)
        return advice_command(adviser, node, scope);
    if (node->kind == SCRIPT_JOB)
        return advice_walk_job(adviser, node->parts.items[0], scope);
    if (node->kind == SCRIPT_PIPELINE)
        return walk_pipeline(adviser, node, scope);
    return node->kind == SCRIPT_LIST ? walk_list(adviser, node, scope) : walk_compound(adviser, node, scope);
}
