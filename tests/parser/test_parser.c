#include "base/text.h"
#include "parser/parser.h"

#include <criterion/criterion.h>
#include <string.h>

/* The command with each part set apart, or the refusal's code and what it points at. */
static const char *describe(struct arena *arena, const char *line, size_t length)
{
    static const char *const signs[] = {"<", ">", ">>", ">&", "<<<"};
    struct command command;
    struct syntax_refusal refusal;
    if (!parse_command(arena, line, length, &command, &refusal))
        return arena_printf(arena, "%s %.*s", refusal.code, (int)(refusal.span.end - refusal.span.start),
                            line + refusal.span.start);
    struct text text = {.arena = arena};
    VEC_EACH (assignment, &command.assignments)
        text_printf(&text, "(%s:%s)", assignment->name, assignment->value.text);
    VEC_EACH (word, &command.words)
        text_printf(&text, "[%s]", word->text);
    VEC_EACH (each, &command.redirections)
        text_printf(&text, " %d%s%s%.0d", each->fd, signs[each->kind], each->word.text, each->source_fd);
    return text_string(&text);
}

static void expect_rows(const char *const (*rows)[2], size_t count)
{
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < count; i++) {
        const char *got = describe(&arena, rows[i][0], strlen(rows[i][0]));
        cr_expect_str_eq(got, rows[i][1], "%s gave %s", rows[i][0], got);
    }
}

Test(parser, accepts_the_grammar)
{
    static const char *const rows[][2] = {
        {"A=1 B='x y' make C=2\n", "(A:1)(B:x y)[make][C=2]"},
        {"A={a,b} ls\r\n", "(A:{a,b})[ls]"},
        {"echo a#b 'it'\\''s' \"end$\" '' # c | d", "[echo][a#b][it's][end$][]"},
        {"git diff HEAD@{1}..HEAD@{0} {} {a..bc}", "[git][diff][HEAD@{1}..HEAD@{0}][{}][{a..bc}]"},
        {"time 'if' ! in", "[time][if][!][in]"},
        {"'A'=1 x", "[A=1][x]"},
        {"a 0<i 1>o 2>>e >|p 1>&2", "[a] 0<i 1>o 2>>e 1>p 1>&2"},
        {"a &>o &>>p", "[a] 1>o 2>&1 1>>p 2>&1"},
        {">o a b2>p '2'>q", "[a][b2][2] 1>o 1>p 1>q"},
        {"cat <<< {a,b}$'\\n\\u00e9'", "[cat] 0<<<{a,b}\né"},
    };
    expect_rows(rows, COUNT_OF(rows));
}

Test(parser, points_at_what_it_refuses)
{
    static const char *const rows[][2] = {
        {"a | b", "syntax.pipe |"},
        {"a |& b", "syntax.pipe |&"},
        {"a && b", "syntax.and &&"},
        {"a || b", "syntax.or ||"},
        {"a;b", "syntax.list ;"},
        {"a &", "syntax.background &"},
        {"a\nb", "syntax.newline \n"},
        {"a\r\nb", "syntax.newline \n"},
        {"a 'b\nc'", "syntax.newline \n"},
        {"a \\\n b", "syntax.newline \n"},
        {"a #\nb", "syntax.newline \n"},
        {"a <<E\nb\nE", "syntax.heredoc <<"},
        {"a x/$B/y", "syntax.variable $B"},
        {"a >\"${B}\"", "syntax.variable ${B}"},
        {"A=$? a", "syntax.variable $?"},
        {"a \"$(b c)\"", "syntax.substitution $(b c)"},
        {"a `b`", "syntax.substitution `b`"},
        {"a $[1]", "syntax.substitution $[1]"},
        {"a <(b)", "syntax.substitution <(b)"},
        {"a x{b,}", "syntax.braces x{b,}"},
        {"a {1..9..2}", "syntax.braces {1..9..2}"},
        {"a {b},c}", "syntax.braces {b},c}"},
        {"(a)", "syntax.group ("},
        {"{ a; }", "syntax.group {"},
        {"for a", "syntax.keyword for"},
        {"! a", "syntax.keyword !"},
        {"a 'b", "syntax.quote 'b"},
        {"a b\\", "syntax.quote \\"},
        {"a $\"b\"", "syntax.quote $"},
        {"a $'\\0'", "syntax.quote $'\\0'"},
        {"a ~root/b", "syntax.tilde ~root/b"},
        {"a b=~+", "syntax.tilde b=~+"},
        {"a <<< b=~/c", "syntax.tilde b=~/c"},
        {"A+=b c", "syntax.assignment A+=b"},
        {"a [[=b=]]", "syntax.glob [[=b=]]"},
        {"a >", "syntax.redirection >"},
        {"a 3>b", "syntax.redirection 3>"},
        {"a {b}>c", "syntax.redirection {b}>"},
        {"a 2>&-", "syntax.redirection 2>&-"},
        {"a <>b", "syntax.redirection <>"},
        {"", "syntax.empty "},
        {"A=1", "syntax.empty A=1"},
        {">a", "syntax.empty >a"},
        {"a '\033'", "syntax.control \033"},
        {"a\rb", "syntax.control \r"},
    };
    expect_rows(rows, COUNT_OF(rows));
}

Test(parser, refuses_a_nul_and_an_overlong_line)
{
    ARENA_SCOPED(arena);
    char *line = memset(arena_alloc(&arena, COMMAND_MAX_BYTES + 1, 1), 'a', COMMAND_MAX_BYTES + 1);
    cr_expect_str_eq(describe(&arena, "a\0b", 3), "syntax.control ");
    cr_expect_str_eq(describe(&arena, line, COMMAND_MAX_BYTES + 1), "limit.line a");
    line[COMMAND_MAX_BYTES] = '\n';
    cr_expect(starts_with(describe(&arena, line, COMMAND_MAX_BYTES + 1), "[aaa"));
}
