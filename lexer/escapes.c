/* The escapes of $'...', as bash reads them in a UTF-8 locale. */
#include "base/ascii.h"
#include "base/utf8.h"
#include "lexer/scan.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define OCTAL "01234567"
#define HEX DIGITS "abcdefABCDEF"

static uint32_t read_number(const char **at, int base, size_t most)
{
    char digits[9] = {0};
    for (size_t i = 0; i < most && is_one_of(**at, base == 8 ? OCTAL : HEX); i++)
        digits[i] = *(*at)++;
    return (uint32_t)strtoul(digits, NULL, base);
}

static uint32_t read_control(const char **at)
{
    const unsigned char letter = (unsigned char)*(*at)++;
    if (letter == '\\' && **at == '\\')
        (*at)++;
    return letter == '?' ? 0x7f : letter & 0x1fU;
}

static bool add_byte(struct text *out, uint32_t value)
{
    text_add_char(out, (char)value);
    return (value & 0xff) != 0;
}

/* `*at` is just past a backslash. */
static bool read_escape(const char **at, struct text *out)
{
    static const char names[] = "abeEfnrtv\\'\"?", meanings[] = "\a\b\033\033\f\n\r\t\v\\'\"?";
    const char letter = **at;
    if (is_one_of(letter, OCTAL))
        return add_byte(out, read_number(at, 8, 3));
    if (is_one_of(letter, names))
        return add_byte(out, (unsigned char)meanings[strchr(names, *(*at)++) - names]);
    if (letter == 'c' && (*at)[1]) {
        (*at)++;
        return add_byte(out, read_control(at));
    }
    if (!is_one_of(letter, "xuU") || !isxdigit((unsigned char)(*at)[1]))
        return add_byte(out, '\\') && !starts_with(*at, "x{");
    (*at)++;
    if (letter == 'x')
        return add_byte(out, read_number(at, 16, 2));
    const uint32_t point = read_number(at, 16, letter == 'u' ? 4 : 8);
    return point && utf8_encode(out, point);
}

bool scan_escapes(const char *inside, struct text *out)
{
    while (*inside) {
        const char byte = *inside++;
        if (byte != '\\')
            text_add_char(out, byte);
        else if (!read_escape(&inside, out))
            return false;
    }
    return true;
}
