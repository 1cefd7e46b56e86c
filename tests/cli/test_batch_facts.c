#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(batch_facts, .init = fixture_open, .fini = fixture_close);

Test(batch_facts, a_later_line_sees_the_repository_as_it_is_then)
{
    const char *script = "coproc \"$0\" check --batch\n"
                         "for branch in topic main; do\n"
                         "  git checkout -q $branch\n"
                         "  echo '{\"command\": \"git push origin HEAD\"}' >&${COPROC[1]}\n"
                         "  read -r verdict <&${COPROC[0]}; echo \"$verdict\"\n"
                         "done";
    const struct strings lines =
        strings_split(&fixture.arena, HOST("bash", "-c", script, fixture.program).out, "\n");
    cr_assert_eq(lines.count, 2);
    cr_expect(strstr(lines.items[0], "\"allow\""), "%s", lines.items[0]);
    cr_expect(strstr(lines.items[1], "rule.push_protected"), "%s", lines.items[1]);
}
