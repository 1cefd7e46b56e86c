/* The package gate from end to end: real installers, and registries, facts and a reviewer on loopback. */
#include "base/text.h"
#include "tests/run/packages/expect.h"
#include "tests/support/services.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KEY "key-0f-the-reviewer"
#define PIP "python3 -m pip install --target deps "

static struct mock registry, services, reviewer;

static const char *at_home(const char *name)
{
    return format("%s/%s", fixture.home, name);
}

static void configure(const char *reviewer_settings)
{
    fixture_configure(format(MOCK_CARGO_SETTINGS "limits: {concurrent: 1}\npackages:\n  %s\n  reviewer: %s\n",
                             services_urls(&services), reviewer_settings));
}

static void reviewer_says(const char *words)
{
    mock_json(&reviewer, "/v1/messages",
              format("{\"type\":\"message\",\"role\":\"assistant\",\"stop_reason\":\"end_turn\","
                     "\"content\":[{\"type\":\"text\",\"text\":\"%s\"}]}",
                     words));
}

static void set_up(void)
{
    fixture_open();
    registry = mock_start();
    services = services_start();
    reviewer = mock_start();
    reviewer_says("APPROVE");
    setenv("REVIEW_PASS", KEY, true);
    configure(format("{api: anthropic, url: '%s/v1', model: m, key_env: REVIEW_PASS}", reviewer.url));
    fixture_write(at_home(".npmrc"), format("registry=%s" MOCK_NPM "\n", registry.url));
    setenv("PIP_INDEX_URL", format("%s" MOCK_PYPI, registry.url), true);
    setenv("CARGO_HOME", at_home("cargo"), true);
    fixture_write(at_home("cargo/config.toml"),
                  format("[source.crates-io]\nreplace-with = 'ours'\n[source.ours]\n"
                         "registry = 'sparse+%s" MOCK_CARGO "'\n",
                         registry.url));
    fixture_write("package.json", "{}\n");
    fixture_write("Cargo.toml", "[package]\nname = \"app\"\nversion = \"0.1.0\"\n[dependencies]\n");
    fixture_write("src/lib.rs", "");
    must_run("true");
}

TestSuite(package_gate, .init = set_up, .fini = fixture_close);

static const char *audit_log(void)
{
    return SAFESH("log", "--json").out;
}

static const char *held_id(struct result result)
{
    const char *at = strstr(result.err, "safesh approve ");
    cr_assert(at, "%s", result.err);
    at += strlen("safesh approve ");
    return arena_copy(&fixture.arena, at, strcspn(at, "`"));
}

static void publish_npm(const char *name)
{
    mock_npm_package(&registry, name, "1.0.0");
    SERVICES_LIST(&services, format("npm:%s", name));
}

Test(package_gate, npm_installs_a_package_once_reviewed_and_undo_takes_it_back)
{
    publish_npm("popular");
    const struct result checked = SAFESH("check", "-c", "npm install popular");
    cr_expect_eq(checked.status, 126);
    expect_in(checked.err, "a run does that first");
    cr_expect_str_empty(mock_requests(&services));
    const struct result result = SAFESH("-c", "npm install popular");
    cr_assert_eq(result.status, 0, "%s", result.err);
    expect_in(result.err, "safesh: ");
    expect_in(fixture_read("node_modules/popular/index.js"), "popular 1.0.0");
    expect_in(audit_log(), "{\"package\":\"npm:popular\",\"version\":\"1.0.0\",\"decision\":\"allow\"");
    cr_expect_eq(SAFESH("undo").status, 0);
    cr_expect_not(fixture_exists("node_modules/popular"));
    cr_expect_str_eq(fixture_read("package.json"), "{}\n");

    const char *opinions = mock_requests(&reviewer);
    cr_expect_eq(SAFESH("check", "-c", "npm install popular").status, 0);
    cr_expect_eq(SAFESH("check", "--profile", "strict", "-c", "npm install popular").status, 126);
    must_run("npm install popular@1");
    cr_expect_str_eq(mock_requests(&reviewer), opinions);
}

