/* Follows a workspace that is renamed while a request runs. The sandbox goes on showing it at the old path,
 * so each path of a trapped call is translated. The log has paths from the workspace, and needs no change. */
#include "base/path.h"
#include "undo/journal/nofollow.h"
#include "undo/journal/recording.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

void relocation_start(struct recorder *recorder)
{
    struct relocation *relocation = &recorder->relocation;
    struct stat status;
    relocation->view = *recorder->journal->view;
    recorder->journal->view = &relocation->view;
    relocation->sandbox_path = relocation->view.workspace;
    relocation->fd = open(relocation->sandbox_path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (relocation->fd >= 0 && fstat(relocation->fd, &status) == 0)
        relocation->folder = state_of(&status);
}

/* A FUSE or network filesystem may renumber a folder, so a mismatch is checked against the fd. */
static bool is_workspace(const struct relocation *relocation, const char *path)
{
    struct stat named, held;
    return lstat(path, &named) == 0 &&
           ((named.st_dev == relocation->folder.device && named.st_ino == relocation->folder.inode) ||
            (fstat(relocation->fd, &held) == 0 && named.st_dev == held.st_dev &&
             named.st_ino == held.st_ino));
}

bool relocation_is_due(const struct recorder *recorder)
{
    const struct relocation *relocation = &recorder->relocation;
    return relocation->folder.mode && !is_workspace(relocation, relocation->view.workspace);
}

static const char *rebase(struct arena *arena, const char *path, const char *from, const char *to)
{
    const char *rest = path ? path_below(path, from) : NULL;
    return rest ? path_join(arena, to, rest) : path;
}

void relocation_follow(struct recorder *recorder)
{
    struct relocation *relocation = &recorder->relocation;
    if (!relocation_is_due(recorder))
        return;
    char to[PATH_MAX] = "";
    if (readlink(nofollow_fd_name(relocation->fd).text, to, sizeof to - 1) < 0 ||
        !is_workspace(relocation, to))
        return;
    struct arena *arena = recorder->arena;
    struct view *view = &relocation->view;
    const struct view old = *view;
    const char **const paths[] = {&view->workspace,          &view->git_dir,
                                  &view->git_common_dir,     &recorder->objects,
                                  &recorder->under_way.from, &recorder->under_way.to};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        *paths[i] = rebase(arena, *paths[i], old.workspace, to);
    VEC_EACH (rename, &recorder->unexpanded) {
        rename->from = rebase(arena, rename->from, old.workspace, to);
        rename->to = rebase(arena, rename->to, old.workspace, to);
    }
    view->regions = (__typeof__(view->regions)){0};
    VEC_EACH (region, &old.regions) {
        struct region moved = *region;
        moved.path = rebase(arena, moved.path, old.workspace, to);
        moved.host = rebase(arena, moved.host, old.workspace, to);
        VEC_PUSH(arena, &view->regions, moved);
    }
    hardlinks_release(&recorder->hardlinks);
    relocation->happened = true;
}

const char *recorder_host_path(struct arena *arena, struct recorder *recorder, const char *path)
{
    struct relocation *relocation = &recorder->relocation;
    if (!path_within(path, relocation->sandbox_path))
        return path;
    if (!relocation->was_checked)
        relocation_follow(recorder);
    relocation->was_checked = recorder->thread != 0;
    return relocation->happened ? rebase(arena, path, relocation->sandbox_path, relocation->view.workspace)
                                : path;
}
