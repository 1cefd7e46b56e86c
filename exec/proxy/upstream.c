#include "exec/proxy/upstream.h"

#include "base/base64.h"
#include "base/file.h"
#include "base/percent.h"
#include "exec/proxy/dial.h"
#include "exec/proxy/endpoint.h"

#include <errno.h>
#include <limits.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

enum { PORT_SOCKS = 1080, SOCKS_VERSION = 5, SOCKS_NO_LOGIN = 0, SOCKS_LOGIN = 2, SOCKS_LOGIN_VERSION = 1 };
enum { SOCKS_CONNECT = 1, SOCKS_IPV4 = 1, SOCKS_NAME = 3 };

#define FIRST_SET(...) first_set((const char *const[]){__VA_ARGS__, NULL})
static const char *first_set(const char *const *names)
{
    for (; *names; names++) {
        const char *value = getenv(*names);
        if (value && *value)
            return *names;
    }
    return NULL;
}

static bool exempts(struct arena *arena, const char *entry, const struct endpoint *target)
{
    if (equals(entry, "*") || address_in_range(target->name, entry))
        return true;
    struct endpoint listed;
    if (!endpoint_parse(entry + strspn(entry, "*."), &listed) &&
        !endpoint_parse(arena_printf(arena, "[%s]", entry), &listed))
        return false;
    return (!listed.port || listed.port == target->port) &&
           (equals(target->name, listed.name) ||
            ends_with(target->name, arena_printf(arena, ".%s", listed.name)));
}

static bool goes_direct(struct arena *arena, const struct endpoint *target)
{
    const char *variable = FIRST_SET("no_proxy", "NO_PROXY");
    /* Another machine's loopback is not what anybody means. */
    const struct strings entries = strings_split(
        arena, arena_printf(arena, "localhost,127.0.0.0/8,::1,%s", variable ? getenv(variable) : ""), ", \t");
    VEC_EACH (entry, &entries)
        if (exempts(arena, *entry, target))
            return true;
    return false;
}

static bool parse_authority(struct arena *arena, const char *text, struct upstream *upstream)
{
    const char *at = strrchr(text, '@');
    if (at) {
        const char *colon = memchr(text, ':', (size_t)(at - text));
        upstream->user = percent_decode(arena, text, (size_t)((colon ? colon : at) - text));
        upstream->password = colon ? percent_decode(arena, colon + 1, (size_t)(at - colon - 1)) : "";
        text = at + 1;
    }
    if (!endpoint_parse(arena_copy(arena, text, strcspn(text, "/ \r\n")), &upstream->endpoint))
        return false;
    if (!upstream->endpoint.port)
        upstream->endpoint.port = upstream->kind == UPSTREAM_SOCKS ? PORT_SOCKS : PORT_HTTP;
    return true;
}

bool upstream_choose(struct arena *arena, const struct proxy_request *request, struct upstream *upstream,
                     struct error *error)
{
    *upstream = (struct upstream){
        .variable = request->tunnel ? FIRST_SET("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY")
                                    : FIRST_SET("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY")};
    const char *url = upstream->variable ? getenv(upstream->variable) : NULL;
    if (!url || goes_direct(arena, &request->target))
        return true;
    const char *mark = strstr(url, "://");
    const char *scheme = mark ? arena_copy(arena, url, (size_t)(mark - url)) : "http";
    if (strcasecmp(scheme, "http") == 0)
        upstream->kind = UPSTREAM_HTTP;
    else if (strcasecmp(scheme, "socks5") == 0 || strcasecmp(scheme, "socks5h") == 0)
        upstream->kind = UPSTREAM_SOCKS;
    return (upstream->kind && parse_authority(arena, mark ? mark + strlen("://") : url, upstream)) ||
           fail(error, "the user's %s must be http://HOST:PORT or socks5://HOST:PORT", upstream->variable);
}

const char *upstream_authorization(struct arena *arena, const struct upstream *upstream)
{
    if (!upstream->user)
        return "";
    const char *plain = arena_printf(arena, "%s:%s", upstream->user, upstream->password);
    return arena_printf(arena, "Proxy-Authorization: Basic %s\r\n",
                        base64_encode(arena, plain, strlen(plain)));
}

