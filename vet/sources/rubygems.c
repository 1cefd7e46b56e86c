#include "vet/sources/sources.h"

/* Each platform's build is listed apart, and a release is as young as its newest build. */
static void read_build(struct arena *arena, const cJSON *build, struct package_facts *facts)
{
    const char *number = member_text(build, "number");
    const time_t published = member_time(build, "created_at");
    struct release *release = release_find(facts, number);
    if (!release)
        release = release_add(arena, facts, number);
    if (release && published > release->published)
        release->published = published;
    package_seen_at(facts, published);
}

static void read_gem(struct query *query, struct package_facts *facts)
{
    struct arena *arena = query->research->arena;
    const cJSON *gem = query_json(query);
    const char *source = member_text(gem, "source_code_uri"), *home = member_text(gem, "homepage_uri");
    if (!member_text(gem, "version"))
        query_gap(query, "description or repository");
    release_tag(arena, facts, member_text(gem, "version"), "latest");
    facts->description = member_text(gem, "info");
    facts->repository = !repository_project(arena, source) && repository_project(arena, home) ? home : source;
}

void rubygems_package(struct research *research, struct package_facts *facts)
{
    const char *base = research->config->packages.urls.rubygems, *name = facts->package.name;
    struct query *versions = query_new(research, "RubyGems", base, "api/v1/versions/%s.json", name);
    struct query *gem = query_new(research, "RubyGems", base, "api/v1/gems/%s.json", name);
    facts->has_downloads = FACT_NONE;
    JSON_EACH (build, json_member(query_json(versions), "items"))
        read_build(research->arena, build, facts);
    if (!package_settle(versions, facts))
        return;
    read_gem(gem, facts);
    if (!facts->created)
        query_gap(versions, "age");
}
