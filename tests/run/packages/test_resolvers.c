/* Real resolvers, against the registries of publish.py. The tests of those that Debian lacks run only after
 * `make installers` and the slow ones after `make slow-installers`. */
#include "base/text.h"
#include "tests/run/packages/expect.h"
#include "tests/support/services.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PIP "python3 -m pip install --target deps "
#define GO "github.com/mock/"

static struct mock registry, services;
static const char *publish;

static const char *at_home(const char *name)
{
    return format("%s/%s", fixture.home, name);
}

static void configure(const char *more)
{
    fixture_configure(format("env: {pass: [RUSTC_BOOTSTRAP, CARGO_UNSTABLE_SPARSE_REGISTRY, "
                             "PDM_CHECK_UPDATE]}\nnetwork: {host_ports: [%u]}\npackages:\n  %s\n%s\n",
                             registry.port, services_urls(&services), more));
}

static void set_up(void)
{
    fixture_open();
    registry = mock_start();
    services = services_start();
    publish = format("python3 %s/tests/run/packages/publish.py %s %s", fixture.source, registry.folder,
                     registry.url);
    cr_assert_eq(HOST("sh", "-c", publish).status, 0);
    configure("");
    const char *const variables[][2] = {
        {"PIP_INDEX_URL", format("%s/simple/", registry.url)},
        {"UV_DEFAULT_INDEX", format("%s/simple/", registry.url)},
        {"GOPROXY", format("%s/go", registry.url)},
        {"GOSUMDB", "off"},
        {"CARGO_HOME", at_home("cargo")},
        {"RUSTC_BOOTSTRAP", "1"},
        {"CARGO_UNSTABLE_SPARSE_REGISTRY", "true"},
        {"PDM_CHECK_UPDATE", "false"},
    };
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        setenv(variables[i][0], variables[i][1], true);
    fixture_write(at_home(".npmrc"), format("registry=%s/npm/\n", registry.url));
    fixture_write(
        at_home("cargo/config.toml"),
        format("[source.crates-io]\nreplace-with = 'ours'\n[source.ours]\nregistry = 'sparse+%s/cargo/'\n",
               registry.url));
    fixture_write("package.json", "{\"name\":\"app\"}\n");
    fixture_write("pyproject.toml",
                  "[project]\nname = 'app'\nversion = '1'\nrequires-python = '>=3.9'\ndependencies = []\n");
    fixture_write("Cargo.toml", "[package]\nname = \"app\"\nversion = \"0.1.0\"\n[dependencies]\n");
    fixture_write("src/lib.rs", "");
    fixture_write("go.mod", "module app.test/app\n\ngo 1.17\n");
}

TestSuite(resolvers, .init = set_up, .fini = fixture_close);

static void need(const char *installer)
{
    const char *folder = format("%s/build/installers/%s/bin", fixture.source, installer);
    if (!fixture_exists(folder))
        cr_skip_test("run `make installers slow-installers` for %s", installer);
    setenv("PATH", format("%s:%s", folder, getenv("PATH")), true);
}

static void list(const char *prefix)
{
    const char *v = starts_with(prefix, "go:") ? "v" : "", *first = format("%s1.0.0", v),
               *second = format("%s1.1.0", v);
    SERVICES_LIST(&services, format("%sleader", prefix),
                  .releases =
                      RELEASES({.version = first}, {.version = second}, {.version = *v ? NULL : "2.0.0"}));
    SERVICES_LIST(&services, format("%scarrier", prefix));
    SERVICES_LIST(&services, format("%shijacked", prefix),
                  .releases = RELEASES({first, .advisories = ADVISORIES({.id = "MAL-1"})}));
}

static void expect_no_code_ran(void)
{
    cr_expect_null(strstr(must_run("ls /tmp"), "ran-"));
}

static void expect_reviewed(const char *package, const char *version)
{
    expect_in(SAFESH("log", "--json").out,
              format("\"packages\":[{\"package\":\"%s\",\"version\":\"%s\",\"decision\":\"allow\"", package,
                     version));
}

/* The command must leave `files` as it does without safesh, though the packages in `moving` get newer
 * releases while the reviewer thinks. */
