#include "vet/reviewer_command.h"

#include "base/file.h"
#include "base/memfile.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "base/wait_status.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ANSWER_MAX_BYTES = 1 << 20 };

static const char *real(struct arena *arena, const char *path)
{
    char *resolved = realpath(path, NULL);
    arena_defer(arena, free, resolved);
    return resolved ? resolved : path;
}

/* Each folder on the way is resolved too, since a symlink that the agent can replace may lead out again. */
static bool agent_can_change(struct arena *arena, const struct config *config, const char *path)
{
    struct strings writable = {0};
    strings_extend(arena, &writable, &config->paths.write);
    if (config->workspace)
        strings_add(arena, &writable, config->workspace);
    for (; path[0] == '/' && path[1]; path = path_parent(arena, path))
        VEC_EACH (folder, &writable)
            if (path_within(real(arena, path), real(arena, *folder)))
                return true;
    return false;
}

/* Not the caller's PATH, which often leads into a project. An interpreter may lie beside its script. */
static struct strings search_path(struct arena *arena, const struct config *config)
{
    const char *program = config->packages.reviewer.command.items[0];
    struct strings usual =
        strings_split(arena, "/usr/local/bin /usr/bin /bin /run/current-system/sw/bin", " ");
    strings_add(arena, &usual, path_join(arena, config->home, ".local/bin"));
    struct strings folders = {0};
    if (*program == '/')
        strings_add(arena, &folders, path_parent(arena, program));
    VEC_EACH (folder, &usual)
        if (!agent_can_change(arena, config, *folder))
            strings_add(arena, &folders, *folder);
    return folders;
}

static const char *find_program(struct arena *arena, const struct strings *folders, const char *name)
{
    VEC_EACH (folder, folders) {
        const char *path = path_join(arena, *folder, name);
        if (access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

/* Such as PYTHONPATH or NODE_OPTIONS, which would load the agent's code. */
static bool leads_to_agent(struct arena *arena, const struct config *config, const char *text)
{
    const struct strings parts = strings_split(arena, text, "=: ");
    VEC_EACH (part, &parts)
        if (agent_can_change(arena, config, *part))
            return true;
    return agent_can_change(arena, config, strchrnul(text, '/'));
}

static struct strings environment_for(struct arena *arena, const struct config *config,
                                      const struct strings *folders)
{
    struct strings variables = {0};
    strings_add(arena, &variables, arena_printf(arena, "PATH=%s", strings_join(arena, folders, ":")));
    for (char **variable = environ; *variable; variable++)
        if (!starts_with(*variable, "PATH=") && !leads_to_agent(arena, config, *variable))
            strings_add(arena, &variables, *variable);
    return variables;
}

/* Reads until the program has ended and the pipe is empty. Something that it started may hold the pipe open.
 */
static bool collect(pid_t pid, int output, uint64_t seconds, struct text *answer, struct error *error)
{
    FD_SCOPED timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    FD_SCOPED ended = pidfd_open(pid, 0);
    if (ended < 0 ||
        timerfd_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = (time_t)seconds}, NULL) != 0)
        return fail_errno(error, "cannot watch its command");
    struct pollfd events[] = {{timer, POLLIN, 0}, {ended, POLLIN, 0}, {output, POLLIN, 0}};
    while (answer->length <= ANSWER_MAX_BYTES) {
        if (TEMP_FAILURE_RETRY(poll(events, COUNT_OF(events), -1)) < 0 || events[0].revents)
            return fail(error, "its command outran packages.reviewer.timeout");
        if (!events[2].revents)
            return true;
        char bytes[16384];
        const ssize_t count = read(output, bytes, sizeof bytes);
        if (count < 0)
            return fail_errno(error, "cannot read from its command");
        if (count == 0)
            events[2].fd = -1;
        text_add_bytes(answer, bytes, (size_t)count);
    }
    return fail(error, "its command printed over %d MiB", ANSWER_MAX_BYTES >> 20);
}

static bool finish(pid_t pid, int output, uint64_t seconds, struct text *answer, struct error *error)
{
    const bool whole = collect(pid, output, seconds, answer, error);
    int status;
    if (!subprocess_end(pid, &status))
        return fail_errno(error, "cannot wait for its command");
    if (whole && status != 0)
        return fail(error, "its command ended with status %d", status_of_wait(status));
    return whole &&
           (strlen(text_string(answer)) == answer->length || fail(error, "its command printed a NUL byte"));
}

static bool is_beyond_agent(struct arena *arena, const struct config *config, const char *program)
{
    VEC_EACH (word, &config->packages.reviewer.command)
        if (leads_to_agent(arena, config, *word))
            return false;
    return !agent_can_change(arena, config, program);
}

bool reviewer_command_ask(const struct config *config, const char *prompt, struct text *answer,
                          struct error *error)
{
    ARENA_SCOPED(arena);
    const struct reviewer_settings *settings = &config->packages.reviewer;
    const struct strings folders = search_path(&arena, config);
    const char *program = find_program(&arena, &folders, settings->command.items[0]);
    if (!program)
        return fail(error, "cannot find %s; give packages.reviewer.command a program's absolute path",
                    settings->command.items[0]);
    if (!is_beyond_agent(&arena, config, program))
        return fail(error,
                    "its command uses a file that commands can change; move that out of the workspace");
    const struct strings environment = environment_for(&arena, config, &folders);
    FD_SCOPED input = memfile_open(prompt, strlen(prompt));
    int ends[2];
    if (input < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, "cannot start its command");
    FD_SCOPED output = ends[0];
    /* Its standard error is dropped, since it may show a key. */
    const pid_t pid = subprocess_start(program, settings->command.items, environment.items,
                                       (struct subprocess_streams){input, ends[1], -1});
    fd_close(&ends[1]);
    return pid < 0 ? fail_errno(error, "cannot start its command")
                   : finish(pid, output, settings->timeout, answer, error);
}
