/* journal-v1 and journal-v2 are stored samples that every later release must open. Never rewrite them. */
#include "tests/support/fixture.h"
#include "undo/journal/blob.h"
#include "undo/journal/format.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <inttypes.h>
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

Test(journal_format, version_1_follows_a_renamed_workspace)
{
    view.state = format("%s/project-%016" PRIx64, fixture.root, stable_hash("/project"));
    view.workspace = "/renamed";
    cr_assert(read_entry("7"), "%s", error.text);
    cr_expect_str_eq(entry.changes.items[0].path, "/renamed/a\n\xff.txt");
    cr_expect_str_eq(entry.changes.items[3].before.items->source, "/renamed/log");
}

static const struct change *change_of(const char *id, const char *name)
{
    cr_assert(read_entry(id), "%s", error.text);
    VEC_EACH (change, &entry.changes)
        if (equals(change->path, format("%s/%s", view.workspace, name)))
            return change;
    cr_assert_fail("request %s has no %s", id, name);
    return NULL;
}

static struct text contents_of(const char *id, const char *name)
{
    struct text text = {.arena = &fixture.arena};
    cr_assert(version_read(change_of(id, name)->before.items, &text), "%s: %s", name, strerror(errno));
    return text;
}

Test(journal_format, opens_version_2)
{
    view.workspace = fixture.workspace;
    journal.folder = format("%s/tests/undo/journal-v2", fixture.source);
    for (int request = 1; request <= 2; request++) {
        const struct text database = contents_of(format("%d", request), "db");
        cr_expect(database.length == 140004 && equals(database.bytes + 140000, "end\n"));
        cr_expect_str_eq(database.bytes, request == 1 ? "" : "one");
    }
    cr_expect_str_eq(contents_of("3", "notes/tagged").bytes, "old\n");
    const struct change *tagged = change_of("3", "notes/tagged");
    cr_expect(tagged->deleted_precious && tagged->before.items->state.group == 35 + 1);
    cr_expect_str_eq(tagged->before.items->state.attributes, "757365722e746167=726564 ");
    cr_expect(change_of("3", "node_modules/x.js")->disposable);
    fixture_write("moved/file", "live\n");
    cr_expect_str_eq(contents_of("4", "tree/file").bytes, "live\n");
    cr_assert(read_entry("5"), "%s", error.text);
    cr_expect(entry.notes.items->kind == NOTE_REF &&
              starts_with(entry.notes.items->text, "refs/heads/topic\t"));
    cr_expect_str_eq(contents_of("6", "one").bytes, "first\n");
    cr_expect_str_eq(contents_of("6", "two").bytes, "second\n");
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
