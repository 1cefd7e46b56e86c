#include "secrets/values.h"

#include "base/ascii.h"
#include "base/percent.h"
#include "base/text.h"
#include "data/secrets.h"

#include <ctype.h>

enum {
    WORD_MAX_LETTERS = 12,
    NUMBER_MAX_DIGITS = 7,
    RANDOM_MIN_BYTES = 16,
    RUN_MIN_BYTES = 20,
};

#define BLANKS " \t\r\n"
#define BASE64 LETTERS DIGITS "+/="
#define TOKEN_CHARACTERS NAME_CHARACTERS "-"

static struct strings words_of(struct arena *arena, const char *name)
{
    struct text spaced = {.arena = arena};
    for (const char *at = name; *at; at++) {
        if (at > name && isupper((unsigned char)*at) && islower((unsigned char)at[-1]))
            text_add_char(&spaced, ' ');
        text_add_char(&spaced, isalnum((unsigned char)*at) ? (char)tolower((unsigned char)*at) : ' ');
    }
    return strings_split(arena, text_string(&spaced), " ");
}

static bool is_secret_word(const char *word)
{
    static const char *const endings[] = DATA_SECRET_ENDINGS;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (ends_with(word, endings[i]))
            return true;
    return is_among(word, DATA_SECRET_WORDS);
}

enum naming naming_of(struct arena *arena, const char *name)
{
    const struct strings words = words_of(arena, name);
    bool secret = false;
    VEC_EACH (word, &words) {
        if (is_among(*word, DATA_PUBLIC_WORDS))
            return NAMED_HARMLESS;
        secret = secret || is_secret_word(*word);
    }
    if (words.count && is_among(words.items[words.count - 1], DATA_DESCRIBING_WORDS))
        return NAMED_HARMLESS;
    return secret ? NAMED_SECRET : NAMED_UNCLEAR;
}

static size_t count_where(const char *value, int (*has_class)(int))
{
    size_t count = 0;
    for (; *value; value++)
        count += has_class((unsigned char)*value) != 0;
    return count;
}

static bool has_token_prefix(const char *value)
{
    static const char *const prefixes[] = DATA_TOKEN_PREFIXES;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(value, prefixes[i]))
            return true;
    return false;
}

/* Generated tokens change between digits, capitals and small letters far more often than names do. By chance
 * one may not, but it then has a run with a digit that is longer than any word. */
static bool looks_random(const char *value)
{
    const size_t length = strlen(value);
    if (length < RANDOM_MIN_BYTES || strpbrk(value, BLANKS))
        return false;
    size_t changes = 0, run = 0, changes_in_run = 0;
    for (const unsigned char *at = (const unsigned char *)value; at[1]; at++) {
        const bool goes_on = isalnum(at[0]) && isalnum(at[1]);
        const bool at_digit = goes_on && !isdigit(at[0]) != !isdigit(at[1]);
        changes += at_digit || (islower(at[0]) && isupper(at[1]));
        run = goes_on ? run + 1 : 0;
        changes_in_run = goes_on ? changes_in_run + at_digit : 0;
        if (run >= RUN_MIN_BYTES && changes_in_run > 1)
            return true;
    }
    return changes * 5 >= length || has_token_prefix(value);
}

/* $OTHER, ${OTHER} or $(command), perhaps after a word such as `Bearer`. */
static bool is_reference(const char *value)
{
    const char *after_word = value + strspn(value, LETTERS);
    value = *after_word == ' ' ? after_word + 1 : value;
    return (starts_with(value, "${") && ends_with(value, "}")) ||
           (starts_with(value, "$(") && ends_with(value, ")")) ||
           (*value == '$' && has_only(value + 1, NAME_CHARACTERS) && !count_where(value, islower));
}

/* A word, a port or another small number, or a reference. */
static bool is_plain(const char *value)
{
    const size_t length = strlen(value), capitals = count_where(value + 1, isupper);
    if (has_only(value, LETTERS))
        return length <= WORD_MAX_LETTERS && (capitals == 0 || capitals == length - 1);
    if (has_only(value, DIGITS))
        return length <= NUMBER_MAX_DIGITS;
    return is_reference(value);
}

/* What one call has found so far. */
struct found {
    struct arena *arena;
    struct strings *values;
};

static void add(struct found found, const char *value)
{
    const size_t length = strlen(value);
    if (length >= VALUE_MIN_BYTES && length <= VALUE_MAX_BYTES && !is_plain(value))
        strings_add(found.arena, found.values, value);
}

/* Adds each run of `characters` in the first `length` bytes that looks random. */
static void add_tokens(struct found found, const char *text, size_t length, const char *characters)
{
    for (const char *at = text; at < text + length;) {
        const size_t run = strspn(at, characters);
        const char *token = run >= RANDOM_MIN_BYTES ? arena_copy(found.arena, at, run) : "";
        if (looks_random(token))
            add(found, token);
        at += run + 1;
    }
}

