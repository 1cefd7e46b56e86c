/* Requirements files, pyproject.toml and Pipfile. */
#include "validators/packages/manifest_read.h"

#include <ctype.h>
#include <string.h>

static void read_with(struct manifest *manifest, spec_reader *read, const char *text)
{
    struct package_ref ref = {.package.ecosystem = ECOSYSTEM_PYPI};
    manifest_requirement(manifest, read(manifest->arena, text, &ref), &ref);
}

static void read_location(struct manifest *manifest, const char *location)
{
    read_with(manifest, spec_pypi_location, location);
}

static void read_include(struct manifest *manifest, const char *file)
{
    manifest_declare(manifest, spec_is_url(file) ? DECLARED_SOURCE : DECLARED_INCLUDE, file);
}

static void read_links(struct manifest *manifest, const char *location)
{
    if (location && spec_is_url(location))
        manifest_registry(manifest, location);
}

static const struct {
    const char *letter, *name;
    void (*read)(struct manifest *manifest, const char *value);
} options[] = {
    {"-r", "--requirement", read_include}, {"-c", "--constraint", read_include},
    {"-e", "--editable", read_location},   {"-i", "--index-url", read_links},
    {"-i", "--pypi-url", read_links},      {"-i", "--extra-index-url", read_links},
    {"-f", "--find-links", read_links},
};

/* The words of a line of options, as shlex finds them. */
static struct strings option_words(struct arena *arena, const char *at)
{
    struct strings words = {0};
    while (*(at += strspn(at, " \t"))) {
        struct text word = {.arena = arena};
        for (char quote = 0; *at && (quote || !isblank((unsigned char)*at)); at++)
            if (quote ? *at == quote : *at == '"' || *at == '\'')
                quote = (char)(quote ? 0 : *at);
            else
                text_add_char(&word, *at);
        strings_add(arena, &words, text_string(&word));
    }
    return words;
}

/* pip takes any start of a long option's name that fits no other. */
static void read_option(struct manifest *manifest, const char *word, const char *next)
{
    const bool is_long = starts_with(word, "--");
    const size_t length = is_long ? strcspn(word, "=") : 2;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if ((is_long && length == 2) ||
            strncmp(is_long ? options[i].name : options[i].letter, word, length) != 0)
            continue;
        const char *value = word[length] ? word + length + is_long : next;
        if (value)
            options[i].read(manifest, value);
        return;
    }
}

void manifest_requirement_line(struct manifest *manifest, const char *line)
{
    size_t end = 0, first_option = SIZE_MAX;
    for (; line[end]; end++) {
        const bool starts_word = end == 0 || isblank((unsigned char)line[end - 1]);
        if (starts_word && line[end] == '#')
            break;
        if (starts_word && line[end] == '-' && first_option == SIZE_MAX)
            first_option = end;
    }
    const char *requirement = text_trim(manifest->arena, line, first_option < end ? first_option : end);
    if (*requirement) {
        read_with(manifest, spec_pypi, requirement);
        return;
    }
    const struct strings words = option_words(manifest->arena, arena_copy(manifest->arena, line, end));
    VEC_EACH (word, &words)
        read_option(manifest, word[0], word[1]);
}

void manifest_read_requirements(struct manifest *manifest)
{
    struct text line = {.arena = manifest->arena};
    for (const char *at = manifest->text; *at;) {
        const size_t length = strcspn(at, "\n\f\v");
        const bool comment = at[strspn(at, " \t")] == '#';
        const bool continued = !comment && length && at[length - 1] == '\\';
        text_add_bytes(&line, at, comment ? 0 : length - continued);
        at += length + (at[length] != '\0');
        if (continued && *at)
            continue;
        manifest_requirement_line(manifest, text_string(&line));
        line = (struct text){.arena = manifest->arena};
    }
}

void manifest_python_project(struct manifest *manifest, enum declared kind, const char *folder)
{
    manifest_declare(manifest, kind, arena_printf(manifest->arena, "%s/pyproject.toml", folder));
    manifest_declare(manifest, kind, arena_printf(manifest->arena, "%s/setup.py", folder));
}

/* A list of requirements, or a table of such lists. */
static void read_lists(struct manifest *manifest, const cJSON *list)
{
    JSON_EACH (entry, list)
        if (cJSON_IsArray(entry))
            read_lists(manifest, entry);
        else if (cJSON_IsString(entry) && starts_with(entry->valuestring, "-e "))
            manifest_requirement_line(manifest, entry->valuestring);
        else if (cJSON_IsString(entry) && !entry->string)
            read_with(manifest, spec_pypi, entry->valuestring);
}

static void read_build_requirements(struct manifest *manifest, const cJSON *list)
{
    const size_t first = manifest->declarations.count;
    read_lists(manifest, list);
    manifest_mark_for_build(manifest, first);
}

