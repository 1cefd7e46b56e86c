/* Tries the manual's examples. docs/internals/testing.md has the conventions. */
#include "base/folder.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "config/yaml.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

TestSuite(examples, .init = fixture_open, .fini = fixture_close);

#define TUTORIAL "getting-started.md"

struct line {
    const char *page, *section;
    const char *fence; /* What follows the backticks that opened its block. NULL outside of one. */
    size_t block;      /* Tells one block from the next. */
    const char *text;
};

struct manual {
    VEC(struct line) lines;
    size_t blocks;
};

static void add_page(struct manual *manual, const char *path)
{
    struct line line = {.page = path_name(path), .section = ""};
    char *rest = arena_string(&fixture.arena, fixture_read(path));
    while ((line.text = strsep(&rest, "\n"))) {
        if (starts_with(line.text, "```")) {
            line.fence = line.fence ? NULL : line.text + strlen("```");
            line.block = ++manual->blocks;
            continue;
        }
        if (!line.fence && starts_with(line.text, "## "))
            line.section = line.text + strlen("## ");
        VEC_PUSH(&fixture.arena, &manual->lines, line);
    }
}

static struct manual read_manual(void)
{
    struct manual manual = {0};
    add_page(&manual, format("%s/README.md", fixture.source));
    struct strings pages = folder_matches(&fixture.arena, fixture.source, "docs/*.md");
    const struct strings deeper = folder_matches(&fixture.arena, fixture.source, "docs/*/*.md");
    strings_extend(&fixture.arena, &pages, &deeper);
    VEC_EACH (page, &pages)
        add_page(&manual, *page);
    return manual;
}

static void try_blocks(const char *fence, void (*try)(const char *page, const char *text))
{
    const struct manual manual = read_manual();
    struct text text = {.arena = &fixture.arena};
    size_t tried = 0;
    VEC_EACH (line, &manual.lines) {
        if (!line->fence || !equals(line->fence, fence) || equals(line->page, TUTORIAL))
            continue;
        text_printf(&text, "%s\n", line->text);
        if (line[1].block == line->block)
            continue;
        try(line->page, text_string(&text));
        text = (struct text){.arena = &fixture.arena};
        tried++;
    }
    cr_expect_gt(tried, 0, "the manual has no %s block", fence);
}

/* Each session has a copy of the fixture as its /home/me/app. A `cat` makes the file that it shows. */
static const char session_script[] =
    "HOME=$(mktemp -d \"$HOME/../session-XXXXXX\") && HOME=$(cd && pwd -P) && cp -a . ~/app && cd ~/app || "
    "exit\n"
    "rm notes/*; touch notes/plan.md notes/todo.md\n"
    "shown() { mkdir -p \"$(dirname \"$1\")\"; tee \"$1\"; }\n"
    "eval \"$1\" 2>&1 | sed \"s|$HOME|/home/me|g; s|/tmp/p[0-9a-f]\\{8\\}|/tmp/p5c1e09af|g\"\n";

/* Adds the commands of a console block, each after one that prints its prompt line. */
static void add_session(struct text *commands, const char *text)
{
    const struct strings lines = strings_split(&fixture.arena, text, "\n");
    bool in_file = false;
    VEC_EACH (line, &lines) {
        if (!starts_with(*line, "$ ")) {
            text_add(commands, in_file ? format("%s\n", *line) : "");
            continue;
        }
        text_printf(commands, "%scat <<'END'\n%s\nEND\n", in_file ? "END\n" : "", *line);
        in_file = starts_with(*line, "$ cat ");
        if (in_file)
            text_printf(commands, "shown %s <<'END'\n", *line + strlen("$ cat "));
        else
            text_printf(commands, "%s\n", *line + strlen("$ "));
    }
}

static void expect_session(const char *page, const struct text *commands, const char *shown)
{
    const struct result result =
        HOST("bash", "-c", session_script, fixture.program, text_string(commands), fixture.source);
    cr_expect(equals(result.out, shown), "%s shows\n%sand safesh gives\n%s%s", page, shown, result.out,
              result.err);
}

