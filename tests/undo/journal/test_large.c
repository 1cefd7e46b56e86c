/* The journal's space follows the bytes that changed. */
#include "tests/undo/trial.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(undo_large, .init = fixture_open, .fini = fixture_close);

enum { FILE_KIB = 4096 };

/* Without the reserve for a full disk. */
static unsigned long journal_kib(void)
{
    const struct result result = HOST("sh", "-c", "du -sk --exclude=ballast ~/.local/state/safesh/*/journal");
    cr_assert_eq(result.status, 0, "%s", result.err);
    return strtoul(result.out, NULL, 10);
}

static void make_large(const char *path)
{
    as_user(format("head -c %dK /dev/urandom >%s; echo end >>%s", FILE_KIB, path, path));
}

static const char *change_byte(const char *path, int offset)
{
    return trial_run(
        format(PYTHON " -c 'f = open(\"%s\", \"r+b\"); f.seek(%d); f.write(b\"change\")'", path, offset));
}

static void undo_since(const char *id)
{
    trial_finish(child_start(ARGV(fixture.program, "undo", "--json", "--since", id), NULL));
}

Test(undo_large, small_changes_cost_a_block_each_and_every_one_comes_back)
{
    make_large("db");
    struct snapshot snapshots[5];
    const char *ids[COUNT_OF(snapshots)];
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        snapshots[i] = trial_snapshot();
        ids[i] = change_byte("db", (int)i * FILE_KIB * 256);
        trial_run(PYTHON " -c 'open(\"db\", \"r+b\")'");
    }
    cr_expect_lt(journal_kib(), FILE_KIB + 600);
    for (size_t i = COUNT_OF(ids); i-- > 0;) {
        trial_undo(ids[i]);
        expect_as_before(&snapshots[i]);
    }
}

Test(undo_large, a_version_outlives_the_request_that_saved_most_of_its_blocks)
{
    make_large("db");
    const char *first = change_byte("db", 0);
    const struct snapshot before = trial_snapshot();
    const char *second = change_byte("db", 1 << 20);
    as_user(format("cd ~/.local/state/safesh/*/journal; mkdir -p trash; mv %s trash", first));
    cr_assert_eq(SAFESH("gc").status, 0);
    cr_expect(strstr(SAFESH("gc").out, "kept: 1, in 4."));
    trial_undo(second);
    expect_as_before(&before);
}

Test(undo_large, a_damaged_block_is_never_restored)
{
    make_large("db");
    const char *id = change_byte("db", 0);
    as_user("printf damage | dd of=$(echo ~/.local/state/safesh/*/journal/*/kept/p*) bs=1 seek=99999 "
            "conv=notrunc; cp db ../db");
    cr_expect_neq(SAFESH("undo", id).status, 0);
    as_user("cmp db ../db");
}

Test(undo_large, a_file_that_is_saved_by_rename_is_stored_once)
{
    as_user("seq 500000 >table");
    const struct snapshot before = trial_snapshot();
    const char *first = trial_run("sed -i 1s/.*/a/ table");
    const unsigned long once = journal_kib();
    for (int i = 0; i < 4; i++)
        trial_run(format("sed -i 1s/.*/%d/ table", i));
    cr_expect_lt(journal_kib(), once + 500);
    undo_since(first);
    expect_as_before(&before);
}

Test(undo_large, a_diff_reads_a_file_in_blocks)
{
    as_user("seq 50000 >table");
    const char *id = change_byte("table", 0);
    cr_expect(strstr(SAFESH("show", id, "--diff").out, "-3\n-4\n+change4\n"));
}

Test(undo_large, holes_stay_holes)
{
    as_user("truncate -s 100M image; echo middle >>image; truncate -s 200M image; cp image deleted; ln "
            "deleted twin; cp image ../image");
    const char *first = change_byte("image", 0);
    trial_run("rm deleted");
    cr_expect_lt(journal_kib(), 300);
    undo_since(first);
    as_user(
        "cmp image ../image; cmp deleted ../image; test $(du -ck image deleted | tail -1 | cut -f1) -lt 100");
}

Test(undo_large, a_rename_or_a_chmod_copies_nothing_large)
{
    make_large("data");
    const struct snapshot before = trial_snapshot();
    const char *first = trial_run("mv data src");
    trial_run("chmod 600 src/data");
    trial_run("mv src lib");
    cr_expect_lt(journal_kib(), 200);
    change_byte("lib/data", 9);
    undo_since(first);
    expect_as_before(&before);
}

