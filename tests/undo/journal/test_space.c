/* The journal's size: pressure, expiry, and a disk that is really full. */
#include "base/path.h"
#include "exec/netns/daemon.h"
#include "tests/undo/trial.h"
#include "undo/journal/entry.h"
#include "undo/journal/expiry.h"
#include "undo/journal/space.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(undo_space, .init = fixture_open, .fini = fixture_close);

#define KIB UINT64_C(1024)

static struct config config;
static struct view view;
static struct error error;

static struct journal open_journal(void)
{
    cr_assert(config_load(&fixture.arena, &(struct config_options){0}, &config, &error), "%s", error.text);
    view = (struct view){0};
    cr_assert(view_build(&fixture.arena, &config, NULL, &view, &error), "%s", error.text);
    return journal_of(&fixture.arena, &config, &view);
}

static struct strings entry_ids(void)
{
    const struct journal journal = open_journal();
    struct strings ids;
    cr_assert(journal_ids(&fixture.arena, &journal, &ids, &error), "%s", error.text);
    return ids;
}

static struct usage_row booked(void)
{
    const struct journal journal = open_journal();
    USAGE_SCOPED(usage);
    cr_assert(usage_open(&journal, &usage, &error), "%s", error.text);
    return usage_total(&usage);
}

static uint64_t kept_by_entries(void)
{
    const struct journal journal = open_journal();
    const struct strings ids = entry_ids();
    uint64_t kept = 0;
    VEC_EACH (id, &ids) {
        struct entry_summary summary;
        cr_assert(entry_read_summary(&fixture.arena, &journal, *id, &summary, &error), "%s", error.text);
        kept += summary.kept_bytes;
    }
    return kept;
}

/* Bytes in the journal's files whose paths match. */
static uint64_t stored(const char *pattern)
{
    const struct result found =
        HOST("find", open_journal().folder, "-type", "f", "-path", pattern, "-printf", "%s\n");
    const struct strings sizes = strings_split(&fixture.arena, found.out, "\n");
    uint64_t total = 0;
    VEC_EACH (size, &sizes)
        total += strtoull(*size, NULL, 10);
    return total;
}

static void make_file(const char *path, int kibibytes)
{
    as_user(format("head -c %dK /dev/urandom >%s", kibibytes, path));
}

static const char *make_and_delete(const char *path, int kibibytes)
{
    make_file(path, kibibytes);
    return trial_run(format("rm %s", path));
}

static bool says(struct result result, const char *words)
{
    return strstr(result.out, words) || strstr(result.err, words);
}

Test(undo_space, rebuilds_push_out_no_source_and_stay_within_the_limit)
{
    fixture_configure("undo: {keep_size: 2M}");
    fixture_write("src/main.c", "char table[100000] = {N};\nint main(void) { return table[1]; }\n");
    fixture_write("Makefile", "build/app: build/main.o\n\tcc -o $@ $<\n"
                              "build/main.o: src/main.c\n\tcc -DN=$(N) -c -o $@ $<\n");
    const char *source = fixture_read("src/b.c"), *deletion = trial_run("rm src/b.c");
    for (int round = 0; round < 12; round++)
        must_run(format("make -B N=%d", round + 1));
    cr_expect_leq(stored("*/disposable/*"), 2 * KIB * KIB);
    cr_expect_lt(stored("*") - stored("*/disposable/*") - stored("*/ballast"), 100 * KIB);
    trial_undo(deletion);
    cr_expect_str_eq(fixture_read("src/b.c"), source);
}

Test(undo_space, rebuildable_versions_stay_while_there_is_room)
{
    const char *oldest = make_and_delete("node_modules/0.js", 100);
    for (int i = 1; i < 6; i++)
        make_and_delete(format("node_modules/%d.js", i), 100);
    cr_expect_eq(stored("*/disposable/*"), 600 * KIB);
    trial_undo(oldest);
    cr_expect(fixture_exists("node_modules/0.js"));
}

Test(undo_space, only_what_a_command_wrote_is_rebuildable_in_an_output_folder)
{
    must_run("cp a.txt build/copied");
    must_run("mv notes/n.md build/moved");
    fixture_write("build/edited", "the user's\n");
    /* File times are coarse, so what was made within a tick of a request's start counts as its own. */
    usleep(30 * 1000);
    must_run("echo more >> build/edited");
    fixture_write("build/rewritten", "the user's\n");
    must_run("echo output > build/rewritten");
    cr_expect(says(SAFESH("-c", "rm -r build"), "deleted 3 files"));
    cr_expect_eq(stored("*/disposable/*"), strlen(fixture_read("a.txt")) + strlen("output\n"));
    must_run("safesh undo");
    cr_expect(says(SAFESH("-c", "rm build/moved"), "deleted 1 file"));
}

