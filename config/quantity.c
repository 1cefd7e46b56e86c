#include "config/quantity.h"

#include "base/vec.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *form, *base_unit;
    uint64_t most;
} KINDS[] = {
    [QUANTITY_COUNT] = {"a whole number, such as 8", "", INT32_MAX},
    [QUANTITY_SECONDS] = {"a duration, such as 600, 10m or 2h", " seconds", INT32_MAX},
    [QUANTITY_BYTES] = {"a size, such as 512M or 4G", " bytes", UINT64_C(1) << 50},
};

/* GB is GiB: whoever writes 4GB of memory means what `free` and `ulimit` call 4G. */
static const struct unit {
    enum quantity_kind kind;
    uint64_t factor;
    const char *names[6];
} UNITS[] = {
    {QUANTITY_SECONDS, 1, {"s", "sec", "secs", "second", "seconds"}},
    {QUANTITY_SECONDS, 60, {"m", "min", "mins", "minute", "minutes"}},
    {QUANTITY_SECONDS, 3600, {"h", "hr", "hrs", "hour", "hours"}},
    {QUANTITY_SECONDS, 86400, {"d", "day", "days"}},
    {QUANTITY_BYTES, 1, {"b", "byte", "bytes"}},
    {QUANTITY_BYTES, UINT64_C(1) << 10, {"k", "kb", "ki", "kib"}},
    {QUANTITY_BYTES, UINT64_C(1) << 20, {"m", "mb", "mi", "mib"}},
    {QUANTITY_BYTES, UINT64_C(1) << 30, {"g", "gb", "gi", "gib"}},
    {QUANTITY_BYTES, UINT64_C(1) << 40, {"t", "tb", "ti", "tib"}},
};

/* 0 for an unknown unit. */
static uint64_t factor_of(enum quantity_kind kind, const char *name)
{
    if (!*name)
        return 1;
    for (const struct unit *unit = UNITS; unit < UNITS + COUNT_OF(UNITS); unit++)
        for (size_t i = 0; unit->kind == kind && unit->names[i]; i++)
            if (strcasecmp(name, unit->names[i]) == 0)
                return unit->factor;
    return 0;
}

/* 600.0 is whole. 2.000 may have a thousands separator, and 1.5 may have lost its unit. */
static bool has_fraction(const char *text)
{
    const char *point = strchr(text, '.');
    return point && (strspn(point + 1, "0123456789") != 1 || point[1] != '0');
}

bool quantity_parse(enum quantity_kind kind, const char *text, uint64_t *value, struct error *error)
{
    char *end;
    const double number = strtod(text, &end);
    const size_t length = (size_t)(end - text);
    const bool decimal = length > 0 && length <= strspn(text, "+-0123456789.");
    const uint64_t factor = factor_of(kind, end + strspn(end, " "));
    if (!decimal || factor == 0 || (factor == 1 && has_fraction(text)))
        return fail(error, "must be %s, not \"%.80s\"", KINDS[kind].form, text);
    const double rounded = number * (double)factor + 0.5;
    if (rounded < 1)
        return fail(error, "must be more than zero, not \"%.80s\"", text);
    if (rounded >= (double)(KINDS[kind].most + 1))
        return fail(error, "must be at most %" PRIu64 "%s, not \"%.80s\"", KINDS[kind].most,
                    KINDS[kind].base_unit, text);
    *value = (uint64_t)rounded;
    return true;
}

const char *quantity_format(struct arena *arena, enum quantity_kind kind, uint64_t value)
{
    for (const struct unit *unit = UNITS + COUNT_OF(UNITS); unit-- > UNITS;) {
        const int letter = kind == QUANTITY_BYTES ? toupper(*unit->names[0]) : *unit->names[0];
        if (unit->kind == kind && value % unit->factor == 0)
            return arena_printf(arena, "%" PRIu64 "%c", value / unit->factor, letter);
    }
    return arena_printf(arena, "%" PRIu64, value);
}

struct size_text quantity_size(uint64_t bytes)
{
    double amount = (double)bytes / 1024;
    const char *unit = "KMGT";
    for (; amount >= 1024 && unit[1]; unit++)
        amount /= 1024;
    struct size_text size;
    snprintf(size.text, sizeof size.text, "%.4g%c", amount, *unit);
    return size;
}
