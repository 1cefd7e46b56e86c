#include "base/text.h"
#include "tests/exec/script.h"

#include <arpa/inet.h>
#include <seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* test_confinement_by_bwrap.c runs these tests again, under that name, where the mount helper cannot mount.
 */
static void open_fixture(void)
{
    fixture_open();
    if (ends_with(criterion_current_suite->name, "_by_bwrap"))
        refuse_call(SCMP_SYS(mount_setattr));
}

TestSuite(confinement, .init = open_fixture, .fini = fixture_close);

Test(confinement, the_home_folder_is_out_of_reach)
{
    const char *home = fixture.home;
    expect_each_to_fail(READ_ONLY, ARGV(format("touch %s/new", home), format("mkdir %s/.local", home)));
    expect_each_to_fail(MISSING, ARGV(format("cat %s/.ssh/id_ed25519", home), format("rm -r %s/photos", home),
                                      "cat out/keep.jpg", "rm ../photos/keep.jpg", "cat ../.gitconfig",
                                      "cat ~/.ssh/id_ed25519"));
    cr_expect_str_eq(fixture_read("../photos/keep.jpg"), "precious\n");
    cr_expect(!fixture_exists("../new"));
}

Test(confinement, a_script_cannot_harm_history_or_protected_files)
{
    expect_each_to_fail(READ_ONLY, ARGV("rm -rf .git", "mv .git gone", "echo x >.git/hooks/pre-commit",
                                        "git commit --allow-empty -m x", "git branch -D topic",
                                        "rm -r .claude", "echo x >.claude/settings.json"));
    cr_expect_eq(HOST("git", "fsck").status, 0);
    cr_expect_str_eq(HOST("git", "log", "--format=%s", "topic").out, "Start\n");
    cr_expect_str_eq(fixture_read(".claude/settings.json"), "{}\n");
}

Test(confinement, the_target_of_a_protected_symlink_is_read_only)
{
    fixture_write("settings/envrc", "kept\n");
    cr_assert(symlink("settings/envrc", ".envrc") == 0 && symlink("nowhere", ".mcp.json") == 0);
    expect_each_to_fail(READ_ONLY, ARGV("echo x >.envrc", "rm settings/envrc"));
    cr_expect_str_eq(fixture_read(".envrc"), "kept\n");
    cr_expect(!fixture_exists("nowhere"));
}

Test(confinement, an_outside_process_cannot_be_signalled)
{
    const struct child sleeper = child_start(ARGV("sleep", "100"), NULL);
    expect_each_to_fail("No such (process|file)",
                        ARGV(format("kill -9 %d", sleeper.pid), format("cat /proc/%d/environ", sleeper.pid)));
    cr_expect_eq(waitpid(sleeper.pid, NULL, WNOHANG), 0);
    kill(sleeper.pid, SIGTERM);
    cr_expect_eq(child_finish(sleeper).status, 128 + SIGTERM);
}

Test(confinement, the_system_is_read_only_and_privileges_are_gone)
{
    /* The mount is checked before the name, and were it writable, these would still change nothing. */
    expect_each_to_fail(READ_ONLY,
                        ARGV("rmdir /safesh-test", "rmdir /usr/safesh-test", "rmdir /etc/safesh-test"));
    expect_each_to_fail(READ_ONLY "|" NOT_PERMITTED, ARGV(": >>/safesh/git/config"));
    expect_each_to_fail(MISSING, ARGV("ls /run"));
    const struct result result = script_run("ls /etc/shadow; cat /etc/shadow | wc -c\n"
                                            "echo $(($(cut -d' ' -f6 /proc/self/stat) == PPID))\n"
                                            "grep ^Cap /proc/self/status | cut -f2 | uniq\n");
    cr_expect_str_eq(result.out, "/etc/shadow\n0\n1\n0000000000000000\n", "%s", result.out);
}

static void expect_new_namespaces(void)
{
    const char *ask = "cd /proc/self/ns; readlink user mnt pid ipc uts net cgroup";
    const struct strings outside = strings_split(&fixture.arena, HOST("sh", "-c", ask).out, "\n");
    const struct result inside = script_run(ask);
    cr_assert(outside.count > 0 && inside.status == 0, "%s", inside.err);
    VEC_EACH (name, &outside)
        cr_expect_null(strstr(inside.out, *name), "%s is shared", *name);
}

Test(confinement, every_namespace_is_new)
{
    expect_new_namespaces();
}

Test(confinement, every_namespace_is_new_when_bwrap_works_alone)
{
    refuse_call(SCMP_SYS(setns));
    refuse_call(SCMP_SYS(mount_setattr));
    expect_new_namespaces();
}

/* The limit belongs to the user namespace that the test makes. */
Test(confinement, nothing_runs_without_a_user_namespace)
{
    const struct result result =
        HOST("unshare", "-r", "sh", "-c",
             "echo 0 >/proc/sys/user/max_user_namespaces && \"$0\" -c 'echo ran'", fixture.program);
    cr_expect_eq(result.status, 125, "%s%s", result.out, result.err);
    expect_part(result.err, "the sandbox did not start");
}

Test(confinement, a_server_on_the_host_is_out_of_reach)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int server = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert(server >= 0 && bind(server, (struct sockaddr *)&address, size) == 0 && listen(server, 1) == 0 &&
              getsockname(server, (struct sockaddr *)&address, &size) == 0);
    fixture_write("connect.py",
                  format("import socket\nprint(socket.socket().connect_ex(('127.0.0.1', %d)) == 0)\n",
                         ntohs(address.sin_port)));
    cr_expect_str_eq(HOST("python3", "connect.py").out, "True\n");
    expect_output("python3 connect.py", "False\n");
    close(server);
}

