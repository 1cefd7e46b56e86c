#include "base/vec.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

void *vec_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (items && count + 1 < *capacity)
        return items;
    *capacity = count < 4 ? 8 : count * 2;
    void *grown = arena_alloc(arena, *capacity, size);
    return items ? memcpy(grown, items, count * size) : grown;
}

void strings_add(struct arena *arena, struct strings *list, const char *string)
{
    VEC_PUSH(arena, list, string);
}

void strings_extend(struct arena *arena, struct strings *list, const struct strings *more)
{
    VEC_EACH (string, more)
        strings_add(arena, list, *string);
}

bool strings_contain(const struct strings *list, const char *string)
{
    VEC_EACH (item, list)
        if (equals(*item, string))
            return true;
    return false;
}

const char *strings_join(struct arena *arena, const struct strings *list, const char *separator)
{
    struct text joined = {.arena = arena};
    for (size_t i = 0; i < list->count; i++) {
        text_add(&joined, i ? separator : "");
        text_add(&joined, list->items[i]);
    }
    return text_string(&joined);
}

struct strings strings_split(struct arena *arena, const char *string, const char *separators)
{
    struct strings parts = {0};
    char *rest = arena_string(arena, string);
    for (const char *part; (part = strsep(&rest, separators));)
        if (*part)
            strings_add(arena, &parts, part);
    return parts;
}

const char *strip_all(struct arena *arena, const char *string, const char *unwanted)
{
    const struct strings parts = strings_split(arena, string, unwanted);
    return strings_join(arena, &parts, "");
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void strings_sort(struct strings *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
}

bool strings_sorted_contain(const struct strings *sorted, const char *string)
{
    return sorted->count && bsearch(&string, sorted->items, sorted->count, sizeof string, compare_strings);
}
