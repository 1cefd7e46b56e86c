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

static struct queue_entry entry_for(struct arena *arena, const struct run *run)
{
    const struct request *request = run->request;
    struct queue_entry entry = {.state = QUEUE_ENTRY_WAITING,
                                .slotless = request->background || run->verdict.builtin.name};
    if (!takes_turn(&run->verdict))
        return entry;
    entry.turn = stable_hash(run->session->view.state) | 1;
    snprintf(entry.id, sizeof entry.id, "%s", run->id ? run->id : "");
    const char *command =
        secrets_mask(run->secrets, arena, arena_copy(arena, request->command, request->command_length));
    snprintf(entry.command, sizeof entry.command, "%s",
             message_shorten(arena, command, strlen(command), sizeof entry.command - 12));
    return entry;
}

static const char *describe_turn(struct arena *arena, const struct queue_entry *holder)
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
    case OBSTACLE_THROTTLE:
        return arena_printf(arena,
                            "the other commands to end: after %d limit stops, commands run one at a time for "
                            "%d minutes",
                            QUEUE_FILE_STOPS, QUEUE_THROTTLE_SECONDS / 60);
    default:
        return "a place in the queue, which is full or held by a suspended safesh";
    }
}

/* Takes an entry if it has none, and starts if it may. */
static bool try_to_start(struct queue_ticket *ticket, const struct queue_entry *entry,
                         struct obstacle *obstacle)
{
    struct queue_file *queue_file = ticket->queue_file;
    if (!queue_file_begin(queue_file) || (!queue_file->own && !queue_file_add(queue_file, *entry)))
        return errno == EAGAIN || errno == EUSERS;
    queue_file->own->seen_ms = clock_monotonic_ms();
    *obstacle = queue_obstacle(queue_file, ticket->limits->concurrent, time(NULL));
    if (obstacle->kind == OBSTACLE_NONE)
        queue_file->own->state = QUEUE_ENTRY_RUNNING;
    return queue_file_commit(queue_file);
}

/* A signal ends safesh, and so the wait. A job's supervisor, though, keeps SIGTERM blocked. */
static bool is_told_to_stop(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGTERM) == 1;
}

static bool wait_to_start(struct arena *arena, const struct run *run, struct queue_ticket *ticket)
{
    const struct limits *limits = ticket->limits;
    const struct queue_entry entry = entry_for(arena, run);
    const uint64_t start = clock_monotonic_ms();
    struct obstacle obstacle = {0};
    bool said = false;
    while (try_to_start(ticket, &entry, &obstacle)) {
        if (obstacle.kind == OBSTACLE_NONE)
            return true;
        const uint64_t waited = clock_monotonic_ms() - start;
        if (waited >= limits->queue_timeout * 1000) {
            ticket->refusal = arena_printf(arena,
                                           "nothing ran: it waited %" PRIu64
                                           " s (limits.queue_timeout) for %s; send it again later",
                                           limits->queue_timeout, describe(arena, &obstacle, limits));
            return true;
        }
        if (is_told_to_stop()) {
            ticket->refusal = "nothing ran: it was stopped while it waited";
            return true;
        }
        if (!said && waited >= SAY_AFTER_MS) {
            message_say(run->err, arena_printf(arena, "waiting for %s", describe(arena, &obstacle, limits)));
            said = true;
        }
        ticket->waited = true;
        poll(NULL, 0, (int)MIN(SHORTEST_NAP_MS + waited / 16, LONGEST_NAP_MS));
    }
    return false;
}

bool queue_enter(struct arena *arena, const struct run *run, struct queue_ticket *ticket, struct error *error)
{
    const struct config *config = &run->session->config;
    if (run->verdict.builtin.name && !takes_turn(&run->verdict))
        return true;
    ticket->limits = &config->limits;
    ticket->queue_file = ARENA_NEW(arena, struct queue_file);
    const bool worked = queue_file_open(ticket->queue_file, config->state_folder, error) &&
                        (wait_to_start(arena, run, ticket) ||
                         fail_errno(error, "cannot use the queue in %s", config->state_folder));
    if (!worked || ticket->refusal)
        queue_leave(ticket);
    return worked;
}

/* The command is admitted already, so a busy or failing queue file only delays what the others learn. */
static void publish(struct queue_file *queue_file, bool with_stop)
{
    if (!queue_file_begin(queue_file))
        return;
    if (with_stop)
        queue_note_stop(queue_file, time(NULL));
    (void)!queue_file_commit(queue_file);
}

void queue_name(struct queue_ticket *ticket, const char *id)
{
    struct queue_entry *own = ticket->queue_file ? ticket->queue_file->own : NULL;
    if (!own || !own->turn)
        return;
    snprintf(own->id, sizeof own->id, "%s", id);
    publish(ticket->queue_file, false);
}

/* The largest takes its memory off the queue file as it decides to stop, so that no second one follows it. */
static bool check_memory(void *context, uint64_t memory, struct stop *stop)
{
    struct queue_ticket *ticket = context;
    struct queue_file *queue_file = ticket->queue_file;
    if (!queue_file_begin(queue_file))
        return true;
    queue_file->own->seen_ms = clock_monotonic_ms();
    queue_file->own->memory = memory;
    const uint64_t total = queue_memory(queue_file), limit = ticket->limits->memory_total;
    const bool must_stop = total > limit && queue_is_largest(queue_file);
    if (must_stop) {
        queue_file->own->memory = 0;
        stop->code = "limit.memory_total";
        snprintf(stop->reason, sizeof stop->reason,
                 "all commands together reached %" PRIu64 " MiB of memory, over limits.memory_total (%" PRIu64
                 " MiB), and this was the largest, with %" PRIu64 " MiB; run fewer at once",
                 howmany(total, MEBIBYTE), limit / MEBIBYTE, howmany(memory, MEBIBYTE));
    }
    (void)!queue_file_commit(queue_file);
    return !must_stop;
}

struct memory_callback queue_memory_callback(struct queue_ticket *ticket)
{
    return (struct memory_callback){check_memory, ticket};
}

/* Running out of time or printing much says nothing of the machine's state. */
static bool strained_machine(const char *code)
{
    return code && !equals(code, "limit.timeout") && !equals(code, "limit.output");
}

void queue_settle(struct queue_ticket *ticket, const struct outcome *outcome)
{
    struct queue_entry *own = ticket->queue_file->own;
    const bool strained = strained_machine(outcome->limit_code);
    if (!own->memory && !strained)
        return;
    own->memory = 0;
    publish(ticket->queue_file, strained);
}

void queue_leave(struct queue_ticket *ticket)
{
    if (ticket->queue_file)
        queue_file_close(ticket->queue_file);
    ticket->queue_file = NULL;
}
