#include "exec/limits/cgroup.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "exec/limits/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

#define PREFIX "safesh-"

/* bwrap and the launcher. */
enum { OWN_PROCESSES = 2, LOW_CPU_WEIGHT = 33, MOST_PIDS = 1 << 22 };

/* Owning a cgroup is not enough: a desktop user owns app.slice, but systemd manages it. systemd marks a
 * cgroup that it has delegated. The mark on user@N.service is for the user's own systemd, whose init.scope
 * lies there. */
static bool is_delegated(struct arena *arena, const char *folder)
{
    struct stat status;
    return stat(folder, &status) == 0 && status.st_uid == geteuid() &&
           getxattr(folder, "user.delegate", NULL, 0) > 0 &&
           access(path_join(arena, folder, "init.scope"), F_OK) != 0;
}

static bool has_limit(const char *folder)
{
    static const char *const limits[] = {"memory.max", "memory.high", "memory.swap.max", "pids.max",
                                         "cpu.max",    "io.max",      "cpuset.cpus",     "cpuset.mems"};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        struct excerpt excerpt;
        const char *value = excerpt_read(&excerpt, AT_FDCWD, folder, limits[i]);
        if (*value && *value != '\n' && !starts_with(value, "max"))
            return true;
    }
    return false;
}

/* A cgroup that holds processes cannot give controllers to children, so commands go beside safesh's own. They
 * would leave any limit of that one behind, so then they stay where they are. */
const char *cgroup_find(struct arena *arena, const char *root)
{
    struct excerpt excerpt;
    const char *line = excerpt_read(&excerpt, AT_FDCWD, root, "proc/self/cgroup");
    if (!starts_with(line, "0::/") || starts_with(line, "0::/\n") || starts_with(line, "0::/.."))
        return NULL;
    line += strlen("0::");
    const char *own = arena_printf(arena, "%s/sys/fs/cgroup%.*s", root, (int)strcspn(line, "\n"), line);
    const char *folder = path_parent(arena, own);
    if (!is_delegated(arena, folder) || has_limit(own))
        return NULL;
    const struct strings controllers =
        strings_split(arena, excerpt_read(&excerpt, AT_FDCWD, folder, "cgroup.subtree_control"), " \n");
    return strings_contain(&controllers, "memory") && strings_contain(&controllers, "pids") ? folder : NULL;
}

/* As a shell's >> would. */
static bool put(const char *folder, const char *name, uint64_t value)
{
    ARENA_SCOPED(arena);
    const char *line = arena_printf(&arena, "%" PRIu64 "\n", value);
    FD_SCOPED fd = open(path_join(&arena, folder, name), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    return fd >= 0 && fd_write_all(fd, line, strlen(line));
}

static void remove_abandoned(const char *parent)
{
    ARENA_SCOPED(arena);
    const struct strings folders = folder_matches(&arena, parent, PREFIX "[1-9]*");
    VEC_EACH (folder, &folders)
        if (kill((pid_t)excerpt_number(path_name(*folder), PREFIX), 0) != 0 && errno == ESRCH)
            cgroup_remove(*folder);
}

/* A parent moves before its children are listed, so whatever it forks meanwhile is born inside. */
static void move_tree(const char *root, const char *folder, pid_t first)
{
    ARENA_SCOPED(arena);
    struct strings pids = {0};
    strings_add(&arena, &pids, arena_printf(&arena, "%d", first));
    for (size_t i = 0; i < pids.count; i++) {
        if (!put(folder, "cgroup.procs", excerpt_word(pids.items[i], 0)))
            continue;
        const struct strings threads =
            folder_matches(&arena, arena_printf(&arena, "%s/proc/%s/task", root, pids.items[i]), "*");
        VEC_EACH (thread, &threads) {
            struct text text = {.arena = &arena};
            struct error gone;
            if (!file_read(path_join(&arena, *thread, "children"), SIZE_MAX, &text, &gone))
                continue;
            const struct strings children = strings_split(&arena, text_string(&text), " \n");
            strings_extend(&arena, &pids, &children);
        }
    }
}

const char *cgroup_enter(struct arena *arena, const char *root, const struct limits *limits, pid_t first)
{
    const char *parent = cgroup_find(arena, root);
    if (!parent)
        return NULL;
    remove_abandoned(parent);
    const char *folder = arena_printf(arena, "%s/" PREFIX "%d", parent, first);
    if (mkdir(folder, 0755) != 0)
        return NULL;
    const uint64_t pids =
        limits->processes < MOST_PIDS - OWN_PROCESSES ? limits->processes + OWN_PROCESSES : MOST_PIDS;
    if (!put(folder, "memory.max", limits->memory) || !put(folder, "memory.oom.group", 1) ||
        !put(folder, "pids.max", pids)) {
        cgroup_remove(folder);
        return NULL;
    }
    /* These two are missing without swap accounting, or the cpu controller. */
    put(folder, "memory.swap.max", 0);
    put(folder, "cpu.weight", LOW_CPU_WEIGHT);
    move_tree(root, folder, first);
    return folder;
}

struct cgroup_events cgroup_read_events(const char *folder)
{
    struct excerpt memory, pids;
    excerpt_read(&memory, AT_FDCWD, folder, "memory.events");
    excerpt_read(&pids, AT_FDCWD, folder, "pids.events");
    /* `oom_kill` alone would also count a kill because the whole machine ran out. */
    return (struct cgroup_events){excerpt_number(memory.text, "\noom ") &&
                                      excerpt_number(memory.text, "\noom_kill "),
                                  excerpt_number(pids.text, "max ") > 0};
}

void cgroup_remove(const char *folder)
{
    rmdir(folder);
}
