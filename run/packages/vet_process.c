#include "run/packages/vet_process.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/subprocess.h"
#include "exec/host/libexec.h"
#include "run/output/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

enum {
    FACTS_SECONDS = 180, /* On top of the reviewer's own time. */
    ANSWER_MAX_BYTES = 1 << 20,
    PROGRESS_MAX_LINES = 12,
    PROGRESS_LINE_BYTES = 200,
};

const char *vetter_program(struct arena *arena, struct error *error)
{
    return companion_find(arena, "safesh-vet", error);
}

uint64_t vetter_seconds(const struct config *config)
{
    return FACTS_SECONDS + config->packages.reviewer.timeout;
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
    vetter->pid = out < 0 || err < 0 ? -1
                                     : subprocess_start(program, argv.items, (const char *const *)environ,
                                                        (struct subprocess_streams){-1, out, err});
    return vetter->pid > 0 || fail_errno(error, "cannot start safesh-vet");
}

void vetter_start(struct arena *arena, struct vetter *vetter)
{
    vetter->out_fd = vetter->err_fd = -1;
    vetter->out = vetter->line = (struct text){.arena = arena};
    vetter->deadline_ms = clock_monotonic_ms() + vetter_seconds(vetter->config) * 1000;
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
            wording_say(vetter->progress, text_string(&vetter->line));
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
    else if (clock_monotonic_ms() > vetter->deadline_ms)
        vetter->failure = "safesh-vet did not answer in time";
    return vetter->failure || vetter->out_fd < 0;
}

struct review vetter_finish(struct arena *arena, struct vetter *vetter)
{
    fd_close(&vetter->out_fd);
    fd_close(&vetter->err_fd);
    if (vetter->pid > 0)
        subprocess_end(vetter->pid, NULL);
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
