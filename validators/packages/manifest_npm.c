/* package.json, pnpm-workspace.yaml, and the registries in the settings beside them. */
#include "validators/packages/manifest_read.h"

#include "config/yaml_json.h"

#include <string.h>

/* Yarn's `patch:` and npm's `$name` refer to a dependency that is declared elsewhere. */
static void read_dependency(struct manifest *manifest, const char *name, const char *target)
{
    struct package_ref ref = {.package.ecosystem = ECOSYSTEM_NPM};
    if (!starts_with(target, "patch:") && *target != '$')
        manifest_requirement(manifest, spec_npm_dependency(manifest->arena, name, target, &ref), &ref);
}

/* An override only changes the version of what is installed anyway, unless it names something else. */
static void read_overrides(struct manifest *manifest, const cJSON *overrides)
{
    JSON_EACH (entry, overrides)
        if (!cJSON_IsString(entry))
            read_overrides(manifest, entry);
        else if (entry->string && strpbrk(entry->valuestring, ":/"))
            read_dependency(manifest, entry->string, entry->valuestring);
}

static void read_dependencies(struct manifest *manifest, const cJSON *dependencies)
{
    JSON_EACH (entry, dependencies) {
        const char *spec = cJSON_IsString(entry) ? entry->valuestring : "";
        read_dependency(manifest, entry->string ? entry->string : spec, entry->string ? spec : "");
    }
}

/* Where pnpm, Bun and Yarn keep the ranges that `catalog:` stands for. */
static void read_catalogs(struct manifest *manifest, const cJSON *parent)
{
    read_dependencies(manifest, manifest_at(parent, "catalog"));
    JSON_EACH (catalog, manifest_at(parent, "catalogs"))
        read_dependencies(manifest, catalog);
}

void manifest_read_npm(struct manifest *manifest)
{
    static const char *const kinds[] = {"dependencies", "devDependencies", "optionalDependencies",
                                        "peerDependencies"};
    static const char *const overrides[] = {"overrides", "resolutions", "pnpm.overrides"};
    static const char *const settings[] = {".npmrc", ".yarnrc", ".yarnrc.yml"};
    const cJSON *tree = manifest->tree, *members = manifest_at(tree, "workspaces");
    manifest_declare(manifest, DECLARED_OWN_NAME, json_string(tree, "name", NULL));
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        read_dependencies(manifest, manifest_at(tree, kinds[i]));
    read_catalogs(manifest, tree);
    read_catalogs(manifest, members);
    for (size_t i = 0; i < COUNT_OF(overrides); i++)
        read_overrides(manifest, manifest_at(tree, overrides[i]));
    JSON_EACH (member, cJSON_IsObject(members) ? manifest_at(members, "packages") : members)
        manifest_declare(manifest, DECLARED_MEMBERS, cJSON_GetStringValue(member));
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        manifest_declare(manifest, DECLARED_INCLUDE, settings[i]);
}

/* `@scope:registry=URL` for npm and pnpm, `registry "URL"` for Yarn 1, `npmRegistryServer: URL` for later
 * ones. */
void manifest_read_npm_settings(struct manifest *manifest)
{
    const struct strings lines = strings_split(manifest->arena, manifest->text, "\n");
    VEC_EACH (line, &lines) {
        const struct strings words = strings_split(manifest->arena, *line, " \t=\"'");
        if (words.count > 1 && matches_extended("@(?(@*:)registry|npmRegistryServer:)", words.items[0], 0))
            manifest_declare(manifest, DECLARED_SOURCE, words.items[1]);
    }
}

void manifest_read_yarn_settings(struct manifest *manifest)
{
    manifest_read_npm_settings(manifest);
    JSON_EACH (tree, yaml_to_json(manifest->arena, manifest->text))
        read_catalogs(manifest, tree);
}

void manifest_read_pnpm_workspace(struct manifest *manifest)
{
    const cJSON *documents = yaml_to_json(manifest->arena, manifest->text);
    if (!documents)
        manifest_declare(manifest, DECLARED_UNREADABLE, "it is not valid YAML");
    JSON_EACH (tree, documents) {
        JSON_EACH (member, manifest_at(tree, "packages"))
            manifest_declare(manifest, DECLARED_MEMBERS, cJSON_GetStringValue(member));
        read_catalogs(manifest, tree);
        read_overrides(manifest, manifest_at(tree, "overrides"));
    }
}
