#include "tests/exec/script.h"

#include <stdlib.h>

static void open_with_origin(void)
{
    fixture_open();
    const struct result made =
        HOST("sh", "-ec", "git clone -q --bare . ~/origin.git; git remote set-url origin ~/origin.git");
    cr_assert_eq(made.status, 0, "%s", made.err);
}

TestSuite(git_query, .init = open_with_origin, .fini = fixture_close);

/* The system's git is made unusable, and a copy of it is put on PATH. */
Test(git_query, a_push_works_when_git_is_only_on_path)
{
    const struct result pushed =
        HOST("sh", "-ec",
             format("mkdir ~/bin; git=/usr/bin/git; cp $git ~/bin/git; PATH=~/bin:$PATH;"
                    "exec bwrap --dev-bind / / --ro-bind /dev/null $git %s -c 'git push origin topic:new'",
                    fixture.program));
    cr_expect_eq(pushed.status, 0, "%s", pushed.err);
    cr_expect_eq(HOST("git", "-C", "../origin.git", "rev-parse", "--verify", "new").status, 0);
}

Test(git_query, a_folder_on_path_is_not_taken_for_git)
{
    fixture_write("../bin/git/README", "");
    setenv("PATH", format("%s/bin:%s", fixture.home, getenv("PATH")), 1);
    must_run("git push -q origin topic:new");
}

Test(git_query, a_push_works_among_many_refs)
{
    HOST("sh", "-ec",
         "seq -f \"$(git rev-parse HEAD) refs/tags/a-name-as-long-as-a-ticket-and-its-title-%06g\" 50000"
         "> .git/packed-refs");
    must_run("git push -q origin topic:new");
}

Test(git_query, a_split_index_changes_no_protection)
{
    HOST("git", "update-index", "--split-index");
    fixture_write(".envrc", "export A=1\n");
    SAFESH("-c", "git stash -u");
    cr_expect(fixture_exists(".envrc"));
}

Test(git_query, starts_no_program_of_the_repository)
{
    fixture_write("monitor", "#!/bin/sh\ntouch ../ran\n");
    cr_assert_eq(HOST("sh", "-c", "chmod +x monitor && git config core.fsmonitor ./monitor").status, 0);
    must_run("rm -r build");
    cr_expect_not(fixture_exists("../ran"));
}
