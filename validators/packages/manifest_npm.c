/* package.json, pnpm-workspace.yaml, and the registries in the settings beside them. */
#include "validators/packages/manifest_read.h"

#include "base/memory.h"

#include <string.h>
#include <yaml.h>

static bool starts_with_any(const char *string, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (starts_with(string, *prefixes))
            return true;
    return false;
}

/* Yarn also writes npm:RANGE, which renames nothing. */
static bool is_alias(const char *spec)
{
    if (!starts_with(spec, "npm:"))
        return false;
    const char *rest = spec + strlen("npm:");
    return !strchr("^~<>=*", *rest) && rest[strspn(rest, "0123456789.x")];
}

static void read_dependency(struct manifest *manifest, const char *name, const char *spec)
{
    static const char *const paths[] = {"file:", "link:", "portal:", "./", "../", "/", "~/", NULL};
    static const char *const declared_elsewhere[] = {"workspace:", "catalog:", "patch:", "$", NULL};
    if (starts_with_any(spec, declared_elsewhere) || equals(spec, ".") || equals(spec, ".."))
        return;
    if (starts_with_any(spec, paths)) {
        const char *path = strchr(spec, ':') ? strchr(spec, ':') + 1 : spec;
        manifest_declare(manifest, DECLARED_INCLUDE, arena_printf(manifest->arena, "%s/package.json", path));
    } else if (is_alias(spec)) {
        const char *alias = spec + strlen("npm:"), *end = strchrnul(alias + 1, '@');
        manifest_package(manifest, arena_copy(manifest->arena, alias, (size_t)(end - alias)),
                         *end ? end + 1 : NULL);
    } else if (strpbrk(spec, ":/") && !starts_with(spec, "npm:")) {
        manifest_declare(manifest, DECLARED_SOURCE, spec);
    } else {
        manifest_package(manifest, name, spec + (starts_with(spec, "npm:") ? 4 : 0));
    }
}

/* An override only changes the version of what is installed anyway, unless it names something else. */
static void read_override(struct manifest *manifest, const char *name, const char *spec)
{
    if (strpbrk(spec, ":/"))
        read_dependency(manifest, name, spec);
}

static void read_overrides(struct manifest *manifest, const cJSON *overrides)
{
    JSON_EACH (entry, overrides)
        if (cJSON_IsString(entry))
            read_override(manifest, entry->string, entry->valuestring);
        else
            read_overrides(manifest, entry);
}

static void read_dependencies(struct manifest *manifest, const cJSON *dependencies)
{
    JSON_EACH (entry, dependencies) {
        const char *spec = cJSON_IsString(entry) ? entry->valuestring : "";
        read_dependency(manifest, entry->string ? entry->string : spec, entry->string ? spec : "");
    }
}

void manifest_read_npm(struct manifest *manifest)
{
    static const char *const kinds[] = {"dependencies",     "devDependencies", "optionalDependencies",
                                        "peerDependencies", "catalog",         "workspaces.catalog"};
    static const char *const overrides[] = {"overrides", "resolutions", "pnpm.overrides"};
    static const char *const settings[] = {".npmrc", ".yarnrc", ".yarnrc.yml"};
    const cJSON *tree = manifest->tree, *members = manifest_at(tree, "workspaces");
    manifest_declare(manifest, DECLARED_OWN_NAME, json_string(tree, "name", NULL));
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        read_dependencies(manifest, manifest_at(tree, kinds[i]));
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

enum { YAML_MAX_DEPTH = 16 };

/* `section` is the key at the top of the file, and `key` the nearest one. */
static void read_pnpm_value(struct manifest *manifest, const char *section, const char *key,
                            const char *value)
{
    if (equals(section, "packages"))
        manifest_declare(manifest, DECLARED_MEMBERS, value);
    else if (*value && (equals(section, "catalog") || equals(section, "catalogs")) && key != section)
        read_dependency(manifest, key, value);
    else if (equals(section, "overrides"))
        read_override(manifest, key, value);
}

struct yaml_place {
    struct {
        const char *key; /* NULL while a mapping waits for one. */
        bool is_mapping;
    } levels[YAML_MAX_DEPTH];
    size_t depth;
};

/* False if it nests too deeply. */
static bool follow_event(struct manifest *manifest, struct yaml_place *place, const yaml_event_t *event)
{
    const char **key = &place->levels[place->depth].key;
    if (event->type == YAML_MAPPING_START_EVENT || event->type == YAML_SEQUENCE_START_EVENT) {
        if (++place->depth == YAML_MAX_DEPTH)
            return false;
        place->levels[place->depth].is_mapping = event->type == YAML_MAPPING_START_EVENT;
        place->levels[place->depth].key = event->type == YAML_MAPPING_START_EVENT ? NULL : *key;
        return true;
    }
    if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT) {
        place->depth--;
    } else if (event->type == YAML_SCALAR_EVENT) {
        const char *value = arena_string(manifest->arena, (const char *)event->data.scalar.value);
        if (!*key) {
            *key = value;
            return true;
        }
        if (place->levels[1].key)
            read_pnpm_value(manifest, place->levels[1].key, *key, value);
    }
    if (place->levels[place->depth].is_mapping)
        place->levels[place->depth].key = NULL;
    return true;
}

void manifest_read_pnpm_workspace(struct manifest *manifest)
{
    yaml_parser_t parser;
    struct yaml_place place = {0};
    if (!yaml_parser_initialize(&parser))
        memory_exhausted();
    bool valid = true, ended = false;
    yaml_parser_set_input_string(&parser, (const unsigned char *)manifest->text, strlen(manifest->text));
    while (valid && !ended) {
        yaml_event_t event;
        valid = yaml_parser_parse(&parser, &event) && follow_event(manifest, &place, &event);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    const bool had_memory = parser.error != YAML_MEMORY_ERROR;
    yaml_parser_delete(&parser);
    if (!had_memory)
        memory_exhausted();
    if (!valid)
        manifest_declare(manifest, DECLARED_UNREADABLE, "it is not valid YAML");
}
