#include "exec/intercept/protected.h"

#include "base/file.h"
#include "base/path.h"
#include "config/grant.h"
#include "data/git.h"
#include "exec/intercept/caller.h"
#include "exec/sandbox/mounts.h"

#include <string.h>
#include <sys/stat.h>

enum { LONGEST_COMMAND_LINE = 4 << 20 };

static bool is_git_running(const struct requester *requester, const char *commands)
{
    struct text line = {.arena = requester->arena};
    struct error unused;
    if (!file_read(caller_entry(requester->thread, "cmdline").text, LONGEST_COMMAND_LINE, &line, &unused) ||
        !equals(path_name(text_string(&line)), "git"))
        return false;
    for (const char *word = line.bytes; word < line.bytes + line.length; word += strlen(word) + 1)
        if (is_among(word, commands))
            return true;
    return false;
}

bool protected_is_checking_out(const struct requester *requester)
{
    return is_git_running(requester, DATA_CHECKING_OUT);
}

static bool is_in_git_folder(const struct view *view, const char *path)
{
    VEC_EACH (region, &view->regions)
        if (region->place == PLACE_GIT && path_within(path, region->path))
            return true;
    return false;
}

static bool is_closed_to(const struct requester *requester, const struct region *region)
{
    if (mounts_open_to_installer(requester->view, requester->grants, region->path))
        return false;
    if (!(requester->grants & GRANT_GIT))
        return region->place == PLACE_GIT || region->place == PLACE_PROTECTED;
    if (region->place != PLACE_PROTECTED)
        return false;
    if (region->of_worktree && is_git_running(requester, "worktree"))
        return false;
    if (is_in_git_folder(requester->view, region->path) || equals(path_name(region->path), ".git"))
        return true;
    return !protected_is_checking_out(requester) &&
           !mounts_leave_to_git(requester->arena, requester->view, region->path);
}

/* `git init` makes the folder, and fills it with samples that never run. */
static bool is_empty_hooks(const struct region *region, const char *path, bool makes_folder)
{
    return equals(path_name(region->path), "hooks") &&
           (equals(path, region->path) ? makes_folder : ends_with(path, ".sample"));
}

const struct region *protected_change(const struct requester *requester, const struct target *target,
                                      bool makes_folder)
{
    const struct region *region = target->region;
    if (!is_closed_to(requester, region) ||
        ((requester->grants & GRANT_GIT) && is_empty_hooks(region, target->path, makes_folder)))
        return NULL;
    return region;
}

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

const struct region *protected_arrival(const struct requester *requester, const char *from, const char *path)
{
    struct stat source;
    VEC_EACH (region, &requester->view->regions) {
        if (region->place != PLACE_GIT && region->place != PLACE_PROTECTED)
            continue;
        const char *rest = path_below(region->path, path);
        const bool leaves = from && path_within(region->path, from) && exists(region->path);
        const bool arrives = rest && (!from || (lstat(from, &source) == 0 && S_ISLNK(source.st_mode)) ||
                                      exists(path_join(requester->arena, from, rest)));
        if ((leaves || arrives) && is_closed_to(requester, region))
            return region;
    }
    return NULL;
}
