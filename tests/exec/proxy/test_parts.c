/* The parts of the proxy that do no I/O: nothing here is looked up or connected to. */
#include "exec/proxy/endpoint.h"
#include "exec/proxy/upstream.h"

#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

Test(proxy_parts, only_public_addresses_have_no_kind)
{
    static const char *const rows[][2] = {
        {"203.0.113.7", "public"},        {"172.32.0.1", "public"},
        {"100.128.0.1", "public"},        {"2001:db8::1", "public"},
        {"::ffff:203.0.113.7", "public"}, {"64:ff9b::203.0.113.7", "public"},
        {"0.0.0.0", "unspecified"},       {"::", "unspecified"},
        {"127.9.9.9", "loopback"},        {"::1", "loopback"},
        {"::ffff:127.0.0.1", "loopback"}, {"2002:7f00:1::", "loopback"},
        {"169.254.0.1", "link-local"},    {"febf::1", "link-local"},
        {"10.0.0.1", "private"},          {"172.31.255.255", "private"},
        {"192.168.0.1", "private"},       {"100.64.0.1", "private"},
        {"fd00::1", "private"},           {"64:ff9b::10.0.0.1", "private"},
        {"224.0.0.1", "multicast"},       {"ff02::1", "multicast"},
        {"255.255.255.255", "reserved"},  {"::127.0.0.1", "reserved"},
        {"64:ff9b:1::1", "reserved"},     {"fec0::1", "reserved"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct sockaddr_in four = {.sin_family = AF_INET};
        struct sockaddr_in6 six = {.sin6_family = AF_INET6};
        const bool is_four = inet_pton(AF_INET, rows[i][0], &four.sin_addr) == 1;
        cr_assert(is_four || inet_pton(AF_INET6, rows[i][0], &six.sin6_addr) == 1);
        const char *kind = address_inner_kind(is_four ? (struct sockaddr *)&four : (struct sockaddr *)&six);
        cr_expect_str_eq(kind ? kind : "public", rows[i][1], "%s", rows[i][0]);
    }
}

Test(proxy_parts, a_host_has_one_spelling)
{
    static const char *const rows[][2] = {
        {"Example.COM.:0443", "example.com:443"},
        {"127.1", "127.0.0.1"},
        {"0x7F000001", "127.0.0.1"},
        {"2130706433.:1", "127.0.0.1:1"},
        {"0177.0.0.1", "127.0.0.1"},
        {"[0:0::1]:22", "[::1]:22"},
        {"", ""},
        {".", ""},
        {"a..b", ""},
        {"a:0", ""},
        {"a:65536", ""},
        {"a:+1", ""},
        {"a@b", ""},
        {"[::1", ""},
        {"[a]", ""},
        {"[fe80::1%lo]", ""},
        {"::1", ""},
        {"caf\xc3\xa9", ""},
    };
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct endpoint host;
        const char *spelled = endpoint_parse(rows[i][0], &host) ? endpoint_print(&arena, &host) : "";
        cr_expect_str_eq(spelled, rows[i][1], "%s", rows[i][0]);
    }
}

Test(proxy_parts, no_proxy_takes_names_ports_and_ranges)
{
    static const struct {
        const char *target;
        bool direct;
    } rows[] = {{"a.test:443", true},   {"x.a.test:443", true},  {"xa.test:443", false},
                {"x.b.test:1", true},   {"c.test:8443", true},   {"c.test:443", false},
                {"10.1.2.3:443", true}, {"11.1.2.3:443", false}, {"[fd00::1]:443", true},
                {"localhost:1", true},  {"[::1]:1", true}};
    ARENA_SCOPED(arena);
    clearenv();
    setenv("HTTPS_PROXY", "proxy.test:3128", 1);
    setenv("NO_PROXY", "A.test, *.b.test,c.test:8443,,10.0.0.0/8,fd00::1", 1);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct proxy_request request = {.tunnel = true};
        struct upstream upstream;
        struct error error;
        cr_assert(endpoint_parse(rows[i].target, &request.target));
        cr_assert(upstream_choose(&arena, &request, &upstream, &error));
        cr_expect_eq(upstream.kind == UPSTREAM_NONE, rows[i].direct, "%s", rows[i].target);
    }
}
