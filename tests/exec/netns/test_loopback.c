/* Every server here is the test's own, on a free port of a loopback. */
#include "base/file.h"
#include "exec/netns/daemon.h"
#include "tests/exec/script.h"

#include <glob.h>
#include <netinet/in.h>
#include <poll.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/pidfd.h>
#include <unistd.h>

enum { PATIENCE_MS = 60000 };

/* `serve ADDRESS PORT` answers each client, once that has said all, with the number of bytes it said.
 * `call ADDRESS PORT SIZE` prints the answer, or the error's name. An address with @ is an abstract socket.
 */
static const char peer[] =
    "import socket, sys, threading\n"
    "role, host, port = sys.argv[1:4]\n"
    "address = '\\0' + port if host == '@' else (host, int(port))\n"
    "s = socket.socket({'@': socket.AF_UNIX, '::1': socket.AF_INET6}.get(host, -1))\n"
    "def answer(c):\n"
    "    with c: c.sendall(b'%d' % len(c.makefile('rb').read()))\n"
    "if role == 'serve':\n"
    "    s.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)\n"
    "    s.bind(address); s.listen(); print(flush=True)\n"
    "    while True: threading.Thread(target=answer, args=s.accept()[:1]).start()\n"
    "try:\n"
    "    s.connect(address); s.sendall(bytes(int(sys.argv[4]))); s.shutdown(socket.SHUT_WR)\n"
    "    print(s.makefile().read())\n"
    "except OSError as e: print(type(e).__name__)\n";

static const char refused[] = "ConnectionRefusedError\n";

static VEC(struct child) servers;

static void set_up(void)
{
    fixture_open();
    fixture_write("peer.py", peer);
}

static void stop_servers(void)
{
    VEC_EACH (server, &servers) {
        kill(server->pid, SIGTERM);
        child_finish(*server);
    }
    servers.count = 0;
}

static void tear_down(void)
{
    stop_servers();
    fixture_close();
}

TestSuite(loopback, .init = set_up, .fini = tear_down);

static void serve(const char *const *argv)
{
    const struct child server = child_start(argv, NULL);
    VEC_PUSH(&fixture.arena, &servers, server);
    cr_assert(read(server.out_fd, &(char){0}, 1) == 1, "the server did not start");
}

static void serve_inside(const char *address, const char *port)
{
    serve(ARGV(fixture.program, "-c", format("python3 peer.py serve %s %s", address, port)));
}

static void serve_on_host(const char *address, const char *port)
{
    serve(ARGV("python3", "peer.py", "serve", address, port));
}

static void expect_inside(const char *address, const char *port, const char *want)
{
    expect_output(format("python3 peer.py call %s %s 3000000", address, port), want);
}

static void expect_on_host(const char *address, const char *port, const char *want)
{
    const struct result result = HOST("python3", "peer.py", "call", address, port, "3000000");
    cr_expect_str_eq(result.out, want, "%s%s", result.out, result.err);
}

/* The port stays bound, so that no other test is given it, but does not listen. */
static const char *reserve_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert(setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
              bind(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
              getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0);
    return format("%u", ntohs(address.sin_port));
}

