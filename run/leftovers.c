#include "run/leftovers.h"

#include "base/file.h"
#include "base/path.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { SECONDS_PER_DAY = 24 * 60 * 60 };

#define HEX4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"

/* Below the workspace's state folder. `tmp` is the commands' own, so only names that safesh gave go. */
static const struct {
    const char *folder, *pattern;
} kinds[] = {
    {"reviews", "*"},
    {"decoded-1", "*"},
    {"tmp", "output-" HEX4 HEX4 HEX4 ".txt"},
    {"tmp", "p" HEX4 HEX4 "-[0-9]"},
    {"tmp", "p" HEX4 HEX4 "-[0-9][0-9]"},
};

static bool is_older(const struct stat *status, uint64_t seconds)
{
    const time_t now = time(NULL);
    return status->st_mtime <= now && (uint64_t)(now - status->st_mtime) >= seconds;
}

static uint64_t expire_in(const char *path, const char *pattern, uint64_t seconds)
{
    DIR *folder = opendir(path);
    if (!folder)
        return 0;
    uint64_t removed = 0;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(folder));)
        removed += fnmatch(pattern, entry->d_name, 0) == 0 &&
                   fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
                   S_ISREG(status.st_mode) && is_older(&status, seconds) &&
                   unlinkat(dirfd(folder), entry->d_name, 0) == 0;
    closedir(folder);
    return removed;
}

uint64_t leftovers_expire(const struct session *session, uint64_t seconds)
{
    ARENA_SCOPED(arena);
    const uint64_t age = seconds ? seconds : session->config.undo.keep_days * SECONDS_PER_DAY;
    uint64_t removed = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        removed += expire_in(path_join(&arena, session->view.state, kinds[i].folder), kinds[i].pattern, age);
    return removed;
}

void leftovers_expire_daily(const struct session *session)
{
    ARENA_SCOPED(arena);
    const char *stamp = path_join(&arena, session->view.state, "last-expiry");
    struct stat status;
    if (stat(stamp, &status) == 0 && !is_older(&status, SECONDS_PER_DAY))
        return;
    /* Without a new stamp, as on a full disk, the next request only looks again. */
    FD_SCOPED fd = open(stamp, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    leftovers_expire(session, 0);
}
