#include "rules/rulebook.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

TestSuite(rulebook, .init = fixture_open, .fini = fixture_close);

#define EXAMPLES "examples: {allow: [true]}\n"

static const char *write_rule(const char *file, const char *yaml)
{
    const char *path = format("%s/.config/safesh/rules.d/%s", fixture.home, file);
    fixture_write(path, yaml);
    return path;
}

Test(rulebook, every_built_in_example_holds)
{
    const struct result result = SAFESH("rules", "test");
    cr_expect_eq(result.status, 0, "%s%s", result.out, result.err);
}

Test(rulebook, a_wrong_example_fails)
{
    write_rule("mine.yaml", "decision: allow\nexamples: {allow: [mine], deny: [mine a.txt, 'mine | x']}\n");
    const struct result result = SAFESH("rules", "test", "mine");
    cr_expect_eq(result.status, 1);
    cr_expect(strstr(result.out, "mine.yaml:1: mine a.txt") && strstr(result.out, "1 of 3"), "%s",
              result.out);
    cr_expect_eq(SAFESH("rules", "test", "nobody").status, 125);
}

Test(rulebook, the_users_rules_add_replace_and_amend)
{
    write_rule("mine.yaml", "\xef\xbb\xbf"
                            "Decision: Allow\r\ngrants:\r\noperands: write\r\n" EXAMPLES);
    write_rule("cat.yaml", "decision: deny\nreason: no cats\n" EXAMPLES);
    write_rule("git.yaml", "like: git\nsubcommands: {commit: {cases: [{with: [-n], decision: deny, reason: "
                           "hooks}]}}\n" EXAMPLES);
    cr_assert_eq(symlink("wrap.yaml", format("%s/.config/safesh/rules.d/wrap2.yaml", fixture.home)), 0);
    write_rule("wrap.yaml", "programs: [wrap, wrap2]\ndecision: allow\noperands: [command]\n" EXAMPLES);
    static const struct verdict_row rows[] = {
        {"allow", "mine new.txt"},    {"path.", "mine /etc/hosts"}, {"rule.forbidden", "cat a.txt"},
        {"allow", "git commit -m x"}, {"deny", "git commit -nm x"}, {"deny", "git push origin main"},
        {"allow", "wrap2 ls"},        {"deny", "wrap rm -r ."},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
}

Test(rulebook, a_broken_rule_names_its_cause_and_nothing_runs)
{
    static const struct {
        const char *yaml, *want;
    } rows[] = {
        {"decision: allow\noperands: [read\n", "x.yaml:"},
        {"decision: allow\nopernads: read\n", "x.yaml:2:"},
        {"decision: allow\noperands: raed\n", "read"},
        {"operands: read\n" EXAMPLES, "no `decision`"},
        {"", "no `decision`"},
        {"decision: ask\n" EXAMPLES, "`reason`"},
        {"decision: allow\n", "`examples`"},
        {"decision: allow\ncases:\n- {operand: '('}\n", "x.yaml:3: bad pattern"},
        {"decision: allow\ncases:\n- {value: a}\n", "needs `with`"},
        {"decision: allow\ncases:\n- {count: few}\n", "whole number"},
        {"decision: allow\ncases:\n- {decision: deny}\n", "`reason`"},
        {"decision: allow\ncases: yes\n", "must be a list"},
        {"decision: allow\ncheck: nothing\n", "unknown check"},
        {"decision: allow\noptions: [-a]\n", "x.yaml:2:"},
        {"decision: allow\noptions: {raed: [-a]}\n", "x.yaml:2:"},
        {"decision: allow\ngrants: [netwrok]\n", "x.yaml:2:"},
        {"decision: allow\nsubcommands: [a]\n", "x.yaml:2:"},
        {"decision: allow\nassignments: ['(']\n", "x.yaml:2: bad pattern"},
        {"decision: allow\nexamples: [x]\n", "x.yaml:2:"},
        {"decision: allow\ncode: mine.no\n", "family"},
        {"decision: allow\noperands: [read..., write...]\n", "only one"},
        {"decision: allow\nsubcommands: {a: {operands: read}}\n", "no `decision`"},
        {"decision: deny\nreason: no\nDecision: allow\n", "x.yaml:3: Decision is already set on line 1"},
        {"like: nobody\n", "no built-in rule"},
        {"programs: [y]\ndecision: allow\n" EXAMPLES, "y.yaml"},
        {"programs: [x, y]\ndecision: allow\n" EXAMPLES, "symlink"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        write_rule("x.yaml", rows[i].yaml);
        const struct result result = SAFESH("-c", "x > ran");
        cr_expect(result.status == 125 && strstr(result.err, rows[i].want), "%s: %s", rows[i].yaml,
                  result.err);
    }
    cr_assert_eq(unlink(write_rule("x.yaml", "")), 0);
    for (const char *const *name = ARGV("x.yml", "x.YAML", "x.yaml.txt"); *name; name++) {
        const char *path = write_rule(*name, "");
        cr_expect(strstr(SAFESH("-c", "touch ran").err, "ends in .yaml"), "%s", *name);
        cr_assert_eq(unlink(path), 0);
    }
    cr_expect_not(fixture_exists("ran"));
}

Test(rulebook, a_broken_rule_stops_only_its_program)
{
    write_rule("tool3.yaml", "decision: allow\n" EXAMPLES);
    write_rule("touch.yaml", "decision: perhaps\n");
    cr_expect_eq(SAFESH("check", "-c", "tool3").status, 0);
    cr_expect_eq(SAFESH("check", "-c", "ls").status, 0);
    cr_expect_eq(SAFESH("check", "-c", "nice touch a").status, 125);
    cr_expect_eq(SAFESH("rules", "test", "ls").status, 125);
    const struct result doctor = SAFESH("doctor");
    cr_expect(doctor.status == 125 && strstr(doctor.out, "touch.yaml:1"), "%s", doctor.out);
}
