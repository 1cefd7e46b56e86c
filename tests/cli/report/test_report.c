#include "base/json.h"
#include "base/text.h"
#include "cli/report/summary.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(report, .init = fixture_open, .fini = fixture_close);

static const cJSON *parse(struct result result)
{
    struct error error;
    const cJSON *object = json_parse_object(&fixture.arena, result.out, result.out_length, &error);
    cr_assert(result.status == 0 && object, "%s%s", result.out, result.err);
    return object;
}

#define REPORT(...) parse(SAFESH("report", "--json", __VA_ARGS__))

static int number(const cJSON *object, const char *name)
{
    return (int)cJSON_GetNumberValue(cJSON_GetObjectItem(object, name));
}

static int total(const cJSON *report, const char *topic)
{
    return number(cJSON_GetObjectItem(report, topic), "total");
}

static const cJSON *row(const cJSON *report, const char *topic, int index)
{
    return cJSON_GetArrayItem(cJSON_GetObjectItem(cJSON_GetObjectItem(report, topic), "rows"), index);
}

static const char *first(const char *topic, const char *field)
{
    return json_string(row(REPORT("--all"), topic, 0), field, "");
}

/* Replaces the log with requests a minute apart, long ago. */
static void log_requests(int count, const char *fields)
{
    must_run("true");
    const char *found = HOST("find", fixture.home, "-name", "audit.jsonl").out;
    FILE *log = fopen(strings_split(&fixture.arena, found, "\n").items[0], "we");
    cr_assert(log);
    for (int i = 0; i < count; i++)
        fprintf(log,
                "{\"version\":1,\"event\":\"request\",\"id\":\"%d\",\"time\":\"2020-01-%02dT%02d:%02d:00Z\","
                "\"command\":\"make t%d\",\"decision\":\"allow\"}\ndamage\n"
                "{\"version\":1,\"event\":\"end\",\"id\":\"%d\",%s}\n",
                i + 1, 1 + i / 1440, i / 60 % 24, i % 60, i, i + 1, fields);
    cr_assert_eq(fclose(log), 0);
}

Test(report, an_unused_workspace_says_so)
{
    cr_expect(strstr(SAFESH("report").out, "No requests in this period.\nNothing waits for you.\n"));
    cr_expect_eq(SAFESH("report", "--html", "page").status, 0);
    cr_expect(strstr(fixture_read("page"), "No requests"));
}

Test(report, a_question_comes_first_until_it_is_answered)
{
    SAFESH("-c", "false");
    SAFESH("-c", "cp .env copy");
    cr_expect(strstr(SAFESH("report").out, "it.\n\nWaiting for you (1)\n"));
    cr_expect_str_eq(first("waiting", "action"), "safesh approve 2");
    cr_expect_eq(total(REPORT("--since", "3"), "waiting"), 1);
    cr_expect_eq(total(REPORT("--all"), "refused"), 0);
    SAFESH("reject", "2");
    cr_expect_eq(total(REPORT("--all"), "waiting"), 0);
    cr_expect(starts_with(first("refused", "detail"), "you rejected it"));
}

Test(report, a_deletion_follows_undo_and_redo)
{
    must_run("rm src/a.c src/b.c");
    must_run("rm -r node_modules");
    cr_expect_eq(total(REPORT("--all"), "deleted"), 1);
    cr_expect_str_eq(first("deleted", "detail"), "2 files: src/a.c, src/b.c");
    cr_expect_str_eq(first("deleted", "action"), "safesh undo 1");
    cr_assert_eq(SAFESH("undo", "1").status, 0);
    cr_expect(strstr(first("deleted", "detail"), "brought back by request 3"));
    cr_expect_str_empty(first("deleted", "action"));
    cr_assert_eq(SAFESH("undo", "3").status, 0);
    cr_expect(strstr(SAFESH("report").out, "  safesh undo 1\n"));
}

Test(report, routine_deletions_and_refusals_come_last)
{
    must_run("rm a.txt");
    SAFESH("-c", "git push origin main");
    fixture_write("new/a", "");
    fixture_write("new/b", "");
    must_run("git stash -u");
    SAFESH("-c", "ls | wc");
    cr_expect_str_eq(first("deleted", "subject"), "rm a.txt");
    cr_expect_str_eq(first("refused", "subject"), "git push origin main");
    const cJSON *stash = row(REPORT("--all"), "deleted", 1);
    cr_expect(starts_with(json_string(stash, "detail", ""), "2 files, which git keeps"));
    cr_expect_null(json_string(stash, "action", NULL));
}

