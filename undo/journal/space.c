#include "undo/journal/space.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "undo/journal/expiry.h"
#include "undo/journal/nofollow.h"
#include "undo/journal/rebuildable.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/param.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define MIB (UINT64_C(1) << 20)
#define RESERVE "ballast"
#define HOW_TO_FREE "The user can free space with `safesh gc --older-than DURATION`"

enum {
    GRANT_BYTES = 16 << 20,    /* The most that is reserved ahead of need. */
    GRANT_SHARE = 16,          /* Nor more than this part of what is left, so that others are not starved. */
    DROP_SHARE = 50,           /* A drop frees this part of keep_size beyond the need, so that it is rare. */
    SMALL_FILE_SHARE = 1000,   /* A small change has no file over this part of keep_size, */
    SMALL_REQUEST_SHARE = 100, /* and takes at most this part from the last tenth. */
    MIN_SMALL_FILE = 64 << 10,
    MIN_SMALL_REQUEST = 256 << 10,
    RESERVE_BYTES = 256 << 10,
};

struct disk {
    uint64_t spare;   /* What is free beyond a margin, which copies leave for records and for the work. */
    uint64_t plenty;  /* What is free beyond the point at which the disk is low. */
    uint64_t lacking; /* How far it is below that point. */
};

/* A filesystem that tells no size is left to refuse the write itself. */
static struct disk disk_of(const struct journal *journal)
{
    struct statvfs status;
    if (statvfs(journal->view->state, &status) != 0 || status.f_blocks == 0)
        return (struct disk){.spare = UINT64_MAX / 4, .plenty = UINT64_MAX / 4};
    const uint64_t size = status.f_blocks * status.f_frsize, available = status.f_bavail * status.f_frsize;
    const uint64_t low = MIN(size / 10, 1024 * MIB);
    return (struct disk){usage_less(available, MIN(size / 32, 32 * MIB)), usage_less(available, low),
                         usage_less(low, available)};
}

static uint64_t keep_size(const struct journal *journal)
{
    return journal->config->undo.keep_size;
}

/* All but the last tenth. */
static uint64_t usual_limit(const struct journal *journal)
{
    return keep_size(journal) - keep_size(journal) / 10;
}

static uint64_t free_room(const struct journal *journal, const struct usage *usage)
{
    const struct usage_row total = usage_total(usage);
    return usage_less(usual_limit(journal), total.kept + total.disposable);
}

static bool is_large(const struct journal *journal, struct space_need need)
{
    return MAX(need.bytes, need.file_bytes) >= expiry_large_bytes(journal);
}

static uint64_t with_more(uint64_t bytes, uint64_t room)
{
    return bytes + MIN(usage_less(room, bytes) / GRANT_SHARE, GRANT_BYTES);
}

/* Drops rebuildable versions until the need fits the limit, and a copy leaves the disk above `disk_room`. */
static void make_room(const struct space *space, struct usage *usage, struct space_need need,
                      uint64_t disk_room)
{
    const struct journal *journal = space->journal;
    const struct usage_row total = usage_total(usage);
    const uint64_t over = usage_less(total.kept + total.disposable + need.bytes, usual_limit(journal));
    const uint64_t bytes = MAX(over, need.copying ? usage_less(need.bytes, disk_room) : 0);
    const uint64_t extra = over ? keep_size(journal) / DROP_SHARE : 0;
    expiry_drop(journal, usage,
                (struct drop){bytes + extra, extra, .large_too = !need.rebuildable || is_large(journal, need),
                              .spared = need.rebuildable ? space->id : NULL});
}

