#include "vet/sources/sources.h"

#include <string.h>

/* A file can be added to an old release, so a release is as young as its newest file. */
static void read_files(const cJSON *files, struct release *release)
{
    bool dated = true;
    release->yanked = release->install_script = true;
    release->published = 0;
    JSON_EACH (file, files) {
        const time_t uploaded = member_time(file, "upload_time_iso_8601");
        dated &= uploaded != 0;
        release->published = uploaded > release->published ? uploaded : release->published;
        release->yanked &= cJSON_IsTrue(json_member(file, "yanked"));
        /* With no wheel, installing runs the package's own build. */
        release->install_script &= !equals(json_string(file, "packagetype", ""), "bdist_wheel");
    }
    if (!dated)
        release->published = 0;
}

static bool names_source(const char *label)
{
    return label && (strcasestr(label, "source") || strcasestr(label, "repo") || strcasestr(label, "code"));
}

/* Labels are free text, and some lead to other people's repositories, so the likeliest comes first. */
static const char *find_repository(struct arena *arena, const cJSON *info)
{
    const char *home = member_text(info, "home_page"), *found = repository_project(arena, home) ? home : NULL;
    const char *elsewhere = NULL;
    JSON_EACH (link, json_member(info, "project_urls")) {
        const char *url = cJSON_GetStringValue(link);
        const bool hosted = repository_project(arena, url) != NULL;
        if (hosted && names_source(link->string))
            return url;
        if (hosted && !found)
            found = url;
        if (names_source(link->string))
            elsewhere = url;
    }
    return found ? found : elsewhere;
}

static void read_project(struct query *query, struct package_facts *facts)
{
    struct arena *arena = query->research->arena;
    const cJSON *root = query_json(query), *info = json_member(root, "info");
    JSON_EACH (files, json_member(root, "releases")) {
        struct release *release = files->child ? release_add(arena, facts, files->string) : NULL;
        if (release)
            read_files(files, release);
        JSON_EACH (file, files)
            package_seen_at(facts, member_time(file, "upload_time_iso_8601"));
    }
    if (!package_settle(query, facts))
        return;
    release_tag(arena, facts, member_text(info, "version"), "latest");
    facts->description = member_text(info, "summary");
    facts->repository = find_repository(arena, info);
    if (!facts->created)
        query_gap(query, "age");
}

void pypi_package(struct research *research, struct package_facts *facts)
{
    struct query *query = query_new(research, "PyPI", research->config->packages.urls.pypi, "pypi/%s/json",
                                    facts->package.name);
    facts->has_downloads = FACT_NONE;
    if (!query_text(query) && query->call.reply.too_large)
        deps_dev_package(research, facts);
    else
        read_project(query, facts);
}

void pypi_release(struct research *research, const char *name, struct release *release)
{
    if (!release->second_hand)
        return;
    struct query *query = query_new(research, "PyPI", research->config->packages.urls.pypi, "pypi/%s/%s/json",
                                    name, release->version);
    const cJSON *files = json_member(query_json(query), "urls");
    release->published = 0;
    if (cJSON_IsArray(files) || query_is_absent(query))
        read_files(files, release);
    if (!release->published && !release->yanked)
        query_gap(query, "details of the release");
}
