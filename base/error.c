#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(struct error *error, bool with_errno, const char *format, ...)
{
    const int cause = errno;
    struct error written; /* Apart, since an argument may be the earlier text. */
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(written.text, sizeof written.text, format, arguments);
    va_end(arguments);
    if (with_errno && length >= 0 && (size_t)length < sizeof written.text)
        snprintf(written.text + length, sizeof written.text - (size_t)length, ": %s", strerror(cause));
    *error = written;
    errno = cause;
}
