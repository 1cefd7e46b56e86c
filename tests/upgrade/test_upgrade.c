/* home-v1 is what release 0.1.0 stored for /home/me/project, after `rm -r notes`, a job, an approved program,
 * a held request, and `init` of two clients. */
#include "base/text.h"
#include "tests/exec/script.h"

#include <inttypes.h>

static const char lay_out[] = "cp -r \"$0/tests/upgrade/home-v1\" ~/sample; rm -r notes; cd ~/sample\n"
                              "grep -rl -e /home/me -e /usr/local .| xargs sed -i \"s|/home/me|$HOME|g; "
                              "s|/usr/local/bin/safesh|$1|g\"\n"
                              "mkdir -p ~/.local/state/safesh; mv clients ~/.local/state/safesh; mv "
                              "workspace ~/.local/state/safesh/$2\n"
                              "for name in *; do mv $name ~/.$name; done\n";

static void open_fixture(void)
{
    fixture_open();
    const struct result result = HOST("sh", "-ec", lay_out, fixture.source, fixture.program,
                                      format("project-%016" PRIx64, stable_hash(fixture.workspace)));
    cr_assert_eq(result.status, 0, "%s", result.err);
    /* The sample does not grow any younger. */
    fixture_configure("undo: {keep_days: 36500}\n");
}

TestSuite(upgrade, .init = open_fixture, .fini = fixture_close);

Test(upgrade, the_log_goes_on_and_a_delete_is_undone)
{
    expect_part(SAFESH("--json", "-c", "true").out, "\"id\":\"5\"");
    expect_part(SAFESH("log").out, "rm -r notes");
    const char *report = SAFESH("report").out;
    expect_part(report, "safesh undo 1");
    cr_expect_null(strstr(report, ": , ..."), "%s", report);
    const struct result undone = SAFESH("undo", "1");
    cr_assert_eq(undone.status, 0, "%s", undone.err);
    cr_expect_str_eq(fixture_read("notes/n.md"), "only\n");
}

Test(upgrade, a_job_keeps_its_output)
{
    expect_part(SAFESH("jobs", "--json").out, "\"state\":\"ended\"");
    expect_part(SAFESH("show", "2", "--json").out, "\"output\":\"from-a-job\\n\"");
}

Test(upgrade, answers_and_the_baseline_still_count)
{
    expect_part(SAFESH("pending").out, "cp .env copy");
    fixture_write("package.json", "{\"dependencies\": {\"left-pad\": \"1\"}}");
    static const struct verdict_row rows[] = {{"allow", "frob y"}, {"allow", "npm install"}};
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(upgrade, a_client_gains_its_hooks_and_is_removed_whole)
{
    cr_assert(SAFESH("init", "claude").status == 0 && SAFESH("init", "codex").status == 0);
    expect_part(fixture_read("../.claude/settings.json"), "PreToolUse");
    cr_assert(SAFESH("init", "claude", "--remove").status == 0 &&
              SAFESH("init", "codex", "--remove").status == 0);
    const struct result left =
        HOST("grep", "-rsl", "-e", "safesh", "-e", "Bash", "../.claude", "../.claude.json", "../.codex");
    cr_expect_str_empty(left.out);
}
