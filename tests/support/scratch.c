#include "tests/support/scratch.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

const char *scratch_take_reports(struct arena *arena, const char *folder)
{
    glob_t found;
    if (glob(arena_printf(arena, "%s/" SCRATCH_REPORT ".*", folder), 0, NULL, &found) != 0)
        return "";
    struct text reports = {.arena = arena};
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct error error;
        if (!file_read(found.gl_pathv[i], SIZE_MAX, &reports, &error))
            text_printf(&reports, "%s\n", error.text);
        unlink(found.gl_pathv[i]);
    }
    globfree(&found);
    return text_string(&reports);
}

static bool remove_at(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return true;
    if (errno != EISDIR || fchmodat(parent, name, 0700, 0) != 0)
        return false;
    const int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!equals(entry->d_name, ".") && !equals(entry->d_name, ".."))
            remove_at(fd, entry->d_name);
    closedir(folder);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

bool scratch_remove(const char *path)
{
    return remove_at(AT_FDCWD, path);
}
