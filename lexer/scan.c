/* Reads one word, and removes its quotes. */
#include "lexer/scan.h"

#include "base/ascii.h"

struct scan {
    struct lexer *lexer;
    struct token *token;
    size_t text_length;
};

char scan_peek(const struct lexer *lexer, size_t ahead)
{
    if (lexer->at + ahead >= lexer->length)
        return '\0';
    return lexer->line[lexer->at + ahead];
}

bool scan_sees(const struct lexer *lexer, const char *prefix)
{
    for (size_t i = 0; prefix[i]; i++)
        if (scan_peek(lexer, i) != prefix[i])
            return false;
    return true;
}

static void add(struct scan *scan, char byte, int shape)
{
    if (!byte)
        return;
    text_add_char(&scan->lexer->bytes, byte);
    text_add_char(&scan->lexer->shape, (char)shape);
    scan->text_length += shape != SHAPE_OPEN;
}

static void add_quoted(struct scan *scan, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        add(scan, bytes[i], SHAPE_QUOTED);
}

static char take(struct scan *scan)
{
    return scan->lexer->line[scan->lexer->at++];
}

static void mark(struct scan *scan, enum mark_kind kind, size_t start)
{
    VEC_PUSH(scan->lexer->arena, &scan->token->marks,
             (struct word_mark){.kind = kind, .span = {start, scan->lexer->at}, .at = scan->text_length});
}

static bool read_expansion(struct scan *scan, bool in_quotes)
{
    const size_t start = scan->lexer->at;
    enum mark_kind kind;
    if (!scan_expansion(scan->lexer, in_quotes, &kind))
        return false;
    mark(scan, kind, start);
    scan->token->marks.items[scan->token->marks.count - 1].in_quotes = in_quotes;
    add_quoted(scan, scan->lexer->line + start, scan->lexer->at - start);
    return true;
}

static void read_backslash(struct scan *scan, int shape)
{
    const size_t start = scan->lexer->at++;
    if (start + 1 == scan->lexer->length) {
        mark(scan, MARK_UNCLOSED, start);
        return;
    }
    const char byte = take(scan);
    if (byte != '\n')
        add(scan, byte, shape);
}

static bool inside(const struct lexer *lexer, char quote)
{
    return lexer->at < lexer->length && lexer->line[lexer->at] != quote;
}

static size_t open_quote(struct scan *scan)
{
    add(scan, take(scan), SHAPE_OPEN);
    return scan->lexer->at - 1;
}

static void close_quote(struct scan *scan, size_t start)
{
    if (scan->lexer->at < scan->lexer->length)
        scan->lexer->at++;
    else
        mark(scan, MARK_UNCLOSED, start);
}

static void read_single_quotes(struct scan *scan)
{
    const size_t start = open_quote(scan);
    while (inside(scan->lexer, '\''))
        add(scan, take(scan), SHAPE_QUOTED);
    close_quote(scan, start);
}

static void read_double_quotes(struct scan *scan)
{
    const size_t start = open_quote(scan);
    while (inside(scan->lexer, '"')) {
        if (scan_sees(scan->lexer, "\\") && is_one_of(scan_peek(scan->lexer, 1), "$`\"\\\n"))
            read_backslash(scan, SHAPE_QUOTED);
        else if (!read_expansion(scan, true))
            add(scan, take(scan), SHAPE_QUOTED);
    }
    close_quote(scan, start);
}

static void read_dollar_quotes(struct scan *scan)
{
    struct lexer *lexer = scan->lexer;
    const size_t start = lexer->at++, first = open_quote(scan) + 1;
    while (inside(lexer, '\''))
        lexer->at += scan_sees(lexer, "\\") && scan_peek(lexer, 1) ? 2 : 1;
    const char *typed = arena_copy(lexer->arena, lexer->line + first, lexer->at - first);
    close_quote(scan, start);
    struct text meant = {.arena = lexer->arena};
    if (!scan_escapes(typed, &meant))
        mark(scan, MARK_BAD_ESCAPE, start);
    add_quoted(scan, meant.bytes, meant.length);
}

static bool is_ordinary(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '-' && byte <= '9');
}

/* Most of a line is letters, digits, `-`, `.` and `/`, which are their own shape. */
static bool read_ordinary(struct scan *scan)
{
    struct lexer *lexer = scan->lexer;
    size_t length = 0;
    while (is_ordinary(scan_peek(lexer, length)))
        length++;
    if (!length)
        return false;
    text_add_bytes(&lexer->bytes, lexer->line + lexer->at, length);
    text_add_bytes(&lexer->shape, lexer->line + lexer->at, length);
    scan->text_length += length;
    lexer->at += length;
    return true;
}

/* False at the end of the word. */
static bool read_part(struct scan *scan)
{
    const char byte = scan_peek(scan->lexer, 0);
    if (read_ordinary(scan) || read_expansion(scan, false))
        return true;
    if (scan->lexer->at == scan->lexer->length || is_one_of(byte, " \t\n|&;()<>"))
        return false;
    if (byte == '\\')
        read_backslash(scan, SHAPE_ESCAPED);
    else if (byte == '\'')
        read_single_quotes(scan);
    else if (byte == '"')
        read_double_quotes(scan);
    else if (scan_sees(scan->lexer, "$'"))
        read_dollar_quotes(scan);
    else
        add(scan, take(scan), is_one_of(byte, SHAPE_MARKS) ? SHAPE_ESCAPED : (unsigned char)byte);
    return true;
}

static void restart(struct text *text, struct arena *arena)
{
    text->arena = arena;
    text->length = 0;
    text_add(text, "");
}

void scan_word(struct lexer *lexer, struct token *token)
{
    struct scan scan = {.lexer = lexer, .token = token};
    restart(&lexer->bytes, lexer->arena);
    restart(&lexer->shape, lexer->arena);
    while (read_part(&scan))
        continue;
}

struct token lexer_document(struct lexer *lexer, bool expands)
{
    struct token token = {.kind = TOKEN_WORD, .span = {lexer->at, lexer->length}, .quoted = true};
    struct scan scan = {.lexer = lexer, .token = &token};
    restart(&lexer->bytes, lexer->arena);
    restart(&lexer->shape, lexer->arena);
    while (lexer->at < lexer->length) {
        if (expands && scan_sees(lexer, "\\") && is_one_of(scan_peek(lexer, 1), "$`\\\n"))
            read_backslash(&scan, SHAPE_QUOTED);
        else if (!expands || !read_expansion(&scan, true))
            add(&scan, take(&scan), SHAPE_QUOTED);
    }
    token.word.text = arena_string(lexer->arena, text_string(&lexer->bytes));
    return token;
}
