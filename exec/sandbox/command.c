#include "exec/sandbox/command.h"

#include "base/memfile.h"
#include "base/quote.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STATUS_FAILED = 1, STATUS_CANNOT_RUN = 126, STATUS_NO_PROGRAM = 127 };

static int complain(struct arena *arena, int status, const char *subject, const char *problem)
{
    dprintf(STDERR_FILENO, "safesh: %s: %s\n", quote_visible(arena, subject), problem);
    return status;
}

static int open_source(struct arena *arena, const struct plan_redirection *redirection)
{
    const char *text = redirection->text;
    switch (redirection->kind) {
    case REDIRECT_READ:
        return open(text, O_RDONLY | O_CLOEXEC);
    case REDIRECT_WRITE:
        return open(text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    case REDIRECT_APPEND:
        return open(text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    case REDIRECT_COPY:
        return redirection->source_fd;
    case REDIRECT_STRING:
        return memfile_open(arena_printf(arena, "%s\n", text), strlen(text) + 1);
    }
    errno = EINVAL;
    return -1;
}

static int explain_failed_exec(struct arena *arena, const char *program)
{
    const bool is_path = strchr(program, '/');
    if (errno == E2BIG)
        return complain(arena, STATUS_CANNOT_RUN, program,
                        "too many arguments for one program; name a folder, or use find with -exec");
    if (errno == EACCES && is_path && access(program, R_OK) == 0)
        return complain(arena, STATUS_CANNOT_RUN, program,
                        "not an executable file; use chmod +x, or give it to its interpreter");
    if (errno != ENOENT && errno != ENOTDIR)
        return complain(arena, STATUS_CANNOT_RUN, program, strerror(errno));
    if (is_path && access(program, F_OK) == 0)
        return complain(arena, STATUS_NO_PROGRAM, program,
                        "its interpreter is missing; check the #! line, also for a CRLF ending");
    return complain(arena, STATUS_NO_PROGRAM, program, "no such program");
}

int command_become(struct arena *arena, const struct launch_spec *spec)
{
    if (chdir(spec->cwd) != 0)
        return complain(arena, STATUS_FAILED, spec->cwd,
                        errno == ENOENT || errno == ENOTDIR ? "no such folder" : strerror(errno));
    VEC_EACH (redirection, &spec->redirections) {
        const int source = open_source(arena, redirection);
        if (source < 0 || dup2(source, redirection->fd) < 0)
            return complain(arena, STATUS_FAILED, redirection->text, strerror(errno));
    }
    /* execvp searches the command's own PATH, and gives a script with no #! line to sh. */
    execvp(spec->argv.items[0], (char *const *)spec->argv.items);
    return explain_failed_exec(arena, spec->argv.items[0]);
}