static void expect_same_files(const char *command, const char *files, const char *moving)
{
    const char *show = format("cat %s", files);
    const struct result plain =
        HOST("sh", "-c",
             format("mkdir -p %1$s && cp -R . %1$s && cd %1$s && GOFLAGS=-modcacherw %2$s >&2 && %3$s",
                    at_home("twin/project"), command, show));
    cr_assert_eq(plain.status, 0, "%s", plain.err);
    configure(format("  reviewer: {command: [/bin/sh, -c, '%s %s && echo APPROVE']}", publish, moving));
    must_run(command);
    cr_expect(!*moving || fixture_exists(format("%s/files/leader-1.9.0.tgz", registry.folder)));
    cr_expect_str_eq(must_run(show), plain.out);
}

struct install_row {
    const char *prefix; /* Of the packages' labels. */
    const char *add;    /* It takes a name. */
    const char *files, *version;
    const char *again;  /* It needs no review afterwards, and no check. */
    const char *moving; /* Those that it is held to the reviewed versions of, if not all. */
    const char *range;  /* For a tool that would insist on the newest version. */
};

static void expect_same_install(struct install_row row)
{
    const char *path = strchr(row.prefix, ':') + 1;
    list(row.prefix);
    const char *before = HOST("git", "status", "--short").out;
    expect_in(expect_refusal(format("%s %scarrier", row.add, path), "package.malware").err, "hijacked@");
    cr_expect_str_eq(HOST("git", "status", "--short").out, before);
    expect_no_code_ran();

    expect_same_files(format("%s %sleader%s", row.add, path, row.range ? row.range : ""), row.files,
                      row.moving ? row.moving : "leader follower");
    expect_reviewed(format("%sleader", row.prefix), row.version);

    cr_assert_eq(HOST("rm", "-r", at_home(".local/state/safesh/facts")).status, 0);
    const char *requests = mock_requests(&services);
    must_run(row.again);
    cr_expect_str_eq(mock_requests(&services), requests);
    cr_expect_null(strstr(must_run("ls /tmp"), "resolver"));
}

#define SAME_INSTALL(...) expect_same_install((struct install_row){.prefix = __VA_ARGS__})

Test(resolvers, npm)
{
    SAME_INSTALL("npm:", "npm install --no-audit", "package.json package-lock.json", "1.1.0",
                 "npm ci --no-audit");
}

Test(resolvers, pnpm)
{
    need("pnpm");
    SAME_INSTALL("npm:", "pnpm add", "package.json pnpm-lock.yaml", "2.0.0", "pnpm install");
}

static void need_yarn(const char *installer)
{
    need(installer);
    fixture_write(".yarnrc", "--ignore-engines true\n");
    fixture_write(
        ".yarnrc.yml",
        format("npmRegistryServer: %s/npm\nunsafeHttpWhitelist: [127.0.0.1]\nenableTelemetry: false\n",
               registry.url));
}

Test(resolvers, yarn_1_in_a_workspace)
{
    need_yarn("yarn1");
    fixture_write("package.json", "{\"private\":true,\"workspaces\":[\"web\"]}\n");
    fixture_write("web/package.json", "{\"name\":\"web\",\"version\":\"1.0.0\"}\n");
    SAME_INSTALL("npm:", "yarn workspace web add", "web/package.json yarn.lock", "2.0.0", "yarn");
}

Test(resolvers, yarn_4)
{
    need_yarn("yarn4");
    unsetenv("CI");
    SAME_INSTALL("npm:", "yarn add", "package.json yarn.lock", "2.0.0", "yarn");
    expect_refusal("yarn add carrier", "package.malware"); /* Now with what an install leaves behind. */
    expect_refusal("yarn dlx carrier", "package.malware");
}

Test(resolvers, pip)
{
    SAME_INSTALL("pypi:", PIP, "deps/leader.py deps/follower.py", "1.1.0", PIP "leader", "leader");
}

Test(resolvers, uv_in_a_project)
{
    need("uv");
    unsetenv("UV_DEFAULT_INDEX");
    fixture_write(at_home(".config/uv/uv.toml"),
                  format("[[index]]\nurl = '%s/simple/'\ndefault = true\n", registry.url));
    SAME_INSTALL("pypi:", "uv add", "pyproject.toml uv.lock", "1.1.0", "uv sync");
}

