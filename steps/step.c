/* Writes one program's command as a step. */
#include "base/path.h"
#include "base/quote.h"
#include "data/shell.h"
#include "steps/internal.h"

#include <string.h>

enum { MAX_MATCHES_SPELLED = 40 };

struct writer {
    struct adviser *adviser;
    struct arena *arena;
    const char *cwd;
    bool by_env; /* The folder is given to `env -C`, so globs and redirections start from another. */
    struct text line;
};

static void add(struct writer *writer, const char *word)
{
    text_add(&writer->line, writer->line.length ? " " : "");
    text_add(&writer->line, word);
}

static void add_assignment(struct arena *arena, struct text *text, const char *name, size_t length,
                           const char *value)
{
    text_printf(text, "%s%.*s=%s", text->length ? " " : "", (int)length, name, quote_word(arena, value));
}

static const char *exports_of(struct arena *arena, const struct binding *state)
{
    struct text text = {.arena = arena};
    for (const struct binding *binding = state; binding; binding = binding->older)
        if (binding->exported && binding->value && binding_find(state, binding->name) == binding)
            add_assignment(arena, &text, binding->name, strlen(binding->name), binding->value);
    return text_string(&text);
}

static bool add_exports(struct writer *writer)
{
    const char *exports = NULL;
    BRANCHES_EACH_LIVE(branch, &writer->adviser->branches)
    {
        const char *own = exports_of(writer->arena, branch->state);
        if (exports && !equals(exports, own))
            return false;
        exports = own;
    }
    if (exports && *exports)
        add(writer, exports);
    return true;
}

/* A glob cannot be spelled from another folder, so its matches are, if no earlier step can change them. */
static bool add_matches(struct writer *writer, const struct field *glob)
{
    const struct advice_task *task = &writer->adviser->task;
    if (writer->adviser->steps.count &&
        !(task->read_only && path_within(writer->cwd, task->gate->view->workspace)))
        return false;
    struct args matches = {0};
    if (!advice_match(writer->adviser, glob, writer->cwd, &matches))
        return false;
    VEC_EACH (match, &matches)
        add(writer, quote_word(writer->arena, match->text));
    return matches.count <= MAX_MATCHES_SPELLED;
}

static bool add_wrapper(struct writer *writer, const struct simple *simple)
{
    const char *wrapper = NULL;
    BRANCHES_EACH_LIVE(branch, &writer->adviser->branches)
    {
        const char *own = binding_value(branch->state, ADVICE_WRAPPER);
        if (wrapper && !equals(wrapper, own ? own : ""))
            return false;
        wrapper = own ? own : "";
    }
    if (wrapper && *wrapper && !advice_is_inert(simple) &&
        !is_among(simple->words.items->text, DATA_UNWRAPPED_PROGRAMS))
        add(writer, wrapper);
    return true;
}

static bool add_words(struct writer *writer, const struct simple *simple)
{
    VEC_EACH (assignment, &simple->assignments) {
        const size_t length = strcspn(*assignment, "=");
        add_assignment(writer->arena, &writer->line, *assignment, length, *assignment + length + 1);
    }
    /* Once expanded, a program's name could be taken for an assignment or a keyword. */
    if (strchr(simple->words.items->text, '=') || quote_is_keyword(simple->words.items->text) ||
        !add_wrapper(writer, simple))
        return false;
    VEC_EACH (word, &simple->words) {
        if (!writer->by_env || !word->glob || word->text[0] == '/')
            add(writer, advice_undot(writer->adviser, *word, writer->cwd).spelled);
        else if (!add_matches(writer, word))
            return false;
    }
    return true;
}

