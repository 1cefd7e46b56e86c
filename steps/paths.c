/* Folders and paths in advice. The only part that looks at the disk. */
#include "base/path.h"
#include "gate/expand.h"
#include "steps/internal.h"
#include "view/resolve.h"

#include <string.h>
#include <sys/stat.h>

const char *advice_join(struct arena *arena, const char *folder, const char *path)
{
    return path_tidy(arena, path_join(arena, folder, path));
}

const char *advice_relative(const char *path, const char *folder)
{
    const char *relative = path_from(path, folder);
    return *relative == '-' ? path : relative;
}

static struct resolved look_up(const struct adviser *adviser, const char *path, enum last_link last)
{
    struct resolved at;
    if (resolve_path(adviser->arena, adviser->task.gate->view, "/", path, last, &at) != RESOLVE_OK)
        return (struct resolved){.path = path};
    return at;
}

const char *advice_resolve(const struct adviser *adviser, const char *path)
{
    return look_up(adviser, path, LAST_LINK_FOLLOW).path;
}

bool advice_folder_is_certain(const struct adviser *adviser, const char *path)
{
    VEC_EACH (made, &adviser->made)
        if (path_within(*made, path))
            return true;
    if (path_within_any(path, &adviser->removed))
        return false;
    return equals(path, "/tmp") || S_ISDIR(look_up(adviser, path, LAST_LINK_FOLLOW).mode);
}

void advice_note_paths(struct adviser *adviser, const struct fields *words, const char *cwd)
{
    const char *program = words->items->text;
    const bool makes = equals(program, "mkdir");
    if (!makes && !equals(program, "rm") && !equals(program, "rmdir") && !equals(program, "mv"))
        return;
    if (!makes)
        adviser->made.count = 0;
    size_t live = 0, all = 0;
    VEC_EACH (branch, &adviser->branches) {
        live += !branch->paused_by;
        all +=
            branch->paused_by != ADVICE_OUTER_SHELL; /* Those that have left the script never reach a `cd`. */
    }
    for (size_t i = 1; i < words->count && (!makes || live == all); i++)
        strings_add(adviser->arena, makes ? &adviser->made : &adviser->removed,
                    words->items[i].glob && !makes ? cwd
                                                   : advice_join(adviser->arena, cwd, words->items[i].text));
}

bool advice_match(const struct adviser *adviser, const struct field *glob, const char *cwd,
                  struct args *matches)
{
    struct lexer lexer = {.arena = adviser->arena, .line = glob->spelled, .length = strlen(glob->spelled)};
    const struct token token = lexer_next(&lexer);
    struct check_context context = gate_context(adviser->arena, adviser->task.gate);
    context.cwd = advice_resolve(adviser, cwd);
    expand_word(&context, &token.word, matches);
    return context.finding.decision == DECISION_ALLOW;
}

struct field advice_undot(const struct adviser *adviser, struct field field, const char *cwd)
{
    struct arena *arena = adviser->arena;
    if (field.glob || !strings_contain(&adviser->task.dotted, field.text))
        return field;
    const struct strings parts = strings_split(arena, field.text, "/");
    const char *root = field.text[0] == '/' ? "/" : "";
    struct strings kept = {0};
    VEC_EACH (part, &parts) {
        if (equals(*part, "..") && kept.count && !equals(kept.items[kept.count - 1], "..")) {
            const char *folder =
                arena_printf(arena, "%s/%s", *root ? "" : cwd, strings_join(arena, &kept, "/"));
            if (!S_ISDIR(look_up(adviser, folder, LAST_LINK_KEEP).mode))
                return field;
            kept.count--;
        } else if (!equals(*part, ".")) {
            strings_add(arena, &kept, *part);
        }
    }
    /* A path that ends in dots is one that rm refuses and cp treats apart. */
    if (!kept.count || ends_with(field.text, "/..") || ends_with(field.text, "/.") ||
        equals(parts.items[parts.count - 1], ".."))
        return field;
    return field_of(arena,
                    arena_printf(arena, "%s%s%s", !*root && kept.items[0][0] == '-' ? "./" : root,
                                 strings_join(arena, &kept, "/"), ends_with(field.text, "/") ? "/" : ""));
}
