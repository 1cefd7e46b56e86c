#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "store/jobs.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

TestSuite(jobs, .init = fixture_open, .fini = fixture_close);

#define expect_in(text, part) cr_expect_not_null(strstr((text), (part)), "%s", (text))

static const cJSON *parse(const char *line)
{
    struct error error;
    const cJSON *object = json_parse_object(&fixture.arena, line, strlen(line), &error);
    cr_assert_not_null(object, "%s: %.200s", error.text, line);
    return object;
}

/* Returning at all shows that the job holds neither of the caller's pipes. */
static const char *start(const char *command)
{
    const struct result result = SAFESH("--background", "-c", command);
    cr_assert_eq(result.status, 0, "%s", result.err);
    return format("%.*s", (int)strcspn(result.out, "\n"), result.out);
}

static const char *await_shown(const char *id, const char *part)
{
    const char *shown = "";
    for (int i = 0; i < 600 && !strstr(shown = SAFESH("show", id).out, part); i++)
        usleep(50 * 1000);
    cr_assert_not_null(strstr(shown, part), "%s", shown);
    return shown;
}

static const char *state_folder(void)
{
    glob_t found;
    cr_assert_eq(glob(format("%s/.local/state/safesh/*/jobs", fixture.home), 0, NULL, &found), 0);
    const char *folder = path_parent(&fixture.arena, found.gl_pathv[0]);
    globfree(&found);
    return folder;
}

Test(jobs, outlives_its_caller_until_stopped_and_can_be_undone)
{
    fixture_write("s.sh", "rm a.txt; echo first; echo second >&2; sleep 60\n");
    const char *id = start("sh s.sh");
    expect_in(await_shown(id, "second"), "job: running\noutput:\nfirst\nsecond\n");
    cr_expect(starts_with(must_run(format("safesh show %s --tail 1", id)), "second\n"));
    expect_in(must_run("safesh jobs"), "running");
    expect_in(must_run(format("safesh stop %s", id)), "stopped, exit 143");
    cr_expect_eq(SAFESH("undo", id).status, 0);
    cr_expect(fixture_exists("a.txt"));
    const struct result again = SAFESH("stop", id);
    cr_expect_eq(again.status, 125);
    expect_in(again.err, "is not running (stopped");
}

Test(jobs, kills_one_that_ignores_term)
{
    fixture_write("s.sh", "trap '' TERM; echo ready; sleep 50\n");
    const char *id = start("sh s.sh");
    await_shown(id, "ready");
    expect_in(SAFESH("stop", id).out, "stopped, exit 137");
}

Test(jobs, answers_in_json_and_from_inside_a_command)
{
    const cJSON *started = parse(SAFESH("--json", "-c", "safesh --background -c 'cat <<< hello'").out);
    cr_expect(cJSON_IsTrue(cJSON_GetObjectItem(started, "background")));
    cr_expect_not(cJSON_HasObjectItem(started, "exit"));
    const char *id = json_string(started, "id", "none");
    await_shown(id, "ended, exit 0");
    const cJSON *job = cJSON_GetObjectItem(parse(SAFESH("show", id, "--json").out), "job");
    cr_expect_str_eq(json_string(job, "output", ""), "hello\n");
    cr_expect_str_eq(json_string(parse(SAFESH("jobs", "--json").out), "state", ""), "ended");
}

Test(jobs, says_when_nothing_started)
{
    const struct result refused = SAFESH("-c", "safesh --background -c 'cat ~/photos/keep.jpg'");
    cr_expect_eq(refused.status, 126);
    expect_in(refused.err, "refused (path.");
    cr_expect_str_empty(SAFESH("jobs").out);
    await_shown(start("true"), "ended");
    const char *folder = format("%s/jobs", state_folder());
    cr_assert_eq(rename(folder, format("%s.old", folder)), 0);
    fixture_write(folder, "in the way");
    const struct result broken = SAFESH("--background", "-c", "touch made");
    cr_expect_eq(broken.status, 125);
    expect_in(broken.err, "cannot start the job");
    cr_expect_not(fixture_exists("made"));
}

Test(jobs, stop_names_a_bad_id)
{
    must_run("true");
    expect_in(SAFESH("stop", "1").err, "has no job 1");
    expect_in(SAFESH("stop", "../1").err, "name one job");
    expect_in(SAFESH("-c", "safesh stop").err, "name one job");
}

Test(jobs, has_a_life_of_its_own)
{
    fixture_configure("limits: {job_timeout: 1}\n");
    await_shown(start("sleep 60"), "ended, exit 124 limit.timeout");
}

Test(jobs, keeps_the_newest_output_in_bounded_space)
{
    const char *id = start("seq 900000");
    const char *shown = await_shown(id, "job: ended");
    cr_expect(ends_with(shown, "\n899999\n900000\n"));
    expect_in(shown, "last MiB):\n899801\n");
    struct stat status;
    cr_assert_eq(stat(format("%s/jobs/%s.out", state_folder(), id), &status), 0);
    cr_expect_leq(status.st_size, (off_t)2 * JOBS_OUTPUT_BYTES);
}

