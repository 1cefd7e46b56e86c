#include "exec/sandbox/bwrap.h"

#include "base/file.h"
#include "base/memfile.h"
#include "base/path.h"
#include "base/quote.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void bwrap_add(struct bwrap *bwrap, const char *const *arguments)
{
    for (; *arguments; arguments++)
        strings_add(bwrap->arena, &bwrap->arguments, *arguments);
}

static void close_held(void *fd)
{
    fd_close(fd);
}

bool bwrap_hand(struct bwrap *bwrap, int fd)
{
    if (fd < 0)
        return false;
    int *held = ARENA_NEW(bwrap->arena, int);
    *held = fd;
    arena_defer(bwrap->arena, close_held, held);
    VEC_PUSH(bwrap->arena, &bwrap->descriptors, fd);
    return true;
}

void bwrap_add_file(struct bwrap *bwrap, const char *path, const struct text *contents)
{
    VEC_PUSH(bwrap->arena, &bwrap->rootfs.steps,
             (struct rootfs_step){ROOTFS_FILE, path, text_string(contents), contents->length});
}

static bool add_step(struct bwrap *bwrap, const struct rootfs_step *step)
{
    /* With -try, what is missing is left out, and no mount point is made for it. */
    static const char *const options[] = {
        [ROOTFS_READ] = "--ro-bind-try",   [ROOTFS_WRITE] = "--bind-try",
        [ROOTFS_EMPTY_FOLDER] = "--tmpfs", [ROOTFS_COVER] = "--ro-bind-data",
        [ROOTFS_LINK] = "--symlink",       [ROOTFS_FILE] = "--file",
        [ROOTFS_SCRIPT] = "--file",        [ROOTFS_DEVICE] = "--dev-bind-try",
    };
    const char *source = step->source;
    if (step->kind == ROOTFS_SCRIPT)
        BWRAP_ADD(bwrap, "--perms", "0555");
    if (step->kind == ROOTFS_FILE || step->kind == ROOTFS_SCRIPT || step->kind == ROOTFS_COVER) {
        source = arena_printf(bwrap->arena, "%zu", bwrap->descriptors.count);
        if (!bwrap_hand(bwrap, memfile_open(step->source, step->length)))
            return false;
    }
    BWRAP_ADD(bwrap, options[step->kind], source);
    BWRAP_ADD(bwrap, step->path);
    return true;
}

static bool is_covered_later(const struct rootfs *rootfs, const struct rootfs_step *step)
{
    for (const struct rootfs_step *later = step + 1; later < rootfs->steps.items + rootfs->steps.count;
         later++)
        if (later->kind == ROOTFS_EMPTY_FOLDER && path_within(step->path, later->path))
            return true;
    return false;
}

/* Root needs no capability to write the kernel's settings, such as those of the shared network. */
struct strings bwrap_proc_arguments(struct arena *arena)
{
    return strings_split(arena,
                         geteuid() == 0 ? "--proc /proc --ro-bind /proc/sys /proc/sys" : "--proc /proc", " ");
}

bool bwrap_add_tree(struct bwrap *bwrap, struct error *error)
{
    BWRAP_ADD(bwrap, "--dev", "/dev");
    VEC_EACH (step, &bwrap->rootfs.steps)
        if (!add_step(bwrap, step))
            return fail_errno(error, "cannot prepare %s", step->path);
    bwrap_add(bwrap, bwrap_proc_arguments(bwrap->arena).items);
    VEC_EACH (step, &bwrap->rootfs.steps)
        if (step->kind == ROOTFS_EMPTY_FOLDER && !is_covered_later(&bwrap->rootfs, step))
            BWRAP_ADD(bwrap, "--remount-ro", step->path);
    BWRAP_ADD(bwrap, "--remount-ro", "/");
    return true;
}

/* Goes by way of unused numbers, so that no descriptor is overwritten before its turn. */
static int arrange_descriptors(const struct bwrap *bwrap, posix_spawn_file_actions_t *actions)
{
    const int count = (int)bwrap->descriptors.count;
    int spare = count, cause = 0;
    VEC_EACH (fd, &bwrap->descriptors)
        spare = *fd >= spare ? *fd + 1 : spare;
    for (int i = 0; i < count && !cause; i++)
        cause = posix_spawn_file_actions_adddup2(actions, bwrap->descriptors.items[i], spare + i);
    for (int i = 0; i < count && !cause; i++)
        cause = posix_spawn_file_actions_adddup2(actions, spare + i, i);
    return cause ? cause : posix_spawn_file_actions_addclosefrom_np(actions, count);
}

/* In a session of its own, bwrap has no terminal and is not killed by a Ctrl-C meant for the command. */
static void detach(posix_spawnattr_t *attributes)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_setsigmask(attributes, &none);
    posix_spawnattr_setsigdefault(attributes, &all);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

bool bwrap_spawn(const struct bwrap *bwrap, const char *program, pid_t *pid, struct error *error)
{
    struct strings argv = {0};
    strings_add(bwrap->arena, &argv, program);
    strings_extend(bwrap->arena, &argv, &bwrap->arguments);
    strings_add(bwrap->arena, &argv, "--");
    strings_extend(bwrap->arena, &argv, &bwrap->command);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    detach(&attributes);
    int cause = arrange_descriptors(bwrap, &actions);
    if (!cause)
        cause = posix_spawn(pid, program, &actions, &attributes, (char *const *)argv.items, (char *[]){NULL});
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = cause;
    return !cause || fail_errno(error, "cannot start %s", program);
}

const char *bwrap_first_error(struct arena *arena, int stderr_file)
{
    char said[512] = "";
    if (pread(stderr_file, said, sizeof said - 1, 0) <= 0)
        return NULL;
    return quote_visible(arena, arena_copy(arena, said, strcspn(said, "\n")));
}
