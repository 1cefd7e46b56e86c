#include "base/text.h"
#include "config/yaml.h"

#include <criterion/criterion.h>
#include <string.h>

static struct arena arena;
static struct error error;

static void release(void)
{
    arena_release(&arena);
}

TestSuite(yaml, .fini = release);

static struct node parsed(const char *yaml)
{
    struct node root;
    cr_assert(node_parse(&arena, "f", 1, yaml, strlen(yaml), &root, &error), "%s", error.text);
    return root;
}

static void expect_error(const char *yaml, const char *want)
{
    struct node root;
    cr_assert_not(node_parse(&arena, "f", 1, yaml, strlen(yaml), &root, &error), "%s", want);
    cr_expect_not_null(strstr(error.text, want), "\"%s\" lacks \"%s\"", error.text, want);
}

Test(yaml, keeps_keys_kinds_and_lines)
{
    static const char yaml[] = "a: one\nb:\n  - x\n  - y\nc: {d: ''}\ne:\nf: null\n";
    struct node root;
    cr_assert(node_parse(&arena, "f", 10, yaml, strlen(yaml), &root, &error));
    cr_assert_eq(root.children.count, 5);
    const struct node *top = root.children.items;
    cr_expect_str_eq(top[0].key, "a");
    cr_expect_str_eq(top[0].text, "one");
    cr_expect_eq(top[1].kind, NODE_LIST);
    cr_expect_eq(top[1].line, 11);
    cr_expect_eq(top[1].children.items[1].line, 13);
    cr_expect_eq(top[2].children.items[0].kind, NODE_SCALAR);
    cr_expect_eq(top[3].kind, NODE_EMPTY);
    cr_expect_eq(top[4].kind, NODE_EMPTY);
}

Test(yaml, passes_over_empty_documents)
{
    cr_expect_eq(parsed("").kind, NODE_EMPTY);
    cr_expect_eq(parsed("# a comment\n").kind, NODE_EMPTY);
    cr_expect_eq(parsed("---\n---\na: 1\n---\n").kind, NODE_MAP);
}

Test(yaml, reads_what_windows_saves)
{
    cr_expect_str_eq(parsed("\xEF\xBB\xBFk: v\r\nl: w\r\n").children.items[0].key, "k");
    cr_expect_str_eq(parsed("k: v\r\nl: w\r\n").children.items[0].text, "v");
    static const char utf16[] = "\xFF\xFEk\0:\0 \0v\0\r\0\n\0";
    struct node root;
    cr_assert(node_parse(&arena, "f", 1, utf16, sizeof utf16 - 1, &root, &error));
    cr_expect_str_eq(root.children.items[0].text, "v");
    static const char tabbed[] = "\xFF\xFEk\0:\0\n\0\t\0v\0";
    cr_assert_not(node_parse(&arena, "f", 1, tabbed, sizeof tabbed - 1, &root, &error));
    cr_expect(starts_with(error.text, "f:2: this line is indented with a tab"), "%s", error.text);
}

Test(yaml, a_sentence_may_have_dashes_and_curly_quotes)
{
    const char *sentence = "don\u2019t \u2013 use \u201Cx\u201D";
    cr_expect_str_eq(parsed(arena_printf(&arena, "k: %s", sentence)).children.items[0].text, sentence);
}

Test(yaml, an_alias_has_its_own_key_and_line)
{
    const struct node alias = parsed("a: &x [one]\nb: *x\n").children.items[1];
    cr_expect_str_eq(alias.key, "b");
    cr_expect_eq(alias.line, 2);
    cr_expect_str_eq(alias.children.items[0].text, "one");
}

