/* A launch_spec is a row of fields, each a tag, some text and a NUL. */
#include "exec/sandbox/protocol.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    TAG_CWD = 'c',
    TAG_ARGUMENT = 'a',
    TAG_VARIABLE = 'v',
    TAG_REDIRECTION = 'r',
    TAG_TIMEOUT = 't',
    TAG_FILE_SIZE = 'f',
    TAG_PROCESSES = 'p',
    TAG_JOB = 'j'
};
enum { REDIRECTION_DIGITS = 3, SPARE_PROCESSES = 2048 };

uint64_t launch_spec_file_size(const struct limits *limits)
{
    return MIN(limits->file_size, INT64_MAX - 1) + 1;
}

uint64_t launch_spec_processes(const struct limits *limits)
{
    return MIN(limits->processes, INT32_MAX) + SPARE_PROCESSES;
}

static void add_field(struct text *bytes, char tag, const char *text)
{
    text_add_char(bytes, tag);
    text_add_bytes(bytes, text, strlen(text) + 1);
}

struct text launch_spec_encode(struct arena *arena, const struct plan *plan, const struct limits *limits,
                               const struct strings *environment)
{
    struct text bytes = {.arena = arena};
    add_field(&bytes, TAG_CWD, plan->cwd);
    /* The shell gets the words as arguments and so expands nothing. */
    static const char *const shell[] = {"/bin/sh", "-c", "\"$0\" \"$@\""};
    if (plan->shell_builtin)
        for (size_t i = 0; i < COUNT_OF(shell); i++)
            add_field(&bytes, TAG_ARGUMENT, shell[i]);
    VEC_EACH (argument, &plan->argv)
        add_field(&bytes, TAG_ARGUMENT, *argument);
    VEC_EACH (variable, environment)
        add_field(&bytes, TAG_VARIABLE, *variable);
    VEC_EACH (each, &plan->redirections) {
        const bool copies = each->kind == REDIRECT_COPY;
        add_field(&bytes, TAG_REDIRECTION,
                  arena_printf(arena, "%d%d%d%s", (int)each->kind, each->fd, copies ? each->source_fd : 0,
                               copies ? "" : each->text));
    }
    add_field(&bytes, TAG_TIMEOUT, arena_printf(arena, "%" PRIu64, plan->timeout));
    add_field(&bytes, TAG_FILE_SIZE, arena_printf(arena, "%" PRIu64, launch_spec_file_size(limits)));
    add_field(&bytes, TAG_PROCESSES, arena_printf(arena, "%" PRIu64, launch_spec_processes(limits)));
    if (plan->is_job)
        add_field(&bytes, TAG_JOB, "");
    return bytes;
}

static bool decode_field(struct arena *arena, char tag, const char *text, struct launch_spec *spec)
{
    if (tag == TAG_CWD)
        spec->cwd = text;
    else if (tag == TAG_ARGUMENT)
        strings_add(arena, &spec->argv, text);
    else if (tag == TAG_VARIABLE)
        strings_add(arena, &spec->environment, text);
    else if (tag == TAG_JOB)
        spec->is_job = true;
    else if (tag == TAG_TIMEOUT)
        spec->timeout = strtoull(text, NULL, 10);
    else if (tag == TAG_FILE_SIZE)
        spec->file_size = strtoull(text, NULL, 10);
    else if (tag == TAG_PROCESSES)
        spec->processes = strtoull(text, NULL, 10);
    else if (tag == TAG_REDIRECTION && strlen(text) >= REDIRECTION_DIGITS)
        VEC_PUSH(arena, &spec->redirections,
                 (struct plan_redirection){.kind = (enum redirection_kind)(text[0] - '0'),
                                           .fd = text[1] - '0',
                                           .source_fd = text[2] - '0',
                                           .text = text + REDIRECTION_DIGITS});
    else
        return false;
    return true;
}

bool launch_spec_decode(struct arena *arena, const struct text *bytes, struct launch_spec *spec)
{
    *spec = (struct launch_spec){0};
    const char *field = text_string(bytes), *end = field + bytes->length;
    for (; field < end; field += strlen(field) + 1)
        if (!decode_field(arena, *field, field + 1, spec))
            return false;
    return spec->cwd && spec->argv.count > 0 && spec->timeout > 0;
}
