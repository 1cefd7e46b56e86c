/* The part of sources.h that every registry's reader shares. */
#include "vet/sources/sources.h"

struct release *release_add(struct arena *arena, struct package_facts *facts, const char *version)
{
    if (!version || !package_is_version(version))
        return NULL;
    VEC_PUSH(arena, &facts->releases, (struct release){.version = version, .listed_as = facts->package.name});
    return &facts->releases.items[facts->releases.count - 1];
}

struct release *release_find(const struct package_facts *facts, const char *version)
{
    VEC_EACH (release, &facts->releases)
        if (version && equals(release->version, version))
            return release;
    return NULL;
}

void release_tag(struct arena *arena, struct package_facts *facts, const char *version, const char *tag)
{
    struct release *release = release_find(facts, version);
    if (release && tag)
        strings_add(arena, &release->tags, tag);
}

void package_seen_at(struct package_facts *facts, time_t published)
{
    if (published && (!facts->created || published < facts->created))
        facts->created = published;
}

bool package_settle(struct query *listing, struct package_facts *facts)
{
    if (facts->releases.count > 0)
        facts->exists = FACT_KNOWN;
    else if (query_is_absent(listing))
        facts->exists = FACT_NONE;
    else
        query_gap(listing, "list of releases");
    return facts->exists == FACT_KNOWN;
}