static bool has_ipv6(void)
{
    const struct sockaddr_in6 address = {.sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    FD_SCOPED fd = socket(AF_INET6, SOCK_STREAM, 0);
    return bind(fd, (const struct sockaddr *)&address, sizeof address) == 0;
}

/* The daemons of this fixture, by the state folder on their command line. */
static size_t find_daemons(pid_t *pid)
{
    glob_t found;
    size_t count = 0;
    cr_assert_eq(glob("/proc/[0-9]*/cmdline", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct text line = {.arena = &fixture.arena};
        if (!file_read(found.gl_pathv[i], SIZE_MAX, &line, &(struct error){0}) || !line.length ||
            !memmem(line.bytes, line.length, NETNS_ARGUMENT, sizeof NETNS_ARGUMENT) ||
            !memmem(line.bytes, line.length, fixture.root, strlen(fixture.root)))
            continue;
        *pid = (pid_t)strtol(found.gl_pathv[i] + strlen("/proc/"), NULL, 10);
        count++;
    }
    globfree(&found);
    return count;
}

static pid_t the_daemon(void)
{
    pid_t pid = 0;
    const size_t count = find_daemons(&pid);
    cr_assert_eq(count, 1, "%zu daemons", count);
    return pid;
}

static void expect_end(int process)
{
    cr_expect(process >= 0 && poll(&(struct pollfd){.fd = process, .events = POLLIN}, 1, PATIENCE_MS) == 1);
}

Test(loopback, a_server_answers_the_next_call_and_nobody_else)
{
    const char *port = reserve_port();
    serve_inside("127.0.0.1", port);
    serve_inside("@", fixture.root);
    expect_inside("127.0.0.1", port, "3000000\n");
    expect_inside("@", fixture.root, "3000000\n");
    expect_on_host("127.0.0.1", port, refused);
    expect_on_host("@", fixture.root, refused);
    fixture_write("../other/peer.py", peer);
    cr_assert(chdir("../other") == 0 && setenv("SAFESH_WORKSPACE", format("%s/other", fixture.home), 1) == 0);
    expect_inside("127.0.0.1", port, refused);
    expect_inside("@", fixture.root, refused);
}

Test(loopback, is_joined_when_bwrap_makes_the_tree)
{
    refuse_call(SCMP_SYS(mount_setattr));
    const char *port = reserve_port();
    serve_inside("127.0.0.1", port);
    expect_inside("127.0.0.1", port, "3000000\n");
    expect_on_host("127.0.0.1", port, refused);
}

Test(loopback, commands_are_isolated_where_it_cannot_be_joined)
{
    const char *port = reserve_port();
    refuse_call(SCMP_SYS(setns));
    serve_on_host("127.0.0.1", port);
    expect_inside("127.0.0.1", port, refused);
    expect_part(SAFESH("doctor").out, "note  loopback");
    fixture_configure(format("network: {host_ports: [%s]}\n", port));
    expect_part(SAFESH("-c", "true").err, "safesh: no port is forwarded");
}

Test(loopback, a_command_cannot_reconfigure_it)
{
    /* Sets the flags that it has already. */
    fixture_write("flags.py", "import fcntl, socket, struct\n"
                              "s, lo = socket.socket(), struct.pack('40s', b'lo')\n"
                              "try: fcntl.ioctl(s, 0x8914, fcntl.ioctl(s, 0x8913, lo))\n"
                              "except PermissionError: print('refused')\n");
    expect_output("python3 flags.py", "refused\n");
    expect_each_to_fail(READ_ONLY "|" NOT_PERMITTED,
                        ARGV(": >>/proc/sys/net/ipv4/ip_default_ttl", ": >>/proc/sys/vm/swappiness"));
}

Test(loopback, a_host_port_is_open_only_while_it_is_granted)
{
    const char *port = reserve_port(), *other = reserve_port();
    serve_on_host("127.0.0.1", port);
    serve_on_host("127.0.0.1", other);
    serve_inside("127.0.0.1", "8000");
    expect_inside("127.0.0.1", port, refused);
    fixture_configure(format("network: {host_ports: [%s]}\n", port));
    expect_inside("127.0.0.1", port, "3000000\n");
    expect_inside("127.0.0.1", other, refused);
    fixture_configure("");
    expect_inside("127.0.0.1", port, refused);
}

Test(loopback, a_published_port_answers_despite_a_stalled_client)
{
    const char *port = reserve_port();
    fixture_configure(format("network: {publish_ports: [%s]}\n", port));
    serve_inside(has_ipv6() ? "::1" : "127.0.0.1", port);
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtoul(port, NULL, 10)),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    FD_SCOPED stalled = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert_eq(connect(stalled, (struct sockaddr *)&address, sizeof address), 0);
    expect_on_host("127.0.0.1", port, "3000000\n");
    expect_on_host(has_ipv6() ? "::1" : "127.0.0.1", port, "3000000\n");
    expect_on_host("127.0.0.2", port, refused);
}

Test(loopback, a_port_that_cannot_be_forwarded_is_named)
{
    const char *port = reserve_port();
    serve_on_host("127.0.0.1", port);
    fixture_configure(format("network: {publish_ports: [%s]}\n", port));
    const struct result busy = SAFESH("-c", "true");
    cr_expect_eq(busy.status, 0);
    expect_part(busy.err,
                format("port %s (network.publish_ports) is not forwarded while another program", port));
    fixture_configure(format("network: {host_ports: [%s], publish_ports: [%s]}\n", port, port));
    expect_part(SAFESH("-c", "true").err, "while network.host_ports has it too");
}

Test(loopback, racing_first_calls_share_one_daemon_under_a_long_path)
{
    cr_assert_eq(setenv("XDG_STATE_HOME", format("%s/%0200d", fixture.root, 0), 1), 0);
    fixture_write("which.sh", "readlink /proc/self/ns/net\n");
    struct child calls[8];
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        calls[i] = child_start(ARGV(fixture.program, "-c", "sh which.sh"), NULL);
    serve_inside("127.0.0.1", "8000");
    const char *network = must_run("sh which.sh");
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        const struct result result = child_finish(calls[i]);
        cr_expect_str_eq(result.out, network, "%s%s", result.out, result.err);
    }
    the_daemon();
}

