#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <stdlib.h>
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

#define PAGES "*.md docs/*.md docs/*/*.md"

Test(docs, every_link_leads_somewhere_and_every_page_is_linked)
{
    /* Each as a path from the top, with its anchor. */
    const struct strings links = found_by("grep -HoP '\\]\\(\\K[^:)]+(?=\\))' " PAGES
                                          " | sed -E 's|^([^:]*):#|\\1#|; t; s|[^/:]*:||' |"
                                          "xargs realpath --canonicalize-missing --relative-to=.");
    const struct strings anchors =
        found_by("grep -H '^##* ' " PAGES
                 " | sed -E 's/:#+ /#/; :a; s/(#.*)[^-_ [:alnum:]]/\\1/; ta; s/#.*/\\L&/; y/ /-/'");
    VEC_EACH (link, &links)
        cr_expect(strchr(*link, '#') ? strings_contain(&anchors, *link)
                                     : fixture_exists(format("%s/%s", fixture.source, *link)),
                  "a link leads to %s", *link);
    const struct strings pages = found_by("ls docs/*.md docs/*/*.md");
    VEC_EACH (page, &pages)
        cr_expect(strings_contain(&links, *page), "no link leads to %s", *page);
}

Test(docs, the_user_pages_stay_short)
{
    const unsigned long words = strtoul(found_by("cat docs/*.md | wc -w").items[0], NULL, 10);
    cr_expect(words > 0 && words <= 15000, "they have %lu words: move details to docs/reference/", words);
}
