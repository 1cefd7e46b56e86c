/* journal-v1 is a stored sample that every later release must open. Never rewrite it. */
#include "tests/support/fixture.h"
#include "undo/journal/format.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

static struct config config;
static struct view view;
static struct journal journal;
static struct entry entry;
static struct error error;

static void open_sample(void)
{
    fixture_open();
    cr_assert(config_load(&fixture.arena, &(struct config_options){0}, &config, &error), "%s", error.text);
    config.undo.keep_days = 50000; /* Or the sample would expire. */
    view = (struct view){.workspace = "/project", .state = fixture.root};
    journal = journal_of(&fixture.arena, &config, &view);
    cr_assert_eq(HOST("cp", "-r", format("%s/tests/undo/journal-v1", fixture.source), journal.folder).status,
                 0);
}

TestSuite(journal_format, .init = open_sample, .fini = fixture_close);

static bool read_entry(const char *id)
{
    return entry_read(&fixture.arena, &journal, id, &entry, &error);
}

Test(journal_format, opens_a_finished_entry_of_version_1)
{
    cr_assert(read_entry("7"), "%s", error.text);
    const struct entry_summary *summary = &entry.summary;
    cr_expect(summary->made == 1 && summary->changed == 1 && summary->deleted == 3 &&
              summary->deleted_precious == 2);
    cr_expect(summary->is_undo && strings_contain(&summary->undoes, "5") && !summary->interrupted);
    cr_assert_eq(entry.changes.count, 5);
    const struct change *changes = entry.changes.items;
    const struct saved_version *odd = changes[0].before.items, *log = changes[3].before.items;
    cr_expect_str_eq(changes[0].path, "/project/a\n\xff.txt");
    cr_expect(odd->state.mode == (S_IFREG | 0640) && odd->state.mtime.tv_nsec == 5 && !changes[0].after.mode);
    cr_expect_str_eq(fixture_read(odd->source), "old\n");
    cr_expect(changes[1].disposable);
    cr_expect_str_eq(fixture_read(changes[1].before.items->source), "object\n");
    cr_expect_str_eq(changes[2].before.items->state.target, "src");
    cr_expect(log->contents == CONTENTS_LIVE && log->shared && changes[3].after.size == 90000);
    cr_expect_str_eq(log->source, "/project/log");
    cr_expect_eq(changes[4].before.items->state.mode, 0);
}

Test(journal_format, recovers_a_torn_log_of_version_1)
{
    cr_assert(read_entry("8"), "%s", error.text);
    cr_expect(entry.summary.interrupted && entry.summary.is_undo && entry.summary.deleted == 1);
    cr_assert_eq(entry.changes.count, 1);
    cr_expect_str_eq(fixture_read(entry.changes.items->before.items->source), "killed\n");
}

Test(journal_format, refuses_a_newer_version_and_leaves_it_alone)
{
    const char *const files[][2] = {{"7", "7/summary"}, {"8", "running/8"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = format("%s/%s", journal.folder, files[i][1]);
        fixture_write(path, "safesh journal 3\nanything");
        cr_expect_not(read_entry(files[i][0]));
        cr_expect_not_null(strstr(error.text, "newer safesh"), "%s", error.text);
        cr_expect_str_eq(fixture_read(path), "safesh journal 3\nanything");
    }
}

Test(journal_format, names_a_damaged_file)
{
    cr_assert_eq(truncate(format("%s/7/changes", journal.folder), 100), 0);
    cr_expect_not(read_entry("7"));
    cr_expect_not_null(strstr(error.text, "7/changes is damaged"), "%s", error.text);
}

Test(journal_format, has_nothing_under_other_ids)
{
    for (const char *const *id = ARGV("9", "running", "../journal/7", ""); *id; id++)
        cr_expect(!read_entry(*id) && errno == ENOENT, "%s", *id);
}
