/* cli/init/json.c: splices JSON in place, since printing it anew would round numbers and lose the layout. */
#include "base/quote.h"
#include "base/text.h"
#include "cli/init/edit.h"

#include <assert.h>
#include <string.h>

/* A member of an object, or an item of an array. All NULL for one that is not there. */
struct member {
    const char *start, *value, *end;
};

static const char *skip_space(const char *at)
{
    while (*at && (unsigned char)*at <= ' ')
        at++;
    return at;
}

static const char *skip_back(const char *at)
{
    while ((unsigned char)at[-1] <= ' ')
        at--;
    return at;
}

static struct member member_at(const char *at, const char *limit, bool named)
{
    struct member member = {at, at, at};
    if (*at == '}' || *at == ']')
        return (struct member){0};
    if (named) {
        cJSON_Delete(cJSON_ParseWithLengthOpts(at, (size_t)(limit - at), &member.end, false));
        member.value = skip_space(skip_space(member.end) + 1);
    }
    cJSON_Delete(cJSON_ParseWithLengthOpts(member.value, (size_t)(limit - member.value), &member.end, false));
    return member;
}

/* By name in an object, by value in an array. Of two with one name the last counts, as in JavaScript. */
static struct member find_in(struct member parent, const char *json)
{
    struct member found = {0};
    for (const char *at = parent.value; *at != '}' && *at != ']';) {
        const struct member member = member_at(skip_space(at + 1), parent.end, *parent.value == '{');
        if (!member.start)
            break;
        if (edit_same_value(member.start, json))
            found = member;
        at = skip_space(member.end);
    }
    return found;
}

static struct member root_of(const struct edit *edit)
{
    const char *brace = strchr(edit->text, '{');
    return (struct member){brace, brace, strrchr(brace, '}') + 1};
}

static struct member find(const struct edit *edit, const struct strings *names, size_t depth)
{
    struct member member = root_of(edit);
    for (size_t i = 0; i < depth; i++) {
        if (!member.start || *member.value != '{')
            return (struct member){0};
        member = find_in(member, arena_printf(edit->arena, "\"%s\"", names->items[i]));
    }
    return member;
}

static const char *indent_at(const struct edit *edit, const char *at)
{
    while (at > edit->text && at[-1] != '\n')
        at--;
    return arena_copy(edit->arena, at, strspn(at, " \t"));
}

static void append(struct edit *edit, struct member parent, const char *text)
{
    assert(parent.value && parent.end);
    const char *close = parent.end - 1, *last = skip_back(close), *first = skip_space(parent.value + 1);
    if (first != close) {
        const char *gap = arena_copy(edit->arena, parent.value + 1, (size_t)(first - parent.value - 1));
        edit_splice(edit, last, last, arena_printf(edit->arena, ",%s%s", gap, text));
        return;
    }
    const char *outer = indent_at(edit, parent.value);
    edit_splice(edit, last, close,
                arena_printf(edit->arena, "%s%s%s%s%s%s", edit->newline, outer, *outer == '\t' ? "\t" : "  ",
                             text, edit->newline, outer));
}

static void cut(struct edit *edit, struct member member)
{
    const char *before = skip_back(member.start), *after = skip_space(member.end);
    if (before[-1] == ',')
        edit_splice(edit, before - 1, member.end, "");
    else if (*after == ',')
        edit_splice(edit, member.start, skip_space(after + 1), "");
    else
        edit_splice(edit, before, after, "");
}

static const char *text_of(const struct edit *edit, struct member member)
{
    return arena_copy(edit->arena, member.value, (size_t)(member.end - member.value));
}

static void record(struct edit *edit, const struct client_setting *setting, const char *before)
{
    cJSON *step = json_append_object(edit->steps);
    json_add_string(step, "key", setting->key);
    json_add_string(step, setting->is_item ? "item" : "after", setting->value);
    json_add_string(step, "before", before);
}

static bool is_empty(const char *value)
{
    return equals(value, "{}") || equals(value, "[]");
}

/* The parent exists, and is an object. */
static void add_member(struct edit *edit, const struct strings *names, size_t depth, const char *value)
{
    const char *key = strings_join(edit->arena, &(struct strings){names->items, depth, 0}, ".");
    append(edit, find(edit, names, depth - 1),
           arena_printf(edit->arena, "\"%s\": %s", names->items[depth - 1], value));
    record(edit, &(struct client_setting){.key = key, .value = value}, NULL);
}

