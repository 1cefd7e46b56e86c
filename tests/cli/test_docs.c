#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(docs, .init = fixture_open, .fini = fixture_close);

static struct strings found_by(const char *shell_line)
{
    const struct result result = HOST("env", "-C", fixture.source, "sh", "-c", shell_line);
    cr_assert_eq(result.status, 0, "%s: %s", shell_line, result.err);
    return strings_split(&fixture.arena, result.out, "\n");
}

Test(docs, every_promise_names_tests_that_exist)
{
    const struct strings tests =
        found_by("grep -rhoP '^Test\\(\\K\\w+, \\w+' --include='*.c' tests | sed 's|, |/|'");
    const struct strings named = found_by("grep -oP '`\\K\\w+/\\w+(?=`)' SECURITY.md");
    VEC_EACH (name, &named)
        cr_expect(strings_contain(&tests, *name), "there is no test %s", *name);
    const struct strings rows = found_by("grep '^| ' SECURITY.md | tail -n +2");
    VEC_EACH (row, &rows)
        cr_expect(ends_with(*row, "` |"), "no test holds %s", *row);
}

Test(docs, every_link_leads_somewhere_and_every_page_is_linked)
{
    const struct strings links = found_by("grep -HoP '\\]\\(\\K[^:)#]+(?=[)#])' *.md docs/*.md");
    VEC_EACH (link, &links) {
        const char *folder = starts_with(*link, "docs/") ? "/docs" : "";
        cr_expect(fixture_exists(format("%s%s/%s", fixture.source, folder, strchr(*link, ':') + 1)), "%s",
                  *link);
    }
    const struct strings pages = found_by("ls docs/*.md");
    VEC_EACH (page, &pages)
        cr_expect(strings_contain(&links, format("README.md:%s", *page)), "the README leaves out %s", *page);
}
