#include "secrets/mask.h"
#include "secrets/values.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <sys/param.h>

/* Two letters, so that values overlap, nest and nearly match. */
static const char *random_text(struct arena *arena, size_t length)
{
    char *text = arena_alloc(arena, length + 1, 1);
    for (size_t i = 0; i < length; i++)
        text[i] = "xy"[random() % 2];
    return text;
}

static const char *mask_of(struct arena *arena, const char *value)
{
    struct masker *masker = masker_open(arena);
    struct text mask = {.arena = arena};
    masker_add(masker, value);
    masker_apply(masker, value, strlen(value), true, &mask);
    cr_assert(mask_find(text_string(&mask)) && mask.length == MASK_BYTES);
    return text_string(&mask);
}

/* The leftmost value wins, and of those the longest. */
static const char *mask_slowly(struct arena *arena, const struct strings *values, const char *text)
{
    struct text masked = {.arena = arena};
    while (*text) {
        const char *longest = "";
        VEC_EACH (value, values)
            if (starts_with(text, *value) && strlen(*value) > strlen(longest))
                longest = *value;
        text_add(&masked, *longest ? mask_of(arena, longest) : arena_copy(arena, text, 1));
        text += MAX(strlen(longest), 1);
    }
    return text_string(&masked);
}

static const char *mask_in_pieces(struct arena *arena, const struct masker *masker, const char *text)
{
    struct text masked = {.arena = arena};
    const size_t length = strlen(text);
    size_t done = 0;
    for (size_t arrived = 0; arrived < length;) {
        const size_t more = 1 + (size_t)random() % 40;
        arrived = MIN(length, arrived + more);
        if (masker_passes(masker, text + done, arrived - done)) {
            text_add_bytes(&masked, text + done, arrived - done);
            done = arrived;
        } else {
            done += masker_apply(masker, text + done, arrived - done, false, &masked);
        }
    }
    cr_assert_eq(masker_apply(masker, text + done, length - done, true, &masked), length - done);
    return text_string(&masked);
}

Test(mask, gives_the_same_text_however_the_stream_is_split)
{
    const unsigned first = (unsigned)number_from_environment("SAFESH_TEST_SEED", 1);
    for (unsigned seed = first; seed < first + 1000; seed++) {
        ARENA_SCOPED(arena);
        srandom(seed);
        struct masker *masker = masker_open(&arena);
        struct strings values = {0};
        const size_t shortest = VALUE_MIN_BYTES + (size_t)random() % 14;
        for (long i = random() % 5; i >= 0; i--) {
            strings_add(&arena, &values, random_text(&arena, shortest + (size_t)random() % 12));
            masker_add(masker, values.items[values.count - 1]);
        }
        struct text text = {.arena = &arena};
        for (long i = random() % 12; i >= 0; i--) {
            const char *value = values.items[(size_t)random() % values.count];
            text_add(&text, random_text(&arena, (size_t)random() % 9));
            text_add_bytes(&text, value, strlen(value) - (size_t)random() % 2);
        }
        const char *got = mask_in_pieces(&arena, masker, text_string(&text));
        const char *want = mask_slowly(&arena, &values, text_string(&text));
        cr_assert_str_eq(got, want, "seed %u:\n%s\n%s", seed, got, want);
        VEC_EACH (value, &values)
            cr_assert_null(strstr(got, *value), "seed %u", seed);
    }
}

Test(mask, a_whole_line_is_never_held_back)
{
    ARENA_SCOPED(arena);
    struct masker *masker = masker_open(&arena);
    masker_add(masker, "ready-4f9a");
    cr_expect(masker_passes(masker, "ready\n", 6));
    cr_expect_not(masker_passes(masker, "ready", 5));
}
