#include "tests/support/fixture.h"
#include "validators/rm.h"

#include <criterion/criterion.h>

TestSuite(tools, .init = fixture_open, .fini = fixture_close);

Test(tools, find_deletes_at_the_top_only_behind_a_filter)
{
    static const struct verdict_row rows[] = {
        {"allow", "find -iname '*.O' -type f -delete"},
        {"allow", "find . '(' -name '*.o' -o -name '*.d' ')' -delete"},
        {"allow", "find . -name '*.o' '(' -type f -o -type l ')' -delete"},
        {"allow", "find . -name '*.o' -delete -o -name '*.d' -delete"},
        {"allow", "find . -not -path './src/*' -name '*.o' -delete"},
        {"allow", "find . -path '*/__pycache__/*' -delete"},
        {"allow", "find . -name -delete"},
        {"allow", "env -C build find . -delete"},
        {"allow", "find /tmp -name '*.log' -delete"},
        {"path.sweep", "find -delete"},
        {"path.sweep", "find build ./ -mindepth 1 -depth -type f -delete"},
        {"path.sweep", "find . -delete -name '*.o'"},
        {"path.sweep", "find . -name '*' -delete"},
        {"path.sweep", "find . -path './*' -delete"},
        {"path.sweep", "find . -regex '.*' -delete"},
        {"path.sweep", "find . ! -name '*.c' -delete"},
        {"path.sweep", "find . -not '(' -name a -o -name b ')' -delete"},
        {"path.sweep", "find . '(' -type f -o -name a ')' -delete"},
        {"path.sweep", "find . -name .git -prune -o -delete"},
        {"path.sweep", "find . -name a , -delete"},
        {"path.sweep", "find . ')' ')' -delete"},
        {"path.sweep", "env -C src find .. -delete"},
        {"path.", "find out/ -name '*.jpg' -delete"},
        {"path.", "find .claude -delete"},
        {"path.unseen", "find . -exec ls '{}' ';' -execdir rm '{}' ';'"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(tools, emptying_a_folder_meets_the_guards_of_rm)
{
    fixture_write("vendored/lib/.git/HEAD", "");
    fixture_write("deploy/live.yaml", "");
    fixture_configure("paths: {protect: [deploy/live.yaml]}\n");
    for (int i = 0; i <= RM_MAX_FILES; i++)
        fixture_write(format("data/%d", i), "");
    static const struct verdict_row rows[] = {
        {"path.nested_repository", "find vendored -type f -delete"},
        {"path.nested_repository", "rsync -a --delete src/ vendored/"},
        {"path.many", "find data -delete"},
        {"path.many", "rsync -a --delete-after /tmp/data ."},
        {"path.many", "tar cf /tmp/a.tar --remove-files data"},
        {"allow", "rsync -a --delete src vendored/"},
        {"allow", "find data -name 7 -delete"},
        {"path.sweep", "rsync -a --delete build/ ."},
        {"path.protected", "rsync -a --delete build/ deploy"},
        {"path.protected", "find deploy -delete"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(tools, tar_moves_its_members_but_not_its_archive)
{
    static const struct verdict_row rows[] = {
        {"allow", "tar -C /usr/include -cf out.tar stdio.h"},
        {"allow", "tar cf out.tar -C src ../a.txt"},
        {"allow", "tar xOf a.tar -C /usr"},
        {"allow", "tar tf /usr/share/a.tar"},
        {"path.outside", "tar cf out.tar ../a.txt -C src a.c"},
        {"path.outside", "tar -C src -cf ../out.tar a.c"},
        {"path.outside", "tar xf a.tar -C src -C ../out"},
        {"path.readonly", "tar rf /usr/share/a.tar a.txt"},
        {"path.readonly", "tar --delete -f /usr/share/a.tar a.txt"},
        {"path.secret", "tar cf out.tar -C src ../.env"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(tools, strict_asks_before_a_download)
{
    static const struct verdict_row rows[] = {
        {"allow", "curl -s http://localhost:3000/a"},
        {"allow", "curl -H 'Host: example.com' 127.0.0.1:8080"},
        {"allow", "wget -qO- 'http://[::1]/a'"},
        {"rule.strict", "curl https://example.com/a"},
        {"rule.strict", "curl --url https://localhost.example.com"},
        {"rule.strict", "wget http://localhost@example.com/"},
    };
    expect_verdicts("strict", rows, COUNT_OF(rows));
}

Test(tools, writers_that_name_no_output_get_the_workspace)
{
    must_run("tar cf /tmp/src.tar -C src a.c");
    must_run("tar xf /tmp/src.tar");
    cr_assert_str_eq(fixture_read("a.c"), fixture_read("src/a.c"));
    must_run("awk 'BEGIN { print 1 > \"made.txt\" }'");
    cr_assert_str_eq(fixture_read("made.txt"), "1\n");
    must_run("find -name made.txt -delete");
    cr_assert_not(fixture_exists("made.txt"));
}
