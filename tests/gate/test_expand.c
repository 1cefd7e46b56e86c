#include "tests/gate/expansion.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

TestSuite(expand, .init = fixture_open, .fini = fixture_close);

static struct finding finding;

static struct args expand(enum profile profile, const char *line)
{
    struct check_context context =
        expansion_context(&fixture.arena, fixture.workspace, fixture.home, profile);
    struct command command;
    struct syntax_refusal refusal;
    cr_assert(parse_command(&fixture.arena, line, strlen(line), &command, &refusal), "%s", line);
    const struct args args = expansion_args(&context, &command);
    finding = context.finding;
    return args;
}

/* The words with spaces between, or the code of the refusal. */
static const char *outcome(enum profile profile, const char *line)
{
    const struct args args = expand(profile, line);
    struct strings words = {0};
    VEC_EACH (arg, &args)
        strings_add(&fixture.arena, &words, arg->text);
    return finding.decision == DECISION_ALLOW ? strings_join(&fixture.arena, &words, " ") : finding.code;
}

Test(expand, matches_what_the_sandbox_sees)
{
    static const char *const rows[][2] = {
        {"src/*.c", "src/a.c src/b.c"},
        {"in/[!a].c", "in/b.c"},
        {"**/*.c", "src/a.c src/b.c"},
        {"./**/*.c", "./src/a.c ./src/b.c"},
        {"**/*.jpg", "**/*.jpg"},
        {"'my docs'/caf?.txt", "my docs/café.txt"},
        {"'my docs'/caf?[!.].txt", "my docs/caf?[!.].txt"},
        {"*env .en?", "*env .env"},
        {"/private/*", "/private/mine"},
        {"/no-such-folder/*", "/no-such-folder/*"},
        {"loop/*", "loop/*"},
        {"out/*", "path.outside"},
        {"~/*", "path.outside"},
        {"../*", "path.outside"},
        {"s*/../../*", "path.outside"},
    };
    fixture_write(format("%s/private/mine", fixture.root), "");
    cr_assert_eq(symlink("loop", "loop"), 0);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        cr_expect_str_eq(outcome(PROFILE_STANDARD, rows[i][0]), rows[i][1], "%s", rows[i][0]);
    cr_expect_str_eq(outcome(PROFILE_CONTAINER, "out/* ou?/keep.jpg"), "out/* ou?/keep.jpg");
}

Test(expand, keeps_the_glob_and_the_glue)
{
    const struct args args = expand(PROFILE_STANDARD, "'src'/a* 's'rc/a* ~/a'b'");
    cr_assert_eq(args.count, 3);
    cr_expect_str_eq(args.items[0].glob, "src/a*");
    cr_expect_eq(args.items[0].whole_from, 0);
    cr_expect_gt(args.items[1].whole_from, 0);
    cr_expect_null(args.items[2].glob);
    cr_expect_str_eq(args.items[2].text + args.items[2].whole_from, "b");
}

/* Criterion hangs on a message as long as all the matches. */
static void expect_limit(const char *line, const char *words)
{
    expand(PROFILE_STANDARD, line);
    cr_expect(finding.decision == DECISION_DENY && equals(finding.code, "limit.glob") &&
                  strstr(finding.reason, words),
              "%s", line);
}

Test(expand, stops_at_its_limits)
{
    for (int i = 0; i < 400; i++)
        fixture_write(format("many/%d", i), "");
    for (int i = 0; i < 16; i++)
        cr_assert_eq(symlink(".", format("many/s%d", i)), 0);
    cr_expect_eq(expand(PROFILE_STANDARD, "many/s*/*").count, (size_t)16 * 416);
    expect_limit("many/s*/s*/*", "100,000 matches");
    expect_limit("many/s*/s*/s*/s*/s*/none*", "1,000,000 names");
    expect_limit("many/s*/s?/* many/s*/s?/* many/s*/s?/* many/s*/s?/*", "together");
}
