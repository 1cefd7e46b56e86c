/* restore(), on entries that are made through the recorder with no sandbox. */
#include "base/file.h"
#include "base/path.h"
#include "tests/undo/trial.h"
#include "undo/journal/recorder.h"
#include "undo/restore/restore.h"
#include "undo/restore/scratch.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static struct config config;
static struct view view;
static struct journal journal;
static struct recorder *recorder;
static struct restore_result result;
static struct error error;
static unsigned last_id, kill_stride;

#define MUST(call) cr_assert(call, "%s", error.text)

/* So that modes bind root as they bind any owner. */
static void drop_capabilities(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[2] = {0};
    cr_assert_eq(syscall(SYS_capset, &header, none), 0);
}

static void open_journal(struct config_options options)
{
    MUST(config_load(&fixture.arena, &options, &config, &error));
    MUST(view_build(&fixture.arena, &config, NULL, &view, &error));
    journal = journal_of(&fixture.arena, &config, &view);
}

static void set_up(void)
{
    const char *stride = getenv("SAFESH_TEST_KILL_STRIDE");
    kill_stride = stride ? (unsigned)strtoul(stride, NULL, 10) : 61;
    fixture_open();
    open_journal((struct config_options){0});
}

TestSuite(restore, .init = set_up, .fini = fixture_close);

static const char *at(const char *path)
{
    return path_join(&fixture.arena, view.workspace, path);
}

static const char *begin(void)
{
    const char *id = format("%u", ++last_id);
    MUST(recorder_open(&fixture.arena, &journal, id, &recorder, &error));
    return id;
}

static void end(void)
{
    struct entry_summary summary;
    MUST(recorder_finish(recorder, &summary, &error));
}

static void touch(const char *path, enum touch how)
{
    MUST(recorder_touch(recorder, at(path), how, &error));
}

static void write_with(const char *mode, const char *path, const char *text)
{
    touch(path, *mode == 'a' ? TOUCH_APPEND : TOUCH_WRITE);
    FILE *file = fopen(path, mode);
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "%s", path);
}

static void put(const char *path, const char *text)
{
    write_with("w", path, text);
}

static void erase(const char *path)
{
    touch(path, TOUCH_NAME);
    cr_assert_eq(remove(path), 0, "%s", path);
}

static void make_folder(const char *path)
{
    touch(path, TOUCH_NAME);
    cr_assert_eq(mkdir(path, 0755), 0, "%s", path);
}

static void move(const char *from, const char *to)
{
    MUST(recorder_move(recorder, at(from), at(to), false, &error));
    cr_assert_eq(rename(from, to), 0, "%s", from);
}

static void set_mode(const char *path, mode_t mode)
{
    touch(path, TOUCH_METADATA);
    cr_assert_eq(chmod(path, mode), 0, "%s", path);
}

static const char *request_put(const char *path, const char *text)
{
    const char *id = begin();
    put(path, text);
    end();
    return id;
}

static bool try_undo(struct restore_options order)
{
    order.own_id = format("%u", ++last_id);
    return restore(&fixture.arena, &journal, &order, &result, &error);
}

static const char *conflicts(void)
{
    struct text text = {.arena = &fixture.arena};
    VEC_EACH (step, &result.steps)
        if (step->action == RESTORE_CONFLICT)
            text_printf(&text, "%s: %s\n", step->path, step->why);
    return text_string(&text);
}

static const char *must_undo(struct restore_options order)
{
    MUST(try_undo(order));
    cr_assert(!result.refused, "%s", conflicts());
    return format("%u", last_id);
}

static void must_refuse(struct restore_options order, const char *words)
{
    const struct snapshot before = trial_snapshot();
    const bool planned = try_undo(order);
    cr_assert(!planned || result.refused);
    const char *said = planned ? conflicts() : error.text;
    cr_expect(strstr(said, words), "%s", said);
    expect_as_before(&before);
}

#define UNDO(...) must_undo((struct restore_options){__VA_ARGS__})
#define REFUSED(words, ...) must_refuse((struct restore_options){__VA_ARGS__}, words)

static ino_t inode_of(const char *path)
{
    struct stat status;
    cr_assert_eq(lstat(path, &status), 0, "%s", path);
    return status.st_ino;
}