/* Both handshakes give NULL, or what went wrong. */
static const char *shake_http(struct arena *arena, const struct upstream *upstream, int fd,
                              const struct endpoint *target, int wait_ms)
{
    const char *authority = endpoint_print(arena, target);
    const char *request = arena_printf(arena, "CONNECT %s HTTP/1.1\r\nHost: %s\r\n%s\r\n", authority,
                                       authority, upstream_authorization(arena, upstream));
    struct text head = {.arena = arena};
    if (!fd_write_all(fd, request, strlen(request)) || !dial_read_head(fd, &head, wait_ms))
        return strerror(errno);
    const struct strings words = strings_split(arena, arena_copy(arena, head.bytes, head.length), " \r\n");
    if (words.count < 2 || !starts_with(words.items[0], "HTTP/"))
        return "its answer is not HTTP";
    return words.items[1][0] == '2' ? NULL : arena_printf(arena, "it answered %.3s", words.items[1]);
}

#define ADD_BYTES(text, ...) \
    text_add_bytes((text), (const char *)(const uint8_t[]){__VA_ARGS__}, sizeof(uint8_t[]){__VA_ARGS__})

static void add_counted(struct text *message, const char *string)
{
    const uint8_t length = (uint8_t)strnlen(string, UINT8_MAX);
    ADD_BYTES(message, length);
    text_add_bytes(message, string, length);
}

/* Sends and empties `message`. Gives the second byte of the answer, which is its result, or -1. */
static int ask_socks(int fd, struct text *message, int wait_ms)
{
    uint8_t answer[2];
    const bool answered =
        fd_write_all(fd, message->bytes, message->length) && dial_read(fd, answer, sizeof answer, wait_ms);
    *message = (struct text){.arena = message->arena};
    return answered ? answer[1] : -1;
}

static int log_in_to_socks(struct arena *arena, const struct upstream *upstream, int fd, int wait_ms)
{
    struct text message = {.arena = arena};
    ADD_BYTES(&message, SOCKS_VERSION, upstream->user ? 2 : 1, SOCKS_NO_LOGIN);
    if (upstream->user)
        ADD_BYTES(&message, SOCKS_LOGIN);
    const int method = ask_socks(fd, &message, wait_ms);
    if (method != SOCKS_LOGIN || !upstream->user)
        return method;
    ADD_BYTES(&message, SOCKS_LOGIN_VERSION);
    add_counted(&message, upstream->user);
    add_counted(&message, upstream->password);
    return ask_socks(fd, &message, wait_ms);
}

static bool skip_bound_address(int fd, int wait_ms)
{
    uint8_t start[3], rest[UINT8_MAX + sizeof(in_port_t)]; /* Reserved, the type, the address's first byte. */
    if (!dial_read(fd, start, sizeof start, wait_ms))
        return false;
    const size_t fixed = start[1] == SOCKS_IPV4 ? sizeof(struct in_addr) : sizeof(struct in6_addr);
    return dial_read(fd, rest, (start[1] == SOCKS_NAME ? start[2] : fixed - 1) + sizeof(in_port_t), wait_ms);
}

static const char *shake_socks(struct arena *arena, const struct upstream *upstream, int fd,
                               const struct endpoint *target, int wait_ms)
{
    int result = log_in_to_socks(arena, upstream, fd, wait_ms);
    if (result != 0)
        return result < 0 ? strerror(errno) : "it refused the login";
    struct text message = {.arena = arena};
    ADD_BYTES(&message, SOCKS_VERSION, SOCKS_CONNECT, 0, SOCKS_NAME);
    add_counted(&message, target->name);
    ADD_BYTES(&message, (uint8_t)(target->port >> CHAR_BIT), (uint8_t)target->port);
    result = ask_socks(fd, &message, wait_ms);
    if (result > 0)
        return arena_printf(arena, "it answered SOCKS error %d", result);
    return result == 0 && skip_bound_address(fd, wait_ms) ? NULL : strerror(errno);
}

bool upstream_tunnel(const struct upstream *upstream, int fd, const struct endpoint *target, int wait_ms,
                     struct error *error)
{
    ARENA_SCOPED(arena);
    const char *fault =
        (upstream->kind == UPSTREAM_SOCKS ? shake_socks : shake_http)(&arena, upstream, fd, target, wait_ms);
    return !fault || fail(error, "cannot reach %s through the user's %s: %s", endpoint_print(&arena, target),
                          upstream->variable, fault);
}
