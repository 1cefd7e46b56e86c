#include "base/file.h"
#include "run/session.h"
#include "steps/advice.h"
#include "tests/exec/script.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/pidfd.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATIENCE_MS = 30000 };

TestSuite(process, .init = fixture_open, .fini = fixture_close);

static void await_output(struct child child)
{
    char byte;
    cr_assert_eq(read(child.out_fd, &byte, 1), 1);
}

/* The script's processes hold a lock on a.txt for as long as any of them lives. */
static bool take_lock(void)
{
    const int fd = open("a.txt", O_RDONLY);
    const bool taken = flock(fd, LOCK_EX | LOCK_NB) == 0;
    close(fd);
    return taken;
}

Test(process, the_shell_answers_for_command_and_type)
{
    expect_part(must_run("command -v ls"), "/ls\n");
    expect_part(must_run("type ls"), "ls is /");
}

Test(process, status_and_streams_are_the_commands_own)
{
    const struct result result = script_run("printf 'a\\0b'; echo oops >&2; exit 125");
    cr_expect_eq(result.status, 125);
    cr_expect(result.out_length == 3 && memcmp(result.out, "a\0b", 3) == 0);
    cr_expect_str_eq(result.err, "oops\n");
    cr_expect_eq(script_run("kill -USR1 $$").status, 128 + SIGUSR1);
}

Test(process, a_program_that_cannot_run_is_explained)
{
    fixture_write("plain", "echo no shebang\n");
    fixture_write("windows", "#!/bin/sh\r\necho\r\n");
    cr_assert(chmod("plain", 0755) == 0 && chmod("windows", 0755) == 0);
    expect_output("./plain", "no shebang\n");
    expect_part(SAFESH("-c", "./windows").err, "CRLF");
    expect_part(SAFESH("-c", "./a.txt").err, "chmod +x");
    const struct result result = SAFESH("--profile", "container", "-c", "no-such-program");
    cr_expect_eq(result.status, 127);
    cr_expect_str_eq(result.err, "safesh: no-such-program: no such program\n");
}

Test(process, redirections_apply_in_order)
{
    fixture_write("both.sh", "echo out; echo err >&2\n");
    must_run("cat > f <<< $'a\\nb'");
    must_run("sh both.sh >> f 2>&1");
    expect_output("cat < f", "a\nb\nout\nerr\n");
    expect_output("sh both.sh 2>&1 > /dev/null", "err\n");
    const struct result result = SAFESH("-c", "echo x > missing/f");
    cr_expect_eq(result.status, 1);
    expect_part(result.err, "safesh: missing/f: ");
}

Test(process, input_and_assignments_reach_the_command)
{
    fixture_write("show.sh", "echo $GREETING $PAGER; cat\n");
    const struct result result =
        child_finish(child_start(ARGV(fixture.program, "-c", "GREETING=hi PAGER=less sh show.sh"), "fed\n"));
    cr_expect_str_eq(result.out, "hi less\nfed\n");
}

Test(process, streams_that_end_in_one_place_keep_their_order)
{
    fixture_write("mix.sh", "for i in 1 2 3; do echo o$i; echo e$i >&2; done\n");
    const struct result result = HOST("sh", "-c", "\"$0\" -c 'sh mix.sh' 2>&1", fixture.program);
    cr_expect_str_eq(result.out, "o1\ne1\no2\ne2\no3\ne3\n");
}

Test(process, a_lost_reader_ends_the_command)
{
    fixture_write("script.sh", "exec yes\n");
    const struct result result =
        HOST("sh", "-c", "{ \"$0\" -c 'sh script.sh'; echo $? >&2; } | head -1", fixture.program);
    cr_expect_str_eq(result.out, "y\n");
    cr_expect_str_eq(result.err, "141\n");
}

Test(process, the_timeout_stops_even_a_command_that_ignores_it)
{
    fixture_write("script.sh", "trap '' TERM; sleep 100\n");
    const struct result result = SAFESH("--timeout", "1", "-c", "sh script.sh");
    cr_expect_eq(result.status, 124);
    expect_part(result.err, "after 1 s (limits.timeout");
}

