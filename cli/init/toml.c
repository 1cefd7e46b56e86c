/* cli/init/toml.c: finds TOML's tables and keys, and adds marked lines. Values are skipped, never read.
 * The mark is on each line and not around a block, because clients add tables of their own anywhere. */
#include "base/ascii.h"
#include "base/text.h"
#include "cli/init/edit.h"

#include <string.h>

#define ADDED " # safesh init"
#define PUT_ASIDE "# before safesh init: "
#define BARE_KEY NAME_CHARACTERS "-"

/* Whole lines: a table's header, a key with its value, or neither. */
struct statement {
    const char *start, *end;
    const char *table, *key, *value; /* The key includes the table. */
    bool is_header, is_added;
};

struct statements {
    VEC_FIELDS(struct statement);
};

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* Each of these gives NULL for broken text. */
static const char *skip_string(const char *at)
{
    const char quote = *at;
    const size_t width = at[1] == quote && at[2] == quote ? 3 : 1;
    for (at += width; *at && (width == 3 || *at != '\n'); at++) {
        const size_t run = strspn(at, (char[]){quote, 0});
        if (run >= width)
            return at + (width == 3 ? run : 1);
        if (*at == '\\' && quote == '"' && at[1])
            at++;
    }
    return NULL;
}

static const char *skip_value(const char *at)
{
    int depth = 0;
    while (at && *at && (depth > 0 || !strchr("#\r\n", *at))) {
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        at = *at == '"' || *at == '\'' ? skip_string(at) : *at == '#' ? strchrnul(at, '\n') : at + 1;
    }
    return depth == 0 ? at : NULL;
}

static const char *read_key(const char *at, struct text *key)
{
    for (;; at++) {
        at = skip_blanks(at);
        const bool quoted = *at == '"' || *at == '\'';
        const char *end = quoted ? skip_string(at) : at + strspn(at, BARE_KEY);
        if (!end || end == at)
            return NULL;
        const bool plain = quoted && at + 1 + strspn(at + 1, BARE_KEY) == end - 1;
        text_printf(key, "%s%.*s", key->length ? "." : "", (int)(end - at) - 2 * plain, at + plain);
        at = skip_blanks(end);
        if (*at != '.')
            return at;
    }
}

static const char *read_header(struct arena *arena, const char *at, struct statement *statement)
{
    struct text name = {.arena = arena};
    const size_t brackets = strspn(at, "[");
    at = read_key(at + brackets, &name);
    statement->is_header = true;
    statement->table = text_string(&name);
    return at && strspn(at, "]") == brackets ? skip_blanks(at + brackets) : NULL;
}

static const char *read_pair(struct arena *arena, const char *at, struct statement *statement)
{
    struct text key = {.arena = arena};
    text_add(&key, statement->table);
    at = read_key(at, &key);
    if (!at || *at != '=')
        return NULL;
    statement->key = text_string(&key);
    statement->value = skip_blanks(at + 1);
    return strspn(statement->value, BARE_KEY "+\"'[{") ? skip_value(statement->value) : NULL;
}

static bool fail_at(struct edit *edit, const char *at)
{
    size_t line = 1;
    for (const char *byte = edit->text; byte < at; byte++)
        line += *byte == '\n';
    return fail(&edit->error, "line %zu is not valid TOML", line);
}

