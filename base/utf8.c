#include "base/utf8.h"

static bool is_character(uint32_t point)
{
    return point < 0xd800 || (point > 0xdfff && point <= 0x10ffff);
}

bool utf8_continues(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

size_t utf8_decode(const char *bytes, size_t left, uint32_t *point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char lead = (unsigned char)bytes[0];
    *point = lead;
    if (lead < 0x80)
        return 1;
    const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || length > left)
        return 0;
    *point &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if (!utf8_continues(bytes[i]))
            return 0;
        *point = *point << 6 | (bytes[i] & 0x3f);
    }
    return *point >= smallest[length] && is_character(*point) ? length : 0;
}

bool utf8_encode(struct text *text, uint32_t point)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    if (!is_character(point))
        return false;
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    text_add_char(text, (char)(leads[more] | point >> 6 * more));
    while (more--)
        text_add_char(text, (char)(0x80 | (point >> 6 * more & 0x3f)));
    return true;
}

const char *utf8_skip_bom(const char *text)
{
    static const char bom[] = "\uFEFF";
    return starts_with(text, bom) ? text + strlen(bom) : text;
}
