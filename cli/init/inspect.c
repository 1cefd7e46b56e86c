/* cli/init/inspect.c: the settings of a client that init does not write but depends on. */
#include "base/file.h"
#include "base/folder.h"
#include "cli/init/edit.h"
#include "cli/init/init.h"
#include "view/clients.h"

static bool is_set(struct arena *arena, const char *path, const struct client_switch *off)
{
    const bool is_toml = ends_with(path, ".toml");
    const struct settings_file file = {.path = path, .format = is_toml ? SETTINGS_TOML : SETTINGS_JSON};
    struct edited_file settings;
    if (!edited_file_open(arena, json_object(arena), &file, &settings))
        return false;
    if (off->item)
        return edit_json_index(&settings.edit,
                               &(struct client_setting){.key = off->key, .value = off->item}) >= 0;
    const char *value = (is_toml ? edit_toml_get : edit_json_get)(&settings.edit, off->key);
    return value && edit_same_value(value, off->value);
}

const char *inspect_hooks_off(struct arena *arena, const struct client *client, const char *home,
                              const char *workspace)
{
    for (const struct client_switch *off = client->hooks_off; off && off->key; off++) {
        const char *path = client_path(arena, home, workspace, off->path);
        if (path && is_set(arena, path, off))
            return arena_printf(arena, "%s in %s", off->item ? off->item : off->key, path);
    }
    return NULL;
}

/* The words under `tools:` in the front matter. Read as text, since clients accept more than valid YAML. */
static struct strings listed_tools(struct arena *arena, const char *text)
{
    struct strings tools = {0};
    const char *end = strstr(text, "\n---"), *start = strstr(text, "\ntools:");
    if (!end || !start || start > end)
        return tools;
    end = start + strlen("\ntools:");
    while (*end && (*end != '\n' || (!starts_with(end, "\n---") && strchr(" \t-", end[1]))))
        end++;
    return strings_split(arena, arena_copy(arena, start, (size_t)(end - start)), " \t\r\n,:[]()'\"");
}

static bool lacks_shell(const struct client *client, const struct strings *tools)
{
    VEC_EACH (tool, tools) {
        const size_t length = strcspn(*tool, "*");
        /* The tool itself, its server, or a wildcard for either. */
        if (length && strncmp(*tool, client->sub_agents.run, length) == 0 &&
            ((*tool)[length] || strstr(*tool, "safesh")))
            return false;
    }
    return strings_contain(tools, client->sub_agents.shell);
}

struct strings inspect_sub_agents(struct arena *arena, const struct client *client, const char *home,
                                  const char *workspace)
{
    struct strings found = {0};
    for (const char *const *name = client->sub_agents.folders; name && *name; name++) {
        const char *folder = client_path(arena, home, workspace, *name);
        if (!folder)
            continue;
        struct strings files = folder_matches(arena, folder, "*.md");
        const struct strings nested = folder_matches(arena, folder, "*/*.md");
        strings_extend(arena, &files, &nested);
        VEC_EACH (file, &files) {
            struct text text = {.arena = arena};
            struct error unread;
            if (!file_read(*file, SETTINGS_LIMIT, &text, &unread))
                continue;
            const struct strings tools = listed_tools(arena, text_string(&text));
            if (lacks_shell(client, &tools))
                strings_add(arena, &found, *file);
        }
    }
    return found;
}