/* `log` and `tool` are too large to be copied for a mere append or chmod. */
static void plant_scene(void)
{
    as_user("mkdir -p s/d/e s/ro s/kind s/old/in; cd s; echo f >d/e/f; : >d/empty; mkfifo -m 640 d/pipe\n"
            "ln -s e/f d/link; echo r >ro/r; chmod 444 ro/r; chmod 555 ro; echo k >kind/k; echo p >plain\n"
            "echo x >x; echo yy >y; echo one >one; ln one two; echo o >old/in/o\n"
            "seq 200000 >log; seq 200001 >tool; touch -h -d '2001-02-03 04:05:06.123456789' d/* d x y .");
}

static const char *ruin_scene(void)
{
    static const char *const gone[] = {"s/d/e/f", "s/d/e",    "s/d/empty", "s/d/pipe", "s/d/link",
                                       "s/d",     "s/kind/k", "s/kind",    "s/plain"};
    const char *id = begin();
    for (size_t i = 0; i < COUNT_OF(gone); i++)
        erase(gone[i]);
    put("s/kind", "a file now");
    make_folder("s/plain");
    put("s/plain/new", "new");
    set_mode("s/plain", 0500);
    set_mode("s/ro/r", 0644);
    put("s/ro/r", "written");
    move("s/x", "s/spare");
    move("s/y", "s/x");
    move("s/spare", "s/y");
    move("s/old", "s/moved");
    put("s/one", "through one of two names");
    write_with("a", "s/log", "more");
    set_mode("s/tool", 0755);
    end();
    return id;
}

Test(restore, brings_every_kind_back_and_can_be_undone_itself)
{
    plant_scene();
    drop_capabilities();
    const struct snapshot before = trial_snapshot();
    const ino_t folder = inode_of("s/old");
    const char *id = ruin_scene();
    const struct snapshot after = trial_snapshot();
    UNDO(.dry_run = true);
    cr_expect_gt(result.steps.count, 15);
    expect_as_before(&after);
    const char *undo = UNDO(.id = id);
    expect_as_before(&before);
    cr_expect_eq(inode_of("s/one"), inode_of("s/two"));
    cr_expect_eq(inode_of("s/old"), folder);
    REFUSED("already undone", .id = id);
    UNDO(.id = undo);
    expect_as_before(&after);
    UNDO(.id = NULL);
    expect_as_before(&before);
}

Test(restore, works_in_a_folder_that_its_owner_has_closed)
{
    drop_capabilities();
    const struct snapshot before = trial_snapshot();
    begin();
    erase("src/a.c");
    put("src/b.c", "b");
    set_mode("src/b.c", 0);
    set_mode("src", 0);
    end();
    UNDO(.dry_run = true);
    struct stat status;
    cr_expect(stat("src", &status) == 0 && status.st_mode == S_IFDIR);
    UNDO(.id = NULL);
    expect_as_before(&before);
}

Test(restore, plain_undos_walk_back_through_the_requests)
{
    const struct snapshot before = trial_snapshot();
    request_put("a.txt", "first");
    request_put("a.txt", "the second");
    UNDO(.id = NULL);
    cr_expect_str_eq(fixture_read("a.txt"), "first");
    UNDO(.id = NULL);
    expect_as_before(&before);
    REFUSED("nothing to undo", .id = NULL);
    REFUSED("request 99 has nothing to undo", .id = "99");
}

Test(restore, passes_a_request_that_the_user_took_back_by_hand)
{
    request_put("a.txt", "first");
    request_put("new", "second");
    as_user("rm new");
    UNDO(.id = NULL);
    UNDO(.id = NULL);
    cr_expect_str_eq(result.ids.items[0], "1");
}

Test(restore, since_follows_live_contents_through_later_requests)
{
    as_user("seq 200000 >log");
    const struct snapshot before = trial_snapshot();
    const char *first = begin();
    write_with("a", "log", "more");
    end();
    begin();
    move("log", "log.1");
    put("log", "fresh");
    end();
    request_put("log.1", "gone");
    UNDO(.id = first, .since = true);
    cr_expect_eq(result.ids.count, 3);
    expect_as_before(&before);
    REFUSED("already undone", .id = first, .since = true);
}