Test(resolvers, uv_as_pip)
{
    need("uv");
    SAME_INSTALL("pypi:", "uv pip install -q --target deps", "deps/leader.py deps/follower.py", "1.1.0",
                 "uv pip install --target deps leader", "leader");
}

Test(resolvers, bun)
{
    need("slow");
    fixture_write("package.json", "{\"workspaces\":[\"web\"]}\n");
    fixture_write("web/package.json", "{\"name\":\"web\"}\n");
    SAME_INSTALL("npm:", "bun add --cwd web", "web/package.json bun.lock", "2.0.0", "bun install");
    expect_refusal("bunx carrier", "package.malware");
    expect_no_code_ran();
}

static void add_to(const char *file, const char *text)
{
    fixture_write(file, format("%s%s", fixture_read(file), text));
}

/* It is started as pipx would have it. Then it locks a name that only the manifest gives. */
Test(resolvers, poetry)
{
    need("slow");
    const char *program = format("%s/build/installers/slow/bin/poetry", fixture.source);
    cr_assert_eq(
        HOST("sh", "-c", format("mkdir -p bin && sed '1s/$/ -E/' %s >bin/poetry && chmod +x bin/*", program))
            .status,
        0);
    add_to(
        "pyproject.toml",
        format(
            "[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = 'ours'\nurl = '%s/simple'\n",
            registry.url));
    SAME_INSTALL("pypi:", "bin/poetry add", "pyproject.toml poetry.lock", "1.1.0", "poetry install", "",
                 "@1.1.0");
    cr_assert_eq(unlink("poetry.lock"), 0);
    add_to("pyproject.toml", "[tool.poetry.group.dev.dependencies]\ncarrier = '*'\n");
    expect_refusal("poetry install", "package.malware");
}

Test(resolvers, pdm)
{
    need("slow");
    add_to("pyproject.toml", "[tool.pdm]\ndistribution = false\n");
    fixture_write(at_home(".config/pdm/config.toml"), format("[pypi]\nurl = '%s/simple'\n", registry.url));
    fixture_write("pdm.toml", "[python]\nuse_pyenv = false\n");
    SAME_INSTALL("pypi:", "pdm add", "pyproject.toml pdm.lock", "1.1.0", "pdm install", "");
    cr_assert_eq(HOST("sed", "-i", "s/^dependencies = ./&'carrier',/", "pyproject.toml").status, 0);
    expect_refusal("pdm install", "package.malware");
}

Test(resolvers, pipenv)
{
    need("slow");
    setenv("PATH", "/usr/bin:/bin", true);
    fixture_write("Pipfile",
                  format("[[source]]\nname = 'pypi'\nurl = '%s/simple'\nverify_ssl = false\n[packages]\n",
                         registry.url));
    SAME_INSTALL("pypi:", "pipenv install", "Pipfile Pipfile.lock", "1.1.0", "pipenv sync", "");
}

Test(resolvers, pipx)
{
    need("slow");
    list("pypi:");
    expect_refusal("pipx install carrier", "package.malware");
    expect_refusal("pipx run carrier", "package.malware");
    expect_no_code_ran();
}

Test(resolvers, bundler_and_gem)
{
    need("slow");
    cr_assert_eq(
        HOST("ruby", format("%s/tests/run/packages/publish_gems.rb", fixture.source), registry.folder).status,
        0);
    fixture_write("Gemfile", format("source '%s/gems'\ngemspec\n", registry.url));
    fixture_write("lib/version.rb", "VERSION = '1.0.0'\n");
    fixture_write("app.gemspec",
                  "require_relative 'lib/version'\nGem::Specification.new('app', VERSION) { |own|\n"
                  "own.summary = own.author = 'a'; own.files = `git ls-files`.split }\n");
    fixture_write(".bundle/config", "BUNDLE_PATH: vendor\n");
    fixture_write(at_home(".gemrc"), format(":sources: ['%s/gems/']\n", registry.url));
    SAME_INSTALL("rubygems:", "bundle add", "Gemfile Gemfile.lock", "1.1.0", "bundle install", "");
    expect_refusal("gem install carrier", "package.malware");
    add_to("Gemfile", "gem 'carrier'\n");
    expect_refusal("bundle", "package.malware");
    expect_refusal("bundle update --all", "package.malware");
}

