/* Many callers at once, with every kind of request, leave nothing behind. */
#include "base/file.h"
#include "base/json.h"
#include "run/session.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CALLERS = 16, DEFAULT_COMMANDS = 48, PATIENCE_MS = 30000, NAP_MS = 10 };

/* `@` stands for the request's number, and old/@ is a folder that is there for it. */
static const struct kind {
    const char *command, *option;
    int status;
    const char *out, *made, *gone;
} kinds[] = {
    {"cat old/@/file", .out = "@"},
    {"echo @ > made-@", .made = "made-@"},
    {"rm -r old/@", .gone = "old/@"},
    {"git commit -q --allow-empty -m commit-@", .out = ""},
    {"rm -r old/@ | cat", .status = 126, .made = "old/@/file"},
    {"sleep 100", "--timeout=1", .status = 124},
    {"cp -r old/@ copy-@", "--background", .made = "copy-@/file"},
    {"ls /proc/self/fd", .out = "0\n1\n2\n3\n"},
    {"sh orphan.sh", .out = ""},
    {"git branch branch-@", .made = ".git/refs/heads/branch-@"},
    {"cat a.key", .status = 126},
    {"mv old/@ moved-@", .made = "moved-@/file", .gone = "old/@"},
    {"git grep -q no-such-text-@", .status = 1},
    {"safesh log -n 3", .status = 0},
};

static size_t total;

static void open_stress(void)
{
    total = number_from_environment("SAFESH_TEST_COMMANDS", DEFAULT_COMMANDS);
    fixture_open();
}

TestSuite(stress, .init = open_stress, .fini = fixture_close);

static const struct kind *kind_of(size_t number)
{
    return &kinds[number % COUNT_OF(kinds)];
}

static const char *numbered(const char *pattern, size_t number)
{
    struct text text = {.arena = &fixture.arena};
    for (const char *at = pattern; *at; at++)
        if (*at == '@')
            text_printf(&text, "%zu", number);
        else
            text_add_char(&text, *at);
    return text_string(&text);
}

struct call {
    struct child child;
    size_t number;
};

static struct call start_call(size_t number)
{
    const struct kind *kind = kind_of(number);
    fixture_write(numbered("old/@/file", number), numbered("@", number));
    const char *command = numbered(kind->command, number);
    return (struct call){child_start(ARGV(fixture.program, "-c", command, kind->option), NULL), number};
}

/* It reads both pipes to their end, so it hangs if anything keeps a caller's descriptor. */
static void finish_call(const struct call *call)
{
    const struct kind *kind = kind_of(call->number);
    const struct result result = child_finish(call->child);
    cr_expect_eq(result.status, kind->status, "`%s` gave %d: %s", kind->command, result.status, result.err);
    if (kind->out)
        cr_expect_str_eq(result.out, numbered(kind->out, call->number), "`%s`: %s", kind->command,
                         result.out);
}

/* Gives the caller that has become free. */
static struct call *finish_any(struct call *calls)
{
    for (;;) {
        siginfo_t ended = {0};
        cr_assert_eq(TEMP_FAILURE_RETRY(waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT)), 0);
        for (struct call *call = calls; call < calls + CALLERS; call++) {
            if (call->child.pid == ended.si_pid) {
                finish_call(call);
                call->child.pid = 0;
                return call;
            }
        }
        waitpid(ended.si_pid, NULL, 0); /* An orphan, such as a job's supervisor. */
    }
}

static void send_all(void)
{
    struct call calls[CALLERS] = {0};
    for (size_t number = 0; number < total; number++)
        *(number < CALLERS ? &calls[number] : finish_any(calls)) = start_call(number);
    for (size_t i = 0; i < CALLERS && i < total; i++)
        finish_any(calls);
}

/* Every orphan becomes this process's child. The namespace daemon is the last to leave. */
static void expect_no_process(void)
{
    pid_t ended;
    for (int waited = 0; (ended = waitpid(-1, NULL, WNOHANG | __WALL)) >= 0;) {
        cr_assert_lt(waited, PATIENCE_MS, "processes are left: %s",
                     fixture_read(format("/proc/self/task/%d/children", getpid())));
        if (!ended) {
            fixture_dismiss_daemons();
            poll(NULL, 0, NAP_MS);
            waited += NAP_MS;
        }
    }
    cr_expect_eq(errno, ECHILD);
}

static int expect_unlocked(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)type, (void)place;
    if (!S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode))
        return 0;
    FD_SCOPED fd = open(path, O_RDONLY | O_CLOEXEC);
    struct flock lock = {.l_type = F_WRLCK};
    cr_expect(flock(fd, LOCK_EX | LOCK_NB) == 0 && fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type == F_UNLCK,
              "%s is locked", path);
    return 0;
}

static int expect_no_git_lock(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    cr_expect_not(ends_with(path, ".lock"), "%s is left", path);
    return 0;
}

/* Every line is whole, each request has the next id, and each that was allowed has one end. */
static void expect_whole_log(const char *path)
{
    const char *log = fixture_read(path);
    cr_assert(log && ends_with(log, "\n") && !strstr(log, "\n\n"));
    const struct strings lines = strings_split(&fixture.arena, log, "\n");
    int *ends_due = arena_alloc(&fixture.arena, total + 1, sizeof *ends_due);
    size_t requests = 0;
    VEC_EACH (line, &lines) {
        struct error error;
        const cJSON *record = json_parse_object(&fixture.arena, *line, strlen(*line), &error);
        cr_assert_not_null(record, "torn: %s", *line);
        const size_t id = strtoul(json_string(record, "id", "0"), NULL, 10);
        const char *decision = json_string(record, "decision", NULL);
        cr_assert(id && id <= total && (!decision || id == ++requests), "out of place: %s", *line);
        ends_due[id] += decision ? equals(decision, "allow") : -1;
    }
    cr_expect_eq(requests, total);
    for (size_t id = 1; id <= total; id++)
        cr_expect_eq(ends_due[id], 0, "request %zu", id);
}

static void expect_effects(void)
{
    const char *subjects = HOST("git", "log", "--format=%s").out;
    for (size_t number = 0; number < total; number++) {
        const struct kind *kind = kind_of(number);
        cr_expect(!kind->made || fixture_exists(numbered(kind->made, number)), "%s", kind->command);
        cr_expect(!kind->gone || !fixture_exists(numbered(kind->gone, number)), "%s", kind->command);
        if (starts_with(kind->command, "git commit"))
            cr_expect_not_null(strstr(subjects, numbered("commit-@\n", number)));
    }
    cr_expect_eq(HOST("git", "fsck").status, 0);
}

Test(stress, mixed_commands_leave_nothing_behind)
{
    static struct session session;
    struct error error;
    cr_assert(session_open(&fixture.arena, &(struct session_options){0}, &session, &error));
    cr_assert_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    fixture_write("orphan.sh", "setsid sleep 100 &\n");
    send_all();
    expect_no_process();
    cr_expect_eq(nftw(session.config.state_folder, expect_unlocked, CALLERS, FTW_PHYS), 0);
    cr_expect_eq(nftw(".git", expect_no_git_lock, CALLERS, FTW_PHYS), 0);
    expect_whole_log(format("%s/audit.jsonl", session.view.state));
    expect_effects();
}
