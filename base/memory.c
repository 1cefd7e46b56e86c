#include "base/memory.h"

#include <errno.h>
#include <setjmp.h>
#include <stdlib.h>

static _Thread_local jmp_buf *innermost;

bool memory_guard(void (*work)(void *), void *context)
{
    jmp_buf *const outer = innermost;
    jmp_buf escape;
    if (setjmp(escape) != 0) {
        innermost = outer;
        return false;
    }
    innermost = &escape;
    work(context);
    innermost = outer;
    return true;
}

void memory_exhausted(void)
{
    if (innermost)
        longjmp(*innermost, 1);
    abort();
}

void memory_check_errno(void)
{
    if (errno == ENOMEM || errno == ENFILE)
        memory_exhausted();
}

void *memory_resize(void *block, size_t size)
{
    void *resized = realloc(block, size ? size : 1);
    if (!resized)
        memory_exhausted();
    return resized;
}
