/* Each topic of a workspace has a file of texts that wait to be sent, and a lock file whose mtime is the time
 * of the last message. Whoever holds that lock sleeps out the interval, and then sends one message for all
 * that has gathered. So the rate is bounded, and yet the last event is never dropped. */
#include "run/notify.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/quote.h"
#include "base/wait_status.h"
#include "run/output/messages.h"
#include "store/state.h"
#include "view/user_command.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

enum { SUBJECT_BYTES = 160, WAITING_MAX_BYTES = 16 << 20, JOURNAL_INTERVAL = 6 * 60 * 60 };

struct notice {
    const struct session *session;
    const char *topic, *text;
    uint64_t interval; /* Seconds. */
    bool gathers;      /* Otherwise a repeat within the interval is dropped. */
};

static const char *file_of(struct arena *arena, const struct notice *notice, const char *suffix)
{
    return arena_printf(arena, "%s/" NOTIFY_FOLDER "/%s.%s", notice->session->view.state, notice->topic,
                        suffix);
}

static uint64_t seconds_to_wait(int sent, uint64_t interval)
{
    struct stat status;
    const time_t now = time(NULL);
    if (fstat(sent, &status) != 0 || !status.st_size || status.st_mtime > now ||
        clock_has_passed(status.st_mtime, interval))
        return 0;
    return interval - (uint64_t)(now - status.st_mtime);
}

/* A failure is kept for the report, since nobody is there to read it now. */
static void send_texts(struct arena *arena, const struct notice *notice, const struct strings *texts)
{
    const struct config *config = &notice->session->config;
    const char *more =
        texts->count > 1 ? arena_printf(arena, " And %zu more: see safesh report.", texts->count - 1) : "";
    const char *failure = path_join(arena, notice->session->view.state, NOTIFY_FAILURE);
    struct text answer = {.arena = arena};
    struct error error, ignored;
    if (user_command_run(
            config, (struct user_command){"notify", &config->notify.command, config->notify.timeout},
            arena_printf(arena, "%s%s\n", texts->items[texts->count - 1], more), &answer, &error))
        unlink(failure);
    else
        (void)!file_replace(failure, error.text, strlen(error.text), &ignored);
}

/* The role of sender is taken and given up under the lock of the waiting texts, so none is left behind. */
static void deliver(void *context)
{
    ARENA_SCOPED(arena);
    const struct notice *notice = context;
    const char *line = arena_printf(&arena, "%s\n", notice->text);
    struct error error;
    FD_SCOPED waiting = state_open_locked(file_of(&arena, notice, "waiting"), O_APPEND, &error);
    FD_SCOPED sent = open(file_of(&arena, notice, "sent"), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (waiting < 0 || sent < 0)
        return;
    const uint64_t seconds = seconds_to_wait(sent, notice->interval);
    if (seconds && !notice->gathers)
        return;
    /* On a full disk it is sent alone. */
    struct text texts = {.arena = &arena};
    if (!fd_write_all(waiting, line, strlen(line)))
        text_add(&texts, line);
    if (flock(sent, LOCK_EX | LOCK_NB) != 0)
        return;
    if (seconds) {
        flock(waiting, LOCK_UN);
        sleep((unsigned)seconds);
        flock(waiting, LOCK_EX);
    }
    struct stat status;
    if (fstat(waiting, &status) != 0 || !status.st_nlink || lseek(waiting, 0, SEEK_SET) != 0 ||
        !fd_read_all(waiting, WAITING_MAX_BYTES, &texts) || ftruncate(waiting, 0) != 0 ||
        ftruncate(sent, 1) != 0 || futimens(sent, NULL) != 0)
        return;
    fd_close(&sent);
    fd_close(&waiting);
    const struct strings lines = strings_split(&arena, text_string(&texts), "\n");
    if (lines.count)
        send_texts(&arena, notice, &lines);
}

/* By two forks, so that nobody waits for the sender. It keeps none of the caller's pipes open. */
static void post(struct arena *arena, const struct run *run, struct notice notice)
{
    const char *name = path_name(run->session->view.workspace);
    notice.session = run->session;
    notice.text = quote_visible(arena, arena_printf(arena, "safesh in %s: %s", name, notice.text));
    const pid_t child = fork();
    if (child == 0) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        closefrom(STDIN_FILENO);
        _exit(open("/dev/null", O_RDWR) != STDIN_FILENO || dup(STDIN_FILENO) < 0 || dup(STDIN_FILENO) < 0 ||
              chdir("/") != 0 || setsid() < 0 || fork() != 0 || !memory_guard(deliver, &notice));
    }
    if (child > 0)
        status_await(child);
}

static const char *shorten(struct arena *arena, const struct run *run, const char *text, size_t length)
{
    text = secrets_mask(run->secrets, arena, arena_copy(arena, text, length));
    return message_shorten(arena, text, strlen(text), SUBJECT_BYTES);
}

void notify_of_run(const struct run *run)
{
    const struct config *config = &run->session->config;
    if (!config->notify.command.count || run->by_user)
        return;
    ARENA_SCOPED(arena);
    if (!run->held && !run->lost.what && !run->changes.met_full_journal)
        return;
    const char *command = run->label
                              ? shorten(&arena, run, run->label, strlen(run->label))
                              : shorten(&arena, run, run->request->command, run->request->command_length);
    if (run->held && !run->held_before)
        post(
            &arena, run,
            (struct notice){.topic = "held",
                            .interval = config->notify.interval,
                            .gathers = true,
                            .text = arena_printf(&arena, "`%s` waits for you; `safesh approve %s` allows it.",
                                                 command, run->id)});
    if (run->lost.what)
        post(&arena, run,
             (struct notice){.topic = "lost",
                             .interval = config->notify.interval,
                             .gathers = true,
                             .text = arena_printf(
                                 &arena, "`%s` %s; `safesh undo %s` brings that back.", command,
                                 shorten(&arena, run, run->lost.what, strlen(run->lost.what)), run->id)});
    if (run->changes.met_full_journal)
        post(&arena, run,
             (struct notice){
                 .topic = "journal",
                 .interval = JOURNAL_INTERVAL,
                 .text = "the journal is full, so changes are refused; `safesh report` has the remedy."});
}
