#include "base/descendants.h"

#include "base/file.h"
#include "base/folder.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILDREN_MAX_BYTES = 1 << 24, DYING_MS = 1 };

static void add_children(struct arena *arena, pid_t parent, struct pids *pids)
{
    ARENA_SCOPED(scratch);
    struct strings threads = {0};
    if (!folder_list(&scratch, arena_printf(&scratch, "/proc/%d/task", parent), &threads))
        return;
    VEC_EACH (thread, &threads) {
        struct text list = {.arena = &scratch};
        struct error gone;
        if (!file_read(arena_printf(&scratch, "/proc/%d/task/%s/children", parent, *thread),
                       CHILDREN_MAX_BYTES, &list, &gone))
            continue;
        const struct strings children = strings_split(&scratch, text_string(&list), " \n");
        VEC_EACH (child, &children)
            VEC_PUSH(arena, pids, (pid_t)strtol(*child, NULL, 10));
    }
}

/* Each is sent `number`, unless that is 0, before its children are listed. */
static struct pids walk(struct arena *arena, pid_t root, int number)
{
    struct pids pids = {0};
    add_children(arena, root, &pids);
    for (size_t i = 0; i < pids.count; i++) {
        if (number)
            kill(pids.items[i], number);
        add_children(arena, pids.items[i], &pids);
    }
    return pids;
}

struct pids descendants_list(struct arena *arena, pid_t root)
{
    return walk(arena, root, 0);
}

void descendants_signal(int number)
{
    ARENA_SCOPED(arena);
    const struct pids pids = descendants_list(&arena, getpid());
    VEC_EACH (pid, &pids) {
        kill(*pid, number);
        kill(*pid, SIGCONT);
    }
}

/* False once there is no child. */
static bool reap(uint64_t *count)
{
    pid_t ended;
    while ((ended = waitpid(-1, NULL, __WALL | WNOHANG)) > 0)
        ++*count;
    return ended == 0;
}

/* All are stopped before any is killed, or each death would make room for a fork bomb's next child. */
uint64_t descendants_end(void)
{
    uint64_t count = 0;
    for (bool any = reap(&(uint64_t){0}); any; any = reap(&count)) {
        ARENA_SCOPED(arena);
        const struct pids pids = walk(&arena, getpid(), SIGSTOP);
        VEC_EACH (pid, &pids)
            kill(*pid, SIGKILL);
        poll(NULL, 0, DYING_MS);
    }
    return count;
}
