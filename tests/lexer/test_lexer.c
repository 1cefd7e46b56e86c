#include "lexer/lexer.h"

#include <criterion/criterion.h>
#include <string.h>

static struct lexer lexer_of(struct arena *arena, const char *line)
{
    return (struct lexer){.arena = arena, .line = line, .length = strlen(line)};
}

Test(lexer, gives_every_operator_as_a_token)
{
    ARENA_SCOPED(arena);
    struct lexer lexer = lexer_of(&arena, "a #b\n| |& && || ; ;; & ( ) < >| 2>> &> &>> >& <& <> <<< << <<-");
    for (enum token_kind kind = TOKEN_WORD; kind < TOKEN_KINDS; kind++) {
        const struct token token = lexer_next(&lexer);
        cr_expect_eq(token.kind, kind);
        cr_expect_eq(token.fd, kind == TOKEN_APPEND ? 2 : FD_UNSTATED);
    }
    cr_expect_eq(lexer_next(&lexer).kind, TOKEN_END);
}

Test(lexer, marks_the_whole_of_an_expansion)
{
    static const char *const expansions[] = {"$HOME", "${a:-'}'}",     "$(a \")\" $(b))",
                                             "`a b`", "$((1 << (2)))", "$(cat <<'EOF'\nit's :)\nEOF\n)"};
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < COUNT_OF(expansions); i++) {
        struct lexer lexer = lexer_of(&arena, arena_printf(&arena, "\"a %s.\" next", expansions[i]));
        const struct token token = lexer_next(&lexer);
        cr_assert_eq(token.marks.count, 1, "%s", expansions[i]);
        cr_expect_eq(token.marks.items[0].at, 2);
        cr_expect_eq(token.marks.items[0].span.start, 3);
        cr_expect_eq(token.marks.items[0].span.end, 3 + strlen(expansions[i]), "%s", expansions[i]);
        cr_expect_str_eq(lexer_next(&lexer).word.text, "next");
    }
}

Test(lexer, knows_from_where_a_word_is_one_piece)
{
    static const char *const rows[][2] = {
        {"my\\ docs/a", "my docs/a"},
        {"'my dir'/*.c", "my dir/*.c"},
        {"app/'[id]'/a", "app/[id]/a"},
        {"*'.c'", "*.c"},
        {"--out='a b'", "a b"},
        {"\"src\"/'a.c'", "/a.c"},
        {"'a'.c", ".c"},
        {"'a/''b'", "b"},
    };
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct lexer lexer = lexer_of(&arena, rows[i][0]);
        const struct word word = lexer_next(&lexer).word;
        cr_expect_str_eq(word.text + word.whole_from, rows[i][1], "%s", rows[i][0]);
    }
}
