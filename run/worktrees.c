#include "run/worktrees.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "undo/journal/recorder.h"
#include "view/gitdir.h"
#include "view/protect.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXCLUDE_MAX_BYTES = 1 << 20 };

#define MARK "# safesh: the next line is a linked worktree\n"

static bool make_folder(struct arena *arena, struct recorder *recorder, const char *path, struct error *error)
{
    if (access(path, F_OK) == 0)
        return true;
    if (!recorder_touch(recorder, path, TOUCH_NAME, error))
        return false;
    FD_SCOPED parent = direct_open(AT_FDCWD, path_parent(arena, path), O_PATH | O_DIRECTORY, 0);
    return (parent >= 0 && (mkdirat(parent, path_name(path), ACCESSPERMS) == 0 || errno == EEXIST)) ||
           fail_errno(error, "cannot make %s", path);
}

bool worktrees_make_folder(const struct run *run, struct recorder *recorder, struct error *error)
{
    ARENA_SCOPED(arena);
    const struct view *view = &run->session->view;
    const struct plan *plan = &run->verdict.plan;
    VEC_EACH (region, &view->regions) {
        if (region->place != PLACE_WORKSPACE || equals(region->path, view->workspace))
            continue;
        VEC_EACH (word, &plan->argv) {
            const char *named = *word + (starts_with(*word, "./") ? 2 : 0);
            if (path_within(path_join(&arena, plan->cwd, named), region->path))
                return make_folder(&arena, recorder, path_parent(&arena, region->path), error) &&
                       make_folder(&arena, recorder, region->path, error);
        }
    }
    return true;
}

static void add_line(struct text *lines, const char *relative)
{
    text_add(lines, MARK "/");
    for (; *relative; relative++)
        text_printf(lines, "%s%c", strchr("\\*?[", *relative) ? "\\" : "", *relative);
    text_add(lines, "/\n");
}

/* The file serves every work tree of the repository, so the lines do not depend on which is the workspace. */
static const char *wanted_lines(struct arena *arena, const struct view *view)
{
    struct text lines = {.arena = arena};
    const struct strings tops = linked_worktrees(arena, view);
    VEC_EACH (top, &tops) {
        const char *outer = gitdir_work_tree(arena, path_parent(arena, *top));
        if (outer && !strchr(*top, '\n') &&
            (equals(outer, view->workspace) || equals(outer, path_parent(arena, view->git_common_dir)) ||
             strings_contain(&tops, outer)))
            add_line(&lines, path_below(*top, outer));
    }
    return text_string(&lines);
}

static const char *with_lines(struct arena *arena, const char *old, const char *lines)
{
    struct text text = {.arena = arena};
    for (const char *mark; (mark = strstr(old, MARK)); old += *old == '\n') {
        text_add_bytes(&text, old, (size_t)(mark - old));
        old = strchrnul(mark + strlen(MARK), '\n');
    }
    text_add(&text, old);
    if (*lines && text.length && text.bytes[text.length - 1] != '\n')
        text_add_char(&text, '\n');
    text_add(&text, lines);
    return text_string(&text);
}

bool worktrees_exclude(const struct run *run, struct recorder *recorder, struct error *error)
{
    const struct view *view = &run->session->view;
    if (!(run->verdict.plan.grants & GRANT_GIT) || !view->git_dir)
        return true;
    ARENA_SCOPED(arena);
    const char *path = path_join(&arena, view->git_common_dir, "info/exclude"),
               *lines = wanted_lines(&arena, view);
    struct text old = {.arena = &arena};
    FD_SCOPED reader = direct_open_file(path, O_RDONLY);
    if (reader < 0 ? errno != ENOENT : !fd_read_all(reader, EXCLUDE_MAX_BYTES, &old))
        return !*lines || fail_errno(error, "cannot read %s", path);
    const char *new = with_lines(&arena, text_string(&old), lines);
    if (equals(new, text_string(&old)))
        return true;
    if (!make_folder(&arena, recorder, path_parent(&arena, path), error) ||
        !recorder_touch(recorder, path, TOUCH_WRITE, error))
        return false;
    FD_SCOPED writer = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
    return (writer >= 0 && fd_write_all(writer, new, strlen(new)) &&
            ftruncate(writer, (off_t)strlen(new)) == 0) ||
           fail_errno(error, "cannot write %s", path);
}
