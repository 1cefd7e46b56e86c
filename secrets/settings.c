#include "secrets/settings.h"

#include "base/ascii.h"
#include "base/json.h"
#include "base/table.h"
#include "base/text.h"
#include "data/secrets.h"
#include "secrets/values.h"

#define BLANKS " \t"
#define QUOTES "\"'`"
#define WORD_ENDS BLANKS QUOTES "{}[],:="

/* A setting, whose value may go on in the lines that are indented further. */
struct setting {
    const char *name;
    enum naming naming;
    size_t indent;
};

struct scan {
    struct arena *arena;
    enum settings_scope scope;
    struct strings *values;
    struct table *namings; /* Caches each name's naming, plus 1: a large file repeats a few names. */
    struct setting last;
    struct setting group; /* The outermost one with a secret's name that the line is indented under. */
    size_t indent;
    /* Of a quoted value or a here-document that goes on: what ends it, and its setting. */
    const char *closer;
    struct setting open;
};

static void add_value(const struct scan *scan, const char *value)
{
    values_add(scan->arena, scan->last.naming, value, scan->values);
    if (scan->scope == SETTINGS_LOGINS && strcasestr(scan->last.name, "header"))
        values_add_tokens(scan->arena, value, scan->values);
}

static enum naming naming_in(const struct scan *scan, const char *name)
{
    if (scan->scope == SETTINGS_ALL || scan->scope == SETTINGS_LOGINS)
        return scan->scope == SETTINGS_ALL ? NAMED_BY_USER : NAMED_LOGIN;
    const struct key key = key_of_string(name);
    if (!table_get(scan->namings, key))
        table_put(scan->namings, key, naming_of(scan->arena, name) + 1U);
    return (enum naming)(table_get(scan->namings, key) - 1);
}

/* `in_group` is for a name that is nested under a secret one, as `prod` in `passwords: {prod: ...}`. */
static void set_name(struct scan *scan, const char *name, bool in_group)
{
    if (is_among(name, DATA_INHERITING_NAMES) && *scan->last.name)
        name = scan->last.name;
    enum naming naming = naming_in(scan, name);
    if (naming == NAMED_UNCLEAR && (in_group || scan->group.name))
        naming = NAMED_SECRET;
    scan->last = (struct setting){name, naming, scan->indent};
}

/* As a shell or dotenv reads backslashes. */
static const char *unescape(struct arena *arena, const char *written)
{
    struct text plain = {.arena = arena};
    for (const char *at = written; *at; at++) {
        const bool escaped = *at == '\\' && at[1];
        at += escaped;
        text_add_bytes(&plain, escaped && *at == 'n' ? "\n" : at, 1);
    }
    return text_string(&plain);
}

/* The length of a quote within quotes at `at`, as YAML or a shell writes it, or 0. */
static size_t inner_quote_length(const char *at)
{
    return starts_with(at, "'\\''") ? 4 : starts_with(at, "''") ? 2 : 0;
}

/* Where `quote` closes the string that `at` is in, or else the line's end. */
static const char *find_closer(const char *at, char quote)
{
    while (*at && (*at != quote || inner_quote_length(at)))
        at += *at == quote ? inner_quote_length(at) : quote == '"' && *at == '\\' && at[1] ? 2 : 1;
    return at;
}

static const char *unquote(struct arena *arena, const char *written, char quote)
{
    if (quote == '"' && strchr(written, '\\')) {
        const char *json = arena_printf(arena, "\"%s\"", written);
        const cJSON *decoded = json_parse(arena, json, strlen(json), &(struct error){0});
        return cJSON_IsString(decoded) ? decoded->valuestring : unescape(arena, written);
    }
    if (quote != '\'')
        return written;
    struct text plain = {.arena = arena};
    for (const char *at = written; *at; at += inner_quote_length(at) ? inner_quote_length(at) : 1)
        text_add_char(&plain, *at);
    return text_string(&plain);
}

