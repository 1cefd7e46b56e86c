#include "base/arena.h"

#include "base/memory.h"

#include <sanitizer/asan_interface.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 16 * 1024, ALIGNMENT = alignof(max_align_t) };

struct arena_block {
    struct arena_block *older;
    alignas(max_align_t) char bytes[];
};

struct arena_cleanup {
    struct arena_cleanup *older;
    void (*release)(void *);
    void *object;
};

static char *add_block(struct arena *arena, size_t size)
{
    struct arena_block *block = memory_resize(NULL, sizeof *block + size);
    block->older = arena->blocks;
    arena->blocks = block;
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    return block->bytes;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t wanted;
    if (__builtin_mul_overflow(count, size, &wanted) || wanted > PTRDIFF_MAX / 2)
        memory_exhausted();
    /* Always some padding, so that ASan sees an overrun into the next allocation. */
    const size_t padded = (wanted / ALIGNMENT + 1) * ALIGNMENT;
    char *start;
    if (padded > BLOCK_SIZE / 4) {
        start = add_block(arena, padded);
    } else {
        if (!arena->next || padded > arena->left) {
            arena->next = add_block(arena, BLOCK_SIZE);
            arena->left = BLOCK_SIZE;
        }
        start = arena->next;
        arena->next += padded;
        arena->left -= padded;
    }
    ASAN_UNPOISON_MEMORY_REGION(start, wanted);
    return memset(start, 0, wanted);
}

char *arena_copy(struct arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *arena_string(struct arena *arena, const char *string)
{
    return arena_copy(arena, string, strlen(string));
}

/* Not vasprintf: without memory, glibc's can write past its buffer. */
char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
    char short_text[512];
    va_list copy;
    va_copy(copy, arguments);
    const int length = vsnprintf(short_text, sizeof short_text, format, copy);
    va_end(copy);
    if (length < 0)
        memory_exhausted();
    if ((size_t)length < sizeof short_text)
        return arena_copy(arena, short_text, (size_t)length);
    char *text = arena_alloc(arena, (size_t)length + 1, 1);
    if (vsnprintf(text, (size_t)length + 1, format, arguments) != length)
        memory_exhausted();
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *formatted = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return formatted;
}

void arena_defer(struct arena *arena, void (*release)(void *), void *object)
{
    struct arena_cleanup *cleanup = ARENA_NEW(arena, struct arena_cleanup);
    *cleanup = (struct arena_cleanup){arena->cleanups, release, object};
    arena->cleanups = cleanup;
}

void arena_release(struct arena *arena)
{
    for (const struct arena_cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->older)
        cleanup->release(cleanup->object);
    for (struct arena_block *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *arena = (struct arena){0};
}
