#include "base/text.h"
#include "run/output/causes.h"
#include "run/session.h"
#include "tests/support/fixture.h"

#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(hints, .init = fixture_open, .fini = fixture_close);

/* Runs `script` with sh. A NULL `want` expects silence. */
static void expect_hint(const char *script, const char *want)
{
    fixture_write("s.sh", script);
    const char *err = SAFESH("-c", "sh s.sh").err;
    const char *said = strstr(err, "safesh: ");
    if (want)
        cr_expect(said && strstr(said, want) && !strstr(said + 1, "safesh: "), "%s: %s", script, err);
    else
        cr_expect(!said, "%s: %s", script, err);
}

Test(hints, read_only_places)
{
    expect_hint("git commit --allow-empty -m x", "`git ...` command directly");
    expect_hint("git branch new 2>&1", "`git ...` command directly");
    expect_hint("python3 -c 'open(\".claude/settings.json\", \"w\")'", "settings.json is protected");
    expect_hint("node -e 'fs.writeFileSync(\".git/x\", \"\")'", "`git ...` command directly");
    expect_hint("seq 10000 >&2; echo > .claude/new", "is protected");
}

Test(hints, output_that_went_to_a_pipes_file)
{
    static const char *const lines[] = {"sh s.sh > /tmp/p 2>&1", "sh s.sh 2> /tmp/p", "sh s.sh &> /tmp/p"};
    fixture_write("s.sh", "seq 10000 >&2; git branch new");
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        cr_expect(strstr(SAFESH("-c", lines[i]).err, "`git ...` command directly"), "%s", lines[i]);
    cr_expect_str_empty(SAFESH("-c", "false >> /tmp/p 2>&1").err);
}

Test(hints, hidden_places)
{
    const char *photo = format("%s/photos/keep.jpg", fixture.home);
    expect_hint(format("python3 -c 'open(\"%s\")'", photo), format("%s is hidden", photo));
    expect_hint(format("node -e 'fs.readFileSync(\"%s\")'", photo), "--read");
    expect_hint("cat ~/photos/keep.jpg", "whose ~ is another folder");
    expect_hint("touch out/new", "photos is hidden");
}

Test(hints, a_repository_that_strict_hides)
{
    fixture_configure("profile: strict\n");
    expect_hint("git status", "hides .git");
}

Test(hints, ordinary_failures_get_none)
{
    expect_hint("cat missing.txt /nowhere/x /tmp/never-made ~/nothing ../nothing", NULL);
    expect_hint("python3 -c 'open(\"src/none.c\")'", NULL);
    expect_hint("node -e 'require(\"./none\")'", NULL);
    expect_hint("git show nothing", NULL);
    expect_hint("git branch new; true", NULL);
    fixture_write("b.txt", "Could not resolve host\n");
    const struct result differs = SAFESH("-c", "diff a.txt b.txt");
    cr_expect(differs.status == 1 && !*differs.err, "%s", differs.err);
}

Test(hints, a_server_on_the_host)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert_eq(bind(server, (struct sockaddr *)&address, sizeof address), 0);
    cr_assert_eq(getsockname(server, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    const int port = ntohs(address.sin_port);
    const char *fetch = format("curl -sS -m 5 http://127.0.0.1:%d/", port);
    expect_hint(fetch, NULL);
    cr_assert_eq(listen(server, 4), 0);
    expect_hint(fetch, "its own loopback");
    expect_hint(format("node -e 'net.connect(%d, \"127.0.0.1\").end()'", port), "its own loopback");
    close(server);
}

Test(hints, messages_that_need_a_network_or_a_wrong_rule)
{
    static const char *const rows[][2] = {
        {"curl: (6) Could not resolve host: a.invalid\n", "`safesh request --host a.invalid "},
        {"npm error code E401\nnpm error 401 Unauthorized - GET https://npm.test:8443/x\n",
         "--login npm.test:8443`"},
        {"socket.gaierror: [Errno -3] Temporary failure in name resolution\n", "no network"},
        {"Error: getaddrinfo EAI_AGAIN a.invalid\r\n    at lookup\r\n", "no network"},
        {"tool: cannot write 'src/a.c': Read-only file system", "workspace is read-only"},
        {"OSError: [Errno 30] Read-only file system: '/usr/lib/a b'", "'/usr/lib/a b' is read-only"},
    };
    struct session session;
    struct error error;
    const bool opened = session_open(&fixture.arena, &(struct session_options){0}, &session, &error);
    cr_assert(opened, "%s", error.text);
    const struct plan plan = {.cwd = session.view.workspace};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *hint = cause_explain(&fixture.arena, &session, &plan, rows[i][0], strlen(rows[i][0]));
        cr_expect(hint && strstr(hint, rows[i][1]), "%s", rows[i][0]);
    }
}

Test(hints, a_job_that_other_commands_cannot_see)
{
    static const char taken[] = "echo 'Error: listen EADDRINUSE: address already in use :::3000' >&2; false";
    cr_assert_eq(SAFESH("--background", "-c", "sleep 60").status, 0);
    expect_hint(taken, "a job may hold that port: `safesh stop 1` ends `sleep 60`");
    cr_expect(strstr(SAFESH("-c", "nice lsof -i :3000").err, "hidden from other commands: `safesh stop 1`"));
    expect_hint("false", NULL);
    must_run("safesh stop 1");
    expect_hint(taken, NULL);
}

Test(hints, a_crash_is_named)
{
    expect_hint("ulimit -c 0; kill -SEGV $$", "status 139: Segmentation fault");
    expect_hint("exit 11", NULL);
}

Test(hints, a_hidden_sibling_works_once_it_is_granted)
{
    fixture_write("../sibling/index.js", "");
    cr_assert_eq(symlink("../../sibling", "node_modules/sibling"), 0);
    static const char *const scripts[] = {"node -e 'require(\"sibling\")'", "cd ../sibling"};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        expect_hint(scripts[i], format("%s/sibling is hidden", fixture.home));
        cr_expect_eq(SAFESH("--read", "../sibling", "-c", "sh s.sh").status, 0);
    }
}

Test(hints, a_variable_that_stays_out_works_once_it_is_passed)
{
    setenv("DEPLOY_TARGET", "north", 1);
    expect_hint("python3 -c 'import os; os.environ[\"NOBODYS\"]'", NULL);
    expect_hint("python3 -c 'import os; os.environ[\"DEPLOY_TARGET\"]'", "DEPLOY_TARGET is set for the user");
    fixture_configure("env: {pass: [DEPLOY_TARGET]}");
    must_run("sh s.sh");
}

Test(hints, a_private_registry_answers_once_the_token_is_passed)
{
    fixture_write("view.js",
                  "const server = require('http').createServer((request, reply) => {\n"
                  "  reply.statusCode = request.headers.authorization == 'Bearer open' ? 200 : 401\n"
                  "  reply.end('{\"username\": \"me\"}')\n"
                  "}).listen(4873, () => require('child_process')\n"
                  "  .spawn('npm', ['ping', '--registry=http://localhost:4873'], {stdio: 'inherit'})\n"
                  "  .on('exit', process.exit))\n");
    expect_hint("node view.js", "_authToken=${NAME} in /safesh/home/.npmrc");
    setenv("NAME", "open", 1);
    fixture_configure("env: {pass: [NAME]}");
    must_run("echo '//localhost:4873/:_authToken=${NAME}' > /safesh/home/.npmrc");
    must_run("sh s.sh");
}

Test(hints, what_perf_says_without_counters)
{
    expect_hint("echo 'No permission to enable task-clock event.' >&2; exit 255",
                "valgrind --tool=callgrind");
}
