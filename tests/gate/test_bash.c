/* Whatever the parser accepts means what it means to bash, and the same holds for the fuzzer's model of bash.
 * SAFESH_TEST_LINES sets how many lines are compared, and SAFESH_TEST_SEED which. */
#include "base/quote.h"
#include "fuzz/bash_model.h"
#include "tests/gate/expansion.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PICK(array) ((array)[roll(COUNT_OF(array))])

enum { BATCH = 500 };

/* No piece names a program or can redirect into a file, so a line that is wrongly accepted does no harm. */
static const char *const SYNTAX[] = {"a",    "b",    "1",  "2", "é",  "_",  "a=",   "a+=", "=",  ":",  "~",
                                     "~",    "~/",   "/",  ".", "..", ",",  "{",    "}",   "{",  "}",  "{}",
                                     "{1..", "{a..", "@",  "$", "$",  "#",  "!",    "%",   "^",  "+",  "-",
                                     "*",    "?",    "[",  "]", "\\", "\\", "\\\\", "'",   "\"", "''", "\"\"",
                                     "$'",   " ",    "\t", ";", "&",  "|",  "(",    ")",   "`"};
static const char *const ESCAPES[] = {"\\n",  "\\t", "\\e",  "\\E",   "\\a",  "\\'",     "\\\"",       "\\?",
                                      "\\\\", "\\x", "\\x4", "\\xe9", "\\u",  "\\u00e9", "\\U0001F60", "\\1",
                                      "\\17", "\\0", "\\8",  "\\c",   "\\cA", "\\c?",    "\\z",        "7",
                                      "f",    "é",   "{",    "*",     "~",    "\"",      " "};
static const char *const GLOBS[] = {
    "*",    "*",    "*",           "**", "**/", "**/", "/",  "/",   "/",   "*/",      "?",    "??",   "a",
    "a/",   "b",    "b/",          ".",  "./",  "../", ".c", "~/",  "é",   "[ab]",    "[!a]", "[^b]", "[a-c]",
    "[]a]", "[a-]", "[[:digit:]]", "[",  "]",   "-",   "!",  "'*'", "\\[", "\"a b\"", "link/"};
static const char *const REDIRECTIONS[] = {" </dev/null ",   " 2>/dev/null ", " 2>&1 ",
                                           " 2>>/dev/null ", " <<<",          " <<< "};
static const char *const FILES[] = {"a/a/a/b.c", "a/b/a.c", "a/b.c", "a/.b/a.c",     "a/é",         "a.c",
                                    "a b/a",     "ab",      "b/a/b", "b/1",          "B",           "é.c",
                                    ".a",        ".b/a",    "*",     "[ab]",         "[",           "]",
                                    "-",         "!a",      "a=b",   "h[o]me */a.c", "h[o]me */b/a"};

/* Prints the arguments, $V and standard input. */
static const char PRELUDE[] =
    "shopt -s globstar; PATH=/nonexistent; LC_ALL=C.UTF-8\n"
    "p() { local LC_ALL=C; IFS= read -rd '' input; printf '%s\\0' \"$@\" \"$V\" \"$input\"; }\n";

static unsigned long wanted_lines = 2000;
static unsigned short seed[3] = {1};

static void open_tree(void)
{
    const char *lines = getenv("SAFESH_TEST_LINES"), *chosen = getenv("SAFESH_TEST_SEED");
    wanted_lines = lines ? strtoul(lines, NULL, 10) : wanted_lines;
    seed[1] = chosen ? (unsigned short)strtoul(chosen, NULL, 10) : 0;
    fixture_open();
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        fixture_write(format("tree/%s", FILES[i]), "");
    cr_assert_eq(chdir("tree"), 0);
}

TestSuite(bash, .init = open_tree, .fini = fixture_close);

static size_t roll(size_t sides)
{
    return (size_t)nrand48(seed) / 16 % sides;
}

static void add_word(struct text *line)
{
    const size_t style = roll(8);
    for (size_t parts = 1 + roll(6); parts; parts--) {
        if (style < 3) {
            text_add(line, PICK(GLOBS));
        } else if (style == 3) {
            const char *first = PICK(ESCAPES), *second = PICK(ESCAPES);
            text_printf(line, "$'%s%s'", first, second);
        } else if (roll(6) == 0) {
            const char quote = "'\""[roll(2)], *first = PICK(SYNTAX), *second = PICK(SYNTAX);
            text_printf(line, "%c%s%s%c", quote, first, second, quote);
        } else {
            text_add(line, PICK(SYNTAX));
        }
    }
}

static const char *generate(struct arena *arena)
{
    struct text line = {.arena = arena};
    if (roll(5) == 0) {
        text_add(&line, "V=");
        add_word(&line);
    }
    text_add(&line, " p");
    for (size_t words = 1 + roll(3); words; words--) {
        text_add(&line, roll(8) ? " " : PICK(REDIRECTIONS));
        add_word(&line);
    }
    return text_string(&line);
}

