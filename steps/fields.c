#include "steps/fields.h"

#include "base/ascii.h"
#include "base/quote.h"
#include "parser/parser.h"
#include "parser/refusals.h"

#include <stdlib.h>
#include <string.h>

/* A partly expanded word, as the two strings of lexer/lexer.h. A space in `shape` separates fields. */
struct draft {
    struct text bytes, shape;
};

static struct draft new_draft(struct arena *arena)
{
    return (struct draft){{.arena = arena}, {.arena = arena}};
}

static void add(struct draft *draft, char byte, int shape)
{
    text_add_char(&draft->bytes, byte);
    text_add_char(&draft->shape, (char)shape);
}

static void add_part(struct draft *draft, const struct draft *from, size_t start, size_t end)
{
    text_add_bytes(&draft->bytes, text_string(&from->bytes) + start, end - start);
    text_add_bytes(&draft->shape, text_string(&from->shape) + start, end - start);
}

static bool add_value(struct draft *draft, const char *value, bool whole)
{
    if (!value || draft->bytes.length > COMMAND_MAX_BYTES || (!whole && strpbrk(value, "[\\")))
        return false;
    for (; *value; value++)
        add(draft, *value,
            whole                     ? SHAPE_QUOTED
            : strchr(" \t\n", *value) ? ' '
            : strchr("*?", *value)    ? *value
                                      : SHAPE_ESCAPED);
    return true;
}

/* An unset variable is mostly a mistake, and `rm -r $DIR/x` must not become `rm -r /x`. But a line that
 * extends one, as in `X=a:$X`, or gives it a default, expects that it may be unset. */
static const char *variable(const struct expander *expander, const char *name, bool may_be_unset)
{
    may_be_unset |= expander->assigning && equals(name, expander->assigning);
    return expander->lookup(expander->context, name, may_be_unset);
}

/* Only `pwd`, `nproc` and `cat <<EOF` have an output that is known beforehand. */
static const char *output_of(struct expander *expander, const char *source, size_t length)
{
    const struct script_node *command = script_only_command(script_read(expander->arena, source, length));
    if (!command || command->words.count != 1 || expander->depth >= SCRIPT_MAX_DEPTH)
        return NULL;
    const char *program = command->words.items->shape;
    if (equals(program, "pwd") && !command->redirections.count)
        return variable(expander, "PWD", false);
    if (equals(program, "nproc") && !command->redirections.count) {
        const int count = expander->count_processors(expander->context);
        return count ? arena_printf(expander->arena, "%d", count) : NULL;
    }
    const struct script_redirection *document = command->redirections.items;
    if (!equals(program, "cat") || command->redirections.count != 1 || document->kind < TOKEN_HEREDOC ||
        document->fd > 0)
        return NULL;
    expander->depth++;
    const char *body = fields_text(expander, document->word);
    expander->depth--;
    size_t end = body ? strlen(body) : 0;
    while (end && body[end - 1] == '\n')
        end--;
    return body ? arena_copy(expander->arena, body, end) : NULL;
}

/* What is between `${` and `}`: a name, and perhaps `:-`, `%` or `#` with plain text. */
static const char *braced(struct expander *expander, const char *inside)
{
    const size_t length = strspn(inside, NAME_CHARACTERS);
    const bool has_default = starts_with(inside + length, ":-");
    const char *value = variable(expander, arena_copy(expander->arena, inside, length), has_default);
    if (!value || !inside[length])
        return value;
    const char *text = inside + length + 1 + has_default;
    if (text[strspn(text, NAME_CHARACTERS "./-")])
        return NULL;
    if (has_default)
        return *value ? value : text;
    if (inside[length] == '#')
        return starts_with(value, text) ? value + strlen(text) : value;
    if (inside[length] == '%')
        return ends_with(value, text) ? arena_copy(expander->arena, value, strlen(value) - strlen(text))
                                      : value;
    return NULL;
}

static const char *value_of(struct expander *expander, const struct script_word *word,
                            const struct word_mark *mark)
{
    const char *typed =
        arena_copy(expander->arena, word->source + mark->span.start, mark->span.end - mark->span.start);
    const size_t length = strlen(typed);
    const char *value = NULL;
    if (mark->kind == MARK_VARIABLE && typed[1] != '{')
        value = variable(expander, typed + 1, false);
    else if (mark->kind == MARK_VARIABLE && ends_with(typed, "}") && is_one_of(typed[2], LETTERS "_"))
        value = braced(expander, arena_copy(expander->arena, typed + 2, length - 3));
    else if (equals(typed, "`pwd`"))
        value = variable(expander, "PWD", false);
    else if (mark->kind == MARK_SUBSTITUTION && typed[0] == '$' && ends_with(typed, ")"))
        value = output_of(expander, typed + 2, length - 3);
    if (!value)
        expander->obstacle = equals(typed, "$?")   ? ADVICE_STATUS
                             : equals(typed, "$!") ? ADVICE_JOB
                                                   : cause_of_mark(mark->kind).reason;
    if (!value || strlen(value) > *expander->bytes_left)
        return NULL;
    *expander->bytes_left -= strlen(value);
    return value;
}

