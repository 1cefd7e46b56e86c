#include "gate/commands.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

TestSuite(commands, .init = fixture_open, .fini = fixture_close);

Test(commands, project_code_is_told_from_known_programs)
{
    fixture_write("node_modules/.bin/own-tool", "");
    fixture_write("node_modules/.bin/rm", "");
    cr_assert_eq(symlink("/bin/rm", "tidy"), 0);
    static const struct verdict_row rows[] = {
        {"allow", "./format --all"},
        {"allow", "bin/test -k x"},
        {"allow", "/tmp/a.out"},
        {"allow", "own-tool"},
        {"allow", "python3 -m anything"},
        {"rule.unknown", "other-tool"},
        {"rule.unknown", "/usr/bin/other-tool"},
        {"rule.unknown", "''"},
        {"path.", "./script ~/photos"},
        {"path.", "~/photos/keep.jpg"},
        {"path.", "src/../script"},
        {"path.", "./tidy -r ."},
        {"path.", "node_modules/.bin/rm -r ."},
        {"path.", "other-tool ~/photos"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(commands, a_trusted_grant_is_shared_with_nothing_of_the_agents)
{
    cr_assert(symlink("/usr/bin/git", "link") == 0 && symlink("/usr/bin/nice", "kind") == 0);
    static const struct verdict_row rows[] = {
        {"allow", "timeout 5 nice git commit -m x"},
        {"allow", "GIT_AUTHOR_NAME=x git commit -m x"},
        {"allow", "LD_PRELOAD=./x.so make"},
        {"rule.assignment", "LD_PRELOAD=./x.so git commit -m x"},
        {"rule.assignment", "nice env PATH=. git fetch"},
        {"allow", "rm .git/index.lock"},
        {"path.protected", "LD_PRELOAD=./x.so rm .git/index.lock"},
        {"rule.untrusted", "./link commit -m x"},
        {"rule.untrusted", "./kind git commit -m x"},
        {"rule.untrusted", "python3 -m git commit -m x"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(commands, wrappers_open_to_a_stated_depth)
{
    const char *wrappers = "";
    for (int i = 0; i < WRAPPER_MAX_DEPTH; i++)
        wrappers = format("nice %s", wrappers);
    const struct verdict_row rows[] = {
        {"allow", format("%sls", wrappers)},
        {"path.", format("%srm -r ~/photos", wrappers)},
        {"limit.wrappers", format("%snice ls", wrappers)},
        {"path.", "env -C src env -C .. rm -r ../photos"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(commands, redirections_are_paths)
{
    static const struct verdict_row rows[] = {
        {"allow", "cat < src/a*"},
        {"allow", "cat < s*/a.c */*.c"},
        {"syntax.redirection", "cat < src/*.c"},
        {"syntax.redirection", "echo x > src/*.c"},
        {"syntax.redirection", "safesh log >> src/*.c"},
        {"path.secret", "cat < id_rsa"},
        {"path.", "env -C src ls > ../x"},
        {"path.", "ls 2> .git/config"},
        {"allow", "cat <<< ~/photos"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(commands, the_strictest_finding_of_a_line_stands)
{
    static const struct verdict_row rows[] = {
        {"rule.unknown", "find -exec other-tool ';' -exec ls ';'"},
        {"deny", "find -exec other-tool ';' -exec shutdown ';'"},
        {"deny", "find -exec shutdown ';' -exec other-tool ';'"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(commands, the_folder_of_a_request_is_a_path)
{
    cr_expect_eq(SAFESH("check", "--cwd", "in", "-c", "ls").status, 0);
    cr_expect(strstr(SAFESH("check", "--json", "--cwd", "out", "-c", "ls").out, "path.outside"));
}
