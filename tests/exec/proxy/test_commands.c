/* Real clients in the sandbox, through the proxy, to the test's own servers. */
#include "base/text.h"
#include "tests/exec/script.h"
#include "tests/exec/sockets.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct wire_server server;

static void set_up(void)
{
    fixture_open();
    server = wire_listen();
    fixture_configure(format("network: {hosts: ['127.0.0.1:%u']}\n", server.port));
}

TestSuite(proxy_commands, .init = set_up, .fini = fixture_close);

static const char *answer_once(struct wire_server at)
{
    const int fd = wire_accept(at);
    const char *head = wire_read(fd, "\r\n\r\n");
    wire_send(fd, "HTTP/1.1 200 OK\r\nContent-Length: 5\r\nConnection: close\r\n\r\nhello");
    close(fd);
    return head;
}

static const char *curl(const char *options, unsigned port)
{
    return format("curl -sS -m 20 --noproxy '' %s http://127.0.0.1:%u/\n", options, port);
}

static const char *audit_log(void)
{
    return HOST("grep", "-rh", "\"hosts", fixture.home).out;
}

Test(proxy_commands, curl_reaches_a_granted_host)
{
    const struct child child = script_start(format("%s%s", curl("", server.port), curl("-p", server.port)));
    answer_once(server);
    answer_once(server);
    const struct result result = child_finish(child);
    cr_expect(equals(result.out, "hellohello") && !*result.err, "%s%s", result.out, result.err);
    expect_part(audit_log(), format("\"hosts\":[\"127.0.0.1:%u\"]", server.port));
}

Test(proxy_commands, a_refusal_is_one_line_that_names_the_setting)
{
    const struct wire_server other = wire_listen();
    const struct result result = script_run(format("%s%s", curl("-p", other.port), curl("-p", other.port)));
    const char *line = strstr(result.err, format("safesh: 127.0.0.1:%u ", other.port));
    cr_expect(line && strstr(line, "safesh request --host") && !strstr(line + 1, "safesh: "), "%s",
              result.err);
    cr_expect(result.status != 0 && !wire_has_visitor(other));
    expect_part(audit_log(), format("\"hosts_refused\":[\"127.0.0.1:%u\"]", other.port));
}

Test(proxy_commands, an_ipv6_socket_in_an_orphan_is_served)
{
    fixture_write("get.py", format("import os, socket\n"
                                   "port = int(os.environ['https_proxy'].rstrip('/').split(':')[-1])\n"
                                   "s = socket.create_connection(('::ffff:127.0.0.1', port))\n"
                                   "s.sendall(b'GET http://127.0.0.1:%u/ HTTP/1.0\\r\\n\\r\\n')\n"
                                   "print(s.makefile().read())\n",
                                   server.port));
    const struct child child = script_start("(setsid python3 get.py &) | cat\n");
    answer_once(server);
    expect_part(child_finish(child).out, "hello");
}

static void expect_only_its_own_served(void)
{
    const struct child first =
        script_start(format("printf %%s \"$https_proxy\" >/tmp/proxy\n%s", curl("", server.port)));
    const int held = wire_accept(server);
    fixture_write("second.sh", curl("-x \"$(cat /tmp/proxy)\"", server.port));
    expect_part(SAFESH("-c", "sh second.sh").out, "serves another command");
    cr_expect(!wire_has_visitor(server));
    wire_send(held, "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok");
    expect_part(child_finish(first).out, "ok");
}

Test(proxy_commands, a_neighbour_is_not_served)
{
    expect_only_its_own_served();
    refuse_call(SYS_pidfd_getfd);
    expect_only_its_own_served();
}

Test(proxy_commands, the_upstream_password_stays_outside)
{
    fixture_configure("network: {hosts: [mine.test]}\n");
    setenv("http_proxy", format("http://me:hunter2@127.0.0.1:%u", server.port), 1);
    const struct child child = script_start("env; curl -sS -m 20 http://mine.test/\n");
    expect_part(answer_once(server), "Proxy-Authorization: Basic bWU6aHVudGVyMg==\r\n");
    const char *out = child_finish(child).out;
    cr_expect(strstr(out, "hello") && strstr(out, "HTTPS_PROXY=") && strstr(out, "NODE_USE_ENV_PROXY=1") &&
                  strstr(out, "no_proxy=localhost") && !strstr(out, "hunter2"),
              "%s", out);
}

Test(proxy_commands, a_command_without_hosts_has_no_proxy)
{
    fixture_configure("{}\n");
    const struct result result = script_run(format("env | grep -i _proxy=\n%s", curl("", server.port)));
    cr_expect_str_empty(result.out);
    expect_part(result.err, "safesh request --port");
}