static enum claim grant_disposable(struct space *space, struct usage *usage, struct space_need need)
{
    const struct journal *journal = space->journal;
    const struct usage_row total = usage_total(usage);
    struct disk disk = disk_of(journal);
    if (total.kept + need.bytes <= usual_limit(journal) && !disk.lacking &&
        (!need.copying || need.bytes <= disk.plenty + total.disposable)) {
        make_room(space, usage, need, disk.plenty);
        disk = disk_of(journal);
    }
    const uint64_t room =
        disk.lacking ? 0 : MIN(free_room(journal, usage), disk.plenty + (need.copying ? 0 : need.bytes));
    if (need.bytes > room) {
        space->skipping = !is_large(journal, need);
        if (!space->skipping)
            expiry_note_dropped(journal, usage, MAX(need.bytes, need.file_bytes));
        return CLAIM_SKIP;
    }
    space->granted_disposable = with_more(need.bytes, room) - need.bytes;
    usage_row(usage, usage_id(space->id))->disposable += need.bytes + space->granted_disposable;
    return CLAIM_GRANTED;
}

static bool is_small(const struct space *space, struct space_need need)
{
    const uint64_t size = keep_size(space->journal);
    return (need.may_be_small ||
            MAX(need.bytes, need.file_bytes) <= MAX(size / SMALL_FILE_SHARE, MIN_SMALL_FILE)) &&
           space->from_last_tenth + need.bytes <= MAX(size / SMALL_REQUEST_SHARE, MIN_SMALL_REQUEST);
}

static enum claim refuse_over_limit(struct space *space, struct usage *usage, struct space_need need,
                                    struct error *error)
{
    if (space->caught_up && !space->may_lose) {
        space->met_limit = true;
        usage->head.refused_at = (uint64_t)time(NULL);
        usage->head.refused_bytes = need.bytes;
    }
    error_set(error, false,
              "the undo journal has no room for %" PRIu64 " more bytes within undo.keep_size. " HOW_TO_FREE
              ", or raise that limit",
              need.bytes);
    return CLAIM_REFUSED;
}

static enum claim grant_kept(struct space *space, struct usage *usage, struct space_need need,
                             struct error *error)
{
    const struct journal *journal = space->journal;
    const uint64_t kept = usage_total(usage).kept + need.bytes;
    if (kept > (is_small(space, need) ? keep_size(journal) : usual_limit(journal)))
        return refuse_over_limit(space, usage, need, error);
    make_room(space, usage, need, disk_of(journal).spare);
    const struct disk disk = disk_of(journal);
    if (need.copying && need.bytes > disk.spare) {
        error_set(error, false,
                  "the disk is too full to save %" PRIu64
                  " bytes for undo. Delete build output first. " HOW_TO_FREE,
                  need.bytes);
        return CLAIM_REFUSED;
    }
    if (kept > usual_limit(journal))
        space->from_last_tenth += need.bytes;
    const uint64_t room = MIN(free_room(journal, usage), disk.spare + (need.copying ? 0 : need.bytes));
    space->granted_kept = with_more(need.bytes, room) - need.bytes;
    usage_row(usage, usage_id(space->id))->kept += need.bytes + space->granted_kept;
    return CLAIM_GRANTED;
}

/* Hands back what is reserved and unused. */
static void renew_row(struct space *space, struct usage *usage)
{
    struct usage_row *row = usage_row(usage, usage_id(space->id));
    if (row) {
        row->kept = usage_less(row->kept, space->granted_kept);
        row->disposable = usage_less(row->disposable, space->granted_disposable);
    } else {
        VEC_PUSH(&usage->arena, &usage->rows, (struct usage_row){.id = usage_id(space->id)});
        usage->head.generation++;
    }
    space->granted_kept = space->granted_disposable = 0;
    space->has_row = true;
}

static enum claim grant(struct space *space, struct space_need need, struct error *error)
{
    USAGE_SCOPED(usage);
    if (!usage_open(space->journal, &usage, error) || (!usage.head.counted && !space->caught_up))
        return CLAIM_REFUSED;
    renew_row(space, &usage);
    const enum claim claim =
        need.rebuildable ? grant_disposable(space, &usage, need) : grant_kept(space, &usage, need, error);
    if (usage_save(&usage, error))
        return claim;
    space->granted_kept = space->granted_disposable = 0;
    return CLAIM_REFUSED;
}

