#include "run/session.h"
#include "steps/advice.h"
#include "store/queue.h"
#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_MS = 40000, NAP_MS = 5 };

#define AWAIT(condition)                                            \
    for (int waited = 0; !(condition); waited += NAP_MS) {          \
        cr_assert_lt(waited, PATIENCE_MS, "never: %s", #condition); \
        poll(NULL, 0, NAP_MS);                                      \
    }

static void open_with_scripts(void)
{
    fixture_open();
    fixture_write("hold.py", "import os, sys, time\n"
                             "name, memory = sys.argv[1], b'x' * (int(sys.argv[2]) << 20)\n"
                             "open(name + '.started', 'w').close()\n"
                             "end = time.time() + 60\n"
                             "while not os.path.exists(name + '.go') and time.time() < end:\n"
                             "    time.sleep(0.02)\n");
    fixture_write(".git/hooks/pre-commit", "#!/bin/sh\nexec /usr/bin/python3 hold.py commit 0\n");
    cr_assert_eq(chmod(".git/hooks/pre-commit", 0755), 0);
}

TestSuite(queue, .init = open_with_scripts, .fini = fixture_close);

static struct queue_file queue_file;

static void begin_queue_file(void)
{
    struct error error;
    const bool opened = queue_file_open(&queue_file, format("%s/.local/state/safesh", fixture.home), &error);
    cr_assert(opened, "%s", error.text);
    AWAIT(queue_file_begin(&queue_file));
}

static size_t count_waiting(void)
{
    size_t count = 0;
    begin_queue_file();
    QUEUE_FILE_EACH (entry, &queue_file)
        count += entry->state == QUEUE_ENTRY_WAITING;
    queue_file_close(&queue_file);
    return count;
}

static struct child start(const char *command)
{
    return child_start(ARGV(fixture.program, "-c", command), NULL);
}

static struct child start_waiting(const char *command)
{
    const size_t before = count_waiting();
    const struct child child = start(command);
    AWAIT(count_waiting() > before);
    return child;
}

static const char *holding(const char *name, int mebibytes)
{
    return format("/usr/bin/python3 hold.py %s %d", name, mebibytes);
}

static struct child started(const char *name, struct child child)
{
    const char *sign = format("%s.started", name);
    AWAIT(fixture_exists(sign));
    return child;
}

static struct child hold(const char *name)
{
    return started(name, start(holding(name, 0)));
}

static struct child hold_turn(void)
{
    return started("commit", start("git commit --allow-empty -m held"));
}

static void expect_end(struct child child, int status, const char *said)
{
    const struct result result = child_finish(child);
    cr_expect_eq(result.status, status, "status %d: %s", result.status, result.err);
    cr_expect_not_null(strstr(result.err, said), "no `%s` in: %s", said, result.err);
}

static void release(const char *name, struct child child)
{
    fixture_write(format("%s.go", name), "");
    expect_end(child, 0, "");
}

Test(queue, admits_in_order_of_arrival)
{
    fixture_configure("limits: {concurrent: 1}");
    const struct child holder = hold("a");
    struct child waiters[5];
    for (size_t i = 0; i < COUNT_OF(waiters); i++)
        waiters[i] = start_waiting(format("echo %zu >> order", i));
    cr_expect_not(fixture_exists("order"));
    release("a", holder);
    for (size_t i = 0; i < COUNT_OF(waiters); i++)
        expect_end(waiters[i], 0, "");
    cr_expect_str_eq(fixture_read("order"), "0\n1\n2\n3\n4\n");
}

Test(queue, shares_slots_between_workspaces_but_not_turns)
{
    fixture_configure("limits: {concurrent: 2, queue_timeout: 1}");
    const char *other = format("%s/other", fixture.home);
    fixture_write(format("%s/old/file", other), "");
    const struct child first = hold_turn();
    cr_expect_eq(SAFESH("--workspace", other, "-c", "rm -r old").status, 0);
    const struct child second = hold("b");
    expect_end(child_start(ARGV(fixture.program, "--workspace", other, "-c", "true"), NULL), 126,
               "limits.concurrent is 2");
    release("commit", first);
    release("b", second);
}

Test(queue, gives_up_with_nothing_run_and_the_approval_kept)
{
    fixture_configure("limits: {concurrent: 1, queue_timeout: 1}");
    fixture_write("a.key", "");
    cr_assert_eq(SAFESH("-c", "cat a.key").status, 126);
    cr_assert_eq(SAFESH("approve", "1").status, 0);
    const struct child holder = hold("a");
    expect_end(start("cat a.key"), 126, "(limit.queue): nothing ran: it waited 1 s (limits.queue_timeout)");
    cr_expect_not_null(strstr(must_run("safesh log"), "limit.queue"));
    expect_end(start("sudo true"), 126, "rule.");
    release("a", holder);
    must_run("cat a.key");
    cr_expect_eq(SAFESH("-c", "cat a.key").status, 126);
}

Test(queue, says_once_what_it_waits_for_and_keeps_its_whole_timeout)
{
    const struct child holder = hold_turn();
    const struct child waiter =
        child_start(ARGV(fixture.program, "--timeout", "2", "-c", "rm -r node_modules"), NULL);
    cr_assert_eq(poll(&(struct pollfd){.fd = waiter.err_fd, .events = POLLIN}, 1, PATIENCE_MS), 1);
    release("commit", holder);
    const struct result result = child_finish(waiter);
    cr_expect_eq(result.status, 0);
    cr_expect_str_eq(result.err, "safesh: waiting for its turn in this workspace, which request 1 has "
                                 "(git commit --allow-empty -m held)\n");
}

Test(queue, outlives_a_killed_holder_and_an_interrupted_waiter)
{
    fixture_configure("limits: {concurrent: 1}");
    const struct child holder = hold_turn();
    const struct child interrupted = start_waiting("rm -r notes"), patient = start_waiting("rm -r build");
    cr_assert_eq(kill(interrupted.pid, SIGINT), 0);
    expect_end(interrupted, 128 + SIGINT, "");
    cr_assert_eq(kill(holder.pid, SIGKILL), 0);
    expect_end(holder, 128 + SIGKILL, "");
    expect_end(patient, 0, "");
    cr_expect(fixture_exists("notes") && !fixture_exists("build"));
}

Test(queue, lets_others_pass_one_that_waits_for_a_turn)
{
    fixture_configure("limits: {concurrent: 2}");
    must_run("touch made");
    const struct child holder = hold_turn();
    const struct child remover = start_waiting("rm -r build"), undoer = start_waiting("safesh undo 1");
    must_run("rm a.txt");
    must_run("safesh undo 1 --dry-run");
    cr_expect(fixture_exists("build") && fixture_exists("made"));
    release("commit", holder);
    expect_end(remover, 0, "");
    expect_end(undoer, 0, "");
    cr_expect(!fixture_exists("build") && !fixture_exists("made"));
}

Test(queue, judges_again_after_a_wait)
{
    cr_assert_eq(HOST("git", "init", "-q", "--bare", "build/origin.git").status, 0);
    cr_assert_eq(HOST("git", "remote", "set-url", "origin", "build/origin.git").status, 0);
    cr_assert_eq(HOST("git", "switch", "-q", "topic").status, 0);
    const struct child holder = hold_turn();
    const struct child pusher = start_waiting("git push origin HEAD"),
                       remover = start_waiting("rm -r src/*.c");
    cr_assert_eq(HOST("git", "symbolic-ref", "HEAD", "refs/heads/main").status, 0);
    fixture_write("src/new.c", "");
    release("commit", holder);
    expect_end(pusher, 126, "protected");
    expect_end(remover, 0, "");
    cr_expect_not(fixture_exists("src/new.c"));
}

static void start_job(const char *command)
{
    const struct result result = SAFESH("--background", "-c", command);
    cr_assert_eq(result.status, 0, "%s", result.err);
}

Test(queue, gives_jobs_turns_but_no_slots)
{
    fixture_configure("limits: {concurrent: 1, queue_timeout: 30}");
    start_job("git commit --allow-empty -m held");
    AWAIT(fixture_exists("commit.started"));
    start_job("rm -r notes");
    start_job("rm -r src/*.c");
    start_job("rm -r build");
    AWAIT(count_waiting() == 3);
    must_run("touch src/new.c");
    must_run("safesh stop 2");
    fixture_write("commit.go", "");
    AWAIT(!strstr(must_run("safesh jobs"), "running"));
    cr_expect(fixture_exists("notes") && fixture_exists("src/a.c") && !fixture_exists("build"));
    cr_expect_not_null(strstr(must_run("safesh show 3"), "changed while it waited"));
}

Test(queue, knows_which_commands_take_turns)
{
    static const char *const turns[] = {"rm -rf build",
                                        "env nice rm -r build",
                                        "find src -delete",
                                        "rsync -a --delete src/ build/",
                                        "git add a.txt",
                                        "git clean -fd",
                                        "git -C nested add a.txt",
                                        "git fetch",
                                        "npm ci",
                                        "npm install",
                                        "npm rm left-pad",
                                        "pnpm i",
                                        "yarn",
                                        "uv sync",
                                        "python3 -m pip install -e .",
                                        "pip uninstall -y x",
                                        "bundle install"};
    static const char *const free[] = {"rm a.txt",      "git status",  "git clean -n", "make",
                                       "npm test",      "cargo build", "npm run dev",  "uv run a.py",
                                       "go test ./...", "find src"};
    cr_assert_eq(HOST("git", "init", "-q", "nested").status, 0);
    static struct session session;
    struct error error;
    cr_assert(session_open(&fixture.arena, &(struct session_options){0}, &session, &error));
    for (size_t i = 0; i < COUNT_OF(turns) + COUNT_OF(free); i++) {
        const char *command = i < COUNT_OF(turns) ? turns[i] : free[i - COUNT_OF(turns)];
        const struct request request = {.command = command, .command_length = strlen(command)};
        struct verdict verdict;
        cr_assert(advice_judge(&fixture.arena, &session.gate, &request, &verdict, &error));
        cr_expect_eq(verdict.plan.takes_turn, i < COUNT_OF(turns), "%s", command);
    }
}

/* The larger starts first, so it is not the one that crosses the limit. */
Test(queue, stops_only_the_largest_for_memory_total)
{
    fixture_configure("limits: {memory_total: 300M}");
    const struct child large = started("large", start(holding("large", 200)));
    const struct child small = start(holding("small", 120));
    expect_end(large, 124, "over limits.memory_total (300 MiB), and this was the largest");
    release("small", started("small", small));
}

static void run_two_at_once(void)
{
    const struct child holder = hold("a");
    must_run("true");
    release("a", holder);
}

Test(queue, runs_one_at_a_time_after_repeated_stops)
{
    fixture_configure("limits: {memory: 64M, output: 1K, queue_timeout: 1}");
    for (int i = 0; i < QUEUE_FILE_STOPS; i++) {
        expect_end(start("seq 100000"), 124, "limit.output");
        if (i)
            expect_end(start(holding("hog", 100)), 124, "limit.memory");
    }
    run_two_at_once();
    expect_end(start(holding("hog", 100)), 124, "limit.memory");
    const struct child holder = hold("b");
    expect_end(start("true"), 126, "one at a time");
    begin_queue_file();
    for (size_t i = 0; i < QUEUE_FILE_STOPS; i++)
        queue_file.file.stops[i] -= QUEUE_THROTTLE_SECONDS;
    cr_assert(queue_file_commit(&queue_file));
    queue_file_close(&queue_file);
    must_run("true");
    release("b", holder);
}

Test(queue, passes_over_suspended_processes)
{
    queue_file.file = (struct queue_contents){
        .used = 3,
        .entries = {
            {.ticket = 0, .state = QUEUE_ENTRY_WAITING, .turn = 1, .seen_ms = 1000},
            {.ticket = 1, .state = QUEUE_ENTRY_RUNNING, .slotless = true, .memory = 9, .seen_ms = 1000},
            {.ticket = 2, .state = QUEUE_ENTRY_WAITING, .turn = 1, .memory = 1, .seen_ms = 2000}}};
    queue_file.own = &queue_file.file.entries[2];
    cr_expect_eq(queue_obstacle(&queue_file, 1, time(NULL)).kind, OBSTACLE_TURN);
    cr_expect_not(queue_is_largest(&queue_file));
    queue_file.own->seen_ms = 60000;
    cr_expect_eq(queue_obstacle(&queue_file, 1, time(NULL)).kind, OBSTACLE_NONE);
    cr_expect(queue_is_largest(&queue_file));
    cr_expect_eq(queue_memory(&queue_file), 10);
}

Test(queue, works_with_a_damaged_file)
{
    char *noise = arena_alloc(&fixture.arena, 5000, 1);
    fixture_write(format("%s/.local/state/safesh/queue.1", fixture.home), memset(noise, 0xf1, 4999));
    run_two_at_once();
}
