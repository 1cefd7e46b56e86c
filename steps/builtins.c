/* The commands that change the shell's state, or start another shell, and so make no step of their own. */
#include "base/ascii.h"
#include "base/path.h"
#include "data/shell.h"
#include "steps/internal.h"

#include <string.h>

static struct strings arguments_of(struct arena *arena, const struct simple *simple)
{
    struct strings arguments = {0};
    for (size_t i = 1; i < simple->words.count; i++)
        strings_add(arena, &arguments, simple->words.items[i].text);
    return arguments;
}

/* A variable that is in the environment stays there when it is assigned. */
void advice_assign(struct adviser *adviser, const char *assignment, bool exported)
{
    const size_t length = strcspn(assignment, "=");
    const char *name = arena_copy(adviser->arena, assignment, length);
    BRANCHES_EACH_LIVE(branch, &adviser->branches)
    {
        const struct binding *old = binding_find(branch->state, name);
        const char *value = assignment[length] ? assignment + length + 1 : binding_value(old, name);
        branch->state =
            branches_bind(&adviser->branches, (struct binding){name, value,
                                                               exported || (old && old->exported) ||
                                                                   advice_inherited(adviser, name),
                                                               branch->state});
    }
}

static bool assign_all(struct adviser *adviser, const struct strings *assignments, bool exported)
{
    VEC_EACH (assignment, assignments) {
        const size_t length = strcspn(*assignment, "=");
        if (!is_one_of(**assignment, LETTERS "_") || strspn(*assignment, NAME_CHARACTERS) != length ||
            starts_with(*assignment, "BASH") ||
            is_among(arena_copy(adviser->arena, *assignment, length), DATA_UNASSIGNABLE_VARIABLES) ||
            adviser->branches.bindings.count > 16 * (size_t)STEPS_MAX)
            return false;
        advice_assign(adviser, *assignment, exported);
    }
    branches_set_status(&adviser->branches, true);
    return true;
}

static bool take_export(struct adviser *adviser, const struct strings *arguments, const struct scope *scope)
{
    (void)scope;
    return arguments->count && assign_all(adviser, arguments, true);
}

/* `cd` works on the path as text: `..` undoes a symlink. Where it may fail, the branch forks. */
static bool take_cd(struct adviser *adviser, const struct strings *arguments, const struct scope *scope)
{
    struct branches *branches = &adviser->branches;
    const char *from = advice_cwd(adviser);
    if (!from || arguments->count != 1 || is_one_of(arguments->items[0][0], "-") || !*arguments->items[0])
        return false;
    const char *to = advice_join(adviser->arena, from, arguments->items[0]);
    const bool certain = path_within(from, to) || advice_folder_is_certain(adviser, to);
    /* The shell would make the group's file first, and a step with no folder makes none. */
    if (!certain && scope->redirects.count)
        return advice_blocked(adviser,
                              "A cd in this redirected group may fail. Send it as the request's cwd.");
    const unsigned failed = ++adviser->constructs;
    for (size_t i = 0, count = branches->count; i < count && !certain; i++) {
        struct branch fork = branches->items[i];
        if (fork.paused_by)
            continue;
        fork.ok = false;
        fork.missing = to;
        fork.paused_by = failed;
        VEC_PUSH(adviser->arena, branches, fork);
    }
    branches_set(branches, "PWD", to);
    branches_set_status(branches, true);
    branches_resume(branches, failed);
    return true;
}

static bool take_source(struct adviser *adviser, const struct strings *arguments, const struct scope *scope)
{
    (void)scope;
    const char *cwd = advice_cwd(adviser);
    if (!cwd || arguments->count != 1)
        return false;
    const char *path = advice_join(adviser->arena, cwd, arguments->items[0]);
    const char *below = path_below(path, adviser->task.gate->view->workspace);
    branches_set_status(&adviser->branches, true);
    if (below && (equals(below, ".venv/bin/activate") || equals(below, "venv/bin/activate")))
        return true;
    return advice_take_sourced(adviser, path);
}

