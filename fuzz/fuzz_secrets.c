/* No value that a secret file gives is left in its masked copy, and a stream gives the same copy. */
#include "secrets/file.h"
#include "secrets/mask.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_masked(struct arena *arena, const char *path, const char *text)
{
    const struct secret_file file = secret_file_of_text(arena, path, text);
    struct masker *masker = masker_open(arena);
    VEC_EACH (value, &file.values)
        masker_add(masker, *value);
    struct text whole = {.arena = arena}, halves = {.arena = arena};
    const size_t length = strlen(text), done = masker_apply(masker, text, length / 2, false, &halves);
    masker_apply(masker, text + done, length - done, true, &halves);
    masker_apply(masker, text, length, true, &whole);
    /* A value may be a part of a mask, so only the text between masks counts. */
    for (const char *rest = text_string(&whole), *mask; rest; rest = mask ? mask + MASK_BYTES : NULL) {
        mask = mask_find(rest);
        const char *shown = mask ? arena_copy(arena, rest, (size_t)(mask - rest)) : rest;
        VEC_EACH (value, &file.values)
            if (strstr(shown, *value))
                return false;
    }
    return equals(text_string(&whole), text_string(&halves));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    const char *text = arena_copy(&arena, (const char *)data, size);
    if (!is_masked(&arena, "/.env", text) || !is_masked(&arena, "/.netrc", text) ||
        !is_masked(&arena, "/other", text))
        abort();
    return 0;
}
