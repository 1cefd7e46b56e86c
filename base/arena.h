/* base/arena.h: memory that is released all at once. Nothing here returns NULL: see base/memory.h. */
#ifndef SAFESH_BASE_ARENA_H
#define SAFESH_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

/* A zeroed arena is empty and ready. */
struct arena {
    struct arena_block *blocks;
    struct arena_cleanup *cleanups;
    char *next;
    size_t left;
};

#define ARENA_NEW(arena, type) ((type *)arena_alloc((arena), 1, sizeof(type)))
/* Declares an arena that is released when its scope ends. */
#define ARENA_SCOPED(name) __attribute__((cleanup(arena_release))) struct arena name = {0}

/* Zeroed, and aligned for any type. */
__attribute__((returns_nonnull)) void *arena_alloc(struct arena *arena, size_t count, size_t size);
/* `length` bytes and a terminator. */
__attribute__((returns_nonnull)) char *arena_copy(struct arena *arena, const char *bytes, size_t length);
__attribute__((returns_nonnull)) char *arena_string(struct arena *arena, const char *string);
__attribute__((returns_nonnull, format(printf, 2, 3))) char *arena_printf(struct arena *arena,
                                                                          const char *format, ...);
__attribute__((returns_nonnull, format(printf, 2, 0))) char *
arena_vprintf(struct arena *arena, const char *format, va_list arguments);

/* Ties a library's object to the arena: `release(object)` runs when the arena is released. */
void arena_defer(struct arena *arena, void (*release)(void *), void *object);
/* Leaves the arena empty and ready again. */
void arena_release(struct arena *arena);

#endif
