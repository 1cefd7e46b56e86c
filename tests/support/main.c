/* The test program: Criterion's runner, with a timeout for every test and one scratch folder for the run,
 * so that a test which hangs or crashes fails and leaves nothing behind. */
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <criterion/internal/ordered-set.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT_SECONDS = 120 };

/* Criterion's own --timeout only shortens the timeouts that tests declare. SAFESH_TEST_TIMEOUT=0 lifts ours.
 */
static void set_default_timeouts(struct criterion_test_set *set)
{
    const char *chosen = getenv("SAFESH_TEST_TIMEOUT");
    const double seconds = chosen ? strtod(chosen, NULL) : DEFAULT_TIMEOUT_SECONDS;
    FOREACH_SET (struct criterion_suite_set *suite, set->suites) {
        if (!suite->tests || (suite->suite.data && suite->suite.data->timeout > 0))
            continue;
        FOREACH_SET (struct criterion_test *test, suite->tests) {
            if (test->data->timeout <= 0)
                test->data->timeout = seconds;
        }
    }
}

/* Criterion passes a test whose process leaks, since the report comes after the result. */
static bool run_without_reports(struct criterion_test_set *set, const char *scratch)
{
    ARENA_SCOPED(arena);
    const char *given = getenv("ASAN_OPTIONS");
    if (setenv("ASAN_OPTIONS",
               arena_printf(&arena, "%s:log_path=%s/" SCRATCH_REPORT, given ? given : "", scratch), 1) != 0)
        return false;
    const bool passed = criterion_run_all_tests(set);
    const char *reports = scratch_take_reports(&arena, scratch);
    if (*reports)
        fprintf(stderr, "%sFAILED: a sanitizer reported on a test's own process\n", reports);
    return passed && !*reports;
}

static bool run_in_scratch(struct criterion_test_set *set)
{
    if (set->tests == 0) {
        fputs("the test program holds no tests\n", stderr);
        return false;
    }
    char scratch[] = SCRATCH_TEMPLATE;
    if (!mkdtemp(scratch) || setenv(SCRATCH_VARIABLE, scratch, 1) != 0) {
        perror(scratch);
        return false;
    }
    const bool passed = run_without_reports(set, scratch);
    if (!scratch_remove(scratch))
        perror(scratch);
    return passed;
}

int main(int argc, char **argv)
{
    struct criterion_test_set *set = criterion_initialize();
    set_default_timeouts(set);
    const bool passed = !criterion_handle_args(argc, argv, true) || run_in_scratch(set);
    criterion_finalize(set);
    /* With several jobs, Criterion's runner leaks a few bytes of its own, so it skips the leak check at exit.
     * No test runs in this process, and those that do run are still checked. */
    _exit(fflush(NULL) == 0 && passed ? EXIT_SUCCESS : EXIT_FAILURE);
}