/* rustup finds no toolchain from the fixture's home. */
static void use_system_cargo(void)
{
    setenv("PATH", "/usr/bin:/bin", true);
}

Test(resolvers, cargo)
{
    use_system_cargo();
    SAME_INSTALL("cargo:", "cargo add", "Cargo.*", "2.0.0", "cargo add leader");
}

Test(resolvers, go)
{
    SAME_INSTALL("go:" GO, "go get", "go.mod go.sum", "v1.1.0", "go mod download");
}

Test(resolvers, a_name_in_a_manifest_is_reviewed_at_the_version_that_cargo_takes)
{
    use_system_cargo();
    list("cargo:");
    must_run("true");
    const char *manifest = fixture_read("Cargo.toml");
    fixture_write("Cargo.toml", format("%scarrier = \"1\"\n", manifest));
    expect_refusal("timeout 60 cargo fetch", "package.malware");
    expect_refusal("cargo test -- --locked", "package.malware");
    cr_expect(!fixture_exists("Cargo.lock") && !strstr(mock_requests(&registry), "/download"));
    fixture_write("Cargo.toml", format("%sleader = \"1\"\n", manifest));
    expect_same_files("cargo fetch", "Cargo.lock", "leader follower");
    expect_reviewed("cargo:leader", "1.1.0");
    cr_expect(SAFESH("undo").status == 0 && !fixture_exists("Cargo.lock"));
    must_run(format("cargo fetch --manifest-path %s/Cargo.toml", fixture.workspace));
    expect_refusal("cargo install carrier", "package.malware");
}

Test(resolvers, a_member_goes_by_the_lock_file_of_cargos_workspace_but_by_its_own_go_mod)
{
    use_system_cargo();
    list("cargo:");
    list("go:" GO);
    must_run("true");
    fixture_write("part/Cargo.toml",
                  "[package]\nname = 'part'\nversion = '0.1.0'\n[dependencies]\ncarrier = '1'\n");
    fixture_write("part/src/lib.rs", "");
    fixture_write("part/go.mod", "module app.test/part\n\ngo 1.17\n");
    fixture_write("go.work", "go 1.18\nuse ./part\n");
    const char *top = fixture_read("Cargo.toml");
    cr_assert(unlink("go.mod") == 0 && chdir("part") == 0);
    fixture_write("../Cargo.toml", "[workspace]\nmembers = ['part']\n");
    expect_refusal("cargo fetch", "package.malware");
    fixture_write("../Cargo.toml", format("%spart = {path = 'part'}\n[workspace]\n", top));
    expect_refusal("cargo fetch", "package.malware");
    expect_refusal("go get " GO "carrier", "package.malware");
}

Test(resolvers, a_scripts_own_requirements_are_reviewed)
{
    static const char script[] =
        "# /// script\r\n# dependencies = [\r\n#   '%s',\r\n#   'carrier; os_name == \"nt\"',\r\n"
        "# ]\r\n# ///\r\nimport leader; print(leader.ABOUT)\r\n";
    list("pypi:");
    fixture_write("tool.py", format(script, "invented"));
    expect_refusal("uv run tool.py", "package.missing");
    fixture_write("tool", format(script, "a @ https://a.invalid/a.whl"));
    expect_refusal("uv sync --script tool", "package.source");
    fixture_write("tool", format(script, "'"));
    expect_refusal("uv sync --script tool", "package.manifest");
    need("uv");
    fixture_write("tool.py", format(script, "carrier"));
    expect_refusal("uv run tool.py", "package.malware");
    expect_no_code_ran();
    fixture_write("tool.py", format(script, "leader"));
    cr_expect_str_eq(must_run("uv run tool.py"), "leader 1.1.0\n");
}

Test(resolvers, an_install_of_the_lock_file_vouches_for_no_manifest)
{
    use_system_cargo();
    configure("  allow: [cargo:carrier]");
    list("cargo:");
    must_run("cargo generate-lockfile");
    fixture_write("Cargo.toml", format("%scarrier = \"1\"\n", fixture_read("Cargo.toml")));
    cr_expect_eq(SAFESH("-c", "cargo fetch --locked").status, 101);
    expect_refusal("cargo fetch", "package.malware");
}