/* The reviewer publishes a newer release, as if one had come out during the review. */
Test(package_gate, pip_is_held_to_the_version_that_it_chose)
{
    static const char *const rows[][2] = {{"named", "named"}, {"declared", "-r requirements.txt"}};
    fixture_write("requirements.txt", "declared>=1\n");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *name = rows[i][0], *page = format("%s" MOCK_PYPI "%s/index.html", registry.folder, name);
        mock_pypi_package(&registry, name, "2.0.0");
        fixture_write(at_home("newer"), fixture_read(page));
        mock_pypi_package(&registry, name, "1.0.0");
        SERVICES_LIST(&services, format("pypi:%s", name));
        configure(format("{command: [/bin/sh, -c, 'cat %s >>%s; echo APPROVE']}", at_home("newer"), page));
        must_run(format(PIP "%s", rows[i][1]));
        expect_in(fixture_read(page), "2.0.0");
        expect_in(fixture_read(format("deps/%s.py", name)), "1.0.0");
    }
}

Test(package_gate, without_a_resolver_the_locked_version_is_reviewed)
{
    SERVICES_LIST(
        &services, "rubygems:popular",
        .releases = RELEASES({"1.0.0", .advisories = ADVISORIES({"GHSA-1", "HIGH"})}, {.version = "1.1.0"}));
    fixture_write("Gemfile", "gem 'popular'\n");
    fixture_write("Gemfile.lock", "GEM\n  specs:\n    popular (1.0.0)\n");
    expect_in(expect_refusal("bundle pristine", "package.version").err, "write exactly popular@1.1.0 there");
}

static void list_flawed_then_mended(const char *package)
{
    SERVICES_LIST(
        &services, package,
        .releases = RELEASES({"1.0.0", .advisories = ADVISORIES({"GHSA-1", "HIGH"})}, {.version = "1.1.0"}));
}

static void declare_npm(const char *locked)
{
    fixture_write("package.json", "{\"devDependencies\":{\"popular\":\"^1.0.0\"}}");
    if (locked)
        fixture_write(
            "package-lock.json",
            format("{\"lockfileVersion\":3,\"packages\":{\"node_modules/popular\":{\"version\":\"%s\"}}}",
                   locked));
}

Test(package_gate, a_locked_version_with_an_advisory_is_refused_and_the_step_replaces_it)
{
    mock_npm_package(&registry, "popular", "1.1.0");
    list_flawed_then_mended("npm:popular");
    declare_npm("1.0.0");
    expect_in(expect_refusal("npm install", "package.version").err, "run: npm install popular@1.1.0\n");
    expect_in(expect_refusal("npm ci", "package.version").err, "npm ci\n");
    cr_expect_null(strstr(mock_requests(&registry), ".tgz"));
    must_run("npm install popular@1.1.0");
    expect_in(fixture_read("node_modules/popular/index.js"), "popular 1.1.0");
    cr_expect_not(strstr(fixture_read("package.json"), "\"dependencies\""));
}

Test(package_gate, a_recipe_downloads_nothing_before_the_review)
{
    mock_npm_package(&registry, "popular", "1.1.0");
    list_flawed_then_mended("npm:popular");
    fixture_write("Makefile", "all:\n\tnpm install --no-audit\n");
    declare_npm("1.0.0");
    expect_in(expect_refusal("make", "package.version").err, "run: npm install popular@1.1.0\n");
    cr_expect_str_empty(mock_requests(&registry));
    cr_assert_eq(unlink("package-lock.json"), 0);
    must_run("make");
    expect_in(fixture_read("node_modules/popular/index.js"), "popular 1.1.0");
    expect_in(audit_log(), "{\"package\":\"npm:popular\",\"version\":\"1.1.0\",\"decision\":\"allow\"");
    cr_expect_eq(SAFESH("check", "-c", "npm ci").status, 0);
}