static uint64_t *granted_for(struct space *space, struct space_need need)
{
    return need.rebuildable ? &space->granted_disposable : &space->granted_kept;
}

enum claim space_claim(struct space *space, struct space_need need, struct error *error)
{
    uint64_t *granted = granted_for(space, need);
    const bool large = is_large(space->journal, need);
    /* The large files of an approved delete would only fill the journal. */
    if ((need.rebuildable && space->skipping && !large) || (space->may_lose && large))
        return CLAIM_SKIP;
    if (need.bytes <= *granted) {
        *granted -= need.bytes;
        return CLAIM_GRANTED;
    }
    enum claim claim = grant(space, need, error);
    if (claim == CLAIM_REFUSED && !space->caught_up) {
        space->caught_up = true;
        (void)!expiry_catch_up(space->journal, space->id,
                               error); /* If this fails, the account stands as it is. */
        claim = grant(space, need, error);
    }
    if (claim != CLAIM_REFUSED)
        return claim;
    errno = ENOSPC;
    return need.rebuildable || space->may_lose ? CLAIM_SKIP : CLAIM_REFUSED;
}

void space_return(struct space *space, struct space_need need)
{
    *granted_for(space, need) += need.bytes;
}

static bool drop_some(const struct journal *journal)
{
    USAGE_SCOPED(usage);
    struct error error;
    return usage_open(journal, &usage, &error) &&
           expiry_drop(journal, &usage,
                       (struct drop){MAX(disk_of(journal).lacking, MIB), .large_too = true}) &&
           usage_save(&usage, &error);
}

bool space_relieve(struct space *space)
{
    ARENA_SCOPED(arena);
    const int cause = errno;
    space->skipping = true;
    const bool freed =
        drop_some(space->journal) || unlink(path_join(&arena, space->journal->folder, RESERVE)) == 0;
    errno = cause;
    return freed;
}

/* Space to give back on a full disk, so that the command that clears it can still be recorded. */
static void make_reserve(const struct journal *journal, struct disk disk)
{
    ARENA_SCOPED(arena);
    const char *path = path_join(&arena, journal->folder, RESERVE);
    if (disk.spare / 2 < RESERVE_BYTES)
        return;
    FD_SCOPED fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0 && posix_fallocate(fd, 0, RESERVE_BYTES) != 0)
        unlink(path);
}

/* A row that is gone was booked by a recount that came between the summary and this. */
static void book(const struct space *space, struct usage *usage, const struct entry_summary *summary)
{
    struct usage_row *row = usage_row(usage, usage_id(space->id));
    if (!row && space->has_row)
        return;
    if (row)
        usage_remove_row(usage, row);
    usage->head.kept += summary->kept_bytes;
    usage->head.disposable += summary->disposable_bytes;
    usage->head.generation++;
}

/* A request that was killed never settles, so the next one does it. Closes `usage`. */
static void book_killed(const struct journal *journal, struct usage *usage)
{
    ARENA_SCOPED(arena);
    struct strings ids = {0};
    VEC_EACH (row, &usage->rows)
        strings_add(&arena, &ids, arena_printf(&arena, "%" PRIu64, row->id));
    usage_close(usage);
    VEC_EACH (id, &ids) {
        struct entry_summary summary = {0};
        struct error error;
        const bool ended =
            entry_read_summary(&arena, journal, *id, &summary, &error) ? !summary.running : errno == ENOENT;
        if (ended && usage_open(journal, usage, &error)) {
            book(&(struct space){.journal = journal, .id = *id, .has_row = true}, usage, &summary);
            (void)!usage_save(usage, &error);
        }
        usage_close(usage);
    }
}