static void try_session(const char *page, const char *text)
{
    struct text commands = {.arena = &fixture.arena};
    text_add(&commands, "PATH=${0%/*}:$PATH\n");
    add_session(&commands, text);
    expect_session(page, &commands, text);
}

/* The programs are built already, so only the installation is left for make. */
Test(examples, getting_started_works_from_top_to_bottom)
{
    struct text commands = {.arena = &fixture.arena}, shown = {.arena = &fixture.arena};
    text_add(&commands, "PATH=~/.local/bin:$PATH source=$2\n"
                        "tools/make() { test -x \"$source/tools/make\"; }\n"
                        "make() { command make -C \"$source\" --old-file=all BUILD=\"${0%/*}\" \"$@\"; }\n");
    const struct manual manual = read_manual();
    VEC_EACH (line, &manual.lines) {
        if (!line->fence || !equals(line->page, TUTORIAL))
            continue;
        if (equals(line->fence, "sh")) {
            text_printf(&commands, "{ %s\n} >~/said 2>&1 || { echo failed:; cat ~/said; }\n", line->text);
        } else if (equals(line->fence, "console")) {
            add_session(&commands, line->text);
            text_printf(&shown, "%s\n", line->text);
        }
    }
    cr_assert_gt(shown.length, 0);
    expect_session(TUTORIAL, &commands, text_string(&shown));
}

Test(examples, each_session_is_what_safesh_prints)
{
    const struct manual manual = read_manual();
    VEC_EACH (line, &manual.lines)
        if (starts_with(line->text, "$ "))
            cr_expect(line->fence && equals(line->fence, "console"), "%s: `%s` is in no console block",
                      line->page, line->text);
    try_blocks("console", try_session);
}

static void try_usage(const char *page, const char *text)
{
    const struct strings lines = strings_split(&fixture.arena, text, "\n");
    VEC_EACH (line, &lines) {
        if (!starts_with(*line, "safesh "))
            continue;
        const struct result result =
            HOST("sh", "-c", format("safesh() { \"$0\" \"$@\" --help; }; %s", *line), fixture.program);
        cr_expect_eq(result.status, 0, "%s: `%s`: %s", page, *line, result.err);
    }
}

Test(examples, each_call_in_a_script_has_real_options)
{
    try_blocks("sh", try_usage);
}

/* A part of a rule is given the keys that every rule needs. */
static struct result test_rule(const char *text)
{
    static const char key[] = "programs: [";
    const bool whole = starts_with(text, key);
    const char *name =
        whole ? format("%.*s", (int)strcspn(text + strlen(key), ",]"), text + strlen(key)) : "part";
    const char *rest = starts_with(text, "decision:") ? "examples: {allow: [part --help]}\n"
                                                      : "decision: allow\nexamples: {allow: [part]}\n";
    const char *file = format("%s/.config/safesh/rules.d/%s.yaml", fixture.home, name);
    fixture_write(file, format("%s%s", text, whole ? "" : rest));
    const struct result result = SAFESH("rules", "test", name);
    cr_assert_eq(unlink(file), 0);
    return result;
}

static struct result test_configuration(const char *text)
{
    const char *file = format("%s/example/config.yaml", fixture.root);
    fixture_write(file, text);
    return SAFESH("check", "--config", file, "-c", "ls");
}

static void try_yaml(const char *page, const char *text)
{
    const struct result result = equals(page, "rules.md") ? test_rule(text) : test_configuration(text);
    cr_expect_eq(result.status, 0, "%s:\n%s%s%s", page, text, result.out, result.err);
}

static void try_foreign_yaml(const char *page, const char *text)
{
    struct node root;
    struct error error;
    const bool parsed = node_parse(&fixture.arena, page, 1, text, strlen(text), &root, &error);
    cr_expect(parsed, "%s", error.text);
}

