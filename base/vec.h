/* base/vec.h: growing arrays in an arena. A zeroed vector is empty and ready. */
#ifndef SAFESH_BASE_VEC_H
#define SAFESH_BASE_VEC_H

#include "base/arena.h"

#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define VEC_FIELDS(type)                                          \
    type *items; /* NOLINT(bugprone-macro-parentheses): a type */ \
    size_t count, capacity
#define VEC(type)         \
    struct {              \
        VEC_FIELDS(type); \
    }

/* A zeroed item always follows the last, so a non-empty vector of strings is an argv. */
#define VEC_PUSH(arena, vec, ...)                                                                          \
    ((vec)->items = vec_grow((arena), (vec)->items, (vec)->count, &(vec)->capacity, sizeof *(vec)->items), \
     (vec)->items[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)

/* Declares `item`, a pointer to each element in turn. */
#define VEC_EACH(item, vec) /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */              \
    for (__typeof__(*(vec)->items) *item = (vec)->items; (item) && (item) < (vec)->items + (vec)->count; \
         (item)++)

__attribute__((returns_nonnull)) void *vec_grow(struct arena *arena, void *items, size_t count,
                                                size_t *capacity, size_t size);

struct strings {
    VEC_FIELDS(const char *);
};

/* These borrow the strings. */
void strings_add(struct arena *arena, struct strings *list, const char *string);
void strings_extend(struct arena *arena, struct strings *list, const struct strings *more);
bool strings_contain(const struct strings *list, const char *string);
const char *strings_join(struct arena *arena, const struct strings *list, const char *separator);
/* The non-empty runs of `string` between any of `separators`. */
struct strings strings_split(struct arena *arena, const char *string, const char *separators);
/* `string` less every one of the `unwanted` characters. */
const char *strip_all(struct arena *arena, const char *string, const char *unwanted);

/* By strcmp. */
void strings_sort(struct strings *list);
bool strings_sorted_contain(const struct strings *sorted, const char *string);

#endif