Test(yaml, names_the_line_and_cause)
{
    static const char *const rows[][2] = {
        {"a:\n\tb: 1\n", "f:2: this line is indented with a tab"},
        {"a:\n  b: 1\n\tc: 2\n", "f:3: this line is indented with a tab"},
        {"a: 1\nb: 2\na: 3\n", "f:3: a is already set on line 1"},
        {"a: 1\n---\nb: 2\n", "f:3: a second document"},
        {"a: \"x\\0y\"\n", "f:1: a value cannot contain a NUL"},
        {"a: 1\nb: caf\xE9s\n", "f:2: invalid trailing UTF-8 octet; save the file as UTF-8"},
        {"a: [1, 2\nb: 3\n", "that starts on line 1"},
        {"a: b: c\n", "f:1: mapping values are not allowed"},
        {"a: [*.pem]\n", "f:1: put a value that starts with * or ! in quotes"},
        {"a:\n- !.env.test\n", "f:2: put a value that starts with * or ! in quotes"},
        {"a: &x [*x]\n", "f:1: *x names no anchor"},
        {"a: [x,\u00A0y]\n", "f:1: this has a no-break space"},
        {"a:\u00A0x\nb: y\n", "f:1: this has a no-break space"},
        {"a: [\u201C*.pem\u201D]\n", "f:1: this has curly quotes"},
        {"x: 1\na:\u00A0y\nb: 2\n", "f:2: this has a no-break space"},
        {"a:\n\u00A0\n  b: 2\n", "f:2: this has a no-break space"},
        {"a: [\u201E*.pem\u201C]\n", "f:1: this has curly quotes"},
        {"a: [x\u200B]\n", "f:1: this has an invisible character"},
        {"a:\n  \u2022 x\n", "f:2: this has a long dash or a bullet"},
        {"a:\n  - x\n  \u2013 y\n", "f:3: this has a long dash or a bullet"},
        {"a:\r  b: 1\r\tc: 2\r", "f:3: this line is indented with a tab"},
        {"\uFEFF```yaml\na: 1\n```\n", "f:1: remove the Markdown fence"},
        {"```yaml\na: 1\n```\n", "f:1: remove the Markdown fence"},
        {"[a]: 1\n", "f:1: a key must be text"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_error(rows[i][0], rows[i][1]);
}

Test(yaml, limits_depth_and_size_through_aliases_too)
{
    char brackets[100000] = "";
    memset(brackets, '[', sizeof brackets - 1);
    expect_error(brackets, "nested deeper than the limit");
    struct text chain = {.arena = &arena}, bomb = {.arena = &arena};
    text_add(&chain, "- &a x\n");
    text_add(&bomb, "- &a x\n");
    for (int i = 0; i < 50; i++) {
        text_add(&chain, "- &a [*a]\n");
        text_add(&bomb, "- &a [*a, *a, *a]\n");
    }
    expect_error(text_string(&chain), "nested deeper than the limit");
    expect_error(text_string(&bomb), "more than the limit of 20000 values");
}

Test(yaml, chooses_a_name_or_suggests_one)
{
    static const char *const names[] = {"read", "write", NULL};
    const struct node node = {.file = "f", .line = 3};
    size_t index = 0;
    cr_expect(node_choose(&node, "role", "WRITE", names, &index, &error));
    cr_expect_eq(index, 1);
    cr_expect_not(node_choose(&node, "role", "WIRTE", names, &index, &error));
    cr_expect_str_eq(error.text, "f:3: unknown role \"WIRTE\"; did you mean \"write\"?");
    cr_expect_not(node_choose(&node, "role", "zzzzz", names, &index, &error));
    cr_expect_str_eq(error.text, "f:3: unknown role \"zzzzz\"; use one of: read, write");
}

Test(yaml, takes_values_only_of_the_right_shape)
{
    const struct node *top = parsed("a: Yes\nb: [x, ~]\nc: {k: v}\nd:\n- k: v\ne: off\n").children.items;
    bool flag = false;
    const char *text;
    struct strings list = {0};
    cr_expect(node_bool(&top[0], &flag, &error) && flag);
    cr_expect(node_bool(&top[4], &flag, &error) && !flag);
    cr_expect(node_strings(&arena, &top[0], &list, &error) && node_strings(&arena, &top[1], &list, &error));
    cr_expect_str_eq(strings_join(&arena, &list, " "), "Yes x ~");
    cr_expect_not(node_bool(&top[1], &flag, &error));
    cr_expect_not(node_text(&top[1], &text, &error));
    cr_expect_not(node_expect_map(&top[1], &error));
    cr_expect_not(node_strings(&arena, &top[2], &list, &error));
    cr_expect_not(node_strings(&arena, &top[3], &list, &error));
    cr_expect(starts_with(error.text, "f:5: each item of d"), "%s", error.text);
}
