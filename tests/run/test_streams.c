#include "run/output/capture.h"
#include "run/output/trim.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/param.h>

static bool collect(void *context, const char *bytes, size_t length)
{
    text_add_bytes(context, bytes, length);
    return true;
}

static void feed(struct sink sink, const char *string, size_t chunk)
{
    bool taken = true;
    for (size_t at = 0, length = strlen(string); at < length; at += chunk)
        taken &= sink.write(sink.context, string + at, MIN(chunk, length - at));
    cr_assert(taken);
}

static const char *numbered_lines(struct arena *arena, int count)
{
    struct text lines = {.arena = arena};
    for (int i = 1; i <= count; i++)
        text_printf(&lines, "%d\n", i);
    return text_string(&lines);
}

Test(streams, head_and_tail_keep_lines_however_they_arrive)
{
    static const struct {
        uint64_t head, tail;
        const char *input, *want;
    } rows[] = {
        {0, 0, "a\nb", "a\nb"},           {1, 0, "a\nb\n", "a\n"}, {5, 0, "a\nb", "a\nb"},
        {0, 1, "a\nb\n", "b\n"},          {0, 1, "a\nb", "b"},     {0, 5, "a\nb\n", "a\nb\n"},
        {0, 2, "\n\n\n", "\n\n"},         {0, 1, "", ""},          {1, 1, "a\nb\nc\n", "a\nc\n"},
        {2, 2, "a\nb\nc\n", "a\nb\nc\n"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (size_t chunk = 1; chunk <= 7; chunk++) {
            ARENA_SCOPED(arena);
            struct text out = {.arena = &arena};
            struct trim trim;
            feed(trim_open(&arena, &trim, rows[i].head, rows[i].tail, (struct sink){collect, &out}),
                 rows[i].input, chunk);
            cr_expect_not(trim_finish(&trim));
            cr_expect_str_eq(text_string(&out), rows[i].want, "row %zu in chunks of %zu", i, chunk);
        }
    }
}

Test(streams, tail_tells_when_its_lines_do_not_fit)
{
    ARENA_SCOPED(arena);
    const char *input = numbered_lines(&arena, 400000);
    struct text few = {.arena = &arena}, many = {.arena = &arena};
    struct trim trim;
    feed(trim_open(&arena, &trim, 0, 2, (struct sink){collect, &few}), input, 4099);
    cr_expect_not(trim_finish(&trim));
    cr_expect_str_eq(text_string(&few), "399999\n400000\n");
    feed(trim_open(&arena, &trim, 0, 399999, (struct sink){collect, &many}), input, 4099);
    cr_expect(trim_finish(&trim));
    cr_expect(many.length == TRIM_TAIL_MAX_BYTES && ends_with(input, text_string(&many)));
}

Test(streams, capture_keeps_both_ends)
{
    ARENA_SCOPED(arena);
    const char *input = numbered_lines(&arena, 100000);
    const size_t whole = (size_t)2 * CAPTURE_PART_BYTES, length = strlen(input);
    struct capture capture;
    feed(capture_open(&arena, &capture), arena_copy(&arena, input, whole), 1000);
    cr_expect_not(capture_truncated(&capture));
    cr_expect_eq(capture_text(&arena, &capture).length, whole);

    feed(capture_open(&arena, &capture), input, 70001);
    const struct text kept = capture_text(&arena, &capture);
    cr_expect(capture_truncated(&capture));
    cr_expect(equals(text_string(&kept),
                     arena_printf(&arena, "%.*s\n[safesh: %zu bytes left out]\n%s", CAPTURE_PART_BYTES, input,
                                  length - whole, input + length - CAPTURE_PART_BYTES)));
}
