/* What a word's unquoted characters mean: assignment, home folder, glob, and where it is in one piece. */
#include "base/ascii.h"
#include "lexer/scan.h"

#include <string.h>
#include <wctype.h>

static void mark_word(struct arena *arena, struct token *token, enum mark_kind kind)
{
    VEC_PUSH(arena, &token->marks, (struct word_mark){.kind = kind, .span = token->word.span});
}

/* The word's characters, with a backslash before each quoted one of `special`. */
static const char *spell(const struct lexer *lexer, const char *special)
{
    char *text = arena_alloc(lexer->arena, lexer->shape.length + 1, *special ? 2 : 1), *end = text;
    for (size_t i = 0; i < lexer->shape.length; i++) {
        const char byte = lexer->bytes.bytes[i], shape = lexer->shape.bytes[i];
        if (shape == SHAPE_OPEN)
            continue;
        if (*special && shape != byte && is_one_of(byte, special))
            *end++ = '\\';
        *end++ = byte;
    }
    return text;
}

static enum word_form form_of(const char *shape)
{
    if (!strpbrk(shape, "=[") || !is_one_of(shape[0], LETTERS "_"))
        return FORM_PLAIN;
    const char *rest = shape + strspn(shape, NAME_CHARACTERS);
    if (starts_with(rest, "+="))
        return FORM_APPEND;
    return *rest == '=' ? FORM_ASSIGNMENT : *rest == '[' ? FORM_SUBSCRIPT : FORM_PLAIN;
}

static void find_tildes(struct arena *arena, const char *shape, struct token *token)
{
    const bool assigns = token->form == FORM_ASSIGNMENT || token->form == FORM_APPEND;
    const char *first = assigns ? strchr(shape, '=') + 1 : shape;
    const char *ends = assigns ? "/:" SHAPE_MARKS : "/" SHAPE_MARKS;
    token->inner_tilde = strstr(shape, "=~") || strstr(shape, ":~");
    bool unsupported = token->form == FORM_SUBSCRIPT && token->inner_tilde;
    VEC(size_t) tildes = {0};
    size_t offset = 0;
    for (const char *at = shape; *at; offset += *at++ != SHAPE_OPEN) {
        if (*at != '~' || !(at == first || (assigns && at[-1] == ':')))
            continue;
        const size_t name = strcspn(at + 1, ends);
        if (is_one_of(at[1 + name], SHAPE_MARKS))
            continue;
        if (name)
            unsupported = true;
        else
            VEC_PUSH(arena, &tildes, offset);
    }
    token->word.tildes = tildes.items;
    token->word.tilde_count = tildes.count;
    if (unsupported)
        mark_word(arena, token, MARK_TILDE);
}

static bool is_glob(const char *shape)
{
    for (const char *open = shape; (open = strchr(open, '['));) {
        open += strcspn(open, "/]");
        if (*open == ']')
            return true;
    }
    return strpbrk(shape, "*?") != NULL;
}

/* The length of the `[:class:]` at `at`, or 0. */
static size_t class_length(struct arena *arena, const char *at)
{
    if (at[1] != ':')
        return 0;
    const size_t name = strspn(at + 2, LETTERS);
    return strncmp(at + 2 + name, ":]", 2) == 0 && wctype(arena_copy(arena, at + 2, name)) ? name + 4 : 0;
}

static bool has_collation(struct arena *arena, const char *shape)
{
    const char *first = NULL; /* Member of the open bracket expression. */
    for (const char *at = shape; *at; at++) {
        if (!first) {
            first = *at == '[' ? at + 1 + is_one_of(at[1], "!^") : NULL;
        } else if (*at == '/' || (*at == ']' && at > first)) {
            first = NULL;
        } else if (*at == '[' && is_one_of(at[1], ".=:")) {
            const size_t length = class_length(arena, at);
            if (!length || (at[-1] == '-' && at - 1 > first))
                return true;
            at += length - 1;
        }
    }
    return false;
}

static size_t whole_from(const char *shape, const char *text)
{
    size_t start = 0, end = 0, earlier_end = 0, offset = 0; /* Of the last quoted part, in `text`. */
    for (; *shape; offset += *shape++ != SHAPE_OPEN) {
        if (*shape == SHAPE_OPEN) {
            earlier_end = end;
            start = end = offset;
        } else if (*shape == SHAPE_QUOTED) {
            end = offset + 1;
        }
    }
    if (end && text[end] && text[end - 1] != '/' && !is_one_of(text[end], "/*?["))
        return end;
    if (start && text[start] != '/' && !is_one_of(text[start - 1], "/*?]"))
        return start;
    return earlier_end;
}

void shape_word(const struct lexer *lexer, struct token *token)
{
    const char *shape = text_string(&lexer->shape);
    struct word *word = &token->word;
    word->text = spell(lexer, "");
    word->pattern = is_glob(shape) ? spell(lexer, GLOB_SPECIAL) : NULL;
    word->whole_from = whole_from(shape, word->text);
    token->form = form_of(shape);
    token->quoted = strpbrk(shape, SHAPE_MARKS) != NULL;
    if (strchr(shape, '~'))
        find_tildes(lexer->arena, shape, token);
    if (shape_has_braces(lexer->arena, shape, word->text))
        mark_word(lexer->arena, token, MARK_BRACES);
    if (word->pattern && has_collation(lexer->arena, shape))
        mark_word(lexer->arena, token, MARK_COLLATION);
}
