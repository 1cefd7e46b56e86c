#include "cli/cli.h"

#include "run/output/messages.h"

#include <fcntl.h>
#include <stdio.h>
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
