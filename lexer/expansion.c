/* Finds where an expansion ends. None is ever run, so on odd input a wrong end costs only a poorer message.
 */
#include "base/ascii.h"
#include "lexer/scan.h"

#include <string.h>

enum { MAX_NESTING = 32 };

static void advance(struct lexer *lexer, size_t count)
{
    lexer->at = count < lexer->length - lexer->at ? lexer->at + count : lexer->length;
}

static void skip_any(struct lexer *lexer, const char *set)
{
    while (is_one_of(scan_peek(lexer, 0), set))
        lexer->at++;
}

/* The quotes and brackets in the body of a here-document need not pair up. */
static void skip_heredoc(struct lexer *lexer)
{
    skip_any(lexer, "<- '\"\\");
    const size_t start = lexer->at;
    skip_any(lexer, NAME_CHARACTERS);
    const size_t length = lexer->at - start;
    while (lexer->at < lexer->length) {
        if (lexer->line[lexer->at++] != '\n')
            continue;
        skip_any(lexer, "\t");
        if (length > lexer->length - lexer->at ||
            memcmp(lexer->line + lexer->at, lexer->line + start, length) != 0)
            continue;
        lexer->at += length;
        if (is_one_of(scan_peek(lexer, 0), "\n)"))
            return;
    }
}

static bool sees_heredoc(const struct lexer *lexer)
{
    return scan_sees(lexer, "<<") && lexer->line[lexer->at - 1] != '<' && scan_peek(lexer, 2) != '<' &&
           memchr(lexer->line + lexer->at, '\n', lexer->length - lexer->at);
}

/* Passes the opening quote or bracket here, and all up to its partner. */
static void skip_nested(struct lexer *lexer, unsigned depth)
{
    static const char openers[] = "({['\"`", closers[] = ")}]'\"`";
    const char opener = lexer->line[lexer->at++], closer = closers[strchr(openers, opener) - openers];
    while (lexer->at < lexer->length && lexer->line[lexer->at] != closer) {
        const char byte = lexer->line[lexer->at];
        const bool nests = opener == '"' ? byte == '(' && lexer->line[lexer->at - 1] == '$'
                                         : opener != closer && (byte == opener || is_one_of(byte, "'\"`"));
        if (nests && depth < MAX_NESTING)
            skip_nested(lexer, depth + 1);
        else if (opener == '(' && sees_heredoc(lexer))
            skip_heredoc(lexer);
        else
            advance(lexer, byte == '\\' && opener != '\'' ? 2 : 1);
    }
    advance(lexer, 1);
}

static bool skip_bracketed(struct lexer *lexer, bool in_quotes, enum mark_kind *kind)
{
    static const struct {
        const char *start;
        enum mark_kind kind;
    } forms[] = {{"$((", MARK_ARITHMETIC}, {"$[", MARK_ARITHMETIC}, {"$(", MARK_SUBSTITUTION},
                 {"`", MARK_SUBSTITUTION}, {"${", MARK_VARIABLE},   {"<(", MARK_PROCESS},
                 {">(", MARK_PROCESS}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (!scan_sees(lexer, forms[i].start) || (in_quotes && forms[i].kind == MARK_PROCESS))
            continue;
        *kind = forms[i].kind;
        lexer->at += forms[i].start[0] != '`';
        skip_nested(lexer, 0);
        return true;
    }
    return false;
}

bool scan_expansion(struct lexer *lexer, bool in_quotes, enum mark_kind *kind)
{
    const char first = scan_peek(lexer, 0);
    if (first != '$' && first != '`' && scan_peek(lexer, 1) != '(')
        return false;
    if (skip_bracketed(lexer, in_quotes, kind))
        return true;
    if (first != '$')
        return false;
    const char next = scan_peek(lexer, 1);
    *kind = next == '"' ? MARK_TRANSLATION : MARK_VARIABLE;
    if (is_one_of(next, DIGITS "@*#?-$!")) {
        lexer->at += 2;
    } else if (is_one_of(next, NAME_CHARACTERS) || (next == '"' && !in_quotes)) {
        lexer->at++;
        skip_any(lexer, NAME_CHARACTERS);
    } else {
        return false;
    }
    return true;
}
