#include "vet/sources/sources.h"

static struct query *ask(struct research *research, const char *api, enum ecosystem ecosystem,
                         const char *name, const char *rest)
{
    return query_new(research, "deps.dev", research->config->packages.urls.deps_dev,
                     "%s/systems/%s/packages/%s%s", api, ecosystem_names[ecosystem],
                     http_escape(research->arena, name), rest);
}

struct query *deps_dev_ask_versions(struct research *research, const struct package *package)
{
    return ask(research, "v3", package->ecosystem, package->name, "");
}

static const char *version_of(const cJSON *entry)
{
    return member_text(json_member(entry, "versionKey"), "version");
}

void deps_dev_package(struct research *research, struct package_facts *facts)
{
    struct query *query = deps_dev_ask_versions(research, &facts->package);
    JSON_EACH (entry, json_member(query_json(query), "versions")) {
        struct release *release = release_add(research->arena, facts, version_of(entry));
        if (!release)
            continue;
        release->second_hand = true;
        release->published = member_time(entry, "publishedAt");
        package_seen_at(facts, release->published);
        if (cJSON_IsTrue(json_member(entry, "isDefault")))
            strings_add(research->arena, &release->tags, "latest");
    }
    /* It lags behind the registries, so its 404 proves nothing. */
    if (facts->created)
        facts->exists = FACT_KNOWN;
    else
        query_gap(query, arena_printf(research->arena, "stand-in for the registry's reply of over %d MiB",
                                      HTTP_MAX_BYTES >> 20));
}

void deps_dev_read_dates(struct query *versions, struct package_facts *facts)
{
    JSON_EACH (entry, json_member(query_json(versions), "versions")) {
        struct release *release = release_find(facts, version_of(entry));
        if (release) {
            release->published = member_time(entry, "publishedAt");
            package_seen_at(facts, release->published);
        }
    }
    if (!facts->created)
        query_gap(versions, "age");
}

/* The latest release, or failing that the newest one with a date: deps.dev may not have seen the latest. */
static const struct release *sample_release(const struct package_facts *facts)
{
    const struct release *newest = facts->releases.items;
    VEC_EACH (release, &facts->releases) {
        if (release->date_estimated)
            continue;
        if (release->published && strings_contain(&release->tags, "latest"))
            return release;
        newest = release->published > newest->published ? release : newest;
    }
    return newest;
}

struct query *deps_dev_ask_links(struct research *research, const struct package_facts *facts)
{
    const struct release *release = sample_release(facts);
    return ask(research, "v3", facts->package.ecosystem, release->listed_as,
               arena_printf(research->arena, "/versions/%s", http_escape(research->arena, release->version)));
}

struct query *deps_dev_ask_dependents(struct research *research, const struct package_facts *facts)
{
    const struct release *release = sample_release(facts);
    return ask(research, "v3alpha", facts->package.ecosystem, release->listed_as,
               arena_printf(research->arena, "/versions/%s:dependents",
                            http_escape(research->arena, release->version)));
}

static void read_graph(struct query *graph, const struct package *root, struct packages *packages)
{
    struct arena *arena = graph->research->arena;
    const cJSON *nodes = json_member(query_json(graph), "nodes");
    JSON_EACH (node, nodes) {
        const char *name = json_string(json_member(node, "versionKey"), "name", ""),
                   *version = version_of(node);
        if (!equals(json_string(node, "relation", ""), "SELF") &&
            package_name(arena, root->ecosystem, name) && version && package_is_version(version))
            VEC_PUSH(arena, packages, (struct package){root->ecosystem, name, version});
    }
    if (!cJSON_GetArraySize(nodes))
        query_gap(graph, arena_printf(arena, "dependencies of %s", package_with_range(arena, root)));
}

void deps_dev_add_dependencies(struct research *research, const struct packages *roots,
                               struct packages *packages)
{
    struct arena *arena = research->arena;
    struct query **graphs = arena_alloc(arena, roots->count, sizeof *graphs);
    for (size_t i = 0; i < roots->count; i++)
        graphs[i] =
            ask(research, "v3", roots->items[i].ecosystem, roots->items[i].name,
                arena_printf(arena, "/versions/%s:dependencies", http_escape(arena, roots->items[i].range)));
    for (size_t i = 0; i < roots->count; i++)
        read_graph(graphs[i], &roots->items[i], packages);
}

static bool is_attested(const cJSON *related)
{
    const char *provenance = json_string(related, "relationProvenance", "");
    return equals(provenance, "GO_ORIGIN") || ends_with(provenance, "_ATTESTATION");
}

bool deps_dev_read_links(struct query *links, struct package_facts *facts)
{
    struct arena *arena = links->research->arena;
    const cJSON *root = query_json(links);
    JSON_EACH (related, json_member(root, "relatedProjects")) {
        const char *project =
            repository_project(arena, member_text(json_member(related, "projectKey"), "id"));
        const char *claimed = repository_project(arena, facts->repository);
        if (!project || !equals(json_string(related, "relationType", ""), "SOURCE_REPO"))
            continue;
        if (!claimed || (is_attested(related) && !facts->repository_attested)) {
            facts->repository = project;
            facts->repository_attested = is_attested(related);
        }
    }
    links->useful = cJSON_IsObject(json_member(root, "versionKey"));
    return links->useful || query_is_absent(links);
}
