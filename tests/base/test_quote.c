#include "base/quote.h"

#include <criterion/criterion.h>

Test(quote, picks_the_plainest_spelling_of_a_word)
{
    static const char *const rows[][2] = {
        {"src/a.c", "src/a.c"},   {"", "''"},
        {"a b", "'a b'"},         {"~", "'~'"},
        {"it's", "\"it's\""},     {"it's $5", "$'it\\'s $5'"},
        {"a\n\\", "$'a\\n\\\\'"}, {"\xff", "$'\\xff'"},
        {"café", "'café'"},
    };
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        cr_expect_str_eq(quote_word(&arena, rows[i][0]), rows[i][1]);
}

Test(quote, keeps_a_first_word_from_being_syntax)
{
    ARENA_SCOPED(arena);
    const struct strings assignments = strings_split(&arena, "a=b c=d", " "),
                         keywords = strings_split(&arena, "if if", " ");
    cr_expect_str_eq(quote_words(&arena, &assignments), "'a=b' c=d");
    cr_expect_str_eq(quote_words(&arena, &keywords), "'if' if");
}

Test(quote, disarms_terminal_controls)
{
    ARENA_SCOPED(arena);
    cr_expect_str_eq(quote_visible(&arena, "é\033[2J\r\xc2\x9b\xe2\x80\x8f\xc3"),
                     "é\\x1b[2J\\r\\xc2\\x9b\\xe2\\x80\\x8f\\xc3");
}

Test(quote, replaces_what_json_cannot_hold)
{
    static const char bytes[] = "é\0|\xc0\x80|\xed\xa0\x80|\xf0\x9f\x98\x80|\xe2\x82";
    ARENA_SCOPED(arena);
    cr_expect_str_eq(quote_utf8(&arena, bytes, sizeof bytes - 1),
                     "é\ufffd|\ufffd\ufffd|\ufffd\ufffd\ufffd|\U0001f600|\ufffd\ufffd");
}
