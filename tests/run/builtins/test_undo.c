/* `undo`, `show`, `log` and `gc`, as the user gives them and as the agent sends them. */
#include "base/json.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

TestSuite(undo_commands, .init = fixture_open, .fini = fixture_close);

#define EXPECT_HAS(text, part) cr_expect(strstr(text, part), "no `%s` in: %s", part, text)
#define EXPECT_LACKS(text, part) cr_expect(!strstr(text, part), "`%s` in: %s", part, text)

static struct result ending(int status, struct result result)
{
    cr_assert_eq(result.status, status, "exit %d: %s%s", result.status, result.out, result.err);
    return result;
}

static const cJSON *parse(const char *text)
{
    struct error error;
    const cJSON *object = json_parse_object(&fixture.arena, text, strlen(text), &error);
    cr_assert(object, "%s: %s", error.text, text);
    return object;
}

static const char *status(const char *id)
{
    return json_string(parse(ending(0, SAFESH("show", id, "--json")).out), "undo", "none");
}

Test(undo_commands, a_deletion_says_how_to_undo_it_and_an_undo_can_be_undone)
{
    cr_expect_str_eq(ending(0, SAFESH("-c", "rm -r src")).err,
                     "safesh: deleted 2 files; `safesh undo 1` brings them back\n");
    EXPECT_HAS(SAFESH("log").out, "undoable   rm -r src");
    EXPECT_HAS(ending(0, SAFESH("undo", "--dry-run")).out, "restore  src/a.c\n");
    cr_expect(!fixture_exists("src"));
    EXPECT_HAS(ending(0, SAFESH("undo")).out, "undid request 1; `safesh undo 2` takes this back\n");
    cr_expect(fixture_exists("src/b.c"));
    EXPECT_HAS(SAFESH("log").out, "undone     rm -r src");
    ending(0, SAFESH("undo", "2"));
    cr_expect(!fixture_exists("src"));
    cr_expect_str_eq(status("1"), "undoable");
    cr_expect_str_eq(status("2"), "undone");
}

Test(undo_commands, moves_and_disposable_files_go_without_a_word)
{
    cr_expect_str_eq(ending(0, SAFESH("-c", "rm -r node_modules")).err, "");
    cr_expect_str_eq(ending(0, SAFESH("-c", "mv a.txt b.txt")).err, "");
    must_run("ls");
    cr_expect_str_eq(status("3"), "none");
}

Test(undo_commands, the_result_and_the_log_carry_the_counts)
{
    const char *counts = "\"changes\":{\"made\":0,\"changed\":0,\"deleted\":1}";
    const char *result = ending(0, SAFESH("--json", "-c", "rm a.txt")).out;
    EXPECT_HAS(result, counts);
    EXPECT_HAS(result, "safesh undo 1");
    EXPECT_HAS(SAFESH("log", "--json").out, counts);
}

Test(undo_commands, a_conflict_is_named_and_only_the_user_can_force_it)
{
    must_run("echo agent > a.txt");
    fixture_write("a.txt", "the user's\n");
    EXPECT_HAS(ending(126, SAFESH("undo", "1")).err, "safesh: conflict: a.txt: ");
    EXPECT_LACKS(ending(126, SAFESH("-c", "safesh undo 1")).err, "--force");
    ending(126, SAFESH("-c", "safesh undo 1 --force"));
    EXPECT_HAS(ending(126, SAFESH("undo", "1", "--json")).out, "\"refused\":true");
    cr_expect_str_eq(fixture_read("a.txt"), "the user's\n");
    const char *id = json_string(parse(ending(0, SAFESH("undo", "1", "--force", "--json")).out), "id", "");
    cr_expect_str_neq(fixture_read("a.txt"), "the user's\n");
    ending(0, SAFESH("undo", id));
    cr_expect_str_eq(fixture_read("a.txt"), "the user's\n");
}

