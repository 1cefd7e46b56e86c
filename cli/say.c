/* cli/say.c: safesh's own words, on standard error. */
#include "cli/cli.h"
#include "run/output/messages.h"

#include <stdio.h>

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
