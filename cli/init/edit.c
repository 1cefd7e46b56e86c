#include "cli/init/edit.h"

void edit_splice(struct edit *edit, const char *from, const char *to, const char *replacement)
{
    edit->text = arena_printf(edit->arena, "%.*s%s%s", (int)(from - edit->text), edit->text, replacement, to);
}

void edit_show(struct edit *edit, char sign, const char *key, const char *value)
{
    const struct strings lines = strings_split(edit->arena, value, "\r\n");
    VEC_EACH (line, &lines)
        strings_add(edit->arena, &edit->shown,
                    key && line == lines.items ? arena_printf(edit->arena, "%c %s: %s", sign, key, *line)
                                               : arena_printf(edit->arena, "%c %s", sign, *line));
}

bool edit_same_value(const char *left, const char *right)
{
    cJSON *first = cJSON_Parse(left), *second = cJSON_Parse(right);
    const bool same = cJSON_Compare(first, second, true);
    cJSON_Delete(first);
    cJSON_Delete(second);
    return same;
}
