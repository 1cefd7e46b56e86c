#include "vet/evidence.h"

#include <string.h>

enum { TEXT_MAX_BYTES = 1000, ADVISORIES_MAX = 20 };

/* A stranger's text, which must not crowd out the rest. */
static void add_clipped(cJSON *object, const char *name, const char *text)
{
    if (text)
        json_add_bytes(object, name, text, strnlen(text, TEXT_MAX_BYTES));
}

static void add_date(cJSON *object, const char *name, time_t when)
{
    struct tm parts;
    char date[32];
    if (when && gmtime_r(&when, &parts) && strftime(date, sizeof date, "%F", &parts))
        json_add_string(object, name, date);
}

static void add_package(cJSON *object, const struct package_facts *facts)
{
    add_clipped(object, "description", facts->description);
    add_clipped(object, "repository", facts->repository);
    if (facts->repository)
        cJSON_AddBoolToObject(object, "repository_attested", facts->repository_attested);
    if (facts->has_stars == FACT_KNOWN)
        json_add_count(object, "stars", facts->stars);
    if (facts->has_downloads == FACT_KNOWN)
        json_add_count(object, "weekly_downloads", facts->weekly_downloads);
    if (facts->dependents)
        json_add_count(object, "dependents", facts->dependents);
    add_date(object, "created", facts->created);
    if (facts->releases.count)
        json_add_count(object, "releases", facts->releases.count);
}

static const char *describe_advisory(struct arena *arena, const struct advisory *advisory)
{
    const char *weight = advisory->serious ? "serious" : "minor";
    return arena_printf(arena, "%.60s (%s)%s%.200s", advisory->id, advisory->malware ? "malware" : weight,
                        advisory->summary ? ": " : "", advisory->summary ? advisory->summary : "");
}

static void add_release(struct arena *arena, cJSON *object, const struct release *release,
                        const struct release_facts *facts)
{
    struct strings advisories = {0};
    add_date(object, "version_published", release->published);
    add_clipped(object, "deprecated", release->deprecated);
    VEC_EACH (advisory, &facts->advisories)
        if (advisories.count < ADVISORIES_MAX)
            strings_add(arena, &advisories, describe_advisory(arena, advisory));
    if (advisories.count || facts->has_advisories != FACT_UNKNOWN)
        json_add_strings(object, "advisories", &advisories);
}

void evidence_add(struct arena *arena, cJSON *object, const struct candidate *candidate)
{
    struct strings gaps = {0}, warnings = {0};
    json_add_string(object, "package", package_label(arena, &candidate->package));
    json_add_string(object, "version", candidate->release ? candidate->release->version : NULL);
    cJSON *facts = cJSON_AddObjectToObject(object, "facts");
    add_clipped(facts, "requested", candidate->package.range);
    add_package(facts, &candidate->facts);
    if (candidate->release)
        add_release(arena, facts, candidate->release, &candidate->release_facts);
    strings_extend(arena, &gaps, &candidate->facts.gaps);
    strings_extend(arena, &gaps, &candidate->release_facts.gaps);
    if (gaps.count)
        json_add_strings(facts, "unknown", &gaps);
    VEC_EACH (warning, &candidate->warnings)
        strings_add(arena, &warnings, warning->text);
    json_add_strings(object, "warnings", &warnings);
}