static const char *spell_file(const struct writer *writer, const struct redirect *redirect)
{
    const struct adviser *adviser = writer->adviser;
    const char *opened_in = redirect->cwd ? redirect->cwd : writer->cwd;
    const char *read_from = writer->by_env ? adviser->task.cwd : writer->cwd;
    const struct field file = advice_undot(adviser, redirect->file, opened_in);
    if (file.text[0] == '/' || !file.text[0] || equals(opened_in, read_from))
        return file.spelled;
    const char *folder = advice_resolve(adviser, opened_in), *rest = file.text;
    for (; starts_with(rest, "../") || starts_with(rest, "./"); rest = strchr(rest, '/') + 1)
        folder = rest[1] == '.' ? path_parent(writer->arena, folder) : folder;
    return quote_word(writer->arena, advice_relative(path_join(writer->arena, folder, rest), read_from));
}

/* Whether this step runs whenever the compound command that opened the redirection does. */
static bool runs_first(const struct adviser *adviser, const struct redirect *redirect)
{
    VEC_EACH (branch, &adviser->branches)
        if (branch->paused_by > redirect->paused && !branch->missing)
            return false;
    return true;
}

/* A line's redirections are opened even if `env -C` then finds no folder. */
static bool could_write_in_vain(const struct writer *writer, const struct redirect *redirect)
{
    if (!writer->by_env || !redirect->fd || redirect->cwd ||
        path_within(advice_join(writer->arena, writer->cwd, redirect->file.text), writer->cwd))
        return false;
    VEC_EACH (branch, &writer->adviser->branches)
        if (branch->missing)
            return true;
    return false;
}

static bool add_redirect(struct writer *writer, struct redirect *redirect)
{
    const bool is_file = redirect->file.text && !equals(redirect->file.text, "/dev/null");
    const bool shared = redirect->cwd && is_file;
    if (is_file && could_write_in_vain(writer, redirect))
        return false;
    /* Nobody can tell how much of an input the first step leaves to the next. */
    if (shared &&
        (redirect->fd ? !redirect->opened && !runs_first(writer->adviser, redirect) : redirect->opened))
        return false;
    const char *sign = shared && redirect->fd && redirect->opened ? ">>" : redirect->sign;
    add(writer, redirect->fd == 2 ? arena_printf(writer->arena, "2%s", sign) : sign);
    if (redirect->file.text)
        add(writer, spell_file(writer, redirect));
    redirect->opened = true;
    return true;
}

static bool has_input(const struct simple *simple, const struct scope *scope)
{
    VEC_EACH (redirect, &simple->redirects)
        if (!(*redirect)->fd)
            return true;
    if (scope)
        VEC_EACH (redirect, &scope->redirects)
            if (!(*redirect)->fd)
                return true;
    return simple->input != NULL;
}

static bool add_redirects(struct writer *writer, const struct simple *simple, const struct scope *scope)
{
    const bool ignores_input = has_input(simple, NULL) || advice_is_inert(simple);
    VEC_EACH (redirect, &scope->redirects)
        if (((*redirect)->fd || !ignores_input) && !add_redirect(writer, *redirect))
            return false;
    VEC_EACH (redirect, &simple->redirects)
        if (!add_redirect(writer, *redirect))
            return false;
    return true;
}

/* As a line, or where JSON could not carry it, input is a here-string. */
static bool add_input(struct writer *writer, const char *input, struct request *request)
{
    const size_t length = strlen(input);
    if (length && !writer->adviser->task.as_lines &&
        equals(quote_utf8(writer->arena, input, length), input)) {
        request->input = input;
        request->input_length = length;
        return true;
    }
    add(writer, length ? "<<<" : "<");
    add(writer,
        length ? quote_word(writer->arena, arena_copy(writer->arena, input, length - 1)) : "/dev/null");
    return !length || input[length - 1] == '\n';
}

/* The request's own input goes to the one step that can read it. */
static bool inherit_input(struct adviser *adviser, struct request *request)
{
    const struct request *original = adviser->task.request;
    if (!original->input_length)
        return true;
    if (adviser->input_taken)
        return advice_blocked(adviser,
                              "Several commands could read stdin. Send each on its own, with its own stdin.");
    adviser->input_taken = true;
    request->input = original->input;
    request->input_length = original->input_length;
    return !adviser->task.as_lines || !adviser->steps.count;
}

