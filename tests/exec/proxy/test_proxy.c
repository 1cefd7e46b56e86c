/* The proxy alone, with a resolver for which every name is the test's own loopback. */
#include "exec/proxy/proxy.h"
#include "exec/proxy/request.h"
#include "tests/exec/script.h"
#include "tests/exec/sockets.h"

#include <stdlib.h>
#include <unistd.h>

#define END "\r\n\r\n"
#define BYTES(text) (text), sizeof(text) - 1

enum { SHORT_MS = 200, MANY = 300 };

static struct proxy proxy;
static struct net_policy granted;
static struct proxy_settings settings;
static struct wire_server front, server;

static int resolve(const char *name, const char *port, const struct addrinfo *hints, struct addrinfo **found)
{
    while (equals(name, "slow.test"))
        pause();
    static int changes;
    if (equals(name, "unknown.once.test") && changes++)
        name = "inner.test";
    return starts_with(name, "unknown.") ? EAI_NONAME : getaddrinfo("127.0.0.1", port, hints, found);
}

static void grant(const char *name, unsigned port, bool configured)
{
    VEC_PUSH(&fixture.arena, &granted.hosts,
             (struct net_policy_host){.name = name, .port = port, .configured = configured});
}

static void set_up(void)
{
    fixture_open();
    front = wire_listen();
    server = wire_listen();
    settings = (struct proxy_settings){&granted, resolve, PROXY_PATIENCE_MS, PROXY_MAX_CONNECTIONS, NULL};
    grant("mine.test", server.port, true);
}

static void tear_down(void)
{
    proxy_stop(&fixture.arena, &proxy);
    fixture_close();
}

TestSuite(proxy, .init = set_up, .fini = tear_down);

static int ask(const char *request)
{
    if (!proxy.pid) {
        struct error error;
        cr_assert(proxy_start(&proxy, front.fd, &settings, &error));
        proxy_admit(&proxy, getpid());
    }
    const int client = wire_connect(front.port);
    wire_send(client, request);
    return client;
}

static int ask_tunnel(const char *name)
{
    return ask(format("CONNECT %s:%u HTTP/1.0" END, name, server.port));
}

static void expect_answer(int client, const char *status, const char *reason)
{
    const char *answer = wire_read(client, NULL);
    cr_expect(starts_with(answer, format("HTTP/1.1 %s ", status)) && strstr(answer, reason), "%s", answer);
    close(client);
}

Test(proxy, a_tunnel_carries_early_bytes_and_each_end)
{
    const int client = ask(format("CONNECT MINE.test.:%u HTTP/1.0" END "early", server.port));
    const int far = wire_accept(server);
    expect_part(wire_read(client, END), " 200 ");
    shutdown(client, SHUT_WR);
    expect_part(wire_read(far, NULL), "early");
    wire_send(far, "late");
    close(far);
    expect_part(wire_read(client, NULL), "late");
    const struct proxy_report report = proxy_stop(&fixture.arena, &proxy);
    cr_assert(report.reached.count == 1 && !report.refused.count && !report.refusal && !report.failure);
    expect_part(report.reached.items[0], format("mine.test:%u", server.port));
}

Test(proxy, plain_http_passes_one_request_and_its_body)
{
    static const char *const bodies[][2] = {
        {"", ""}, {"Content-Length: 3\r\n", "abc"}, {"Transfer-Encoding: chunked\r\n", "3\r\nabc\r\n0" END}};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const int client =
            ask(format("PUT http://mine.test:%u?q HTTP/1.1\r\nhost: other.test\r\n"
                       "Proxy-Connection: keep-alive\r\n%s\r\n%sGET http://other.test/ HTTP/1.1" END,
                       server.port, bodies[i][0], bodies[i][1]));
        const int far = wire_accept(server);
        const char *got = wire_read(far, NULL);
        const char *want = format("PUT /?q HTTP/1.1\r\nHost: mine.test:%u\r\n%sConnection: close" END "%s",
                                  server.port, bodies[i][0], bodies[i][1]);
        cr_expect_str_eq(got, want);
        wire_send(far, "HTTP/1.1 200 OK" END "done");
        close(far);
        expect_answer(client, "200", "done");
    }
}

