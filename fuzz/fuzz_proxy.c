/* What the proxy passes on is one request, for the host that it judged, however the bytes arrive. */
#include "base/vec.h"
#include "exec/proxy/request.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

static bool same_endpoint(const struct endpoint *one, const struct endpoint *other)
{
    return equals(one->name, other->name) && one->port == other->port;
}

static void check_target(struct arena *arena, const struct endpoint *target)
{
    require(target->port && *target->name && !ends_with(target->name, "."));
    require(!target->name[strspn(target->name, "abcdefghijklmnopqrstuvwxyz0123456789.-_:")]);
    struct endpoint again;
    require(endpoint_parse(endpoint_print(arena, target), &again) && same_endpoint(target, &again));
}

static void check_forwarded(struct arena *arena, const struct proxy_request *request)
{
    const char *head = arena_printf(arena, "%s http://%s%s %s\r\n%s\r\n", request->method, request->authority,
                                    request->path, request->version, request->fields);
    require(*request->path == '/' && proxy_head_length(head, strlen(head)) == strlen(head));
    require(!strcasestr(head, "\nHost:") && !strcasestr(head, "\nProxy-Authorization:"));
    require(!strcasestr(head, "\nContent-Length:") || !strcasestr(head, "\nTransfer-Encoding:"));
    struct proxy_request again;
    require(!proxy_request_parse(arena, head, strlen(head), &again) && !again.tunnel);
    require(same_endpoint(&request->target, &again.target) && equals(request->fields, again.fields));
    require(request->body.part == again.body.part && request->body.left == again.body.left);
}

static void check_body(const struct body *body, const char *bytes, size_t length)
{
    struct body at_once = *body, singly = *body;
    const size_t taken = body_take(&at_once, bytes, length);
    size_t sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += body_take(&singly, bytes + i, 1);
    require(taken == sum && at_once.part == singly.part && (taken == length || at_once.part == BODY_ENDED));
    require(body->part != BODY_BYTES || taken == (body->left < length ? body->left : length));
    require(body->part != BODY_ENDED || taken == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    const char *bytes = (const char *)data;
    const size_t length = proxy_head_length(bytes, size);
    require(length <= size && (length == 0 || proxy_head_length(bytes, length - 1) == 0));
    struct proxy_request request;
    if (proxy_request_parse(&arena, bytes, length, &request))
        return 0;
    check_target(&arena, &request.target);
    if (!request.tunnel) {
        check_forwarded(&arena, &request);
        check_body(&request.body, bytes + length, size - length);
    }
    return 0;
}
