/* A workspace's commands share their pids and IPC, and nothing that one of them was granted. */
#include "base/text.h"
#include "tests/exec/script.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(processes, .init = fixture_open, .fini = fixture_close);

/* Gives the first line that the child prints. */
static const char *await_line(struct child child)
{
    struct text line = {.arena = &fixture.arena};
    for (char byte; read(child.out_fd, &byte, 1) == 1 && byte != '\n';)
        text_add_char(&line, byte);
    cr_assert_gt(line.length, 0);
    return text_string(&line);
}

static bool is_running(const char *pid)
{
    return SAFESH("-c", format("kill -0 %s", pid)).status == 0;
}

Test(processes, a_pid_means_the_same_to_the_next_command)
{
    const struct child server = script_start("echo $$; exec sleep 100");
    const char *pid = await_line(server);
    must_run(format("ps -p %s", pid));
    must_run(format("kill -USR1 %s", pid));
    cr_expect_eq(child_finish(server).status, 128 + SIGUSR1);
}

Test(processes, another_workspace_sees_none_of_them)
{
    const struct child server = script_start("echo $$; exec sleep 123");
    await_line(server);
    fixture_write("../other/a.txt", "");
    cr_expect_null(strstr(SAFESH("--workspace", "../other", "-c", "ps -e -o args").out, "123"));
    kill(server.pid, SIGTERM);
    child_finish(server);
}

Test(processes, none_can_use_the_grants_of_another)
{
    fixture_write(".git/hooks/pre-commit", "#!/bin/sh\necho $$; exec sleep 100\n");
    cr_assert_eq(chmod(".git/hooks/pre-commit", 0755), 0);
    const struct child git =
        child_start(ARGV(fixture.program, "-c", "git commit --allow-empty -m Slow 2>&1"), NULL);
    const char *pid = await_line(git);
    cr_assert(is_running(pid));
    const char *bwrap = format("$(ps -o ppid= -p $(ps -o sid= -p %s) | tr -d ' ')", pid);
    expect_each_to_fail(NOT_PERMITTED,
                        ARGV(format("ls /proc/%s/root/", pid), format("cat /proc/%s/environ", pid),
                             format(": </proc/%s/mem", pid), format("ls /proc/%s/root/", bwrap),
                             "ls /proc/1/root/"));
    kill(git.pid, SIGTERM);
    child_finish(git);
}

Test(processes, a_command_with_credentials_has_its_own)
{
    fixture_write("../.config/safesh/rules.d/readlink.yaml",
                  "programs: [readlink]\ndecision: allow\noperands: text\n"
                  "options: {flag: [-v]}\ncases: [{with: [-v], decision: allow, grants: [remote]}]\n"
                  "examples: {allow: [readlink -v a]}\n");
    const char *shared = must_run("readlink /proc/self/ns/pid /proc/self/ns/ipc");
    expect_output("readlink /proc/self/ns/pid /proc/self/ns/ipc", shared);
    const struct strings own =
        strings_split(&fixture.arena, must_run("readlink -v /proc/self/ns/pid /proc/self/ns/ipc"), "\n");
    cr_assert_eq(own.count, 2);
    VEC_EACH (name, &own)
        cr_expect_null(strstr(shared, *name), "%s is shared", *name);
}

Test(processes, a_limit_counts_and_ends_only_its_own_command)
{
    const struct child crowd = script_start("for i in $(seq 20); do sleep 100 & done; echo $!; wait");
    const char *pid = await_line(crowd);
    fixture_configure("limits: {processes: 10}\n");
    cr_expect_eq(SAFESH("-c", "sleep 0.3").status, 0);
    fixture_write("many.sh", "for i in $(seq 20); do sleep 100 & done; wait\n");
    cr_expect_eq(SAFESH("-c", "sh many.sh").status, 124);
    cr_expect(is_running(pid));
    kill(crowd.pid, SIGTERM);
    child_finish(crowd);
}

Test(processes, what_a_foreground_command_leaves_is_ended_and_told)
{
    const struct result result = script_run("setsid sleep 100 >/dev/null 2>&1 & printf $!");
    expect_part(result.err, "safesh: ended 1 process that the command left running");
    expect_part(result.err, "`background`");
    cr_expect(!is_running(result.out));
}

Test(processes, killing_the_launcher_frees_no_process)
{
    const struct result result =
        script_run("setsid sleep 100 >/dev/null 2>&1 & printf $!\n"
                   "until grep -q '^State:.S' /proc/$PPID/status; do :; done # It has reported the start.\n"
                   "kill -9 $PPID; wait");
    cr_expect_eq(result.status, 128 + SIGKILL);
    cr_expect(!is_running(result.out));
}

Test(processes, a_script_may_signal_its_own_group)
{
    cr_expect_eq(script_run("trap '' TERM; kill 0; exit 7").status, 7);
}

Test(processes, a_job_lives_while_any_of_its_processes_does)
{
    fixture_write("start.sh", "setsid sleep 100 >/dev/null 2>&1 & echo $! >/tmp/pid; exit 3\n");
    cr_assert_str_eq(SAFESH("--background", "-c", "sh start.sh").out, "1\n");
    const char *pid = script_run("until [ -s /tmp/pid ]; do sleep 0.05; done; printf $(cat /tmp/pid)").out;
    cr_expect(is_running(pid));
    expect_part(SAFESH("jobs").out, "running");
    expect_part(SAFESH("stop", "1").out, "stopped, exit 3");
    cr_expect(!is_running(pid));
}

/* As from a container that shares the state folder. The job that it starts lives while this shell does. */
static struct child start_in_other_pids(const char *script)
{
    return child_start(ARGV("unshare", "--map-current-user", "--pid", "--mount-proc", "--kill-child", "sh",
                            "-c", script, fixture.program),
                       NULL);
}

Test(processes, none_runs_beside_a_job_that_it_cannot_see)
{
    must_run("true");
    cr_expect_eq(child_finish(start_in_other_pids("\"$0\" -c true")).status, 0);
    cr_assert_str_eq(SAFESH("--background", "-c", "sleep 100").out, "3\n");
    expect_part(child_finish(start_in_other_pids("\"$0\" -c 'touch made'")).err, "processes of job 3");
    cr_expect_not(fixture_exists("made"));
    cr_expect_eq(child_finish(start_in_other_pids("\"$0\" wait --timeout 1")).status, 124);
    cr_assert_eq(SAFESH("stop", "3").status, 0);

    fixture_write("up.sh", "echo up; exec sleep 100\n");
    const struct child other =
        start_in_other_pids("\"$0\" --background -c 'sh up.sh' >/dev/null 2>&1; \"$0\" wait --match up "
                            ">/dev/null; echo up; exec sleep 100");
    await_line(other);
    expect_part(SAFESH("-c", "true").err, "the job's caller");
    kill(other.pid, SIGKILL);
    child_finish(other);
    SAFESH("wait");
    cr_expect_eq(SAFESH("-c", "true").status, 0);
}

Test(processes, small_segments_stay_and_large_ones_go)
{
    fixture_write("make.py", "import ctypes, sys\n"
                             "c, size = ctypes.CDLL(None), int(sys.argv[1])\n"
                             "c.shmat.restype = ctypes.c_void_p\n"
                             "ctypes.memset(c.shmat(c.shmget(0, size, 0o600), None, 0), 1, size)\n");
    must_run("python3 make.py 12345");
    expect_part(script_run("cat /proc/sysvipc/shm").out, " 12345 ");
    must_run("python3 make.py 20000000");
    cr_expect_null(strstr(script_run("cat /proc/sysvipc/shm").out, " 20000000 "));
}
