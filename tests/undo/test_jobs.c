/* A job owns a file only while it is changing it, and goes on being recorded if the workspace is renamed. */
#include "tests/undo/trial.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(undo_jobs, .init = fixture_open, .fini = fixture_close);

#define STATE "~/.local/state/safesh/*"

/* Runs what job_do gives it. */
static struct child job_start(void)
{
    fixture_write(
        "job.sh",
        "while :; do until [ -e /tmp/next ]; do sleep 0.01; done; . /tmp/next; rm /tmp/next; done\n");
    const struct child job = trial_start("sh job.sh");
    as_user("until [ -d " STATE "/tmp ]; do sleep 0.01; done");
    return job;
}

static void job_send(const char *lines)
{
    fixture_write(format("%s/next", fixture.home), lines);
    as_user("mv ~/next " STATE "/tmp/");
}

static void job_do(const char *lines)
{
    job_send(lines);
    as_user("while [ -e " STATE "/tmp/next ]; do sleep 0.01; done");
}

static const char *job_end(struct child job)
{
    job_send("exit 0");
    return trial_finish(job);
}

static long seals_of(const char *name)
{
    static const char count[] =
        "cat " STATE "/journal/running/* | tr '\\0' ' ' | grep -ac \"^L.*[^a-z/]$0 \"";
    return strtol(HOST("sh", "-c", count, name).out, NULL, 10);
}

static void await_seal(const char *name, long count)
{
    while (seals_of(name) < count)
        usleep(20000);
}

Test(undo_jobs, an_edit_after_the_jobs_write_is_not_booked_to_it)
{
    const struct child job = job_start();
    job_do("echo job >a.txt; rm Makefile; : >>src/a.c; echo job >new; echo job >last");
    await_seal("last", 1);
    as_user("for file in a.txt Makefile src/a.c; do echo mine >$file; done; rm new");
    const char *id = job_end(job);
    expect_undo_refused(id, "a.txt: was changed since");
    expect_undo_refused(id, "Makefile: was made again since");
    cr_expect_null(strstr(SAFESH("show", id).out, "src/a.c"));
    cr_expect_eq(SAFESH("undo", id, "last").status, 0);
    cr_expect(!fixture_exists("last"));
}

Test(undo_jobs, an_undo_goes_back_to_the_edit_between_two_writes)
{
    const char *makefile = fixture_read("Makefile");
    const struct child job = job_start();
    job_do("echo 1 >Makefile; echo 1 >a.txt");
    await_seal("a.txt", 1);
    fixture_write("a.txt", "mine");
    job_do("echo 2 >Makefile; echo 2 >a.txt");
    trial_undo(job_end(job));
    cr_expect_str_eq(fixture_read("a.txt"), "mine");
    cr_expect_str_eq(fixture_read("Makefile"), makefile);
}

Test(undo_jobs, a_file_that_is_still_open_is_not_sealed)
{
    const char *text = fixture_read("a.txt");
    const struct child job = job_start();
    job_do("exec 7>a.txt; : >last");
    await_seal("last", 1);
    cr_expect_eq(seals_of("a.txt"), 0);
    job_do("echo late >&7; exec 7>&-");
    await_seal("a.txt", 1);
    trial_undo(job_end(job));
    cr_expect_str_eq(fixture_read("a.txt"), text);
}

Test(undo_jobs, an_editor_replaces_a_file_that_the_job_keeps_open)
{
    const struct child job = job_start();
    job_do("exec 7>a.txt; : >last");
    await_seal("last", 1);
    as_user("echo mine >saved; mv saved a.txt");
    await_seal("a.txt", 1);
    expect_undo_refused(job_end(job), "a.txt: was changed since");
}

Test(undo_jobs, a_seal_outlives_a_killed_recorder)
{
    const struct child job = job_start();
    job_do("echo job >a.txt");
    await_seal("a.txt", 1);
    kill(job.pid, SIGKILL);
    child_finish(job);
    fixture_write("a.txt", "mine, after a reboot");
    expect_undo_refused("1", "a.txt: was changed since");
}

Test(undo_jobs, requests_that_took_turns_with_a_job_are_undone_with_it)
{
    const struct child job = job_start();
    const struct snapshot before = trial_snapshot();
    job_do(":");
    trial_run("echo first > Makefile");
    job_do("echo job >Makefile; echo job >a.txt");
    await_seal("a.txt", 1);
    trial_run("echo later > a.txt");
    const struct result undo = SAFESH("undo", "--since", job_end(job));
    cr_expect_eq(undo.status, 0, "%s", undo.err);
    expect_as_before(&before);
}

/* The job leaves them live, and the other request's versions are then the only copies. */
Test(undo_jobs, large_files_that_a_job_moved_come_back_after_another_request_changed_them)
{
    as_user("for file in moved appended closed; do seq 30000 >$file; done\n"
            "echo 'rm there; echo new >appended; touch -r closed /tmp/time; echo new 1<>closed\n"
            "touch -r /tmp/time closed' >change.sh");
    const struct child job = job_start();
    const struct snapshot before = trial_snapshot();
    job_do("mv moved there; echo more >>appended; chmod 600 closed");
    await_seal("closed", 1);
    trial_run("sh change.sh");
    const struct result undo = SAFESH("undo", "--since", job_end(job));
    cr_expect_eq(undo.status, 0, "%s%s", undo.out, undo.err);
    expect_as_before(&before);
}

Test(undo_jobs, a_seal_follows_no_symlink_that_took_a_folders_place)
{
    fixture_write("src/deep/c.c", "int c;\n");
    const struct child job = job_start();
    const struct snapshot before = trial_snapshot();
    job_do("mv src lib; ln -s lib src; : >last");
    await_seal("last", 1);
    trial_undo(job_end(job));
    expect_as_before(&before);
}

Test(undo_jobs, a_job_is_recorded_after_its_workspace_is_renamed)
{
    const struct child job = job_start();
    job_do("rm a.txt");
    as_user(format("cd; mv '%s' renamed; mkdir -p '%s/new'", fixture.workspace, fixture.workspace));
    job_do("rm -r notes; echo oops >Makefile; mv src lib; mkdir new; touch new/file");
    const char *id = job_end(job);
    trial_undo(id);
    as_user("test $(pwd -P) = ~/renamed; test ! -e new; test -s notes/n.md; git diff --quiet");
}
