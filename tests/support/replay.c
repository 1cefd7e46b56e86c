/* Stands in for libFuzzer's main: gives a fuzz target each file that is named, once. */
#include "base/file.h"
#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
__attribute__((weak)) int LLVMFuzzerInitialize(int *argc, char ***argv);

/* The target gets a block of exactly the seed's size, so that ASan sees a read past its end. */
static void replay(const struct text *seed)
{
    uint8_t *data = memory_resize(NULL, seed->length ? seed->length : 1);
    memcpy(data, text_string(seed), seed->length);
    LLVMFuzzerTestOneInput(data, seed->length);
    free(data);
}

int main(int argc, char **argv)
{
    /* All are read first, since a target may change the working folder. */
    ARENA_SCOPED(arena);
    struct text *seeds = arena_alloc(&arena, (size_t)argc, sizeof *seeds);
    const int count = argc;
    for (int i = 1; i < count; i++) {
        struct error error;
        seeds[i].arena = &arena;
        if (!file_read(argv[i], SIZE_MAX, &seeds[i], &error)) {
            fprintf(stderr, "%s\n", error.text);
            return EXIT_FAILURE;
        }
    }
    if (LLVMFuzzerInitialize)
        LLVMFuzzerInitialize(&argc, &argv);
    for (int i = 1; i < count; i++)
        replay(&seeds[i]);
    printf("%s: %d seeds replayed\n", argv[0], count - 1);
    return EXIT_SUCCESS;
}