Test(resolvers, the_resolvers_lock_file_changes_no_check_and_outlasts_no_failure)
{
    need("uv");
    list("pypi:");
    SERVICES_LIST(&services, "pypi:follower", .releases = RELEASES({.version = "1.2.0"}));
    must_run("uv lock");
    const char *manifest = fixture_read("pyproject.toml"), *lock = fixture_read("uv.lock");
    fixture_write("pyproject.toml", format("%.*s'leader']\n", (int)strlen(manifest) - 2, manifest));
    cr_expect_eq(SAFESH("-c", "uv lock --check").status, 1);
    cr_expect_str_eq(fixture_read("uv.lock"), lock);
    fixture_write("pyproject.toml", manifest);
    configure(format("  reviewer: {command: [/bin/sh, -c, 'rm %s/files/follower*; echo APPROVE']}",
                     registry.folder));
    expect_in(SAFESH("-c", "uv add --no-cache follower").err, "follower-1.2.0");
    cr_expect_str_eq(fixture_read("uv.lock"), lock);
}

Test(resolvers, what_the_code_imports_is_judged_before_go_downloads_it)
{
    list("go:" GO);
    fixture_write("cmd/a.go", "//go:build windows\npackage a\nimport _ \"" GO "wrapper\"\n");
    expect_refusal("go mod tidy", "package.missing");
    expect_refusal("go get ./...", "package.missing");
    expect_refusal("env GOFLAGS=-mod=mod go test ./...", "package.missing");
    cr_expect_str_empty(mock_requests(&registry));
    fixture_write("own/b.go", "package b\n");
    fixture_write("cmd/a.go", "package a\nimport (_ \"" GO "leader\"; _ \"app.test/app/own\"; _ \"os\")\n");
    expect_same_files("go mod tidy", "go.mod go.sum", "leader follower");
    expect_reviewed("go:" GO "leader", "v1.1.0");
    expect_verdicts(NULL, &(struct verdict_row){"allow", "go build ./..."}, 1);
    expect_refusal("go install " GO "carrier@latest", "package.malware");
}

Test(resolvers, a_program_that_npx_downloads_is_resolved_by_itself)
{
    list("npm:");
    expect_refusal("npx -y carrier", "package.malware");
    expect_no_code_ran();
    cr_expect_str_eq(must_run("npx -y leader"), "leader 1.1.0\n");
    expect_reviewed("npm:leader", "1.1.0");
}

static void expect_sources_reviewed_first(const char *install)
{
    const struct listed_release *releases =
        RELEASES({.version = "1.0.0"}, {"1.1.0", .advisories = ADVISORIES({"GHSA-1", "HIGH"})});
    SERVICES_LIST(&services, "pypi:sourced", .releases = releases);
    SERVICES_LIST(&services, "pypi:wrapper");
    expect_in(expect_refusal(format("%ssourced", install), "package.version").err, "sourced==1.0.0");
    SERVICES_LIST(&services, "pypi:builder");
    SERVICES_LIST(&services, "pypi:follower",
                  .releases = RELEASES({"1.2.0", .advisories = ADVISORIES({.id = "MAL-2"})}));
    expect_in(expect_refusal(format("%sbuilder", install), "package.malware").err, "follower@1.2.0");
    expect_no_code_ran();
    /* As a dependency's dependency it only has to be no malware, and the older wheel is no substitute. */
    must_run(format("%swrapper", install));
    expect_in(fixture_read("deps/sourced.py"), "sourced 1.1.0");
}

Test(resolvers, pip_downloads_no_malware_either)
{
    list("pypi:");
    expect_refusal("python3 -m pip download -d files carrier", "package.malware");
    expect_no_code_ran();
}

Test(resolvers, npm_takes_its_prefix_for_the_project)
{
    list("npm:");
    expect_refusal("npm install --prefix /tmp/fresh carrier", "package.malware");
    expect_refusal("npm install --prefix src carrier", "package.malware");
}

Test(resolvers, pip_builds_no_source_package_before_its_review)
{
    expect_sources_reviewed_first(PIP);
}

