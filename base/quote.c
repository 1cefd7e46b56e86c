#include "base/quote.h"

#include "base/utf8.h"

#include <string.h>

static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%=";

/* The length of the character at `string`, or 0 if a terminal would act on it or cannot show it. */
static size_t visible_length(const char *string)
{
    static const struct {
        uint32_t first, last;
    } hidden[] = {{0, 0x1f},        {0x7f, 0x9f},     {0x61c, 0x61c},  {0x200e, 0x200f},
                  {0x2028, 0x202e}, {0x2066, 0x2069}, {0xfeff, 0xfeff}};
    if (*string >= ' ' && *string <= '~')
        return 1;
    uint32_t point;
    const size_t length = utf8_decode(string, strnlen(string, 4), &point);
    for (size_t i = 0; i < COUNT_OF(hidden); i++)
        if (point >= hidden[i].first && point <= hidden[i].last)
            return 0;
    return length;
}

static bool all_visible(const char *string)
{
    for (size_t length; *string; string += length) {
        length = visible_length(string);
        if (!length)
            return false;
    }
    return true;
}

static void add_escape(struct text *text, char byte)
{
    static const char named[] = "\n\t\r", names[] = "ntr", hex[] = "0123456789abcdef";
    const char *found = strchr(named, byte);
    const unsigned char value = (unsigned char)byte;
    if (found)
        text_add_bytes(text, (char[]){'\\', names[found - named]}, 2);
    else
        text_add_bytes(text, (char[]){'\\', 'x', hex[value >> 4], hex[value & 15]}, 4);
}

/* Also puts a backslash before each of `special`. */
static const char *escape(struct arena *arena, const char *string, const char *special)
{
    struct text text = {.arena = arena};
    while (*string) {
        const size_t length = visible_length(string);
        if (strchr(special, *string))
            text_add_char(&text, '\\');
        if (length == 1)
            text_add_char(&text, *string);
        else if (length)
            text_add_bytes(&text, string, length);
        else
            add_escape(&text, *string);
        string += length ? length : 1;
    }
    return text_string(&text);
}

static const char *enclose(struct arena *arena, const char *word)
{
    const bool visible = all_visible(word);
    if (visible && !strchr(word, '\''))
        return arena_printf(arena, "'%s'", word);
    if (visible && !strpbrk(word, "\"\\$`!"))
        return arena_printf(arena, "\"%s\"", word);
    return arena_printf(arena, "$'%s'", escape(arena, word, "\\'"));
}

const char *quote_word(struct arena *arena, const char *word)
{
    return *word && !word[strspn(word, PLAIN)] ? word : enclose(arena, word);
}

const char *quote_words(struct arena *arena, const struct strings *words)
{
    struct text line = {.arena = arena};
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        const bool looks_like_syntax = i == 0 && (strchr(word, '=') || quote_is_keyword(word));
        text_add(&line, i ? " " : "");
        text_add(&line, looks_like_syntax ? enclose(arena, word) : quote_word(arena, word));
    }
    return text_string(&line);
}

const char *quote_visible(struct arena *arena, const char *string)
{
    return escape(arena, string, "");
}

const char *quote_utf8(struct arena *arena, const char *bytes, size_t length)
{
    struct text text = {.arena = arena};
    for (size_t at = 0; at < length;) {
        uint32_t point;
        size_t size = 0;
        while (at + size < length && (signed char)bytes[at + size] > 0)
            size++;
        if (!size && bytes[at])
            size = utf8_decode(bytes + at, length - at, &point);
        if (size)
            text_add_bytes(&text, bytes + at, size);
        else
            text_add(&text, "\xef\xbf\xbd");
        at += size ? size : 1;
    }
    return text_string(&text);
}

bool quote_is_keyword(const char *word)
{
    static const char *const keywords[] = {"!",  "[[",     "]]",   "{",     "}",     "case", "coproc",
                                           "do", "done",   "elif", "else",  "esac",  "fi",   "for",
                                           "if", "select", "then", "until", "while", "in",   "function"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (equals(word, keywords[i]))
            return true;
    return false;
}
