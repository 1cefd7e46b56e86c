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
};

#define BLANKS " \t\r"
#define QUOTES "\"'`"
#define BASE64 LETTERS DIGITS "+/="
#define TOKEN_CHARACTERS NAME_CHARACTERS "-"

struct scan {
    struct arena *arena;
    enum values_scope scope;
    struct strings *values;
    const char *name; /* Of the value that comes next. */
};

enum naming { NAMED_HARMLESS, NAMED_UNCLEAR, NAMED_SECRET };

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

static enum naming naming_of(struct arena *arena, const char *name)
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

/* Generated tokens change between digits, capitals and small letters far more often than names do. */
static bool looks_random(const char *value)
{
    size_t changes = 0;
    for (const unsigned char *at = (const unsigned char *)value; at[0] && at[1]; at++)
        changes += (isalnum(at[0]) && isalnum(at[1]) && !isdigit(at[0]) != !isdigit(at[1])) ||
                   (islower(at[0]) && isupper(at[1]));
    const size_t length = strlen(value);
    return length >= RANDOM_MIN_BYTES && !strpbrk(value, BLANKS) && changes * 5 >= length;
}

/* A word, a port or another small number, or a reference such as ${OTHER}. */
static bool is_plain(const char *value)
{
    const size_t length = strlen(value), capitals = count_where(value + 1, isupper);
    if (has_only(value, LETTERS))
        return length <= WORD_MAX_LETTERS && (capitals == 0 || capitals == length - 1);
    if (has_only(value, DIGITS))
        return length <= NUMBER_MAX_DIGITS;
    return (starts_with(value, "${") && ends_with(value, "}")) ||
           (*value == '$' && has_only(value + 1, NAME_CHARACTERS) && !count_where(value, islower));
}

static void add(struct scan *scan, const char *value)
{
    const size_t length = strlen(value);
    if (length >= VALUE_MIN_BYTES && length <= VALUE_MAX_BYTES && !is_plain(value))
        strings_add(scan->arena, scan->values, value);
}

/* Adds each run of `characters` in the first `length` bytes that looks random. */
static void add_tokens(struct scan *scan, const char *text, size_t length, const char *characters)
{
    for (const char *at = text; at < text + length;) {
        const size_t run = strspn(at, characters);
        const char *token = run >= RANDOM_MIN_BYTES ? arena_copy(scan->arena, at, run) : "";
        if (looks_random(token))
            add(scan, token);
        at += run + 1;
    }
}

/* A token may also stand in the user's place, or in the path, as in a webhook. */
static void add_url(struct scan *scan, const char *after_scheme)
{
    const size_t length = strcspn(after_scheme, BLANKS QUOTES "\n");
    const char *at_sign = memrchr(after_scheme, '@', length);
    const size_t user_length = strcspn(after_scheme, ":@/");
    const char *password = after_scheme + user_length + 1;
    const bool is_port = password < at_sign && password[strspn(password, DIGITS)] == '/';
    if (at_sign && password < at_sign && password[-1] == ':' && !is_port) {
        const size_t password_length = (size_t)(at_sign - password);
        add(scan, arena_copy(scan->arena, password, password_length));
        add(scan, percent_decode(scan->arena, password, password_length));
    }
    if (at_sign)
        add_tokens(scan, after_scheme, user_length, TOKEN_CHARACTERS);
    const char *path = memchr(after_scheme, '/', length);
    if (path && scan->scope != VALUES_LOGINS)
        add_tokens(scan, path, length - (size_t)(path - after_scheme), TOKEN_CHARACTERS);
}

/* As in the connection strings of ADO.NET, JDBC and libpq, and in a URL's query. */
static void add_inner_pairs(struct scan *scan, const char *value)
{
    const struct strings parts = strings_split(scan->arena, value, ";&? ");
    VEC_EACH (part, &parts) {
        const size_t length = strcspn(*part, "=");
        if ((*part)[length] && naming_of(scan->arena, arena_copy(scan->arena, *part, length)) == NAMED_SECRET)
            add(scan, *part + length + 1);
    }
}

static void add_value(struct scan *scan, const char *value)
{
    if (strlen(value) < VALUE_MIN_BYTES || strstr(value, "-----BEGIN"))
        return;
    const char *url = strstr(value, "://");
    for (const char *at = url; at; at = strstr(at + 1, "://"))
        add_url(scan, at + strlen("://"));
    if (scan->scope == VALUES_LOGINS) {
        if (strcasestr(scan->name, "header"))
            add_tokens(scan, value, strlen(value), BASE64 "_-.");
        return;
    }
    if (strchr(value, '='))
        add_inner_pairs(scan, value);
    const enum naming naming = scan->scope == VALUES_ALL ? NAMED_SECRET : naming_of(scan->arena, scan->name);
    const bool is_path = starts_with(value, "./") || starts_with(value, "~/") || *value == '/';
    if (scan->scope == VALUES_ALL || (naming == NAMED_SECRET && !url && !is_path) ||
        (naming != NAMED_HARMLESS && !url && looks_random(value)))
        add(scan, value);
    /* The token of `Bearer TOKEN` also travels alone. */
    if (naming == NAMED_SECRET && strchr(value, ' '))
        add_tokens(scan, value, strlen(value), BASE64 "_-.");
}

