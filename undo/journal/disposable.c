#include "undo/journal/disposable.h"

#include "base/path.h"
#include "base/text.h"
#include "git/index.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TRACKED = 1, UNTRACKED };

/* The nearest repository decides. A submodule's index lies elsewhere, so its folders count as tracked. */
static bool is_tracked(struct arena *arena, const struct view *view, const char *folder)
{
    for (const char *top = folder; !equals(top, view->workspace); top = path_parent(arena, top)) {
        const struct view nested = {.workspace = top, .git_dir = path_join(arena, top, ".git")};
        struct stat status;
        if (lstat(nested.git_dir, &status) == 0)
            return top == folder || !S_ISDIR(status.st_mode) || may_be_tracked(arena, &nested, folder);
    }
    return view->git_dir ? may_be_tracked(arena, view, folder) : view->repository_above != NULL;
}

static bool is_untracked(const struct view *view, struct table *known, const char *folder)
{
    const struct key key = key_of_string(folder);
    if (!table_get(known, key)) {
        ARENA_SCOPED(arena);
        table_put(known, key, is_tracked(&arena, view, folder) ? TRACKED : UNTRACKED);
    }
    return table_get(known, key) == UNTRACKED;
}

bool disposable_path(const struct journal *journal, struct table *known, const char *path, bool is_folder)
{
    const char *rest = path_below(path, journal->view->workspace);
    if (!rest)
        return false;
    ARENA_SCOPED(arena);
    char *prefix = arena_string(&arena, path);
    for (char *name = prefix + (rest - path);;) {
        char *end = strchrnul(name, '/');
        const bool last = *end == '\0';
        *end = '\0';
        if (equals(name, ".git") || (last && !is_folder))
            return false;
        if (strings_contain(&journal->config->paths.disposable, name) &&
            is_untracked(journal->view, known, prefix))
            return true;
        if (last)
            return false;
        *end = '/';
        name = end + 1;
    }
}

bool disposable_is_compiled(const char *path)
{
    static const struct {
        const char *output, *sources;
    } kinds[] = {{".o", ".c .cc .cpp .cxx .s .S .f90 .m"}, {".class", ".java .kt"}, {".pyc", ".py"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!ends_with(path, kinds[i].output))
            continue;
        ARENA_SCOPED(arena);
        const int stem = (int)(strlen(path) - strlen(kinds[i].output));
        const struct strings endings = strings_split(&arena, kinds[i].sources, " ");
        VEC_EACH (ending, &endings)
            if (access(arena_printf(&arena, "%.*s%s", stem, path, *ending), F_OK) == 0)
                return true;
    }
    return false;
}