/* Poetry, Pipenv and uv say alike where a package comes from. False if it is from an index. */
static bool read_origin(struct manifest *manifest, const char *name, const cJSON *entry)
{
    const char *path = json_string(entry, "path", NULL);
    const char *location =
        json_string(entry, "git", json_string(entry, "url", json_string(entry, "file", NULL)));
    if (!path && !location && !cJSON_IsTrue(manifest_at(entry, "workspace")))
        return false;
    manifest_declare(manifest, DECLARED_LOCAL, name);
    if (path)
        manifest_python_project(manifest, DECLARED_INCLUDE, path);
    if (location && spec_is_url(location))
        manifest_declare(manifest, DECLARED_SOURCE, location);
    return true;
}

static void read_entry(struct manifest *manifest, const char *name, const cJSON *entry)
{
    if (cJSON_IsArray(entry)) {
        JSON_EACH (choice, entry)
            read_entry(manifest, name, choice);
    } else if (name && !equals(name, "python") && !read_origin(manifest, name, entry)) {
        manifest_package(manifest, name, json_string(entry, "version", cJSON_GetStringValue(entry)));
    }
}

static void read_table(struct manifest *manifest, const cJSON *table)
{
    JSON_EACH (entry, table)
        read_entry(manifest, entry->string, entry);
}

static void read_indexes(struct manifest *manifest, const cJSON *indexes)
{
    if (cJSON_IsString(indexes))
        read_links(manifest, indexes->valuestring);
    JSON_EACH (index, indexes)
        read_links(manifest, json_string(index, "url", cJSON_GetStringValue(index)));
}

static void read_uv(struct manifest *manifest, const cJSON *uv)
{
    JSON_EACH (source, manifest_at(uv, "sources")) {
        (void)read_origin(manifest, source->string, source);
        JSON_EACH (choice, cJSON_IsArray(source) ? source : NULL)
            (void)read_origin(manifest, source->string, choice);
    }
    JSON_EACH (member, manifest_at(uv, "workspace.members"))
        manifest_declare(manifest, DECLARED_MEMBERS, cJSON_GetStringValue(member));
}

/* setuptools can take the dependencies from requirements files. */
static void read_dynamic(struct manifest *manifest, const cJSON *entry)
{
    const cJSON *files = manifest_at(entry, "file");
    manifest_declare(manifest, DECLARED_INCLUDE, cJSON_GetStringValue(files));
    JSON_EACH (file, files)
        manifest_declare(manifest, DECLARED_INCLUDE, cJSON_GetStringValue(file));
}

void manifest_read_pyproject(struct manifest *manifest)
{
    static const struct {
        const char *path;
        void (*read)(struct manifest *manifest, const cJSON *value);
    } parts[] = {
        {"project.dependencies", read_lists},
        {"project.optional-dependencies", read_lists},
        {"dependency-groups", read_lists},
        {"build-system.requires", read_build_requirements},
        {"tool.setuptools.dynamic.dependencies", read_dynamic},
        {"tool.pdm.dev-dependencies", read_lists},
        {"tool.pdm.source", read_indexes},
        {"tool.poetry.dependencies", read_table},
        {"tool.poetry.dev-dependencies", read_table},
        {"tool.poetry.source", read_indexes},
        {"tool.uv", read_uv},
        {"tool.uv.dev-dependencies", read_lists},
        {"tool.uv.override-dependencies", read_lists},
        {"tool.uv.index", read_indexes},
        {"tool.uv.index-url", read_indexes},
        {"tool.uv.extra-index-url", read_indexes},
        {"tool.uv.find-links", read_indexes},
    };
    const cJSON *tree = manifest->tree;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i].read(manifest, manifest_at(tree, parts[i].path));
    JSON_EACH (group, manifest_at(tree, "tool.poetry.group"))
        read_table(manifest, manifest_at(group, "dependencies"));
    JSON_EACH (environment, manifest_at(tree, "tool.hatch.envs")) {
        read_lists(manifest, manifest_at(environment, "dependencies"));
        read_lists(manifest, manifest_at(environment, "extra-dependencies"));
    }
    JSON_EACH (extra, manifest_at(tree, "tool.setuptools.dynamic.optional-dependencies"))
        read_dynamic(manifest, extra);
    manifest_declare(manifest, DECLARED_LOCAL, cJSON_GetStringValue(manifest_at(tree, "project.name")));
    manifest_declare(manifest, DECLARED_INCLUDE, "setup.py");
    manifest_declare(manifest, DECLARED_INCLUDE, "setup.cfg");
}

const char *manifest_of_script(struct arena *arena, const char *script)
{
    const struct strings lines = strings_split(arena, script, "\n");
    struct text toml = {.arena = arena};
    VEC_EACH (line, &lines) {
        if (!toml.length && equals(*line, "# /// script"))
            text_add(&toml, "[project]\n");
        else if (toml.length && equals(*line, "# ///"))
            return text_string(&toml);
        else if (toml.length)
            text_printf(&toml, "%s\n", *line + (**line == '#'));
    }
    return NULL;
}

/* Every table that has no other meaning is a category of packages. */
void manifest_read_pipfile(struct manifest *manifest)
{
    JSON_EACH (table, manifest->tree)
        if (equals(table->string, "source"))
            read_indexes(manifest, table);
        else if (!equals(table->string, "requires") && !equals(table->string, "scripts") &&
                 !equals(table->string, "pipenv"))
            read_table(manifest, table);
}