static struct request inherit_fields(const struct writer *writer, const struct scope *scope)
{
    const struct advice_task *task = &writer->adviser->task;
    const struct request *original = task->request;
    struct request request = {
        .timeout = original->timeout, .head = scope->head, .tail = scope->tail, .cwd = original->cwd};
    if (scope->background) {
        /* The time that a call may take says nothing of a job that it starts. */
        request = (struct request){.cwd = original->cwd,
                                   .timeout = original->background ? original->timeout : 0,
                                   .background = true};
    } else if (!scope->feeds_pipe) {
        request.head = original->head;
        request.tail = original->tail;
    }
    if (!writer->by_env && !equals(writer->cwd, task->cwd))
        request.cwd = advice_relative(writer->cwd, task->gate->cwd);
    return request;
}

static bool write_command(struct writer *writer, const struct simple *simple, const struct scope *scope,
                          struct request *request)
{
    const bool inert = advice_is_inert(simple);
    if (writer->by_env) {
        add(writer, "env -C");
        add(writer, quote_word(writer->arena, advice_relative(writer->cwd, writer->adviser->task.cwd)));
    }
    if (!(inert || add_exports(writer)) || !add_words(writer, simple) ||
        !add_redirects(writer, simple, scope))
        return false;
    if (simple->input ? !add_input(writer, simple->input, request)
                      : !inert && !(scope->background && !writer->adviser->task.request->background) &&
                            !has_input(simple, scope) && !inherit_input(writer->adviser, request))
        return false;
    request->command = text_string(&writer->line);
    if (scope->background && writer->adviser->task.as_lines)
        request->command = builtin_wrap_job(writer->arena, request->command);
    request->command_length = strlen(request->command);
    return request->command_length <= COMMAND_MAX_BYTES;
}

/* An inert command needs no folder, unless a missing one is what keeps it from running. */
static const char *folder_for(const struct adviser *adviser, const struct simple *simple)
{
    const char *cwd = advice_cwd(adviser);
    if (!advice_is_inert(simple))
        return cwd;
    VEC_EACH (branch, &adviser->branches)
        if (cwd && branch->missing)
            return cwd;
    return adviser->task.cwd;
}

bool advice_step(struct adviser *adviser, const struct simple *simple, const struct scope *scope)
{
    struct writer writer = {adviser, adviser->arena, folder_for(adviser, simple),
                            .line = {.arena = adviser->arena}};
    if (!writer.cwd)
        return advice_blocked(adviser, "A cd here may fail or be skipped, which leaves the folder uncertain. "
                                       "Join the commands with &&, or set cwd.");
    if (scope->feeds_pipe && advice_never_ends(simple))
        return advice_blocked(
            adviser,
            "The command before the pipe never ends, so no file can stand for the pipe. " ADVICE_SCRIPT);
    if (adviser->no_more_steps)
        return advice_blocked(adviser, adviser->no_more_steps);
    if (adviser->steps.count == STEPS_MAX || advice_needs_builtin(simple, scope->posix))
        return false;
    writer.by_env = adviser->task.as_lines && !equals(writer.cwd, adviser->task.cwd);
    struct step step = {inherit_fields(&writer, scope), scope->when};
    if (!write_command(&writer, simple, scope, &step.request))
        return false;
    advice_note_paths(adviser, &simple->words, writer.cwd);
    bool can_fail = !advice_is_inert(simple);
    VEC_EACH (redirect, &scope->redirects)
        can_fail = can_fail || (*redirect)->file.text;
    if (!branches_step(&adviser->branches, writer.cwd, can_fail, &step.when))
        return false;
    VEC_PUSH(adviser->arena, &adviser->steps, step);
    return true;
}
