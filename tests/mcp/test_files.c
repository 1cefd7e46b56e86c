#include "mcp/files.h"
#include "run/approval.h"
#include "run/run.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct session session;
static struct error error;

static void open_session(const char *profile)
{
    session = (struct session){0};
    cr_assert(
        session_open(&fixture.arena, &(struct session_options){.config.profile = profile}, &session, &error),
        "%s", error.text);
}

static void set_up(void)
{
    fixture_open();
    open_session(NULL);
}

TestSuite(files, .init = set_up, .fini = fixture_close);

#define READ(...) files_read(&fixture.arena, &session, __VA_ARGS__)
#define WRITE(...) files_write(&fixture.arena, &session, __VA_ARGS__)
#define EDIT(...) files_edit(&fixture.arena, &session, __VA_ARGS__)

static const char *worked(struct tool_result result)
{
    cr_assert(!result.failed, "%s", result.text);
    return result.text;
}

static void expect_failure(struct tool_result result, const char *part)
{
    cr_expect(result.failed && strstr(result.text, part), "wanted `%s` in: %s", part, result.text);
}

static void expect_text(const char *text, const char *wanted)
{
    cr_expect(text && equals(text, wanted), "wanted `%s`, not `%s`", wanted, text ? text : "(nothing)");
}

static const char *repeat(const char *piece, size_t count)
{
    struct text text = {.arena = &fixture.arena};
    while (count--)
        text_add(&text, piece);
    return text_string(&text);
}

Test(files, read_gives_a_range_of_lines)
{
    fixture_write("f", "one\ntwo\nthree\xff");
    expect_text(worked(READ("f", 0, 0)), "one\ntwo\nthree\xef\xbf\xbd");
    expect_text(worked(READ("f", 2, 2)), "two\n");
    expect_text(worked(READ("f", 9, 0)), "[safesh: the file ends before line 9]");
    expect_failure(READ("f", 3, 2), "before it starts");
    expect_failure(READ("missing", 0, 0), "No such file");
    expect_failure(READ("src", 0, 0), "src");
    expect_failure(READ("", 0, 0), "must name a file");
}

Test(files, read_says_where_to_go_on)
{
    fixture_write("many", repeat("x\n", 2001));
    cr_expect(ends_with(worked(READ("many", 0, 0)), "x\n[safesh: there is more; read on from line 2001]"));
    expect_text(worked(READ("many", 2, 0)), repeat("x\n", 2000));
    fixture_write("wide", repeat(format("%01023d\n", 0), 30));
    cr_expect(ends_with(worked(READ("wide", 2, 0)), "from line 26]"));
    fixture_write("long", repeat("x", 100000));
    cr_expect(strstr(worked(READ("long", 0, 0)), "line 1 is cut"));
}

Test(files, binary_and_large_files_are_named)
{
    cr_assert_eq(HOST("truncate", "-s", "9", "zeros").status, 0);
    expect_failure(READ("zeros", 0, 0), "binary");
    expect_failure(EDIT("zeros", "a", "b"), "binary");
    const char *large = format("y%s", repeat("x", FILES_MAX_BYTES));
    expect_failure(WRITE("large", large), "4 MiB");
    fixture_write("large", large);
    expect_failure(EDIT("large", "y", ""), "4 MiB");
    worked(WRITE("large", large + 1));
    cr_expect(equals(fixture_read("large"), large + 1));
}

Test(files, paths_are_literal)
{
    static const char *const names[] = {"-",         "-n", "*.txt", "$HOME",       "a b'c",
                                        "new\nline", "~",  "2",     "-d/{a,b}\xff"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        worked(WRITE(names[i], "old"));
        worked(EDIT(names[i], "old", "new"));
        expect_text(fixture_read(names[i]), "new");
        expect_text(worked(READ(names[i], 0, 0)), "new");
    }
    const char *from_home = format("~%s/deep/a b", fixture.workspace + strlen(fixture.home));
    worked(WRITE(from_home, ""));
    expect_text(fixture_read("deep/a b"), "");
}

Test(files, a_misspelled_path_gets_its_spelling_and_no_command)
{
    const struct tool_result result = WRITE("src/../a.txt", "new");
    expect_failure(result, "write it as a.txt");
    cr_expect(!strstr(result.text, "cat >"), "%s", result.text);
}

Test(files, one_undo_takes_back_a_write_and_its_folders)
{
    umask(027);
    worked(WRITE("x/y/z.c", "text"));
    struct stat status;
    cr_expect(stat("x/y/z.c", &status) == 0 && (status.st_mode & ALLPERMS) == 0640);
    must_run("safesh undo");
    cr_expect(!fixture_exists("x"));
}

Test(files, modes_and_links_are_kept)
{
    cr_assert(chmod("a.txt", 0751) == 0 && symlink("a.txt", "link") == 0);
    worked(WRITE("link", "one"));
    worked(EDIT("link", "one", "two"));
    struct stat status;
    cr_expect(stat("a.txt", &status) == 0 && (status.st_mode & ALLPERMS) == 0751);
    expect_text(fixture_read("a.txt"), "two");
    must_run("safesh undo");
    expect_text(fixture_read("a.txt"), "one");
}