/* -u changes nothing, since an unknown variable gets no steps; -x only adds a trace. */
bool advice_set_options(struct adviser *adviser, const struct strings *options)
{
    VEC_EACH (option, options) {
        const char *letters = *option + 1, *value = **option == '-' ? "" : NULL;
        if (!is_one_of(**option, "-+") || !*letters || letters[strspn(letters, "euxo")])
            return false;
        const char *name = strchr(letters, 'o') ? *++option : "nounset";
        if (!name || !is_among(name, "pipefail errexit nounset"))
            return false;
        if (strchr(letters, 'e') || equals(name, "errexit"))
            branches_set(&adviser->branches, "-e", value);
        if (equals(name, "pipefail"))
            branches_set(&adviser->branches, "-pipefail", value);
    }
    branches_set_status(&adviser->branches, true);
    return true;
}

static bool take_set(struct adviser *adviser, const struct strings *arguments, const struct scope *scope)
{
    (void)scope;
    return arguments->count && advice_set_options(adviser, arguments);
}

static bool take_exit(struct adviser *adviser, const struct strings *arguments, const struct scope *scope)
{
    const char *status = arguments->count ? arguments->items[0] : NULL;
    if (arguments->count > 1 ||
        (status && (strlen(status) > 2 || !*status || status[strspn(status, DIGITS)])))
        return false;
    BRANCHES_EACH_LIVE(branch, &adviser->branches)
    {
        branch->ok = status ? !status[strspn(status, "0")] : branch->ok;
        branch->paused_by = scope->shell;
    }
    return true;
}

/* A job outlives its call anyway. */
static bool take_disown(struct adviser *adviser, const struct strings *arguments, const struct scope *scope)
{
    (void)scope;
    branches_set_status(&adviser->branches, true);
    return !arguments->count && adviser->steps.count &&
           adviser->steps.items[adviser->steps.count - 1].request.background;
}

bool advice_is_shell(const char *program)
{
    const char *name =
        starts_with(program, "/bin/") || starts_with(program, "/usr/bin/") ? path_name(program) : program;
    return is_among(name, DATA_SHELLS);
}

/* The text that a shell is given to run, by -c or as its input, or NULL. Adds the options that `set` has too.
 */
static const char *shell_text(struct adviser *adviser, const struct simple *simple, struct strings *options)
{
    bool by_argument = false;
    size_t i = 1;
    for (; i < simple->words.count && simple->words.items[i].text[0] == '-'; i++) {
        const char *option = simple->words.items[i].text;
        by_argument = by_argument || strchr(option, 'c');
        const char *kept = strip_all(adviser->arena, option, "cls");
        if (kept[1])
            strings_add(adviser->arena, options, kept);
        if (strchr(kept, 'o') && ++i < simple->words.count)
            strings_add(adviser->arena, options, simple->words.items[i].text);
    }
    if (i + by_argument != simple->words.count)
        return NULL;
    return !by_argument                                   ? simple->input
           : simple->input || simple->words.items[i].glob ? NULL
                                                          : simple->words.items[i].text;
}

static bool take_shell(struct adviser *adviser, struct simple simple, struct scope scope)
{
    const struct request *request = adviser->task.request;
    const bool fed_by_request = simple.words.count == 1 && !simple.input && !simple.redirects.count &&
                                !scope.redirects.count && request->input && !adviser->input_taken &&
                                request->input_length <= COMMAND_MAX_BYTES;
    struct simple whole = simple;
    whole.input = fed_by_request ? request->input : simple.input;
    struct strings options = {0};
    const char *text = shell_text(adviser, &whole, &options);
    if (!text)
        return advice_step(adviser, &simple, &scope);
    adviser->input_taken = adviser->input_taken || fed_by_request;
    scope.posix = !ends_with(simple.words.items->text, "bash");
    simple.input = NULL;
    const struct script_node *script = script_read(adviser->arena, text, strlen(text));
    const size_t before = adviser->steps.count;
    return script && !scope.head && !scope.tail && !(scope.posix && strstr(text, "$'")) &&
           advice_share_redirects(adviser, &simple, &scope) &&
           advice_walk_apart(adviser, script, scope, &simple.assignments, &options) &&
           adviser->steps.count > before;
}

