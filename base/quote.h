/* base/quote.h: keeps untrusted bytes as text wherever they are shown. */
#ifndef SAFESH_BASE_QUOTE_H
#define SAFESH_BASE_QUOTE_H

#include "base/vec.h"

/* One word, on one line and in one piece, that safesh and bash both read back as `word`. */
const char *quote_word(struct arena *arena, const char *word);
/* Each word quoted, with spaces between. The first is never taken for an assignment or a keyword. */
const char *quote_words(struct arena *arena, const struct strings *words);
/* For a terminal: control characters, direction overrides and invalid UTF-8 become escapes. */
const char *quote_visible(struct arena *arena, const char *string);
/* For JSON: invalid UTF-8 and NUL become U+FFFD. */
const char *quote_utf8(struct arena *arena, const char *bytes, size_t length);

/* Whether a shell takes `word`, unquoted and first, for syntax. `time` is left to the program of that name.
 */
bool quote_is_keyword(const char *word);

#endif
