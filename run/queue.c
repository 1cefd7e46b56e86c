#include "run/queue.h"

#include "base/clock.h"
#include "base/quote.h"
#include "run/builtins/builtin.h"
#include "run/output/messages.h"
#include "store/queue.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

enum { SAY_AFTER_MS = 2000, SHORTEST_NAP_MS = 2, LONGEST_NAP_MS = 50, MEBIBYTE = 1 << 20 };

static bool takes_turn(const struct verdict *verdict)
{
    const struct builtin_call *call = &verdict->builtin;
    return call->name ? builtin_changes(call) : verdict->plan.takes_turn;
}

static struct seat seat_for(struct arena *arena, const struct run *run)
{
    const struct request *request = run->request;
    struct seat seat = {.state = SEAT_WAITING, .slotless = request->background || run->verdict.builtin.name};
    if (!takes_turn(&run->verdict))
        return seat;
    seat.turn = stable_hash(run->session->view.state) | 1;
    snprintf(seat.id, sizeof seat.id, "%s", run->id ? run->id : "");
    snprintf(seat.command, sizeof seat.command, "%s",
             wording_shorten(arena, request->command, request->command_length, sizeof seat.command - 12));
    return seat;
}

static const char *describe_turn(struct arena *arena, const struct seat *holder)
{
    const char *id = arena_copy(arena, holder->id, strnlen(holder->id, sizeof holder->id));
    const char *command =
        arena_copy(arena, holder->command, strnlen(holder->command, sizeof holder->command));
    if (!*id)
        return "its turn in this workspace";
    return arena_printf(arena, "its turn in this workspace, which request %s has (%s)",
                        quote_visible(arena, id), quote_visible(arena, command));
}

static const char *describe(struct arena *arena, const struct obstacle *obstacle, const struct limits *limits)
{
    switch (obstacle->kind) {
    case OBSTACLE_TURN:
        return describe_turn(arena, &obstacle->holder);
    case OBSTACLE_SLOTS:
        return arena_printf(arena, "another command to end (limits.concurrent is %" PRIu64 ")",
                            limits->concurrent);
    case OBSTACLE_CAUTION:
        return arena_printf(arena,
                            "the other commands to end: after %d limit stops, commands run one at a time for "
                            "%d minutes",
                            ROSTER_STOPS, QUEUE_CAUTION_SECONDS / 60);
    default:
        return "a place in the queue, which is full or held by a suspended safesh";
    }
}

/* Takes a seat if it has none, and starts if it may. */
static bool try_to_start(struct admission *admission, const struct seat *seat, struct obstacle *obstacle)
{
    struct roster *roster = admission->roster;
    if (!roster_begin(roster) || (!roster->own && !roster_sit(roster, *seat)))
        return errno == EAGAIN || errno == EUSERS;
    roster->own->seen_ms = clock_monotonic_ms();
    *obstacle = queue_obstacle(roster, admission->limits->concurrent, time(NULL));
    if (obstacle->kind == OBSTACLE_NONE)
        roster->own->state = SEAT_RUNNING;
    return roster_commit(roster);
}

/* A signal ends safesh, and so the wait. A job's supervisor, though, keeps SIGTERM blocked. */
static bool is_told_to_stop(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGTERM) == 1;
}

static bool wait_to_start(struct arena *arena, const struct run *run, struct admission *admission)
{
    const struct limits *limits = admission->limits;
    const struct seat seat = seat_for(arena, run);
    const uint64_t start = clock_monotonic_ms();
    struct obstacle obstacle = {0};
    bool said = false;
    while (try_to_start(admission, &seat, &obstacle)) {
        if (obstacle.kind == OBSTACLE_NONE)
            return true;
        const uint64_t waited = clock_monotonic_ms() - start;
        if (waited >= limits->queue_timeout * 1000) {
            admission->refusal = arena_printf(arena,
                                              "nothing ran: it waited %" PRIu64
                                              " s (limits.queue_timeout) for %s; send it again later",
                                              limits->queue_timeout, describe(arena, &obstacle, limits));
            return true;
        }
        if (is_told_to_stop()) {
            admission->refusal = "nothing ran: it was stopped while it waited";
            return true;
        }
        if (!said && waited >= SAY_AFTER_MS) {
            wording_say(run->err, arena_printf(arena, "waiting for %s", describe(arena, &obstacle, limits)));
            said = true;
        }
        admission->waited = true;
        poll(NULL, 0, (int)MIN(SHORTEST_NAP_MS + waited / 16, LONGEST_NAP_MS));
    }
    return false;
}

bool admission_enter(struct arena *arena, const struct run *run, struct admission *admission,
                     struct error *error)
{
    const struct config *config = &run->session->config;
    if (run->verdict.builtin.name && !takes_turn(&run->verdict))
        return true;
    admission->limits = &config->limits;
    admission->roster = ARENA_NEW(arena, struct roster);
    const bool worked = roster_open(admission->roster, config->state_folder, error) &&
                        (wait_to_start(arena, run, admission) ||
                         fail_errno(error, "cannot use the queue in %s", config->state_folder));
    if (!worked || admission->refusal)
        admission_leave(admission);
    return worked;
}

/* The command is admitted already, so a busy or failing roster only delays what the others learn. */
static void publish(struct roster *roster, bool with_stop)
{
    if (!roster_begin(roster))
        return;
    if (with_stop)
        queue_note_stop(roster, time(NULL));
    (void)!roster_commit(roster);
}

void admission_name(struct admission *admission, const char *id)
{
    struct seat *own = admission->roster ? admission->roster->own : NULL;
    if (!own || !own->turn)
        return;
    snprintf(own->id, sizeof own->id, "%s", id);
    publish(admission->roster, false);
}

/* The largest takes its memory off the roster as it decides to stop, so that no second one follows it. */
static bool check_memory(void *context, uint64_t memory, struct stop *stop)
{
    struct admission *admission = context;
    struct roster *roster = admission->roster;
    if (!roster_begin(roster))
        return true;
    roster->own->seen_ms = clock_monotonic_ms();
    roster->own->memory = memory;
    const uint64_t total = queue_memory(roster), limit = admission->limits->memory_total;
    const bool must_stop = total > limit && queue_is_largest(roster);
    if (must_stop) {
        roster->own->memory = 0;
        stop->code = "limit.memory_total";
        snprintf(stop->reason, sizeof stop->reason,
                 "all commands together reached %" PRIu64 " MiB of memory, over limits.memory_total (%" PRIu64
                 " MiB), and this was the largest, with %" PRIu64 " MiB; run fewer at once",
                 howmany(total, MEBIBYTE), limit / MEBIBYTE, howmany(memory, MEBIBYTE));
    }
    (void)!roster_commit(roster);
    return !must_stop;
}

struct overseer admission_overseer(struct admission *admission)
{
    return (struct overseer){check_memory, admission};
}

/* Running out of time or printing much says nothing of the machine's state. */
static bool strained_machine(const char *code)
{
    return code && !equals(code, "limit.timeout") && !equals(code, "limit.output");
}

void admission_settle(struct admission *admission, const struct outcome *outcome)
{
    struct seat *own = admission->roster->own;
    const bool strained = strained_machine(outcome->limit_code);
    if (!own->memory && !strained)
        return;
    own->memory = 0;
    publish(admission->roster, strained);
}

void admission_leave(struct admission *admission)
{
    if (admission->roster)
        roster_close(admission->roster);
    admission->roster = NULL;
}
