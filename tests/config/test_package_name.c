#include "config/package_name.h"

#include <criterion/criterion.h>

Test(package, patterns_take_the_registrys_spelling)
{
    static const char *const rows[][2] = {
        {"NPM:JSONStream", "npm:JSONStream"},
        {"pypi:Zope._Interface", "pypi:zope-interface"},
        {"cargo:Serde_*", "cargo:serde-*"},
        {"npm:@types/*", "npm:@types/*"},
        {"npm:@my*", "npm:@my*"},
        {"maven:org.a.*", "maven:org.a.*"},
        {"maven:org.a:*", "maven:org.a:*"},
        {"go:*", "go:*"},
        {"react", "none"},
        {"*", "none"},
        {"", "none"},
        {"npm:", "none"},
        {"npm:a@1", "none"},
        {"npm:a@*", "none"},
        {"npm:*-a", "none"},
        {"npm:../a", "none"},
        {"maven:a", "none"},
        {"apt:a", "none"},
    };
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *pattern = package_pattern(&arena, rows[i][0]);
        cr_expect_str_eq(pattern ? pattern : "none", rows[i][1], "%s gives %s", rows[i][0], pattern);
    }
}

Test(package, a_list_covers_whole_names_of_one_ecosystem)
{
    static const struct {
        const char *package;
        bool listed;
    } rows[] = {
        {"npm:react@18", true}, {"npm:react-dom", false},  {"npm:reac", false},
        {"pypi:react", false},  {"npm:@types/node", true}, {"npm:@typesx/node", false},
        {"pypi:A.B", true},     {"go:a.io/b/cmd", true},   {"go:a.io/bc", false},
    };
    ARENA_SCOPED(arena);
    const struct strings list = strings_split(&arena, "npm:react npm:@types/* pypi:a-b go:a.io/b", " ");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct package package;
        struct error error;
        cr_assert(package_parse(&arena, rows[i].package, &package, &error));
        cr_expect_eq(package_is_listed(&list, &package), rows[i].listed, "%s", rows[i].package);
    }
}