Test(package_gate, a_safe_locked_version_installs_though_the_newest_is_too_fresh)
{
    mock_npm_package(&registry, "popular", "1.0.0");
    SERVICES_LIST(&services, "npm:popular",
                  .releases = RELEASES({.version = "1.0.0"}, {"1.1.0", .age_hours = 3}));
    mock_npm_package(&registry, "popular", "1.1.0");
    declare_npm("1.0.0");
    expect_refusal("npm update", "package.version");
    mock_npm_package(&registry, "popular", "1.0.0");
    must_run("npm install");
    expect_in(fixture_read("node_modules/popular/index.js"), "popular 1.0.0");
    cr_expect_eq(SAFESH("check", "-c", "npm install").status, 0);
}

Test(package_gate, a_member_goes_by_the_lock_of_its_workspace_and_gets_no_step_from_the_top)
{
    mock_npm_package(&registry, "popular", "1.0.0");
    list_flawed_then_mended("npm:popular");
    declare_npm("1.0.0");
    fixture_write("app/package.json", fixture_read("package.json"));
    fixture_write("package.json", "{\"workspaces\":[\"app\"]}");
    expect_in(expect_refusal("npm install", "package.version").err, "write exactly popular@1.1.0 there");
    cr_assert_eq(chdir("app"), 0);
    expect_in(expect_refusal("npm install", "package.version").err, "run: npm install popular@1.1.0\n");
}

Test(package_gate, cargo_goes_by_its_lock_and_the_step_moves_it)
{
    mock_cargo_package(&registry, "popular", "1.0.0");
    list_flawed_then_mended("cargo:popular");
    fixture_write("Cargo.toml", format("%spopular = \"1\"\n", fixture_read("Cargo.toml")));
    fixture_write("Cargo.lock", "version = 3\n[[package]]\nname = \"popular\"\nversion = \"1.0.0\"\n"
                                "source = \"registry+https://github.com/rust-lang/crates.io-index\"\n");
    const struct result result = expect_refusal("cargo fetch", "package.version");
    expect_in(result.err, "cargo add popular@=1.1.0");
    expect_in(result.err, "cargo fetch\n");
    cr_expect_null(strstr(mock_requests(&registry), "/download"));
    mock_cargo_package(&registry, "popular", "1.1.0");
    must_run("cargo add popular@=1.1.0");
    must_run("cargo fetch");
    expect_in(mock_requests(&registry), "GET /crates/popular/1.1.0/download ");
}

Test(package_gate, cargo_fetches_what_was_added_to_the_manifest_after_a_review)
{
    mock_cargo_package(&registry, "popular", "1.0.0");
    SERVICES_LIST(&services, "cargo:popular");
    const char *manifest = format("%spopular = \"1\"\n", fixture_read("Cargo.toml"));
    fixture_write("Cargo.toml", format("%sinvented = \"1\"\n", manifest));
    expect_refusal("cargo fetch", "package.missing");
    cr_expect_str_empty(mock_requests(&registry));
    fixture_write("Cargo.toml", manifest);
    must_run("cargo fetch");
    expect_in(mock_requests(&registry), "GET /crates/popular/1.0.0/download ");
    expect_in(audit_log(), "{\"package\":\"cargo:popular\",\"version\":\"1.0.0\",\"decision\":\"allow\"");
}

Test(package_gate, no_byte_of_a_refused_name_is_downloaded)
{
    static const char *const tools[][2] = {{"npm", "npm install "}, {"pypi", PIP}, {"cargo", "cargo add "}};
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        const char *ecosystem = tools[i][0], *install = tools[i][1];
        SERVICES_LIST(&services, format("%s:youngster", ecosystem), .age_days = 10);
        SERVICES_LIST(&services, format("%s:obscure", ecosystem), .stars = 1);
        SERVICES_LIST(&services, format("%s:stealer", ecosystem),
                      .releases = RELEASES({"1.0.0", .advisories = ADVISORIES({.id = "MAL-2026-1"})}));
        expect_refusal(format("%sinvented", install), "package.missing");
        expect_refusal(format("%syoungster", install), "package.young");
        expect_refusal(format("%sobscure", install), "package.unpopular");
        expect_refusal(format("%sstealer", install), "package.malware");
    }
    cr_expect_str_empty(mock_requests(&registry));
    expect_in(audit_log(), "\"code\":\"package.malware\"");
}

