#include "base/percent.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>

const char *percent_decode(struct arena *arena, const char *bytes, size_t length)
{
    struct text text = {.arena = arena};
    for (size_t i = 0; i < length; i++) {
        char byte = bytes[i];
        if (byte == '%' && i + 2 < length && isxdigit((unsigned char)bytes[i + 1]) &&
            isxdigit((unsigned char)bytes[i + 2])) {
            byte = (char)strtoul((char[]){bytes[i + 1], bytes[i + 2], '\0'}, NULL, 16);
            i += 2;
        }
        text_add_char(&text, byte);
    }
    return text_string(&text);
}