void values_add_tokens(struct arena *arena, const char *text, struct strings *values)
{
    add_tokens((struct found){arena, values}, text, strlen(text), BASE64 "_-.");
}

/* A token may also stand in the user's place, or in the path, as in a webhook. */
static void add_url(struct found found, enum naming naming, const char *after_scheme)
{
    const size_t length = strcspn(after_scheme, BLANKS "\"");
    const char *at_sign = memrchr(after_scheme, '@', length);
    const size_t user_length = strcspn(after_scheme, ":@/");
    const char *password = after_scheme + user_length + 1;
    const bool is_port = password < at_sign && password[strspn(password, DIGITS)] == '/';
    if (at_sign && password < at_sign && password[-1] == ':' && !is_port) {
        const size_t password_length = (size_t)(at_sign - password);
        add(found, arena_copy(found.arena, password, password_length));
        add(found, percent_decode(found.arena, password, password_length));
    }
    if (at_sign)
        add_tokens(found, after_scheme, user_length, TOKEN_CHARACTERS);
    const char *path = memchr(after_scheme, '/', length);
    if (path && naming != NAMED_LOGIN)
        add_tokens(found, path, length - (size_t)(path - after_scheme), TOKEN_CHARACTERS);
}

/* As in the connection strings of ADO.NET, JDBC and libpq, and in a URL's query. */
static void add_inner_pairs(struct found found, const char *value)
{
    const struct strings parts = strings_split(found.arena, value, ";&? ");
    VEC_EACH (part, &parts) {
        const size_t length = strcspn(*part, "=");
        if ((*part)[length] && naming_of(found.arena, arena_copy(found.arena, *part, length)) == NAMED_SECRET)
            add(found, strip_all(found.arena, *part + length + 1, "\"'"));
    }
}

/* Base64 can start with a slash too. */
static bool is_path(const char *value)
{
    if (has_only(value, BASE64) && count_where(value, isupper) && count_where(value, isdigit))
        return false;
    return starts_with(value, "./") || starts_with(value, "../") || starts_with(value, "~/") ||
           (*value == '/' && strpbrk(value + 1, "/."));
}

static void add_line(struct found found, enum naming naming, const char *value)
{
    if (strlen(value) < VALUE_MIN_BYTES || strstr(value, "-----BEGIN") || starts_with(value, "-----END"))
        return;
    const char *url = strstr(value, "://");
    for (const char *at = url; at; at = strstr(at + 1, "://"))
        add_url(found, naming, at + strlen("://"));
    if (!url && strstr(value, "@tcp(")) /* Go's MySQL driver has no scheme. */
        add_url(found, naming, value);
    if (naming == NAMED_LOGIN)
        return;
    if (strchr(value, '='))
        add_inner_pairs(found, value);
    if (naming == NAMED_BY_USER ||
        (!url && !is_path(value) &&
         (naming == NAMED_SECRET || (naming == NAMED_UNCLEAR && looks_random(value)))))
        add(found, value);
    /* The token of `Bearer TOKEN` also travels alone. */
    if (naming >= NAMED_SECRET && strchr(value, ' '))
        values_add_tokens(found.arena, value, found.values);
}

/* The default in ${OTHER:-default}, or NULL. */
static const char *default_in(struct arena *arena, const char *value)
{
    if (!starts_with(value, "${") || !ends_with(value, "}"))
        return NULL;
    const char *sign = value + 2 + strspn(value + 2, NAME_CHARACTERS ":");
    return is_one_of(*sign, "-=") ? arena_copy(arena, sign + 1, strlen(sign) - 2) : NULL;
}

void values_add(struct arena *arena, enum naming naming, const char *value, struct strings *values)
{
    if (strlen(value) < VALUE_MIN_BYTES)
        return;
    const char *fallback = default_in(arena, value);
    const struct strings lines = strings_split(arena, fallback ? fallback : value, "\r\n");
    VEC_EACH (line, &lines)
        add_line((struct found){arena, values}, naming, *line);
}

/* A key's lines count one by one, since JSON and dotenv join them with `\n`. */
void values_add_keys(struct arena *arena, const char *text, struct strings *values)
{
    static const char marker[] = "PRIVATE KEY-----";
    for (const char *at = text; (at = strstr(at, marker));) {
        at += strlen(marker);
        const char *end = strstr(at, "-----END");
        const char *next = strstr(at, "-----BEGIN");
        for (; end && (!next || end < next) && at < end; at += *at == '\\' ? 2 : 1) {
            const size_t run = strspn(at, BASE64);
            if (run >= RANDOM_MIN_BYTES)
                add((struct found){arena, values}, arena_copy(arena, at, run));
            at += run - (at + run == end);
        }
    }
}

void values_of_pair(struct arena *arena, const char *name, const char *value, struct strings *values)
{
    values_add_keys(arena, value, values);
    values_add(arena, naming_of(arena, name), value, values);
}

bool values_pair_is_secret(const char *name, const char *value)
{
    ARENA_SCOPED(arena);
    struct strings values = {0};
    values_of_pair(&arena, name, value, &values);
    return values.count > 0;
}