Test(package_gate, a_refusal_offers_the_safe_version_or_the_reviewers_choice)
{
    mock_npm_package(&registry, "popular", "1.1.0");
    mock_npm_package(&registry, "disliked", "1.0.0");
    SERVICES_LIST(&services, "npm:popular",
                  .releases = RELEASES({.version = "1.0.0"}, {"1.1.0", .age_hours = 3}));
    expect_in(expect_refusal("npm install -D popular@1.1.0", "package.version").err,
              "run: npm install -D popular@1.0.0\n");
    SERVICES_LIST(&services, "npm:disliked");
    reviewer_says("USE: better@2.0.0\\nREJECT: old \\u001b[2J");
    const struct result result = expect_refusal("npm install disliked", "package.rejected");
    expect_in(result.err, "run: npm install better@2.0.0\n");
    cr_expect_not(strchr(result.err, '\033'));
    expect_in(expect_refusal("npm install a", "package.missing").err, "npm:a: the registry has no");
    fixture_write("package.json", "{\"dependencies\":{\"alias\":\"npm:popular@^1\"}}");
    expect_in(expect_refusal("npm install", "package.version").err, "write exactly popular@1.0.0 there");
}

Test(package_gate, a_package_is_recognised_only_once_its_request_runs)
{
    publish_npm("popular");
    expect_refusal("npm install popular invented", "package.missing");
    cr_expect_eq(SAFESH("check", "-c", "npm install popular").status, 126);
}

Test(package_gate, an_install_script_runs_without_the_home_folder_or_the_reviewers_key)
{
    publish_npm("scripted");
    const char *source = format("%s/npm/scripted", registry.state);
    const char *tarball = MOCK_NPM "scripted/-/1.0.0.tgz",
               *identity = "\"name\":\"scripted\",\"version\":\"1.0.0\"";
    fixture_write(format("%s/package/package.json", source),
                  format("{%s,\"scripts\":{\"postinstall\":\"env >seen; echo x >>%s; echo $? >status\"}}",
                         identity, at_home("photos/keep.jpg")));
    cr_assert_eq(
        HOST("tar", "-czf", format("%s%s", registry.folder, tarball), "-C", source, "package").status, 0);
    mock_json(&registry, MOCK_NPM "scripted",
              format("{\"name\":\"scripted\",\"versions\":{\"1.0.0\":{%s,\"hasInstallScript\":true,"
                     "\"dist\":{\"tarball\":\"%s%s\"}}}}",
                     identity, registry.url, tarball));
    const char *photo = fixture_read(at_home("photos/keep.jpg"));
    must_run("npm install scripted");
    cr_assert(fixture_exists("node_modules/scripted/status"));
    cr_expect_str_neq(fixture_read("node_modules/scripted/status"), "0\n");
    cr_expect_str_eq(fixture_read(at_home("photos/keep.jpg")), photo);
    expect_in(mock_requests(&reviewer), KEY);
    expect_in(fixture_read("node_modules/scripted/seen"), "npm_lifecycle_event=postinstall");
    cr_expect_eq(HOST("grep", "-r", KEY, fixture.home, fixture.workspace).status, 1);
}

Test(package_gate, an_unclear_review_is_held_and_the_users_approval_skips_it)
{
    publish_npm("doubtful");
    reviewer_says("It depends.");
    const char *id = held_id(expect_refusal("npm install doubtful", "package.uncertain"));
    expect_in(SAFESH("pending").out, "npm:doubtful");
    cr_assert_eq(SAFESH("approve", id).status, 0);
    const char *opinions = mock_requests(&reviewer);
    must_run("npm install doubtful");
    cr_expect(fixture_exists("node_modules/doubtful/index.js"));
    cr_expect_str_eq(mock_requests(&reviewer), opinions);
    cr_expect_eq(SAFESH("check", "-c", "npm i doubtful@1").status, 0);
}

