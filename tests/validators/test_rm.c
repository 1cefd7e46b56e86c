#include "tests/support/fixture.h"
#include "validators/rm.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(rm, .init = fixture_open, .fini = fixture_close);

static void fill(const char *folder, int files)
{
    const char *first = format("%s/0", folder);
    fixture_write(first, "");
    for (int i = 1; i < files; i++)
        cr_assert_eq(link(first, format("%s/%d", folder, i)), 0);
}

Test(rm, keeps_roots_and_links)
{
    static const struct verdict_row rows[] = {
        {"allow", "rm -rf src/ notes missing/ /tmp/x"},
        {"allow", "rm out in/a.c"},
        {"path.empty", "rm -rf ''"},
        {"path.root", "rm -rf ./"},
        {"path.root", "rm -rf src/."},
        {"path.root", "rm -rf .."},
        {"path.root", "env -C src rm -rf ."},
        {"path.root", "rmdir ../project/"},
        {"path.root", "rm -rf /tmp"},
        {"path.outside", "rm -rf /"},
        {"path.outside", "rm -rf build ~"},
        {"path.protected", "rm -rf .git"},
        {"path.link", "rm -r in/"},
        {"path.link", "rm -r out//"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(rm, refuses_a_sweep_of_the_workspace_in_any_spelling)
{
    static const struct verdict_row rows[] = {
        {"path.sweep", "rm -rf *"},
        {"path.sweep", "rm ./* -R"},
        {"path.sweep", "rm -r ?*"},
        {"path.sweep", "rm -r *.*"},
        {"path.sweep", "rm -r ../project/*"},
        {"path.sweep", "rm -r ~/project/*"},
        {"path.sweep", "rm -r **"},
        {"path.sweep", "rm -r [a-z]*"},
        {"allow", "rm -r [st]*"},
        {"path.", "rm -r */*"},
        {"path.", "rm -r .*"},
        {"path.", "rm -r .[!.]*"},
        {"allow", "rm -rf *.txt"},
        {"allow", "rm -rf src/* in/*"},
        {"allow", "rm -rf src/**"},
        {"allow", "rm -rf **/*.o"},
        {"allow", "rm -rf '*'"},
        {"allow", "rm -rf 'my docs'/*"},
        {"allow", "rm -f *"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
    const struct verdict_row absolute = {"path.sweep", format("rm -r %s/*", fixture.workspace)};
    expect_verdicts(NULL, &absolute, 1);
    cr_expect_eq(SAFESH("check", "--cwd", "src", "-c", "rm -r *").status, 0);
    cr_expect(strstr(SAFESH("check", "--json", "--cwd", "src", "-c", "rm -r ../*").out, "path.sweep"));
}

Test(rm, asks_before_a_nested_repository_goes)
{
    fixture_write("libs/one/.git/objects/x", "");
    fixture_write("linked/.git", "gitdir: elsewhere\n");
    fixture_write("build/deps/two/.git/HEAD", "");
    fixture_write("dist/.git/HEAD", "");
    static const struct verdict_row rows[] = {
        {"path.nested_repository", "rm -r libs"},
        {"path.nested_repository", "rm -r libs/one/.git"},
        {"path.nested_repository", "rm -r libs/one/.git/objects"},
        {"path.nested_repository", "rm -r linked"},
        {"path.nested_repository", "rm -r dist"},
        {"path.nested_repository", "rm -r build"},
        {"allow", "rm libs/one/.git/index.lock"},
        {"allow", "rmdir libs"},
        {"allow", "mv libs vendor"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(rm, asks_past_the_limit_on_files)
{
    fill("data/full", RM_MAX_FILES);
    fill("data/full/__pycache__", 5);
    fixture_write(".git/info/exclude", "__pycache__/\n");
    fill("node_modules/big", RM_MAX_FILES + 1);
    static const struct verdict_row rows[] = {
        {"allow", "rm -r data"},
        {"allow", "rm -r data/**"},
        {"allow", "rm -r node_modules"},
        {"allow", "rm node_modules/big/*"},
        {"allow", "rmdir data src"},
        {"path.many", "rm -r data a.txt"},
        {"path.many", "rm a.txt data/full/*"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(rm, asks_about_more_folders_than_it_will_search)
{
    fixture_write("tree/first", "");
    for (int i = 0; i <= 10 * RM_MAX_FILES; i++)
        cr_assert_eq(mkdir(format("tree/%d", i), 0755), 0);
    expect_verdicts(NULL, &(struct verdict_row){"path.many", "rm -r tree"}, 1);
}

Test(rm, counts_tracked_and_unignored_files_below_a_disposable_name)
{
    fill("build/ignored", RM_MAX_FILES + 1);
    fill("src/dist", RM_MAX_FILES + 1);
    const struct verdict_row before[] = {{"allow", "rm -r build"}, {"path.many", "rm -r src/dist"}};
    expect_verdicts(NULL, before, COUNT_OF(before));
    cr_assert_eq(HOST("git", "add", "-f", "build/ignored").status, 0);
    expect_verdicts(NULL, &(struct verdict_row){"path.many", "rm -r build"}, 1);
}

Test(rm, finds_a_repository_behind_many_disposable_files)
{
    fill("node_modules/big", RM_MAX_FILES + 1);
    fixture_write("node_modules/big/deep/own/.git/HEAD", "");
    expect_verdicts(NULL, &(struct verdict_row){"path.nested_repository", "rm -r node_modules"}, 1);
}

Test(rm, asks_before_it_crosses_a_mount)
{
    const struct result result =
        HOST("unshare", "--map-root-user", "--mount", "sh", "-c",
             "mkdir build/data; mount --bind ../photos build/data; \"$0\" check -c 'rm -r build'",
             fixture.program);
    cr_expect(strstr(result.err, "path.mount"), "%s", result.err);
}

static void run_approved(const char *command, const char *code)
{
    const struct result held = SAFESH("--json", "-c", command);
    const char *id = strstr(held.out, "\"id\":\"");
    cr_assert(id && strstr(held.out, code), "%s", held.out);
    id += strlen("\"id\":\"");
    const struct result approved = SAFESH("approve", format("%.*s", (int)strcspn(id, "\""), id));
    cr_assert_eq(approved.status, 0, "%s%s", approved.out, approved.err);
    const struct result result = SAFESH("-c", command);
    cr_assert_eq(result.status, 0, "%s", result.err);
}

Test(rm, a_worktree_goes_only_whole_and_with_approval)
{
    cr_assert_eq(HOST("git", "worktree", "add", "-q", "build/wt", "topic").status, 0);
    static const struct verdict_row rows[] = {
        {"path.protected", "rm -r build/wt/.git"},
        {"path.protected", "rm -r build/wt/.claude"},
        {"path.protected", "mv build moved"},
        {"allow", "rm -r build/wt/src src"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
    run_approved("rm -r build", "path.nested_repository");
    cr_expect_not(fixture_exists("build"));
}

Test(rm, what_the_journal_cannot_keep_goes_only_with_approval)
{
    fixture_configure("undo: {keep_size: 1M}");
    fixture_write("notes/large", format("%02000000d", 7));
    fixture_write("node_modules/large", format("%02000000d", 7));
    expect_verdicts(NULL, &(struct verdict_row){"allow", "rm -r node_modules"}, 1);
    run_approved("rm -r notes", "path.unkept");
    cr_expect_not(fixture_exists("notes"));
    SAFESH("undo", "--force");
    cr_expect(fixture_exists("notes/n.md") && !fixture_exists("notes/large"));
}
