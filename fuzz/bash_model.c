/* Like bash, this first cuts out a word with its quotes still on, then looks at braces and tildes, and
 * removes the quotes last. */
#include "fuzz/bash_model.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define WORD_ENDS " \t|&;()<>"

struct parsed_args {
    struct arena *arena;
    const char *at, *home;
    bool does_more;
};

static bool among(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static size_t name_length(const char *at)
{
    size_t length = 0;
    while (isalpha((unsigned char)at[length]) || at[length] == '_' ||
           (length && among(at[length], "0123456789")))
        length++;
    return length;
}

/* $'...' */

static unsigned take_digits(const char **at, unsigned base, unsigned most)
{
    static const char digits[] = "0123456789abcdef";
    unsigned value = 0;
    for (const char *digit; most-- && (digit = memchr(digits, tolower((unsigned char)**at), base)); ++*at)
        value = value * base + (unsigned)(digit - digits);
    return value;
}

static void add_point(struct parsed_args *parsed, struct text *out, unsigned point)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    const unsigned more = (unsigned)((point >= 0x80) + (point >= 0x800) + (point >= 0x10000));
    parsed->does_more |= point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff);
    text_add_char(out, (char)(leads[more] | point >> 6 * more));
    for (unsigned i = more; i--;)
        text_add_char(out, (char)(0x80 | (point >> 6 * i & 0x3f)));
}

/* `at` follows a backslash. Gives what follows the escape. */
static const char *add_escape(struct parsed_args *parsed, struct text *out, const char *at)
{
    static const char simple[128] = {
        ['a'] = 7,  ['b'] = 8,  ['t'] = 9,   ['n'] = 10,    ['v'] = 11,    ['f'] = 12, ['r'] = 13,
        ['e'] = 27, ['E'] = 27, ['"'] = '"', ['\''] = '\'', ['\\'] = '\\', ['?'] = '?'};
    const unsigned char letter = (unsigned char)*at, next = (unsigned char)at[1];
    if (letter < sizeof simple && simple[letter]) {
        text_add_char(out, simple[letter]);
        return at + 1;
    }
    if (letter == 'c' && next) {
        text_add_char(out, (char)(next == '?' ? 127 : next % 32));
        return at + (starts_with(at, "c\\\\") ? 3 : 2);
    }
    if (among(*at, "01234567")) {
        text_add_char(out, (char)take_digits(&at, 8, 3));
    } else if (among(*at, "xuU") && isxdigit(next)) {
        at++;
        if (letter == 'x')
            text_add_char(out, (char)take_digits(&at, 16, 2));
        else
            add_point(parsed, out, take_digits(&at, 16, letter == 'u' ? 4 : 8));
    } else {
        parsed->does_more |= letter == 'x' && next == '{';
        text_add_char(out, '\\');
    }
    return at;
}

