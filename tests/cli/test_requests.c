/* What the agent can ask the user for, and how the user answers and hears of it. */
#include "base/json.h"
#include "base/text.h"
#include "tests/support/mock.h"

#include <criterion/criterion.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

TestSuite(requests, .init = fixture_open, .fini = fixture_close, .timeout = 120);

#define EXPECT(profile, ...)                                            \
    expect_verdicts(profile, (const struct verdict_row[]){__VA_ARGS__}, \
                    sizeof((const struct verdict_row[]){__VA_ARGS__}) / sizeof(struct verdict_row))

static const char *hold(const char *command)
{
    const struct result result = SAFESH("--json", "-c", command);
    struct error error;
    const cJSON *object = json_parse_object(&fixture.arena, result.out, result.out_length, &error);
    cr_assert(equals(json_string(object, "decision", ""), "ask"), "%s: %s", command, result.out);
    return json_string(object, "id", "missing");
}

/* Sends the request that a refusal names, and approves it. */
static const char *follow_advice(const char *command)
{
    const char *said = SAFESH("-c", command).err, *start = strstr(said, "`safesh request ");
    cr_assert(start, "%s: %s", command, said);
    const char *id = hold(format("%.*s", (int)strcspn(start + 1, "`"), start + 1));
    cr_assert_eq(SAFESH("approve", id).status, 0);
    return id;
}

Test(requests, a_folder_is_granted_until_it_is_rejected)
{
    fixture_write("../my lib/api.h", "int f(void);\n");
    const char *reading = follow_advice("cat '../my lib/api.h'");
    cr_expect_str_eq(must_run("cat '../my lib/api.h'"), "int f(void);\n");
    cr_expect(strstr(must_run("safesh request --read '../my lib/'"), "granted"));
    const char *writing = follow_advice("rm '../my lib/api.h'");
    must_run("rm '../my lib/api.h'");
    must_run("safesh undo");
    cr_expect(fixture_exists("../my lib/api.h"));
    cr_expect(strstr(must_run("safesh pending --all"), format("%s  granted", reading)));
    cr_assert_eq(SAFESH("reject", reading, writing).status, 0);
    EXPECT(NULL, {"path.outside", "cat '../my lib/api.h'"},
           {"rule.rejected", "safesh request --read '../my lib'"});
}

Test(requests, a_request_grants_nothing_until_it_is_approved_and_only_here)
{
    const char *id = hold("safesh request --read ../photos --why $'to \\e[2Jsort them'");
    const char *pending = SAFESH("pending").out;
    cr_expect(strstr(pending, "sort them") && !strchr(pending, '\033'), "%s", pending);
    cr_expect_eq(SAFESH("request", "--read", "../photos").status, 126);
    EXPECT(NULL, {"path.outside", "ls ../photos"}, {"deny", format("safesh approve %s", id)});
    cr_assert_eq(SAFESH("approve", hold("safesh request --read ../photos")).status, 0);
    EXPECT(NULL, {"allow", "ls ../photos"}, {"path.readonly", "touch ../photos/x"});
    fixture_write("../other/f", "");
    cr_expect_eq(SAFESH("--workspace", "../other", "check", "-c", "ls ../photos").status, 126);
}