/* Gives the string that opens at `*at` as it is written, and moves past it. */
static const char *take_quoted(struct arena *arena, const char **at)
{
    const char *start = *at + 1, *end = find_closer(start, **at);
    *at = end + (*end != '\0');
    return arena_copy(arena, start, (size_t)(end - start));
}

static void add_quoted(const struct scan *scan, const char *written, char quote)
{
    const char *plain = unquote(scan->arena, written, quote);
    add_value(scan, written);
    if (!equals(plain, written))
        add_value(scan, plain);
}

/* Readers differ on where such a value ends, and on its backslashes, so each reading counts. */
static void add_unquoted(const struct scan *scan, const char *rest)
{
    size_t length = 0;
    while (rest[length] && !(is_one_of(rest[length], BLANKS) && rest[length + 1] == '#'))
        length++;
    const char *value = text_trim(scan->arena, rest, length);
    add_value(scan, value);
    if (strchr(value, '\\'))
        add_value(scan, unescape(scan->arena, value));
    if (strchr(value, '#'))
        add_value(scan, arena_copy(scan->arena, value, strcspn(value, "#")));
    if (ends_with(value, ";") || ends_with(value, ","))
        add_value(scan, arena_copy(scan->arena, value, strlen(value) - 1));
}

/* Words and quoted strings between brackets, which are names where `:` or `=` follows. */
static void scan_structured(struct scan *scan, const char *at, bool after_name)
{
    size_t group_depth = 0;
    while (*at) {
        const char first = *at;
        const bool quoted = is_one_of(first, QUOTES);
        if (!quoted && is_one_of(first, WORD_ENDS)) {
            group_depth += first == '{' && (group_depth || (after_name && scan->last.naming == NAMED_SECRET));
            group_depth -= first == '}' && group_depth;
            at++;
            continue;
        }
        const char *word =
            quoted ? take_quoted(scan->arena, &at) : arena_copy(scan->arena, at, strcspn(at, WORD_ENDS));
        at += quoted ? 0 : strlen(word);
        if (is_one_of(at[strspn(at, BLANKS)], ":=")) {
            set_name(scan, word, group_depth);
            after_name = true;
        } else if (quoted) {
            add_quoted(scan, word, first);
        } else if (after_name) {
            add_value(scan, word);
        }
    }
}

static void leave_open(struct scan *scan, const char *closer)
{
    if (scan->closer)
        return;
    scan->closer = closer;
    scan->open = scan->last;
}

/* `value` follows its name in the line. */
static void scan_value(struct scan *scan, const char *value)
{
    if (is_one_of(*value, QUOTES)) {
        const char *rest = value, *written = take_quoted(scan->arena, &rest);
        add_quoted(scan, written, *value);
        if (!*find_closer(value + 1, *value))
            leave_open(scan, arena_copy(scan->arena, value, 1));
        else if (*rest && !is_one_of(*rest, BLANKS ",;"))
            add_unquoted(scan, strip_all(scan->arena, value, QUOTES));
        if (is_one_of(*written, "{["))
            scan_structured(scan, unquote(scan->arena, written, *value), true);
    } else if (starts_with(value - 1, " <<")) {
        leave_open(scan, strip_all(scan->arena, value, "<-~" BLANKS QUOTES));
    } else if (is_one_of(*value, "{[") && is_one_of(value[strcspn(value + 1, QUOTES ",:=}]") + 1], "\",:=")) {
        scan_structured(scan, value, true);
    } else {
        add_unquoted(scan, value);
        if (is_one_of(*value, "{["))
            scan_structured(scan, value, true);
    }
}

/* A line within a quoted value or a here-document. Programs print these with other line ends, so each counts
 * by itself. */
static void continue_open(struct scan *scan, const char *line)
{
    const bool quoted = is_one_of(*scan->closer, QUOTES);
    const char *end = quoted ? find_closer(line, *scan->closer) : line + strlen(line);
    const char *text = text_trim(scan->arena, line, (size_t)(end - line));
    const bool is_tag = !quoted && equals(text, scan->closer);
    if (!is_tag)
        values_add(scan->arena, scan->open.naming, text, scan->values);
    if (is_tag || *end)
        scan->closer = NULL;
}

