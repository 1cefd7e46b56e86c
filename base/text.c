#include "base/text.h"

#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>

void text_add_bytes(struct text *text, const char *bytes, size_t length)
{
    if (!text->bytes || text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 24;
        char *grown = arena_alloc(text->arena, text->capacity, 1);
        text->bytes = text->bytes ? memcpy(grown, text->bytes, text->length) : grown;
    }
    if (length)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(struct text *text, char byte)
{
    if (!text->bytes || text->length + 1 >= text->capacity) {
        text_add_bytes(text, &byte, 1);
        return;
    }
    text->bytes[text->length++] = byte;
    text->bytes[text->length] = '\0';
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add(text, arena_vprintf(text->arena, format, arguments));
    va_end(arguments);
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

bool ends_with(const char *string, const char *suffix)
{
    const size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && equals(string + length - tail, suffix);
}

bool matches_extended(const char *pattern, const char *string, int flags)
{
    errno = 0;
    if (fnmatch(pattern, string, FNM_EXTMATCH | flags) == 0)
        return true;
    memory_check_errno();
    return false;
}

bool is_among(const char *word, const char *words)
{
    for (size_t length; *(words += strspn(words, " ")); words += length) {
        length = strcspn(words, " ");
        if (strncmp(word, words, length) == 0 && !word[length])
            return true;
    }
    return false;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

size_t edit_distance(struct arena *arena, const char *left, const char *right)
{
    const size_t height = strlen(left) + 1, width = strlen(right) + 1;
    size_t *rows = arena_alloc(arena, 3 * width, sizeof *rows);
    for (size_t i = 0; i < height; i++) {
        size_t *row = rows + i % 3 * width;
        const size_t *above = rows + (i + 2) % 3 * width, *two_above = rows + (i + 1) % 3 * width;
        for (size_t j = 0; j < width; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (left[i - 1] != right[j - 1]));
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[(height - 1) % 3 * width + width - 1];
}

uint64_t stable_hash(const char *string)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (; *string; string++)
        hash = (hash ^ (unsigned char)*string) * 0x100000001b3;
    return hash;
}

const char *text_trim(struct arena *arena, const char *start, size_t length)
{
    for (; length && isspace((unsigned char)*start); length--)
        start++;
    while (length && isspace((unsigned char)start[length - 1]))
        length--;
    return arena_copy(arena, start, length);
}
