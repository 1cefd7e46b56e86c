/* Expands a command's words and redirections in the state that the shell would be in. */
#include "base/ascii.h"
#include "data/shell.h"
#include "steps/internal.h"

#include <sched.h>
#include <string.h>

enum { MAX_ASSIGNMENTS = 64 };

struct shell {
    const struct adviser *adviser;
    const struct binding *state;
};

const char *advice_inherited(const struct adviser *adviser, const char *name)
{
    const struct strings *environment = &adviser->task.environment;
    const size_t length = strlen(name);
    for (size_t i = environment->count; i-- > 0;)
        if (starts_with(environment->items[i], name) && environment->items[i][length] == '=')
            return environment->items[i] + length + 1;
    return NULL;
}

/* bash sets these itself. */
static bool is_special(const char *name)
{
    return !is_one_of(*name, LETTERS "_") || starts_with(name, "BASH") ||
           is_among(name, DATA_SHELL_VARIABLES);
}

static const char *lookup(const void *context, const char *name, bool may_be_unset)
{
    const struct shell *shell = context;
    if (name[0] == '-' || name[strcspn(name, "(|")])
        return NULL;
    const struct binding *binding = binding_find(shell->state, name);
    if (binding)
        return binding->value;
    /* An activation may have set any variable. */
    if (is_special(name) || binding_value(shell->state, ADVICE_WRAPPER))
        return NULL;
    /* What `env.pass` hands to commands may be a secret, which no step should spell out. */
    const char *value = advice_inherited(shell->adviser, name);
    if (value)
        return strings_contain(&shell->adviser->task.gate->config->env_pass, name) ? NULL : value;
    return may_be_unset ? "" : NULL;
}

/* Commands inherit safesh's processors. nproc would rather believe OpenMP's variables. */
static int count_processors(const void *context)
{
    const struct binding *state = ((const struct shell *)context)->state;
    cpu_set_t allowed;
    if (binding_value(state, "OMP_NUM_THREADS") || binding_value(state, "OMP_THREAD_LIMIT"))
        return 0;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 0;
}

static struct expander new_expander(struct adviser *adviser, const struct shell *shell, bool posix)
{
    return (struct expander){.arena = adviser->arena,
                             .lookup = lookup,
                             .context = shell,
                             .home = adviser->task.gate->config->home,
                             .bytes_left = &adviser->value_bytes_left,
                             .count_processors = count_processors,
                             .posix = posix};
}

static void add_redirect(struct arena *arena, struct simple *simple, int fd, const char *sign,
                         struct field file)
{
    struct redirect *redirect = ARENA_NEW(arena, struct redirect);
    *redirect = (struct redirect){.fd = fd, .sign = sign, .file = file};
    VEC_PUSH(arena, &simple->redirects, redirect);
}

static bool expand_input(struct expander *expander, const struct script_redirection *redirection,
                         struct simple *simple)
{
    const bool is_string = redirection->kind == TOKEN_STRING;
    const char *text = fields_text(expander, redirection->word);
    if (!text || redirection->fd > 0 ||
        (is_string && (expander->posix || redirection->word->token.inner_tilde)))
        return false;
    simple->input = is_string ? arena_printf(expander->arena, "%s\n", text) : text;
    return true;
}

static bool expand_redirection(struct expander *expander, const struct script_redirection *redirection,
                               struct simple *simple)
{
    const enum token_kind kind = redirection->kind;
    if (kind >= TOKEN_STRING)
        return expand_input(expander, redirection, simple);
    struct fields target = {0};
    if (!fields_expand(expander, redirection->word, &target) || target.count != 1 || target.items->glob)
        return false;
    const int usual = kind != TOKEN_READ, fd = redirection->fd == FD_UNSTATED ? usual : redirection->fd;
    const bool both = kind == TOKEN_WRITE_BOTH || kind == TOKEN_APPEND_BOTH;
    const char *text = target.items->text;
    if (fd == FD_OTHER || !fd != !usual || kind > TOKEN_COPY_OUTPUT || (both && expander->posix) ||
        (!fd && simple->input))
        return false;
    if (kind == TOKEN_COPY_OUTPUT) {
        add_redirect(expander->arena, simple, fd, equals(text, "1") ? ">&1" : ">&2", (struct field){0});
        return equals(text, "1") || equals(text, "2");
    }
    add_redirect(expander->arena, simple, fd,
                 !fd                                                 ? "<"
                 : kind == TOKEN_APPEND || kind == TOKEN_APPEND_BOTH ? ">>"
                                                                     : ">",
                 *target.items);
    if (both)
        add_redirect(expander->arena, simple, 2, ">&1", (struct field){0});
    return true;
}

