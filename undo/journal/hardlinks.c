#include "undo/journal/hardlinks.h"

#include "base/file.h"
#include "base/path.h"
#include "undo/journal/blob.h"
#include "undo/journal/nofollow.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

struct hardlink {
    const char *path;
    uint64_t previous; /* Of the same inode, counted from 1. */
};

/* Past this many notes, a walk is cheaper than remembering them. */
enum { MAX_UNINDEXED = 20000 };

void hardlinks_release(void *object)
{
    struct hardlinks *hardlinks = object;
    table_release(&hardlinks->newest);
    arena_release(&hardlinks->arena);
    *hardlinks = (struct hardlinks){0};
}

void hardlinks_note(struct hardlinks *hardlinks, const char *path)
{
    if (hardlinks->unindexed.count == MAX_UNINDEXED)
        hardlinks_release(hardlinks);
    strings_add(&hardlinks->arena, &hardlinks->unindexed, arena_string(&hardlinks->arena, path));
}

static bool index_name(void *context, const char *path, const struct state *state, struct error *error)
{
    (void)error;
    struct hardlinks *hardlinks = context;
    if (!state_is_linkable(state) || state->links < 2)
        return true;
    const struct key inode = key_of_inode(state);
    VEC_PUSH(&hardlinks->arena, &hardlinks->names,
             (struct hardlink){arena_string(&hardlinks->arena, path), table_get(&hardlinks->newest, inode)});
    table_put(&hardlinks->newest, inode, hardlinks->names.count);
    return true;
}

/* Nothing, if it cannot be seen. */
static struct state state_now(struct arena *arena, const char *path)
{
    NOFOLLOW_SCOPED(nofollow);
    struct error ignored;
    struct state state;
    return nofollow_state(&nofollow, arena, path, &state, &ignored) ? state : (struct state){0};
}

static void index_notes(struct hardlinks *hardlinks)
{
    VEC_EACH (path, &hardlinks->unindexed) {
        ARENA_SCOPED(arena);
        const struct state state = state_now(&arena, *path);
        index_name(hardlinks, *path, &state, NULL);
    }
    hardlinks->unindexed = (struct strings){0};
}

/* The index may be stale, so each name is checked. A protected name counts as outside. */
static void add_known(const struct hardlinks *hardlinks, const struct view *view, const struct state *state,
                      struct arena *arena, struct strings *names)
{
    const struct region *region = view_region(view, names->items[0]);
    for (uint64_t number = table_get(&hardlinks->newest, key_of_inode(state)); number;) {
        const struct hardlink *name = &hardlinks->names.items[number - 1];
        const struct state now = state_now(arena, name->path);
        if (state_same_inode(state, &now) && view_region(view, name->path) == region &&
            !strings_contain(names, name->path))
            strings_add(arena, names, arena_string(arena, name->path));
        number = name->previous;
    }
}

struct name_search {
    struct arena *arena;
    const struct state *sought;
    const char **name;
};

static bool match_name(void *context, const char *path, const struct state *state, struct error *error)
{
    (void)error;
    const struct name_search *search = context;
    if (!*search->name && state_same_inode(state, search->sought))
        *search->name = arena_string(search->arena, path);
    return true;
}

bool hardlinks_search(struct arena *arena, const char *root, const struct state *state, const char **name,
                      struct error *error)
{
    *name = NULL;
    return nofollow_walk(root, false, match_name, &(struct name_search){arena, state, name}, error);
}

bool hardlinks_find(struct hardlinks *hardlinks, const struct journal *journal, const char *path,
                    const struct state *state, struct arena *arena, struct strings *names,
                    struct error *error)
{
    const char *root = journal_root_of(journal, path);
    *names = (struct strings){0};
    strings_add(arena, names, path);
    index_notes(hardlinks);
    add_known(hardlinks, journal->view, state, arena, names);
    if (names->count >= state->links || strings_contain(&hardlinks->searched, root))
        return true;
    if (!nofollow_walk(root, false, index_name, hardlinks, error))
        return false;
    strings_add(&hardlinks->arena, &hardlinks->searched, root);
    add_known(hardlinks, journal->view, state, arena, names);
    return true;
}

/* A copy with another owner would give the command permissions that it did not have. */
static bool copy_file(int from, int to, const struct state *state)
{
    struct stat status;
    return fstat(from, &status) == 0 && blob_copy_bytes(from, to, (uint64_t)status.st_size) &&
           fchown(to, status.st_uid, status.st_gid) == 0 && state_write(to, state) &&
           futimens(to, (struct timespec[]){status.st_atim, status.st_mtim}) == 0 && fsync(to) == 0;
}

/* The first name gets a new file, which `*copy` then has open. */
static bool replace_name(const char *path, const struct state *state, const char *temporary, int *copy)
{
    ARENA_SCOPED(arena);
    FD_SCOPED folder = nofollow_open(path_parent(&arena, path), O_RDONLY | O_DIRECTORY);
    FD_SCOPED original = folder < 0 ? -1 : nofollow_open(path, O_RDONLY | O_NONBLOCK);
    if (original < 0)
        return false;
    const bool is_first = *copy < 0;
    if (is_first)
        *copy = openat(folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (is_first ? *copy < 0
                 : linkat(AT_FDCWD, nofollow_fd_name(*copy).text, folder, temporary, AT_SYMLINK_FOLLOW) != 0)
        return false;
    const bool replaced = (!is_first || copy_file(original, *copy, state)) &&
                          renameat(folder, temporary, folder, path_name(path)) == 0;
    const int cause = errno;
    if (!replaced)
        unlinkat(folder, temporary, 0);
    errno = cause;
    return replaced;
}

bool hardlinks_separate(const struct strings *names, const struct state *state, const char *temporary)
{
    FD_SCOPED copy = -1;
    VEC_EACH (name, names)
        if (!replace_name(*name, state, temporary, &copy))
            return false;
    return true;
}
