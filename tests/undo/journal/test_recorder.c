/* The test plays the command: it tells the recorder, then makes the change itself. */
#include "base/file.h"
#include "tests/support/fixture.h"
#include "undo/journal/blob.h"
#include "undo/journal/peers.h"
#include "undo/journal/recorder.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct config config;
static struct view view;
static struct journal journal;
static struct error error;

static void open_journal(void)
{
    fixture_open();
    cr_assert(config_load(&fixture.arena, &(struct config_options){0}, &config, &error), "%s", error.text);
    cr_assert(view_build(&fixture.arena, &config, NULL, &view, &error), "%s", error.text);
    journal = journal_of(&fixture.arena, &config, &view);
}

TestSuite(recorder, .init = open_journal, .fini = fixture_close);

static const char *at(const char *name)
{
    return format("%s/%s", view.workspace, name);
}

static struct recorder *start_in(struct arena *arena, const char *id)
{
    struct recorder *recorder;
    cr_assert(recorder_open(arena, &journal, id, &recorder, &error), "%s", error.text);
    return recorder;
}

static struct recorder *start(const char *id)
{
    return start_in(&fixture.arena, id);
}

static void tell(struct recorder *recorder, const char *name, enum touch touch)
{
    cr_assert(recorder_touch(recorder, at(name), touch, &error), "%s", error.text);
}

static void put(const char *name, int flags, const char *text)
{
    FD_SCOPED fd = open(name, O_WRONLY | O_CREAT | flags, 0644);
    cr_assert(fd_write_all(fd, text, strlen(text)));
}

static void rewrite(struct recorder *recorder, const char *name, const char *text)
{
    tell(recorder, name, TOUCH_WRITE);
    put(name, O_TRUNC, text);
}

static void erase(struct recorder *recorder, const char *name)
{
    tell(recorder, name, TOUCH_NAME);
    cr_assert_eq(remove(name), 0);
}

static void move(struct recorder *recorder, const char *from, const char *to)
{
    cr_assert(recorder_move(recorder, at(from), at(to), false, &error), "%s", error.text);
    cr_assert_eq(rename(from, to), 0);
}

static struct entry_summary finish(struct recorder *recorder)
{
    struct entry_summary summary;
    cr_assert(recorder_finish(recorder, &summary, &error), "%s", error.text);
    return summary;
}

static struct entry entry_of(const char *id)
{
    struct entry entry;
    cr_assert(entry_read(&fixture.arena, &journal, id, &entry, &error), "%s", error.text);
    return entry;
}

static const struct change *change_of(const char *id, const char *name)
{
    const struct entry entry = entry_of(id);
    const char *path = at(name);
    VEC_EACH (change, &entry.changes)
        if (equals(change->path, path))
            return change;
    cr_assert_fail("request %s has no %s", id, name);
    return NULL;
}

static void expect_version(const struct saved_version *version, enum contents contents, const char *text)
{
    cr_assert_eq(version->contents, contents);
    cr_assert_eq(version->state.size, strlen(text));
    struct text read = {.arena = &fixture.arena};
    cr_expect(version_read(version, &read) && equals(text_string(&read), text));
}

static void expect_saved(const char *id, const char *name, const char *text)
{
    expect_version(change_of(id, name)->before.items, CONTENTS_SAVED, text);
}

static const char *make_large(const char *name)
{
    const char *text = format("%0100000d", 7);
    fixture_write(name, text);
    return text;
}

Test(recorder, leaves_nothing_when_nothing_changed)
{
    finish(start("1"));
    cr_expect_not(fixture_exists(journal.folder));
    struct recorder *recorder = start("2");
    tell(recorder, "a.txt", TOUCH_WRITE);
    tell(recorder, "src/a.c", TOUCH_NAME);
    finish(recorder);
    cr_expect_not(fixture_exists(format("%s/2", journal.folder)));
}

Test(recorder, a_passing_file_leaves_only_its_folders_time)
{
    struct recorder *recorder = start("1");
    rewrite(recorder, "passing", "x");
    erase(recorder, "passing");
    struct entry_summary summary;
    cr_assert(recorder_finish(recorder, &summary, &error), "%s", error.text);
    cr_expect_eq(summary.made + summary.changed + summary.deleted, 0);
}