Test(loopback, the_daemon_keeps_nothing_of_its_caller)
{
    serve_inside("127.0.0.1", "8000");
    const pid_t daemon = the_daemon();
    const char *held = HOST("sh", "-c", format("cd /proc/%d && readlink cwd fd/*", daemon)).out;
    cr_expect(starts_with(held, "/\n/dev/null\n/dev/null\n/dev/null\n") && !strstr(held, "pipe:") &&
                  !strstr(held, "lock"),
              "%s", held);
}

/* Starts one as safesh does, but with little patience. Its standard output closes only when it ends. */
Test(loopback, the_daemon_leaves_when_idle)
{
    fixture_write(
        "hold.py",
        "import os, shutil, socket, sys\n"
        "door = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET | socket.SOCK_NONBLOCK)\n"
        "door.bind('door'); door.listen()\n"
        "file = os.open('door', os.O_PATH)\n"
        "assert (door.fileno(), file) == (3, 4)\n"
        "os.set_inheritable(3, True); os.set_inheritable(4, True)\n"
        "os.execv(sys.argv[1], ['safesh', '--namespaces', '--', shutil.which('bwrap'), '50', '.'])\n");
    const struct result result =
        HOST("timeout", "30", "sh", "-c", "(python3 hold.py \"$0\" && echo started) | cat", fixture.program);
    cr_expect(result.status == 0 && equals(result.out, "started\n"), "%d %s", result.status, result.err);
}

Test(loopback, the_daemon_leaves_with_its_state_even_while_in_use)
{
    serve_inside("127.0.0.1", "8000");
    FD_SCOPED process = pidfd_open(the_daemon(), 0);
    cr_assert_eq(HOST("sh", "-c", "rm ../.local/state/safesh/*/" NETNS_SOCKET).status, 0);
    expect_end(process);
}

/* The daemon is stopped, so that it learns of both at once. */
Test(loopback, a_command_that_has_ended_does_not_keep_the_daemon)
{
    must_run("true");
    fixture_write("leave.py", "import glob, os, signal, socket, sys\n"
                              "daemon, size, join, leave = map(int, sys.argv[1:])\n"
                              "os.chdir(glob.glob('../.local/state/safesh/*/')[0])\n"
                              "def ask(kind):\n"
                              "    door = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)\n"
                              "    door.connect('" NETNS_SOCKET "')\n"
                              "    door.send(kind.to_bytes(4, sys.byteorder).ljust(size, bytes(1)))\n"
                              "    return door\n"
                              "command = ask(join); command.recv(size)\n"
                              "os.kill(daemon, signal.SIGSTOP)\n"
                              "while open(f'/proc/{daemon}/stat').read().split()[2] != 'T': pass\n"
                              "command.close(); gc = ask(leave)\n"
                              "os.kill(daemon, signal.SIGCONT)\n"
                              "print('stays' if gc.recv(size) else 'left')\n");
    const char *numbers = arena_printf(&fixture.arena, "%d %zu %d %d", the_daemon(),
                                       sizeof(struct netns_request), NETNS_JOIN, NETNS_LEAVE);
    cr_expect_str_eq(HOST("sh", "-c", "python3 leave.py $0", numbers).out, "left\n");
}

Test(loopback, a_killed_daemon_is_replaced)
{
    const struct child killed = script_start("echo up; exec sleep 100");
    cr_assert_eq(read(killed.out_fd, &(char){0}, 1), 1);
    cr_assert_eq(kill(the_daemon(), SIGKILL), 0);
    expect_part(child_finish(killed).err, "killed along with safesh-loopback");
    serve_inside("127.0.0.1", "8001");
    expect_inside("127.0.0.1", "8001", "3000000\n");
}
