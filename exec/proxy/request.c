#include "exec/proxy/request.h"

#include "base/ascii.h"
#include "base/vec.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool take_size_digit(struct body *body, char byte)
{
    if (body->part != BODY_CHUNK_SIZE || !isxdigit((unsigned char)byte) || body->left > UINT32_MAX)
        return false;
    body->left = body->left * 16 + strtoul((char[]){byte, '\0'}, NULL, 16);
    body->has_size = true;
    return true;
}

/* Only bare sizes and CRLF, with no extensions or trailers, so that no server can see another end. */
static bool take_framing(struct body *body, char byte)
{
    if (!body->after_cr) {
        body->after_cr = byte == '\r';
        return body->after_cr ? body->part != BODY_CHUNK_SIZE || body->has_size : take_size_digit(body, byte);
    }
    if (body->part == BODY_CHUNK_SIZE)
        body->part = body->left ? BODY_CHUNK : BODY_LAST_LINE;
    else
        body->part = body->part == BODY_CHUNK_END ? BODY_CHUNK_SIZE : BODY_ENDED;
    body->after_cr = body->has_size = false;
    return byte == '\n';
}

size_t body_take(struct body *body, const char *bytes, size_t length)
{
    size_t taken = 0;
    while (taken < length && body->part != BODY_ENDED) {
        if (body->part == BODY_BYTES || body->part == BODY_CHUNK) {
            const size_t run = body->left < length - taken ? (size_t)body->left : length - taken;
            taken += run;
            body->left -= run;
            if (body->left == 0)
                body->part = body->part == BODY_CHUNK ? BODY_CHUNK_END : BODY_ENDED;
        } else if (take_framing(body, bytes[taken])) {
            taken++;
        } else {
            body->part = BODY_ENDED;
        }
    }
    return taken;
}

#define TOKEN DIGITS LETTERS "!#$%&'*+-.^_`|~"

size_t proxy_head_length(const char *bytes, size_t length)
{
    for (size_t i = 1; i < length; i++)
        if (bytes[i] == '\n' &&
            (bytes[i - 1] == '\n' || (i > 1 && bytes[i - 1] == '\r' && bytes[i - 2] == '\n')))
            return i + 1;
    return 0;
}

static bool has_control_byte(const char *head, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        const bool ends_line = head[i] == '\n' || (head[i] == '\r' && i + 1 < length && head[i + 1] == '\n');
        if (iscntrl((unsigned char)head[i]) && head[i] != '\t' && !ends_line)
            return true;
    }
    return false;
}

static const char *parse_url(struct arena *arena, const char *url, struct proxy_request *request)
{
    static const char scheme[] = "http://";
    if (strncasecmp(url, scheme, strlen(scheme)) != 0)
        return "the proxy takes CONNECT, or a whole http:// URL";
    const char *authority = url + strlen(scheme);
    const size_t length = strcspn(authority, "/?");
    if (!endpoint_parse(arena_copy(arena, authority, length), &request->target))
        return "the URL has no valid host and port";
    request->authority = endpoint_print(arena, &request->target);
    request->path = arena_printf(arena, "%s%s", authority[length] == '/' ? "" : "/", authority + length);
    if (!request->target.port)
        request->target.port = PORT_HTTP;
    return NULL;
}

static const char *parse_first_line(struct arena *arena, const char *line, struct proxy_request *request)
{
    const struct strings words = strings_split(arena, line, " \t");
    if (words.count != 3 || !has_only(words.items[0], TOKEN) ||
        !(equals(words.items[2], "HTTP/1.1") || equals(words.items[2], "HTTP/1.0")))
        return "the request does not start with METHOD TARGET HTTP/1.x";
    request->method = words.items[0];
    request->version = words.items[2];
    request->tunnel = strcasecmp(request->method, "CONNECT") == 0;
    /* Its answer would repeat the credentials for an upstream proxy. */
    if (strcasecmp(request->method, "TRACE") == 0)
        return "the proxy does not pass TRACE on";
    if (!request->tunnel)
        return parse_url(arena, words.items[1], request);
    return endpoint_parse(words.items[1], &request->target) && request->target.port
               ? NULL
               : "CONNECT takes HOST:PORT";
}

static bool is_field(const char *line, const char *name)
{
    return strncasecmp(line, name, strlen(name)) == 0 && line[strlen(name)] == ':';
}

/* Host comes from the URL that was judged. The others are about the connection to the proxy. */
static bool is_passed_on(const char *line)
{
    static const char *const dropped[] = {"Host",    "Connection",       "Keep-Alive",         "TE",
                                          "Upgrade", "Proxy-Connection", "Proxy-Authorization"};
    for (size_t i = 0; i < COUNT_OF(dropped); i++)
        if (is_field(line, dropped[i]))
            return false;
    return true;
}

static bool parse_framing(struct arena *arena, const char *line, struct proxy_request *request)
{
    enum { LENGTH_MAX_DIGITS = 18 };
    const struct strings words = strings_split(arena, strchr(line, ':') + 1, " \t");
    if (words.count != 1)
        return false;
    if (is_field(line, "Transfer-Encoding")) {
        request->body.part = BODY_CHUNK_SIZE;
        return strcasecmp(words.items[0], "chunked") == 0 && equals(request->version, "HTTP/1.1");
    }
    request->body.left = strtoull(words.items[0], NULL, 10);
    request->body.part = request->body.left ? BODY_BYTES : BODY_ENDED;
    return has_only(words.items[0], DIGITS) && strlen(words.items[0]) <= LENGTH_MAX_DIGITS;
}

static const char *parse_fields(struct arena *arena, const struct strings *lines,
                                struct proxy_request *request)
{
    struct text fields = {.arena = arena};
    size_t framings = 0;
    for (size_t i = 1; i < lines->count; i++) {
        const char *line = lines->items[i];
        if (*line == ':' || line[strspn(line, TOKEN)] != ':')
            return "a header line is not NAME: VALUE";
        if ((is_field(line, "Content-Length") || is_field(line, "Transfer-Encoding")) &&
            (framings++ || !parse_framing(arena, line, request)))
            return "a body takes one Content-Length, or Transfer-Encoding: chunked";
        if (is_passed_on(line))
            text_printf(&fields, "%s\r\n", line);
    }
    request->fields = text_string(&fields);
    return NULL;
}

const char *proxy_request_parse(struct arena *arena, const char *head, size_t length,
                                struct proxy_request *request)
{
    *request = (struct proxy_request){0};
    if (has_control_byte(head, length))
        return "the request has a control character";
    const struct strings lines = strings_split(arena, arena_copy(arena, head, length), "\r\n");
    const char *fault = parse_first_line(arena, lines.count ? lines.items[0] : "", request);
    return fault || request->tunnel ? fault : parse_fields(arena, &lines, request);
}
