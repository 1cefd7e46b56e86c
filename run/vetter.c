#include "run/vetter.h"

#include "base/file.h"
#include "base/quote.h"
#include "exec/companion.h"
#include "run/host.h"
#include "run/wording.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FACTS_SECONDS = 180, /* On top of the reviewer's own time. */
    ANSWER_MAX_BYTES = 1 << 20,
    PROGRESS_MAX_LINES = 12,
    PROGRESS_LINE_BYTES = 200,
    REASON_BYTES = 400,
};

const char *vetter_program(struct arena *arena, struct error *error)
{
    return companion_find(arena, "safesh-vet", error);
}

uint64_t vetter_seconds(const struct config *config)
{
    return FACTS_SECONDS + config->packages.reviewer.timeout;
}

void vetter_say(struct sink progress, const char *message)
{
    ARENA_SCOPED(arena);
    const char *line = arena_printf(&arena, "safesh: %s\n", quote_visible(&arena, message));
    (void)progress.write(progress.context, line, strlen(line));
}

static struct strings arguments_for(struct arena *arena, const struct vetter *vetter, const char *program)
{
    struct strings argv = {0};
    strings_add(arena, &argv, program);
    char file[PATH_MAX];
    if (file_real_path(vetter->config->file, file)) {
        strings_add(arena, &argv, "--config");
        strings_add(arena, &argv, arena_string(arena, file));
    }
    if (vetter->config->workspace) {
        strings_add(arena, &argv, "--workspace");
        strings_add(arena, &argv, vetter->config->workspace);
    }
    if (vetter->project) {
        strings_add(arena, &argv, "--project");
        strings_add(arena, &argv, vetter->project);
    }
    strings_add(arena, &argv, package_with_range(arena, &vetter->package));
    return argv;
}

/* It starts in `/`, so that no relative name leads to a file that the agent wrote. */
static _Noreturn void become_program(const struct strings *argv, pid_t parent, int out, int err)
{
    const int null = open("/dev/null", O_RDONLY);
    signal(SIGPIPE, SIG_DFL);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && setsid() >= 0 && chdir("/") == 0 &&
        dup2(null, STDIN_FILENO) >= 0 && dup2(out, STDOUT_FILENO) >= 0 && dup2(err, STDERR_FILENO) >= 0) {
        closefrom(STDERR_FILENO + 1);
        execv(argv->items[0], (char *const *)argv->items);
    }
    _exit(EXIT_FAILURE);
}

/* Gives the end to write to, or -1. */
static int open_pipe(int *read_end)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    *read_end = ends[0];
    return ends[1];
}

static bool spawn(struct arena *arena, struct vetter *vetter, struct error *error)
{
    const char *program = vetter_program(arena, error);
    if (!program)
        return false;
    const struct strings argv = arguments_for(arena, vetter, program);
    FD_SCOPED out = open_pipe(&vetter->out_fd);
    FD_SCOPED err = open_pipe(&vetter->err_fd);
    const pid_t parent = getpid();
    vetter->pid = out < 0 || err < 0 ? -1 : fork();
    if (vetter->pid == 0)
        become_program(&argv, parent, out, err);
    return vetter->pid > 0 || fail_errno(error, "cannot start safesh-vet");
}

void vetter_start(struct arena *arena, struct vetter *vetter)
{
    vetter->out_fd = vetter->err_fd = -1;
    vetter->out = vetter->line = (struct text){.arena = arena};
    vetter->deadline_ms = host_milliseconds() + vetter_seconds(vetter->config) * 1000;
    struct error error;
    if (!spawn(arena, vetter, &error))
        vetter->failure = arena_string(arena, error.text);
}

void vetter_watch(const struct vetter *vetter, struct pollfd *events)
{
    events[0] = (struct pollfd){.fd = vetter->out_fd, .events = POLLIN};
    events[1] = (struct pollfd){.fd = vetter->err_fd, .events = POLLIN};
}

static void show_progress(struct vetter *vetter, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length && vetter->lines_shown < PROGRESS_MAX_LINES; i++) {
        if (bytes[i] != '\n' && vetter->line.length < PROGRESS_LINE_BYTES)
            text_add_char(&vetter->line, bytes[i]);
        if (bytes[i] == '\n' && vetter->line.length) {
            vetter_say(vetter->progress, text_string(&vetter->line));
            vetter->lines_shown++;
            vetter->line = (struct text){.arena = vetter->line.arena};
        }
    }
}

