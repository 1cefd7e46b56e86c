#include "cli/init/file.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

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

static bool read_text(struct draft *draft, struct text *text)
{
    struct error *error = &draft->edit.error;
    char target[PATH_MAX];
    draft->exists = lstat(draft->target, &draft->status) == 0 || errno != ENOENT;
    if (!draft->exists)
        return true;
    draft->is_link = S_ISLNK(draft->status.st_mode);
    if (!realpath(draft->target, target) || stat(target, &draft->status) != 0)
        return fail_errno(error, "cannot reach it");
    draft->target = arena_string(text->arena, target);
    if (!S_ISREG(draft->status.st_mode))
        return fail(error, "it is not a regular file");
    return file_read(target, SETTINGS_LIMIT, text, error) &&
           (strlen(text_string(text)) == text->length || fail(error, "it is not UTF-8 text"));
}

bool draft_open(struct arena *arena, cJSON *receipt, const struct settings_file *file, struct draft *draft)
{
    *draft = (struct draft){.file = file, .target = file->path, .edit.arena = arena};
    struct edit *edit = &draft->edit;
    struct text text = {.arena = arena};
    if (!read_text(draft, &text))
        return false;
    draft->record = receipt_member(receipt, file->path, cJSON_CreateObject);
    draft->mark = starts_with(text_string(&text), BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    edit->steps = receipt_member(draft->record, "steps", cJSON_CreateArray);
    edit->text = text_string(&text) + strlen(draft->mark);
    edit->newline = strstr(edit->text, "\r\n") ? "\r\n" : "\n";
    if (file->format != SETTINGS_JSON)
        return true;
    if (is_blank(edit->text))
        edit->text = "{}\n";
    struct error cause;
    return json_parse_object(arena, edit->text, strlen(edit->text), &cause) ||
           fail(&edit->error, "%s (comments and trailing commas count as such)", cause.text);
}

static bool set_whole(struct edit *edit, const struct setting *setting)
{
    if (equals(edit->text, setting->value))
        return true;
    if (!is_blank(edit->text))
        return fail(&edit->error, "it holds something else");
    edit->text = setting->value;
    edit_show(edit, '+', NULL, setting->value);
    return true;
}

bool draft_apply(struct draft *draft)
{
    static bool (*const setters[])(struct edit *, const struct setting *) = {
        [SETTINGS_JSON] = edit_json_set, [SETTINGS_TOML] = edit_toml_set, [SETTINGS_OWN] = set_whole};
    VEC_EACH (setting, &draft->file->settings)
        if (!setters[draft->file->format](&draft->edit, setting))
            return false;
    if (!draft->exists)
        receipt_member(draft->record, "made", cJSON_CreateTrue);
    return true;
}

bool draft_revert(struct draft *draft)
{
    struct edit *edit = &draft->edit;
    if (draft->file->format == SETTINGS_TOML)
        return edit_toml_revert(edit);
    if (draft->file->format == SETTINGS_JSON) {
        edit_json_revert(edit);
    } else if (equals(edit->text, draft->file->settings.items->value)) {
        edit_show(edit, '-', NULL, edit->text);
        edit->text = "";
    }
    return true;
}

bool draft_save(struct draft *draft)
{
    struct edit *edit = &draft->edit;
    const char *path = draft->target, *text = arena_printf(edit->arena, "%s%s", draft->mark, edit->text);
    if (draft->exists && (access(path, W_OK) != 0 || !(draft->status.st_mode & S_IWUSR)))
        return fail(&edit->error, "it is read-only");
    if (!draft->is_link && json_member(draft->record, "made") && (!*text || equals(text, "{}\n")))
        return unlink(draft->file->path) == 0 || fail_errno(&edit->error, "cannot delete it");
    if (!folder_make(path_parent(edit->arena, path), &edit->error) ||
        !file_replace(path, text, strlen(text), &edit->error))
        return false;
    return !draft->exists ||
           (chmod(path, draft->status.st_mode & ACCESSPERMS) == 0 &&
            chown(path, draft->status.st_uid, draft->status.st_gid) == 0) ||
           fail_errno(&edit->error, "it is written, but its mode or owner is not kept");
}
