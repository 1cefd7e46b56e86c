/* Cargo.toml, and the sources in the settings beside it. */
#include "base/path.h"
#include "validators/packages/manifest_read.h"

/* A path dependency of a workspace's top is a member without being listed. */
static bool is_member(const struct manifest *manifest, const char *path)
{
    JSON_EACH (excluded, manifest_at(manifest->tree, "workspace.exclude"))
        if (cJSON_IsString(excluded) && path_within(path, excluded->valuestring))
            return false;
    return manifest_at(manifest->tree, "workspace");
}

/* False if the crate comes from crates.io. */
static bool read_origin(struct manifest *manifest, const cJSON *entry)
{
    const char *path = json_string(entry, "path", NULL);
    const char *source =
        json_string(entry, "git", json_string(entry, "registry", json_string(entry, "registry-index", NULL)));
    if (source && equals(source, "crates-io"))
        source = NULL;
    if (path)
        manifest_declare(manifest, is_member(manifest, path) ? DECLARED_MEMBERS : DECLARED_INCLUDE, path);
    else
        manifest_declare(manifest, DECLARED_SOURCE, source);
    return path || source;
}

static void read_dependencies(struct manifest *manifest, const cJSON *table)
{
    JSON_EACH (entry, table)
        if (!cJSON_IsTrue(manifest_at(entry, "workspace")) && !read_origin(manifest, entry))
            manifest_package(manifest, json_string(entry, "package", entry->string),
                             json_string(entry, "version", cJSON_GetStringValue(entry)));
}

static void read_kinds(struct manifest *manifest, const cJSON *parent)
{
    static const char *const kinds[] = {"dependencies", "dev-dependencies", "dev_dependencies",
                                        "build-dependencies", "build_dependencies"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        read_dependencies(manifest, manifest_at(parent, kinds[i]));
}

void manifest_read_cargo(struct manifest *manifest)
{
    const cJSON *tree = manifest->tree, *workspace = manifest_at(tree, "workspace");
    read_kinds(manifest, tree);
    read_kinds(manifest, workspace);
    JSON_EACH (target, manifest_at(tree, "target"))
        read_kinds(manifest, target);
    JSON_EACH (registry, manifest_at(tree, "patch"))
        JSON_EACH (entry, registry)
            if (read_origin(manifest, entry))
                manifest_declare(manifest, DECLARED_LOCAL, json_string(entry, "package", entry->string));
    JSON_EACH (entry, manifest_at(tree, "replace"))
        (void)read_origin(manifest, entry);
    /* Even with no list of members, this is the root of a workspace. */
    if (workspace)
        manifest_declare(manifest, DECLARED_MEMBERS, ".");
    JSON_EACH (member, manifest_at(workspace, "members"))
        manifest_declare(manifest, DECLARED_MEMBERS, cJSON_GetStringValue(member));
    manifest_declare(manifest, DECLARED_INCLUDE, ".cargo/config.toml");
}

/* A source in a folder, as `cargo vendor` sets one up, is local. */
void manifest_read_cargo_settings(struct manifest *manifest)
{
    JSON_EACH (source, manifest_at(manifest->tree, "source"))
        manifest_declare(manifest, DECLARED_SOURCE, json_string(source, "registry", NULL));
    JSON_EACH (registry, manifest_at(manifest->tree, "registries"))
        manifest_declare(manifest, DECLARED_SOURCE, json_string(registry, "index", NULL));
}