Test(undo_commands, paths_start_from_the_requests_folder_and_may_look_like_ids)
{
    fixture_write("src/7", "seven\n");
    must_run("rm src/a.c src/b.c src/7");
    ending(0, SAFESH("--cwd", "src", "-c", "safesh undo 1 a.c"));
    cr_expect(fixture_exists("src/a.c") && !fixture_exists("src/b.c"));
    EXPECT_HAS(ending(125, SAFESH("--cwd", "src", "-c", "safesh undo 1 7")).err, "./7");
    cr_assert_eq(chdir("src"), 0);
    ending(0, SAFESH("undo", "1", "--", "7"));
    cr_expect(fixture_exists("src/7") && !fixture_exists("src/b.c"));
}

Test(undo_commands, since_goes_back_through_several)
{
    fixture_write("a.txt", "first\n");
    must_run("echo second > a.txt");
    must_run("rm a.txt");
    EXPECT_HAS(must_run("safesh undo --since 1"), "undid requests 2, 1;");
    cr_expect_str_eq(fixture_read("a.txt"), "first\n");
}

Test(undo_commands, bad_input_is_named)
{
    EXPECT_HAS(ending(125, SAFESH("show")).err, "by its id");
    EXPECT_HAS(ending(125, SAFESH("show", "9")).err, "no request 9");
    EXPECT_HAS(ending(125, SAFESH("undo", "--since", "../x")).err, "--since needs");
    EXPECT_HAS(ending(125, SAFESH("undo", "")).err, "empty");
    ending(125, SAFESH("undo"));
    ending(125, SAFESH("log", "--force"));
}

Test(undo_commands, show_compares_text_and_only_names_the_rest)
{
    fixture_write("a.txt", "same\nold\n");
    fixture_write("job.sh", "printf 'same\\n\\tnew\\033[2J\\n' > a.txt; printf 'a\\0b' > blob; rm src/a.c\n"
                            "touch \"$(printf 'two\\nlines')\" \"$(printf 'bad\\377')\"; ln -s a.txt link\n");
    must_run("sh job.sh");
    const char *shown = ending(0, SAFESH("show", "1", "--diff")).out;
    EXPECT_HAS(shown, "changed  a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n same\n-old\n+\tnew");
    EXPECT_HAS(shown, "made     blob: binary\n");
    EXPECT_HAS(shown, "deleted  src/a.c\n--- a/src/a.c\n+++ /dev/null\n");
    EXPECT_HAS(shown, "made     link: a symlink to a.txt\n");
    EXPECT_HAS(shown, "$'two\\nlines'");
    cr_expect(!strpbrk(shown, "\033\377"));
    EXPECT_HAS(SAFESH("show", "1", "--json").out, format("\"quoted\":\"$'%s/bad", fixture.workspace));
    EXPECT_LACKS(SAFESH("show", "1", "src").out, "a.txt");
}

Test(undo_commands, a_diff_is_of_that_request_alone_or_says_that_it_is_not)
{
    fixture_write("a.txt", "one\n");
    must_run("echo two > a.txt");
    must_run("echo three > a.txt");
    EXPECT_HAS(SAFESH("show", "1", "--diff").out, "-one\n+two\n");
    fixture_write("a.txt", "by hand\n");
    EXPECT_HAS(SAFESH("show", "2", "--diff").out, "changed again since");
}

Test(undo_commands, long_lists_are_short_unless_asked)
{
    fixture_write("job.sh", "for i in $(seq 100 199); do : > f$i; done\n");
    must_run("sh job.sh");
    EXPECT_HAS(must_run("safesh show 1"), "60 more; --all lists them\n");
    EXPECT_HAS(must_run("safesh show 1 --json"), "\"paths_left_out\":60");
    EXPECT_HAS(must_run("safesh show 1 --all"), "f199");
    EXPECT_HAS(SAFESH("show", "1", "--json").out, "f199");
}