Test(resolvers, uv_builds_no_source_package_before_its_review)
{
    need("uv");
    list("pypi:");
    fixture_write("wanted.in", "carrier\n");
    expect_refusal("uv pip compile wanted.in", "package.malware");
    expect_sources_reviewed_first("uv pip install --target deps ");
}

Test(resolvers, a_python_that_does_not_load_the_hook_builds_nothing)
{
    list("pypi:");
    expect_refusal("python3 -E -m pip install --target deps carrier", "package.uncertain");
    expect_no_code_ran();
}

Test(resolvers, a_changed_lock_file_is_checked_in_one_batch)
{
    fixture_write("package.json", "{\"dependencies\":{\"carrier\":\"1\"}}");
    must_run("true");
    cr_assert_eq(HOST("npm", "install", "--package-lock-only", "--no-audit").status, 0);
    mock_json(&services, "/osv/v1/querybatch",
              "{\"results\":[{\"vulns\":[{\"id\":\"GHSA-1\"}]},{\"vulns\":[{\"id\":\"GHSA-2\"}]}]}");
    mock_json(&services, "/osv/v1/vulns/GHSA-1",
              "{\"id\":\"GHSA-1\",\"database_specific\":{\"severity\":\"CRITICAL\"}}");
    mock_json(&services, "/osv/v1/vulns/GHSA-2",
              "{\"id\":\"GHSA-2\",\"database_specific\":{\"cwe_ids\":[\"CWE-506\"]}}");
    expect_in(expect_refusal("npm ci", "package.malware").err, "malware: npm:hijacked@1.0.0 (GHSA-2);");
    cr_expect_null(strstr(mock_requests(&services), "/v1/query "));
    configure("  allow: [npm:hijacked]");
    expect_in(expect_refusal("npm ci", "package.malware").err, "safesh approve");
    expect_no_code_ran();
}

Test(resolvers, without_the_check_only_recognised_packages_go_on)
{
    list("npm:");
    fixture_write("package.json", "{\"dependencies\":{\"follower\":\"1\"}}");
    mock_json(&services, "/osv/v1/querybatch", "{\"results\":[]}");
    const struct result result = SAFESH("-c", "npm install --no-audit");
    cr_expect_eq(result.status, 0, "%s", result.err);
    expect_in(result.err, "not checked for malware");
    expect_in(SAFESH("report").out, "not checked for malware");
    expect_refusal("npm install leader", "package.uncertain");
}

/* The project's own npm comes first on PATH. It leaves `installed` unless it is asked to resolve. */
static void fake_npm(const char *when_resolving)
{
    fixture_write("node_modules/.bin/npm",
                  format("#!/bin/sh\ncase $* in *--package-lock-only*) %s;; *) touch installed;; esac\n",
                         when_resolving));
    cr_assert_eq(HOST("chmod", "+x", "node_modules/.bin/npm").status, 0);
}

Test(resolvers, pnpm_keeps_its_connections_to_the_proxy_and_its_scripts_notice_nothing)
{
    fixture_write("node_modules/.bin/pnpm",
                  format("#!/usr/bin/env node\nconst http = require('http'), agent = new http.Agent();\n"
                         "agent.proxy = {};\nhttp.get('%s', {agent}).on('error', () => {}).destroy();\n"
                         "console.log(agent.keepAlive, process.env.NODE_OPTIONS);\n",
                         registry.url));
    cr_assert_eq(HOST("chmod", "+x", "node_modules/.bin/pnpm").status, 0);
    cr_expect_str_eq(must_run("pnpm install"), "true undefined\n");
}

Test(resolvers, a_broken_resolver_installs_nothing)
{
    static const char *const rows[][2] = {
        {"echo no such version; exit 1", "no such version"},
        {"echo nonsense", "no list of packages"},
        {"echo nonsense >package-lock.json", "no list of packages"},
        {"echo {} >package-lock.json", "did not say which version"},
        {"touch \"$SAFESH_TEST\"/installed", "Read-only"},
    };
    list("npm:");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        fake_npm(rows[i][0]);
        expect_in(expect_refusal(format("SAFESH_TEST=%s npm install leader", fixture.workspace),
                                 "package.uncertain")
                      .err,
                  rows[i][1]);
    }
    fake_npm("sleep 600");
    expect_in(SAFESH("--timeout", "1", "-c", "npm install leader").err, "package.uncertain");
    cr_expect_not(fixture_exists("installed"));
}

