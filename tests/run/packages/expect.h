/* tests/run/packages/expect.h: the assertions that the tests of installs share. */
#ifndef SAFESH_TESTS_RUN_PACKAGES_EXPECT_H
#define SAFESH_TESTS_RUN_PACKAGES_EXPECT_H

#include "tests/support/fixture.h"

#include <criterion/criterion.h>
#include <string.h>

static inline void expect_in(const char *text, const char *part)
{
    cr_expect(text && strstr(text, part), "no `%s` in:\n%s", part, text ? text : "(no file)");
}

static inline struct result expect_refusal(const char *command, const char *code)
{
    const struct result result = SAFESH("-c", command);
    cr_expect_eq(result.status, 126, "%s: %s", command, result.err);
    expect_in(result.err, format("refused (%s)", code));
    return result;
}

#endif
