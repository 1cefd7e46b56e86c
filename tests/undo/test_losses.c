/* Ways in which a simpler journal loses data: races, overlapping commands, and changes made since. */
#include "tests/undo/trial.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

TestSuite(undo_losses, .init = fixture_open, .fini = fixture_close);

enum { POLL_MICROSECONDS = 2000 };

/* A command that waits half-way, by files in the private /tmp, until job_finish. */
struct job {
    struct child child;
    const char *waiting;
};

static void job_write(const char *first, const char *second)
{
    fixture_write("job.sh",
                  format("set -e\n%s\n: >/tmp/waiting\nwhile [ -e /tmp/waiting ]; do sleep 0.01; done\n%s\n",
                         first, second));
}

static struct job job_start(void)
{
    struct job job = {.child = trial_start("sh job.sh")};
    const char *pattern = format("%s/.local/state/safesh/*/tmp/waiting", fixture.home);
    glob_t found;
    while (glob(pattern, 0, NULL, &found) != 0)
        usleep(POLL_MICROSECONDS);
    job.waiting = format("%s", found.gl_pathv[0]);
    globfree(&found);
    return job;
}

static const char *job_finish(struct job job)
{
    cr_assert_eq(unlink(job.waiting), 0);
    return trial_finish(job.child);
}

static void expect_text(const char *path, const char *want)
{
    const char *text = fixture_read(path);
    cr_expect(text && equals(text, want), "%s holds `%s`, not `%s`", path, text ? text : "(missing)", want);
}

static const char *force_undo(const char *id)
{
    return trial_finish(child_start(ARGV(fixture.program, "undo", "--json", "--force", id), NULL));
}

Test(undo_losses, a_rename_races_a_truncating_open)
{
    as_user(
        "mkdir from to; cd from; seq 1000 | split -l 1 -a 3; cd ..; for f in from/xaa*; do cp $f to/; done");
    expect_racing_renames_undone();
}

Test(undo_losses, a_jobs_folder_holds_another_commands_files)
{
    job_write("mkdir made", "");
    const struct snapshot before = trial_snapshot();
    const struct job job = job_start();
    const char *copy = trial_run("cp -r src notes made");
    const char *id = job_finish(job);
    expect_undo_refused(id, "made");
    trial_finish(child_start(ARGV(fixture.program, "undo", "--json", "--since", id), NULL));
    cr_expect_str_neq(copy, id);
    expect_as_before(&before);
}

Test(undo_losses, a_job_rewrites_a_file_over_another_commands_write)
{
    job_write("echo first >a.txt", "echo second >a.txt");
    const struct job job = job_start();
    trial_run("echo between > a.txt");
    trial_undo(job_finish(job));
    expect_text("a.txt", "between\n");
}

Test(undo_losses, a_job_deletes_another_commands_write)
{
    job_write("echo first >new", "rm new");
    const struct job job = job_start();
    trial_run("echo between > new");
    trial_undo(job_finish(job));
    expect_text("new", "between\n");
}

Test(undo_losses, another_command_takes_a_jobs_change_back)
{
    job_write("echo job >new; echo job >other", "");
    const struct snapshot before = trial_snapshot();
    const struct job job = job_start();
    trial_run("rm new");
    trial_finish(child_start(ARGV(fixture.program, "undo", "--json", "--since", job_finish(job)), NULL));
    expect_as_before(&before);
}

Test(undo_losses, a_job_changes_the_twin_of_a_file_that_another_command_deletes)
{
    cr_assert_eq(link("a.txt", "twin"), 0);
    job_write("echo job >a.txt", "");
    const struct job job = job_start();
    trial_run("rm twin");
    const char *id = job_finish(job);
    const struct snapshot before = trial_snapshot();
    cr_expect_eq(SAFESH("undo", "--since", id).status, 126);
    expect_as_before(&before);
}

Test(undo_losses, a_running_job_holds_the_file_open)
{
    job_write("exec 3>>a.txt", "echo job >&3");
    const struct job job = job_start();
    const char *id = trial_run("echo command >> a.txt");
    expect_undo_refused(id, "a.txt");
    job_finish(job);
    expect_undo_refused(id, "a.txt");
}

