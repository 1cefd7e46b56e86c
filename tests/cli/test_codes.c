#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <unistd.h>

TestSuite(codes, .init = fixture_open, .fini = fixture_close);

#define CODE "(?!package\\.json)(syntax|path|rule|package|limit)\\.[a-z_]+"

static struct strings lines_of(struct result result)
{
    cr_assert_eq(result.status, 0, "%s", result.err);
    return strings_split(&fixture.arena, result.out, "\n");
}

static struct strings codes_in_use(void)
{
    const char *literal = "(?<=\")" CODE "(?=\")", *in_rule = "\\bcode: *\"?\\K" CODE;
    struct strings codes = lines_of(HOST("grep", "-rohP", "--include=*.[ch]", "--exclude-dir=tests",
                                         "--exclude-dir=fuzz", "--exclude-dir=build", literal, "."));
    const struct strings more =
        strings_split(&fixture.arena, HOST("grep", "-rohP", in_rule, "rules.d").out, "\n");
    strings_extend(&fixture.arena, &codes, &more);
    return codes;
}

Test(codes, the_manual_lists_exactly_those_in_use)
{
    cr_assert_eq(chdir(fixture.source), 0);
    const char *row = "^\\| `\\K" CODE;
    const struct strings used = codes_in_use(),
                         listed = lines_of(HOST("grep", "-oP", row, "docs/reference/verdicts.md"));
    VEC_EACH (code, &used)
        cr_expect(strings_contain(&listed, *code), "docs/reference/verdicts.md lacks %s", *code);
    VEC_EACH (code, &listed)
        cr_expect(strings_contain(&used, *code), "docs/reference/verdicts.md lists %s, which nothing gives",
                  *code);
}