/* An assignment before the program, or an argument of `export`, is one word whatever its value. */
static bool expand_script_word(struct expander *expander, const struct script_node *node,
                               const struct script_word *word, struct simple *simple)
{
    const bool leads = node->kind == SCRIPT_COMMAND && !simple->words.count;
    const bool exports = node->kind == SCRIPT_COMMAND && equals(node->words.items->shape, "export");
    if (word->token.form == FORM_PLAIN || !(leads || exports))
        return fields_expand(expander, word, &simple->words);
    if (word->token.form != FORM_ASSIGNMENT || simple->assignments.count == MAX_ASSIGNMENTS)
        return false;
    /* Each assignment sees those before it, which the shell's state does not have yet. */
    VEC_EACH (earlier, &simple->assignments)
        if (word->token.marks.count &&
            strstr(strchr(word->bytes, '='), arena_copy(expander->arena, *earlier, strcspn(*earlier, "="))))
            return false;
    expander->assigning = arena_copy(expander->arena, word->bytes, strcspn(word->bytes, "="));
    const char *text = fields_text(expander, word);
    expander->assigning = NULL;
    if (text && leads)
        strings_add(expander->arena, &simple->assignments, text);
    else if (text)
        VEC_PUSH(expander->arena, &simple->words, field_of(expander->arena, text));
    return text != NULL;
}

static bool expand_in_state(struct adviser *adviser, const struct script_node *node,
                            const struct binding *state, bool posix, struct simple *simple)
{
    const struct shell shell = {adviser, state};
    struct expander expander = new_expander(adviser, &shell, posix);
    *simple = (struct simple){0};
    size_t size = 0, counted = 0;
    VEC_EACH (word, &node->words) {
        if (size > COMMAND_MAX_BYTES || !expand_script_word(&expander, node, word, simple))
            return advice_blocked(adviser, expander.obstacle);
        for (; counted < simple->words.count; counted++)
            size += strlen(simple->words.items[counted].spelled) + 1;
    }
    VEC_EACH (redirection, &node->redirections)
        if (!expand_redirection(&expander, redirection, simple))
            return advice_blocked(adviser, expander.obstacle);
    return true;
}

static const char *summary(struct arena *arena, const struct simple *simple)
{
    struct text text = {.arena = arena};
    VEC_EACH (assignment, &simple->assignments)
        text_printf(&text, "%s ", field_of(arena, *assignment).spelled);
    VEC_EACH (word, &simple->words)
        text_printf(&text, "%s ", word->spelled);
    VEC_EACH (redirect, &simple->redirects)
        text_printf(&text, ">%s ", (*redirect)->file.text ? (*redirect)->file.spelled : "");
    text_add(&text, simple->input ? simple->input : "");
    return text_string(&text);
}

bool advice_expand_live(struct adviser *adviser, const struct script_node *node, bool posix,
                        struct simple *simple)
{
    const struct binding *seen = NULL;
    BRANCHES_EACH_LIVE(branch, &adviser->branches)
    {
        struct simple other;
        if (branch->state == seen)
            continue;
        if (!expand_in_state(adviser, node, branch->state, posix, seen ? &other : simple) ||
            (seen && !equals(summary(adviser->arena, simple), summary(adviser->arena, &other))))
            return false;
        seen = branch->state;
    }
    return seen != NULL;
}

const char *advice_cwd(const struct adviser *adviser)
{
    const char *cwd = NULL;
    BRANCHES_EACH_LIVE(branch, &adviser->branches)
    {
        const char *own = binding_value(branch->state, "PWD");
        if (cwd && !equals(cwd, own))
            return NULL;
        cwd = own;
    }
    return cwd;
}
