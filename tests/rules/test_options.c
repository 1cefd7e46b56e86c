#include "base/text.h"
#include "rules/load.h"
#include "rules/match.h"

#include <criterion/criterion.h>
#include <string.h>

static bool no_checks(const char *name)
{
    (void)name;
    return false;
}

static struct rule_match rule_on(struct arena *arena, const char *yaml, const char *line)
{
    struct error error;
    struct node document;
    struct rule *rule = ARENA_NEW(arena, struct rule);
    cr_assert(node_parse(arena, "test", 1, yaml, strlen(yaml), &document, &error) &&
                  load_rule(&(struct loader){arena, &error, no_checks, true}, &document, NULL, rule),
              "%s", error.text);
    struct args *args = ARENA_NEW(arena, struct args);
    const struct strings words = strings_split(arena, arena_printf(arena, "x %s", line), " ");
    VEC_EACH (word, &words)
        VEC_PUSH(arena, args, (struct arg){.text = *word});
    struct rule_match match;
    rule_match(arena, rule, args, PROFILE_STANDARD, &match);
    return match;
}

/* Flags by their first spelling, values as role:text, inner commands in brackets with `?` on the unseen. */
static const char *describe(struct arena *arena, const struct parsed_args *parsed)
{
    struct strings parts = {0};
    strings_extend(arena, &parts, &parsed->invocation.subcommands);
    VEC_EACH (argument, &parsed->invocation.arguments)
        strings_add(arena, &parts,
                    argument->text ? arena_printf(arena, "%s:%s", role_names[argument->role], argument->text)
                                   : argument->option->items[0]);
    VEC_EACH (inner, &parsed->inner) {
        struct strings words = {0};
        VEC_EACH (arg, &inner->args)
            strings_add(arena, &words, arena_printf(arena, "%s%s", arg->text, arg->unseen ? "?" : ""));
        strings_add(arena, &parts, arena_printf(arena, "[%s]", strings_join(arena, &words, " ")));
    }
    return strings_join(arena, &parts, " ");
}

#define GNU                                                                                                \
    "options: {write: [-o --output], flag: [-r -R --recursive, --record], 'text?': [-i --in], text read: " \
    "[--pair]}\noperands: read"
#define SUB "options: {chdir: [-C], text: [+]}\nsubcommands: {'list ls': {decision: allow, operands: list}}"

Test(scan, reads_meanings_not_spellings)
{
    static const struct {
        const char *rule, *line, *want;
    } rows[] = {
        {GNU, "-Rof a", "-r write:f read:a"},
        {GNU, "a --recur --out f", "read:a -r write:f"},
        {GNU, "--output=f --rec", "write:f --rec"},
        {GNU, "-- -r -", "read:-r read:-"},
        {GNU, "-i a -i.bak --in=b", "-i read:a text:.bak text:b"},
        {GNU, "--pair k f a", "text:k read:f read:a"},
        {GNU, "--other=f -z -o", "any:f -z -o"},
        {GNU "\nsyntax: exact", "--out f -o=g", "--out read:f write:g"},
        {GNU "\nsyntax: ordered", "-r a -o f", "-r read:a read:-o read:f"},
        {GNU "\nsyntax: none", "-r --", "read:-r read:--"},
        {GNU "\nsyntax: tar", "orz f a", "write:f -r -z read:a"},
        {"syntax: words\noptions: {read: [-I], text: [-run]}", "-Iinc -run a --run=b -race",
         "read:inc text:a text:b -race"},
        {"syntax: keyed\noptions: {write: [of]}", "of=f bs=1", "write:f any:bs=1"},
        {"operands: [text, read..., write]", "a b c d", "text:a read:b read:c write:d"},
        {"operands: [read..., write]", "a", "write:a"},
        {"operands: [read]", "a b", "read:a any:b"},
        {"operands: text\ncases: [{with: [-e], operands: read}]", "a -e", "read:a -e"},
        {SUB, "+new -C d ls a -C e", "list text:new chdir:d list:a chdir:e"},
        {SUB "\nsyntax: ordered", "-C d ls a -C e", "list chdir:d list:a -C list:e"},
        {SUB, "other ls", "any:other any:ls"},
        {"operands: [assignment, command]", "A=1 B=2 rm -r C=3",
         "assignment:A=1 assignment:B=2 command:rm [rm -r C=3]"},
        {"operands: [text..., command]", "a b -- rm -r", "text:a text:b command:rm [rm -r]"},
        {"options: {tool: [-m]}", "-Bmpip -V", "-B tool:pip [pip -V]"},
        {"syntax: appends\noperands: [command]", "rm -r", "command:rm [rm -r {}?]"},
        {"syntax: appends\noperands: [command]\noptions: {text: [-I --replace]}", "-I@ cp @.c d",
         "text:@ command:cp [cp @.c? d]"},
        {"syntax: find\noptions: {command: [-exec]}", ". ! -exec expr + {} + -exec b ; -ls",
         "any:. ! command:expr command:b -ls [expr + {}?] [b]"},
    };
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct rule_match match =
            rule_on(&arena, arena_printf(&arena, "decision: allow\n%s", rows[i].rule), rows[i].line);
        const char *got = describe(&arena, &match.parsed);
        cr_expect_str_eq(got, rows[i].want, "%s: %s", rows[i].line, got);
    }
}

Test(scan, the_strictest_case_wins_in_any_order)
{
    static const char rule[] = "decision: ask\nreason: r\noptions: {text: [-X --method]}\ncases:\n"
                               "- {with: [-X], value: DELETE, decision: deny, reason: r}\n"
                               "- {operand: 'a.', decision: allow}\n"
                               "- {first: b, without: [-n], count: 2, decision: deny, reason: r}\n";
    static const struct {
        const char *line;
        enum decision want;
    } rows[] = {
        {"ab", DECISION_ASK},         {"--meth DELETE -XGET ab", DECISION_DENY},
        {"-X DELETED", DECISION_ASK}, {"b c", DECISION_DENY},
        {"b c -n", DECISION_ASK},     {"c b", DECISION_ASK},
        {"b", DECISION_ASK},          {"--help", DECISION_ALLOW},
        {"go --help", DECISION_ASK},
    };
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        cr_expect_eq(rule_on(&arena, rule, rows[i].line).finding.decision, rows[i].want, "%s", rows[i].line);
}

Test(scan, a_pattern_past_its_limit_refuses)
{
    ARENA_SCOPED(arena);
    const struct rule_match match =
        rule_on(&arena, "decision: allow\ncases: [{operand: '(a+)+[bc]', grants: workspace}]",
                "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa");
    cr_expect_eq(match.finding.decision, DECISION_DENY);
    cr_expect_str_eq(match.finding.code, "limit.pattern");
}
