/* base/utf8.h: one UTF-8 character at a time, whatever the locale. */
#ifndef SAFESH_BASE_UTF8_H
#define SAFESH_BASE_UTF8_H

#include "base/text.h"

#include <stdint.h>

/* The length of the valid character at `bytes`, or 0. `left` is at least 1. */
size_t utf8_decode(const char *bytes, size_t left, uint32_t *point);
/* False if `point` is no character. */
bool utf8_encode(struct text *text, uint32_t point);
/* Whether `byte` is one of those that follow a character's first. */
bool utf8_continues(char byte);
/* `text` after its byte order mark, if it starts with one. */
const char *utf8_skip_bom(const char *text);

#endif
