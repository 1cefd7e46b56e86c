#include "exec/registries/ini.h"

#include "base/file.h"
#include "base/path.h"
#include "base/utf8.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FILE_BYTES = 4 << 20 };

#define BLANKS " \t\r\n"

const char *mirrors_read(struct arena *arena, const struct view *view, const char *path)
{
    if (!path)
        return NULL;
    path = path_join(arena, view->home, path_expand_home(arena, view->home, path));
    FD_SCOPED fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    struct stat status;
    struct text text = {.arena = arena};
    if (fd < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) ||
        view_writer(view, path) != WRITER_NONE || !fd_read_all(fd, MAX_FILE_BYTES, &text))
        return NULL;
    return utf8_skip_bom(text_string(&text));
}

/* Without its quotes, or the comment after it. */
static const char *bare_value(struct arena *arena, const char *value)
{
    value += strspn(value, BLANKS);
    if (*value == '"' || *value == '\'')
        return arena_copy(arena, value + 1, strcspn(value + 1, *value == '"' ? "\"" : "'"));
    size_t length = 0;
    while (value[length] && !(strchr("#;", value[length]) && (!length || strchr(BLANKS, value[length - 1]))))
        length++;
    return text_trim(arena, value, length);
}

static const char *bare_name(struct arena *arena, const char *name, size_t length)
{
    const struct strings parts = strings_split(arena, arena_copy(arena, name, length), BLANKS "\"'[]");
    return strings_join(arena, &parts, "");
}

static void add_entry(struct arena *arena, const char *section, const char *line, enum dialect dialect,
                      struct ini *entries)
{
    static const char *const separators[] = {
        [DIALECT_PLAIN] = "=", [DIALECT_PIP] = "=:", [DIALECT_YARN] = " "};
    const char *separator = strpbrk(line, separators[dialect]);
    if (!separator)
        return;
    const char *key = bare_name(arena, line, (size_t)(separator - line));
    const char *name = *section ? arena_printf(arena, "%s.%s", section, key) : key;
    VEC_PUSH(arena, entries, (struct ini_entry){name, bare_value(arena, separator + 1)});
}

void ini_parse(struct arena *arena, const char *text, enum dialect dialect, struct ini *entries)
{
    const struct strings lines = strings_split(arena, text ? text : "", "\r\n");
    const char *section = "";
    size_t first = entries->count, key_indent = 0;
    VEC_EACH (line, &lines) {
        const size_t indent = strspn(*line, BLANKS);
        const char *start = *line + indent;
        if (!*start || *start == '#' || *start == ';')
            continue;
        if (dialect == DIALECT_PIP && indent > key_indent && entries->count > first) {
            struct ini_entry *last = &entries->items[entries->count - 1];
            const char *more = bare_value(arena, start);
            last->value = *last->value ? arena_printf(arena, "%.4096s %s", last->value, more) : more;
        } else if (*start == '[') {
            section = bare_name(arena, start, strcspn(start, "]"));
            first = entries->count;
        } else {
            key_indent = indent;
            add_entry(arena, section, start, dialect, entries);
        }
    }
}

void ini_add_tree(struct arena *arena, const char *name, const cJSON *tree, struct ini *entries)
{
    struct strings values = {0};
    if (cJSON_IsString(tree))
        strings_add(arena, &values, tree->valuestring);
    JSON_EACH (child, tree)
        if (child->string)
            ini_add_tree(arena, arena_printf(arena, "%s%s%s", name, *name ? "." : "", child->string), child,
                         entries);
        else if (cJSON_IsString(child))
            strings_add(arena, &values, child->valuestring);
    if (values.count)
        VEC_PUSH(arena, entries, (struct ini_entry){name, strings_join(arena, &values, " ")});
}

const char *ini_find(const struct ini *entries, const char *name)
{
    for (size_t i = entries->count; i-- > 0;)
        if (equals(entries->items[i].name, name))
            return entries->items[i].value;
    return NULL;
}