Test(undo_commands, the_agent_is_not_shown_secrets)
{
    fixture_write(".env", "TOKEN=hunter2\n");
    must_run("rm .env");
    EXPECT_LACKS(must_run("safesh show 1 --diff"), "hunter2");
    EXPECT_LACKS(must_run("safesh show 1 --diff --json --all .env"), "hunter2");
    EXPECT_HAS(SAFESH("show", "1", "--diff").out, "-TOKEN=[secret:");
    must_run("safesh undo 1");
    cr_expect_str_eq(fixture_read(".env"), "TOKEN=hunter2\n");
}

Test(undo_commands, the_agent_cannot_undo_onto_a_protected_name)
{
    must_run("rm a.txt src/a.c");
    fixture_configure("paths: {protect: [a.txt]}\n");
    EXPECT_HAS(ending(126, SAFESH("-c", "safesh undo 1")).err, "a.txt: it is protected");
    cr_expect(!fixture_exists("a.txt") && !fixture_exists("src/a.c"));
    must_run("safesh undo 1 src");
    ending(0, SAFESH("undo", "1"));
    cr_expect(fixture_exists("a.txt") && fixture_exists("src/a.c"));
}

Test(undo_commands, the_agent_undoes_git_whole_or_not_at_all)
{
    must_run("git branch extra");
    EXPECT_HAS(ending(126, SAFESH("-c", "safesh undo 1 .git/refs")).err, "part of git's folder");
    must_run("safesh undo 1");
    EXPECT_LACKS(must_run("git branch"), "extra");
    must_run("git rm -q --cached a.txt");
    EXPECT_HAS(ending(126, SAFESH("-c", "safesh undo .git/index")).err, "part of git's folder");
}

Test(undo_commands, the_agents_output_is_trimmed_captured_and_redirected)
{
    must_run("echo first");
    must_run("echo second");
    const char *head = ending(0, SAFESH("--head", "1", "-c", "safesh log")).out;
    EXPECT_HAS(head, "echo first");
    EXPECT_LACKS(head, "echo second");
    EXPECT_HAS(json_string(parse(SAFESH("--json", "-c", "safesh log").out), "stdout", ""), "echo second");
    cr_expect_str_eq(must_run("safesh log > /tmp/log.txt"), "");
    cr_expect_str_eq(ending(125, SAFESH("-c", "safesh show 99 >> /tmp/log.txt 2>&1")).err, "");
    const char *saved = must_run("cat /tmp/log.txt");
    EXPECT_HAS(saved, "echo first");
    EXPECT_HAS(saved, "no request 99");
    EXPECT_LACKS(saved, "unfinished");
    cr_expect_str_eq(must_run("safesh log > /dev/null"), "");
    EXPECT_HAS(ending(126, SAFESH("-c", "safesh log | grep first")).err, "run: safesh log > /tmp/");
}

Test(undo_commands, an_undo_whose_output_cannot_be_opened_does_not_happen)
{
    must_run("rm a.txt");
    ending(125, SAFESH("-c", "safesh undo > /tmp/missing/out"));
    cr_expect(!fixture_exists("a.txt"));
}

Test(undo_commands, check_agrees_in_every_profile)
{
    static const struct verdict_row rows[] = {
        {"allow", "safesh log -n5"},
        {"allow", "safesh show 1 --diff -- .env"},
        {"allow", "safesh undo --since=1 --dry-run src"},
        {"allow", "safesh log &> /tmp/x < /dev/null"},
        {"deny", "safesh undo --forc"},
        {"deny", "safesh undo --d"},
        {"deny", "safesh undo -f"},
        {"deny", "safesh undo --w /tmp"},
        {"deny", "safesh --conf=/tmp/c undo"},
        {"deny", "safesh show 1 --prof container"},
        {"deny", "safesh log --rea /"},
        {"deny", "safesh log -n x"},
        {"deny", "safesh log --json=no"},
        {"deny", "safesh log > log.txt"},
        {"deny", "env safesh log"},
        {"deny", "xargs safesh undo"},
        {"deny", "safesh gc"},
        {"deny", "safesh workspaces"},
        {"deny", "safesh approve 1"},
        {"deny", "safesh -c ls"},
    };
    for (const char *const *profile = ARGV("standard", "strict", "container"); *profile; profile++)
        expect_verdicts(*profile, rows, COUNT_OF(rows));
}

