#include "exec/sandbox/bwrap.h"

#include "base/file.h"
#include "base/memfile.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/quote.h"
#include "base/wait_status.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

void bwrap_add(struct bwrap *bwrap, const char *const *arguments)
{
    for (; *arguments; arguments++)
        strings_add(bwrap->arena, &bwrap->arguments, *arguments);
}

bool bwrap_hand(struct bwrap *bwrap, int fd)
{
    if (fd < 0)
        return false;
    fd_hold(bwrap->arena, fd);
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

/* Shared with the child until it calls exec. */
struct spawn {
    const struct bwrap *bwrap;
    const char *const *argv;
    int cause;
};

/* Goes by way of unused numbers, so that no descriptor is overwritten before its turn. */
static bool arrange_descriptors(const struct bwrap *bwrap)
{
    const int count = (int)bwrap->descriptors.count;
    int spare = count;
    VEC_EACH (fd, &bwrap->descriptors)
        spare = MAX(spare, *fd + 1);
    for (int i = 0; i < count; i++)
        if (dup2(bwrap->descriptors.items[i], spare + i) < 0)
            return false;
    for (int i = 0; i < count; i++)
        if (dup2(spare + i, i) < 0)
            return false;
    closefrom(count);
    return true;
}

/* In a session of its own, bwrap has no terminal and is not killed by a Ctrl-C meant for the command. */
static bool detach(void)
{
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    return setsid() > 0 && sigprocmask(SIG_SETMASK, &none, NULL) == 0;
}

static int become(void *context)
{
    struct spawn *spawn = context;
    if (detach() && arrange_descriptors(spawn->bwrap))
        execve(spawn->argv[0], (char *const *)spawn->argv, (char *[]){NULL});
    spawn->cause = errno;
    return EXIT_FAILURE;
}

/* This is posix_spawn, which lacks CLONE_PARENT. */
bool bwrap_spawn(const struct bwrap *bwrap, const char *program, pid_t *pid, struct error *error)
{
    enum { STACK_BYTES = 64 << 10 };
    struct strings argv = {0};
    strings_add(bwrap->arena, &argv, program);
    strings_extend(bwrap->arena, &argv, &bwrap->arguments);
    strings_add(bwrap->arena, &argv, "--");
    strings_extend(bwrap->arena, &argv, &bwrap->command);
    struct spawn spawn = {bwrap, argv.items, 0};
    char *stack = memory_resize(NULL, STACK_BYTES);
    *pid = clone(become, stack + STACK_BYTES,
                 CLONE_VM | CLONE_VFORK | SIGCHLD | (bwrap->as_sibling ? CLONE_PARENT : 0), &spawn);
    free(stack);
    if (*pid > 0 && !spawn.cause)
        return true;
    if (*pid > 0 && !bwrap->as_sibling)
        status_await(*pid);
    errno = *pid > 0 ? spawn.cause : errno;
    return fail_errno(error, "cannot start %s", program);
}

const char *bwrap_first_error(struct arena *arena, int stderr_file)
{
    char said[512] = "";
    if (pread(stderr_file, said, sizeof said - 1, 0) <= 0)
        return NULL;
    return quote_visible(arena, arena_copy(arena, said, strcspn(said, "\n")));
}