/* Nothing here can lose a record, and a recount mends whatever fails. */
void space_settle(struct space *space, const struct entry_summary *summary)
{
    const struct journal *journal = space->journal;
    USAGE_SCOPED(usage);
    struct error error;
    if (!usage_open(journal, &usage, &error))
        return;
    const struct disk disk = disk_of(journal);
    book(space, &usage, summary);
    expiry_drop(journal, &usage, (struct drop){disk.lacking, .large_too = true});
    const bool due = usage_save(&usage, &error) && expiry_is_due(&usage);
    book_killed(journal, &usage);
    make_reserve(journal, disk);
    if (due)
        expiry_step(journal, space->id);
}

struct precious {
    struct rebuildable rebuildable;
    uint64_t bytes, room;
};

static bool add_if_precious(void *context, const char *path, const struct state *state, struct error *error)
{
    (void)error;
    struct precious *precious = context;
    if (S_ISREG(state->mode) && !rebuildable_test(&precious->rebuildable, path, state, AUTHOR_UNKNOWN))
        precious->bytes += state->space;
    return precious->bytes <= precious->room;
}

/* On another filesystem than the workspace, the journal keeps copies and not links. */
static uint64_t room_for_delete(const struct journal *journal, uint64_t bytes)
{
    USAGE_SCOPED(usage);
    usage_peek(journal, &usage);
    const struct usage_row total = usage_total(&usage);
    const bool small = is_small(&(struct space){.journal = journal}, (struct space_need){.bytes = bytes});
    const uint64_t room = usage_less(small ? keep_size(journal) : usual_limit(journal), total.kept);
    struct stat state, workspace;
    if (small || stat(journal->view->state, &state) != 0 || stat(journal->view->workspace, &workspace) != 0 ||
        state.st_dev == workspace.st_dev)
        return room;
    return MIN(room, disk_of(journal).spare + total.disposable);
}

bool space_can_keep(const struct journal *journal, const struct strings *paths, uint64_t bytes)
{
    struct precious precious = {rebuildable_of(journal), .room = room_for_delete(journal, bytes)};
    ARENA_SCOPED(arena);
    arena_defer(&arena, rebuildable_release, &precious.rebuildable);
    for (size_t i = 0; bytes > precious.room && i < paths->count; i++) {
        struct error ignored;
        struct state state;
        if (state_read(&arena, AT_FDCWD, paths->items[i], &state) &&
            add_if_precious(&precious, paths->items[i], &state, &ignored) && S_ISDIR(state.mode))
            (void)!nofollow_walk(paths->items[i], false, add_if_precious, &precious, &ignored);
    }
    return precious.bytes <= precious.room;
}

static bool is_recent(const struct journal *journal, uint64_t time)
{
    return time && !clock_has_passed((time_t)time, journal->config->undo.keep_days * SECONDS_PER_DAY);
}

const char *space_describe_full(struct arena *arena, const struct journal *journal)
{
    USAGE_SCOPED(usage);
    usage_peek(journal, &usage);
    const uint64_t kept = usage_total(&usage).kept;
    const bool refused = is_recent(journal, usage.head.refused_at);
    if (kept + (refused ? usage.head.refused_bytes : 0) <= usual_limit(journal))
        return NULL;
    return arena_printf(
        arena,
        "The undo journal is full: it holds %" PRIu64 " MiB of the %" PRIu64
        " MiB of undo.keep_size, and %s. Free space with `safesh gc --older-than DURATION`, or "
        "raise undo.keep_size",
        kept / MIB, keep_size(journal) / MIB,
        refused ? "has refused a change that it could not save" : "takes only small changes");
}

const char *space_describe_dropped(struct arena *arena, const struct journal *journal)
{
    USAGE_SCOPED(usage);
    usage_peek(journal, &usage);
    if (!is_recent(journal, usage.head.dropped_at))
        return NULL;
    return arena_printf(
        arena,
        "For lack of room, %" PRIu64 " MiB of large rebuildable files can no longer be brought back "
        "(last on %s). To keep more, raise undo.keep_size or free the disk",
        howmany(usage.head.dropped_bytes, MIB), clock_stamp(arena, (time_t)usage.head.dropped_at));
}