static bool has_mark(const struct script_word *word, enum mark_kind kind)
{
    VEC_EACH (mark, &word->token.marks)
        if (mark->kind == kind)
            return true;
    return false;
}

static bool is_readable(struct expander *expander, const struct script_word *word, bool whole)
{
    VEC_EACH (mark, &word->token.marks) {
        if (mark->kind <= MARK_SUBSTITUTION || (mark->kind == MARK_BRACES && (whole || !expander->posix)))
            continue;
        expander->obstacle = cause_of_mark(mark->kind).reason;
        return false;
    }
    if (strchr(word->shape, '\r')) {
        expander->obstacle = "The lines end in CRLF. Send them with plain newlines.";
        return false;
    }
    return true;
}

/* Puts values in place of expansions and tildes. */
static bool substitute(struct expander *expander, const struct script_word *word, bool whole,
                       struct draft *draft)
{
    const struct token *token = &word->token;
    const bool braces = !whole && has_mark(word, MARK_BRACES);
    size_t marks = 0, tildes = 0;
    for (size_t i = 0, offset = 0, length; word->shape[i]; i += length) {
        const bool opens = word->shape[i] == SHAPE_OPEN;
        const struct word_mark *mark = marks < token->marks.count ? &token->marks.items[marks] : NULL;
        length = 1;
        if (!opens && mark && mark->kind <= MARK_SUBSTITUTION && mark->at == offset) {
            marks++;
            length = mark->span.end - mark->span.start;
            /* Braces come first, so `$a{b,c}` names the variables ab and ac. */
            if (braces && !mark->in_quotes && word->bytes[i + 1] != '{' &&
                is_one_of(word->shape[i + length], "{,}"))
                return false;
            if (!add_value(draft, value_of(expander, word, mark), whole || mark->in_quotes))
                return false;
        } else if (!opens && tildes < token->word.tilde_count && token->word.tildes[tildes] == offset) {
            tildes++;
            if ((braces && i) || !add_value(draft, variable(expander, "HOME", false), true))
                return false;
        } else if (braces && word->shape[i] == '~') {
            return false;
        } else {
            add(draft, word->bytes[i], word->shape[i]);
        }
        offset += opens ? 0 : length;
    }
    return true;
}

const char *fields_text(struct expander *expander, const struct script_word *word)
{
    if (!word->token.marks.count && !word->token.word.tilde_count)
        return is_readable(expander, word, true) ? word->token.word.text : NULL;
    struct draft draft = new_draft(expander->arena);
    if (!is_readable(expander, word, true) || !substitute(expander, word, true, &draft))
        return NULL;
    struct text text = {.arena = expander->arena};
    for (size_t i = 0; i < draft.shape.length; i++)
        if (draft.shape.bytes[i] != SHAPE_OPEN)
            text_add_char(&text, draft.bytes.bytes[i]);
    return text_string(&text);
}

struct field field_of(struct arena *arena, const char *text)
{
    return (struct field){.text = text, .spelled = quote_word(arena, text)};
}

/* A glob is quoted with backslashes, which never count as `path.glued`. */
static bool add_field(struct arena *arena, const char *bytes, const char *shape, size_t length,
                      struct fields *fields)
{
    struct text text = {.arena = arena}, pattern = {.arena = arena};
    bool glob = false, bracket = false;
    for (size_t i = 0; i < length; i++) {
        if (shape[i] == SHAPE_OPEN)
            continue;
        const bool plain = is_one_of(bytes[i], NAME_CHARACTERS "./") || (unsigned char)bytes[i] >= 0x80;
        if (!plain && !is_one_of(shape[i], "*?[]!^-:") && (bracket || bytes[i] != '-'))
            text_add_char(&pattern, '\\');
        text_add_char(&pattern, bytes[i]);
        text_add_char(&text, bytes[i]);
        glob = glob || is_one_of(shape[i], bracket ? "*?]" : "*?");
        bracket = bracket || shape[i] == '[';
    }
    const char *plain = text_string(&text);
    VEC_PUSH(arena, fields,
             glob ? (struct field){plain, text_string(&pattern), true} : field_of(arena, plain));
    return !glob || equals(quote_visible(arena, plain), plain);
}

struct expansion {
    struct arena *arena;
    struct fields *fields;
    size_t work_left; /* In bytes of drafts. */
    size_t most_fields;
};

static bool split(struct expansion *expansion, const struct draft *draft)
{
    const char *bytes = text_string(&draft->bytes), *shape = text_string(&draft->shape);
    for (size_t at = strspn(shape, " "); shape[at]; at += strspn(shape + at, " ")) {
        const size_t length = strcspn(shape + at, " ");
        if (expansion->fields->count >= expansion->most_fields ||
            !add_field(expansion->arena, bytes + at, shape + at, length, expansion->fields))
            return false;
        at += length;
    }
    return true;
}