Test(report, an_expired_deletion_offers_no_undo)
{
    log_requests(1, "\"exit\":0,\"changes\":{\"deleted\":3}");
    cr_expect_str_eq(first("deleted", "detail"), "3 paths; no undo, since its record is expired");
    cr_expect_str_empty(first("deleted", "action"));
}

Test(report, failures_are_builds_and_tests_that_never_passed_later)
{
    fixture_write("Makefile", "all:\n\t@true\nlint:\n\t@false\ntest:\n\t@test -f new\n");
    fixture_write("bin/pytest", "test -f new\n");
    static const char *const failing[] = {"false",
                                          "ls missing",
                                          "test -f new",
                                          "grep test a.txt",
                                          "python3 -c 'exit(1)'",
                                          "make test",
                                          "sh bin/pytest -x tests/a.py",
                                          "make lint",
                                          "make -j2 lint",
                                          "ls | wc",
                                          "ls src | wc"};
    for (size_t i = 0; i < COUNT_OF(failing); i++)
        cr_assert_neq(SAFESH("-c", failing[i]).status, 0, "%s", failing[i]);
    cr_expect_eq(total(REPORT("--all"), "failed"), 4);
    fixture_write("new", "");
    must_run("make");
    must_run("make test > /tmp/log");
    must_run("sh bin/pytest -q");
    const cJSON *report = REPORT("--all");
    cr_expect_str_eq(first("failed", "subject"), "make -j2 lint");
    cr_expect(number(row(report, "failed", 0), "count") == 2 && total(report, "failed") == 2);
    cr_expect_eq(number(row(report, "refused", 0), "count"), 2);
}

Test(report, a_failure_shows_the_end_of_its_output)
{
    fixture_write("Makefile", "test:\n\t@seq 100; echo broken; false\n");
    SAFESH("-c", "make test > /tmp/log 2>&1");
    cr_expect(strstr(first("failed", "output"), "100\nbroken\n") &&
              !strstr(first("failed", "output"), "50\n"));
    SAFESH("-c", "make test");
    cr_expect(strstr(SAFESH("report").out, "  | 100\n"));
}

