/* A power cut keeps the record of whatever damage it keeps. */
#include "tests/undo/trial.h"

#include <signal.h>
#include <unistd.h>

TestSuite(undo_power, .init = fixture_open, .fini = fixture_close);
TestSuite(undo_cuts, .fini = fixture_close);

/* SAFESH_TEST_CUTS says how many. */
static void cut_power(unsigned long cuts, const char *journal_filesystem)
{
    if (geteuid() != 0 || access("/dev/loop-control", W_OK) != 0)
        cr_skip_test("only root can mount a loop device");
    cuts = number_from_environment("SAFESH_TEST_CUTS", cuts);
    fixture_open();
    cr_assert_eq(chdir(fixture.root), 0);
    const struct result result =
        HOST("unshare", "--mount", "/usr/bin/python3", format("%s/tests/undo/power_cuts.py", fixture.source),
             fixture.program, format("%lu", cuts), "ext4", journal_filesystem);
    cr_expect_eq(result.status, 0, "%s%s", result.out, result.err);
}

Test(undo_cuts, on_a_real_filesystem_lose_nothing)
{
    cut_power(5, NULL);
}

Test(undo_cuts, with_the_journal_on_another_filesystem_lose_nothing)
{
    cut_power(2, "ext4");
}

static void kill_job_when_done(void)
{
    const struct child job = trial_start("sh job.sh");
    while (!fixture_exists("done"))
        usleep(1000);
    kill(job.pid, SIGKILL);
    child_finish(job);
}

static void lose_the_log(const char *how)
{
    as_user("mkdir -p deep/er; echo one >'deep/er/a file'; echo two >deep/b; chmod 750 deep/b\n"
            "echo 'rm -r deep; touch done; exec sleep 100' >job.sh");
    kill_job_when_done();
    as_user(format("log=$(echo ~/.local/state/safesh/*/journal/running/*); test -s $log; %s", how));
    cr_expect_eq(SAFESH("undo").status, 0);
    as_user("test \"$(cat deep/er/a* deep/b | xargs)\" = 'one two'; test $(stat -c %a deep/b) = 750");
}

Test(undo_power, deleted_files_come_back_from_an_empty_log)
{
    lose_the_log(": >$log");
}

Test(undo_power, deleted_files_come_back_from_a_log_of_zeros)
{
    lose_the_log("head -c 500 /dev/zero >$log");
}

Test(undo_power, a_copy_that_did_not_reach_the_disk_is_never_restored)
{
    as_user("cp -a a.txt src/a.c src/b.c ..\n"
            "echo ': 3<>a.txt; echo more >>src/a.c; mv src/b.c moved; touch done; exec sleep 100' >job.sh");
    kill_job_when_done();
    as_user("for f in ~/.local/state/safesh/*/journal/1/kept/*; do s=$(stat -c %s $f); : >$f; truncate -s $s "
            "$f; done");
    cr_expect_eq(SAFESH("undo").status, 0);
    as_user("cmp a.txt ../a.txt; cmp src/a.c ../a.c; cmp src/b.c ../b.c");
}

/* A name with a caret gets no labelled link, as if the journal lay on another filesystem. The cut takes the
 * log from the first version that a copy made ahead stands in for. */
static void lose_versions_saved_ahead(const char *damage)
{
    as_user(format("mkdir many; for n in $(seq 20); do echo $n >many/^$n; done; cp -a many ..\n"
                   "echo '%s; touch done; exec sleep 100' >job.sh",
                   damage));
    kill_job_when_done();
    as_user("log=$(echo ~/.local/state/safesh/*/journal/running/*)\n"
            "test $(grep -ac '^S [0-9]* 10[23][0-9] ' $log) = 3\n"
            "head -n $(grep -an ^S $log | tail -1 | cut -d: -f1) $log >../cut; cat ../cut >$log");
    cr_expect_eq(SAFESH("undo").status, 0);
    as_user("diff -r many ../many");
}

Test(undo_power, deleted_files_that_were_saved_ahead_come_back_without_their_versions)
{
    lose_versions_saved_ahead("rm -r many");
}

Test(undo_power, overwritten_files_that_were_saved_ahead_come_back_without_their_versions)
{
    lose_versions_saved_ahead("for f in many/*; do echo new >$f; done");
}

Test(undo_power, files_that_were_saved_ahead_come_back_after_a_kill)
{
    as_user("mkdir many; for n in $(seq 40); do echo $n >many/$n; done; cp -a many ..\n"
            "echo 'for f in many/*; do echo new >$f; done; touch done; exec sleep 100' >job.sh");
    kill_job_when_done();
    cr_expect_eq(SAFESH("undo").status, 0);
    as_user("diff -r many ../many");
}

/* The log ends between the two versions of one file, as if safesh was killed while it walked the folder. */
Test(undo_power, a_large_folder_comes_back_from_half_its_versions)
{
    as_user("mkdir many; for n in $(seq 120); do echo $n >many/$n; done; cp -a many ..\n"
            "echo 'mv many moved; chmod u+r moved/1; touch done; exec sleep 100' >job.sh");
    kill_job_when_done();
    as_user("log=$(echo ~/.local/state/safesh/*/journal/running/*)\n"
            "head -n $(($(grep -an ^M $log | head -1 | cut -d: -f1) + 61)) $log >../cut; cat ../cut >$log");
    const struct result undo = SAFESH("undo");
    cr_expect_eq(undo.status, 0, "%s", undo.err);
    as_user("diff -r many ../many");
}
