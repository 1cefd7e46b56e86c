/* Any line gets a verdict, and the strict profile never allows what the standard one refuses. */
#include "fuzz/practice.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    const struct verdict standard = fuzz_judge(&arena, (const char *)data, size, PROFILE_STANDARD);
    const struct verdict strict = fuzz_judge(&arena, (const char *)data, size, PROFILE_STRICT);
    assert(strict.finding.decision != DECISION_ALLOW || standard.finding.decision == DECISION_ALLOW);
    return 0;
}
