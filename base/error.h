/* base/error.h: why something failed, in words for the user. */
#ifndef SAFESH_BASE_ERROR_H
#define SAFESH_BASE_ERROR_H

#include <stdbool.h>

#define MUST_CHECK __attribute__((warn_unused_result))

struct error {
    char text[1024];
};

/* Both are false, so that a failing function can `return fail(error, ...)`. */
#define fail(error, ...) (error_set((error), false, __VA_ARGS__), false)
#define fail_errno(error, ...) (error_set((error), true, __VA_ARGS__), false)

/* Leaves errno as it was. */
__attribute__((format(printf, 3, 4))) void error_set(struct error *error, bool with_errno, const char *format,
                                                     ...);

#endif
