/* Maven Central says what exists. Its list has no dates, so those come from deps.dev. */
#include "vet/sources/sources.h"

#include <string.h>

/* The text of the next such element, past which `*at` moves. The file is generated, flat and plain. */
static const char *next_element(struct arena *arena, const char **at, const char *tag)
{
    const char *start = strstr(*at, tag);
    if (!start)
        return NULL;
    start += strlen(tag);
    *at = strchrnul(start, '<');
    return arena_copy(arena, start, (size_t)(*at - start));
}

static void read_metadata(struct arena *arena, const char *xml, struct package_facts *facts)
{
    const char *at = strstr(xml, "</metadata>") ? strstr(xml, "<versions>") : NULL;
    for (const char *version; at && (version = next_element(arena, &at, "<version>"));)
        release_add(arena, facts, version);
    release_tag(arena, facts, next_element(arena, &xml, "<release>"), "latest");
}

/* deps.dev learns of a release up to a week late. No release is younger than the list that names it. */
static void date_the_rest(struct arena *arena, const char *xml, struct package_facts *facts)
{
    const char *updated = next_element(arena, &xml, "<lastUpdated>");
    struct tm parts = {0};
    if (updated && strptime(updated, "%Y%m%d%H%M%S", &parts) && timegm(&parts) > 0)
        VEC_EACH (release, &facts->releases) {
            release->date_estimated = !release->published;
            if (release->date_estimated)
                release->published = timegm(&parts);
        }
}

void maven_package(struct research *research, struct package_facts *facts)
{
    struct arena *arena = research->arena;
    const struct strings halves = strings_split(arena, facts->package.name, ":");
    const struct strings group = strings_split(arena, halves.items[0], ".");
    struct query *metadata =
        query_new(research, "Maven Central", research->config->packages.urls.maven,
                  "%s/%s/maven-metadata.xml", strings_join(arena, &group, "/"), halves.items[1]);
    struct query *dates = deps_dev_ask_versions(research, &facts->package);
    const char *xml = query_text(metadata);
    facts->has_downloads = FACT_NONE;
    if (xml)
        read_metadata(arena, xml, facts);
    if (!package_settle(metadata, facts))
        return;
    deps_dev_read_dates(dates, facts);
    if (xml)
        date_the_rest(arena, xml, facts);
}
