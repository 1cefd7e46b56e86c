/* What calls cost in a running `safesh mcp`. */
#include "base/file.h"
#include "base/json.h"
#include "bench/bench.h"
#include "bench/sample.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LINE_BYTES = 1 << 20 };

struct server {
    pid_t pid;
    int requests;
    FILE *replies;
    size_t id;
};

#define SERVER_SCOPED(name) __attribute__((cleanup(server_stop))) struct server name = {.requests = -1}

static void server_stop(struct server *server)
{
    fd_close(&server->requests);
    if (server->replies)
        fclose(server->replies);
    if (server->pid)
        waitpid(server->pid, NULL, 0);
}

/* Fails unless the reply has `wanted` in it, since a refusal is quick. */
static bool exchange(struct server *server, const char *method, const char *params, const char *wanted,
                     struct error *error)
{
    static char line[LINE_BYTES];
    if (dprintf(server->requests, "{\"jsonrpc\":\"2.0\",\"id\":%zu,\"method\":\"%s\",\"params\":%s}\n",
                ++server->id, method, params) < 0 ||
        !fgets(line, sizeof line, server->replies))
        return fail(error, "the server does not answer %s", method);
    return strstr(line, wanted) || fail(error, "the server answers %.300s", line);
}

static bool server_start(struct server *server, struct error *error)
{
    int in[2], out[2];
    if (signal(SIGPIPE, SIG_IGN) == SIG_ERR || pipe2(in, O_CLOEXEC) != 0 || pipe2(out, O_CLOEXEC) != 0)
        return fail_errno(error, "cannot make pipes");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
    const int cause = posix_spawn(&server->pid, sample_program, &actions, NULL,
                                  (char *const[]){(char[]){"safesh"}, (char[]){"mcp"}, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    fd_close(&in[0]);
    fd_close(&out[1]);
    server->requests = in[1];
    server->replies = fdopen(out[0], "r");
    if (cause != 0 || !server->replies)
        return fail(error, "cannot start the server");
    return exchange(server, "initialize",
                    "{\"protocolVersion\":\"2025-06-18\",\"capabilities\":{},"
                    "\"clientInfo\":{\"name\":\"bench\",\"version\":\"1\"}}",
                    "serverInfo", error);
}

bool server_run(struct server *server, const char *command, double *milliseconds, struct error *error)
{
    ARENA_SCOPED(arena);
    cJSON *params = json_object(&arena);
    json_add_string(params, "name", "run");
    json_add_string(cJSON_AddObjectToObject(params, "arguments"), "command", command);
    const char *line = json_print(&arena, params);
    const double start = sample_milliseconds();
    const bool ran = exchange(server, "tools/call", line, "exit status 0", error);
    *milliseconds = sample_milliseconds() - start;
    return ran;
}

bool measure_mcp_call(const struct benchmark *benchmark, struct figure *figure, struct error *error)
{
    SERVER_SCOPED(server);
    struct side sides[] = {{.argv = benchmark->reference, .server = &server}, {.argv = benchmark->reference}};
    if (!server_start(&server, error) || !measure_in_turns(benchmark, sides, COUNT_OF(sides), error))
        return false;
    figure->value = sides[0].median / sides[1].median;
    snprintf(figure->shown, sizeof figure->shown, "%.2f x safesh -c (%.2f / %.2f ms)", figure->value,
             sides[0].median, sides[1].median);
    return true;
}

bool measure_work(const struct benchmark *benchmark, struct figure *figure, struct error *error)
{
    ARENA_SCOPED(arena);
    SERVER_SCOPED(server);
    struct strings plain = {0};
    for (const char *const *word = benchmark->reference; *word; word++)
        strings_add(&arena, &plain, *word);
    const struct strings words = strings_split(&arena, benchmark->subject[2], " ");
    strings_extend(&arena, &plain, &words);
    struct side sides[] = {{.argv = benchmark->subject, .piped = true},
                           {.argv = benchmark->subject, .server = &server},
                           {.argv = plain.items, .piped = true}};
    if (!server_start(&server, error) || !measure_in_turns(benchmark, sides, COUNT_OF(sides), error))
        return false;
    const double direct = sides[0].median / sides[2].median, served = sides[1].median / sides[2].median;
    figure->value = fmax(direct, served);
    snprintf(figure->shown, sizeof figure->shown, "-c %.2f x, MCP %.2f x (bwrap %.1f ms)", direct, served,
             sides[2].median);
    return true;
}

static bool kilobytes_after(struct server *server, size_t calls, double *kilobytes, struct error *error)
{
    ARENA_SCOPED(arena);
    for (size_t i = 0; i < calls; i++)
        if (!server_run(server, "true", &(double){0}, error))
            return false;
    struct text status = {.arena = &arena};
    if (!file_read(arena_printf(&arena, "/proc/%d/status", server->pid), LINE_BYTES, &status, error))
        return false;
    const char *field = strstr(text_string(&status), "VmRSS:");
    *kilobytes = field ? strtod(field + strlen("VmRSS:"), NULL) : 0;
    return *kilobytes > 0 || fail(error, "the server is gone");
}

bool measure_mcp_growth(const struct benchmark *benchmark, struct figure *figure, struct error *error)
{
    SERVER_SCOPED(server);
    const size_t first = benchmark->rounds / 100;
    double early, late;
    if (!server_start(&server, error) || !kilobytes_after(&server, first, &early, error) ||
        !kilobytes_after(&server, benchmark->rounds - first, &late, error))
        return false;
    figure->value = late / early;
    snprintf(figure->shown, sizeof figure->shown, "%.2f x at first (%.0f / %.0f KiB)", figure->value, late,
             early);
    return true;
}