Test(files, guards_hold_in_both_profiles)
{
    static const char *const profiles[] = {NULL, "strict"};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        open_session(profiles[i]);
        expect_failure(READ("~/.ssh/id_ed25519", 0, 0), "(path.");
        expect_failure(WRITE("out/keep.jpg", ""), "(path.");
        expect_failure(WRITE("../new/file", ""), "(path.");
        expect_failure(WRITE(".claude/new/file", ""), "(path.protected)");
        expect_failure(EDIT(".git/config", "[core]", "[x]"), "(path.protected)");
        expect_failure(READ("id_rsa", 0, 0), "(path.secret)");
        worked(WRITE(format("new%zu/file", i), "text"));
        worked(WRITE(format("/tmp/new%zu/file", i), "text"));
        worked(EDIT(format("/tmp/new%zu/file", i), "text", "more"));
    }
}

Test(files, one_approval_lets_a_secret_be_edited)
{
    fixture_write("a.key", "A=1\n");
    const struct tool_result asked = EDIT("a.key", "1", "2");
    cr_assert(asked.failed && asked.run->held);
    struct approval answered;
    cr_assert(approval_answer(&fixture.arena, session.view.state, asked.run->id,
                              (struct user_answer){.status = APPROVAL_ONCE}, &answered, &error));
    worked(EDIT("a.key", "1", "2"));
    expect_text(fixture_read("a.key"), "A=2\n");
}

Test(files, edit_needs_exactly_one_match)
{
    fixture_write("f", "a\nb\na\nccc");
    expect_failure(EDIT("f", "z", "y"), "not in it");
    expect_failure(EDIT("f", "a", "y"), "lines 1 and 3");
    expect_failure(EDIT("f", "cc", "y"), "more than once");
    expect_failure(EDIT("f", "", "y"), "empty");
    cr_expect(strstr(worked(EDIT("f", "b\na", "%s&")), "at line 2"));
    expect_text(fixture_read("f"), "a\n%s&\nccc");
}

Test(files, edit_keeps_line_endings)
{
    fixture_write("f", "a\r\nb\r\nc\r\n");
    worked(EDIT("f", "a\nb", "x\ny"));
    worked(EDIT("f", "c", "c\nd"));
    worked(EDIT("f", "d\r\n", "e\r\n"));
    expect_text(fixture_read("f"), "x\r\ny\r\nc\r\ne\r\n");
}

Test(files, edits_at_once_all_land)
{
    fixture_write("f", "0 1 2 3");
    pid_t pids[4];
    for (size_t i = 0; i < COUNT_OF(pids); i++) {
        pids[i] = fork();
        if (pids[i] == 0)
            _exit(EDIT("f", format("%zu", i), "x").failed);
    }
    for (size_t i = 0; i < COUNT_OF(pids); i++) {
        int status;
        cr_expect(waitpid(pids[i], &status, 0) == pids[i] && status == 0);
    }
    expect_text(fixture_read("f"), "x x x x");
}

/* A `head` that gives what the file no longer holds stands for a write just after the read. */
Test(files, edit_reports_a_change_that_it_overwrote)
{
    const char *head = format("%s/bin/head", fixture.home);
    fixture_write(head, "#!/bin/sh\necho before\n");
    cr_assert(chmod(head, 0755) == 0 && setenv("PATH", format("%s/bin:/usr/bin:/bin", fixture.home), 1) == 0);
    open_session(NULL);
    fixture_write("f", "theirs\n");
    const struct tool_result result = EDIT("f", "before", "after");
    expect_failure(result, "changed during this edit");
    must_run(format("safesh undo %s", result.run->id));
    expect_text(fixture_read("f"), "theirs\n");
}

Test(files, read_gives_an_image_by_its_contents)
{
    static const char *const rows[][3] = {
        {"\\211PNG\\r\\n\\032\\n\\0", "image/png", "iVBORw0KGgoA"},
        {"\\377\\330\\377\\340\\0", "image/jpeg", "/9j/4AA="},
        {"GIF89a\\0", "image/gif", "R0lGODlhAA=="},
        {"RIFF\\0\\0\\0\\0WEBPVP8 ", "image/webp", "UklGRgAAAABXRUJQVlA4IA=="},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        cr_assert_eq(HOST("sh", "-c", "printf \"$0\" >shot", rows[i][0]).status, 0);
        const struct tool_result result = READ("shot", 0, 0);
        expect_text(result.image_type, rows[i][1]);
        expect_text(result.image, rows[i][2]);
    }
    cr_assert_eq(truncate("shot", FILES_IMAGE_BYTES + 1), 0);
    expect_failure(READ("shot", 0, 0), "an image of over 3 MiB");
    fixture_write("notes.txt", "GIF89a is a format\n");
    expect_text(worked(READ("notes.txt", 0, 0)), "GIF89a is a format\n");
}

Test(files, appear_in_the_report_as_edits)
{
    worked(WRITE("notes/n.md", "something else\n"));
    const char *report = SAFESH("report").out;
    cr_expect(strstr(report, "write notes/n.md") && !strstr(report, "cat >"), "%s", report);
}
