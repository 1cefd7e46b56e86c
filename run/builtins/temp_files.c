#include "run/builtins/temp_files.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "run/packages/toml_xml.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEX4 "[0-9a-f][0-9a-f][0-9a-f][0-9a-f]"

/* Below the workspace's state folder. `tmp` is the commands' own, so only names that safesh gave go. */
static const struct {
    const char *folder, *pattern;
} kinds[] = {
    {"reviews", "*"},
    {DECODE_FOLDER, "*"},
    {"tmp", "output-" HEX4 HEX4 HEX4 ".txt"},
    {"tmp", "p" HEX4 HEX4 "-[0-9]"},
    {"tmp", "p" HEX4 HEX4 "-[0-9][0-9]"},
};

static uint64_t expire_in(const char *folder, const char *pattern, uint64_t seconds)
{
    ARENA_SCOPED(arena);
    struct strings names = {0};
    uint64_t removed = 0;
    if (!folder_list(&arena, folder, &names))
        return 0;
    VEC_EACH (name, &names) {
        const char *path = path_join(&arena, folder, *name);
        struct stat status;
        if (fnmatch(pattern, *name, 0) == 0 && lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            clock_has_passed(status.st_mtime, seconds))
            removed += unlink(path) == 0;
    }
    return removed;
}

uint64_t temp_files_expire(const char *state, uint64_t seconds)
{
    ARENA_SCOPED(arena);
    uint64_t removed = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        removed += expire_in(path_join(&arena, state, kinds[i].folder), kinds[i].pattern, seconds);
    return removed;
}

void temp_files_expire_daily(const struct session *session)
{
    ARENA_SCOPED(arena);
    const char *stamp = path_join(&arena, session->view.state, "last-expiry");
    struct stat status;
    if (stat(stamp, &status) == 0 && !clock_has_passed(status.st_mtime, SECONDS_PER_DAY))
        return;
    /* Without a new stamp, as on a full disk, the next request only looks again. */
    int fd = open(stamp, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    fd_close(&fd);
    temp_files_expire(session->view.state, session->config.undo.keep_days * SECONDS_PER_DAY);
}
