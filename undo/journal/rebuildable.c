#include "undo/journal/rebuildable.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#define WRITTEN_FILE "written"

enum { MAX_WRITTEN = 200000, CHUNK = 1024 };
/* A file's times can lag behind the clock by a tick. */
enum { TICK_NS = 10 * NS_PER_MS };

struct rebuildable rebuildable_of(const struct journal *journal)
{
    return (struct rebuildable){journal, .disposable = {.config = journal->config, .view = journal->view}};
}

void rebuildable_release(void *object)
{
    struct rebuildable *rebuildable = object;
    disposable_release(&rebuildable->disposable);
    table_release(&rebuildable->written);
    arena_release(&rebuildable->arena);
    *rebuildable = rebuildable_of(rebuildable->journal);
}

static uint64_t identity_of(const struct state *state)
{
    return key_hash(
        (struct key){key_hash((struct key){state->inode, state->size}), clock_ns_of(state->mtime)});
}

static const char *list_path(struct arena *arena, const struct journal *journal)
{
    return path_join(arena, journal->folder, WRITTEN_FILE);
}

static void read_new_part(struct rebuildable *rebuildable)
{
    ARENA_SCOPED(arena);
    FD_SCOPED fd = open(list_path(&arena, rebuildable->journal), O_RDONLY | O_CLOEXEC);
    uint64_t identities[CHUNK];
    for (size_t count = CHUNK; fd >= 0 && count == CHUNK;) {
        const ssize_t got = pread(fd, identities, sizeof identities, (off_t)rebuildable->read_to);
        count = got < 0 ? 0 : (size_t)got / sizeof *identities;
        for (size_t i = 0; i < count; i++)
            table_put(&rebuildable->written, (struct key){.low = identities[i]}, true);
        rebuildable->read_to += count * sizeof *identities;
    }
}

static bool is_listed(struct rebuildable *rebuildable, const struct state *state)
{
    const struct key key = {.low = identity_of(state)};
    if (!table_get(&rebuildable->written, key))
        read_new_part(rebuildable);
    return table_get(&rebuildable->written, key);
}

/* A file that was moved there, or only edited in place, is not. */
static bool is_own(const struct rebuildable *rebuildable, const char *path, const struct state *state,
                   enum authorship authorship)
{
    const uint64_t start_ns = rebuildable->start_ns;
    return start_ns && authorship != AUTHOR_UNKNOWN && clock_ns_of(state->mtime) + TICK_NS >= start_ns &&
           (authorship == AUTHOR_REWRITTEN || state_birth_ns(path) + TICK_NS >= start_ns);
}

bool rebuildable_test(struct rebuildable *rebuildable, const char *path, const struct state *state,
                      enum authorship authorship)
{
    const enum disposable_kind kind =
        disposable_test(&rebuildable->disposable, path, state->mode, state->ctime);
    if (kind != DISPOSABLE_OUTPUT || S_ISDIR(state->mode))
        return kind >= DISPOSABLE_OUTPUT;
    if (!is_own(rebuildable, path, state, authorship))
        return is_listed(rebuildable, state);
    VEC_PUSH(&rebuildable->arena, &rebuildable->added, identity_of(state));
    return true;
}

/* Keeps the newer half. What another request appends meanwhile may be lost. */
static void shorten(int fd, const char *path, uint64_t count)
{
    ARENA_SCOPED(arena);
    struct error ignored;
    const size_t kept = MAX_WRITTEN / 2;
    uint64_t *identities = arena_alloc(&arena, kept, sizeof *identities);
    if (fd_read_at(fd, identities, kept * sizeof *identities, (off_t)((count - kept) * sizeof *identities)))
        (void)!file_replace(path, identities, kept * sizeof *identities, &ignored);
}

void rebuildable_save(struct rebuildable *rebuildable)
{
    if (!rebuildable->added.count)
        return;
    ARENA_SCOPED(arena);
    const char *path = list_path(&arena, rebuildable->journal);
    const size_t size = sizeof *rebuildable->added.items;
    FD_SCOPED fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    const bool written =
        fd >= 0 && fd_write_all(fd, rebuildable->added.items, rebuildable->added.count * size);
    const off_t end = written ? lseek(fd, 0, SEEK_END) : 0;
    rebuildable->added.count = 0;
    if (end > 0 && (uint64_t)end / size > MAX_WRITTEN)
        shorten(fd, path, (uint64_t)end / size);
}
