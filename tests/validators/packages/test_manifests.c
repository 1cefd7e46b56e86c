#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(manifests, .init = fixture_open, .fini = fixture_close);

/* Each text has one %s, for more entries. */
static const struct {
    const char *file, *command, *text, *added, *label, *source;
} formats[] = {
    {"package.json", "npm install", "{\"dependencies\": {\"old\": \"1\", \"near\": \"file:src\"%s}}",
     ", \"alias\": \"npm:fresh@^2\"", "npm:fresh", ", \"x\": \"github:o/r\""},
    {"requirements.txt", "pip install -r requirements.txt", "\xef\xbb\xbfold==1 # why\r\n%s\r\n",
     "Fresh_One[x]>=2; python_version > '3'", "pypi:fresh-one", "--index-url https://example.invalid/simple"},
    {"pyproject.toml", "uv sync", "[project]\nname = 'p'\ndependencies = ['old', %s]\n", "'fresh~=2.0'",
     "pypi:fresh", "'x @ https://example.invalid/x.whl'"},
    {"Cargo.toml", "cargo build", "[dependencies]\nold = '1'\nnear = {path = 'src'}\n%s\n",
     "[target.'cfg(unix)'.dev-dependencies]\nalias = {package = 'fresh', version = '2'}", "cargo:fresh",
     "x = {git = 'https://example.invalid/x'}"},
    {"go.mod", "go build ./...", "module m\nrequire (\n\texample.com/old v1.0.0\n%s\n)\n",
     "\texample.com/below v1.0.0 // indirect\n\texample.com/fresh v1.2.0", "go:example.com/fresh", NULL},
    {"Gemfile", "bundle install", "source 'https://rubygems.org'\ngem 'old'\n%s\n", "gem \"fresh\", '~> 2'",
     "rubygems:fresh", "gem 'x', git: 'https://example.invalid/x'"},
    {"pom.xml", "mvn test", "<project><dependencies>%s</dependencies></project>",
     "<dependency><groupId>g</groupId><artifactId>fresh</artifactId></dependency>", "maven:g:fresh", NULL},
    {"build.gradle.kts", "gradle test", "dependencies {\n  implementation(\"g:old:1\")\n%s\n}\n",
     "  testImplementation(\"g:newer:2\")", "maven:g:newer", NULL},
};

static void write_manifest(size_t i, const char *entries)
{
    const char *text = formats[i].text, *gap = strstr(text, "%s");
    fixture_write(formats[i].file, format("%.*s%s%s", (int)(gap - text), text, entries, gap + 2));
}

static void expect_verdict(const char *command, const char *code, const char *mention)
{
    const char *verdict = SAFESH("check", "--json", "-c", command).out;
    cr_expect(strstr(verdict, code) && strstr(verdict, mention) && !strstr(verdict, "old"), "%s: %s", command,
              verdict);
}

Test(manifests, only_what_was_added_since_the_first_run_counts)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        write_manifest(i, "");
    must_run("true");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        expect_verdict(formats[i].command, "rule.allowed", "");
        write_manifest(i, formats[i].added);
        expect_verdict(formats[i].command, "package.unreviewed", formats[i].label);
        if (formats[i].source) {
            write_manifest(i, formats[i].source);
            expect_verdict(formats[i].command, "package.source", formats[i].file);
        }
        write_manifest(i, "");
    }
    cr_expect_eq(SAFESH("check", "-c", "npm install old@2").status, 0);
}

Test(manifests, includes_and_members_are_followed)
{
    fixture_write("requirements.txt", "-r more/base.txt\n");
    fixture_write("package.json", "{\"workspaces\": [\"parts/*\"]}");
    must_run("true");
    fixture_write("more/base.txt", "-r ../requirements.txt\nfresh\n");
    expect_verdict("pip install -r requirements.txt", "package.unreviewed", "pypi:fresh");
    fixture_write("parts/a/package.json", "{\"name\": \"a\"}");
    fixture_write("parts/b/package.json", "{\"dependencies\": {\"a\": \"*\"}}");
    expect_verdict("npm install", "rule.allowed", "");
    fixture_write("parts/a/package.json", "{\"name\": \"a\", \"devDependencies\": {\"fresh\": \"*\"}}");
    expect_verdict("npm install", "package.unreviewed", "npm:fresh");
}

