/* The man pages, the completions and the Debian changelog keep up with the program. */
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(manuals, .init = fixture_open, .fini = fixture_close);

static const char *source(const char *path)
{
    return format("%s/%s", fixture.source, path);
}

/* The lines that `sed -nE script` prints of the file. */
static struct strings extract(const char *script, const char *file, size_t at_least)
{
    struct strings lines = {0};
    char *text = arena_printf(&fixture.arena, "%s", HOST("sed", "-nE", script, file).out), *rest;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        strings_add(&fixture.arena, &lines, line);
    cr_assert_geq(lines.count, at_least, "`%s` finds too little in %s", script, file);
    return lines;
}

static void expect_all(struct strings wanted, struct strings found, const char *where)
{
    for (size_t i = 0; i < wanted.count; i++)
        cr_expect(strings_contain(&found, wanted.items[i]), "%s lacks %s", where, wanted.items[i]);
}

static struct strings subcommands(void)
{
    fixture_write("help", SAFESH("--help").out);
    return extract("s/^  safesh ([a-z]+).*/\\1/p", "help", 10);
}

static struct strings options(void)
{
    fixture_write("help", SAFESH("--help").out);
    return extract("s/^  (-[a-z-]+).*/\\1/p", "help", 20);
}

/* The first word of each tagged paragraph. */
static struct strings entries(const char *page)
{
    return extract("/^\\.TP/ { n; s/^(\\.B |\\\\fB)//; s/\\\\-/-/g; s/ .*//; p }", source(page), 20);
}

/* What bash offers for the last of `words`, one a line. */
static const char *complete(const char *words)
{
    const char *script = format(". \"$0\"; COMP_WORDS=(safesh %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
                                "_safesh; printf '%%s\\n' \"${COMPREPLY[@]}\"",
                                words);
    const struct result result = HOST("bash", "-c", script, source("packaging/safesh.bash"));
    cr_expect_str_empty(result.err);
    return result.out;
}

Test(manuals, the_man_page_has_every_subcommand_and_option)
{
    const struct strings found = entries("packaging/safesh.1");
    expect_all(subcommands(), found, "safesh.1");
    expect_all(options(), found, "safesh.1");
}

/* A key has an entry of its own, or is named in the text. */
Test(manuals, the_page_made_from_the_manual_has_every_configuration_key)
{
    const struct strings keys =
        extract("s/^ *\\{\"([a-z_]*)[a-z_.]*\", \"([a-z_]+)\",.*/\\2/p", source("config/keys.c"), 50);
    const char *page = HOST("awk", "-f", source("tools/man-page.awk"), source("docs/configuration.md")).out;
    cr_expect_not_null(strstr(page, "\n.TP\n\\fBlimits.timeout\\fR\n"));
    VEC_EACH (key, &keys)
        cr_expect(strstr(page, format("\\fB%s\\fR", *key)) || strstr(page, format(".%s\\fR", *key)),
                  "docs/configuration.md lacks %s", *key);
}

Test(manuals, zsh_has_every_subcommand_and_option)
{
    const char *file = source("packaging/safesh.zsh");
    expect_all(subcommands(), extract("s/^    '([a-z]+):.*/\\1/p", file, 10), "safesh.zsh");
    fixture_write("specs", HOST("grep", "-oE", "-e", "-[a-z-]+[=+]?\\[", file).out);
    expect_all(options(), extract("s/[=+]?\\[//p", "specs", 20), "safesh.zsh");
}

Test(manuals, bash_offers_every_subcommand_and_option)
{
    const struct strings names = subcommands();
    fixture_write("offered", complete("''"));
    expect_all(names, extract("p", "offered", 10), "safesh.bash");
    const char *offered = "";
    for (size_t i = 0; i < names.count; i++)
        offered = format("%s%s", offered, complete(format("%s -", names.items[i])));
    fixture_write("offered", offered);
    expect_all(options(), extract("p", "offered", 20), "safesh.bash");
}

Test(manuals, bash_completes_by_context)
{
    static const char *const rows[][2] = {
        {"--workspace log un", "undo\n"},
        {"--profile = st", "standard\nstrict\n"},
        {"--profile = strict init cod", "codex\n"},
        {"undo --d", "--dry-run\n"},
        {"show --d", "--diff\n"},
        {"--cwd my", "my docs\n"},
        {"vet np", "npm:\n"},
        {"-c ''", "\n"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        cr_expect_str_eq(complete(rows[i][0]), rows[i][1], "after %s", rows[i][0]);
}

Test(manuals, the_debian_package_has_the_version_of_the_program)
{
    const struct strings version = extract("1s/ \\((.*)\\).*/ \\1/p", source("debian/changelog"), 1);
    cr_expect_str_eq(SAFESH("--version").out, format("%s\n", version.items[0]));
}
