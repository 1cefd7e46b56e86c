#include "cli/init/edit.h"

#include "base/file.h"
#include "base/path.h"
#include "base/utf8.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

cJSON *receipt_member(cJSON *object, const char *name, cJSON *(*create)(void))
{
    if (!json_member(object, name))
        cJSON_AddItemToObject(object, name, create());
    return json_member(object, name);
}

static bool is_blank(const char *text)
{
    return !text[strspn(text, " \t\r\n")];
}

static bool read_text(struct edited_file *edited, struct text *text)
{
    struct error *error = &edited->edit.error;
    char target[PATH_MAX];
    edited->exists = lstat(edited->target, &edited->status) == 0 || errno != ENOENT;
    if (!edited->exists)
        return true;
    edited->is_link = S_ISLNK(edited->status.st_mode);
    if (!realpath(edited->target, target) || stat(target, &edited->status) != 0)
        return fail_errno(error, "cannot reach it");
    edited->target = arena_string(text->arena, target);
    if (!S_ISREG(edited->status.st_mode))
        return fail(error, "it is not a regular file");
    return file_read(target, SETTINGS_LIMIT, text, error) &&
           (strlen(text_string(text)) == text->length || fail(error, "it is not UTF-8 text"));
}

bool edited_file_open(struct arena *arena, cJSON *receipt, const struct settings_file *file,
                      struct edited_file *edited)
{
    *edited = (struct edited_file){.file = file, .target = file->path, .edit.arena = arena};
    struct edit *edit = &edited->edit;
    struct text text = {.arena = arena};
    if (!read_text(edited, &text))
        return false;
    edited->record = receipt_member(receipt, file->path, cJSON_CreateObject);
    edit->steps = receipt_member(edited->record, "steps", cJSON_CreateArray);
    edit->text = utf8_skip_bom(text_string(&text));
    edited->mark = arena_copy(arena, text_string(&text), (size_t)(edit->text - text_string(&text)));
    edit->newline = strstr(edit->text, "\r\n") ? "\r\n" : "\n";
    if (file->format != SETTINGS_JSON)
        return true;
    if (is_blank(edit->text))
        edit->text = "{}\n";
    return json_parse_object(arena, edit->text, strlen(edit->text), &edit->error) != NULL;
}

/* Of this or another version or installation of safesh. */
static bool is_own(const struct edit *edit, const struct client_setting *setting)
{
    return equals(edit->text, setting->value) ||
           starts_with(edit->text + strspn(edit->text, "/#"), " Written by `safesh init`");
}

static bool set_whole(struct edit *edit, const struct client_setting *setting)
{
    if (equals(edit->text, setting->value))
        return true;
    if (!is_blank(edit->text) && !is_own(edit, setting))
        return fail(&edit->error, "it holds something else");
    edit->text = setting->value;
    edit_show(edit, '+', NULL, setting->value);
    return true;
}

bool edited_file_apply(struct edited_file *edited)
{
    static bool (*const setters[])(struct edit *, const struct client_setting *) = {
        [SETTINGS_JSON] = edit_json_set, [SETTINGS_TOML] = edit_toml_set, [SETTINGS_OWN] = set_whole};
    if (edited->file->format == SETTINGS_JSON)
        edit_json_drop_outdated(&edited->edit, edited->file);
    VEC_EACH (setting, &edited->file->settings)
        if (!setters[edited->file->format](&edited->edit, setting))
            return false;
    if (!edited->exists)
        receipt_member(edited->record, "made", cJSON_CreateTrue);
    return true;
}

bool edited_file_revert(struct edited_file *edited)
{
    struct edit *edit = &edited->edit;
    if (edited->file->format == SETTINGS_TOML)
        return edit_toml_revert(edit);
    if (edited->file->format == SETTINGS_JSON) {
        edit_json_revert(edit);
    } else if (is_own(edit, edited->file->settings.items)) {
        edit_show(edit, '-', NULL, edit->text);
        edit->text = "";
    }
    return true;
}

bool edited_file_save(struct edited_file *edited)
{
    struct edit *edit = &edited->edit;
    const char *path = edited->target, *text = arena_printf(edit->arena, "%s%s", edited->mark, edit->text);
    if (edited->exists && (access(path, W_OK) != 0 || !(edited->status.st_mode & S_IWUSR)))
        return fail(&edit->error, "it is read-only");
    if (!edited->is_link && json_member(edited->record, "made") && (!*text || equals(text, "{}\n")))
        return unlink(edited->file->path) == 0 || fail_errno(&edit->error, "cannot delete it");
    if (!folder_make(path_parent(edit->arena, path), &edit->error) ||
        !file_replace(path, text, strlen(text), &edit->error))
        return false;
    return !edited->exists ||
           (chmod(path, edited->status.st_mode & ACCESSPERMS) == 0 &&
            chown(path, edited->status.st_uid, edited->status.st_gid) == 0) ||
           fail_errno(&edit->error, "it is written, but its mode or owner is not kept");
}