/* Adds what `inside` means, in plain single quotes. */
static void add_translated(struct parsed_args *parsed, struct text *raw, const char *inside)
{
    struct text meant = {.arena = parsed->arena};
    while (*inside) {
        if (*inside == '\\')
            inside = add_escape(parsed, &meant, inside + 1);
        else
            text_add_char(&meant, *inside++);
    }
    parsed->does_more |= strlen(text_string(&meant)) != meant.length;
    text_add_char(raw, '\'');
    for (const char *at = text_string(&meant); *at; at++)
        text_add_bytes(raw, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
    text_add_char(raw, '\'');
}

/* Cutting out a word */

/* The next `quote` from `at` on, or NULL. */
static const char *closing(const char *at, char quote, bool escapes)
{
    for (; *at && *at != quote; at++)
        at += escapes && *at == '\\' && at[1];
    return *at ? at : NULL;
}

/* What follows the character, escape or quoted part at `at`, or NULL if it has no end. */
static const char *after_piece(const char *at)
{
    if (*at == '\\')
        return at[1] ? at + 2 : NULL;
    if (!among(*at, "'\""))
        return at + 1;
    at = closing(at + 1, *at, *at == '"');
    return at ? at + 1 : NULL;
}

static bool substitutes(const char *at)
{
    return *at == '`' || (*at == '$' && (isalnum((unsigned char)at[1]) || among(at[1], "_@*#?-$!{([")));
}

static const char *cut_word(struct parsed_args *parsed)
{
    struct text raw = {.arena = parsed->arena};
    while (*parsed->at && !among(*parsed->at, WORD_ENDS)) {
        const char *at = parsed->at;
        const bool translates = starts_with(at, "$'");
        const char *end = translates ? closing(at + 2, '\'', true) : after_piece(at);
        if (!end || substitutes(at) || starts_with(at, "$\"")) {
            parsed->does_more = true;
            return "";
        }
        for (const char *inside = at + 1; *at == '"' && inside < end; inside += *inside == '\\' ? 2 : 1)
            parsed->does_more |= substitutes(inside);
        if (translates)
            add_translated(parsed, &raw, arena_copy(parsed->arena, at + 2, (size_t)(end - at - 2)));
        else
            text_add_bytes(&raw, at, (size_t)(end - at));
        parsed->at = end + translates;
    }
    return text_string(&raw);
}

/* Braces. From here on, every quote has its end. */

static bool take_integer(const char **at)
{
    *at += among(**at, "+-");
    const char *start = *at;
    *at += strspn(*at, "0123456789");
    return *at > start;
}

static bool take(const char **at, const char *prefix)
{
    const bool there = starts_with(*at, prefix);
    *at += there ? strlen(prefix) : 0;
    return there;
}

static bool is_range(const char *at)
{
    if (isalpha((unsigned char)*at) && starts_with(at + 1, "..") && isalpha((unsigned char)at[3]))
        at += 4;
    else if (!take_integer(&at) || !take(&at, "..") || !take_integer(&at))
        return false;
    return (!take(&at, "..") || take_integer(&at)) && *at == '}';
}

/* A `}` closes only once a `,` or `..` has come. Then any comma makes a list, even a quoted one. */
static bool opens_list(const char *inside)
{
    bool separated = false;
    size_t depth = 0;
    for (const char *at = inside; at && *at; at = after_piece(at)) {
        if (*at == '}' && !depth && separated)
            return memchr(inside, ',', (size_t)(at - inside));
        separated |= !depth && (*at == ',' || (starts_with(at, "..") && at[2] != '}'));
        depth = depth + (*at == '{') - (*at == '}' && depth);
    }
    return false;
}

static bool has_braces(const char *raw)
{
    for (const char *at = raw; at && *at; at = after_piece(at))
        if (*at == '{' && (is_range(at + 1) || opens_list(at + 1)))
            return true;
    return false;
}

/* Tildes, globs and quote removal */

enum place { ARGUMENT, ASSIGNMENT, HERE_STRING };

struct unquoted {
    struct text text, pattern;
    bool in_brackets, globs;
};

static void add_quoted(struct unquoted *word, const char *piece, const char *end)
{
    const char quote = *piece;
    for (const char *at = piece + 1; at < end - (quote != '\\'); at++) {
        at += quote == '"' && *at == '\\' && among(at[1], "$`\"\\");
        text_add_char(&word->text, *at);
        text_add(&word->pattern, among(*at, "\\*?[]!^-:") ? "\\" : "");
        text_add_char(&word->pattern, *at);
    }
}

static void add_bare(struct unquoted *word, char byte, const char *instead)
{
    word->globs |= among(byte, "*?") || (byte == ']' && word->in_brackets);
    word->in_brackets = byte == '[' || (word->in_brackets && byte != '/');
    text_add_char(&word->pattern, byte);
    text_add_bytes(&word->text, instead ? instead : &byte, instead ? strlen(instead) : 1);
}

/* The home folder, or NULL if the `~` at `at` stays. */
static const char *tilde_value(struct parsed_args *parsed, const char *at, bool assigns)
{
    const size_t user = strcspn(at + 1, assigns ? "/:\\'\"" : "/\\'\"");
    if (among(at[1 + user], "\\'\""))
        return NULL;
    parsed->does_more |= user > 0;
    return parsed->home;
}

static struct bash_word expand(struct parsed_args *parsed, const char *raw, enum place place)
{
    const char *name_end = raw + name_length(raw), *value = name_end;
    const bool assigns = name_end > raw && (take(&value, "=") || take(&value, "+="));
    /* Whether these expand an inner tilde depends on the subscript, or on the version of bash. */
    const bool unsure = place == HERE_STRING || (name_end > raw && *name_end == '[');
    struct unquoted word = {.text.arena = parsed->arena, .pattern.arena = parsed->arena};
    char before = '\0';
    for (const char *at = raw; at && *at; before = *at, at = after_piece(at)) {
        const bool may_be_home = *at == '~' && (at == raw || (assigns && (at == value || before == ':')));
        parsed->does_more |= unsure && *at == '~' && among(before, "=:");
        if (among(*at, "\\'\""))
            add_quoted(&word, at, after_piece(at));
        else
            add_bare(&word, *at, may_be_home ? tilde_value(parsed, at, assigns) : NULL);
    }
    parsed->does_more |= place == ARGUMENT && has_braces(raw);
    return (struct bash_word){text_string(&word.text),
                              place == ARGUMENT && word.globs ? text_string(&word.pattern) : NULL};
}

/* The command */

static bool at_end(struct parsed_args *parsed)
{
    parsed->at += strspn(parsed->at, " \t");
    return !*parsed->at || *parsed->at == '#';
}

/* Whether the word just cut is the `2` of `2>` or the `{name}` of `{name}>`. */
static bool names_descriptor(const struct parsed_args *parsed, const char *raw)
{
    return *raw && among(*parsed->at, "<>") &&
           (!raw[strspn(raw, "0123456789")] || (*raw == '{' && name_length(raw + 1) && ends_with(raw, "}")));
}

static void read_redirection(struct parsed_args *parsed, const char *descriptor, struct bash_command *command)
{
    static const struct {
        const char *typed, *sign;
    } signs[] = {{"<<<", "<<<"}, {"<", "<"},   {"&>>", ">>"}, {"&>", ">"},
                 {">>", ">>"},   {">&", ">&"}, {">|", ">"},   {">", ">"}};
    const bool both = *parsed->at == '&';
    size_t row = 0;
    while (row < COUNT_OF(signs) && !take(&parsed->at, signs[row].typed))
        row++;
    /* Of <<, <> and <&, the second half is left, and is no word. */
    const char *raw = row == COUNT_OF(signs) || at_end(parsed) ? "" : cut_word(parsed);
    if (!*raw || names_descriptor(parsed, raw) || strlen(descriptor) > 1) {
        parsed->does_more = true;
        return;
    }
    const char *sign = signs[row].sign;
    const struct bash_word target = expand(parsed, raw, equals(sign, "<<<") ? HERE_STRING : ARGUMENT);
    parsed->does_more |= equals(sign, ">&") && !equals(target.text, "1") && !equals(target.text, "2");
    VEC_PUSH(parsed->arena, &command->redirections,
             (struct bash_redirection){*descriptor ? *descriptor - '0' : *sign == '>', sign, target});
    if (both)
        VEC_PUSH(parsed->arena, &command->redirections, (struct bash_redirection){2, ">&", {.text = "1"}});
}

static bool is_reserved(const char *raw)
{
    static const char *const words[] = {"!",        "[[",   "]]",   "{",      "}",    "case",  "coproc",
                                        "do",       "done", "elif", "else",   "esac", "fi",    "for",
                                        "function", "if",   "in",   "select", "then", "until", "while"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (equals(raw, words[i]))
            return true;
    return false;
}

static void add_word(struct parsed_args *parsed, const char *raw, struct bash_command *command)
{
    const size_t name = name_length(raw);
    if (!command->words.count) {
        if (name && raw[name] == '=') {
            VEC_PUSH(parsed->arena, &command->assignments, expand(parsed, raw, ASSIGNMENT));
            return;
        }
        parsed->does_more |=
            is_reserved(raw) || (name && (raw[name] == '[' || starts_with(raw + name, "+=")));
    }
    VEC_PUSH(parsed->arena, &command->words, expand(parsed, raw, ARGUMENT));
}

bool bash_read(struct arena *arena, const char *line, const char *home, struct bash_command *command)
{
    struct parsed_args parsed = {.arena = arena, .at = line, .home = home, .does_more = strchr(line, '\n')};
    *command = (struct bash_command){0};
    while (!parsed.does_more && !at_end(&parsed)) {
        const char *raw = cut_word(&parsed);
        if (!*raw || names_descriptor(&parsed, raw))
            read_redirection(&parsed, raw, command);
        else
            add_word(&parsed, raw, command);
    }
    return !parsed.does_more && command->words.count;
}
