#include "cli/cli.h"

#include "base/file.h"
#include "run/output/messages.h"
#include "view/gitdir.h"
#include "view/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void cli_say(const char *message)
{
    ARENA_SCOPED(arena);
    fputs(message_line(&arena, message), stderr);
}

void cli_say_all(const struct strings *messages)
{
    VEC_EACH (message, messages)
        cli_say(*message);
}

int cli_fail(const char *format, ...)
{
    ARENA_SCOPED(arena);
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&arena, format, arguments);
    va_end(arguments);
    cli_say(message);
    return STATUS_BROKEN;
}

bool cli_fill_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) != fd)
            return false;
    return true;
}

bool cli_read_call(struct arena *arena, const struct options *options, struct call_input *input,
                   struct error *error)
{
    enum { STEPS_MAX_MIB = 16 };
    *input = (struct call_input){.request = options->request};
    if (!options->steps)
        return true;
    struct text text = {.arena = arena};
    struct error cause;
    const bool is_stdin = equals(options->steps, "-");
    /* Not file_read, which would not wait for the writer of a pipe such as `<(...)`. */
    FD_SCOPED fd = is_stdin ? dup(STDIN_FILENO) : open(options->steps, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    if (fd < 0 || !fd_read_all(fd, STEPS_MAX_MIB << 20, &text))
        return errno == EFBIG ? fail(error, "--steps: the list is over %d MiB", STEPS_MAX_MIB)
                              : fail_errno(error, "--steps: cannot read %s",
                                           is_stdin ? "standard input" : options->steps);
    return call_input_from_text(arena, &text, input, &cause) || fail(error, "--steps: %s", cause.text);
}

bool cli_has_colour(void)
{
    const char *no_colour = getenv("NO_COLOR"), *term = getenv("TERM");
    return !(no_colour && *no_colour) && !(term && equals(term, "dumb")) && isatty(STDOUT_FILENO);
}

const char *cli_client_workspace(struct arena *arena, const char *option, const char *cwd)
{
    const char *named = workspace_named(option), *variable = getenv("CLAUDE_PROJECT_DIR");
    const char *project = variable && *variable ? variable : NULL;
    char real[PATH_MAX];
    if (named || (!project && !cwd))
        return named;
    const char *work_tree = file_real_path(project ? project : cwd, real)
                                ? gitdir_work_tree(arena, arena_string(arena, real))
                                : NULL;
    return work_tree ? work_tree : project;
}