Test(undo_space, a_folder_is_disposable_only_if_git_ignores_it_and_it_is_no_repository)
{
    as_user(
        "echo /node_modules/ >.gitignore; mkdir -p lib/node_modules .venv/lib; echo '*' >.venv/.gitignore\n"
        "git init -q node_modules/own; for f in lib/node_modules node_modules/own .venv/lib; do echo x "
        ">$f/f; done");
    cr_expect(says(SAFESH("-c", "rm lib/node_modules/f"), "deleted 1 file"));
    cr_expect(says(SAFESH("-c", "rm node_modules/own/f"), "deleted 1 file"));
    cr_expect_eq(stored("*/disposable/*"), 0);
    cr_expect_not(says(SAFESH("-c", "rm -r .venv node_modules/x"), "deleted"));
}

Test(undo_space, a_rebuildable_file_that_cannot_fit_is_deleted_unsaved)
{
    fixture_configure("undo: {keep_size: 1M}");
    make_and_delete("node_modules/small.js", 20);
    make_and_delete("node_modules/large.js", 1000);
    cr_expect_not(fixture_exists("node_modules/large.js"));
    cr_expect_eq(stored("*/disposable/*"), 20 * KIB);
}

Test(undo_space, rebuildable_versions_give_way_and_large_ones_last)
{
    fixture_configure("undo: {keep_size: 1M}");
    make_and_delete("node_modules/large.js", 400);
    for (int i = 0; i < 3; i++)
        make_and_delete(format("node_modules/%d.js", i), 60);
    make_and_delete("notes/data", 440);
    cr_expect_eq(stored("*/disposable/*"), 400 * KIB);
    struct journal journal = open_journal();
    cr_expect_null(space_describe_dropped(&fixture.arena, &journal));
    make_and_delete("notes/more", 300);
    cr_expect_eq(stored("*/disposable/*"), 0);
    cr_expect_not_null(space_describe_dropped(&fixture.arena, &journal));
}

Test(undo_space, the_last_tenth_is_kept_for_edits_and_commits)
{
    fixture_configure("undo: {keep_size: 4M}");
    static const char edit_block[] = "dd if=a.txt of=notes/db conv=notrunc";
    make_file("notes/db", 992);
    must_run(edit_block);
    make_and_delete("notes/first", 2660);
    make_file("notes/second", 100);
    cr_expect(says(SAFESH("-c", "echo > notes/second"), "undo.keep_size"));
    for (int i = 0; i < 2; i++) {
        must_run(format("echo %d > a.txt", i));
        must_run("git commit -qam Work");
        must_run(edit_block);
    }
    cr_expect_gt(booked().kept, 4 * KIB * KIB * 9 / 10);
    const struct journal journal = open_journal();
    cr_expect(strstr(space_describe_full(&fixture.arena, &journal), "gc --older-than"));
}

Test(undo_space, a_full_journal_refuses_destruction_until_the_user_frees_it)
{
    fixture_configure("undo: {keep_size: 1M}");
    make_and_delete("notes/first", 700);
    make_file("notes/second", 700);
    as_user("echo rm notes/second >remove; chmod +x remove");
    const struct result refused = SAFESH("-c", "./remove");
    cr_expect_neq(refused.status, 0);
    cr_expect(strstr(refused.err, "No space left") && strstr(refused.err, "gc --older-than"), "%s",
              refused.err);
    cr_expect(fixture_exists("notes/second"));
    must_run("touch notes/new");
    must_run("rm -r node_modules");
    cr_expect_eq(SAFESH("gc").status, 0);
    cr_expect_neq(SAFESH("-c", "./remove").status, 0);
    sleep(1);
    cr_expect_eq(SAFESH("gc", "--older-than", "1s").status, 0);
    cr_expect_eq(booked().kept, 0);
    must_run("rm notes/second");
}

Test(undo_space, a_full_journal_does_not_block_an_undo)
{
    fixture_configure("undo: {keep_size: 1M}");
    make_file("notes/data", 700);
    make_file("notes/other", 700);
    expect_undone_exactly("cp notes/other notes/data");
}