Test(process, no_request_gets_more_than_the_longest_timeout)
{
    fixture_configure("limits: {max_timeout: 5, job_timeout: 7}\n");
    static struct session session;
    struct error error;
    cr_assert(session_open(&fixture.arena, &(struct session_options){0}, &session, &error));
    for (int job = 0; job < 2; job++) {
        const struct request request = {
            .command = "true", .command_length = 4, .timeout = 60, .background = job};
        struct verdict verdict;
        cr_assert(advice_judge(&fixture.arena, &session.gate, &request, &verdict, &error));
        cr_expect_eq(verdict.plan.timeout, job ? 7 : 5);
    }
}

Test(process, output_stops_exactly_at_its_limit)
{
    fixture_configure("limits: {output: 100K}\n");
    cr_expect_eq(script_run("head -c 102400 /dev/zero").status, 0);
    const struct result result = script_run("head -c 10000000 /dev/zero");
    cr_expect_eq(result.status, 124);
    cr_expect_eq(result.out_length, 102400);
    expect_part(result.err, "102400 bytes of output (limits.output)");
}

Test(process, signals_reach_the_command)
{
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        const struct child child = script_start(
            "trap 'echo caught; exit 7' INT TERM HUP; echo; for i in $(seq 100); do sleep 1; done");
        await_output(child);
        kill(child.pid, signals[i]);
        const struct result result = child_finish(child);
        cr_expect_eq(result.status, 7);
        cr_expect_str_eq(result.out, "caught\n");
    }
}

Test(process, nothing_outlives_the_command)
{
    cr_expect_eq(script_run("exec 9<a.txt; flock 9 || exit; setsid sleep 100 &").status, 0);
    cr_expect(take_lock());
}

/* Below safesh come bwrap and then the launcher, each an only child. */
static int open_launcher(pid_t pid)
{
    for (int depth = 0; depth < 2; depth++) {
        pid = (pid_t)strtol(fixture_read(format("/proc/%d/task/%d/children", pid, pid)), NULL, 10);
        cr_assert_gt(pid, 0);
    }
    return pidfd_open(pid, 0);
}

static bool ends(int process)
{
    return poll(&(struct pollfd){.fd = process, .events = POLLIN}, 1, PATIENCE_MS) == 1;
}

/* Not even if the launcher is suspended, and so cannot see that safesh is gone. */
Test(process, nothing_outlives_a_killed_safesh)
{
    const struct child child = script_start("exec 9<a.txt; flock 9; setsid sleep 150 & echo; wait");
    await_output(child);
    cr_expect(!take_lock());
    FD_SCOPED launcher = open_launcher(child.pid);
    cr_assert_eq(pidfd_send_signal(launcher, SIGSTOP, NULL, 0), 0);
    kill(child.pid, SIGKILL);
    cr_expect(ends(launcher));
    cr_expect_eq(HOST("flock", "-w", "30", "a.txt", "true").status, 0);
    pidfd_send_signal(launcher, SIGKILL, NULL, 0);
    child_finish(child);
}

/* The pause lets safesh read all that the launcher sends at the start. */
Test(process, the_timeout_holds_while_safesh_is_suspended)
{
    fixture_configure("limits: {timeout: 2}\n");
    const struct child child = script_start("trap '' TERM; sleep 0.3; echo; exec sleep 100");
    await_output(child);
    FD_SCOPED launcher = open_launcher(child.pid);
    usleep(50000); /* So that it is stopped in its wait, and finds the report before the time. */
    kill(child.pid, SIGSTOP);
    cr_expect(ends(launcher));
    kill(child.pid, SIGCONT);
    cr_expect_eq(child_finish(child).status, 124);
}

Test(process, a_missing_folder_fails_like_cd)
{
    const struct result result = SAFESH("--cwd", "gone", "-c", "touch made");
    cr_expect_eq(result.status, 1);
    expect_part(result.err, "/gone: no such folder\n");
    cr_expect(!fixture_exists("made"));
}
