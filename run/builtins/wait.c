/* run/builtins/wait.c: `safesh wait`, for a job's end, its port or a line of its output. */
#include "base/clock.h"
#include "base/file.h"
#include "base/wait_status.h"
#include "config/quantity.h"
#include "exec/netns/client.h"
#include "run/builtins/builtin.h"
#include "store/jobs.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum { LOOK_MS = 50, SHOWN_LINES = 20, STATUS_TIMED_OUT = 124 };

enum wait_end { WAIT_GOING_ON, WAIT_ENDED, WAIT_PORT, WAIT_MATCH, WAIT_TIMEOUT, WAIT_INTERRUPTED };

struct waiter {
    const struct reply *reply;
    const char *id;
    struct loopback loopback;
    uint64_t port;
    uint64_t seconds, deadline_ms; /* No deadline if `seconds` is 0. */
};

static bool has_printed(const struct waiter *waiter, const char *text)
{
    ARENA_SCOPED(arena);
    struct text output = {.arena = &arena};
    struct error unread; /* Reported with the job's state, at the end. */
    return jobs_read_output(waiter->reply->session->view.state, waiter->id, &output, &(bool){false},
                            &unread) &&
           memmem(text_string(&output), output.length, text, strlen(text));
}

/* A caller that blocks SIGTERM, so that an undo is never cut short, still wants it to end a wait. */
static bool is_interrupted(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGTERM);
}

/* A job that has ended has printed all that it will, and whatever answers on the port is not the job. */
static enum wait_end look(const struct waiter *waiter, bool ended)
{
    const struct builtin_call *call = waiter->reply->call;
    if (call->match && has_printed(waiter, call->match))
        return WAIT_MATCH;
    if (ended)
        return WAIT_ENDED;
    if (call->port && loopback_answers(&waiter->loopback, (uint16_t)waiter->port))
        return WAIT_PORT;
    if (is_interrupted())
        return WAIT_INTERRUPTED;
    return waiter->seconds && clock_monotonic_ms() >= waiter->deadline_ms ? WAIT_TIMEOUT : WAIT_GOING_ON;
}

/* A supervisor in a pid namespace that cannot be seen from here has no pidfd: only its lock tells. */
static bool has_ended(const struct waiter *waiter, int pause_ms)
{
    FD_SCOPED supervisor = jobs_open_supervisor(waiter->reply->session->view.state, waiter->id);
    return (supervisor < 0 && errno == ESRCH) || pidfd_await(supervisor, pause_ms);
}

static bool await(struct waiter *waiter, enum wait_end *end, struct error *error)
{
    const struct reply *reply = waiter->reply;
    if (reply->call->port && !has_ended(waiter, 0)) {
        waiter->loopback = loopback_join(reply->arena, &(struct config){0}, &reply->session->view);
        if (waiter->loopback.trouble)
            return fail(error, "the job's ports cannot be reached (%s); use --match",
                        waiter->loopback.trouble);
    }
    for (int pause_ms = 0; !*end; pause_ms = LOOK_MS)
        *end = look(waiter, has_ended(waiter, pause_ms));
    loopback_leave(&waiter->loopback);
    return true;
}

/* A job that ends before what was awaited has failed at that, whatever its own status. */
static int conclude(const struct waiter *waiter, enum wait_end end, const cJSON *job)
{
    const struct reply *reply = waiter->reply;
    if (end == WAIT_PORT || end == WAIT_MATCH)
        return 0;
    if (end == WAIT_INTERRUPTED)
        return STATUS_SIGNALLED + SIGTERM;
    if (end == WAIT_TIMEOUT) {
        reply_say(reply, "gave up after %" PRIu64 " s; job %s goes on, and can be waited for again",
                  waiter->seconds, waiter->id);
        return STATUS_TIMED_OUT;
    }
    const int status = json_member(job, "exit") ? (int)json_count_of(job, "exit") : STATUS_BROKEN;
    if (!reply->call->port && !reply->call->match)
        return status;
    reply_say(reply, "job %s ended before %s", waiter->id,
              reply->call->port ? "the port answered" : "it printed that");
    return status ? status : 1;
}

/* The agent's call is bounded like any other. The user waits for as long as it takes. */
static uint64_t seconds_for(const struct reply *reply)
{
    const struct limits *limits = &reply->session->config.limits;
    const uint64_t asked = reply->call->timeout;
    return !reply->for_agent ? asked : asked ? MIN(asked, limits->max_timeout) : limits->timeout;
}

/* A list of steps cannot know the id of a job that it starts, so by default it is the newest. */
static bool find_job(const struct reply *reply, struct job *job, struct error *error)
{
    if (reply->call->operands.count)
        return jobs_find(reply, job, error);
    struct jobs jobs = {0};
    if (!jobs_list(reply->arena, reply->session->view.state, &jobs, error))
        return false;
    if (!jobs.count)
        return fail(error, "this workspace has no job to wait for");
    *job = jobs.items[jobs.count - 1];
    return true;
}

int builtin_wait(const struct reply *reply)
{
    static const char *const names[] = {[WAIT_ENDED] = "ended",
                                        [WAIT_PORT] = "port",
                                        [WAIT_MATCH] = "match",
                                        [WAIT_TIMEOUT] = "timeout",
                                        [WAIT_INTERRUPTED] = "interrupted"};
    struct job job;
    struct error error;
    uint64_t port = 0;
    if (reply->call->port &&
        (!quantity_parse(QUANTITY_COUNT, reply->call->port, &port, &error) || port > UINT16_MAX)) {
        reply_say(reply, "--port must be from 1 to %d", UINT16_MAX);
        return STATUS_BROKEN;
    }
    if (!find_job(reply, &job, &error))
        return reply_failure(reply, &error);
    struct waiter waiter = {reply, job.id, LOOPBACK_NONE, port, .seconds = seconds_for(reply)};
    waiter.deadline_ms = clock_monotonic_ms() + waiter.seconds * MS_PER_SECOND;
    enum wait_end end = WAIT_GOING_ON;
    cJSON *record = json_object(reply->arena);
    if (!await(&waiter, &end, &error) || !jobs_describe(reply, job.id, SHOWN_LINES, record, &error))
        return reply_failure(reply, &error);
    json_add_string(record, "until", names[end]);
    if (reply->call->json)
        reply_json(reply, record);
    else
        jobs_print(reply, record, true);
    return conclude(&waiter, end, json_member(record, "job"));
}
