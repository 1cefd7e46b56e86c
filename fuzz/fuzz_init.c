/* An edit of a client's JSON or TOML changes only its own settings, changes nothing when it is repeated, and
 * is undone by removing it. */
#undef NDEBUG
#include "base/text.h"
#include "cli/init/edit.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct client_setting JSON_SETTINGS[] = {
    {"servers.safesh.command", "\"/bin/safesh\"", false, NULL},
    {"servers.safesh.args", "[\"mcp\"]", false, NULL},
    {"tools.deny", "\"Bash\"", true, NULL},
    {"tools.deny", "{\"name\":1}", true, NULL},
    {"shell", "false", false, NULL},
    {0}};
static const struct client_setting TOML_SETTINGS[] = {
    {"tools.shell", "false", false, NULL},
    {"servers.safesh.command", "\"/bin/safesh\"", false, NULL},
    {"servers.safesh.args", "[\"mcp\"]", false, NULL},
    {0}};

static struct edit edit_of(struct arena *arena, const char *text)
{
    return (struct edit){.arena = arena,
                         .text = text,
                         .newline = strstr(text, "\r\n") ? "\r\n" : "\n",
                         .steps = cJSON_AddArrayToObject(json_object(arena), "steps")};
}

static bool apply(struct edit *edit, bool (*set)(struct edit *, const struct client_setting *),
                  const struct client_setting *settings)
{
    for (const struct client_setting *setting = settings; setting->key; setting++)
        if (!set(edit, setting))
            return false;
    struct edit again = edit_of(edit->arena, edit->text);
    for (const struct client_setting *setting = settings; setting->key; setting++)
        assert(set(&again, setting));
    assert(equals(again.text, edit->text) && !again.shown.count);
    return true;
}

static cJSON *parse(struct arena *arena, const char *text)
{
    struct error error;
    return json_parse_object(arena, text, strlen(text), &error);
}

/* The last member called `name`, which is `fresh` if there was none. */
static cJSON *last_member(cJSON *object, const char *name, const char *fresh)
{
    cJSON *found = NULL;
    for (cJSON *each = object->child; each; each = each->next)
        found = equals(each->string, name) ? each : found;
    if (!found) {
        found = cJSON_Parse(fresh);
        cJSON_AddItemToObject(object, name, found);
    }
    return found;
}

/* The same edit, made to a tree instead of to text. */
static void set_in_tree(struct arena *arena, cJSON *parent, const struct client_setting *setting)
{
    const struct strings names = strings_split(arena, setting->key, ".");
    for (size_t i = 0; i + 1 < names.count; i++)
        parent = last_member(parent, names.items[i], "{}");
    cJSON *old = last_member(parent, names.items[names.count - 1], "[]"),
          *value = cJSON_Parse(setting->value);
    if (!setting->is_item) {
        value->string = old->string;
        old->string = NULL;
        cJSON_ReplaceItemViaPointer(parent, old, value);
        return;
    }
    JSON_EACH (item, old) {
        if (cJSON_Compare(item, value, true)) {
            cJSON_Delete(value);
            return;
        }
    }
    cJSON_AddItemToArray(old, value);
}

/* An empty object or list that gains a member and loses it again has lost its inner space. */
static const char *without_inner_space(struct arena *arena, const char *text)
{
    struct text kept = {.arena = arena};
    while (*text) {
        const char *next = text + 1;
        while (*next && (unsigned char)*next <= ' ')
            next++;
        text_add_char(&kept, *text);
        text = strchr("{[", *text) && *next && strchr("]}", *next) ? next : text + 1;
    }
    return text_string(&kept);
}

static void check_json(struct arena *arena, const char *text)
{
    cJSON *expected = parse(arena, text);
    struct edit edit = edit_of(arena, text);
    if (!expected || !apply(&edit, edit_json_set, JSON_SETTINGS))
        return;
    for (const struct client_setting *setting = JSON_SETTINGS; setting->key; setting++)
        set_in_tree(arena, expected, setting);
    const cJSON *edited = parse(arena, edit.text);
    assert(edited && equals(json_print(arena, edited), json_print(arena, expected)));
    edit_json_revert(&edit);
    assert(equals(without_inner_space(arena, edit.text), without_inner_space(arena, text)));
}

/* Whether each line of `text` is still there, in order, if only behind a comment's sign. */
static bool keeps_lines(struct arena *arena, const char *edited, const char *text)
{
    const struct strings lines = strings_split(arena, text, "\r\n");
    VEC_EACH (line, &lines) {
        edited = strstr(edited, *line);
        if (!edited)
            return false;
        edited += strlen(*line);
    }
    return true;
}

static void check_toml(struct arena *arena, const char *text)
{
    struct edit edit = edit_of(arena, text);
    if (!apply(&edit, edit_toml_set, TOML_SETTINGS))
        return;
    assert(strstr(text, "# safesh init") || keeps_lines(arena, edit.text, text));
    assert(edit_toml_revert(&edit));
    /* Removing also takes out an earlier edit, and whatever else is in the server's table. */
    assert(strstr(text, "safesh") || equals(edit.text, text) ||
           (!ends_with(text, "\n") && equals(edit.text, arena_printf(arena, "%s%s", text, edit.newline))));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    const char *text = arena_copy(&arena, size ? (const char *)data : "", size);
    check_json(&arena, text);
    check_toml(&arena, text);
    return 0;
}