/* Closes the stream at its end. */
static size_t read_ready(int *fd, char *bytes, size_t size)
{
    if (poll(&(struct pollfd){.fd = *fd, .events = POLLIN}, 1, 0) <= 0)
        return 0;
    const ssize_t count = TEMP_FAILURE_RETRY(read(*fd, bytes, size));
    if (count <= 0)
        fd_close(fd);
    return count > 0 ? (size_t)count : 0;
}

bool vetter_advance(struct vetter *vetter)
{
    char bytes[16384];
    const size_t answered = read_ready(&vetter->out_fd, bytes, sizeof bytes);
    text_add_bytes(&vetter->out, bytes, answered);
    const size_t said = read_ready(&vetter->err_fd, bytes, sizeof bytes);
    show_progress(vetter, bytes, said);
    if (vetter->out.length > ANSWER_MAX_BYTES)
        vetter->failure = "safesh-vet's answer is too long";
    else if (host_milliseconds() > vetter->deadline_ms)
        vetter->failure = "safesh-vet did not answer in time";
    return vetter->failure || vetter->out_fd < 0;
}

struct review vetter_finish(struct arena *arena, struct vetter *vetter)
{
    fd_close(&vetter->out_fd);
    fd_close(&vetter->err_fd);
    if (vetter->pid > 0) {
        kill(vetter->pid, SIGKILL);
        kill(-vetter->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(vetter->pid, NULL, 0));
    }
    return vetter->failure ? review_undecided(arena, &vetter->package, vetter->failure)
                           : review_of_answer(arena, &vetter->package, text_string(&vetter->out));
}

struct review vetter_run(struct arena *arena, struct vetter *vetter)
{
    vetter_start(arena, vetter);
    while (!vetter_advance(vetter)) {
        struct pollfd events[VETTER_STREAMS];
        vetter_watch(vetter, events);
        poll(events, VETTER_STREAMS, VETTER_TICK_MS);
    }
    return vetter_finish(arena, vetter);
}

struct review review_undecided(struct arena *arena, const struct package *package, const char *cause)
{
    const char *reason = arena_printf(arena, "%s is not reviewed: %s", package_label(arena, package), cause);
    return (struct review){.package = *package, .finding = {DECISION_ASK, "package.uncertain", reason}};
}

static bool read_finding(const cJSON *answer, struct finding *finding)
{
    *finding = (struct finding){.code = json_string(answer, "code", ""),
                                .reason = json_string(answer, "reason", NULL)};
    for (; finding->decision <= DECISION_ALLOW; finding->decision++)
        if (equals(json_string(answer, "decision", ""), decision_name(finding->decision)))
            return finding->reason && starts_with(finding->code, "package.") &&
                   (finding->decision == DECISION_ALLOW) == equals(finding->code, "package.approved");
    return false;
}

struct review review_of_answer(struct arena *arena, const struct package *package, const char *answer)
{
    struct error damage;
    struct review review = {.package = *package,
                            .answer = json_parse_object(arena, answer, strlen(answer), &damage)};
    const char *label = package_label(arena, package), *version = json_string(review.answer, "version", "");
    review.version = package_is_version(version) ? version : NULL;
    review.use = json_string(review.answer, "use", NULL);
    if (!read_finding(review.answer, &review.finding) ||
        !equals(json_string(review.answer, "package", ""), label) ||
        (review.finding.decision == DECISION_ALLOW && !review.version))
        return review_undecided(arena, package, "safesh-vet gave no verdict");
    const char *reason =
        wording_shorten(arena, review.finding.reason, strlen(review.finding.reason), REASON_BYTES);
    review.finding.reason =
        strstr(reason, package->name) ? reason : arena_printf(arena, "%s: %s", label, reason);
    return review;
}

void review_describe(const struct review *review, cJSON *object)
{
    ARENA_SCOPED(arena);
    json_add_string(object, "package", package_label(&arena, &review->package));
    json_add_string(object, "version", review->version);
    json_add_string(object, "decision", decision_name(review->finding.decision));
    json_add_string(object, "code", review->finding.code);
    json_add_string(object, "reason", review->finding.reason);
}
