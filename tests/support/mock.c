/* The part of mock.h that serves. Each connection gets a process, and one reply. */
#include "tests/support/mock.h"

#include "base/file.h"

#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { MAX_BYTES = 64 << 20, MAX_SECONDS = 60 };

static const char *canned_path(const struct mock *mock, const char *target)
{
    return format("%s/%016llx", mock->state, (unsigned long long)stable_hash(target));
}

static const char *head(int status, const char *headers, size_t length)
{
    return format("HTTP/1.1 %d Mock\r\n%sContent-Length: %zu\r\nConnection: close\r\n\r\n", status, headers,
                  length);
}

static bool is_whole(const struct text *request)
{
    const char *start = text_string(request), *end = strstr(start, "\r\n\r\n");
    const char *length = strcasestr(start, "\r\nContent-Length:");
    const size_t body = length && end && length < end ? strtoul(strchr(length, ':') + 1, NULL, 10) : 0;
    return end && request->length >= (size_t)(end - start) + 4 + body;
}

static bool receive(int client, struct text *request)
{
    while (!is_whole(request)) {
        char chunk[4096];
        const ssize_t got = read(client, chunk, sizeof chunk);
        if (got <= 0)
            return false;
        text_add_bytes(request, chunk, (size_t)got);
    }
    return true;
}

static struct text reply_to(const struct mock *mock, const char *target, const char *sent)
{
    struct text reply = {.arena = &fixture.arena}, body = reply;
    struct error ignored;
    const char *path = arena_copy(&fixture.arena, target, strcspn(target, "?"));
    const char *once = canned_path(mock, format("once %s", target));
    if ((file_read(once, MAX_BYTES, &reply, &ignored) && unlink(once) == 0) ||
        file_read(canned_path(mock, format("%s %s", target, sent)), MAX_BYTES, &reply, &ignored) ||
        file_read(canned_path(mock, target), MAX_BYTES, &reply, &ignored) ||
        file_read(canned_path(mock, path), MAX_BYTES, &reply, &ignored))
        return reply;
    const bool is_page = ends_with(path, "/");
    const bool found =
        !strstr(path, "..") && file_read(format("%s%s%s", mock->folder, path, is_page ? "index.html" : ""),
                                         MAX_BYTES, &body, &ignored);
    text_add(&reply, head(found ? 200 : 404, is_page ? "Content-Type: text/html\r\n" : "", body.length));
    text_add_bytes(&reply, text_string(&body), body.length);
    return reply;
}

static bool answer(const struct mock *mock, int client)
{
    struct text request = {.arena = &fixture.arena};
    if (!receive(client, &request))
        return false;
    FD_SCOPED log = open(format("%s/requests", mock->state), O_WRONLY | O_APPEND | O_CLOEXEC);
    const struct strings words = strings_split(&fixture.arena, text_string(&request), " ");
    if (!fd_write_all(log, request.bytes, request.length) || words.count < 2)
        return false;
    const struct text reply = reply_to(mock, words.items[1], strstr(text_string(&request), "\r\n\r\n") + 4);
    if (reply.length == 0)
        return read(client, &(char){0}, 1) == 0;
    return fd_write_all(client, reply.bytes, reply.length);
}

static _Noreturn void serve(const struct mock *mock, int listener, pid_t test)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != test || dup2(listener, 0) != 0)
        _exit(1);
    closefrom(3);
    signal(SIGCHLD, SIG_IGN);
    for (;;) {
        FD_SCOPED client = accept4(0, NULL, NULL, SOCK_CLOEXEC);
        if (client >= 0 && fork() == 0) {
            alarm(MAX_SECONDS);
            _exit(!answer(mock, client));
        }
    }
}

struct mock mock_start(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    FD_SCOPED listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert(listener >= 0 && bind(listener, (struct sockaddr *)&address, size) == 0 &&
              listen(listener, SOMAXCONN) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    struct mock mock = {.port = ntohs(address.sin_port)};
    mock.url = format("http://127.0.0.1:%u", mock.port);
    mock.state = format("%s/mock-%u", fixture.root, mock.port);
    mock.folder = format("%s/files", mock.state);
    fixture_write(format("%s/requests", mock.state), "");
    struct error error;
    cr_assert(folder_make(mock.folder, &error), "%s", error.text);
    const pid_t test = getpid(), server = fork();
    cr_assert_geq(server, 0);
    if (server == 0)
        serve(&mock, listener, test);
    return mock;
}

void mock_reply(const struct mock *mock, const char *target, int status, const char *headers,
                const char *body)
{
    fixture_write(canned_path(mock, target), format("%s%s", head(status, headers, strlen(body)), body));
}

void mock_json(const struct mock *mock, const char *target, const char *json)
{
    mock_reply(mock, target, 200, "Content-Type: application/json\r\n", json);
}

void mock_json_for(const struct mock *mock, const char *target, const char *request_body, const char *json)
{
    mock_json(mock, format("%s %s", target, request_body), json);
}

void mock_reply_once(const struct mock *mock, const char *target, int status, const char *headers)
{
    mock_reply(mock, format("once %s", target), status, headers, "");
}

void mock_raw(const struct mock *mock, const char *target, const char *start, const char *body_path)
{
    struct text reply = {.arena = &fixture.arena};
    struct error error;
    text_add(&reply, start);
    cr_assert((!body_path || file_read(body_path, MAX_BYTES, &reply, &error)) &&
                  file_replace(canned_path(mock, target), text_string(&reply), reply.length, &error),
              "%s", error.text);
}

void mock_stall(const struct mock *mock, const char *target)
{
    mock_raw(mock, target, "", NULL);
}

const char *mock_requests(const struct mock *mock)
{
    return fixture_read(format("%s/requests", mock->state));
}
