/* tests/exec/script.h: project code that the gate cannot see into, so that only the sandbox stands in its
 * way. */
#ifndef SAFESH_TESTS_EXEC_SCRIPT_H
#define SAFESH_TESTS_EXEC_SCRIPT_H

#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>

/* Both write the script to the workspace's script.sh first. */
struct child script_start(const char *script);
struct result script_run(const char *script);
/* Each line is tried on its own, in one sandbox, and must fail with a message that matches `cause`, an
 * extended regular expression. */
#define READ_ONLY "Read-only file system"
#define MISSING "No such file"
#define NOT_PERMITTED "Permission denied|not permitted"
void expect_each_to_fail(const char *cause, const char *const *lines);

#define expect_part(text, part)                                           \
    do {                                                                  \
        const char *whole = (text);                                       \
        cr_expect(strstr(whole, part), "no `%s` in:\n%s", (part), whole); \
    } while (0)
/* Criterion evaluates its arguments more than once. */
void expect_output(const char *command, const char *want);
/* Makes a system call fail, for this test and all that it starts, as on a machine that lacks it. */
void refuse_call(int call);

#endif
