#include "base/base64.h"

#include "base/text.h"

#include <limits.h>
#include <stdint.h>

const char *base64_encode(struct arena *arena, const char *bytes, size_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    struct text text = {.arena = arena};
    for (size_t i = 0; i < length; i += 3) {
        uint32_t group = 0;
        for (size_t j = i; j < i + 3; j++)
            group = group << CHAR_BIT | (j < length ? (unsigned char)bytes[j] : 0U);
        for (size_t j = 0; j < 4; j++)
            text_add_bytes(&text, i + j <= length ? &digits[group >> (18 - 6 * j) & 63] : "=", 1);
    }
    return text_string(&text);
}