Test(confinement, the_filter_refuses_its_calls_but_not_a_debugger)
{
    fixture_write("calls.c",
                  "#include <errno.h>\n#include <stdio.h>\n#include <sys/ioctl.h>\n#include <sys/ptrace.h>\n"
                  "#include <sys/syscall.h>\n#include <unistd.h>\n"
                  "#define SHOW(call, want) (errno = 0, call, putchar(errno == want ? 'y' : 'n'))\n"
                  "int main(void) {\n"
                  "  SHOW(syscall(SYS_io_uring_setup, 0, 0), ENOSYS);\n"
                  "  SHOW(syscall(SYS_keyctl, -1), EPERM);\n"
                  "  SHOW(syscall(SYS_ioctl, -1, TIOCSTI, 0), EPERM);\n"
                  "  SHOW(syscall(SYS_ioctl, -1, TIOCSTI | 1ULL << 32, 0), EPERM);\n"
                  "  SHOW(ptrace(PTRACE_TRACEME, 0, 0, 0), 0);\n"
                  "}\n");
    must_run("cc -o calls calls.c");
    expect_output("./calls", "yyyyy");
}

/* The count includes any filter that the test itself runs under. */
Test(confinement, a_reader_is_filtered_too)
{
    const char *outside = HOST("grep", "^Seccomp", "/proc/self/status").out;
    const char *inside = must_run("grep -e ^NoNewPrivs -e ^Seccomp /proc/self/status");
    expect_part(inside, "NoNewPrivs:\t1\nSeccomp:\t2\n");
    cr_expect_null(strstr(inside, outside), "%s", inside);
}

Test(confinement, only_allowed_variables_and_descriptors_get_in)
{
    setenv("API_TOKEN", "secret", 1);
    setenv("APP_MODE", "test", 1);
    fixture_configure("env: {pass: [APP_MODE]}\n");
    fixture_write("script.sh", "echo \"[$API_TOKEN] $APP_MODE $LANG $HOME $PAGER\"; exec ls /proc/self/fd\n");
    /* The launcher starts a command in another way if it has a redirection. */
    static const char *const commands[] = {"sh script.sh", "sh script.sh < a.txt"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const struct result result =
            HOST("sh", "-c", "exec \"$0\" -c \"$1\" 9<a.txt", fixture.program, commands[i]);
        /* 3 is the folder that ls reads. */
        cr_expect_str_eq(result.out, "[] test C.UTF-8 /safesh/home cat\n0\n1\n2\n3\n", "%s", result.out);
    }
}

Test(confinement, scratch_folders_are_private_and_last)
{
    const char *name = format("/tmp/safesh-private-%d", getpid());
    must_run(format("echo kept > %s", name));
    cr_expect(!fixture_exists(name));
    cr_expect_eq(script_run("echo home >~/note").status, 0);
    cr_expect_str_eq(script_run(format("cat %s ~/note", name)).out, "kept\nhome\n");
    cr_expect(!fixture_exists("../note"));
}

Test(confinement, grants_open_only_what_they_name)
{
    fixture_write("../data/in.txt", "data\n");
    fixture_write("script.sh", "cat ../photos/keep.jpg >../data/copy; rm ../photos/keep.jpg\n");
    const struct result result = SAFESH("--read", "../photos", "--write", "../data", "-c", "sh script.sh");
    expect_part(result.err, "Read-only");
    cr_expect_str_eq(fixture_read("../data/copy"), "precious\n");
}

Test(confinement, a_read_grant_shows_neither_state_nor_configuration)
{
    fixture_configure("paths: {read: ['~']}\n");
    expect_output("cat ~/photos/keep.jpg", "precious\n");
    expect_each_to_fail(MISSING "|" NOT_PERMITTED,
                        ARGV("cat ../.config/safesh/config.yaml", "ls -d ../.local/state/safesh/*"));
}

Test(confinement, a_bwrap_in_the_workspace_is_never_used)
{
    fixture_write("bin/bwrap", "#!/bin/sh\n: >\"${0%/*}/used\"\n");
    cr_assert_eq(chmod("bin/bwrap", 0755), 0);
    cr_assert(mkdir("../tools", 0755) == 0 && symlink("../project/bin/bwrap", "../tools/bwrap") == 0);
    setenv("PATH", format("%s/bin:%s/tools:%s", fixture.workspace, fixture.home, getenv("PATH")), 1);
    expect_output("echo real", "real\n");
    setenv("PATH", format("%s/bin", fixture.workspace), 1);
    const struct result result = SAFESH("-c", "echo real");
    cr_expect_eq(result.status, 125);
    expect_part(result.err, "bwrap");
    cr_expect(!fixture_exists("bin/used"));
}

/* As process 2 of a namespace of the test's, since a launcher signals every process that it sees. */
Test(confinement, the_launcher_runs_nothing_outside_a_sandbox)
{
    const struct result result =
        HOST("unshare", "-rpf", "--mount-proc", "sh", "-c", "\"$0\" --launcher; exit", fixture.program);
    cr_expect_eq(result.status, 125);
    expect_part(result.err, "safesh's own use");
}