/* Whether the line lets `p` print, and avoids the differences that docs/reference/grammar.md names. */
static bool is_comparable(const struct command *command, bool links)
{
    VEC_EACH (word, &command->words)
        if (word->pattern && (strstr(word->pattern, "**//") || strstr(word->pattern, "//**") ||
                              (links && strstr(word->pattern, "/**"))))
            return false;
    VEC_EACH (redirection, &command->redirections)
        if (redirection->fd == 1)
            return false;
    return equals(command->words.items[0].text, "p");
}

static void add_field(struct text *fields, const char *field)
{
    text_printf(fields, "<%s>", quote_word(fields->arena, field));
}

/* What `p` should print, or NULL if the line is not one to compare. */
static const char *predict(struct check_context context, const char *line, bool links)
{
    struct command command;
    struct syntax_refusal refusal;
    if (!parse_command(context.arena, line, strlen(line), &command, &refusal) ||
        !is_comparable(&command, links))
        return NULL;
    const struct args args = expansion_args(&context, &command);
    struct text fields = {.arena = context.arena};
    const char *value = "", *input = "";
    for (size_t i = 1; i < args.count; i++)
        add_field(&fields, args.items[i].text);
    VEC_EACH (assignment, &command.assignments)
        if (equals(assignment->name, "V"))
            value = expand_tildes(&context, &assignment->value).text;
    VEC_EACH (redirection, &command.redirections)
        if (redirection->fd == 0)
            input = redirection->kind == REDIRECT_READ
                        ? ""
                        : format("%s\n", expand_tildes(&context, &redirection->word).text);
    add_field(&fields, value);
    add_field(&fields, input);
    return context.finding.decision == DECISION_ALLOW ? text_string(&fields) : NULL;
}

/* The same from the model, which lists no folder. So bash may glob only where the model says it will not. */
static const char *predict_by_model(struct arena *arena, const char *home, const char **line)
{
    struct bash_command command;
    if (!bash_read(arena, *line, home, &command) || !equals(command.words.items[0].text, "p"))
        return NULL;
    struct text fields = {.arena = arena};
    const char *value = "", *input = "";
    bool globs = false;
    for (size_t i = 1; i < command.words.count; i++) {
        add_field(&fields, command.words.items[i].text);
        globs |= command.words.items[i].pattern != NULL;
    }
    VEC_EACH (assignment, &command.assignments)
        if (starts_with(assignment->text, "V="))
            value = assignment->text + strlen("V=");
    VEC_EACH (redirection, &command.redirections) {
        if (redirection->fd != 0 && redirection->fd != 2)
            return NULL;
        if (redirection->fd == 0)
            input = equals(redirection->sign, "<") ? "" : format("%s\n", redirection->target.text);
    }
    add_field(&fields, value);
    add_field(&fields, input);
    *line = format("shopt -s nullglob; set %cf; %s", globs ? '-' : '+', *line);
    return text_string(&fields);
}

enum subject { PARSER, PARSER_AMONG_LINKS, MODEL };

static void compare_batch(enum subject subject)
{
    ARENA_SCOPED(arena);
    const char *tree = format("%s/tree", fixture.workspace), *home = format("%s/h[o]me *", tree);
    const struct check_context context = expansion_context(&arena, tree, home, PROFILE_STANDARD);
    struct text script = {.arena = &arena};
    const char *lines[BATCH], *predictions[BATCH];
    text_printf(&script, "%sHOME=%s\n", PRELUDE, quote_word(&arena, home));
    for (size_t i = 0; i < BATCH; i++) {
        do {
            lines[i] = generate(&arena);
            predictions[i] = subject == MODEL ? predict_by_model(&arena, home, &lines[i])
                                              : predict(context, lines[i], subject == PARSER_AMONG_LINKS);
        } while (!predictions[i]);
        text_printf(&script, "eval %s; printf 'END\\0'\n", quote_word(&arena, lines[i]));
    }
    const char *path = format("%s/script", fixture.root);
    fixture_write(path, text_string(&script));
    const struct result result = HOST("bash", path);
    const char *at = result.out, *end = at + result.out_length;
    for (size_t i = 0; i < BATCH; i++, at += sizeof "END") {
        struct text fields = {.arena = &arena};
        for (; at < end && !equals(at, "END"); at += strlen(at) + 1)
            add_field(&fields, at);
        cr_assert(at < end, "bash stopped at %s: %s", lines[i], result.err);
        if (!equals(text_string(&fields), predictions[i]))
            cr_expect_fail("%s\n  bash:   %s\n  safesh: %s", lines[i], text_string(&fields), predictions[i]);
    }
}

Test(bash, agrees_on_every_accepted_line)
{
    for (unsigned long done = 0; done < wanted_lines / 2; done += BATCH)
        compare_batch(PARSER);
    cr_assert(symlink("a", "link") == 0 && symlink("nowhere", "b/broken") == 0);
    for (unsigned long done = 0; done < wanted_lines / 2; done += BATCH)
        compare_batch(PARSER_AMONG_LINKS);
}

Test(bash, agrees_with_the_model_that_the_fuzzer_uses)
{
    for (unsigned long done = 0; done < wanted_lines; done += BATCH)
        compare_batch(MODEL);
}
