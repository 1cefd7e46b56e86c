#include "base/text.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(check, .init = fixture_open, .fini = fixture_close);

#define GOOD "{\"command\": \"ls\"}"

static struct strings batch(const char *input)
{
    const struct result result = child_finish(child_start(ARGV(fixture.program, "check", "--batch"), input));
    cr_assert_eq(result.status, 0, "%s", result.err);
    return strings_split(&fixture.arena, result.out, "\n");
}

static bool allows(const char *verdict)
{
    return starts_with(verdict, "{\"decision\":\"allow\"");
}

Test(check, names_the_cause_of_a_usage_error)
{
    const struct {
        const char *const *argv;
        const char *cause;
    } rows[] = {
        {ARGV(fixture.program), "no command"},
        {ARGV(fixture.program, "check"), "no command"},
        {ARGV(fixture.program, "-c"), "-c needs a value"},
        {ARGV(fixture.program, "-c", "ls", "-a"), "one argument"},
        {ARGV(fixture.program, "-c", "ls", "src"), "one argument"},
        {ARGV(fixture.program, "-c", "ls", "-c", "ls"), "twice"},
        {ARGV(fixture.program, "--tail", "-3", "-c", "ls"), "--tail must be"},
        {ARGV(fixture.program, "--workspace=", "-c", "ls"), "--workspace needs a value"},
        {ARGV(fixture.program, "--json=1", "-c", "ls"), "--json takes no value"},
        {ARGV(fixture.program, "--background", "log"), "does not go with"},
        {ARGV(fixture.program, "--batch"), "--batch does not go with"},
        {ARGV(fixture.program, "check", "--batch", "--cwd", "src"), "--cwd does not go with"},
        {ARGV(fixture.program, "-c", "ls", "-l"), "the whole command is one argument"},
        {ARGV(fixture.program, "jobs", "extra"), "unexpected argument `extra`"},
        {ARGV(fixture.program, "--\x1b[2J"), "unknown option --\\x1b[2J"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct result result = child_finish(child_start(rows[i].argv, NULL));
        cr_expect(result.status == 125 && !*result.out && starts_with(result.err, "safesh: ") &&
                      strstr(result.err, rows[i].cause),
                  "wanted %s, got %d: %s", rows[i].cause, result.status, result.err);
    }
}

Test(check, help_and_version_need_no_workspace)
{
    cr_assert_eq(chdir("/"), 0);
    cr_expect_str_eq(SAFESH("--version").out, "safesh 0.2.0\n");
    cr_expect_not_null(strstr(SAFESH("log", "--help").out, "--workspace DIR"));
}

Test(check, takes_options_on_either_side_and_changes_nothing)
{
    const char *before = HOST("find", fixture.home).out;
    const char *photos = format("%s/photos", fixture.home), *command = format("ls %s", photos);
    cr_expect_eq(SAFESH("check", "-c", command).status, 126);
    cr_expect_eq(SAFESH("--read", photos, "check", "-c", command).status, 0);
    const struct result result = SAFESH("check", "-c", command, "--read", photos);
    cr_expect(result.status == 0 && !*result.out && !*result.err);
    cr_expect_eq(SAFESH("check", "-c", "touch new").status, 0);
    cr_expect_eq(SAFESH("log").status, 0);
    cr_expect_str_eq(HOST("find", fixture.home).out, before);
}

Test(check, refusal_points_at_its_cause_and_escapes_it)
{
    const char *err = SAFESH("check", "-c", "echo é $(ls)").err;
    cr_expect(starts_with(err, "safesh: refused (syntax.substitution): ") &&
                  strstr(err, "\nsafesh: at column 8: $("),
              "%s", err);
    const struct result result = SAFESH("check", "-c", "cat $'../\\e[2J'");
    cr_expect(result.status == 126 && !strchr(result.err, '\x1b'), "%s", result.err);
    cr_expect_lt(strlen(SAFESH("check", "-c", format("cat /%0100000d", 0)).err), 2000);
}

Test(check, json_has_the_expanded_command)
{
    const char *out = SAFESH("check", "--json", "--cwd", "src", "-c", "ls *.c").out;
    cr_expect(allows(out) && ends_with(out, "\"argv\":[\"ls\",\"a.c\",\"b.c\"],\"next\":[]}\n"), "%s", out);
}

Test(check, batch_denies_a_malformed_line_and_goes_on)
{
    const char *const rows[][2] = {
        {"", "empty"},
        {"ls", "not valid JSON"},
        {GOOD GOOD, "not valid JSON"},
        {"[\"ls\"]", "not a JSON object"},
        {"{}", "`command` is missing"},
        {"{\"command\": 1}", "must be a string"},
        {"{\"command\": \"ls\", \"tail\": 1.5}", "`tail` must be a whole number"},
        {"{\"command\": \"ls\", \"timeout\": 1e999}", "`timeout` must be a whole number"},
        {"{\"command\": \"ls\", \"profile\": \"container\"}", "unknown field `profile`"},
        {"{\"command\": \"ls\", \"command\": \"pwd\"}", "twice"},
        {"{\"command\": \"ls\", \"background\": 1}", "true or false"},
        {"{\"command\": \"ls\\u0000 /\"}", "NUL"},
        {"{\"command\": \"ls\\uZZZZ /\"}", "hexadecimal"},
        {format("{\"command\": \"%03000000d\"}", 0), "longer than the limit"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct strings verdicts = batch(format("%s\n" GOOD "\n", rows[i][0]));
        cr_assert_eq(verdicts.count, 2, "%s", rows[i][1]);
        cr_expect(strstr(verdicts.items[0], "\"deny\"") && strstr(verdicts.items[0], rows[i][1]),
                  "wanted %s, got %s", rows[i][1], verdicts.items[0]);
        cr_expect(allows(verdicts.items[1]));
    }
}

Test(check, batch_takes_a_file_as_editors_save_it)
{
    const struct strings verdicts =
        batch("\xef\xbb\xbf" GOOD "\r\n{\"command\": \"echo '\\\\u0000'\", \"cwd\": null}\r\n" GOOD);
    cr_assert_eq(verdicts.count, 3);
    VEC_EACH (verdict, &verdicts)
        cr_expect(allows(*verdict), "%s", *verdict);
}

Test(check, batch_answers_before_it_waits)
{
    cr_assert_eq(mkfifo("answers", 0600), 0);
    const char *script =
        "{ echo \"$1\"; read -r first < answers; echo \"$first\" > got; } | \"$0\" check --batch > answers";
    cr_expect_eq(HOST("timeout", "60", "sh", "-c", script, fixture.program, GOOD).status, 0);
    cr_expect(allows(fixture_read("got")));
}
