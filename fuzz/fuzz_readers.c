/* The small readers. The first byte picks one, and the rest is its input. Each check states its property. */
#include "base/path.h"
#include "base/subprocess.h"
#include "fuzz/example_gate.h"
#include "fuzz/readers.h"

#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct {
    uint8_t letter;
    void (*check)(const struct fuzz_input *);
} READERS[] = {
    {'g', check_gitconfig},     {'u', check_url},          {'p', check_upstream},    {'a', check_address},
    {'w', check_wildcard},      {'8', check_utf8},         {'v', check_variables},   {'m', check_mirrors},
    {'n', check_netrc},         {'l', check_audit},        {'s', check_records},     {'q', check_queue_file},
    {'P', check_proc},          {'d', check_git_pointer},  {'G', check_git_answers}, {'S', check_ssh_answer},
    {'h', check_handshake},     {'U', check_push_updates}, {'A', check_git_alias},   {'r', check_git_refs},
    {'b', check_state_binding}, {'L', check_git_listing}};

/* Stands in for base/subprocess.c, so that no program is run. */
int subprocess_run(const struct subprocess *subprocess, struct text *output)
{
    (void)subprocess;
    if (answering)
        text_add(output, answering->text);
    return answering ? 0 : -1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    ARENA_SCOPED(arena);
    struct fuzz_input input = {.arena = &arena, .length = size - 1};
    input.folder = path_join(&arena, fuzz_session()->config.home, "readers");
    input.text = arena_copy(&arena, (const char *)data + 1, input.length);
    const size_t line = strcspn(input.text, "\n");
    input.first = arena_copy(&arena, input.text, line);
    input.rest = input.text + line + (input.text[line] == '\n');
    /* Several readers consult the environment, and an input must fail alike for everyone. */
    char **inherited = environ;
    environ = (char *[]){NULL};
    for (size_t i = 0; i < COUNT_OF(READERS); i++)
        if (READERS[i].letter == *data)
            READERS[i].check(&input);
    environ = inherited;
    return 0;
}
