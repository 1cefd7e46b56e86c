/* safesh-bench PROGRAM [TEXT]: measures the rows whose names contain TEXT, and fails if one misses its
 * target. */
#include "base/file.h"
#include "base/path.h"
#include "bench/bench.h"
#include "bench/sample.h"
#include "tests/support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char make_project[] = "git config --global user.name Bench\n"
                                   "git config --global user.email bench@example.invalid\n"
                                   "git init -q -b main\n"
                                   "mkdir src build\n"
                                   "echo 'int main(void) { return 0; }' >src/main.c\n"
                                   "git add -A\n"
                                   "git commit -qm Start\n"
                                   "touch build/main.o\n";

/* Of the caller's environment only PATH is kept, so none of the user's settings or state is involved. */
static bool enter_home(const char *home, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *inherited = getenv("PATH");
    const char *path = arena_string(&arena, inherited ? inherited : "/usr/bin:/bin");
    if (clearenv() != 0 || setenv("HOME", home, 1) != 0 || setenv("PATH", path, 1) != 0)
        return fail_errno(error, "cannot set the environment");
    const char *workspace = path_join(&arena, home, "project");
    if (!folder_make(workspace, error))
        return false;
    if (chdir(workspace) != 0)
        return fail_errno(error, "cannot enter %s", workspace);
    return sample_prepare(make_project, error);
}

static bool measure_in_scratch(const struct benchmark *benchmark, struct figure *figure, struct error *error)
{
    char home[] = SCRATCH_TEMPLATE;
    if (!mkdtemp(home))
        return fail_errno(error, "cannot make %s", home);
    const bool measured =
        enter_home(home, error) && (!benchmark->size || setenv("N", benchmark->size, 1) == 0) &&
        sample_prepare(benchmark->setup, error) && benchmark->measure(benchmark, figure, error);
    return scratch_remove(home) ? measured : fail_errno(error, "cannot remove %s", home);
}

static bool report(const struct benchmark *benchmark)
{
    struct figure figure = {0};
    struct error error = {0};
    if (!measure_in_scratch(benchmark, &figure, &error)) {
        printf("%-44s FAILED: %s\n", benchmark->name, error.text);
        return false;
    }
    const bool met =
        benchmark->at_least ? figure.value >= benchmark->target : figure.value <= benchmark->target;
    printf("%-44s %-42s at %s %-4g %s\n", benchmark->name, figure.shown,
           benchmark->at_least ? "least" : "most", benchmark->target,
           figure.is_skipped ? "skipped"
           : met             ? "ok"
                             : "MISSED");
    return met;
}

/* A spawned program's peak memory starts at its parent's, so no row may leave its own peak to the next. */
static bool report_apart(const struct benchmark *benchmark)
{
    const pid_t pid = fork();
    if (pid == 0)
        _exit(report(benchmark) ? EXIT_SUCCESS : EXIT_FAILURE);
    int status = 0;
    if (pid > 0 && waitpid(pid, &status, 0) == pid && WIFEXITED(status))
        return status == 0;
    printf("%-44s FAILED: its process did not finish\n", benchmark->name);
    return false;
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3 || !(sample_program = realpath(argv[1], NULL))) {
        fputs("usage: safesh-bench PROGRAM [TEXT], where PROGRAM is a built safesh\n", stderr);
        return EXIT_FAILURE;
    }
    const char *rows = getenv("BENCH_ROWS");
    if (rows && *rows && !(batch_rows_file = realpath(rows, NULL))) {
        perror("BENCH_ROWS");
        return EXIT_FAILURE;
    }
    setlinebuf(stdout);
    const char *wanted = argc == 3 ? argv[2] : "";
    size_t chosen = 0, met = 0;
    const struct benchmark *const tables[] = {benchmarks, everyday_work};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct benchmark *row = tables[i]; row->name; row++) {
            if (strstr(row->name, wanted)) {
                chosen++;
                met += report_apart(row);
            }
        }
    }
    if (chosen == 0)
        fprintf(stderr, "no benchmark's name contains \"%s\"\n", wanted);
    return chosen > 0 && met == chosen ? EXIT_SUCCESS : EXIT_FAILURE;
}