Test(restore, since_sees_an_edit_between_requests)
{
    const char *first = request_put("a.txt", "first");
    fixture_write("a.txt", "the user's");
    request_put("a.txt", "second");
    REFUSED("a.txt: was changed between requests 1 and 2", .id = first, .since = true);
}

Test(restore, brings_back_chosen_paths_with_their_folders)
{
    const struct snapshot before = trial_snapshot();
    begin();
    erase("src/a.c");
    erase("src/b.c");
    erase("src");
    end();
    struct strings paths = {0};
    strings_add(&fixture.arena, &paths, at("src/a.c"));
    UNDO(.paths = paths);
    cr_expect(fixture_exists("src/a.c") && !fixture_exists("src/b.c"));
    paths.items[0] = at("Makefile");
    REFUSED("none of those paths", .paths = paths);
    UNDO(.id = NULL);
    expect_as_before(&before);
}

Test(restore, force_takes_conflicts_and_saves_what_it_replaces)
{
    const struct snapshot before = trial_snapshot();
    const char *id = begin();
    put("a.txt", "the agent's");
    make_folder("new");
    erase("src/a.c");
    end();
    as_user("echo mine >a.txt; mkdir new/deep; echo mine >new/deep/file; mv src ~/src; ln -s ~/src src");
    const struct snapshot users = trial_snapshot();
    REFUSED("a.txt: was changed since", .id = id);
    REFUSED("new/deep: was put since", .id = id);
    REFUSED("src: was replaced since", .id = id);
    const char *undo = UNDO(.id = id, .force = true);
    cr_expect(!fixture_exists(format("%s/src/a.c", fixture.home)));
    cr_expect(fixture_exists("src/a.c") && !fixture_exists("new"));
    cr_expect(!strstr(snapshot_difference_after_undo(&fixture.arena, &before), "a.txt"));
    UNDO(.id = undo);
    expect_as_before(&users);
}

Test(restore, leaves_a_grant_that_is_not_given_again)
{
    struct config_options options = {0};
    strings_add(&fixture.arena, &options.write, format("%s/photos", fixture.home));
    const char *photo = format("%s/photos/keep.jpg", fixture.home);
    open_journal(options);
    begin();
    erase(photo);
    end();
    open_journal((struct config_options){0});
    REFUSED("--write", .id = "1");
    UNDO(.id = "1", .force = true);
    cr_expect(!fixture_exists(photo));
    open_journal(options);
    UNDO(.id = "1");
    cr_expect(fixture_exists(photo));
}

Test(restore, minds_a_job_that_ran_beside)
{
    const char *job = begin();
    struct recorder *jobs = recorder;
    put("a.txt", "the job's");
    const char *other = request_put("a.txt", "another request's");
    REFUSED("still running", .id = job);
    UNDO(.id = other, .dry_run = true);
    recorder = jobs;
    put("a.txt", "the job's again");
    REFUSED("request 1 is still working on it", .id = other);
    end();
    REFUSED("request 1 changed it at the same time", .id = other);
    UNDO(.id = job);
    cr_expect_str_eq(fixture_read("a.txt"), "another request's");
}

Test(restore, passes_over_a_conflict_on_a_rebuildable_path)
{
    const char *id = begin();
    put("node_modules/x/index.js", "the request's");
    make_folder("node_modules/y");
    make_folder("package");
    erase("a.txt");
    end();
    as_user("echo __pycache__ >>.git/info/exclude; echo since >node_modules/x/index.js; touch "
            "node_modules/y/new\n"
            "mkdir package/__pycache__; touch package/__pycache__/m.pyc");
    UNDO(.id = id);
    cr_expect(fixture_exists("a.txt") && fixture_exists("node_modules/y/new"));
    cr_expect(fixture_exists("package/__pycache__/m.pyc"));
    cr_expect_str_eq(fixture_read("node_modules/x/index.js"), "since\n");
}

Test(restore, refuses_a_file_that_another_process_was_writing)
{
    FD_SCOPED writer = open("a.txt", O_WRONLY | O_CLOEXEC);
    const char *id = request_put("a.txt", "the agent's");
    REFUSED("a.txt: another process had it open for writing", .id = id);
}

