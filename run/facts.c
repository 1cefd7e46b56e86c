#include "run/facts.h"

#include "base/file.h"
#include "base/quote.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { QUERY_SECONDS = 10, QUERY_BYTES = 4 << 20 };

/* Not PATH, which may lead into the workspace: this git runs outside the sandbox. */
static const char *installed_git(void)
{
    static const char *const places[] = {"/usr/bin/git", "/usr/local/bin/git",
                                         "/run/current-system/sw/bin/git"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (access(places[i], X_OK) == 0)
            return places[i];
    return NULL;
}

/* Enough to find the user's settings. With no protocol allowed, a partial clone fetches nothing. */
static struct strings query_environment(struct arena *arena)
{
    static const char *const passed[] = {"HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"};
    struct strings environment = strings_split(arena, "GIT_ALLOW_PROTOCOL= GIT_OPTIONAL_LOCKS=0", " ");
    for (size_t i = 0; i < COUNT_OF(passed); i++) {
        const char *value = getenv(passed[i]);
        if (value)
            strings_add(arena, &environment, arena_printf(arena, "%s=%s", passed[i], value));
    }
    return environment;
}

static bool start_query(const char *folder, const struct strings *arguments, int output, pid_t *pid)
{
    ARENA_SCOPED(arena);
    struct strings environment = query_environment(&arena);
    struct strings argv = strings_split(&arena, "git --no-pager -c core.fsmonitor=false -C", " ");
    strings_add(&arena, &argv, folder);
    strings_extend(&arena, &argv, arguments);

    const char *git = installed_git();
    posix_spawn_file_actions_t actions;
    if (!git || posix_spawn_file_actions_init(&actions) != 0)
        return false;
    bool started = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) == 0 &&
                   posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0 &&
                   posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
                   posix_spawn(pid, git, &actions, NULL, (char *const *)argv.items,
                               (char *const *)environment.items) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return started;
}

static time_t seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

/* False if the answer is late or too long. */
static bool read_answer(int fd, struct text *output)
{
    time_t deadline = seconds_now() + QUERY_SECONDS;
    while (output->length <= QUERY_BYTES && seconds_now() < deadline) {
        if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 1000) <= 0)
            continue;
        char bytes[16384];
        ssize_t count = read(fd, bytes, sizeof bytes);
        if (count <= 0)
            return count == 0;
        text_add_bytes(output, bytes, (size_t)count);
    }
    return false;
}

static bool ask_git(const char *folder, const struct strings *arguments, struct text *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    FD_SCOPED answer = ends[0];
    pid_t pid;
    bool started = start_query(folder, arguments, ends[1], &pid);
    fd_close(&ends[1]);
    if (!started)
        return false;

    bool whole = read_answer(answer, output);
    if (!whole)
        kill(pid, SIGKILL);
    int status;
    return TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid && whole && status == 0;
}

struct facts facts_of_host(void)
{
    return (struct facts){.git = ask_git};
}

struct answer {
    const char *question;
    struct text output;
    bool worked;
};

static struct memory {
    struct arena arena;
    VEC(struct answer) answers;
} memory;

static const struct answer *recall(const char *folder, const struct strings *arguments)
{
    ARENA_SCOPED(scratch);
    const char *question = arena_printf(&scratch, "%s\n%s", folder, quote_words(&scratch, arguments));
    VEC_EACH (known, &memory.answers)
        if (equals(known->question, question))
            return known;
    struct answer answer = {.question = arena_string(&memory.arena, question), .output.arena = &memory.arena};
    answer.worked = ask_git(folder, arguments, &answer.output);
    VEC_PUSH(&memory.arena, &memory.answers, answer);
    return &memory.answers.items[memory.answers.count - 1];
}

static bool ask_git_once(const char *folder, const struct strings *arguments, struct text *output)
{
    const struct answer *answer = recall(folder, arguments);
    text_add_bytes(output, text_string(&answer->output), answer->output.length);
    return answer->worked;
}

struct facts facts_remembered(void)
{
    return (struct facts){.git = ask_git_once};
}

void facts_forget(void)
{
    arena_release(&memory.arena);
    memory = (struct memory){0};
}