Test(undo_commands, a_script_is_told_why_it_cannot_make_a_protected_name)
{
    fixture_write("job.sh", "echo x > .envrc\n");
    const char *said = SAFESH("-c", "sh job.sh").err;
    EXPECT_HAS(said, ".envrc is protected: only the user");
    cr_expect(strstr(said, "safesh: ") && !strstr(strstr(said, "safesh: ") + 1, "safesh: "), "%s", said);
    cr_expect(!fixture_exists(".envrc"));
}

Test(undo_commands, gc_keeps_what_is_not_due)
{
    must_run("rm a.txt");
    const char *report = ending(0, SAFESH("gc", "--json")).out;
    EXPECT_HAS(report, "\"removed\":0,");
    EXPECT_HAS(report, "\"remaining\":1,");
    EXPECT_HAS(ending(0, SAFESH("gc", "--older-than", "1h")).out, "requests kept: 1");
    cr_expect_str_eq(status("1"), "undoable");
}

Test(undo_commands, what_safesh_left_expires_daily_and_by_gc)
{
    must_run("touch /tmp/mine /tmp/output-mine.txt /tmp/p0123abcd-1 /tmp/output-0123456789ab.txt");
    const char *found = HOST("find", fixture.home, "-name", "last-expiry", "-printf", "%h").out;
    cr_assert_eq(chdir(found), 0);
    const char *const cached[] = {format("%s/reviews/a.json", found), format("%s/decoded-1/a", found)};
    fixture_write(cached[0], "");
    fixture_write(cached[1], "");
    HOST("sh", "-c", "touch -d '8 days ago' tmp/* reviews/* && touch -d '2 days ago' decoded-1/*");
    cr_assert_eq(chdir(fixture.workspace), 0);
    must_run("true");
    cr_expect(fixture_exists(cached[0]));
    HOST("touch", "-d", "2 days ago", format("%s/last-expiry", found));
    must_run("true");
    cr_expect_str_eq(must_run("ls /tmp"), "mine\noutput-mine.txt\n");
    cr_expect(!fixture_exists(cached[0]) && fixture_exists(cached[1]));
    EXPECT_HAS(SAFESH("gc", "--json").out, "\"leftovers_removed\":0");
    EXPECT_HAS(SAFESH("gc", "--older-than", "1d").out, "saved outputs removed: 1");
    cr_expect(!fixture_exists(cached[1]));
}

Test(undo_commands, none_is_urged_for_files_that_git_keeps)
{
    fixture_write("new.txt", "");
    EXPECT_LACKS(ending(0, SAFESH("-c", "git stash -u")).err, "safesh undo");
    cr_assert(!fixture_exists("new.txt"));
    must_run("git stash pop");
    must_run("git add new.txt");
    EXPECT_HAS(ending(0, SAFESH("-c", "git checkout -qf topic")).err, "deleted 1 file; `safesh undo 4`");
}

Test(undo_commands, a_refusal_offers_the_files_that_have_no_conflict)
{
    fixture_write("a.txt", "uncommitted");
    fixture_write("src/only here.c", "untracked");
    must_run("git reset -q --hard");
    must_run("rm -r src");
    HOST("sh", "-c", "git restore src && git commit -q --allow-empty -m Later");
    const char *offer = "safesh undo --since 1 -- a.txt 'src/only here.c'";
    EXPECT_HAS(ending(126, SAFESH("-c", "safesh undo --since 1")).err, format(": %s\n", offer));
    must_run(offer);
    cr_expect_str_eq(fixture_read("a.txt"), "uncommitted");
    cr_expect_str_eq(fixture_read("src/only here.c"), "untracked");
}