/* As when its recorder was killed. */
Test(restore, an_entry_that_does_not_know_its_refs_is_undone_by_files)
{
    ARENA_SCOPED(killed);
    MUST(recorder_open(&killed, &journal, format("%u", ++last_id), &recorder, &error));
    erase(".git/refs/heads/topic");
    arena_release(&killed);
    UNDO(.id = "1", .dry_run = true);
    cr_expect(result.steps.count == 1 && result.steps.items[0].is_ref);
    as_user("git pack-refs --all; touch -d '1 minute' .git/packed-refs");
    REFUSED("git has packed its refs since", .id = "1");
    UNDO(.id = "1", .force = true);
    as_user("git rev-parse -q --verify topic");
}

/* With no objects folder yet, the recorder cannot know to leave them out. */
Test(restore, removes_none_of_gits_objects)
{
    as_user("mv .git/objects ~/objects");
    begin();
    make_folder(".git/objects");
    put(".git/objects/new", "a later commit may need it");
    put("new", "");
    end();
    UNDO(.id = NULL);
    cr_expect(fixture_exists(".git/objects/new") && !fixture_exists("new"));
}

/* A folder may become one between the check and the change. */
Test(restore, opens_no_folder_through_a_symlink)
{
    struct restore_scratch *scratch = scratch_open(&fixture.arena, &journal);
    cr_expect_geq(scratch_parent(scratch, at("src/a.c")), 0);
    cr_expect_lt(scratch_parent(scratch, at("in/a.c")), 0);
    cr_expect_lt(scratch_parent(scratch, at("out/keep.jpg")), 0);
}

Test(restore, skips_expired_files)
{
    const char *id = begin();
    erase("node_modules/x/index.js");
    erase("a.txt");
    end();
    as_user(format("rm %s/" JOURNAL_DISPOSABLE "/*", journal_entry_folder(&fixture.arena, &journal, id)));
    UNDO(.id = id);
    cr_assert_eq(result.steps.count, 2);
    cr_expect_eq(result.steps.items[0].action, RESTORE_BRING_BACK);
    cr_expect_eq(result.steps.items[1].action, RESTORE_EXPIRED);
}

static pid_t start_traced_undo(const char *id)
{
    const pid_t pid = fork();
    if (pid == 0)
        _exit(ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0 || raise(SIGSTOP) != 0 ||
              !try_undo((struct restore_options){.id = id}) || result.refused);
    last_id++;
    return pid;
}

Test(restore, stops_at_a_file_that_appears_meanwhile)
{
    fixture_write("z.txt", "old");
    const char *id = begin();
    erase("a.txt");
    erase("z.txt");
    end();
    const pid_t pid = start_traced_undo(id);
    int status = 0;
    while (waitpid(pid, &status, 0) == pid && WIFSTOPPED(status)) {
        if (fixture_exists("a.txt") && !fixture_exists("z.txt"))
            fixture_write("z.txt", "the user's");
        cr_assert_eq(ptrace(PTRACE_SYSCALL, pid, NULL, NULL), 0);
    }
    cr_expect_neq(status, 0);
    cr_expect(equals(fixture_read("z.txt"), "the user's"));
}

/* False if the undo ended before that many stops at system calls. */
static bool undo_until_killed(const char *id, unsigned stops)
{
    const pid_t pid = start_traced_undo(id);
    int status = 0;
    while (waitpid(pid, &status, 0) == pid && WIFSTOPPED(status))
        cr_assert_eq(stops-- == 0 ? kill(pid, SIGKILL) : ptrace(PTRACE_SYSCALL, pid, NULL, NULL), 0);
    cr_assert(WIFSIGNALED(status) || WEXITSTATUS(status) == 0);
    return WIFSIGNALED(status);
}

Test(restore, is_finished_by_a_second_run_wherever_it_is_killed)
{
    plant_scene();
    drop_capabilities();
    const struct snapshot before = trial_snapshot();
    bool killed = true;
    for (unsigned stops = 1; killed; stops += kill_stride) {
        const char *id = ruin_scene();
        killed = undo_until_killed(id, stops);
        if (try_undo((struct restore_options){.id = id}))
            cr_assert(!result.refused, "after %u stops: %s", stops, conflicts());
        else
            cr_assert(strstr(error.text, "already undone"), "after %u stops: %s", stops, error.text);
        const char *difference = snapshot_difference_after_undo(&fixture.arena, &before);
        cr_assert_str_empty(difference, "after %u stops: %s", stops, difference);
    }
}
