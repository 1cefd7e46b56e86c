#include "vet/versions/filter.h"

#include "vet/versions/range.h"

/* Under a tag such as `latest`, a tool keeps whatever version is locked. */
struct strings range_filter(struct arena *arena, const struct package *package,
                            const struct strings *versions)
{
    struct strings admitted = {0};
    struct range range;
    struct version version;
    if (!range_parse(arena, package->ecosystem, package->range, &range))
        return admitted;
    VEC_EACH (text, versions)
        if (version_parse(arena, package->ecosystem, *text, &version) &&
            (range.tag || range.newest || range_admits(&range, &version)))
            strings_add(arena, &admitted, *text);
    return admitted;
}
