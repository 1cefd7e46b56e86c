#include "undo/journal/peers.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* By then a call that was let through has been made. */
enum { PASSAGE_MS = 100, TAG_BITS = 16 };

struct counters {
    _Atomic uint32_t events;
    _Atomic uint32_t claims[4095];
    _Atomic uint64_t passages[1024][2]; /* The time of the last of each kind, above the low bits of a tag. */
};

static void unmap(void *counters)
{
    munmap(counters, sizeof(struct counters));
}

/* The blocks are allocated first: on a full disk, a store into a hole would raise SIGBUS. */
static void *map(const char *path)
{
    FD_SCOPED fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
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
    struct counters *counters = map(path);
    if (counters == MAP_FAILED)
        return fail_errno(error, "cannot use %s", path);
    arena_defer(arena, unmap, counters);
    *peers = (struct peers){.counters = counters, .tag = tag, .events = tag};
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
    peers->counters->events++;
}

bool peers_changed(struct peers *peers)
{
    const uint32_t known = peers->events;
    peers->events = peers->counters->events;
    return peers->events != known;
}

static _Atomic uint32_t *claim_of(const struct peers *peers, struct key path)
{
    return &peers->counters->claims[key_hash(path) % COUNT_OF(peers->counters->claims)];
}

bool peers_holds(const struct peers *peers, struct key path)
{
    return *claim_of(peers, path) == peers->tag;
}

void peers_claim(struct peers *peers, struct key path)
{
    *claim_of(peers, path) = peers->tag;
}

/* Each side stores its own time before it loads the other's, so at least one of them sees both. */
bool peers_try_pass(struct peers *peers, struct key path, enum passage passage, uint64_t since_ms)
{
    _Atomic uint64_t *last = peers->counters->passages[key_hash(path) % COUNT_OF(peers->counters->passages)];
    const uint64_t now = clock_monotonic_ms();
    last[passage] = now << TAG_BITS | (uint16_t)peers->tag;
    const uint64_t other = last[!passage], done_ms = (other >> TAG_BITS) + PASSAGE_MS;
    /* A time in the future is from before a reboot. */
    if ((uint16_t)other == (uint16_t)peers->tag || done_ms <= since_ms ||
        done_ms > now + 2 * (uint64_t)PASSAGE_MS)
        return true;
    if (done_ms > now)
        usleep((useconds_t)(done_ms - now) * 1000);
    return false;
}
