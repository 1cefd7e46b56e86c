#include "base/text.h"
#include "exec/host/decode.h"
#include "validators/packages/lock_read.h"

#include <criterion/criterion.h>

/* `!` marks a direct dependency. */
Test(lock_read, finds_the_versions_of_one_name_in_each_format)
{
    static const struct {
        const char *file, *package, *want, *text;
    } rows[] = {
        {"package-lock.json", "npm:@s/a", "1.0.0! 2.0.0 3.0.0!",
         "{\"packages\":{\"\":{\"name\":\"@s/a\",\"version\":\"9.0.0\"},"
         "\"node_modules/@s/a\":{\"version\":\"1.0.0\"},\"node_modules/a\":{\"version\":\"8.0.0\"},"
         "\"node_modules/b/node_modules/@s/a\":{\"version\":\"2.0.0\"},"
         "\"node_modules/alias\":{\"name\":\"@s/a\",\"version\":\"3.0.0\"}}}"},
        {"npm-shrinkwrap.json", "npm:a", "1.0.0!", "{\"dependencies\":{\"a\":{\"version\":\"1.0.0\"}}}"},
        {"package-lock.json", "npm:a", "", "{\"dependencies\":{\"a\":{\"version\":\"1 || 2\"}}}"},
        {"package-lock.json", "npm:a", "unreadable", "<<<<<<< HEAD"},
        {"pnpm-lock.yaml", "npm:@s/a", "1.0.0 2.0.0 2.0.0!",
         "lockfileVersion: 9\nimporters:\n  .:\n    dependencies:\n      '@s/a': {version: 2.0.0(b@3.0.0)}\n"
         "packages:\n  '@s/a@1.0.0':\n    x: y\n  /@s/a@2.0.0(b@3.0.0):\n  a@4.0.0:\n"
         "snapshots:\n  '@s/a@1.0.0(b@3.0.0)': {}\n"},
        {"yarn.lock", "npm:@s/a", "1.2.0",
         "# yarn lockfile v1\n\"@s/a@^1\", \"@s/a@^1.1\":\n  version \"1.2.0\"\n  dependencies:\n    version "
         "\"7.0.0\"\n\n"
         "a@^3:\n  version \"3.0.0\"\n"},
        {"yarn.lock", "npm:a", "1.2.0", "__metadata:\n  version: 8\n\n\"a@npm:^1\":\n  version: 1.2.0\n"},
        {"yarn.lock", "npm:a", "1.2.0",
         "__metadata:\n\"b@npm:a@^1\":\n  version: 1.2.0\n\"a@workspace:.\":\n  version: 0.0.0\n"},
        {"go.mod", "go:x.test/a/b/c", "v2.0.0",
         "module m\nrequire x.test/a v1.0.0\nrequire x.test/a/b v2.0.0 // indirect\n"},
        {"uv.lock", "pypi:a", "", "[[package]]\nname = 'a'\nversion = '1'\nsource = {editable = '.'}\n"},
        {"uv-plan", "pypi:a", "1.0", "Would install 2 packages\n - a==0.9\n + a==1.0\n + b @ file:///b\n"},
        {"uv-plan", "pypi:a", "unreadable", "Would install 2 packages\n"},
        {"pip-report.json", "pypi:a", "1.0",
         "{\"install\":[{\"metadata\":{\"name\":\"A\",\"version\":\"1.0\"}}]}"},
        {"pip-report.json", "pypi:a", "unreadable", "{\"install\":[{\"metadata\":{\"name\":\"a\"}}]}"},
        {"bun.lock", "npm:a", "1.0.0",
         "    \"a\": \"^1\",\n    \"a\": [\"a@1.0.0\", \"\", {}],\n    \"b\": [\"b@2.0.0\", \"\", {}],\n"},
        {"Cargo.lock", "cargo:a", "1.0.0 2.0.0 2.0.0!",
         "package = [{name='a',version='1.0.0',source='registry+x'}, "
         "{name='a',version='2.0.0',source='registry+x'},"
         "{name='a',version='3.0.0',dependencies=['a 2.0.0','b']}]"},
        {"poetry.lock", "pypi:a-b", "1.0",
         "[[package]]\nname = \"A_b\"\nversion = \"1.0\"\n[package.dependencies]\nversion = \"2\"\n"
         "[[package]]\nname = 'a-b'\nversion = '3'\nsource.type = 'directory'\n[[package]]\nname = "
         "'a-b'\nversion = '4'\npath = '.'\n"},
        {"Pipfile.lock", "pypi:a", "1.0",
         "{\"_meta\":{\"a\":6},\"develop\":{\"a\":{\"version\":\"==1.0\"}}}"},
        {"Gemfile.lock", "rubygems:a", "1.0",
         "GEM\n  specs:\n    a (1.0-x86_64-linux)\n    b (2.0)\n      a (3)\nPATH\n    a (5)\nDEPENDENCIES\n "
         " a (4)\n"},
    };
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct lock_format *format = lock_format_named(rows[i].file);
        struct package package;
        struct error error;
        cr_assert(package_parse(&arena, rows[i].package, &package, &error));
        const char *text = rows[i].text;
        if (format->decoded)
            text = decode_documents(&arena, NULL, &(struct strings){&text, .count = 1}).items[0];
        struct lock lock;
        const bool parsed = lock_parse(&arena, format, text, &lock);
        const struct lock found = lock_find(&lock, package.name);
        struct strings versions = {0};
        VEC_EACH (entry, &found)
            strings_add(&arena, &versions,
                        arena_printf(&arena, "%s%s", entry->version, entry->direct ? "!" : ""));
        if (!parsed)
            strings_add(&arena, &versions, "unreadable");
        const char *got = strings_join(&arena, &versions, " ");
        cr_expect(equals(got, rows[i].want), "%s: got `%s`, not `%s`", rows[i].file, got, rows[i].want);
    }
}
