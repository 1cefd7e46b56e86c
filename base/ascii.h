/* base/ascii.h: classes and case of characters, whatever the locale. */
#ifndef SAFESH_BASE_ASCII_H
#define SAFESH_BASE_ASCII_H

#include "base/arena.h"

#include <stdbool.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NAME_CHARACTERS LETTERS DIGITS "_"

/* Unlike strchr, false for NUL. */
bool is_one_of(char byte, const char *set);
/* True also for an empty string. */
bool has_only(const char *string, const char *set);
char *lower_case(struct arena *arena, const char *string);

#endif