Test(recorder, keeps_the_first_version_and_counts)
{
    const char *odd = "odd\n\xff";
    fixture_write(odd, "odd");
    fixture_write("f", "one");
    struct recorder *recorder = start("1");
    rewrite(recorder, "f", "two");
    rewrite(recorder, "f", "three");
    rewrite(recorder, "new", "x");
    erase(recorder, odd);
    erase(recorder, "node_modules/x/index.js");
    move(recorder, "a.txt", "b.txt");
    const struct entry_summary summary = finish(recorder);
    cr_expect(summary.made == 2 && summary.changed == 1 && summary.deleted == 3 &&
              summary.deleted_precious == 1);
    expect_saved("1", "f", "one");
    expect_saved("1", odd, "odd");
    cr_expect(change_of("1", "node_modules/x/index.js")->disposable);
}

Test(recorder, takes_no_tracked_folder_for_disposable)
{
    cr_assert_eq(HOST("git", "add", "-f", "node_modules/x/index.js").status, 0);
    struct recorder *recorder = start("1");
    erase(recorder, "node_modules/x/index.js");
    cr_expect_eq(finish(recorder).deleted_precious, 1);
}

Test(recorder, sees_a_change_that_keeps_size_and_mtime)
{
    struct stat old;
    fixture_write("f", "one");
    cr_assert_eq(stat("f", &old), 0);
    struct recorder *recorder = start("1");
    rewrite(recorder, "f", "two");
    cr_assert_eq(utimensat(AT_FDCWD, "f", (struct timespec[]){old.st_atim, old.st_mtim}, 0), 0);
    finish(recorder);
    expect_saved("1", "f", "one");
}

Test(recorder, copies_an_appended_file_only_when_it_must)
{
    const char *const *names = ARGV("grows", "cut", "deleted", "spoiled"), *text = NULL;
    struct recorder *recorder = start("1");
    for (const char *const *name = names; *name; name++) {
        text = make_large(*name);
        tell(recorder, *name, TOUCH_APPEND);
        put(*name, O_APPEND, "more");
    }
    rewrite(recorder, "cut", "short");
    erase(recorder, "deleted");
    put("spoiled", 0, "by someone else");
    finish(recorder);
    expect_version(change_of("1", "grows")->before.items, CONTENTS_LIVE, text);
    expect_saved("1", "cut", text);
    expect_saved("1", "deleted", text);
    cr_expect_eq(change_of("1", "spoiled")->before.items->contents, CONTENTS_LOST);
}

Test(recorder, keeps_small_files_that_are_appended_to_or_moved_from_a_later_edit)
{
    struct recorder *recorder = start("1");
    for (int i = 0; i < 20; i++) {
        const char *name = format("f%d", i);
        fixture_write(name, "old");
        tell(recorder, name, TOUCH_APPEND);
        put(name, O_APPEND, "more");
    }
    fixture_write("moved", "old");
    move(recorder, "moved", "f20");
    rewrite(recorder, "f18", "new");
    erase(recorder, "f19");
    finish(recorder);
    put("f17", O_TRUNC, "the user's");
    put("f20", O_TRUNC, "the user's");
    for (int i = 0; i < 20; i++)
        expect_saved("1", format("f%d", i), "old");
    expect_saved("1", "moved", "old");
}

Test(recorder, guards_a_deleted_file_that_is_still_open)
{
    fixture_write("f", "one");
    FD_SCOPED fd = open("f", O_RDONLY);
    const char *link = format("/proc/self/fd/%d", fd);
    struct recorder *recorder = start("1");
    erase(recorder, "f");
    cr_assert(
        recorder_touch_open(recorder, link, format("%s/f (deleted)", fixture.workspace), TOUCH_WRITE, &error),
        "%s", error.text);
    put(link, O_TRUNC, "spoiled");
    finish(recorder);
    expect_saved("1", "f", "one");
}

