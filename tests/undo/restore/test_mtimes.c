/* A restored file keeps its mtime only if its path has held no other contents since. */
#include "tests/undo/trial.h"

#include <sys/stat.h>

enum { OLD = 1000000000 };

static void set_up(void)
{
    fixture_open();
    as_user(format("touch -d @%d a.txt src/*.c Makefile", OLD));
}

TestSuite(undo_mtimes, .init = set_up, .fini = fixture_close);

static bool is_old(const char *path)
{
    struct stat status;
    cr_assert_eq(stat(path, &status), 0, "%s", path);
    return status.st_mtime == OLD;
}

Test(undo_mtimes, stays_if_no_other_contents_were_there)
{
    static const char *const commands[] = {"rm a.txt", "mv a.txt b.txt", "chmod 600 a.txt", "touch a.txt",
                                           "mv src lib"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        trial_undo(trial_run(commands[i]));
        cr_expect(is_old("a.txt") && is_old("src/a.c"), "%s", commands[i]);
    }
}

Test(undo_mtimes, is_new_after_other_contents)
{
    static const char *const commands[] = {"sed -i s/cat/dog/ a.txt", "echo more >> a.txt",
                                           "mv src/a.c a.txt", "cp -p src/a.c a.txt"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        as_user(format("touch -d @%d a.txt", OLD));
        trial_undo(trial_run(commands[i]));
        cr_expect(!is_old("a.txt") && is_old("src/a.c"), "%s", commands[i]);
    }
}

Test(undo_mtimes, is_new_if_other_contents_came_and_went)
{
    const char *removal = trial_run("rm a.txt"), *move = trial_run("mv src lib");
    trial_run("mkdir src");
    trial_run("touch a.txt src/a.c");
    trial_run("rm -r a.txt src");
    trial_undo(removal);
    trial_undo(move);
    cr_expect(!is_old("a.txt") && !is_old("src/a.c") && is_old("src/b.c"));
}

Test(undo_mtimes, a_new_one_is_no_conflict_for_an_earlier_request)
{
    as_user("seq 100000 >log");
    const struct snapshot before = trial_snapshot();
    static const char *const commands[] = {"echo more >> log", "chmod 600 a.txt", "mv a.txt b.txt",
                                           "echo 1 > b.txt",   "echo 2 > b.txt",  "echo > log"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        trial_run(commands[i]);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        must_run("safesh undo");
    expect_as_before(&before);
}

Test(undo_mtimes, make_builds_the_restored_source)
{
    fixture_write("Makefile", "result: src/a.o\n\tcp $< $@\nsrc/a.o: src/a.c\n\tcp $< $@\n");
    const char *good = fixture_read("src/a.c");
    trial_run("make");
    const char *edit = trial_run("echo BROKEN > src/a.c");
    as_user("touch -d '1 hour ago' src/a.o result");
    const char *build = trial_run("make");
    trial_undo(build);
    as_user("test src/a.c -nt src/a.o; make; grep -q BROKEN result");
    trial_undo(edit);
    trial_run("make");
    cr_expect_str_eq(fixture_read("result"), good);
}

Test(undo_mtimes, new_ones_keep_the_order_of_the_old)
{
    as_user("echo stale >z.out; touch -d @5 z.out");
    trial_undo(trial_run("truncate -s 1 a.txt z.out"));
    as_user("test a.txt -nt z.out; test z.out -nt Makefile");
}
