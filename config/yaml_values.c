/* The half of config/yaml.h that takes values out of a tree, and words the errors. */
#include "config/yaml.h"

#include "base/ascii.h"
#include "base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { SHOWN_WORD_MAX = 80 };

void node_error(const struct node *node, struct error *error, const char *format, ...)
{
    struct error message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    if (node->line)
        error_set(error, false, "%s:%zu: %s", node->file, node->line, message.text);
    else
        error_set(error, false, "%s: %s", node->file, message.text);
}

static const char *suggest(struct arena *arena, const char *word, const char *const *names)
{
    const char *lower = lower_case(arena, arena_copy(arena, word, strnlen(word, SHOWN_WORD_MAX)));
    struct strings all = {0};
    const char *nearest = "";
    size_t least = SIZE_MAX;
    for (; *names; names++) {
        strings_add(arena, &all, *names);
        const size_t distance = edit_distance(arena, lower, *names);
        if (distance < least) {
            least = distance;
            nearest = *names;
        }
    }
    if (least <= (strlen(nearest) + 1) / 2)
        return arena_printf(arena, "did you mean \"%s\"?", nearest);
    return arena_printf(arena, "use one of: %s", strings_join(arena, &all, ", "));
}

bool node_choose(const struct node *node, const char *what, const char *word, const char *const *names,
                 size_t *index, struct error *error)
{
    for (size_t i = 0; names[i]; i++) {
        if (strcasecmp(word, names[i]) == 0) {
            *index = i;
            return true;
        }
    }
    ARENA_SCOPED(arena);
    return node_fail(node, error, "unknown %s \"%.*s\"; %s", what, SHOWN_WORD_MAX, word,
                     suggest(&arena, word, names));
}

static const char *subject(const struct node *node)
{
    return node->key ? node->key : "this";
}

bool node_expect_map(const struct node *node, struct error *error)
{
    if (node->kind == NODE_MAP || node->kind == NODE_EMPTY)
        return true;
    return node_fail(node, error, "%s must be `key: value` pairs, with a space after each colon",
                     subject(node));
}

bool node_text(const struct node *node, const char **text, struct error *error)
{
    if (node->kind != NODE_SCALAR)
        return node_fail(node, error, "%s needs one value", subject(node));
    *text = node->text;
    return true;
}

bool node_bool(const struct node *node, bool *value, struct error *error)
{
    static const char *const pairs[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; node->kind == NODE_SCALAR && i < COUNT_OF(pairs); i++) {
        if (strcasecmp(node->text, pairs[i]) == 0) {
            *value = i % 2 == 1;
            return true;
        }
    }
    return node_fail(node, error, "%s must be true or false", subject(node));
}

bool node_strings(struct arena *arena, const struct node *node, struct strings *list, struct error *error)
{
    if (node->kind == NODE_MAP)
        return node_fail(node, error, "%s must be a list, such as [a, b]", subject(node));
    if (node->kind == NODE_SCALAR)
        strings_add(arena, list, node->text);
    VEC_EACH (item, &node->children) {
        if (item->kind == NODE_SCALAR)
            strings_add(arena, list, item->text);
        else if (item->kind != NODE_EMPTY)
            return node_fail(item, error, "each item of %s must be text; quote one that has `: ` or brackets",
                             subject(node));
    }
    return true;
}