Test(examples, each_setting_loads_and_each_rule_passes)
{
    fixture_write("../datasets/a.csv", ""); /* A grant must exist. */
    try_blocks("yaml", try_yaml);
    try_blocks("yaml foreign", try_foreign_yaml);
}

/* A name with a colon is data, such as a package's. */
static void expect_real_fields(const char *page, const cJSON *value, const struct strings *literals)
{
    for (const cJSON *member = value->child; member; member = member->next) {
        if (member->string && !strchr(member->string, ':'))
            cr_expect(strings_contain(literals, member->string), "%s: safesh has no field %s", page,
                      member->string);
        expect_real_fields(page, member, literals);
    }
}

Test(examples, each_json_object_parses_and_has_real_fields)
{
    /* The names that are read from an object or added to one. */
    const char *names = "(json_\\w+|cJSON_\\w+)\\((\\w|[-> .&])+, \"\\K\\w+(?=\")";
    const struct strings literals = strings_split(
        &fixture.arena,
        HOST("env", "-C", fixture.source, "grep", "-rohP", names, "cli", "mcp", "run", "store").out, "\n");
    const struct manual manual = read_manual();
    size_t tried = 0;
    VEC_EACH (line, &manual.lines)
        for (const char *at = line->text; (at = strstr(at, "{\"")); at++, tried++) {
            cJSON *object = cJSON_Parse(at);
            cr_assert_not_null(object, "%s: this is not JSON: %s", line->page, at);
            expect_real_fields(line->page, object, &literals);
            cJSON_Delete(object);
        }
    cr_expect_gt(tried, 0);
}

static struct strings cells_of(const char *row)
{
    struct strings cells = {0};
    struct text cell = {.arena = &fixture.arena};
    for (const char *at = row + 1; *at; at++) {
        if (*at == '|') {
            strings_add(&fixture.arena, &cells, text_string(&cell));
            cell = (struct text){.arena = &fixture.arena};
            continue;
        }
        at += starts_with(at, "\\|");
        text_add_char(&cell, *at);
    }
    return cells;
}

static struct strings spans_of(const char *cell)
{
    struct strings spans = {0};
    const struct strings parts = strings_split(&fixture.arena, cell, "`");
    for (size_t i = 1; i < parts.count; i += 2)
        strings_add(&fixture.arena, &spans, parts.items[i]);
    return spans;
}

/* The examples are in the last cell. Where a cell has several codes, they pair off with them. */
static void judge_row(const struct line *line, const struct strings *heads)
{
    const struct strings cells = cells_of(line->text), commands = spans_of(cells.items[cells.count - 1]);
    VEC(struct verdict_row) rows = {0};
    for (size_t column = 0; column < cells.count; column++) {
        struct strings wanted = {0};
        if (equals(heads->items[column], " Decision "))
            wanted = strings_split(&fixture.arena, cells.items[column], " ");
        else if (equals(heads->items[column], " Code "))
            wanted = spans_of(cells.items[column]);
        for (size_t i = 0; wanted.count && i < commands.count; i++)
            VEC_PUSH(&fixture.arena, &rows,
                     (struct verdict_row){wanted.items[i % wanted.count], commands.items[i]});
    }
    cr_expect(rows.count || !commands.count, "%s: no verdict in %s", line->page, line->text);
    if (rows.count)
        expect_verdicts(equals(line->section, "strict") ? "strict" : NULL, rows.items, rows.count);
}

Test(examples, each_command_in_a_table_gets_its_verdict)
{
    fixture_write("vendor/lib/.git/HEAD", "ref: refs/heads/main\n");
    const struct manual manual = read_manual();
    struct strings heads = {0};
    size_t tried = 0;
    VEC_EACH (line, &manual.lines) {
        if (!starts_with(line->text, "|")) {
            heads = (struct strings){0};
        } else if (ends_with(line->text, "| Example |")) {
            heads = cells_of(line->text);
        } else if (heads.count && starts_with(line->text, "| ")) {
            judge_row(line, &heads);
            tried++;
        }
    }
    cr_expect_gt(tried, 0);
}