Test(package_gate, a_package_that_the_user_approves_is_recognised_only_once_installed)
{
    SERVICES_LIST(&services, "npm:absent");
    cr_assert_eq(SAFESH("approve", held_id(expect_refusal("npm install absent", "package.uncertain"))).status,
                 0);
    cr_expect_eq(SAFESH("-c", "npm install absent").status, 1);
    expect_verdicts(NULL, &(struct verdict_row){"package.unreviewed", "npm install absent@1"}, 1);
}

Test(package_gate, an_approval_does_not_cover_what_the_manifest_gains_later)
{
    publish_npm("doubtful");
    reviewer_says("It depends.");
    fixture_write("package.json", "{\"dependencies\":{\"doubtful\":\"1\"}}");
    const char *id = held_id(expect_refusal("npm install", "package.uncertain"));
    cr_assert_eq(SAFESH("approve", id, "--always").status, 0);
    fixture_write("package.json", "{\"dependencies\":{\"doubtful\":\"1\",\"invented\":\"1\"}}");
    expect_refusal("npm install", "package.missing");
}

Test(package_gate, a_yes_to_another_question_approves_no_package)
{
    publish_npm("private");
    const char *command = format("npm install private --registry %s" MOCK_NPM, registry.url);
    cr_assert_eq(SAFESH("approve", held_id(expect_refusal(command, "package.source"))).status, 0);
    must_run(command);
    expect_verdicts(NULL, &(struct verdict_row){"package.unreviewed", "npm install private"}, 1);
}

Test(package_gate, too_many_new_packages_are_left_to_the_user)
{
    fixture_write("wanted.txt", HOST("seq", "-f", "p%g", "101").out);
    expect_refusal(PIP "-r wanted.txt", "package.uncertain");
    cr_expect_str_empty(mock_requests(&services));
}

Test(package_gate, in_strict_the_user_decides)
{
    publish_npm("popular");
    const struct result result = SAFESH("--profile", "strict", "-c", "npm install popular");
    cr_expect_eq(result.status, 126);
    cr_expect_str_not_empty(held_id(result));
    cr_expect_str_empty(mock_requests(&registry));
}

Test(package_gate, a_job_is_reviewed_before_it_starts)
{
    publish_npm("popular");
    const struct result refused = SAFESH("--background", "-c", "npm install invented");
    expect_in(refused.err, "refused (package.missing)");
    const struct result started = SAFESH("--background", "-c", "npm install popular");
    cr_assert_eq(started.status, 0, "%s", started.err);
    expect_in(audit_log(), "\"npm:popular\",\"version\":\"1.0.0\"");
    SAFESH("stop", arena_copy(&fixture.arena, started.out, strcspn(started.out, "\n")));
}

static void await(bool (*holds)(const char *), const char *argument)
{
    for (int tries = 0; !holds(argument); tries++) {
        cr_assert_lt(tries, 3000, "waited in vain for %s", argument);
        usleep(10000);
    }
}

static bool has_text(const char *path)
{
    const char *text = fixture_read(path);
    return text && *text;
}

static bool has_ended(const char *pid)
{
    const char *status = fixture_read(format("/proc/%ld/stat", strtol(pid, NULL, 10)));
    return !status || strstr(status, ") Z ");
}

/* It notes its parent in ~/asked, and answers once ~/go exists. */
static struct child start_slow_review(void)
{
    publish_npm("disliked");
    fixture_write(at_home("reviewer.sh"),
                  format("cd %s; cat >/dev/null; echo $PPID >>asked\n"
                         "for i in $(seq 600); do [ -e go ] || [ ! -e asked ] || sleep 0.05; done\n"
                         "echo 'REJECT: too slow'\n",
                         fixture.home));
    configure(format("{command: [/bin/sh, '%s']}", at_home("reviewer.sh")));
    const struct child child = child_start(ARGV(fixture.program, "-c", "npm install disliked"), NULL);
    await(has_text, at_home("asked"));
    return child;
}

