#include "base/path.h"
#include "run/output/overflow.h"
#include "run/session.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

TestSuite(overflow, .init = fixture_open, .fini = fixture_close);

static struct overflow overflow;

static const char *pass(const char *output, size_t chunk)
{
    struct session *session = ARENA_NEW(&fixture.arena, struct session);
    struct error error;
    cr_assert(session_open(&fixture.arena, &(struct session_options){0}, session, &error), "%s", error.text);
    const struct sink sink = overflow_open(&fixture.arena, &overflow, session);
    const size_t length = strlen(output);
    for (size_t at = 0; at < length; at += chunk)
        cr_assert(sink.write(sink.context, output + at, MIN(chunk, length - at)));
    return overflow_text(&fixture.arena, &overflow);
}

static const char *numbered(const char *between)
{
    struct text text = {.arena = &fixture.arena};
    for (int i = 1; i <= 20000; i++)
        text_printf(&text, "%d%s", i, between);
    return text_string(&text);
}

Test(overflow, output_that_fits_is_whole_and_makes_no_file)
{
    const char *output = format("%0*d", 2 * OVERFLOW_PART_BYTES, 0);
    cr_expect(equals(pass(output, 1000), output));
    cr_expect(equals(pass("a\xff", 1), "a\xef\xbf\xbd"));
    cr_expect(!fixture_exists(overflow.folder));
    cr_expect(strstr(pass(format("%s1", output), 1000), "left out"));
}

Test(overflow, commands_find_the_whole_of_long_output)
{
    static const size_t chunks[] = {7, 4096, 1 << 20};
    const char *output = numbered("\n");
    for (size_t i = 0; i < COUNT_OF(chunks); i++) {
        const char *text = pass(output, chunks[i]), *path = format("/tmp/%s", overflow.name);
        cr_expect(starts_with(text, "1\n2\n") && ends_with(text, "\n20000\n") && strlen(text) < 25000);
        cr_expect(strstr(text, path));
        cr_expect(equals(must_run(format("cat %s", path)), output));
    }
}

Test(overflow, cuts_between_characters)
{
    for (int shift = 0; shift < 4; shift++)
        cr_expect(
            !strstr(pass(format("%*s%s%*s", shift, "", numbered("😀😀😀"), shift, ""), 999), "\xef\xbf\xbd"));
}

Test(overflow, follows_no_symlink)
{
    pass(numbered("\n"), 4096);
    cr_assert(HOST("rm", "-r", overflow.folder).status == 0 &&
              symlink(fixture.workspace, overflow.folder) == 0);
    const char *text = pass(numbered("\n"), 4096);
    cr_expect(strstr(text, "could not be saved") && ends_with(text, "\n20000\n"));
    cr_expect(!fixture_exists(path_join(&fixture.arena, fixture.workspace, overflow.name)));
}