Test(proxy, other_hosts_and_ports_are_refused)
{
    grant("web.test", 0, true);
    grant("*.wild.test", server.port, true);
    static const char *const names[] = {"web.test",   "x.mine.test", "wild.test",
                                        "xwild.test", "127.0.0.1",   "web.test"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_answer(ask_tunnel(names[i]), "403", "not among this command's hosts");
    expect_answer(ask(format("GET http://mine.test:%u/ HTTP/1.1" END, front.port)), "403",
                  "safesh request --host");
    cr_expect(!wire_has_visitor(server));
    const struct proxy_report report = proxy_stop(&fixture.arena, &proxy);
    cr_expect(report.refused.count == 6 && report.reached.count == 0);
    expect_part(report.refusal, format("web.test:%u is not", server.port));
}

Test(proxy, an_inner_address_needs_the_users_own_word)
{
    grant("registry.test", server.port, false);
    grant("127.0.0.1", server.port, false);
    grant("*.wild.test", server.port, true);
    static const char *const names[] = {"registry.test", "0x7f.1", "x.wild.test"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_answer(ask_tunnel(names[i]), "403", "not public (loopback)");
    cr_expect(!wire_has_visitor(server));
}

Test(proxy, bad_requests_are_told_why)
{
    static const char *const rows[][2] = {
        {END, "METHOD TARGET"},
        {"PRI * HTTP/2.0" END, "METHOD TARGET"},
        {"GET / HTTP/1.1" END, "whole http:// URL"},
        {"CONNECT mine.test HTTP/1.1" END, "HOST:PORT"},
        {"GET http://mine.test@other.test/ HTTP/1.1" END, "valid host"},
        {"TRACE http://mine.test/ HTTP/1.1" END, "TRACE"},
        {"GET http://mine.test/ HTTP/1.1\r\nA: b\rC: d" END, "control character"},
        {"GET http://mine.test/ HTTP/1.1\r\nA: b\r\n folded: c" END, "NAME: VALUE"},
        {"PUT http://mine.test/ HTTP/1.1\r\nContent-Length: -1" END, "Content-Length"},
        {"PUT http://mine.test/ HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked" END,
         "Content-Length"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_answer(ask(rows[i][0]), "400", rows[i][1]);
    expect_answer(ask(format("GET http://mine.test/ HTTP/1.1\r\nA: %*s" END, PROXY_HEAD_MAX, "")), "431",
                  "32768");
}

Test(proxy, stalls_end_in_time)
{
    settings.patience_ms = SHORT_MS;
    grant("slow.test", server.port, true);
    const int stalled = ask("CONNECT mine"), slow = ask_tunnel("slow.test");
    expect_answer(stalled, "408", "in time");
    expect_answer(slow, "504", "cannot look up slow.test");
    expect_part(proxy_stop(&fixture.arena, &proxy).failure, "slow.test");
}

Test(proxy, failures_name_their_cause)
{
    grant("unknown.test", server.port, false);
    expect_answer(ask_tunnel("unknown.test"), "502", "cannot look up unknown.test");
    const int client = ask(format("GET http://mine.test:%u/ HTTP/1.1" END, server.port));
    close(wire_accept(server));
    expect_answer(client, "502", "no answer");
    shutdown(server.fd, SHUT_RDWR);
    expect_answer(ask_tunnel("mine.test"), "502", "Connection refused");
}

Test(proxy, connections_past_the_limit_leave_the_others_working)
{
    settings.max_connections = MANY;
    int client = -1, far = -1;
    for (int i = 0; i < MANY; i++) {
        client = ask_tunnel("mine.test");
        far = wire_accept(server);
    }
    expect_answer(ask(""), "503", "too many connections");
    wire_send(far, "still here");
    expect_part(wire_read(client, "still here"), " 200 ");
}

Test(proxy, an_upstream_proxy_gets_the_credentials)
{
    const struct wire_server upstream = wire_listen();
    setenv("all_proxy", format("http://me:p%%40ss!@proxy.test:%u/", upstream.port), 1);
    grant("unknown.test", server.port, false);
    grant("inner.test", server.port, false);
    static const char login[] = "\r\nProxy-Authorization: Basic bWU6cEBzcyE=\r\n";
    int client = ask_tunnel("unknown.test"), far = wire_accept(upstream);
    expect_part(wire_read(far, END), login);
    wire_send(far, "HTTP/1.0 200 OK" END "banner");
    expect_part(wire_read(client, "banner"), "established" END "banner");

    ask(format("GET http://mine.test:%u/a HTTP/1.1" END, server.port));
    const char *head = wire_read(wire_accept(upstream), END);
    cr_expect(starts_with(head, "GET http://mine.test:") && strstr(head, login), "%s", head);

    client = ask_tunnel("mine.test");
    wire_send(wire_accept(upstream), "HTTP/1.1 407 Who" END);
    expect_answer(client, "502", "all_proxy: it answered 407\n");
    expect_answer(ask_tunnel("inner.test"), "403", "not public");
    cr_expect(!wire_has_visitor(server) && !wire_has_visitor(upstream));
}

Test(proxy, behind_an_upstream_proxy_a_name_is_looked_up_once)
{
    const struct wire_server upstream = wire_listen();
    setenv("all_proxy", format("http://proxy.test:%u/", upstream.port), 1);
    grant("unknown.once.test", server.port, false);
    for (int i = 0; i < 2; i++) {
        const int client = ask_tunnel("unknown.once.test");
        wire_send(wire_accept(upstream), "HTTP/1.0 200 OK" END);
        expect_part(wire_read(client, END), "established");
    }
}

Test(proxy, an_upstream_proxy_may_speak_socks)
{
    const struct wire_server upstream = wire_listen();
    setenv("ALL_PROXY", format("socks5h://me:pw@proxy.test:%u", upstream.port), 1);
    const int client = ask_tunnel("mine.test"), far = wire_accept(upstream);
    wire_expect(far, BYTES("\5\2\0\2"));
    wire_send(far, "\5\2");
    wire_expect(far, BYTES("\1\2me\2pw"));
    cr_assert(write(far, "\1\0", 2) == 2);
    wire_expect(far, BYTES("\5\1\0\3\11mine.test"));
    wire_expect(far, (char[]){(char)(server.port >> 8), (char)server.port}, 2);
    cr_assert(write(far, BYTES("\5\0\0\1addrPPbanner")) > 0);
    expect_part(wire_read(client, "banner"), END "banner");
}

Test(proxy, an_unusable_upstream_proxy_is_not_passed_by)
{
    setenv("https_proxy", "ftp://me:secret@proxy.test", 1);
    const char *answer = wire_read(ask_tunnel("mine.test"), NULL);
    cr_expect(strstr(answer, "https_proxy must be") && !strstr(answer, "secret"), "%s", answer);
    cr_expect(!wire_has_visitor(server));
}
