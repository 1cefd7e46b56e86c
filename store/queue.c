#include "store/queue.h"

#include <string.h>

enum { UNRESPONSIVE_MS = 5000 };

/* A suspended process can neither take a slot or turn that is reserved for it, nor stop its command. */
static bool is_responsive(const struct queue_file *queue_file, const struct queue_entry *entry)
{
    return entry->seen_ms + UNRESPONSIVE_MS >= queue_file->own->seen_ms;
}

static bool waits_before(const struct queue_file *queue_file, const struct queue_entry *one,
                         const struct queue_entry *other)
{
    return one->state == QUEUE_ENTRY_WAITING && one->ticket < other->ticket && is_responsive(queue_file, one);
}

/* Who has the turn that `entry` needs, or else has a better claim to it. */
static const struct queue_entry *turn_rival(const struct queue_file *queue_file,
                                            const struct queue_entry *entry)
{
    const struct queue_entry *rival = NULL;
    if (!entry->turn)
        return NULL;
    QUEUE_FILE_EACH (other, queue_file) {
        if (other->turn == entry->turn && other->state == QUEUE_ENTRY_RUNNING)
            return other;
        if (other->turn == entry->turn && waits_before(queue_file, other, entry))
            rival = other;
    }
    return rival;
}

/* A slot is kept for each earlier command that could use it, so not for one that waits for a turn. */
static uint64_t slots_claimed(const struct queue_file *queue_file)
{
    uint64_t count = 0;
    QUEUE_FILE_EACH (entry, queue_file)
        count += !entry->slotless &&
                 (entry->state == QUEUE_ENTRY_RUNNING ||
                  (waits_before(queue_file, entry, queue_file->own) && !turn_rival(queue_file, entry)));
    return count;
}

/* Times in the future, left by a clock that was set back, count for nothing. */
static bool is_throttled(const struct queue_file *queue_file, int64_t now)
{
    const int64_t newest = queue_file->file.stops[0], oldest = queue_file->file.stops[QUEUE_FILE_STOPS - 1];
    return newest <= now && newest > now - QUEUE_THROTTLE_SECONDS && oldest > newest - QUEUE_THROTTLE_SECONDS;
}

struct obstacle queue_obstacle(const struct queue_file *queue_file, uint64_t concurrent, int64_t now)
{
    const struct queue_entry *rival = turn_rival(queue_file, queue_file->own);
    if (rival)
        return (struct obstacle){OBSTACLE_TURN,
                                 rival->state == QUEUE_ENTRY_RUNNING ? *rival : (struct queue_entry){0}};
    const uint64_t claimed = queue_file->own->slotless ? 0 : slots_claimed(queue_file);
    if (claimed && is_throttled(queue_file, now))
        return (struct obstacle){.kind = OBSTACLE_THROTTLE};
    return (struct obstacle){.kind = claimed < concurrent ? OBSTACLE_NONE : OBSTACLE_SLOTS};
}

void queue_note_stop(struct queue_file *queue_file, int64_t now)
{
    int64_t *stops = queue_file->file.stops;
    memmove(stops + 1, stops, (QUEUE_FILE_STOPS - 1) * sizeof *stops);
    stops[0] = now;
}

uint64_t queue_memory(const struct queue_file *queue_file)
{
    uint64_t total = 0;
    QUEUE_FILE_EACH (entry, queue_file)
        total += entry->memory;
    return total;
}

/* Of two equals the later one goes, having less work to lose. */
bool queue_is_largest(const struct queue_file *queue_file)
{
    const struct queue_entry *own = queue_file->own;
    QUEUE_FILE_EACH (entry, queue_file)
        if (is_responsive(queue_file, entry) &&
            (entry->memory > own->memory || (entry->memory == own->memory && entry->ticket > own->ticket)))
            return false;
    return true;
}
