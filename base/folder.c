#include "base/folder.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool folder_list_fd(struct arena *arena, int fd, struct strings *names)
{
    DIR *stream = fd < 0 ? NULL : fdopendir(fd);
    if (!stream) {
        fd_close(&fd);
        return false;
    }
    for (const struct dirent *entry; (errno = 0, entry = readdir(stream));)
        if (!equals(entry->d_name, ".") && !equals(entry->d_name, ".."))
            strings_add(arena, names, arena_string(arena, entry->d_name));
    const int cause = errno;
    closedir(stream);
    errno = cause;
    return cause == 0;
}

bool folder_list(struct arena *arena, const char *path, struct strings *names)
{
    return folder_list_fd(arena, open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), names);
}

DIR *folder_open(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        memory_check_errno();
    return folder;
}

static void add_matches(struct arena *arena, const char *folder, const char *pattern, struct strings *paths)
{
    DIR *stream = folder_open(folder);
    if (!stream)
        return;
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (fnmatch(pattern, entry->d_name, FNM_PERIOD) == 0)
            strings_add(arena, paths, path_join(arena, folder, entry->d_name));
    closedir(stream);
}

struct strings folder_matches(struct arena *arena, const char *folder, const char *pattern)
{
    struct strings paths = {0};
    strings_add(arena, &paths, folder);
    const struct strings parts = strings_split(arena, pattern, "/");
    VEC_EACH (part, &parts) {
        const struct strings folders = paths;
        paths = (struct strings){0};
        VEC_EACH (path, &folders)
            add_matches(arena, *path, *part, &paths);
    }
    strings_sort(&paths);
    return paths;
}

bool folder_is_mount(int parent, const char *name)
{
    struct statx status;
    return statx(parent, name, AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT, 0, &status) == 0 &&
           (status.stx_attributes & STATX_ATTR_MOUNT_ROOT);
}

bool dirent_is_folder(DIR *stream, const struct dirent *entry)
{
    struct stat status;
    if (entry->d_type != DT_UNKNOWN)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(stream), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           S_ISDIR(status.st_mode);
}

/* Go's module cache and overlayfs leave folders that their owner may not enter or change. */
static bool walk_tree(const char *root, bool removing, uint64_t *bytes)
{
    FTS *tree = fts_open((char *[]){(char *)root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    bool whole = tree != NULL;
    for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D && removing && (entry->fts_statp->st_mode & S_IRWXU) != S_IRWXU)
            (void)!fchmodat(AT_FDCWD, entry->fts_accpath, S_IRWXU, AT_SYMLINK_NOFOLLOW);
        if (entry->fts_info == FTS_D || entry->fts_info == FTS_NS)
            continue;
        *bytes += (uint64_t)entry->fts_statp->st_blocks * S_BLKSIZE;
        whole = (!removing || remove(entry->fts_accpath) == 0) && whole;
    }
    return tree && fts_close(tree) == 0 && whole;
}

uint64_t folder_space(const char *root)
{
    uint64_t bytes = 0;
    walk_tree(root, false, &bytes);
    return bytes;
}

bool folder_remove(const char *root, uint64_t *bytes)
{
    return walk_tree(root, true, bytes);
}

static void remove_tree(void *root)
{
    walk_tree(root, true, &(uint64_t){0});
}

const char *folder_make_scratch(struct arena *arena, const char *purpose, struct error *error)
{
    return folder_make_scratch_in(arena, "/tmp", purpose, error);
}

const char *folder_make_scratch_in(struct arena *arena, const char *parent, const char *purpose,
                                   struct error *error)
{
    char *path = arena_printf(arena, "%s/safesh-%s-XXXXXX", parent, purpose);
    if (!mkdtemp(path)) {
        error_set(error, true, "cannot make a folder in %s", parent);
        return NULL;
    }
    arena_defer(arena, remove_tree, path);
    return path;
}