Test(recorder, copies_a_relinked_build_output_only_before_a_write)
{
    fixture_write(".gitignore", "node_modules\n");
    fixture_write("node_modules/cached", "one");
    cr_assert_eq(link("node_modules/cached", "node_modules/out"), 0);
    struct recorder *recorder = start("1");
    erase(recorder, "node_modules/out");
    cr_assert(recorder_link(recorder, at("node_modules/cached"), at("node_modules/out"), &error));
    cr_assert_eq(link("node_modules/cached", "node_modules/out"), 0);
    struct stat status;
    cr_expect(stat("node_modules/out", &status) == 0 && status.st_nlink == 3, "the journal shares the file");
    rewrite(recorder, "node_modules/out", "two");
    finish(recorder);
    expect_saved("1", "node_modules/out", "one");
    expect_saved("1", "node_modules/cached", "one");
}

Test(recorder, records_every_name_of_a_changed_file)
{
    fixture_write("f", "one");
    cr_assert(link("f", "src/unseen") == 0 && link("f", "later") == 0);
    struct recorder *recorder = start("1");
    rewrite(recorder, "f", "two");
    erase(recorder, "later");
    finish(recorder);
    expect_saved("1", "src/unseen", "one");
    expect_saved("1", "later", "one");
}

Test(recorder, saves_what_another_request_wrote_in_between)
{
    fixture_write("f", "one");
    struct recorder *job = start("1"), *other = start("2");
    tell(other, "elsewhere", TOUCH_WRITE);
    rewrite(job, "f", "job");
    rewrite(other, "f", "other");
    rewrite(job, "f", "job again");
    cr_expect(entry_of("1").summary.running);
    finish(other);
    finish(job);
    const struct change *change = change_of("1", "f");
    cr_assert_eq(change->before.count, 2);
    expect_version(&change->before.items[1], CONTENTS_SAVED, "other");
}

/* The other request may have written through a descriptor, which lays no claim to the path. */
Test(recorder, starts_afresh_once_another_request_has_come_and_gone)
{
    fixture_write("f", "one");
    struct recorder *job = start("1"), *other = start("2");
    rewrite(job, "f", "job");
    tell(other, "elsewhere", TOUCH_WRITE);
    put("f", O_TRUNC, "other");
    finish(other);
    rewrite(job, "f", "job again");
    finish(job);
    const struct change *change = change_of("1", "f");
    cr_assert_eq(change->before.count, 2);
    expect_version(&change->before.items[1], CONTENTS_SAVED, "other");
}

Test(recorder, copies_a_deleted_file_that_another_may_still_write)
{
    fixture_write("f", "one");
    FD_SCOPED writer = open("f", O_WRONLY);
    struct recorder *recorder = start("1");
    erase(recorder, "f");
    cr_assert(fd_write_all(writer, "spoiled", strlen("spoiled")));
    finish(recorder);
    expect_saved("1", "f", "one");
}

Test(recorder, marks_a_file_that_another_has_open_for_writing)
{
    FD_SCOPED writer = open("a.txt", O_WRONLY);
    struct recorder *recorder = start("1");
    rewrite(recorder, "a.txt", "two");
    rewrite(recorder, "src/a.c", "two");
    fd_close(&writer);
    finish(recorder);
    cr_expect(change_of("1", "a.txt")->before.items->shared);
    cr_expect_not(change_of("1", "src/a.c")->before.items->shared);
}

Test(recorder, follows_the_files_of_a_folder_too_large_to_copy)
{
    enum { FILES = 120 };
    for (int i = 0; i < FILES; i++)
        fixture_write(format("from/%d", i), format("%d", i));
    struct recorder *recorder = start("1");
    move(recorder, "from", "to");
    cr_expect_eq(finish(recorder).deleted_precious, 0);
    const struct entry entry = entry_of("1");
    size_t live = 0;
    VEC_EACH (change, &entry.changes) {
        const struct saved_version *version = change->before.items;
        live += version->contents == CONTENTS_LIVE;
        if (S_ISREG(version->state.mode))
            cr_assert_str_eq(fixture_read(version->source), strrchr(change->path, '/') + 1);
    }
    cr_expect_eq(live, FILES);
}

