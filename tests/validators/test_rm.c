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