Test(undo_large, a_renamed_file_is_saved_before_its_request_spoils_it)
{
    make_large("a");
    make_large("b");
    fixture_write("spoil.sh", "mv a c; echo short >c; chmod 600 b; mv b d; rm d");
    expect_undone_exactly("sh spoil.sh");
}

/* Too large to be walked when it is renamed. */
static void make_tree(const char *path)
{
    as_user(format("mkdir -p %s/sub/deep; cd %s; for n in $(seq 110); do echo $n >$n; echo $n >sub/$n; done; "
                   "ln -s 1 link",
                   path, path));
}

Test(undo_large, a_large_folders_rename_is_one_record)
{
    make_tree("tree");
    const struct snapshot before = trial_snapshot();
    const char *id = trial_run("mv tree moved");
    as_user("test $(cat ~/.local/state/safesh/*/journal/*/changes | wc -l) -lt 10");
    cr_expect(strstr(SAFESH("show", id, "--all").out, "tree/sub/110"));
    const char *undo = trial_undo(id);
    expect_as_before(&before);
    trial_undo(undo);
    cr_expect_str_eq(fixture_read("moved/sub/7"), "7\n");
}

Test(undo_large, a_renamed_folder_is_followed_through_later_requests)
{
    make_tree("tree");
    const struct snapshot before = trial_snapshot();
    const char *first = trial_run("echo changed > tree/1");
    for (const char *const *command =
             ARGV("mv tree a", "rm a/2", "echo new > a/new", "mv a/sub a/other", "echo x > a/other/3",
                  "mv a src/b", "mkdir a", "chmod -R g+w src/b/other", "mv src/b/other tree", "rm -r src/b");
         *command; command++)
        trial_run(*command);
    undo_since(first);
    expect_as_before(&before);
}

Test(undo_large, a_renamed_folder_is_changed_by_the_same_request)
{
    make_tree("tree");
    make_tree("other");
    make_tree("third");
    fixture_write(
        "change.sh",
        "mv tree a; echo x >a/sub/1; rm a/2; mv other b; mkdir other; echo y >other/1; mv third c; mv c d");
    expect_undone_exactly("sh change.sh");
}

Test(undo_large, an_edit_made_outside_moves_back_with_its_folder)
{
    make_tree("tree");
    const char *id = trial_run("mv tree moved");
    as_user("echo mine >moved/1; echo new >moved/sub/new");
    trial_undo(id);
    as_user("test \"$(cat tree/1 tree/sub/new | xargs)\" = 'mine new'; test ! -e moved");
}

Test(undo_large, a_folder_that_was_taken_away_outside_is_not_brought_back_empty)
{
    make_tree("tree");
    const char *id = trial_run("mv tree moved");
    as_user("mv moved ../elsewhere");
    expect_undo_refused(id, "not saved");
}

Test(undo_large, a_large_rename_races_a_truncating_open)
{
    as_user("mkdir from to; for n in $(seq 30); do head -c 70K /dev/urandom >from/$n; done");
    expect_racing_renames_undone();
}

/* A formatter opens every file for writing, and changes some. */
Test(undo_large, small_copies_share_archives_and_only_the_needed_ones_stay)
{
    as_user("mkdir all; for n in $(seq 100 299); do head -c $((n * 100)) /dev/urandom >all/$n; done; cp -a "
            "all ..");
    fixture_write("format.py", "import sys\nfor n in range(100, 300):\n"
                               "    with open(f'all/{n}', 'r+') as file:\n"
                               "        if n % int(sys.argv[1]) == 0: file.write('new')\n");
    expect_undone_exactly(PYTHON " format.py 100");
    as_user("cd ~/.local/state/safesh/*/journal/1/kept; test $(ls | wc -l) = 2; test $(cat * | wc -c) -le "
            "262144");
    const char *id = trial_run(PYTHON " format.py 1");
    as_user("test $(ls ~/.local/state/safesh/*/journal/3/kept | wc -l) -le 40");
    cr_expect_eq(SAFESH("undo", id, "all/157", "all/299").status, 0);
    as_user("cmp all/157 ../all/157; cmp all/299 ../all/299; ! cmp -s all/158 ../all/158");
}

Test(undo_large, a_chmod_of_many_files_is_undone_without_copies)
{
    make_tree("tree");
    expect_undone_exactly("chmod -R o-r tree");
    as_user("test $(tr '\\0' ' ' <$(echo ~/.local/state/safesh/*/journal/1/changes) | awk '$1 == \"B\" && $4 "
            "== 6' | wc -l) = 16");
}
