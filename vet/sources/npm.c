#include "vet/sources/sources.h"

#include <string.h>

static struct query *ask(struct research *research, const char *name, const char *version)
{
    const char *slash = strchr(name, '/');
    if (slash)
        name = arena_printf(research->arena, "%.*s%%2f%s", (int)(slash - name), name, slash + 1);
    return query_new(research, "npm", research->config->packages.urls.npm, "%s%s%s", name, version ? "/" : "",
                     version ? version : "");
}

static void read_manifest(const cJSON *manifest, struct release *release)
{
    const cJSON *scripts = json_member(manifest, "scripts");
    release->deprecated = member_text(manifest, "deprecated");
    release->install_script = member_text(scripts, "preinstall") || member_text(scripts, "install") ||
                              member_text(scripts, "postinstall") ||
                              cJSON_IsTrue(json_member(manifest, "hasInstallScript"));
}

static void read_about(const cJSON *about, struct package_facts *facts)
{
    const char *link = member_text(about, "repository");
    if (!facts->repository)
        facts->repository = link ? link : member_text(json_member(about, "repository"), "url");
    if (!facts->description)
        facts->description = member_text(about, "description");
}

static void read_packument(struct query *query, struct package_facts *facts)
{
    struct arena *arena = query->research->arena;
    const cJSON *root = query_json(query), *times = json_member(root, "time"),
                *versions = json_member(root, "versions");
    JSON_EACH (manifest, versions) {
        struct release *release =
            cJSON_IsObject(manifest) ? release_add(arena, facts, manifest->string) : NULL;
        if (release) {
            release->published = member_time(times, release->version);
            package_seen_at(facts, release->published);
            read_manifest(manifest, release);
        }
    }
    if (facts->releases.count == 0 && cJSON_IsObject(json_member(times, "unpublished")))
        facts->exists = FACT_NONE;
    if (facts->exists == FACT_NONE || !package_settle(query, facts))
        return;
    JSON_EACH (tag, json_member(root, "dist-tags"))
        release_tag(arena, facts, cJSON_GetStringValue(tag), tag->string);
    const char *latest = member_text(json_member(root, "dist-tags"), "latest");
    facts->seized = latest && starts_with(latest, "0.0.1-security");
    read_about(root, facts);
    read_about(json_member(versions, latest), facts);
    package_seen_at(facts, member_time(times, "created"));
    if (!facts->created)
        query_gap(query, "age");
}

static void read_in_pieces(struct research *research, struct package_facts *facts)
{
    struct query *latest = ask(research, facts->package.name, "latest");
    deps_dev_package(research, facts);
    read_about(query_json(latest), facts);
}

void npm_package(struct research *research, struct package_facts *facts)
{
    struct query *packument = ask(research, facts->package.name, NULL);
    struct query *downloads = query_new(research, "npm", research->config->packages.urls.npm_downloads,
                                        "downloads/point/last-week/%s", facts->package.name);
    downloads->call.request.optional = true;
    if (!query_text(packument) && packument->call.reply.too_large)
        read_in_pieces(research, facts);
    else
        read_packument(packument, facts);
    if (facts->exists != FACT_KNOWN)
        return;
    if (json_count(json_member(query_json(downloads), "downloads"), &facts->weekly_downloads))
        facts->has_downloads = FACT_KNOWN;
    else
        query_gap(downloads, "download count");
}

void npm_release(struct research *research, const char *name, struct release *release)
{
    if (!release->second_hand)
        return;
    struct query *query = ask(research, name, release->version);
    const cJSON *manifest = query_json(query);
    read_manifest(manifest, release);
    release->yanked = query_is_absent(query);
    if (!release->yanked && !member_text(manifest, "version")) {
        release->published = 0;
        query_gap(query, "details of the release");
    }
}