Test(requests, home_hidden_and_own_files_cannot_be_requested)
{
    fixture_write("../dotfiles/aws/credentials", "");
    fixture_write("../settings/safesh/config.yaml", "");
    cr_assert(symlink("dotfiles/aws", "../.aws") == 0 && symlink("../.ssh", "keys") == 0);
    setenv("XDG_CONFIG_HOME", format("%s/settings", fixture.home), 1);
    static const char *const paths[] = {"~",          "..",
                                        "../..",      "/",
                                        "~/.ssh",     "~/.ssh/id_ed25519",
                                        "keys",       "~/.gitconfig",
                                        "~/dotfiles", "~/dotfiles/aws",
                                        "~/settings", "/etc",
                                        "/run",       "/proc",
                                        "/tmp",       ".git",
                                        ".claude",    "../missing"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        EXPECT(NULL, {"request.forbidden", format("safesh request --write %s", paths[i])});
    EXPECT("container", {"request.forbidden", "safesh request --read ~/.ssh"},
           {"ask", "safesh request --read ../photos"});
    EXPECT("strict", {"request.forbidden", "safesh request --read ../photos"});
    EXPECT(NULL, {"request.forbidden", "safesh request --host a.test:99999"},
           {"request.forbidden", "safesh request --port 0"},
           {"request.forbidden", "safesh request --login '*.test'"});
    cr_expect_not(strstr(SAFESH("-c", "cat ~/.ssh/id_ed25519").err, "safesh request"));
}

Test(requests, a_grant_does_not_follow_a_later_symlink)
{
    fixture_write("../lib/api.h", "");
    follow_advice("ls ../lib");
    cr_assert_eq(rename("../lib", "../moved"), 0);
    must_run("true");
    cr_assert_eq(symlink("photos", "../lib"), 0);
    EXPECT(NULL, {"path.outside", "ls ../lib/"}, {"path.outside", "ls ../photos"});
}

Test(requests, a_port_is_reached_once_it_is_granted)
{
    const struct mock server = mock_start();
    mock_json(&server, "/", "{}");
    const char *command = format("curl -sS %s/", server.url);
    follow_advice(command);
    cr_expect_str_eq(must_run(command), "{}");
}

Test(requests, a_login_goes_only_to_installers_and_only_for_its_registry)
{
    const struct mock registry = mock_start();
    mock_npm_package(&registry, "tiny", "1.0.0");
    fixture_write("../.npmrc",
                  format("registry=%s" MOCK_NPM "\n//127.0.0.1:%u/:_authToken=npm_Zq81Granted77\n"
                         "//other.test/:_authToken=npm_Xk42Other99\n",
                         registry.url, registry.port));
    fixture_write("../.netrc", "machine other.test login a password Other77netrc\nmachine 127.0.0.1\n login "
                               "b password Granted88netrc\n"
                               "default login c password Default99netrc\n");
    fixture_write("package.json",
                  "{\"scripts\": {\"postinstall\": \"cat /safesh/registries/* | tee seen\"}}");
    fixture_write("Makefile", "all:\n\tcat /safesh/registries/* > seen\n");
    must_run("npm view tiny version");
    cr_expect_not(strstr(mock_requests(&registry), "Granted"));
    cr_assert_eq(SAFESH("approve", hold(format("safesh request --login 127.0.0.1:%u", registry.port))).status,
                 0);
    must_run("npm view tiny version --prefer-online");
    cr_expect(strstr(mock_requests(&registry), "Bearer npm_Zq81Granted77"));
    cr_expect_not(strstr(must_run("npm install --no-audit"), "Granted"));
    const char *seen = fixture_read("seen");
    cr_expect(strstr(seen, "Granted88netrc") && !strstr(seen, "Other") && !strstr(seen, "Default"), "%s",
              seen);
    must_run("make");
    cr_expect(strstr(fixture_read("seen"), "registry=") && !strstr(fixture_read("seen"), "Granted"));
}

Test(requests, a_login_is_found_where_pip_cargo_and_bundler_keep_it)
{
    const struct mock registry = mock_start();
    mock_pypi_package(&registry, "tiny", "1.0.0");
    fixture_configure(format("network: {logins: ['127.0.0.1:%u', gems.my-host.test]}\n", registry.port));
    fixture_write(
        "../.config/pip/pip.conf",
        format("[global]\nindex-url = http://me:Url55secret@127.0.0.1:%u" MOCK_PYPI "\n", registry.port));
    fixture_write("../.cargo/config.toml",
                  format("[registries.our-own]\nindex = 'sparse+%s/'\n[registries.other]\nindex = "
                         "'sparse+https://other.test/'\n",
                         registry.url));
    fixture_write(
        "../.cargo/credentials.toml",
        "[registries.our-own]\ntoken = 'Cargo66token'\n[registries.other]\ntoken = 'Other77token'\n");
    fixture_write("../.bundle/config",
                  "BUNDLE_GEMS__MY___HOST__TEST: me:Gem88secret\nBUNDLE_OTHER__TEST: me:Other99secret\n");
    fixture_write("package.json", "{\"scripts\": {\"postinstall\": \"env > seen\"}}");
    must_run("pip index versions --disable-pip-version-check tiny");
    cr_expect(strstr(mock_requests(&registry), "Basic bWU6VXJsNTVzZWNyZXQ="), "%s", mock_requests(&registry));
    must_run("npm install --no-audit");
    const char *seen = fixture_read("seen"), *shown = must_run("cat seen");
    cr_expect(strstr(seen, "CARGO_REGISTRIES_OUR_OWN_TOKEN=Cargo66token") &&
                  strstr(seen, "=me:Gem88secret") && !strstr(seen, "Other"),
              "%s", seen);
    cr_expect(!strstr(shown, "Url55") && !strstr(shown, "Cargo66") && !strstr(shown, "Gem88"), "%s", shown);
}

Test(requests, approve_runs_several_each_judged_afresh)
{
    const char *first = hold("cp .env one"), *second = hold("cp .env two*"),
               *third = hold("cp .env in/three");
    cr_expect_eq(SAFESH("approve", "--run", first, "999").status, 125);
    cr_expect_not(fixture_exists("one"));
    fixture_write("two.txt", "mine\n");
    cr_assert(unlink("in") == 0 && symlink("../photos", "in") == 0);
    cr_assert_eq(chdir("src"), 0);
    cr_expect_eq(SAFESH("approve", "--run", first, second, third).status, 126);
    cr_expect(fixture_exists("one") && !fixture_exists("../photos/three"));
    cr_expect_str_eq(fixture_read("two.txt"), "mine\n");
}

Test(requests, a_program_is_approved_everywhere_and_taken_back_anywhere)
{
    fixture_write("../other/f", "");
    const char *id = hold("frob x");
    cr_expect_eq(SAFESH("approve", "--everywhere", id).status, 125);
    cr_expect_eq(SAFESH("approve", "--always", "--everywhere", hold("cp .env copy")).status, 125);
    cr_expect_eq(SAFESH("--workspace", "../other", "-c", "frob y").status, 126);
    cr_assert_eq(SAFESH("approve", "--always", "--everywhere", id).status, 0);
    cr_expect_eq(SAFESH("--workspace", "../other", "check", "-c", "frob z").status, 0);
    cr_expect_str_empty(SAFESH("--workspace", "../other", "pending").out);
    cr_expect(strstr(SAFESH("--workspace", "../other", "pending", "--all").out, "all:frob"));
    cr_assert_eq(SAFESH("--workspace", "../other", "reject", "all:frob").status, 0);
    EXPECT(NULL, {"ask", "frob x"});
    cr_assert_eq(SAFESH("approve", "--always", "--everywhere", id).status, 0);
    cr_assert_eq(SAFESH("reject", id).status, 0);
    cr_expect_eq(SAFESH("--workspace", "../other", "check", "-c", "frob z").status, 126);
}

/* The suite's timeout ends a wait in vain. */
static const char *await_text(const char *path, const char *part)
{
    const char *text;
    while (!(text = fixture_read(path)) || !strstr(text, part))
        poll(NULL, 0, 20);
    return text;
}

Test(requests, the_user_is_told_without_delay_to_the_request)
{
    /* The program ends only after the request has. */
    fixture_write(
        "../bin/tell",
        format("#!/bin/sh\ncd %s; cat >> told; while [ -e told ]; do sleep 0.1; done\n", fixture.home));
    cr_assert_eq(chmod("../bin/tell", 0755), 0);
    fixture_configure("notify: {command: [~/bin/tell], timeout: 3m}\n");
    const char *id = hold("frob $'\\e[2J\\n' 'a\342\200\256b'");
    const char *told = await_text("../told", format("safesh approve %s", id));
    cr_expect(!strchr(told, '\033') && !strstr(told, "\342\200\256") && !strchr(told, '\n')[1], "%s", told);
    cr_expect_eq(unlink("../told"), 0);
}

Test(requests, messages_of_a_kind_are_spaced_and_none_is_dropped)
{
    fixture_configure(format("notify: {command: [tee, -a, %s/told], interval: 1}\n", fixture.home));
    hold("frob 1");
    await_text("../told", "approve 1`");
    hold("frob 1");
    must_run("rm notes/n.md");
    hold("frob 2");
    await_text("../told", "deleted the only copy of notes/n.md; `safesh undo 3`");
    cr_expect_eq(strings_split(&fixture.arena, await_text("../told", "approve 4`"), "\n").count, 3);
}

Test(requests, a_burst_waits_for_the_interval)
{
    fixture_configure(format("notify: {command: [tee, -a, %s/told], interval: 4}\n", fixture.home));
    const time_t start = time(NULL);
    hold("frob 1");
    await_text("../told", "approve 1`");
    hold("frob 2");
    await_text("../told", "approve 2`");
    cr_expect_geq(time(NULL) - start, 3);
}

Test(requests, a_notifier_that_commands_can_change_does_not_run)
{
    fixture_write("tell", format("#!/bin/sh\ncat > %s/told\n", fixture.home));
    cr_assert_eq(chmod("tell", 0755), 0);
    fixture_configure(format("notify: {command: [%s/tell]}\n", fixture.workspace));
    hold("frob");
    while (!fixture_exists("../told") && !strstr(SAFESH("report").out, "notification was not sent"))
        poll(NULL, 0, 20);
    cr_expect_not(fixture_exists("../told"));
}
