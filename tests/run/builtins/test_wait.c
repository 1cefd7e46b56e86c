#include "base/text.h"
#include "tests/exec/script.h"

TestSuite(wait, .init = fixture_open, .fini = fixture_close);

static void start_job(const char *script)
{
    fixture_write("job.sh", script);
    cr_assert_str_eq(SAFESH("--background", "-c", "sh job.sh").out, "1\n");
}

Test(wait, gives_the_jobs_status_and_the_end_of_its_output)
{
    start_job("sleep 0.5; seq 30; exit 7");
    const struct result result = SAFESH("-c", "safesh wait 1 --tail 2");
    cr_expect_eq(result.status, 7);
    cr_expect_str_eq(result.out, "29\n30\njob: ended, exit 7\n");
    cr_expect_eq(SAFESH("wait", "1").status, 7);
    cr_expect(starts_with(SAFESH("show", "1", "--tail", "1").out, "30\njob: ended"));
}

Test(wait, returns_when_the_port_answers_or_the_text_is_printed)
{
    start_job("sleep 0.4; echo 'is ready'; sleep 0.3; exec python3 -m http.server -b 127.0.0.1 8123");
    expect_part(must_run("safesh wait 1 --match 'is ready'"), "is ready\n");
    expect_part(must_run("safesh wait 1 --port 8123 --json"), "\"until\":\"port\"");
    must_run("curl -sf http://127.0.0.1:8123/a.txt");
    const struct result late = SAFESH("-c", "safesh wait 1 --port 8124 --timeout 1");
    cr_expect_eq(late.status, 124);
    expect_part(late.out, "job: running");
    must_run("safesh stop 1");
}

Test(wait, fails_if_the_job_ends_first)
{
    start_job("echo other");
    const struct result result = SAFESH("wait", "1", "--match", "ready");
    cr_expect_eq(result.status, 1);
    expect_part(result.err, "job 1 ended before it printed that");
    expect_part(SAFESH("wait", "1", "--port", "65536").err, "--port must be from 1 to 65535");
    expect_part(SAFESH("wait", "9").err, "no job 9");
}

Test(wait, takes_the_newest_job_so_that_one_list_can_use_a_server)
{
    expect_part(SAFESH("wait").err, "no job to wait for");
    start_job("exit 3");
    fixture_write("../steps.json",
                  "[{\"command\": \"python3 -m http.server -b 127.0.0.1 8123\", \"background\": true},"
                  " {\"command\": \"safesh wait --port 8123\"},"
                  " {\"command\": \"curl -sf http://127.0.0.1:8123/.gitignore\"},"
                  " {\"command\": \"safesh stop 2\", \"when\": \"always\"}]");
    expect_part(SAFESH("--steps", "../steps.json").err, "step 1: job 2; steps 2-4: exit 0\n");
}