Test(jobs, shows_a_killed_supervisor_and_expires_only_what_has_ended)
{
    const char *lost = start("sleep 60"), *running = start("sleep 61");
    FD_SCOPED supervisor = jobs_open_supervisor(state_folder(), lost);
    cr_assert_eq(syscall(SYS_pidfd_send_signal, supervisor, SIGKILL, NULL, 0), 0);
    await_shown(lost, "lost: its supervisor was killed");
    expect_in(SAFESH("stop", lost).err, "is not running (lost");
    sleep(2);
    expect_in(SAFESH("gc", "--older-than", "1s").out, "ended jobs removed: 1");
    const char *listed = SAFESH("jobs").out;
    cr_expect(strstr(listed, "sleep 61") && !strstr(listed, "sleep 60"), "%s", listed);
    cr_expect_eq(SAFESH("stop", running).status, 0);
}

Test(jobs, an_ampersand_gets_steps_in_both_forms)
{
    static const char *const rows[][3] = {
        {"make &", "[{\"command\":\"make\",\"background\":true,\"when\":\"always\"}]",
         "run: safesh --background -c make\n"},
        {"nohup make > log 2>&1 & disown", "[{\"command\":\"nohup make > log 2>&1\",\"background\":true,",
         "run: safesh --background -c 'nohup make > log 2>&1'\n"},
        {"make & sleep 2 && ls",
         "{\"command\":\"sleep 2\",\"when\":\"always\"},{\"command\":\"ls\",\"when\":\"success\"}]",
         "-c make\nsafesh: then: sleep 2\nsafesh: if ok: ls\n"},
        {"cd src && make & ls",
         "\"cwd\":\"src\",\"background\":true,\"when\":\"always\"},{\"command\":\"ls\",\"when\"",
         "-c 'env -C src make'\nsafesh: then: ls\n"},
        {"safesh --background -c 'cd src && make'",
         "[{\"command\":\"make\",\"cwd\":\"src\",\"background\":true,",
         "run: safesh --background -c 'env -C src make'\n"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *json = SAFESH("check", "--json", "-c", rows[i][0]).out,
                   *text = SAFESH("check", "-c", rows[i][0]).err;
        expect_in(json, rows[i][1]);
        expect_in(text, rows[i][2]);
    }
}

Test(jobs, the_inner_command_is_judged_as_a_request)
{
    static const struct verdict_row rows[] = {
        {"allow", "safesh --background --timeout 10m -c 'make test'"},
        {"allow", "safesh -c make --background"},
        {"deny", "safesh --background -c 'rm -rf .'"},
        {"deny", "safesh --background --profile container -c ls"},
        {"deny", "safesh --background -c ls -c pwd"},
        {"deny", "safesh --background -c ls > a.txt"},
        {"deny", "X=1 safesh --background -c ls"},
        {"deny", "safesh --background"},
        {"deny", "safesh jobs 3"},
    };
    expect_verdicts(NULL, rows, COUNT_OF(rows));
    expect_verdicts("container",
                    (const struct verdict_row[]){{"deny", "safesh jobs 3"}, {"allow", "safesh jobs"}}, 2);
    expect_verdicts("strict",
                    (const struct verdict_row[]){{"ask", "safesh undo"}, {"allow", "safesh undo --dry-run"}},
                    2);
}

Test(jobs, a_server_answers_the_next_call)
{
    fixture_write("server.js", "require('http').createServer((_, r) => r.end('pong'))"
                               ".listen(8123, '127.0.0.1', () => console.log('listening'));\n");
    fixture_write("client.js",
                  "require('http').get('http://127.0.0.1:8123', r => r.pipe(process.stdout));\n");
    const char *id = start("node server.js");
    await_shown(id, "listening");
    cr_expect_str_eq(SAFESH("-c", "node client.js").out, "pong");
    cr_expect_eq(SAFESH("stop", id).status, 0);
    expect_in(SAFESH("-c", "node client.js").err, "ECONNREFUSED");
}

Test(jobs, a_missing_program_is_reported)
{
    const struct result result = SAFESH("--profile", "container", "--background", "-c", "no-such-program");
    /* On a loaded machine the call may have returned first. */
    cr_expect(result.status == 127 ? !*result.out : result.status == 0, "%d %s", result.status, result.err);
    await_shown("1", "job: ended, exit 127");
}

Test(jobs, one_that_waits_for_its_turn_is_stopped_unrun)
{
    fixture_write(".git/hooks/pre-commit", "#!/bin/sh\necho holding\nsleep 60\n");
    cr_assert_eq(chmod(".git/hooks/pre-commit", 0755), 0);
    const char *holder = start("git commit --allow-empty -m slow");
    await_shown(holder, "holding");
    expect_in(SAFESH("stop", start("rm -r src")).out, "stopped");
    expect_in(SAFESH("stop", holder).out, "stopped, exit 143");
    cr_expect(fixture_exists("src/a.c"));
}

Test(jobs, listings_give_local_time_as_the_report_does)
{
    cr_assert_eq(setenv("TZ", "EAST-9", true), 0);
    cr_assert_eq(SAFESH("--background", "-c", "true").status, 0);
    fixture_write("a.key", "");
    cr_assert_eq(SAFESH("-c", "cat a.key").status, 126);
    static const char *const listings[] = {"log", "jobs", "pending"};
    for (size_t i = 0; i < COUNT_OF(listings); i++) {
        const char *json = strstr(SAFESH(listings[i], "--json").out, "\"time\":\"");
        cr_assert(json, "%s", listings[i]);
        const time_t time = clock_read_stamp(json + strlen("\"time\":\""));
        const char *east = clock_stamp(&fixture.arena, time + (time_t)9 * 60 * 60);
        const char *text = SAFESH(listings[i]).out;
        cr_expect(strstr(text, format("%.10s %.8s", east, east + 11)), "%s", text);
    }
}