/* A key's lines count one by one, since JSON and dotenv join them with `\n`. */
static void add_private_keys(struct scan *scan, const char *text)
{
    static const char marker[] = "PRIVATE KEY-----";
    for (const char *at = text; (at = strstr(at, marker));) {
        at += strlen(marker);
        const char *end = strstr(at, "-----END");
        const char *next = strstr(at, "-----BEGIN");
        for (; end && (!next || end < next) && at < end; at += *at == '\\' ? 2 : 1) {
            const size_t run = strspn(at, BASE64);
            if (run >= RANDOM_MIN_BYTES)
                add(scan, arena_copy(scan->arena, at, run));
            at += run - (at + run == end);
        }
    }
}

/* Reads the string that opens at `*at`, and moves past it. One that the line does not close ends with it. */
static const char *take_quoted(struct arena *arena, const char **at, const char **unescaped)
{
    const char quote = **at, *start = ++*at;
    struct text plain = {.arena = arena};
    for (; **at && **at != quote; ++*at) {
        *at += quote == '"' && **at == '\\' && is_one_of((*at)[1], "\"\\/$");
        text_add_char(&plain, **at);
    }
    const char *written = arena_copy(arena, start, (size_t)(*at - start));
    *at += **at != '\0';
    *unescaped = text_string(&plain);
    return written;
}

static void set_name(struct scan *scan, const char *name)
{
    if (!is_among(name, DATA_INHERITING_NAMES))
        scan->name = name;
}

/* To the line's end or its comment. */
static void add_unquoted(struct scan *scan, const char *rest)
{
    const char *comment = strstr(rest, " #");
    size_t length = comment ? (size_t)(comment - rest) : strlen(rest);
    while (length && is_one_of(rest[length - 1], BLANKS))
        length--;
    add_value(scan, arena_copy(scan->arena, rest, length));
}

/* Quoted strings, which are names where `:` or `=` follows, between brackets and bare names. */
static void scan_structured(struct scan *scan, const char *at)
{
    while (*(at += strcspn(at, QUOTES NAME_CHARACTERS))) {
        const bool quoted = is_one_of(*at, QUOTES);
        const char *unescaped = NULL, *word = quoted
                                                  ? take_quoted(scan->arena, &at, &unescaped)
                                                  : arena_copy(scan->arena, at, strspn(at, TOKEN_CHARACTERS));
        at += quoted ? 0 : strlen(word);
        if (is_one_of(at[strspn(at, BLANKS)], ":=")) {
            set_name(scan, word);
        } else if (quoted) {
            add_value(scan, word);
            if (!equals(word, unescaped))
                add_value(scan, unescaped);
        }
    }
}

/* The length of the name in `name=value` or `name: value`, or 0. npm's names hold colons. */
static size_t name_length(const char *line)
{
    const size_t equal_sign = strcspn(line, "=");
    for (size_t i = 0; i < equal_sign; i++)
        if (line[i] == ':' && (!line[i + 1] || is_one_of(line[i + 1], BLANKS QUOTES)))
            return i;
    return line[equal_sign] ? equal_sign : 0;
}

/* False for a line that is neither a setting, a comment nor punctuation. */
static bool scan_line(struct scan *scan, const char *line)
{
    line += strspn(line, BLANKS "-");
    if (is_one_of(*line, QUOTES "{}[],")) {
        scan_structured(scan, line);
        return true;
    }
    const size_t length = name_length(line);
    const bool is_comment = is_one_of(*line, "#;");
    /* A bare token, perhaps with base64's padding. */
    if (!is_comment && scan->scope != VALUES_LOGINS && has_only(line + (length ? length : strlen(line)), "="))
        add_tokens(scan, line, strlen(line), BASE64 "_-");
    if (!length) {
        for (const char *url = line; (url = strstr(url, "://")); url++)
            add_url(scan, url + strlen("://"));
        return !*line || is_comment;
    }
    set_name(scan, arena_copy(scan->arena, line, length));
    const char *value = line + length + 1;
    value += strspn(value, BLANKS);
    const char *unescaped = NULL, *end = value;
    if (is_one_of(*value, QUOTES)) {
        add_value(scan, take_quoted(scan->arena, &end, &unescaped));
        add_value(scan, unescaped);
    } else if (is_one_of(*value, "{[") && strpbrk(value, QUOTES)) {
        scan_structured(scan, value);
    } else {
        add_unquoted(scan, value);
    }
    return true;
}

static void scan_netrc(struct scan *scan, const char *text)
{
    const struct strings words = strings_split(scan->arena, text, BLANKS "\n\"");
    for (size_t i = 1; i < words.count; i++)
        if (is_among(words.items[i - 1], "password account"))
            add(scan, words.items[i]);
}

bool values_find(struct arena *arena, const char *text, enum values_scope scope, struct strings *values)
{
    struct scan scan = {arena, scope, values, .name = ""};
    if (scope == VALUES_NETRC) {
        scan_netrc(&scan, text);
        return true;
    }
    add_private_keys(&scan, text);
    bool all_settings = true;
    const struct strings lines = strings_split(arena, text, "\r\n");
    VEC_EACH (line, &lines)
        all_settings &= scan_line(&scan, *line);
    return all_settings;
}

void values_of_pair(struct arena *arena, const char *name, const char *value, struct strings *values)
{
    struct scan scan = {arena, VALUES_LIKELY, values, name};
    add_private_keys(&scan, value);
    add_value(&scan, value);
}

bool values_pair_is_secret(const char *name, const char *value)
{
    ARENA_SCOPED(arena);
    struct strings values = {0};
    values_of_pair(&arena, name, value, &values);
    return values.count > 0;
}