static bool make_parents(struct edit *edit, const struct strings *names, bool of_item)
{
    for (size_t depth = 1; depth < names->count + of_item; depth++) {
        const char *empty = depth == names->count ? "[]" : "{}";
        const struct member member = find(edit, names, depth);
        if (!member.start)
            add_member(edit, names, depth, empty);
        else if (*member.value != *empty)
            return fail(&edit->error, "its \"%s\" is not %s", names->items[depth - 1],
                        *empty == '[' ? "a list" : "an object");
    }
    return true;
}

bool edit_json_set(struct edit *edit, const struct client_setting *setting)
{
    const struct strings names = strings_split(edit->arena, setting->key, ".");
    if (!make_parents(edit, &names, setting->is_item))
        return false;
    const struct member member = find(edit, &names, names.count);
    if (!member.start) {
        add_member(edit, &names, names.count, setting->value);
    } else if (setting->is_item) {
        if (find_in(member, setting->value).start)
            return true;
        append(edit, member, setting->value);
        record(edit, setting, NULL);
    } else {
        if (edit_same_value(member.value, setting->value))
            return true;
        const char *old = text_of(edit, member);
        /* The receipt is JSON, and could not give such bytes back. */
        if (!equals(quote_utf8(edit->arena, old, strlen(old)), old))
            return fail(&edit->error, "its \"%s\" is not UTF-8 text", setting->key);
        edit_show(edit, '-', setting->key, old);
        record(edit, setting, old);
        edit_splice(edit, member.value, member.end, setting->value);
    }
    edit_show(edit, '+', setting->key, setting->value);
    return true;
}

static void revert(struct edit *edit, const cJSON *step)
{
    const char *key = json_string(step, "key", ""), *item = json_string(step, "item", NULL),
               *after = json_string(step, "after", item), *before = json_string(step, "before", NULL);
    const struct strings names = strings_split(edit->arena, key, ".");
    struct member member = find(edit, &names, names.count);
    if (member.start && item)
        member = *member.value == '[' ? find_in(member, item) : (struct member){0};
    if (!member.start || !after || names.count == 0)
        return;
    /* What is left of the server's entry would only be an error to the client. */
    if (!edit_same_value(member.value, after) && !ends_with(key, ".safesh"))
        return;
    /* Whatever else the file has gained may need its format's version. */
    if (equals(key, "version") && (skip_back(member.start)[-1] == ',' || *skip_space(member.end) == ','))
        return;
    if (!is_empty(text_of(edit, member)))
        edit_show(edit, '-', key, text_of(edit, member));
    if (!before) {
        cut(edit, member);
        return;
    }
    edit_show(edit, '+', key, before);
    edit_splice(edit, member.value, member.end, before);
}

void edit_json_revert(struct edit *edit)
{
    for (int i = cJSON_GetArraySize(edit->steps); i-- > 0;)
        revert(edit, cJSON_GetArrayItem(edit->steps, i));
}

static bool has_item(const struct settings_file *file, const char *key, const char *item)
{
    VEC_EACH (setting, &file->settings)
        if (equals(setting->key, key) && edit_same_value(setting->value, item))
            return true;
    return false;
}

void edit_json_drop_outdated(struct edit *edit, const struct settings_file *file)
{
    for (int i = cJSON_GetArraySize(edit->steps); i-- > 0;) {
        const cJSON *step = cJSON_GetArrayItem(edit->steps, i);
        const char *item = json_string(step, "item", NULL);
        if (item && !has_item(file, json_string(step, "key", ""), item)) {
            revert(edit, step);
            cJSON_DeleteItemFromArray(edit->steps, i);
        }
    }
}

const char *edit_json_get(struct edit *edit, const char *key)
{
    const struct strings names = strings_split(edit->arena, key, ".");
    return find(edit, &names, names.count).value;
}

int edit_json_index(struct edit *edit, const struct client_setting *item)
{
    const char *text = edit_json_get(edit, item->key);
    const cJSON *list = json_own(edit->arena, cJSON_Parse(text)),
                *sought = json_own(edit->arena, cJSON_Parse(item->value));
    for (int i = 0; i < cJSON_GetArraySize(list); i++)
        if (cJSON_Compare(cJSON_GetArrayItem(list, i), sought, true))
            return i;
    return -1;
}