/* Its redirections make no file, and its words are what they seem. */
static bool is_bare(const struct simple *simple)
{
    VEC_EACH (redirect, &simple->redirects)
        if ((*redirect)->file.text && !equals((*redirect)->file.text, "/dev/null"))
            return false;
    VEC_EACH (word, &simple->words)
        if (word->glob)
            return false;
    return true;
}

static bool reads_parameter(const struct script_node *node, const char *parameter)
{
    VEC_EACH (word, &node->words)
        VEC_EACH (mark, &word->token.marks)
            if (mark->kind == MARK_VARIABLE && starts_with(word->source + mark->span.start, parameter))
                return true;
    return false;
}

/* A closing `echo "exit: $?"` or `echo "pid: $!"` tells what the result does, so it is left out if nothing
 * but the agent reads it. */
static bool take_closing_echo(struct adviser *adviser, const struct script_node *node,
                              const struct scope *scope, const char *parameter)
{
    const bool is_status = equals(parameter, "$?");
    struct simple simple;
    branches_set(&adviser->branches, parameter + 1, "0");
    const bool expanded = advice_expand_live(adviser, node, scope->posix, &simple);
    branches_set(&adviser->branches, parameter + 1, NULL);
    branches_set_status(&adviser->branches, true);
    adviser->no_more_steps = is_status ? ADVICE_STATUS : ADVICE_JOB;
    adviser->remark = is_status ? "The result has the status, so the echo of $? is left out."
                                : "The result has the job's id, so the echo of $! is left out.";
    if (!expanded)
        return false;
    const struct step *last = adviser->steps.count ? &adviser->steps.items[adviser->steps.count - 1] : NULL;
    return (last && (is_status || last->request.background) && is_bare(&simple) && !scope->redirects.count &&
            !scope->feeds_pipe && !scope->background) ||
           advice_blocked(adviser, adviser->no_more_steps);
}

bool advice_command(struct adviser *adviser, const struct script_node *node, struct scope scope)
{
    static const struct {
        const char *name;
        bool (*take)(struct adviser *, const struct strings *, const struct scope *);
    } builtins[] = {{"cd", take_cd},   {"export", take_export}, {"source", take_source}, {".", take_source},
                    {"set", take_set}, {"exit", take_exit},     {"disown", take_disown}};
    const char *first = node->words.count ? node->words.items->shape : "";
    const char *echoed = reads_parameter(node, "$?") ? "$?" : reads_parameter(node, "$!") ? "$!" : NULL;
    if (echoed && is_among(first, "echo printf"))
        return take_closing_echo(adviser, node, &scope, echoed);
    if (equals(first, "eval"))
        return advice_take_eval(adviser, node);
    struct simple simple;
    if (!advice_expand_live(adviser, node, scope.posix, &simple))
        return false;
    if (!simple.words.count && simple.assignments.count)
        return is_bare(&simple) && assign_all(adviser, &simple.assignments, false);
    if (!simple.words.count)
        VEC_PUSH(adviser->arena, &simple.words, field_of(adviser->arena, "true"));
    const char *program = simple.words.items->text;
    if (equals(program, ":"))
        simple.words.items[0] = field_of(adviser->arena, "true");
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (!equals(program, builtins[i].name))
            continue;
        const struct strings arguments = arguments_of(adviser->arena, &simple);
        return is_bare(&simple) && !simple.assignments.count && builtins[i].take(adviser, &arguments, &scope);
    }
    advice_rewrite_exec_rm(adviser, &simple);
    advice_rewrite_bsd_sed(adviser, &simple);
    return advice_is_shell(program) ? take_shell(adviser, simple, scope)
                                    : advice_step(adviser, &simple, &scope);
}