Test(recorder, saves_a_carried_file_before_it_is_written)
{
    fixture_write("node_modules/x/index.js", "one");
    struct recorder *recorder = start("1");
    move(recorder, "node_modules/x", "x");
    rewrite(recorder, "x/index.js", "two");
    finish(recorder);
    expect_saved("1", "node_modules/x/index.js", "one");
}

Test(recorder, finds_nothing_below_a_folder_that_became_a_symlink)
{
    fixture_write("d/a.c", "one");
    struct recorder *recorder = start("1");
    erase(recorder, "d/a.c");
    erase(recorder, "d");
    cr_assert_eq(symlink("src", "d"), 0);
    finish(recorder);
    cr_expect_eq(change_of("1", "d/a.c")->after.mode, 0);
}

Test(recorder, reads_what_its_owner_made_unreadable)
{
    fixture_write("d/f", "one");
    cr_assert(chmod("d/f", 0) == 0 && chmod("d", 0) == 0);
    struct recorder *recorder = start("1");
    move(recorder, "d", "e");
    finish(recorder);
    expect_saved("1", "d/f", "one");
    cr_expect_eq(change_of("1", "e/f")->after.mode, S_IFREG);
    cr_expect_eq(change_of("1", "e")->after.mode, S_IFDIR);
    cr_assert_eq(chmod("e", 0700), 0);
}

Test(recorder, finishes_a_killed_entry_before_the_next_request_changes_anything)
{
    fixture_write("f", "one");
    struct arena killed = {0};
    rewrite(start_in(&killed, "1"), "f", "two");
    arena_release(&killed);
    struct recorder *next = start("2");
    rewrite(next, "f", "the next");
    finish(next);
    cr_expect(entry_of("1").summary.interrupted);
    cr_expect_eq(change_of("1", "f")->after.size, 3);
    expect_saved("1", "f", "one");
}

Test(recorder, refuses_to_destroy_what_it_cannot_keep)
{
    make_large("f");
    config.undo.keep_size = 50000;
    struct recorder *recorder = start("1");
    for (int again = 0; again < 2; again++)
        cr_expect(!recorder_touch(recorder, at("f"), TOUCH_NAME, &error) && errno == ENOSPC);
    rewrite(recorder, "new", "x");
    cr_expect_eq(finish(recorder).made, 1);
}

static void suspend(const char *id, const char *name)
{
    ARENA_SCOPED(arena);
    struct recorder *recorder = start_in(&arena, id);
    tell(recorder, name, TOUCH_REWRITE);
    cr_assert(recorder_suspend(recorder, &error), "%s", error.text);
}

static bool has_entry(const char *id)
{
    return entry_read_summary(&fixture.arena, &journal, id, &(struct entry_summary){0}, &error);
}

Test(recorder, keeps_a_suspended_entry_while_other_requests_come_and_go)
{
    fixture_write("f", "one");
    suspend("1", "f");
    struct recorder *other = start("2"), *resumed;
    rewrite(other, "elsewhere", "x");
    finish(other);
    cr_expect_not(has_entry("1"));
    put("f", O_TRUNC, "by the client");
    cr_assert(recorder_resume(&fixture.arena, &journal, "1", &resumed, &error), "%s", error.text);
    cr_expect_eq(finish(resumed).changed, 1);
    expect_saved("1", "f", "one");
    cr_expect(!recorder_resume(&fixture.arena, &journal, "1", &resumed, &error) && errno == ENOENT);
}

Test(recorder, finishes_a_suspended_entry_for_its_own_change_alone)
{
    fixture_write("f", "one");
    fixture_write("g", "one");
    suspend("1", "f");
    suspend("2", "g");
    struct recorder *other = start("3");
    rewrite(other, "g", "by another request");
    finish(other);
    put("f", O_TRUNC, "by the client");
    expect_saved("1", "f", "one");
    cr_expect_not(has_entry("2"));
}

