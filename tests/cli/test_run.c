#include "base/json.h"
#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(cli_run, .init = fixture_open, .fini = fixture_close);

static const cJSON *parse(const char *line)
{
    struct error error;
    const cJSON *object = json_parse_object(&fixture.arena, line, strlen(line), &error);
    cr_assert_not_null(object, "%s: %.200s", error.text, line);
    return object;
}

static const char *member(const cJSON *object, const char *name)
{
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, name);
    return value ? json_print(&fixture.arena, value) : "missing";
}

Test(cli_run, passes_streams_and_status_through)
{
    fixture_write("s.sh", "cat; echo err >&2; echo out; exit 3\n");
    const struct result result = child_finish(child_start(ARGV(fixture.program, "-lc", "sh s.sh"), "in\n"));
    cr_expect_eq(result.status, 3);
    cr_expect_str_eq(result.out, "in\nout\n");
    cr_expect_str_eq(result.err, "err\n");
    cr_expect_str_eq(HOST("sh", "-c", "\"$0\" -c 'sh s.sh' 2>&1 <&-", fixture.program).out, "err\nout\n");
    cr_expect_str_eq(SAFESH("--cwd", "src", "-c", "ls").out, "a.c\nb.c\n");
}

Test(cli_run, head_lets_the_command_finish)
{
    fixture_write("s.sh", "seq 300000 && exit 7\n");
    const struct result head = SAFESH("--head", "2", "-c", "sh s.sh");
    cr_expect_eq(head.status, 7);
    cr_expect_str_eq(head.out, "1\n2\n");
    cr_expect_str_eq(SAFESH("--head=1", "--tail=1", "-c", "sh s.sh").out, "1\n300000\n");
}

Test(cli_run, says_when_output_is_lost)
{
    const struct result result = HOST("sh", "-c", "\"$0\" -c 'echo a' > /dev/full", fixture.program);
    cr_expect(result.status == 125 && strstr(result.err, "output is lost"), "%s", result.err);
}

Test(cli_run, json_holds_the_whole_result)
{
    fixture_write("s.sh", "printf 'a\\377\\0b'; echo err >&2; exit 3\n");
    const struct result result = SAFESH("--json", "-c", "sh s.sh");
    const cJSON *object = parse(result.out);
    cr_expect(result.status == 3 && !*result.err);
    const char *const want[][2] = {
        {"decision", "\"allow\""}, {"id", "\"1\""},        {"exit", "3"}, {"stdout", "\"a\uFFFD\uFFFDb\""},
        {"stderr", "\"err\\n\""},  {"truncated", "false"}, {"next", "[]"}};
    for (size_t i = 0; i < COUNT_OF(want); i++)
        cr_expect_str_eq(member(object, want[i][0]), want[i][1]);

    object = parse(SAFESH("--json", "-c", "seq 300000").out);
    cr_expect_str_eq(member(object, "truncated"), "true");
    cr_expect(starts_with(member(object, "stdout"), "\"1\\n") &&
              ends_with(member(object, "stdout"), "300000\\n\""));
}

Test(cli_run, a_limit_is_named_and_logged)
{
    const struct result result = SAFESH("--timeout", "1", "-c", "sleep 60");
    cr_expect(result.status == 124 && starts_with(result.err, "safesh: stopped (limit.timeout): "), "%s",
              result.err);
    cr_expect_str_eq(member(parse(SAFESH("log", "--json").out), "limit"), "\"limit.timeout\"");
}

Test(cli_run, refusals_do_not_run_and_are_logged)
{
    must_run("true");
    const struct result held = SAFESH("--json", "-c", "cp .env copy");
    cr_expect_eq(held.status, 126);
    cr_expect_str_eq(member(parse(held.out), "id"), "\"2\"");
    cr_expect_eq(SAFESH("-c", "touch copy \x1b[2J").status, 126);
    cr_expect_not(fixture_exists("copy"));

    const struct strings lines = strings_split(&fixture.arena, SAFESH("log").out, "\n");
    cr_assert_eq(lines.count, 3);
    cr_expect(strstr(lines.items[0], "exit 0") && strstr(lines.items[1], "ask path.secret"));
    cr_expect(ends_with(lines.items[2], "touch copy \\x1b[2J"), "%s", lines.items[2]);
    cr_expect_str_eq(member(parse(SAFESH("log", "-n", "1", "--json").out), "id"), "\"3\"");
}

Test(cli_run, nothing_runs_unless_it_is_logged)
{
    must_run("true");
    const char *script = "trap '' XFSZ; ulimit -f 0; exec \"$0\" -c 'mkdir new'";
    const struct result result = HOST("sh", "-c", script, fixture.program);
    cr_expect(result.status == 125 && strstr(result.err, "could not be logged"), "%s", result.err);
    cr_expect_not(fixture_exists("new"));
}
