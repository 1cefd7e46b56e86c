#include "store/queue.h"

#include <string.h>

enum { SILENCE_MS = 5000 };

/* A suspended process can neither take what is kept for it nor stop its command. */
static bool is_awake(const struct roster *roster, const struct seat *seat)
{
    return seat->seen_ms + SILENCE_MS >= roster->own->seen_ms;
}

static bool waits_before(const struct roster *roster, const struct seat *one, const struct seat *other)
{
    return one->state == SEAT_WAITING && one->ticket < other->ticket && is_awake(roster, one);
}

/* Who has the turn that `seat` needs, or else has a better claim to it. */
static const struct seat *turn_rival(const struct roster *roster, const struct seat *seat)
{
    const struct seat *rival = NULL;
    if (!seat->turn)
        return NULL;
    ROSTER_EACH(other, roster)
    {
        if (other->turn == seat->turn && other->state == SEAT_RUNNING)
            return other;
        if (other->turn == seat->turn && waits_before(roster, other, seat))
            rival = other;
    }
    return rival;
}

/* A slot is kept for each earlier command that could use it, so not for one that waits for a turn. */
static uint64_t slots_claimed(const struct roster *roster)
{
    uint64_t count = 0;
    ROSTER_EACH(seat, roster)
    count += !seat->slotless && (seat->state == SEAT_RUNNING ||
                                 (waits_before(roster, seat, roster->own) && !turn_rival(roster, seat)));
    return count;
}

/* Times in the future, left by a clock that was set back, count for nothing. */
static bool is_cautious(const struct roster *roster, int64_t now)
{
    const int64_t newest = roster->file.stops[0], oldest = roster->file.stops[ROSTER_STOPS - 1];
    return newest <= now && newest > now - QUEUE_CAUTION_SECONDS && oldest > newest - QUEUE_CAUTION_SECONDS;
}

struct obstacle queue_obstacle(const struct roster *roster, uint64_t concurrent, int64_t now)
{
    const struct seat *rival = turn_rival(roster, roster->own);
    if (rival)
        return (struct obstacle){OBSTACLE_TURN, rival->state == SEAT_RUNNING ? *rival : (struct seat){0}};
    const uint64_t claimed = roster->own->slotless ? 0 : slots_claimed(roster);
    if (claimed && is_cautious(roster, now))
        return (struct obstacle){.kind = OBSTACLE_CAUTION};
    return (struct obstacle){.kind = claimed < concurrent ? OBSTACLE_NONE : OBSTACLE_SLOTS};
}

void queue_note_stop(struct roster *roster, int64_t now)
{
    int64_t *stops = roster->file.stops;
    memmove(stops + 1, stops, (ROSTER_STOPS - 1) * sizeof *stops);
    stops[0] = now;
}

uint64_t queue_memory(const struct roster *roster)
{
    uint64_t total = 0;
    ROSTER_EACH(seat, roster)
    total += seat->memory;
    return total;
}

/* Of two equals the later one goes, having less work to lose. */
bool queue_is_largest(const struct roster *roster)
{
    const struct seat *own = roster->own;
    ROSTER_EACH(seat, roster)
    if (is_awake(roster, seat) &&
        (seat->memory > own->memory || (seat->memory == own->memory && seat->ticket > own->ticket)))
        return false;
    return true;
}