Test(undo_space, concurrent_commands_share_the_limit_and_are_booked_exactly)
{
    fixture_configure("undo: {keep_size: 1M}");
    struct child children[6];
    for (size_t i = 0; i < COUNT_OF(children); i++)
        make_file(format("notes/%zu", i), 280);
    for (size_t i = 0; i < COUNT_OF(children); i++)
        children[i] = child_start(ARGV(fixture.program, "-c", format("rm notes/%zu", i)), NULL);
    size_t deleted = 0;
    for (size_t i = 0; i < COUNT_OF(children); i++)
        deleted += child_finish(children[i]).status == 0;
    cr_expect_eq(deleted, 3);
    cr_expect_eq(booked().kept, kept_by_entries());
}

static struct child start_job_that_deletes(const char *path)
{
    fixture_write("job", format("#!/bin/sh\nrm %s\nexec sleep 100\n", path));
    as_user("chmod +x job");
    const struct child job = trial_start("./job");
    while (fixture_exists(path))
        usleep(10000);
    return job;
}

static void kill_job(struct child job)
{
    kill(job.pid, SIGKILL);
    child_finish(job);
}

Test(undo_space, a_killed_command_is_booked_once)
{
    make_file("notes/data", 100);
    kill_job(start_job_that_deletes("notes/data"));
    make_and_delete("notes/more", 50);
    const uint64_t kept = kept_by_entries();
    cr_expect_geq(kept, 150 * KIB);
    cr_expect_eq(booked().kept, kept);
}

Test(undo_space, a_damaged_account_is_counted_afresh)
{
    make_and_delete("notes/data", 100);
    make_and_delete("node_modules/big.js", 48);
    fixture_write(path_join(&fixture.arena, open_journal().folder, "usage"), "damaged");
    make_and_delete("notes/more", 100);
    cr_expect_eq(booked().kept, kept_by_entries());
    cr_expect_eq(booked().disposable, 48 * KIB);
}

Test(undo_space, expiry_takes_the_oldest_and_stops_at_a_running_request)
{
    make_and_delete("notes/old", 10);
    const struct child job = start_job_that_deletes("a.txt");
    make_and_delete("notes/new", 10);
    struct journal journal = open_journal();
    expiry_step(&journal, "0");
    const struct strings before = entry_ids();
    cr_assert_eq(before.count, 3);
    config.undo.keep_days = 0;
    expiry_step(&journal, "0");
    const struct strings after = entry_ids();
    cr_assert_eq(after.count, 2);
    cr_expect_str_eq(after.items[0], before.items[1]);
    sleep(1);
    cr_expect_eq(SAFESH("gc", "--older-than", "1s").status, 0);
    cr_expect_eq(entry_ids().count, 1);
    kill_job(job);
    trial_undo(before.items[1]);
    cr_expect(fixture_exists("a.txt"));
}

Test(undo_space, a_large_entry_expires_at_once_and_is_cleared_in_steps)
{
    as_user("mkdir many; for n in $(seq 700); do echo $n >many/$n; done");
    must_run("rm -r many");
    const struct journal journal = open_journal();
    config.undo.keep_days = 0;
    expiry_step(&journal, "0");
    cr_expect_eq(entry_ids().count, 0);
    cr_expect_gt(stored("*/trash/*"), 0);
    expiry_step(&journal, "0");
    cr_expect_eq(stored("*/trash/*"), 0);
    cr_expect_eq(booked().kept, 0);
}

Test(undo_space, nothing_goes_during_an_undo)
{
    fixture_configure("undo: {keep_size: 1M}");
    make_and_delete("node_modules/0.js", 500);
    const struct journal journal = open_journal();
    const int lock = expiry_lock(&journal, &error);
    cr_assert_geq(lock, 0);
    config.undo.keep_days = 0;
    expiry_step(&journal, "0");
    make_and_delete("notes/data", 500);
    cr_expect_eq(stored("*/disposable/*"), 500 * KIB);
    close(lock);
    make_and_delete("notes/scrap", 1);
    cr_expect_eq(stored("*/disposable/*"), 0);
}

/* The request's own view of the clock is all that faketime changes. ASan's allocator must not read that
 * clock, since libfaketime then allocates, and the two deadlock. */
static void touch_under_clock(const char *offset)
{
    static int count;
    const struct result result =
        HOST("env", "ASAN_OPTIONS=verify_asan_link_order=0:allocator_release_to_os_interval_ms=-1",
             "NO_FAKE_STAT=1", "faketime", "--exclude-monotonic", "-f", offset, fixture.program, "-c",
             format("touch new%d", count++));
    cr_assert_eq(result.status, 0, "%s", result.err);
}