/* The other request has looked at the path, and its call may come after the rename, however much later. */
static void expect_arrival_survives(const char *from, const char *to, const char *file, const char *target,
                                    enum touch touch)
{
    struct recorder *mover = start("1"), *other = start("2");
    tell(other, target, touch);
    move(mover, from, to);
    if (touch == TOUCH_NAME)
        cr_assert_eq(unlink(target), 0);
    else
        put(target, O_TRUNC, "new");
    finish(other);
    finish(mover);
    cr_expect(version_is_saved(change_of("1", file)->before.items));
}

Test(recorder, copies_what_arrives_before_another_requests_write)
{
    make_large("large");
    expect_arrival_survives("large", "target", "large", "target", TOUCH_REWRITE);
}

Test(recorder, copies_what_arrives_before_another_requests_delete)
{
    make_large("large");
    expect_arrival_survives("large", "a.txt", "large", "a.txt", TOUCH_NAME);
}

Test(recorder, copies_a_folder_that_arrives_before_another_requests_write)
{
    make_large("notes/large");
    expect_arrival_survives("notes", "new", "notes/large", "new/large", TOUCH_REWRITE);
}

Test(recorder, keeps_a_hard_link_away_from_another_requests_write)
{
    cr_assert_eq(link("../photos/keep.jpg", "linked"), 0);
    struct recorder *mover = start("1"), *other = start("2");
    tell(other, "target", TOUCH_REWRITE);
    cr_expect(!recorder_move(mover, at("linked"), at("target"), false, &error) && errno == EBUSY);
}

Test(recorder, refuses_a_call_through_an_fd_whose_file_has_just_moved)
{
    cr_expect(!recorder_touch_by_fd(start("1"), at("gone"), TOUCH_METADATA, &error) && errno == EAGAIN);
}

Test(recorder, copies_nothing_for_calls_that_are_done_or_elsewhere)
{
    make_large("large");
    struct recorder *mover = start("1"), *writer = start("2");
    rewrite(writer, "target", "done");
    rewrite(writer, "elsewhere", "under way");
    move(mover, "large", "target");
    finish(mover);
    cr_expect_eq(change_of("1", "large")->before.items->contents, CONTENTS_LIVE);
}

static void *finish_later(void *mover)
{
    usleep(50000);
    return rename("large", "target") == 0 &&
                   recorder_finish(mover, &(struct entry_summary){0}, &(struct error){0})
               ? mover
               : NULL;
}

/* The other request gets to the target after the rename was let through, and before it is done. */
static void touch_during_rename(enum touch touch)
{
    struct recorder *mover = start("1");
    ARENA_SCOPED(arena);
    struct recorder *writer = start_in(&arena, "2");
    cr_assert(recorder_move(mover, at("large"), at("target"), false, &error), "%s", error.text);
    const char *target = at("target");
    pthread_t thread;
    void *done;
    cr_assert_eq(pthread_create(&thread, NULL, finish_later, mover), 0);
    const bool told = recorder_touch(writer, target, touch, &error);
    cr_assert(pthread_join(thread, &done) == 0 && done && told, "%s", error.text);
    put("target", touch == TOUCH_APPEND ? O_APPEND : O_TRUNC, "new");
    finish(writer);
}

Test(recorder, a_write_waits_for_another_requests_rename)
{
    make_large("large");
    touch_during_rename(TOUCH_REWRITE);
    cr_expect(version_is_saved(change_of("2", "target")->before.items));
}

Test(recorder, an_append_waits_for_the_rename_of_a_file_that_is_linked_outside)
{
    cr_assert_eq(link("../photos/keep.jpg", "large"), 0);
    touch_during_rename(TOUCH_APPEND);
    cr_expect_str_eq(fixture_read("../photos/keep.jpg"), "precious\n");
}

Test(recorder, a_write_does_not_go_through_a_symlink_that_came_after_the_lookup)
{
    struct recorder *writer = start("1");
    recorder_set_thread(writer, getpid());
    cr_assert_eq(symlink("a.txt", "target"), 0);
    cr_expect(!recorder_touch(writer, at("target"), TOUCH_REWRITE, &error) && errno == ELOOP);
}

static void *tell_late(void *recorder)
{
    ARENA_SCOPED(arena);
    const char *path = arena_printf(&arena, "%s/.safesh-copy-9", view.workspace);
    return recorder_touch(recorder, path, TOUCH_WRITE, &error) && access(path, F_OK) != 0 ? recorder : NULL;
}