Test(undo_losses, a_job_writes_to_a_file_that_another_command_deleted)
{
    job_write("exec 3<>a.txt", "echo job >&3");
    const struct job job = job_start();
    const char *id = trial_run("rm a.txt");
    job_finish(job);
    force_undo(id);
    expect_text("a.txt", "start\ncat\nend\n");
}

/* The user's version stops the undo, and outlives even a forced one. */
static void expect_users_version_to_last(const char *command, const char *edit)
{
    const char *id = trial_run(command);
    as_user(edit);
    const struct snapshot edited = trial_snapshot();
    expect_undo_refused(id, "a.txt");
    id = force_undo(id);
    expect_text("a.txt", "start\ncat\nend\n");
    trial_undo(id);
    expect_as_before(&edited);
}

Test(undo_losses, the_user_edits_before_the_undo)
{
    expect_users_version_to_last("echo agent > a.txt", "echo user! >a.txt");
}

Test(undo_losses, the_user_appends_before_the_undo)
{
    expect_users_version_to_last("echo agent >> a.txt", "echo user >>a.txt");
}

Test(undo_losses, the_user_saves_by_rename_before_the_undo)
{
    expect_users_version_to_last("echo agent > a.txt", "echo user! >saved; mv saved a.txt");
}

Test(undo_losses, the_user_recreates_a_file_before_the_undo)
{
    expect_users_version_to_last("rm a.txt", "echo user >a.txt");
}

Test(undo_losses, the_user_edits_a_renamed_file)
{
    const char *id = trial_run("mv a.txt b.txt");
    as_user("echo user >b.txt");
    expect_undo_refused(id, "b.txt");
    force_undo(id);
    expect_text("a.txt", "start\ncat\nend\n");
}

Test(undo_losses, the_user_edits_the_twin_of_a_deleted_file)
{
    as_user("ln a.txt twin");
    const char *id = trial_run("rm a.txt");
    as_user("echo user >twin");
    trial_undo(id);
    expect_text("a.txt", "start\ncat\nend\n");
    expect_text("twin", "user\n");
}

Test(undo_losses, a_parent_became_a_symlink_out_of_the_workspace)
{
    const char *id = trial_run("rm src/a.c");
    as_user("rm -r src; ln -s ../photos src");
    const struct snapshot photos = snapshot_take(&fixture.arena, format("%s/photos", fixture.home));
    expect_undo_refused(id, "src");
    SAFESH("undo", "--force", id);
    expect_as_before(&photos);
}

#define SQL(statements) PYTHON " sql.py '" statements "'"
#define ADD_ROWS "insert into t select randomblob(4000) from t limit 100"

static void make_database(void)
{
    fixture_write("sql.py", "import sqlite3, sys\n"
                            "db = sqlite3.connect('data.db', isolation_level=None)\n"
                            "for statement in sys.argv[1].split(';'):\n"
                            "    for row in db.execute(statement): print(*row)\n");
    as_user(SQL("create table t as with recursive n(i) as (select 1 union all select i + 1 from n limit 500) "
                "select randomblob(4000) from n"));
}

Test(undo_losses, a_select_overlaps_a_writer)
{
    make_database();
    job_write("exec 3<>data.db;" SQL("select count(*) from t"), "");
    const struct job reader = job_start();
    trial_run(SQL(ADD_ROWS));
    const struct snapshot written = trial_snapshot();
    SAFESH("undo", job_finish(reader));
    expect_as_before(&written);
}

Test(undo_losses, a_select_runs_inside_a_writers_time)
{
    make_database();
    /* The writer's descriptor is open already, so the journal hears nothing of its write. */
    job_write(
        "exec 3<>data.db; (until [ -e /tmp/reading ]; do sleep 0.01; done; echo row >&3; rm /tmp/reading) &",
        "wait");
    fixture_write("read.sh",
                  "exec 3<>data.db; : >/tmp/reading; while [ -e /tmp/reading ]; do sleep 0.01; done\n");
    const struct job writer = job_start();
    const char *id = trial_run("sh read.sh");
    job_finish(writer);
    const struct snapshot written = trial_snapshot();
    SAFESH("undo", id);
    expect_as_before(&written);
}

