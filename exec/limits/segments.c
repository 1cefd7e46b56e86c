#include "exec/limits/segments.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/shm.h>
#include <unistd.h>

enum { MAY_STAY_BYTES = 16 << 20 };

/* Of /proc/sysvipc/shm. */
enum { COLUMN_MAKER = 4, COLUMN_CHANGED = 13, COLUMN_RESIDENT = 14, COLUMN_SWAPPED = 15 };

static bool is_own(const struct process_scan *scan, struct arena *arena, const char *line)
{
    const uint64_t maker = excerpt_word(line, COLUMN_MAKER);
    return processes_find(scan, maker) ||
           (excerpt_word(line, COLUMN_CHANGED) >= (uint64_t)scan->started &&
            faccessat(scan->probes[PROBE_ROOT], arena_printf(arena, "proc/%d", (pid_t)maker), F_OK, 0) != 0);
}

uint64_t segments_bytes(const struct process_scan *scan)
{
    ARENA_SCOPED(arena);
    const int table = scan->probes[PROBE_SEGMENTS];
    struct text text = {.arena = &arena};
    if (lseek(table, 0, SEEK_SET) != 0 || !fd_read_all(table, SIZE_MAX, &text))
        return 0;
    const struct strings lines = strings_split(&arena, text_string(&text), "\n");
    uint64_t bytes = 0;
    VEC_EACH (line, &lines)
        if (is_own(scan, &arena, *line))
            bytes += excerpt_word(*line, COLUMN_RESIDENT) + excerpt_word(*line, COLUMN_SWAPPED);
    return bytes;
}

void segments_release(time_t started)
{
    struct shm_info all = {0};
    const int last = shmctl(0, SHM_INFO, (void *)&all);
    if ((all.shm_rss + all.shm_swp) * (uint64_t)getpagesize() <= MAY_STAY_BYTES)
        return;
    for (int index = 0; index <= last; index++) {
        struct shmid_ds segment;
        const int id = shmctl(index, SHM_STAT_ANY, &segment);
        if (id >= 0 && segment.shm_nattch == 0 && segment.shm_ctime >= started &&
            kill(segment.shm_cpid, 0) != 0 && errno == ESRCH)
            shmctl(id, IPC_RMID, NULL);
    }
}
