#include "undo/journal/peers.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A lock's offset is a hash of each of the path's first names, and then some bits of the thread's number. */
enum { LEVELS = 5, LEVEL_BITS = 11 };
/* An idle request gives its locks up at its next round of seals. */
enum { ARRIVAL_WAIT_MS = 700, LOCK_WAIT_MS = 5000, RETRY_US = 2000 };
/* After so many, a request locks all paths at once and so needs no system call, until an arrival has to wait.
 */
enum { SINGLE_LOCKS = 8 };

/* Of a slot: this recorder has never claimed it, did so once, or had to claim it back from another. */
enum { OWN_NONE, OWN_MADE, OWN_LOST };

struct counters {
    _Atomic uint32_t events;
    _Atomic uint32_t claims[PEERS_CLAIMS];
    _Atomic uint32_t waits; /* How often an arrival has met another request's lock. */
};

static void unmap(void *counters)
{
    munmap(counters, sizeof(struct counters));
}

/* The blocks are allocated first: on a full disk, a store into a hole would raise SIGBUS. */
static void *map(int fd)
{
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return MAP_FAILED;
    errno = (size_t)status.st_size < sizeof(struct counters) ? posix_fallocate(fd, 0, sizeof(struct counters))
                                                             : 0;
    return errno ? MAP_FAILED
                 : mmap(NULL, sizeof(struct counters), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
}

bool peers_rejoin(struct arena *arena, const struct journal *journal, uint32_t tag, struct peers *peers,
                  struct error *error)
{
    const char *path = path_join(arena, journal->folder, "peers");
    const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (fd >= 0)
        fd_hold(arena, fd);
    struct counters *counters = map(fd);
    if (counters == MAP_FAILED)
        return fail_errno(error, "cannot use %s", path);
    arena_defer(arena, unmap, counters);
    *peers = (struct peers){counters, .tag = tag, .events = tag, .fd = fd, .waits = counters->waits};
    return true;
}

bool peers_join(struct arena *arena, const struct journal *journal, struct peers *peers, struct error *error)
{
    if (!peers_rejoin(arena, journal, 0, peers, error))
        return false;
    peers->tag = peers->events = ++peers->counters->events;
    return true;
}

void peers_leave(struct peers *peers)
{
    peers_unlock(peers);
    peers->counters->events++;
}

void peers_announce(struct peers *peers)
{
    if (peers->counters->events++ == peers->events)
        peers->events++;
}

bool peers_changed(struct peers *peers)
{
    const uint32_t known = peers->events;
    peers->events = peers->counters->events;
    return peers->events != known;
}

static size_t slot_of(struct key path)
{
    return key_hash(path) % PEERS_CLAIMS;
}

bool peers_holds(const struct peers *peers, struct key path)
{
    return peers->counters->claims[slot_of(path)] == peers->tag;
}

bool peers_always_held(const struct peers *peers, struct key path)
{
    return peers_holds(peers, path) && peers->own_claims[slot_of(path)] != OWN_LOST;
}

void peers_claim(struct peers *peers, struct key path)
{
    const size_t slot = slot_of(path);
    unsigned char *own = &peers->own_claims[slot];
    if (atomic_exchange(&peers->counters->claims[slot], peers->tag) != peers->tag)
        *own = *own == OWN_NONE ? OWN_MADE : OWN_LOST;
}

static struct flock range_of(const char *name, short type)
{
    unsigned bits = LEVELS * LEVEL_BITS + PEERS_THREAD_BITS;
    uint64_t start = UINT64_C(1) << bits; /* So that 0 is no lock. */
    while (*name && bits > PEERS_THREAD_BITS) {
        struct key key = {0};
        for (name += *name == '/'; *name && *name != '/'; name++)
            key.low = key.low * 257 + (unsigned char)*name;
        bits -= LEVEL_BITS;
        start |= key_hash(key) % (1U << LEVEL_BITS) << bits;
    }
    return (struct flock){.l_type = type, .l_start = (off_t)start, .l_len = (off_t)(UINT64_C(1) << bits)};
}

static bool try_lock(struct peers *peers, struct flock range)
{
    const bool locked = fcntl(peers->fd, F_OFD_SETLK, &range) == 0;
    peers->has_locks |= locked;
    return locked;
}

static bool lock_within(struct peers *peers, struct flock range, uint64_t wait_ms)
{
    for (const uint64_t deadline = clock_monotonic_ms() + wait_ms; !try_lock(peers, range); usleep(RETRY_US))
        if (errno != EAGAIN || clock_monotonic_ms() >= deadline)
            return false;
    return true;
}

/* A length of 0 is all that follows. */
static void unlock(const struct peers *peers, off_t start, off_t length)
{
    fcntl(peers->fd, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK, .l_start = start, .l_len = length});
}

bool peers_lock(struct peers *peers, pid_t thread, const char *name)
{
    /* No call is examined while a rename of the same request is under way. */
    if (peers->has_arrival)
        peers_unlock(peers);
    if (!peers->has_all && ++peers->lock_count > SINGLE_LOCKS && peers->waits == peers->counters->waits)
        peers->has_all = try_lock(peers, (struct flock){.l_type = F_RDLCK});
    if (peers->has_all)
        return true;
    const size_t slot = (size_t)thread % COUNT_OF(peers->locks);
    struct thread_lock *last = &peers->locks[slot];
    const off_t offset = range_of(name, F_RDLCK).l_start + (off_t)slot;
    if (last->offset != offset) {
        if (!lock_within(peers, (struct flock){.l_type = F_RDLCK, .l_start = offset, .l_len = 1},
                         LOCK_WAIT_MS))
            return false;
        if (last->offset && last->thread == thread)
            unlock(peers, last->offset, 1);
    }
    *last = (struct thread_lock){thread, offset};
    return true;
}

bool peers_lock_arrival(struct peers *peers, const char *name, bool can_copy)
{
    const struct flock range = range_of(name, F_WRLCK);
    peers->has_arrival = true;
    if (try_lock(peers, range))
        return true;
    peers->counters->waits++;
    /* The other may be waiting for this one, whose earlier calls are all done. */
    unlock(peers, 0, range.l_start);
    unlock(peers, range.l_start + range.l_len, 0);
    return lock_within(peers, range, can_copy ? ARRIVAL_WAIT_MS : LOCK_WAIT_MS);
}

void peers_unlock(struct peers *peers)
{
    if (peers->has_locks)
        unlock(peers, 0, 0);
    peers->has_locks = peers->has_all = peers->has_arrival = false;
    memset(peers->locks, 0, sizeof peers->locks);
}

bool peers_lock_copying(const struct peers *peers)
{
    return TEMP_FAILURE_RETRY(flock(peers->fd, LOCK_EX)) == 0;
}

void peers_unlock_copying(const struct peers *peers)
{
    const int cause = errno;
    flock(peers->fd, LOCK_UN);
    errno = cause;
}
