/* The first line is a range and the rest are versions. In every ecosystem the versions have one order. */
#undef NDEBUG
#include "vet/versions/range.h"

#include <assert.h>

enum { VERSIONS_MAX = 12 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_order(const struct package_version *versions, size_t count)
{
    for (const struct package_version *a = versions; a < versions + count; a++)
        for (const struct package_version *b = versions; b < versions + count; b++) {
            assert(version_compare(a, b) == -version_compare(b, a));
            for (const struct package_version *c = versions; c < versions + count; c++)
                assert(version_compare(a, b) > 0 || version_compare(b, c) > 0 || version_compare(a, c) <= 0);
        }
}

static void check(struct arena *arena, enum ecosystem ecosystem, const struct strings *lines)
{
    struct package_version versions[VERSIONS_MAX];
    struct package_facts facts = {0};
    struct range range;
    for (size_t i = 1; i < lines->count && facts.releases.count < VERSIONS_MAX; i++)
        if (version_parse(arena, ecosystem, lines->items[i], &versions[facts.releases.count]))
            VEC_PUSH(arena, &facts.releases, (struct release){.version = lines->items[i]});
    check_order(versions, facts.releases.count);
    if (!range_parse(arena, ecosystem, lines->items[0], &range))
        return;
    size_t admitted = 0;
    for (size_t i = 0; i < facts.releases.count; i++)
        admitted += range_admits(&range, &versions[i]);
    /* A last resort never comes before a version that the range admits. */
    const struct release_list releases = range_select(arena, &range, &facts);
    assert(releases.count >= admitted);
    for (size_t i = 0; i < admitted; i++)
        assert(range_admits(&range, &versions[releases.items[i] - facts.releases.items]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ARENA_SCOPED(arena);
    const struct strings lines = strings_split(&arena, arena_copy(&arena, (const char *)data, size), "\n");
    for (int ecosystem = 0; lines.count && ecosystem < ECOSYSTEM_COUNT; ecosystem++)
        check(&arena, (enum ecosystem)ecosystem, &lines);
    return 0;
}
