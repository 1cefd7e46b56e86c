/* pom.xml and Gradle's version catalogs. */
#include "validators/packages/manifest_read.h"

#include <string.h>

enum { MAX_EXPANSIONS = 8, MAX_VALUE_BYTES = 1024 };

static const char *property(const cJSON *project, const char *name)
{
    if (starts_with(name, "project.parent."))
        return cJSON_GetStringValue(
            json_xml_child(json_xml_child(project, "parent"), name + strlen("project.parent.")));
    if (!starts_with(name, "project."))
        return cJSON_GetStringValue(json_xml_child(json_xml_child(project, "properties"), name));
    name += strlen("project.");
    const cJSON *own = json_xml_child(project, name);
    return cJSON_GetStringValue(own ? own : json_xml_child(json_xml_child(project, "parent"), name));
}

/* A child's text with this file's properties filled in, or NULL. */
static const char *field(const struct manifest *manifest, const cJSON *element, const char *tag)
{
    const char *text = cJSON_GetStringValue(json_xml_child(element, tag));
    for (int i = 0; text && i < MAX_EXPANSIONS && strlen(text) < MAX_VALUE_BYTES; i++) {
        const char *start = strstr(text, "${"), *end = start ? strchr(start, '}') : NULL;
        const char *value = end ? property(manifest_at(manifest->tree, "project"),
                                           arena_copy(manifest->arena, start + 2, (size_t)(end - start - 2)))
                                : NULL;
        if (!value)
            break;
        text = arena_printf(manifest->arena, "%.*s%.*s%s", (int)(start - text), text, MAX_VALUE_BYTES, value,
                            end + 1);
    }
    return text;
}

static void read_artifact(struct manifest *manifest, const cJSON *element)
{
    const char *group = field(manifest, element, "groupId"),
               *artifact = field(manifest, element, "artifactId");
    const char *version = field(manifest, element, "version");
    if (artifact && !json_xml_child(element, "systemPath"))
        manifest_package(
            manifest,
            arena_printf(manifest->arena, "%s:%s", group ? group : "org.apache.maven.plugins", artifact),
            version && !strchr(version, '$') ? version : NULL);
}

static void read_element(struct manifest *manifest, const cJSON *element)
{
    const char *tag = element && element->string ? element->string : "";
    if (is_among(tag, "distributionManagement properties"))
        return;
    if (is_among(tag, "dependency plugin extension parent path annotationProcessorPath"))
        read_artifact(manifest, element);
    const char *url = is_among(tag, "repository pluginRepository") ? field(manifest, element, "url") : NULL;
    if (url && !starts_with(url, "file:"))
        manifest_registry(manifest, url);
    JSON_EACH (entry, element)
        if (equals(tag, "modules"))
            manifest_declare(manifest, DECLARED_MEMBERS, cJSON_GetStringValue(entry->child));
        else
            read_element(manifest, entry->child);
}

void manifest_read_pom(struct manifest *manifest)
{
    const cJSON *project = manifest_at(manifest->tree, "project");
    const char *group = property(project, "project.groupId"),
               *artifact = field(manifest, project, "artifactId");
    if (group && artifact)
        manifest_declare(manifest, DECLARED_LOCAL, arena_printf(manifest->arena, "%s:%s", group, artifact));
    const char *parent = field(manifest, json_xml_child(project, "parent"), "relativePath");
    if (parent && *parent)
        manifest_declare(manifest, DECLARED_INCLUDE, parent);
    read_element(manifest, project);
}

static void read_library(struct manifest *manifest, const cJSON *entry)
{
    const char *reference = cJSON_GetStringValue(manifest_at(entry, "version.ref"));
    const char *version = reference ? json_string(manifest_at(manifest->tree, "versions"), reference, "")
                                    : json_string(entry, "version", "");
    const char *module = json_string(entry, "module", cJSON_GetStringValue(entry));
    if (!module)
        module = arena_printf(manifest->arena, "%s:%s", json_string(entry, "group", ""),
                              json_string(entry, "name", ""));
    manifest_coordinates(manifest, arena_printf(manifest->arena, "%s:%s", module, version));
}

void manifest_read_catalog(struct manifest *manifest)
{
    JSON_EACH (entry, manifest_at(manifest->tree, "libraries"))
        read_library(manifest, entry);
    JSON_EACH (entry, manifest_at(manifest->tree, "plugins")) {
        const char *id = json_string(entry, "id", cJSON_GetStringValue(entry));
        manifest_gradle_plugin(manifest, id ? arena_copy(manifest->arena, id, strcspn(id, ":")) : NULL);
    }
}