/* The length of the name in `name=value`, `name: value` or a shell's `setenv name value`, or 0. npm's names
 * hold colons. */
static size_t name_length(const char *line)
{
    if (starts_with(line, "setenv ") || starts_with(line, "set -")) {
        const char *name = strchr(line, ' ');
        while (starts_with(name, " -"))
            name += strcspn(name + 1, " ") + 1;
        const char *end = *name ? strchr(name + 1, ' ') : NULL;
        return end ? (size_t)(end - line) : 0;
    }
    const size_t equal_sign = strcspn(line, "=");
    for (size_t i = 0; i < equal_sign; i++)
        if (line[i] == ':' && (!line[i + 1] || is_one_of(line[i + 1], BLANKS QUOTES)))
            return i;
    return line[equal_sign] ? equal_sign : 0;
}

/* False for a line that is neither a setting, a part of one, a comment nor punctuation. */
static bool scan_line(struct scan *scan, const char *line)
{
    const char *text = line + strspn(line, BLANKS "-");
    const bool is_comment = is_one_of(*text, "#;");
    scan->indent = (size_t)(text - line);
    if (!*text)
        return true;
    if (!is_comment && scan->indent <= scan->group.indent)
        scan->group = (struct setting){0};
    const bool goes_on = *scan->last.name && scan->indent > scan->last.indent;
    if (goes_on && !scan->group.name && !is_comment && scan->last.naming == NAMED_SECRET)
        scan->group = scan->last;
    if (is_one_of(*text, QUOTES "{}[],")) {
        scan_structured(scan, text, false);
        return true;
    }
    const size_t length = name_length(text);
    /* A bare token, perhaps with base64's padding. */
    const bool is_bare = has_only(text + (length ? length : strlen(text)), "=");
    if (is_bare && !is_comment && scan->scope != SETTINGS_LOGINS)
        values_add_tokens(scan->arena, text, scan->values);
    if (is_bare && !is_comment && goes_on && !(length && text[length - 1] == ' ')) {
        add_unquoted(scan, text);
    } else if (length) {
        set_name(scan, arena_copy(scan->arena, text, length), false);
        scan_value(scan, text + length + 1 + strspn(text + length + 1, BLANKS));
    } else {
        values_add(scan->arena, scan->scope == SETTINGS_LOGINS ? NAMED_LOGIN : NAMED_HARMLESS, text,
                   scan->values);
    }
    return length || goes_on || is_comment;
}

static void scan_netrc(struct scan *scan, const char *at)
{
    scan->last.naming = NAMED_BY_USER;
    for (const char *previous = "", *word; *(at += strspn(at, BLANKS "\r\n")); previous = word) {
        const bool quoted = *at == '"';
        word =
            quoted ? take_quoted(scan->arena, &at) : arena_copy(scan->arena, at, strcspn(at, BLANKS "\r\n"));
        at += quoted ? 0 : strlen(word);
        if (equals(previous, "password") || equals(previous, "account"))
            add_quoted(scan, word, '"');
    }
}

bool settings_scan(struct arena *arena, const char *text, enum settings_scope scope, struct strings *values)
{
    struct scan scan = {arena, scope, values, ARENA_NEW(arena, struct table), .last.name = ""};
    arena_defer(arena, table_release, scan.namings);
    set_name(&scan, "", false);
    if (scope == SETTINGS_NETRC) {
        scan_netrc(&scan, text);
        return true;
    }
    values_add_keys(arena, text, values);
    bool all_settings = true;
    const struct strings lines = strings_split(arena, text, "\r\n");
    VEC_EACH (line, &lines) {
        /* It is scanned as a setting too: it may be JSON, or the quote may have been a stray one. */
        const bool is_open = scan.closer != NULL;
        const bool is_setting = scan_line(&scan, *line);
        if (is_open)
            continue_open(&scan, *line);
        all_settings &= is_setting || is_open;
    }
    return all_settings;
}