Test(undo_space, one_command_under_a_wrong_clock_expires_nothing)
{
    touch_under_clock("-30d");
    trial_run("rm a.txt");
    touch_under_clock("+30d");
    trial_run("rm src/a.c");
    touch_under_clock("+2h");
    cr_expect_eq(entry_ids().count, 5);
    touch_under_clock("+30d");
    touch_under_clock("+30d");
    cr_expect_eq(entry_ids().count, 2);
}

/* Runs `script` in a workspace that shares 16 MiB of tmpfs with the state. "$0" is safesh. */
static void on_a_small_disk(const char *script)
{
    static const char prelude[] =
        "mkdir ../disk; mount -t tmpfs -o size=16m tmpfs ../disk; cd ../disk\n"
        "export XDG_STATE_HOME=$PWD/state; filler=$PWD/filler\n"
        "trap 'rm -f $XDG_STATE_HOME/safesh/*/" NETNS_SOCKET "' EXIT\n"
        "fill() { cat /dev/zero >>$filler 2>/dev/null || :; }\n"
        "free_kib() { df -k --output=avail . | tail -1; }\n"
        "mkdir work; cd work; git init -q; mkdir src build; echo build >.gitignore\n"
        "touch build/CACHEDIR.TAG\n"
        "for n in $(seq 300); do echo $n >src/$n.c; done\n"
        "head -c 1M /dev/urandom >data; cp -a . $HOME/original\n"
        "same() { diff -r -x .git -x first -x build . $HOME/original; }\n"
        "\"$0\" -c 'touch first'; set -x\n";
    const struct result result = HOST("unshare", "--map-root-user", "--mount", "sh", "-ec",
                                      format("%s%s", prelude, script), fixture.program);
    cr_expect_eq(result.status, 0, "%s%s", result.out, result.err);
}

Test(undo_space, on_a_full_disk_a_delete_is_recorded_or_refused)
{
    on_a_small_disk("fill; \"$0\" -c 'rm -r src' || :\n"
                    "rm $filler; same >/dev/null || \"$0\" undo\n"
                    "same\n");
}

Test(undo_space, with_no_ballast_left_a_delete_is_recorded_or_refused)
{
    on_a_small_disk("find $XDG_STATE_HOME -name ballast -delete\n"
                    "fill; truncate -s -16K $filler; \"$0\" -c 'rm -r src' || :\n"
                    "rm $filler; same >/dev/null || \"$0\" undo\n"
                    "same\n");
}

Test(undo_space, on_a_full_disk_an_overwrite_is_refused)
{
    on_a_small_disk("fill; if \"$0\" -c 'echo gone >data' 2>$HOME/said; then exit 1; fi\n"
                    "grep 'safesh: .*disk is too full' $HOME/said; same\n");
}

Test(undo_space, on_a_full_disk_an_undo_leaves_no_half_written_file)
{
    on_a_small_disk(
        "\"$0\" -c 'echo short >data'; fill; truncate -s -300K $filler\n"
        "if \"$0\" undo 2>$HOME/said; then exit 1; fi; grep 'too little space' $HOME/said\n"
        "test \"$(cat data)\" = short; test \"$(ls -A | xargs)\" = '.git .gitignore build data first src'\n"
        "rm $filler; \"$0\" undo; same\n");
}

Test(undo_space, on_a_full_disk_deleting_a_disposable_folder_frees_space)
{
    on_a_small_disk("for n in $(seq 200); do head -c 20K /dev/zero >build/$n.o; done\n"
                    "fill; \"$0\" -c 'rm -r build'; test ! -e build; test $(free_kib) -gt 3500\n");
}

Test(undo_space, saved_disposable_files_go_when_the_disk_fills)
{
    on_a_small_disk("head -c 1M /dev/zero >build/app; \"$0\" -c 'rm build/app'\n"
                    "test $(du -sk $XDG_STATE_HOME | cut -f1) -gt 1000\n"
                    "fill; \"$0\" -c 'echo changed >src/1.c'; test $(free_kib) -gt 700\n"
                    "\"$0\" undo; same\n");
}

Test(undo_space, gc_works_on_a_full_disk)
{
    on_a_small_disk(
        "\"$0\" -c 'rm data'; fill; sleep 1; \"$0\" gc --older-than 1s; test $(free_kib) -gt 1000\n");
}

Test(undo_space, a_delete_is_asked_about_if_the_journals_own_disk_is_too_small)
{
    on_a_small_disk("cd $HOME/project; head -c 17M /dev/zero >large; \"$0\" -c true\n"
                    "\"$0\" check -c 'rm large' 2>&1 | grep path.unkept; \"$0\" check -c 'rm a.txt'\n");
}