Test(resolvers, an_interrupted_resolver_ends_the_request)
{
    fixture_write("package.json", "{\"dependencies\":{\"follower\":\"1\"}}");
    fake_npm(format("curl -s %s/resolving; sleep 600", registry.url));
    const struct child child = child_start(ARGV(fixture.program, "-c", "npm install"), NULL);
    while (!strstr(mock_requests(&registry), "/resolving"))
        cr_assert(usleep(10000) == 0 && waitpid(child.pid, NULL, WNOHANG) == 0);
    kill(child.pid, SIGTERM);
    expect_in(child_finish(child).err, "interrupted");
    cr_expect_not(fixture_exists("installed"));
}

Test(resolvers, a_package_is_recognised_only_at_the_version_that_was_installed)
{
    static const char lock[] = "{\"packages\":{\"node_modules/leader\":{\"version\":\"%s\"}}}";
    list("npm:");
    fake_npm(format("printf '%s' 1.1.0 >package-lock.json", lock));
    fixture_write("package-lock.json", "{\"packages\":{\"node_modules/leader\":{\"version\":\"1.0.0\"}}}");
    expect_in(SAFESH("-c", "npm install leader").err, "not the reviewed 1.1.0");
    cr_assert(unlink("package-lock.json") == 0 && unlink("installed") == 0 &&
              symlink("/none/x", "installed") == 0);
    cr_expect_eq(SAFESH("-c", "npm install leader").status, 1);
    expect_verdicts(NULL, &(struct verdict_row){"package.unreviewed", "npm install leader"}, 1);
    cr_assert_eq(unlink("installed"), 0);
    must_run("npm install leader");
    expect_verdicts(NULL, &(struct verdict_row){"allow", "npm install leader"}, 1);
}

static void list_graph(const char *ecosystem, const char *name, const char *dependency)
{
    mock_json(&services,
              format("/deps_dev/v3/systems/%s/packages/%s/versions/1.0.0:dependencies", ecosystem, name),
              format("{\"nodes\":[{\"versionKey\":{\"name\":\"%s\",\"version\":\"1.0.0\"},\"relation\":"
                     "\"INDIRECT\"}]}",
                     dependency));
}

Test(resolvers, what_no_resolver_lists_has_its_dependencies_from_deps_dev)
{
    list("maven:org.mock:");
    list("pypi:");
    list_graph("maven", "org.mock%3Acarrier", "org.mock:hijacked");
    list_graph("pypi", "carrier", "hijacked");
    fixture_write("gradlew", "#!/bin/sh\n");
    cr_assert_eq(HOST("chmod", "+x", "gradlew").status, 0);
    must_run("true");
    fixture_write("build.gradle", "dependencies { implementation 'org.mock:carrier:1.0.0' }\n");
    expect_in(expect_refusal("./gradlew build", "package.malware").err, "org.mock:hijacked@1.0.0");
    fixture_write("build.gradle", "dependencies { implementation 'org.mock:leader:1.0.0' }\n");
    const struct result result = SAFESH("-c", "./gradlew build");
    cr_expect_eq(result.status, 0);
    expect_in(result.err, "not checked for malware: no dependencies of maven:org.mock:leader@1.0.0");

    add_to("pyproject.toml", "[build-system]\nrequires = ['carrier']\n");
    expect_refusal("uv build", "package.malware");
    expect_refusal(PIP ".", "package.malware");
    cr_expect_str_empty(mock_requests(&registry));
}

Test(resolvers, a_module_in_the_folder_of_a_required_one_is_reviewed_before_go_mod_changes)
{
    add_to("go.mod", "require " GO "follower v1.0.0\n");
    fixture_write("a.go", "package a\nimport _ \"" GO "follower/inner\"\n");
    const char *before = fixture_read("go.mod");
    expect_in(expect_refusal("go mod tidy", "package.missing").err, GO "follower/inner");
    cr_expect_str_eq(fixture_read("go.mod"), before);
}