/* The test holds the lock, as the request that makes the copy would. */
Test(recorder, a_write_to_another_requests_copy_waits_until_it_is_gone)
{
    struct peers other;
    pthread_t thread;
    void *waited;
    struct recorder *writer = start("1");
    tell(writer, "elsewhere", TOUCH_NAME);
    ARENA_SCOPED(arena);
    cr_assert(peers_join(&arena, &journal, &other, &error) && peers_lock_copying(&other));
    put(".safesh-copy-9", 0, "");
    cr_assert_eq(pthread_create(&thread, NULL, tell_late, writer), 0);
    usleep(50000);
    cr_assert_eq(rename(".safesh-copy-9", "a.txt"), 0);
    peers_unlock_copying(&other);
    cr_expect(pthread_join(thread, &waited) == 0 && waited);
}

/* An undo goes back to a path's earliest version, which must not be the other request's `absent`. */
Test(recorder, what_a_large_folder_held_dates_from_its_rename)
{
    cr_assert_eq(HOST("sh", "-ec", "mkdir many; cd many; touch $(seq 120); echo old >file").status, 0);
    struct recorder *mover = start("1"), *other = start("2");
    move(mover, "many", "moved");
    recorder_look(mover);
    tell(other, "many/file", TOUCH_NAME);
    rewrite(mover, "moved/1", "new");
    finish(other);
    finish(mover);
    cr_expect_lt(change_of("1", "many/file")->before.items->time_ns,
                 change_of("2", "many/file")->before.items->time_ns);
}

/* No round of seals has come yet, so only the look tells whose each change is. */
Test(recorder, an_edit_just_after_a_look_is_not_the_requests)
{
    struct recorder *job = start("1");
    rewrite(job, "a.txt", "the job's");
    rewrite(job, "Makefile", "the job's");
    recorder_look(job);
    put("a.txt", O_TRUNC, "mine");
    put("Makefile", O_TRUNC, "mine");
    rewrite(job, "Makefile", "the job's again");
    finish(job);
    cr_expect_eq(change_of("1", "a.txt")->after.size, strlen("the job's"));
    const struct change *twice = change_of("1", "Makefile");
    cr_assert(twice->before.count == 2 && twice->before.items[1].resumed);
    expect_version(&twice->before.items[1], CONTENTS_SAVED, "mine");
}

/* The walk gives versions with the time of the rename, which the replaced file never had. */
Test(recorder, a_file_that_is_replaced_just_after_its_large_folder_has_moved_is_a_conflict)
{
    must_run("true");
    for (int i = 0; i < 150; i++)
        fixture_write(format("large/%d", i), "old");
    usleep(20000); /* A tick of the clock for ctimes. */
    struct recorder *recorder = start("1");
    move(recorder, "large", "aside");
    fixture_write("new", "new");
    cr_assert_eq(rename("new", "aside/7"), 0);
    tell(recorder, "aside/7", TOUCH_NAME);
    cr_assert_eq(unlink("aside/7"), 0);
    finish(recorder);
    const struct result undo = SAFESH("undo", "1");
    cr_expect(strstr(undo.err, "large/7: someone else changed it") && !strstr(undo.err, "large/8"), "%s",
              undo.err);
    cr_expect_not(fixture_exists("large"));
}

/* So many paths take every place among the claims again. */
Test(recorder, a_path_that_another_request_met_stays_in_a_large_entry)
{
    struct recorder *first = start("1"), *second = start("2");
    rewrite(first, "passing", "first's");
    tell(second, "passing", TOUCH_ALIAS);
    cr_assert_eq(unlink("passing"), 0);
    for (int i = 0; i < 10 * PEERS_CLAIMS; i++)
        tell(first, format("src/%d", i), TOUCH_MAKE);
    finish(first);
    finish(second);
    const struct entry entry = entry_of("1");
    bool is_kept = false;
    VEC_EACH (change, &entry.changes)
        is_kept |= equals(change->path, at("passing"));
    cr_expect(is_kept, "an undo of both would make the file again");
}