Test(manifests, setuptools_files_count_however_the_project_is_named)
{
    static const char *const commands[] = {
        "pip install -e .", "pip install '.[test]'", "pip install -r dev.txt", "uv pip install .", "tox",
        "python3 -m build"};
    fixture_write("dev.txt", "-e .\n");
    fixture_write("setup.py", "setup(install_requires=['old'] + read('requirements.txt'))\n");
    must_run("true");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        expect_verdict(commands[i], "rule.allowed", "");
    fixture_write("setup.cfg", "[options]\ninstall_requires = fresh\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        expect_verdict(commands[i], "package.unreviewed", "pypi:fresh");
    fixture_write("setup.cfg", "");
    fixture_write("requirements.txt", "listed\n");
    expect_verdict("pip install .", "package.unreviewed", "pypi:listed");
    fixture_write("setup.py", "setup(install_requires=read('requirements', 'base.txt'))\n");
    fixture_write("requirements/base.txt", "below\n");
    expect_verdict("pip install .", "package.unreviewed", "pypi:below");
    expect_verdict("pip-sync", "package.unreviewed", "pypi:listed");
    fixture_write("pyproject.toml", "[project]\ndependencies = ['above']\n");
    fixture_write("src/setup.py", "");
    expect_verdict("env -C src uv sync", "package.unreviewed", "pypi:above");
}

Test(manifests, tox_and_nox_have_their_own)
{
    must_run("true");
    fixture_write("tox.ini", "[testenv]\ndeps = -r{toxinidir}/dev.txt\n");
    fixture_write("noxfile.py", "session.install('-r', 'dev.txt')\n");
    fixture_write("dev.txt", "fresh\n");
    expect_verdict("tox run -e lint", "package.unreviewed", "pypi:fresh");
    expect_verdict("python3 -m nox", "package.unreviewed", "pypi:fresh");
    expect_verdict("pip install .", "rule.allowed", "");
}

Test(manifests, an_installer_in_a_recipe_counts_as_if_it_were_typed)
{
    static const char *const rows[][2] = {
        {"make", "cargo:fresh"},     {"make web", "npm:fresh"},     {"make below", "npm:fresh"},
        {"make venv", "pypi:fresh"}, {"just check", "cargo:fresh"}, {"make lint", NULL},
        {"make tools", NULL},        {"make loop", NULL},           {"just", NULL},
        {"task", "npm:fresh"},       {"task t", "cargo:fresh"},     {"task fmt", NULL}};
    fixture_write("Makefile",
                  "Q = @\r\nRUN ?= $(Q)cargo # why\r\nall: lint $(STAMP)\r\n$(STAMP): "
                  "out/$(ANY)\r\nout/$(ONE):\r\n\t$(RUN) build --release\r\n"
                  "web:\r\n\tcd web && \\\r\n\t  CI=1 npm ci >/dev/null\r\nbelow:\r\n\t$(MAKE) -C web\r\n"
                  "END = \\#\r\nvenv:\r\n\techo $(END)\r\n\t$(VENV)/bin/python -m pip install -r "
                  "\"$(CURDIR)/requirements.txt\"\r\n"
                  "lint:\r\n\tcargo fmt --check; echo npm install\r\n"
                  "tools:\r\n\tpip install build $(MORE); rm -rf /\r\nloop:\r\n\tjust\r\n");
    fixture_write("justfile", "tool := \"cargo\"\nloop:\n  make loop\ncheck:\n  {{ tool }} test\n");
    fixture_write("Taskfile.yml",
                  "vars: {TOOL: cargo}\ntasks:\n  fmt: cargo fmt\n  default: {deps: [fmt, web:deps]}\n"
                  "  web:deps: {dir: web, cmds: [npm ci]}\n  test: {aliases: [t], cmds: [{task: build}]}\n"
                  "  build:\n    - |\n      echo\n      {{.TOOL}} build\n");
    fixture_write("web/Makefile", "all:\n\tif true; then npm install; fi\n");
    must_run("true");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_verdict(rows[i][0], "rule.allowed", "");
    fixture_write("Cargo.toml", "[dependencies]\nfresh = '1'\n");
    fixture_write("web/package.json", "{\"dependencies\": {\"fresh\": \"1\"}}");
    fixture_write("requirements.txt", "fresh\n");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_verdict(rows[i][0], rows[i][1] ? "package.unreviewed" : "rule.allowed",
                       rows[i][1] ? rows[i][1] : "");
}

Test(manifests, one_that_cannot_be_read_asks_unless_it_always_was)
{
    fixture_write("Cargo.toml", "[broken");
    must_run("true");
    expect_verdict("cargo build", "rule.allowed", "");
    fixture_write("Cargo.toml", "[broken anew");
    expect_verdict("cargo build", "package.manifest", "Cargo.toml");
    fixture_write("package.json", "{\"dependencies\":");
    expect_verdict("npm install", "package.manifest", "package.json");
    cr_assert(unlink("package.json") == 0 && mkfifo("package.json", 0600) == 0);
    expect_verdict("npm install", "package.manifest", "regular file");
    cr_assert(unlink("package.json") == 0 && symlink("out/keep.jpg", "package.json") == 0);
    expect_verdict("npm install", "package.manifest", "outside");
}

Test(manifests, reading_toml_needs_no_python)
{
    fixture_write("Cargo.toml", "[package]\nversion = '0.1.0'\n[dependencies]\nold = '1'\n");
    must_run("true");
    fixture_write("Cargo.toml", "[package]\nversion = '0.2.0'\n[dependencies]\nold = '1'\n");
    const struct result result = HOST("bwrap", "--dev-bind", "/", "/", "--ro-bind", "/dev/null",
                                      realpath("/usr/bin/python3", (char[PATH_MAX]){0}), "--setenv", "PATH",
                                      "/usr/bin", fixture.program, "check", "--json", "-c", "cargo build");
    cr_expect(strstr(result.out, "rule.allowed"), "%s%s", result.out, result.err);
}