static bool scan(struct edit *edit, struct statements *statements)
{
    for (const char *at = edit->text; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n')
            return fail_at(edit, at);
    const char *table = "";
    for (const char *at = edit->text; *at;) {
        struct statement statement = {.start = at, .table = table};
        at = skip_blanks(at);
        if (!strchr("#\r\n", *at))
            at = (*at == '[' ? read_header : read_pair)(edit->arena, at, &statement);
        if (!at || !strchr("#\r\n", *at))
            return fail_at(edit, statement.start);
        statement.is_added = at > statement.start && starts_with(at - 1, ADDED);
        at = strchrnul(at, '\n');
        statement.end = at += *at == '\n';
        table = statement.table;
        VEC_PUSH(edit->arena, statements, statement);
    }
    return true;
}

static const char *text_of(const struct edit *edit, const struct statement *statement)
{
    return arena_copy(edit->arena, statement->start, (size_t)(statement->end - statement->start));
}

static bool is_within(const char *key, const char *table)
{
    return starts_with(key, table) && strchr(".", key[strlen(table)]);
}

static const char *marked(struct edit *edit, const char *line)
{
    edit_show(edit, '+', NULL, line);
    return arena_printf(edit->arena, "%s" ADDED "%s", line, edit->newline);
}

static void insert(struct edit *edit, const char *at, const char *lines)
{
    const bool starts_line = at == edit->text || at[-1] == '\n';
    edit_splice(edit, at, at, arena_printf(edit->arena, "%s%s", starts_line ? "" : edit->newline, lines));
}

static void replace(struct edit *edit, const struct statement *old, const char *line)
{
    struct text text = {.arena = edit->arena};
    for (const char *at = old->start, *end; !old->is_added && at < old->end; at = end + (*end == '\n')) {
        end = strchrnul(at, '\n');
        text_printf(&text, PUT_ASIDE "%.*s%s", (int)(end - at), at, *end ? "\n" : edit->newline);
    }
    edit_show(edit, '-', NULL, text_of(edit, old));
    text_add(&text, marked(edit, line));
    edit_splice(edit, old->start, old->end, text_string(&text));
}

bool edit_toml_set(struct edit *edit, const struct client_setting *setting)
{
    const char *name = strrchr(setting->key, '.') + 1,
               *table = arena_copy(edit->arena, setting->key, (size_t)(name - 1 - setting->key)),
               *line = arena_printf(edit->arena, "%s = %s", name, setting->value);
    struct statements statements = {0};
    if (!scan(edit, &statements))
        return false;
    const struct statement *last = NULL, *old = NULL;
    VEC_EACH (each, &statements) {
        const bool is_same_key = each->key && equals(each->key, setting->key);
        if (is_same_key && edit_same_value(each->value, setting->value))
            return true;
        if (equals(each->table, table) && (each->is_header || each->key))
            last = each;
        else if (each->key && !is_within(each->table, table) &&
                 (is_within(table, each->key) || is_within(each->key, table)))
            old = old ? old : each;
        if (is_same_key)
            old = each;
    }
    if (old && !equals(old->table, table))
        return fail(&edit->error, "it sets %s without a [%s] line", table, table);
    if (old) {
        replace(edit, old, line);
        return true;
    }
    const char *header = last ? "" : marked(edit, arena_printf(edit->arena, "[%s]", table));
    insert(edit, last ? last->end : strchr(edit->text, '\0'),
           arena_printf(edit->arena, "%s%s", header, marked(edit, line)));
    return true;
}

static bool holds_users_keys(const struct statements *statements, const char *table)
{
    VEC_EACH (each, statements)
        if (each->key && !each->is_added && equals(each->table, table))
            return true;
    return false;
}

/* What is left of the server's table would only be an error to the client, so it goes whole. */
static const char *added_server(const struct statements *statements)
{
    VEC_EACH (each, statements)
        if (each->is_header && each->is_added && ends_with(each->table, ".safesh"))
            return each->table;
    return "";
}

bool edit_toml_revert(struct edit *edit)
{
    struct statements statements = {0};
    if (!scan(edit, &statements))
        return false;
    const char *server = added_server(&statements);
    struct text text = {.arena = edit->arena};
    VEC_EACH (each, &statements) {
        const char *lines = text_of(edit, each);
        const bool of_server = *server && (each->key || each->is_header) && is_within(each->table, server);
        if (!of_server && each->is_added && each->is_header && holds_users_keys(&statements, each->table)) {
            text_printf(&text, "[%s]%s", each->table, edit->newline);
        } else if (of_server || each->is_added) {
            edit_show(edit, '-', NULL, lines);
        } else if (starts_with(lines, PUT_ASIDE)) {
            edit_show(edit, '+', NULL, lines + strlen(PUT_ASIDE));
            text_add(&text, lines + strlen(PUT_ASIDE));
        } else {
            text_add(&text, lines);
        }
    }
    edit->text = text_string(&text);
    return true;
}

bool edit_toml_drop_table(struct edit *edit, const char *table)
{
    struct statements statements = {0};
    if (!scan(edit, &statements))
        return false;
    struct text text = {.arena = edit->arena};
    VEC_EACH (each, &statements) {
        if ((each->key || each->is_header) && equals(each->table, table))
            edit_show(edit, '-', NULL, text_of(edit, each));
        else
            text_add(&text, text_of(edit, each));
    }
    edit->text = text_string(&text);
    return true;
}

const char *edit_toml_get(struct edit *edit, const char *key)
{
    struct statements statements = {0};
    if (scan(edit, &statements))
        VEC_EACH (each, &statements)
            if (each->key && equals(each->key, key))
                return each->value;
    return NULL;
}
