/* Any bytes are read within their bounds, and give only values that a loose ref could hold. */
#include "git/reftable.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(void *context, const char *name, const char *value)
{
    (void)context;
    if (!name || (value && !starts_with(value, "ref: ") && strlen(value) != 40 && strlen(value) != 64))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    (void)!reftable_read(&arena, &(struct text){.bytes = (char *)data, .length = size}, check, NULL);
    return 0;
}
