#include "tests/support/fixture.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>

TestSuite(fixture, .init = fixture_open, .fini = fixture_close);

Test(fixture, workspace_is_a_clean_repository)
{
    cr_expect_str_eq(HOST("git", "status", "--porcelain", "--branch").out, "## main\n");
    cr_expect_str_eq(HOST("git", "ls-files", ".env", "a.txt").out, "a.txt\n");
    cr_expect_str_eq(fixture_read("out/keep.jpg"), "precious\n");
    cr_expect_null(fixture_read("missing"));
}

Test(fixture, child_gives_both_streams_and_its_signal)
{
    const char *script = "head -c 300000 /dev/zero; cat >&2; kill -TERM $$";
    const struct result result = child_finish(child_start(ARGV("sh", "-c", script), "input"));
    cr_expect_eq(result.status, 143);
    cr_expect_eq(result.out_length, 300000);
    cr_expect_str_eq(result.err, "input");
}

Test(fixture, removal_enters_locked_folders_and_no_symlink)
{
    cr_assert_eq(chmod("src", 0), 0);
    cr_assert_eq(chmod("notes", 0500), 0);
    cr_expect(scratch_remove(fixture.workspace));
    cr_expect_not(fixture_exists(fixture.workspace));
    cr_expect(fixture_exists(format("%s/photos/keep.jpg", fixture.home)));
}
