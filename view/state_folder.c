#include "view/state_folder.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

/* In a state folder. Its lines are the members of struct binding. */
#define BINDING_FILE "workspace"
/* Beside the state folders. It has a file for each identity, which holds the name of its state folder. */
#define INDEX_FOLDER ".by-inode"
#define NO_IDENTITY "-"

enum { NAME_MAX_BYTES = 40, ZFS_MAGIC = 0x2fc12fc1 };

struct binding {
    const char *identity;       /* The workspace's. NULL if the state folder is not bound. */
    const char *state_identity; /* The state folder's own, which changes if it is copied. */
    const char *path;
};

/* FAT, FUSE and network filesystems may number inodes anew at each mount, and overlayfs makes a new folder at
 * its first change. */
static bool keeps_inodes(const char *folder)
{
    static const unsigned types[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC,
                                     TMPFS_MAGIC,      ZFS_MAGIC,       0xca451a4e /* bcachefs */};
    struct statfs filesystem;
    if (statfs(folder, &filesystem) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if ((unsigned)filesystem.f_type == types[i])
            return true;
    return false;
}

/* Not by device, whose number may change at a reboot. */
static const char *identity_of(struct arena *arena, const char *folder)
{
    struct statx status;
    if (statx(AT_FDCWD, folder, 0, STATX_INO | STATX_BTIME, &status) != 0 ||
        !(status.stx_mask & STATX_BTIME) || !keeps_inodes(folder))
        return NO_IDENTITY;
    return arena_printf(arena, "%llu-%lld.%09u", status.stx_ino, status.stx_btime.tv_sec,
                        status.stx_btime.tv_nsec);
}

/* NULL if it is missing or empty. */
static char *read_small(struct arena *arena, const char *folder, const char *name)
{
    struct text text = {.arena = arena};
    struct error ignored;
    return file_read(path_join(arena, folder, name), (size_t)2 * PATH_MAX, &text, &ignored) ? text.bytes
                                                                                            : NULL;
}

static struct binding read_binding(struct arena *arena, const char *state)
{
    char *rest = read_small(arena, state, BINDING_FILE);
    const char *identity = strsep(&rest, "\n"), *state_identity = strsep(&rest, "\n");
    return rest && *rest == '/' ? (struct binding){identity, state_identity, rest} : (struct binding){0};
}

/* The folder's name, for people, and a hash of `key`. */
static const char *state_named(struct arena *arena, const char *root, const char *folder, const char *key)
{
    const char *base = path_name(folder);
    char *name = arena_copy(arena, base, strnlen(base, NAME_MAX_BYTES));
    for (char *byte = name; *byte; byte++)
        if (!isalnum((unsigned char)*byte) && (byte == name || !strchr("-.", *byte)))
            *byte = '_';
    return arena_printf(arena, "%s/%s-%016" PRIx64, root, name, stable_hash(key));
}

/* The state that the index has for `identity`, unless its workspace is still at another path: a snapshot of a
 * filesystem has the identities of the original. */
static const char *find_indexed(struct arena *arena, const char *root, const char *folder,
                                const char *identity)
{
    const char *name = read_small(arena, path_join(arena, root, INDEX_FOLDER), identity);
    const char *state = name && *name && !strchr(name, '/') ? path_join(arena, root, name) : NULL;
    const struct binding binding = state ? read_binding(arena, state) : (struct binding){0};
    if (!binding.identity || !equals(binding.identity, identity))
        return NULL;
    char real[PATH_MAX];
    const bool is_elsewhere = !equals(binding.path, folder) && file_real_path(binding.path, real) &&
                              !equals(real, folder) && equals(identity_of(arena, real), identity);
    return is_elsewhere ? NULL : state;
}

/* When the state folder has itself been copied, as from a backup or to a new machine, so has the project. */
static bool goes_by_path(struct arena *arena, const char *state, const struct binding *binding,
                         const char *folder, const char *identity)
{
    return equals(binding->path, folder) &&
           (equals(identity, NO_IDENTITY) || equals(binding->identity, NO_IDENTITY) ||
            !equals(binding->state_identity, identity_of(arena, state)));
}

/* For a workspace that was renamed before it was copied, whose state is not named after its path. */
static const char *find_by_path(struct arena *arena, const char *root, const char *folder,
                                const char *identity)
{
    const struct strings states = folder_matches(arena, root, STATE_FOLDER_PATTERN);
    VEC_EACH (state, &states) {
        const struct binding binding = read_binding(arena, *state);
        if (binding.identity && goes_by_path(arena, *state, &binding, folder, identity))
            return *state;
    }
    return NULL;
}

static bool is_bound_to(const struct binding *binding, const char *folder, const char *identity)
{
    return binding->identity && equals(binding->identity, identity) && equals(binding->path, folder);
}

const char *state_folder_find(struct arena *arena, const char *root, const char *folder, bool *is_bound)
{
    const char *identity = identity_of(arena, folder), *usual = state_named(arena, root, folder, folder);
    struct binding binding = read_binding(arena, usual);
    *is_bound = is_bound_to(&binding, folder, identity);
    if (*is_bound)
        return usual;
    const char *state = find_indexed(arena, root, folder, identity);
    if (!state)
        state = find_by_path(arena, root, folder, identity);
    if (!state && !binding.identity)
        return usual;
    if (!state)
        state = state_named(arena, root, folder, arena_printf(arena, "%s %s", identity, folder));
    binding = read_binding(arena, state);
    *is_bound = is_bound_to(&binding, folder, identity);
    return state;
}

static bool write_small(struct arena *arena, const char *folder, const char *name, const char *text,
                        struct error *error)
{
    const char *path = path_join(arena, folder, name);
    if (!folder_make(folder, error) || !file_replace(path, text, strlen(text), error))
        return false;
    FD_SCOPED fd = open(path, O_RDONLY | O_CLOEXEC);
    return (fd >= 0 && fsync(fd) == 0) || fail_errno(error, "cannot write %s", path);
}

bool state_folder_bind(const char *state, const char *folder, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *identity = identity_of(&arena, folder), *root = path_parent(&arena, state);
    /* The index comes first, so that a kill leaves a state that is still to be bound. A snapshot leaves the
     * original's entry as it is. */
    const char *index = path_join(&arena, root, INDEX_FOLDER);
    const char *other = read_small(&arena, index, identity);
    const struct binding taken =
        other ? read_binding(&arena, path_join(&arena, root, other)) : (struct binding){0};
    const bool is_indexed =
        equals(identity, NO_IDENTITY) || (taken.identity && equals(taken.identity, identity));
    return (is_indexed || write_small(&arena, index, identity, path_name(state), error)) &&
           folder_make(state, error) &&
           write_small(&arena, state, BINDING_FILE,
                       arena_printf(&arena, "%s\n%s\n%s", identity, identity_of(&arena, state), folder),
                       error);
}

const char *state_folder_workspace(struct arena *arena, const char *state, bool *gone)
{
    const struct binding binding = read_binding(arena, state);
    *gone = false;
    if (!binding.identity)
        return NULL;
    const char *identity = identity_of(arena, binding.path);
    *gone =
        access(binding.path, F_OK) != 0 || !(is_bound_to(&binding, binding.path, identity) ||
                                             goes_by_path(arena, state, &binding, binding.path, identity));
    return binding.path;
}
