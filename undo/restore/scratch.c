#include "undo/restore/scratch.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In the journal's folder. Each note is an octal mode, a path and a NUL. */
#define NOTES_FILE "tidy"

struct restore_scratch {
    const struct journal *journal;
    const char *notes_path;
    int notes, parent;
    char parent_path[PATH_MAX];
};

static void release(void *object)
{
    struct restore_scratch *scratch = object;
    fd_close(&scratch->notes);
    fd_close(&scratch->parent);
}

struct restore_scratch *scratch_open(struct arena *arena, const struct journal *journal)
{
    struct restore_scratch *scratch = ARENA_NEW(arena, struct restore_scratch);
    scratch->journal = journal;
    scratch->notes_path = path_join(arena, journal->folder, NOTES_FILE);
    scratch->notes = scratch->parent = -1;
    arena_defer(arena, release, scratch);
    return scratch;
}

static int open_folder(int from, const char *path, unsigned resolve)
{
    return direct_open(from, path, O_PATH | O_DIRECTORY, resolve);
}

/* A root's own parent is opened too, to look at the root. */
static int open_parent(const struct restore_scratch *scratch, const char *path, const char *parent)
{
    const char *root = journal_root_of(scratch->journal, path);
    if (!root) {
        errno = EXDEV;
        return -1;
    }
    const char *below = path_below(parent, root);
    if (!below || !*below)
        return open_folder(AT_FDCWD, parent, 0);
    FD_SCOPED top = open_folder(AT_FDCWD, root, 0);
    return top < 0 ? -1 : open_folder(top, below, RESOLVE_BENEATH);
}

int scratch_parent(struct restore_scratch *scratch, const char *path)
{
    const size_t name_at = (size_t)(path_name(path) - path), length = name_at > 1 ? name_at - 1 : 1;
    if (length >= sizeof scratch->parent_path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    if (scratch->parent >= 0 && strncmp(scratch->parent_path, path, length) == 0 &&
        !scratch->parent_path[length])
        return scratch->parent;
    scratch_forget_parent(scratch);
    memcpy(scratch->parent_path, path, length);
    scratch->parent_path[length] = '\0';
    return scratch->parent = open_parent(scratch, path, scratch->parent_path);
}

int scratch_hold_parent(struct restore_scratch *scratch, const char *path)
{
    const int parent = scratch_parent(scratch, path);
    return parent < 0 ? -1 : fcntl(parent, F_DUPFD_CLOEXEC, 0);
}

void scratch_forget_parent(struct restore_scratch *scratch)
{
    fd_close(&scratch->parent);
}

bool scratch_chmod(struct restore_scratch *scratch, const char *path, mode_t mode)
{
    const int parent = scratch_parent(scratch, path);
    return parent >= 0 && fchmodat(parent, path_name(path), mode & ALLPERMS, AT_SYMLINK_NOFOLLOW) == 0;
}

bool scratch_is_closed(const char *path, mode_t mode, int access)
{
    return (mode & S_IRWXU) != S_IRWXU && faccessat(AT_FDCWD, path, access, AT_EACCESS) != 0;
}

bool scratch_widen(struct restore_scratch *scratch, const char *path, mode_t mode)
{
    return scratch_note(scratch, path, mode) && scratch_chmod(scratch, path, mode | S_IRWXU);
}

int scratch_open_file(struct restore_scratch *scratch, const char *path, int flags)
{
    const int parent = scratch_parent(scratch, path);
    if (parent < 0)
        return -1;
    flags |= O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    int fd = openat(parent, path_name(path), flags);
    struct stat status;
    if (fd >= 0 || errno != EACCES || fstatat(parent, path_name(path), &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !scratch_widen(scratch, path, status.st_mode))
        return fd;
    fd = openat(parent, path_name(path), flags);
    if (!scratch_chmod(scratch, path, status.st_mode))
        fd_close(&fd);
    return fd;
}

bool scratch_note(struct restore_scratch *scratch, const char *path, mode_t mode)
{
    ARENA_SCOPED(arena);
    if (scratch->notes < 0)
        scratch->notes = open(scratch->notes_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    const char *note = arena_printf(&arena, "%o%s", mode, path);
    return scratch->notes >= 0 && fd_write_all(scratch->notes, note, strlen(note) + 1);
}

/* What is gone or out of reach has been seen to already. */
static bool follow_note(struct restore_scratch *scratch, const char *note)
{
    char *path;
    const mode_t mode = (mode_t)strtoul(note, &path, 8);
    const int parent = *path == '/' ? scratch_parent(scratch, path) : -1;
    struct stat status;
    if (parent < 0 || fstatat(parent, path_name(path), &status, AT_SYMLINK_NOFOLLOW) != 0)
        return true;
    if (mode == 0)
        return unlinkat(parent, path_name(path), 0) == 0;
    const bool widened =
        (status.st_mode & S_IFMT) == (mode & S_IFMT) && (status.st_mode & S_IRWXU) == S_IRWXU;
    return !widened || scratch_chmod(scratch, path, mode);
}

bool scratch_tidy(struct restore_scratch *scratch, struct error *error)
{
    ARENA_SCOPED(arena);
    struct text text = {.arena = &arena};
    if (!file_read(scratch->notes_path, SIZE_MAX / 2, &text, error))
        return errno == ENOENT;
    struct strings notes = {0};
    const char *next = text_string(&text), *const end = next + text.length;
    for (const char *stop; (stop = memchr(next, '\0', (size_t)(end - next))); next = stop + 1)
        strings_add(&arena, &notes, next);
    bool tidy = true;
    while (notes.count > 0) /* Last first, so that a folder closes after what is in it. */
        if (!follow_note(scratch, notes.items[--notes.count]))
            tidy = fail_errno(error, "cannot tidy up %s after an undo",
                              quote_visible(&arena, strchr(notes.items[notes.count], '/')));
    return scratch_drop_notes(scratch, error) && tidy; /* Said once, so that it blocks no later undo. */
}

bool scratch_drop_notes(struct restore_scratch *scratch, struct error *error)
{
    fd_close(&scratch->notes);
    return unlink(scratch->notes_path) == 0 || errno == ENOENT ||
           fail_errno(error, "cannot remove %s", scratch->notes_path);
}