static bool expand_braces(struct expansion *expansion, const struct draft *draft, unsigned depth);

/* Goes on with `choice` in place of the braces. */
static bool choose(struct expansion *expansion, const struct draft *draft, struct span braces,
                   const struct draft *choice, unsigned depth)
{
    if (draft->shape.length > expansion->work_left)
        return false;
    expansion->work_left -= draft->shape.length;
    struct draft chosen = new_draft(expansion->arena);
    add_part(&chosen, draft, 0, braces.start);
    add_part(&chosen, choice, 0, choice->shape.length);
    add_part(&chosen, draft, braces.end, draft->shape.length);
    return expand_braces(expansion, &chosen, depth + 1);
}

/* A small number with no sign or padding. NULL if there is none at `at`. */
static const char *read_number(const char *at, int *number)
{
    const size_t digits = strspn(at, DIGITS);
    *number = (int)strtol(at, NULL, 10);
    return digits && digits < 9 && (digits == 1 || *at != '0') ? at + digits : NULL;
}

static bool expand_sequence(struct expansion *expansion, const struct draft *draft, struct span braces,
                            unsigned depth)
{
    const char *shape = text_string(&draft->shape), *at = shape + braces.start + 1;
    int first, last;
    const bool letters = braces.end - braces.start == 6 && is_one_of(at[0], LETTERS) &&
                         starts_with(at + 1, "..") && is_one_of(at[3], LETTERS) &&
                         (at[0] < 'a') == (at[3] < 'a');
    if (letters) {
        first = (unsigned char)at[0];
        last = (unsigned char)at[3];
    } else {
        at = read_number(at, &first);
        if (!at || !starts_with(at, "..") || read_number(at + 2, &last) != shape + braces.end - 1)
            return false;
    }
    for (int value = first;; value += first < last ? 1 : -1) {
        struct draft choice = new_draft(expansion->arena);
        if (!add_value(&choice, arena_printf(expansion->arena, letters ? "%c" : "%d", value), true) ||
            !choose(expansion, draft, braces, &choice, depth))
            return false;
        if (value == last)
            return true;
    }
}

/* The offset of the next comma or closing brace at this level, or of the end. */
static size_t end_of_choice(const char *shape, size_t at)
{
    for (size_t open = 0; shape[at] && (open || !strchr(",}", shape[at])); at++)
        open = shape[at] == '{' ? open + 1 : shape[at] == '}' ? open - 1 : open;
    return at;
}

/* Gives up on a word that also has braces which stay, as the rules for those are intricate. */
static bool expand_braces(struct expansion *expansion, const struct draft *draft, unsigned depth)
{
    const char *shape = text_string(&draft->shape);
    const size_t start = strcspn(shape, "{");
    if (!shape[start])
        return !strchr(shape, '}') && split(expansion, draft);
    size_t end = end_of_choice(shape, start + 1);
    const bool is_list = shape[end] == ',';
    while (shape[end] == ',')
        end = end_of_choice(shape, end + 1);
    if (!shape[end] || depth >= SCRIPT_MAX_DEPTH)
        return false;
    const struct span braces = {start, end + 1};
    if (!is_list)
        return expand_sequence(expansion, draft, braces, depth);
    for (size_t at = start + 1; at <= end; at = end_of_choice(shape, at) + 1) {
        struct draft choice = new_draft(expansion->arena);
        add_part(&choice, draft, at, end_of_choice(shape, at));
        if (!choose(expansion, draft, braces, &choice, depth))
            return false;
    }
    return true;
}

static bool stands_as_typed(const struct expander *expander, const struct token *token, const char *typed)
{
    if (!equals(quote_visible(expander->arena, typed), typed))
        return false;
    return !token->marks.count && !token->word.whole_from &&
           (!token->word.tilde_count || equals(variable(expander, "HOME", false), expander->home));
}

bool fields_expand(struct expander *expander, const struct script_word *word, struct fields *fields)
{
    struct arena *arena = expander->arena;
    const struct token *token = &word->token;
    const char *typed =
        arena_copy(arena, word->source + token->span.start, token->span.end - token->span.start);
    if (stands_as_typed(expander, token, typed)) {
        const char *text = fields_text(expander, word);
        VEC_PUSH(arena, fields, (struct field){text, typed, token->word.pattern != NULL});
        return text != NULL;
    }
    struct draft draft = new_draft(arena);
    struct expansion expansion = {arena, fields, COMMAND_MAX_BYTES, fields->count + FIELDS_MAX};
    if (!is_readable(expander, word, false) || !substitute(expander, word, false, &draft))
        return false;
    return has_mark(word, MARK_BRACES) ? expand_braces(&expansion, &draft, 0) : split(&expansion, &draft);
}