Test(undo_losses, selects_keep_no_copies)
{
    make_database();
    for (int i = 0; i < 10; i++)
        trial_run(SQL("select count(*) from t"));
    const struct result large = HOST("find", format("%s/.local/state", fixture.home), "-size", "+500k");
    cr_expect(large.status == 0 && !*large.out, "%s%s", large.out, large.err);
}

Test(undo_losses, a_file_is_changed_through_an_fd_whose_name_is_gone)
{
    as_user("ln a.txt twin; ln ~/photos/keep.jpg photo; chmod 644 photo");
    fixture_write("change.py",
                  "import os\n"
                  "inside, outside = os.open('a.txt', os.O_RDONLY), os.open('photo', os.O_RDONLY)\n"
                  "os.unlink('a.txt'); os.unlink('photo')\n"
                  "os.open(f'/proc/self/fd/{inside}', os.O_WRONLY | os.O_TRUNC)\n"
                  "try: os.fchmod(outside, 0o600)\n"
                  "except OSError: pass\n");
    expect_undone_exactly(PYTHON " change.py");
    as_user("test $(stat -c %a ~/photos/keep.jpg) = 644");
}

Test(undo_losses, an_earlier_git_add_is_undone)
{
    as_user("echo new >new.txt");
    const char *add = trial_run("git add new.txt");
    trial_run("git commit -m New");
    expect_undo_refused(add, "git");
    force_undo(add);
    as_user("git fsck --full; test \"$(git show HEAD:new.txt)\" = new");
}

Test(undo_losses, the_user_commits_before_the_undo)
{
    as_user("echo new >new.txt");
    const char *id = trial_run("git add new.txt");
    as_user("git commit -m Mine");
    expect_undo_refused(id, "git's HEAD has moved since");
}

/* The first request has one record for all that the folder holds, and in the end nothing seems changed. */
Test(undo_losses, another_request_moves_a_large_folder_back)
{
    as_user("mkdir large; cd large; seq 150 | xargs touch");
    fixture_write("away.sh", "until [ -e /tmp/ready ]; do sleep 0.01; done\n"
                             "mv large aside; : >src/other; until [ -d large ]; do sleep 0.01; done\n");
    fixture_write("back.sh", ": >/tmp/ready; until [ -e src/other ]; do sleep 0.01; done; mv aside large\n");
    const struct child away = trial_start("sh away.sh");
    trial_run("sh back.sh");
    trial_finish(away);
    SAFESH("undo", "--since", "1");
    cr_expect(fixture_exists("large/1"));
}

Test(undo_losses, a_file_of_the_users_is_moved_out_of_a_folder_that_has_to_go)
{
    trial_run("mkdir new");
    as_user("echo mine >new/mine");
    trial_run("mv new/mine mine");
    const struct result undo = SAFESH("undo", "--since", "1");
    cr_expect(undo.status == UNDO_REFUSED && strstr(undo.err, "new/mine: was taken from"), "%s%s", undo.out,
              undo.err);
    cr_expect_str_eq(fixture_read("mine"), "mine\n");
}

/* The first request lists what the folder holds only when it seals it. */
Test(undo_losses, another_request_takes_a_file_from_a_large_folder_that_has_just_moved)
{
    as_user("mkdir large; cd large; seq 150 | xargs touch; echo mine >taken");
    fixture_write("move.sh", "until [ -e /tmp/ready ]; do sleep 0.01; done\n"
                             "mv large aside; until [ -e taken ]; do sleep 0.01; done; : >aside/1\n");
    fixture_write("take.sh", ": >/tmp/ready; until [ -d aside ]; do sleep 0.01; done; mv aside/taken .\n");
    const struct child move = trial_start("sh move.sh");
    trial_run("sh take.sh");
    trial_finish(move);
    const bool is_undone = SAFESH("undo", "--since", "1").status == 0;
    cr_expect_str_eq(fixture_read(is_undone ? "large/taken" : "taken"), "mine\n");
}
