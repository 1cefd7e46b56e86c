/* base/text.h: building and comparing byte strings. */
#ifndef SAFESH_BASE_TEXT_H
#define SAFESH_BASE_TEXT_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Start with `{.arena = arena}`. */
struct text {
    struct arena *arena;
    char *bytes;
    size_t length, capacity;
};

void text_add_bytes(struct text *text, const char *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_add_char(struct text *text, char byte);
__attribute__((format(printf, 2, 3))) void text_printf(struct text *text, const char *format, ...);
/* Terminated, and valid until the next addition. */
__attribute__((returns_nonnull)) const char *text_string(const struct text *text);

/* Inline, since one side is mostly a literal that the compiler can measure. */
static inline bool equals(const char *left, const char *right)
{
    return strcmp(left, right) == 0;
}

static inline bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix);
/* A copy of `length` bytes, without white space at either end. */
const char *text_trim(struct arena *arena, const char *start, size_t length);
/* fnmatch with FNM_EXTMATCH added to `flags`. That allocates, and a failure must not read as "no match". */
bool matches_extended(const char *pattern, const char *string, int flags);
/* Whether `word` is one of `words`, which have spaces between them. */
bool is_among(const char *word, const char *words);
/* Insertions, deletions, changes and swaps of neighbours that turn one into the other. */
size_t edit_distance(struct arena *arena, const char *left, const char *right);
/* FNV-1a. Stored files are named by it, so changing it would orphan them. */
uint64_t stable_hash(const char *string);

#endif