Test(package_gate, two_calls_share_a_review_while_other_commands_go_on)
{
    const struct child first = start_slow_review();
    const char *asked = fixture_read(at_home("asked"));
    const struct child second = child_start(ARGV(fixture.program, "-c", "npm i -D disliked"), NULL);
    for (char said[400] = ""; !strstr(said, "waiting for another call's review");)
        cr_assert_gt(read(second.err_fd, memset(said, 0, sizeof said), sizeof said - 1), 0);
    must_run("touch meanwhile");
    fixture_write(at_home("go"), "");
    expect_in(child_finish(first).err, "too slow");
    expect_in(child_finish(second).err, "too slow");
    cr_expect_str_eq(fixture_read(at_home("asked")), asked);
}

Test(package_gate, a_review_dies_with_safesh_and_blocks_nobody)
{
    const struct child child = start_slow_review();
    kill(child.pid, SIGKILL);
    child_finish(child);
    await(has_ended, fixture_read(at_home("asked")));
    fixture_write(at_home("go"), "");
    expect_refusal("npm install disliked", "package.rejected");
}

Test(package_gate, a_missing_or_broken_safesh_vet_means_ask)
{
#define ALLOW "\"decision\":\"allow\",\"code\":\"package.approved\",\"reason\":\"fine\""
    static const char *const scripts[] = {
        "exit 0",
        "echo APPROVE",
        "head -c 3000000 /dev/zero; seq 100000 >&2",
        "echo '{\"package\":\"rubygems:popular\"," ALLOW "}'",
        "echo '{\"package\":\"rubygems:another\"," ALLOW ",\"version\":\"1.0.0\"}'",
        "echo '{\"package\":\"rubygems:popular\"," ALLOW ",\"version\":\"npm:other@1\"}'",
        "echo "
        "'{\"package\":\"rubygems:popular\",\"decision\":\"allow\",\"code\":\"package.malware\",\"reason\":"
        "\"bad\",\"version\":\"1.0.0\"}'",
    };
    const char *copy = at_home("bin/safesh"), *vet = at_home("libexec/safesh/safesh-vet");
    cr_assert_eq(HOST("install", "-D", fixture.program, copy).status, 0);
    fixture.program = copy;
    expect_in(expect_refusal("gem exec popular", "package.uncertain").err, "safesh-vet is neither in");
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        fixture_write(vet, format("#!/bin/sh\n%s\n", scripts[i]));
        cr_assert_eq(HOST("chmod", "+x", vet).status, 0);
        expect_in(expect_refusal("gem exec popular", "package.uncertain").err, "not reviewed: safesh-vet");
    }
    cr_expect_str_empty(mock_requests(&registry));
}

Test(package_gate, vet_needs_no_workspace_and_approves_nothing)
{
    SERVICES_LIST(&services, "npm:popular", .stars = 54321);
    cr_assert_eq(chdir("/"), 0);
    const struct result text = SAFESH("vet", "npm:popular"), json = SAFESH("vet", "--json", "npm:invented");
    cr_expect_eq(text.status, 0, "%s", text.err);
    cr_expect(starts_with(text.err, "safesh: npm:popular: fetching"), "%s", text.err);
    expect_in(text.out, "54321");
    expect_in(text.out, "allow (package.approved)");
    cr_expect_eq(json.status, 126);
    expect_in(json.out, "\"code\":\"package.missing\"");
    expect_in(SAFESH("vet", "npm:popular@7").out, "deny (package.missing)");
    expect_in(SAFESH("vet", "npm:popular@>>1").out, "ask (package.uncertain)");
    cr_expect_eq(SAFESH("vet", "popular").status, 125);
    cr_expect_eq(SAFESH("--workspace", fixture.workspace, "check", "-c", "npm i popular").status, 126);
}
