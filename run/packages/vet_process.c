#include "run/packages/vet_process.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/subprocess.h"
#include "exec/host/libexec.h"
#include "run/output/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum {
    ANSWER_MAX_BYTES = 1 << 20,
    REASON_BYTES = 400,
    PROGRESS_MAX_LINES = 12,
    PROGRESS_LINE_BYTES = 200,
};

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

struct review review_of_answer(struct arena *arena, const struct vet_process *process, const char *answer)
{
    const struct package *package = &process->package;
    struct error damage;
    struct review review = {.package = *package,
                            .answer = json_parse_object(arena, answer, strlen(answer), &damage)};
    const char *label = package_label(arena, package), *version = json_string(review.answer, "version", "");
    review.version = package_is_version(version) ? version : NULL;
    review.use = json_string(review.answer, "use", NULL);
    if (!read_finding(review.answer, &review.finding) ||
        !equals(json_string(review.answer, "package", ""), label) ||
        (review.finding.decision == DECISION_ALLOW && !review.version && !process->name_only))
        return review_undecided(arena, package, "safesh-vet gave no verdict");
    const char *reason =
        message_shorten(arena, review.finding.reason, strlen(review.finding.reason), REASON_BYTES);
    review.finding.reason = strstr(reason, label) ? reason : arena_printf(arena, "%s: %s", label, reason);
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

const char *vet_process_program(struct arena *arena, struct error *error)
{
    return libexec_find(arena, "safesh-vet", error);
}

uint64_t vet_process_seconds(const struct config *config)
{
    return VET_FACTS_SECONDS + config->packages.reviewer.timeout;
}

struct strings vet_process_argv(struct arena *arena, const struct config *config, struct error *error)
{
    struct strings argv = {0};
    const char *program = vet_process_program(arena, error);
    if (!program)
        return argv;
    strings_add(arena, &argv, program);
    char file[PATH_MAX];
    if (file_real_path(config->file, file)) {
        strings_add(arena, &argv, "--config");
        strings_add(arena, &argv, arena_string(arena, file));
    }
    if (config->workspace) {
        strings_add(arena, &argv, "--workspace");
        strings_add(arena, &argv, config->workspace);
    }
    return argv;
}

static struct strings arguments_for(struct arena *arena, const struct vet_process *process,
                                    struct error *error)
{
    struct strings argv = vet_process_argv(arena, process->config, error);
    if (!argv.count)
        return argv;
    if (process->name_only)
        strings_add(arena, &argv, "--name");
    if (process->project) {
        strings_add(arena, &argv, "--project");
        strings_add(arena, &argv, process->project);
    }
    strings_add(arena, &argv, package_with_range(arena, &process->package));
    return argv;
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

static bool spawn(struct arena *arena, struct vet_process *process, struct error *error)
{
    const struct strings argv = arguments_for(arena, process, error);
    if (!argv.count)
        return false;
    FD_SCOPED out = open_pipe(&process->out_fd);
    FD_SCOPED err = open_pipe(&process->err_fd);
    process->pid = out < 0 || err < 0
                       ? -1
                       : subprocess_start(argv.items[0], argv.items, (const char *const *)environ,
                                          (struct subprocess_streams){-1, out, err});
    return process->pid > 0 || fail_errno(error, "cannot start safesh-vet");
}

void vet_process_start(struct arena *arena, struct vet_process *process)
{
    process->out_fd = process->err_fd = -1;
    process->out = process->line = (struct text){.arena = arena};
    process->deadline_ms = clock_monotonic_ms() + vet_process_seconds(process->config) * 1000;
    struct error error;
    if (!spawn(arena, process, &error))
        process->failure = arena_string(arena, error.text);
}

void vet_process_watch(const struct vet_process *process, struct pollfd *events)
{
    events[0] = (struct pollfd){.fd = process->out_fd, .events = POLLIN};
    events[1] = (struct pollfd){.fd = process->err_fd, .events = POLLIN};
}

static void show_progress(struct vet_process *process, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length && process->lines_shown < PROGRESS_MAX_LINES; i++) {
        if (bytes[i] != '\n' && process->line.length < PROGRESS_LINE_BYTES)
            text_add_char(&process->line, bytes[i]);
        if (bytes[i] == '\n' && process->line.length) {
            message_say(process->progress, text_string(&process->line));
            process->lines_shown++;
            process->line = (struct text){.arena = process->line.arena};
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

bool vet_process_advance(struct vet_process *process)
{
    char bytes[16384];
    const size_t answered = read_ready(&process->out_fd, bytes, sizeof bytes);
    text_add_bytes(&process->out, bytes, answered);
    const size_t said = read_ready(&process->err_fd, bytes, sizeof bytes);
    show_progress(process, bytes, said);
    if (process->out.length > ANSWER_MAX_BYTES)
        process->failure = "safesh-vet's answer is too long";
    else if (clock_monotonic_ms() > process->deadline_ms)
        process->failure = "safesh-vet did not answer in time";
    return process->failure || process->out_fd < 0;
}

struct review vet_process_finish(struct arena *arena, struct vet_process *process)
{
    fd_close(&process->out_fd);
    fd_close(&process->err_fd);
    if (process->pid > 0)
        subprocess_end(process->pid, NULL);
    return process->failure ? review_undecided(arena, &process->package, process->failure)
                            : review_of_answer(arena, process, text_string(&process->out));
}

struct review vet_process_run(struct arena *arena, struct vet_process *process)
{
    vet_process_start(arena, process);
    while (!vet_process_advance(process)) {
        struct pollfd events[VET_PROCESS_STREAMS];
        vet_process_watch(process, events);
        poll(events, VET_PROCESS_STREAMS, VET_PROCESS_TICK_MS);
    }
    return vet_process_finish(arena, process);
}
