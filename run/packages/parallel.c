#include "run/packages/parallel.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "run/output/messages.h"
#include "store/reviews.h"

#include <errno.h>
#include <sys/stat.h>

enum { REVIEWS_AT_ONCE = 6, SHARED_FOR_MS = 10 * 60 * 1000 };

struct task {
    enum { TASK_NEW, TASK_WAITING, TASK_RUNNING, TASK_DONE } state;
    struct vet_process process;
    const char *subject, *question;
    int claim;
    uint64_t wait_until_ms;
    struct review review;
};

struct parallel {
    struct arena *arena;
    const struct session *session;
    VEC(struct task) tasks;
    size_t running, done;
    uint64_t began_ms; /* Since the epoch. */
};

static uint64_t epoch_milliseconds(void)
{
    return clock_epoch_ns() / NS_PER_MS;
}

/* An answer given under other settings is not shared. */
static const char *settings_stamp(struct arena *arena, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return "none";
    return arena_printf(arena, "%ju %jd %jd.%ld", (uintmax_t)file.st_ino, (intmax_t)file.st_size,
                        (intmax_t)file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
}

static void conclude(struct parallel *parallel, struct task *task, struct review review)
{
    fd_close(&task->claim);
    task->review = review;
    task->state = TASK_DONE;
    parallel->done++;
}

/* An `ask` often comes of a passing fault, so it serves only the calls that waited for it. */
static bool take_shared(struct parallel *parallel, struct task *task)
{
    struct shared_review shared;
    if (!reviews_read(parallel->arena, task->claim, &shared) || !equals(shared.question, task->question) ||
        epoch_milliseconds() - shared.time_ms > SHARED_FOR_MS)
        return false;
    const struct review review = review_of_answer(parallel->arena, &task->process, shared.answer);
    if (review.finding.decision == DECISION_ASK && shared.time_ms <= parallel->began_ms)
        return false;
    conclude(parallel, task, review);
    return true;
}

static void wait_for_other(struct parallel *parallel, struct task *task)
{
    if (task->state == TASK_NEW) {
        task->state = TASK_WAITING;
        task->wait_until_ms = clock_monotonic_ms() + vet_process_seconds(&parallel->session->config) * 1000;
        message_say(task->process.progress,
                    arena_printf(parallel->arena, "waiting for another call's review of %s", task->subject));
    } else if (clock_monotonic_ms() > task->wait_until_ms) {
        conclude(
            parallel, task,
            review_undecided(parallel->arena, &task->process.package, "another call's review did not end"));
    }
}

static void begin(struct parallel *parallel, struct task *task)
{
    struct error error;
    task->claim = reviews_claim(parallel->session->view.state, task->subject, &error);
    if (task->claim < 0 && errno == EWOULDBLOCK) {
        wait_for_other(parallel, task);
    } else if (task->claim < 0) {
        conclude(parallel, task, review_undecided(parallel->arena, &task->process.package, error.text));
    } else if (!take_shared(parallel, task)) {
        vet_process_start(parallel->arena, &task->process);
        task->state = TASK_RUNNING;
        parallel->running++;
    }
}

static void finish(struct parallel *parallel, struct task *task)
{
    const struct review review = vet_process_finish(parallel->arena, &task->process);
    const struct shared_review shared = {task->question, text_string(&task->process.out),
                                         epoch_milliseconds()};
    if (review.answer && !reviews_write(task->claim, &shared))
        message_say(task->process.progress, "the review cannot be saved, so other calls will repeat it");
    parallel->running--;
    conclude(parallel, task, review);
}

/* Moves every task on, and waits briefly if there is nothing more to do. */
static void poll_tasks(struct parallel *parallel)
{
    struct pollfd events[REVIEWS_AT_ONCE * VET_PROCESS_STREAMS];
    nfds_t watched = 0;
    const size_t done_before = parallel->done;
    VEC_EACH (task, &parallel->tasks) {
        if (task->state < TASK_RUNNING && parallel->running < REVIEWS_AT_ONCE)
            begin(parallel, task);
        if (task->state == TASK_RUNNING && vet_process_advance(&task->process))
            finish(parallel, task);
        if (task->state == TASK_RUNNING) {
            vet_process_watch(&task->process, events + watched);
            watched += VET_PROCESS_STREAMS;
        }
    }
    if (parallel->done == done_before)
        poll(events, watched, VET_PROCESS_TICK_MS);
}

struct reviews review_in_parallel(struct arena *arena, const struct session *session,
                                  const struct packages *packages, bool name_only, struct sink progress)
{
    struct parallel parallel = {.arena = arena, .session = session, .began_ms = epoch_milliseconds()};
    const char *stamp =
        arena_printf(arena, "%s, %s", settings_stamp(arena, session->config.file),
                     settings_stamp(arena, path_join(arena, session->view.workspace, ".safesh.yaml")));
    /* Nothing that the agent wrote, since the reviewer is there to be a second opinion. */
    const char *project = arena_printf(arena, "a project named %s", path_name(session->view.workspace));
    VEC_EACH (package, packages) {
        const char *subject =
            arena_printf(arena, "%s%s", name_only ? "the name " : "", package_with_range(arena, package));
        const struct task task = {
            .process = {.config = &session->config,
                        .package = *package,
                        .project = project,
                        .name_only = name_only,
                        .progress = progress},
            .subject = subject,
            .question = arena_printf(arena, "%s %s", subject, stamp),
        };
        VEC_PUSH(arena, &parallel.tasks, task);
    }
    while (parallel.done < parallel.tasks.count)
        poll_tasks(&parallel);
    struct reviews reviews = {0};
    VEC_EACH (task, &parallel.tasks)
        VEC_PUSH(arena, &reviews, task->review);
    return reviews;
}
