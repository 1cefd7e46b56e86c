/* cli/init/trust.c: Codex's records of the hooks that the user trusts. init never writes one. */
#include "base/text.h"
#include "cli/init/init.h"

/* A hook's record goes by its place in the file, and holds a hash of its text. */
static const char *table_of(struct edited_file *hooks, const struct client_setting *hook)
{
    return arena_printf(hooks->edit.arena, "hooks.state.\"%s:%s:%d:0\"", hooks->file->path, hook->trust_name,
                        edit_json_index(&hooks->edit, hook));
}

static bool open_file(struct arena *arena, const struct settings_file *file, struct edited_file *edited)
{
    return edited_file_open(arena, json_object(arena), file, edited);
}

bool trust_is_needed(const struct settings_file *file)
{
    return file->settings.items->trust_name != NULL;
}

static bool is_trusted(struct arena *arena, const struct settings_files *files,
                       const struct settings_file *file)
{
    struct edited_file hooks, records;
    if (!open_file(arena, file, &hooks) || !open_file(arena, files->items, &records))
        return false;
    VEC_EACH (hook, &file->settings) {
        const char *table = table_of(&hooks, hook);
        const char *enabled = edit_toml_get(&records.edit, arena_printf(arena, "%s.enabled", table));
        if (!edit_toml_get(&records.edit, arena_printf(arena, "%s.trusted_hash", table)) ||
            (enabled && starts_with(enabled, "false")))
            return false;
    }
    return true;
}

bool trust_is_given(struct arena *arena, const struct settings_files *files)
{
    VEC_EACH (file, files)
        if (trust_is_needed(file) && !is_trusted(arena, files, file))
            return false;
    return true;
}

bool trust_drop_old(const struct settings_files *files, struct edited_file *hooks)
{
    if (!trust_is_needed(hooks->file))
        return true;
    struct edited_file records;
    bool done = open_file(hooks->edit.arena, files->items, &records);
    VEC_EACH (hook, &hooks->file->settings)
        done = done && edit_toml_drop_table(&records.edit, table_of(hooks, hook));
    return (done && (!records.edit.shown.count || edited_file_save(&records))) ||
           fail(&hooks->edit.error, "%s: %s", files->items->path, records.edit.error.text);
}