Test(report, names_what_was_delivered_and_nothing_of_the_users)
{
    cr_assert_eq(
        HOST("sh", "-ec", "git init -q --bare ../remote.git; git remote set-url origin $HOME/remote.git")
            .status,
        0);
    fixture_write("ci.sh", "mkdir -p .github/workflows; echo 'on: push' > .github/workflows/ci.yml");
    static const char *const commands[] = {"git switch -qc night",
                                           "echo more >> src/b.c",
                                           "git commit -qam Draft",
                                           "git commit -q --amend -m 'Parse dates'",
                                           "git push -q origin night",
                                           "git branch brief",
                                           "git branch -d brief",
                                           "sh ci.sh",
                                           "safesh note $'Zones\\nare to do'"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        must_run(commands[i]);
    cr_assert_eq(HOST("git", "commit", "-q", "--allow-empty", "-m", "Mine").status, 0);
    const char *text = SAFESH("report").out;
    cr_expect(strstr(text, "Delivered: 1 note, 1 commit, 1 branch, 1 push, 2 changed files.\n"), "%s", text);
    cr_expect_str_eq(first("commits", "subject"), "Parse dates");
    cr_expect_str_eq(first("pushes", "subject"), "origin night");
    cr_expect_str_eq(first("notes", "subject"), "Zones\nare to do");
    cr_expect_str_eq(first("runs_outside", "subject"), ".github/workflows/ci.yml");
    must_run("safesh undo 8");
    cr_expect_eq(total(REPORT("--all"), "runs_outside"), 0);
}

Test(report, a_full_journal_comes_first)
{
    fixture_configure("undo: {keep_size: 2M}\n");
    cr_assert_eq(HOST("sh", "-ec", "for n in 1 2 3; do head -c 1200K /dev/urandom > $n.bin; done").status, 0);
    for (int i = 1; i <= 3; i++)
        SAFESH("-c", format("echo > %d.bin", i));
    const char *text = SAFESH("report").out, *remedy = strstr(text, "keep_size");
    cr_expect(remedy && remedy < strchr(text, '\n'), "%s", text);
}

Test(report, a_job_is_no_failure_while_it_runs_or_once_stopped)
{
    cr_assert_eq(SAFESH("--background", "-c", "sleep 30").status, 0);
    cr_expect_str_eq(first("jobs", "action"), "safesh stop 1");
    cr_expect_eq(total(REPORT("--all"), "failed"), 0);
    cr_assert_eq(SAFESH("stop", "1").status, 0);
    cr_expect_eq(total(REPORT("--all"), "jobs") + total(REPORT("--all"), "failed"), 0);
}

Test(report, limits_packages_and_hosts_are_listed)
{
    log_requests(
        3, "\"exit\":124,\"limit\":\"limit.timeout\",\"duration_ms\":9000,\"hosts\":[\"a.example\",7],"
           "\"hosts_refused\":[\"b.example\"],\"packages\":[{\"package\":\"npm:x\",\"version\":\"1\"}]");
    const cJSON *report = REPORT("--all");
    cr_expect_str_eq(first("limits", "detail"), "stopped by limit.timeout after 9 s");
    cr_expect_str_eq(first("packages", "subject"), "npm:x@1");
    cr_expect(total(report, "hosts") == 6 && total(report, "failed") == 0 && !row(report, "hosts", 2));
    cr_expect(strstr(SAFESH("report").out, "3 times; refused to `make t2`"));
}

Test(report, lists_are_bounded_and_a_period_is_an_id_or_an_age)
{
    log_requests(1500, "\"exit\":2");
    SAFESH("-c", "false");
    cr_expect(strstr(SAFESH("report").out, "1490 more; --all lists them"));
    cr_expect_eq(number(cJSON_GetObjectItem(REPORT("--all"), "failed"), "left_out"), 500);
    cr_expect_eq(number(REPORT("--since", "1492"), "requests"), 10);
    cr_expect_eq(number(REPORT("--since", "12h"), "requests"), 1);
    const struct result bad = SAFESH("report", "--since", "yesterday");
    cr_expect(bad.status == 125 && strstr(bad.err, "an age such as 12h"));
}

Test(report, bars_widen_without_losing_or_moving_a_request)
{
    struct chart chart = {0};
    for (time_t time = 8 * 3600 - 1; time >= 0; time--)
        chart_add(&chart, time, MARK_PASSED);
    cr_assert(chart.bar_seconds == 300 && chart_length(&chart) == CHART_BARS);
    for (size_t bar = 0; bar < CHART_BARS; bar++)
        cr_expect_eq(chart.bars[bar][MARK_PASSED], 300);
    chart_add(&chart, 1000000, MARK_FAILED);
    cr_expect_eq(chart.bars[0][MARK_FAILED], 1);
}

Test(report, commands_and_names_stay_text)
{
    fixture_write("odd/<img src=x>\033[2J\xff\n.txt", "x");
    must_run("rm -r odd");
    SAFESH("-c",
           "ls '</code><script>&amp;\033]0;x\a\xff\xe2\x80\xae'"); /* NOLINT(misc-misleading-bidirectional) */
    cr_assert_eq(SAFESH("report", "--html", "page").status, 0);
    const char *page = fixture_read("page"), *text = SAFESH("report").out;
    cr_expect(!strstr(page, "<script") && !strstr(page, "<img") && strstr(page, "default-src 'none'"));
    cr_expect(strstr(page, "&#60;script&#62;&#38;amp;") && strstr(page, "&#60;img src=x&#62;"));
    cr_expect(strstr(text, "<script>") && strstr(text, "<img src=x>"), "%s", text);
    cr_expect(!strpbrk(page, "\033\a\xff\xae") && !strpbrk(text, "\033\a\xff\xae"));
}

Test(report, colour_needs_a_terminal_and_no_objection)
{
    const char *const *on_terminal =
        ARGV("script", "-qec", format("'%s' report", fixture.program), "/dev/null");
    cr_expect(strstr(child_finish(child_start(on_terminal, NULL)).out, "\033[1m"));
    setenv("NO_COLOR", "1", 1);
    const char *plain = child_finish(child_start(on_terminal, NULL)).out;
    cr_expect(strstr(plain, "No requests") && !strchr(plain, '\033'));
}

Test(report, a_page_that_cannot_be_written_is_an_error)
{
    cr_assert_eq(symlink("a.txt", "link"), 0);
    const char *before = fixture_read("a.txt");
    cr_expect(strstr(SAFESH("report", "--html", "link").err, "it is a symlink"));
    cr_expect_str_eq(fixture_read("a.txt"), before);
    cr_expect_eq(SAFESH("report", "--html", "missing/page").status, 125);
    cr_expect_eq(SAFESH("report", "--html", "/dev/full").status, 125);
}
