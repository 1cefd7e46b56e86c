#include "vet/sources/sources.h"

enum { RECENT_DAYS = 90 };

static void read_versions(struct arena *arena, const cJSON *root, struct package_facts *facts)
{
    /* OSV and deps.dev know serde_json only with its underscore. */
    const char *name = json_string(json_member(root, "crate"), "name", "");
    const char *folded = package_name(arena, ECOSYSTEM_CARGO, name);
    JSON_EACH (version, json_member(root, "versions")) {
        struct release *release = release_add(arena, facts, member_text(version, "num"));
        if (!release)
            continue;
        release->published = member_time(version, "created_at");
        package_seen_at(facts, release->published);
        release->yanked = cJSON_IsTrue(json_member(version, "yanked"));
        if (folded && equals(folded, facts->package.name))
            release->listed_as = name;
    }
}

void cargo_package(struct research *research, struct package_facts *facts)
{
    struct query *query = query_new(research, "crates.io", research->config->packages.urls.cargo,
                                    "api/v1/crates/%s", facts->package.name);
    query->call.request.slowly = true;
    const cJSON *root = query_json(query), *crate = json_member(root, "crate");
    read_versions(research->arena, root, facts);
    if (!package_settle(query, facts))
        return;
    const char *stable = member_text(crate, "max_stable_version");
    release_tag(research->arena, facts, stable ? stable : member_text(crate, "default_version"), "latest");
    facts->description = member_text(crate, "description");
    facts->repository = member_text(crate, "repository");
    package_seen_at(facts, member_time(crate, "created_at"));
    if (!facts->created)
        query_gap(query, "age");
    uint64_t recent = 0;
    if (json_count(json_member(crate, "recent_downloads"), &recent)) {
        facts->has_downloads = FACT_KNOWN;
        facts->weekly_downloads = recent * 7 / RECENT_DAYS;
    } else {
        query_gap(query, "download count");
    }
}
