#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <unistd.h>

TestSuite(workspaces, .init = fixture_open, .fini = fixture_close);

static const char *line_of(const char *name)
{
    const struct strings lines = strings_split(&fixture.arena, SAFESH("workspaces", "--json").out, "\n");
    VEC_EACH (line, &lines)
        if (strstr(*line, format("/%s\"", name)))
            return *line;
    return "";
}

Test(workspaces, are_listed_from_any_folder_with_what_waits)
{
    cr_expect(strstr(SAFESH("workspaces").out, "No workspace"));
    fixture_write("../odd\033[2J/f", "");
    cr_assert_eq(SAFESH("--workspace", "../odd\033[2J", "-c", "true").status, 0);
    SAFESH("-c", "frob");
    cr_assert_eq(SAFESH("--background", "-c", "sleep 60").status, 0);
    cr_assert_eq(chdir("/"), 0);
    cr_expect(strstr(line_of("project"), "\"waiting\":1,\"jobs\":1"), "%s", line_of("project"));
    const char *text = SAFESH("workspaces").out;
    cr_expect(strstr(text, "odd") && !strchr(text, '\033') && !strstr(text, "gone"), "%s", text);
    cr_expect_eq(SAFESH("--workspace", fixture.workspace, "stop", "2").status, 0);
}

Test(workspaces, only_a_gone_one_is_dropped_and_only_by_name)
{
    fixture_write("../old/f", "only copy");
    fixture_write("../old/link.sh", format("ln -s %s/photos /tmp/link", fixture.home));
    cr_assert_eq(SAFESH("--workspace", "../old", "-c", "sh link.sh").status, 0);
    cr_assert_eq(SAFESH("--workspace", "../old", "-c", "mkdir -p -m 500 /tmp/locked").status, 0);
    must_run("touch kept");
    const char *old = format("%s/old", fixture.home);
    cr_expect(strstr(SAFESH("gc", old).err, "is not gone"));
    cr_expect(strstr(SAFESH("gc", "../old").err, "is not gone"));
    cr_expect(strstr(SAFESH("gc", "/nowhere").err, "is no workspace"));
    cr_assert_eq(HOST("rm", "-r", old).status, 0);
    cr_assert_eq(SAFESH("gc").status, 0);
    cr_expect(strstr(line_of("old"), "\"gone\":true"));
    cr_expect_eq(SAFESH("-c", format("safesh gc %s", old)).status, 126);
    cr_expect(strstr(SAFESH("gc", "~/old/").out, format("dropped the state of %s", old)));
    cr_expect(!*line_of("old") && *line_of("project") && fixture_exists("../photos/keep.jpg"));
}
