#include "exec/proxy/client.h"

#include "base/file.h"
#include "exec/proxy/dial.h"
#include "exec/proxy/peer.h"
#include "exec/proxy/route.h"
#include "exec/proxy/splice.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A server may think for SILENCE_FACTOR times the proxy's patience. */
enum { LINGER_MS = 1000, SILENCE_FACTOR = 20, BLOCK_BYTES = 32 << 10 };

#define HTTP_FORBIDDEN "403 Forbidden"
#define HTTP_BAD_GATEWAY "502 Bad Gateway"
#define HTTP_GATEWAY_TIMEOUT "504 Gateway Timeout"

void client_answer(int client, const char *status, const char *reason)
{
    char answer[2 * sizeof(struct error)];
    (void)snprintf(
        answer, sizeof answer,
        "HTTP/1.1 %s\r\nContent-Type: text/plain\r\nContent-Length: %zu\r\nConnection: close\r\n\r\n"
        "safesh: %s\n",
        status, strlen("safesh: \n") + strlen(reason), reason);
    (void)send(client, answer, strlen(answer), MSG_DONTWAIT);
    shutdown(client, SHUT_WR);
}

static bool read_request(struct arena *arena, int client, int wait_ms, struct proxy_request *request)
{
    struct text head = {.arena = arena};
    if (dial_read_head(client, &head, wait_ms)) {
        const char *fault = proxy_request_parse(arena, head.bytes, head.length, request);
        if (!fault)
            return true;
        client_answer(client, "400 Bad Request", fault);
    } else if (errno == EMSGSIZE) {
        client_answer(client, "431 Request Header Fields Too Large",
                      arena_printf(arena, "the request's head is over %d bytes", PROXY_HEAD_MAX));
    } else if (errno == ETIMEDOUT) {
        client_answer(client, "408 Request Timeout", "the request's head did not come in time");
    } else {
        client_answer(client, "400 Bad Request", "the request ends within its head");
    }
    return false;
}

static const char *head_for_server(struct arena *arena, const struct proxy_request *request,
                                   const struct upstream *upstream)
{
    const bool to_proxy = upstream->kind == UPSTREAM_HTTP;
    return arena_printf(arena, "%s %s%s%s %s\r\nHost: %s\r\n%s%sConnection: close\r\n\r\n", request->method,
                        to_proxy ? "http://" : "", to_proxy ? request->authority : "", request->path,
                        request->version, request->authority, request->fields,
                        to_proxy ? upstream_authorization(arena, upstream) : "");
}

/* False once the client has no more for the server. What follows the body would be a request that nobody
 * has judged, so the server sees the connection end there. */
static bool pass_body(int client, int server, struct body *body)
{
    char block[BLOCK_BYTES];
    const ssize_t got = read(client, block, sizeof block);
    const size_t taken = got > 0 ? body_take(body, block, (size_t)got) : 0;
    if (got > 0 && fd_write_all(server, block, taken) && taken == (size_t)got)
        return true;
    shutdown(server, SHUT_WR);
    return false;
}

static void forward(int client, int server, const char *head, struct body *body, int silence_ms)
{
    const struct timeval limit = {.tv_sec = silence_ms / 1000 + 1};
    (void)setsockopt(client, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    (void)setsockopt(server, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    struct pollfd ends[] = {{.fd = server, .events = POLLIN}, {.fd = client, .events = POLLIN}};
    bool answered = false, silent = false;
    for (bool open = fd_write_all(server, head, strlen(head)); open && !silent;) {
        silent = TEMP_FAILURE_RETRY(poll(ends, COUNT_OF(ends), silence_ms)) <= 0;
        if (ends[0].revents) {
            open = splice_ready(server, client);
            answered |= open;
        } else if (ends[1].revents && !pass_body(client, server, body)) {
            ends[1].fd = -1;
        }
    }
    if (!answered)
        client_answer(client, silent ? HTTP_GATEWAY_TIMEOUT : HTTP_BAD_GATEWAY, "the server gave no answer");
}

static void serve_request(struct arena *arena, int client, const struct proxy_settings *settings,
                          struct proxy_stats *stats)
{
    static const char established[] = "HTTP/1.1 200 Connection established\r\n\r\n";
    static const struct {
        enum stats_list which;
        const char *status;
    } states[] = {[ROUTE_REFUSED] = {STATS_REFUSED, HTTP_FORBIDDEN},
                  [ROUTE_FAILED] = {STATS_FAILED, HTTP_BAD_GATEWAY},
                  [ROUTE_TIMED_OUT] = {STATS_FAILED, HTTP_GATEWAY_TIMEOUT},
                  [ROUTE_OPEN] = {STATS_REACHED, NULL}};
    const struct net_policy_host *only = settings->only_host;
    struct proxy_request request = {.tunnel = true};
    if (only) {
        (void)snprintf(request.target.name, sizeof request.target.name, "%s", only->name);
        request.target.port = (uint16_t)only->port;
    } else if (!read_request(arena, client, settings->patience_ms, &request)) {
        return;
    }
    struct proxy_route route;
    route_open(arena, settings, stats, &request, &route);
    proxy_stats_add(stats, states[route.state].which, &request.target, &route.reason);
    if (route.state != ROUTE_OPEN)
        client_answer(client, states[route.state].status, route.reason.text);
    else if (!request.tunnel)
        forward(client, route.server, head_for_server(arena, &request, &route.upstream), &request.body,
                settings->patience_ms * SILENCE_FACTOR);
    else if (only || fd_write_all(client, established, strlen(established)))
        splice_both_ways(client, route.server);
    fd_close(&route.server);
}

void client_serve(int client, const struct proxy_settings *settings, struct proxy_stats *stats)
{
    ARENA_SCOPED(arena);
    (void)setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (peer_descends_from(client, stats->root))
        serve_request(&arena, client, settings, stats);
    else
        client_answer(client, HTTP_FORBIDDEN, "this proxy serves another command");
    dial_linger(client, LINGER_MS);
}
