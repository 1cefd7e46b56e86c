#include "validators/packages/manifest_read.h"

#include "base/utf8.h"

#include <fnmatch.h>
#include <string.h>

const struct manifest_format manifest_formats[] = {
    {"package.json", ECOSYSTEM_NPM, SYNTAX_JSON, manifest_read_npm, false},
    {"pnpm-workspace.yaml", ECOSYSTEM_NPM, SYNTAX_TEXT, manifest_read_pnpm_workspace, false},
    {".npmrc", ECOSYSTEM_NPM, SYNTAX_TEXT, manifest_read_npm_settings, true},
    {".yarnrc", ECOSYSTEM_NPM, SYNTAX_TEXT, manifest_read_npm_settings, true},
    {".yarnrc.yml", ECOSYSTEM_NPM, SYNTAX_TEXT, manifest_read_yarn_settings, true},
    {"pyproject.toml", ECOSYSTEM_PYPI, SYNTAX_DECODED, manifest_read_pyproject, false},
    {"Pipfile", ECOSYSTEM_PYPI, SYNTAX_DECODED, manifest_read_pipfile, false},
    {"setup.py", ECOSYSTEM_PYPI, SYNTAX_TEXT, manifest_read_setup_script, true},
    {"setup.cfg", ECOSYSTEM_PYPI, SYNTAX_TEXT, manifest_read_setup_settings, true},
    {"tox.ini", ECOSYSTEM_PYPI, SYNTAX_TEXT, manifest_read_tox, true},
    {"noxfile.py", ECOSYSTEM_PYPI, SYNTAX_TEXT, manifest_read_noxfile, true},
    {"*requirements*.txt", ECOSYSTEM_PYPI, SYNTAX_TEXT, manifest_read_requirements, true},
    {"*requirements*.in", ECOSYSTEM_PYPI, SYNTAX_TEXT, manifest_read_requirements, true},
    {"*constraints*.txt", ECOSYSTEM_PYPI, SYNTAX_TEXT, manifest_read_requirements, true},
    {"requirements/*.txt", ECOSYSTEM_PYPI, SYNTAX_TEXT, manifest_read_requirements, true},
    {"requirements/*.in", ECOSYSTEM_PYPI, SYNTAX_TEXT, manifest_read_requirements, true},
    {"Cargo.toml", ECOSYSTEM_CARGO, SYNTAX_DECODED, manifest_read_cargo, false},
    {".cargo/config.toml", ECOSYSTEM_CARGO, SYNTAX_DECODED, manifest_read_cargo_settings, true},
    {"go.mod", ECOSYSTEM_GO, SYNTAX_TEXT, manifest_read_go, false},
    {"go.work", ECOSYSTEM_GO, SYNTAX_TEXT, manifest_read_go, false},
    {"Gemfile", ECOSYSTEM_RUBYGEMS, SYNTAX_TEXT, manifest_read_ruby, false},
    {"gems.rb", ECOSYSTEM_RUBYGEMS, SYNTAX_TEXT, manifest_read_ruby, false},
    {"*.gemspec", ECOSYSTEM_RUBYGEMS, SYNTAX_TEXT, manifest_read_ruby, true},
    {"pom.xml", ECOSYSTEM_MAVEN, SYNTAX_DECODED, manifest_read_pom, false},
    {"build.gradle", ECOSYSTEM_MAVEN, SYNTAX_TEXT, manifest_read_gradle, false},
    {"build.gradle.kts", ECOSYSTEM_MAVEN, SYNTAX_TEXT, manifest_read_gradle, false},
    {"settings.gradle", ECOSYSTEM_MAVEN, SYNTAX_TEXT, manifest_read_gradle, false},
    {"settings.gradle.kts", ECOSYSTEM_MAVEN, SYNTAX_TEXT, manifest_read_gradle, false},
    {"gradle/libs.versions.toml", ECOSYSTEM_MAVEN, SYNTAX_DECODED, manifest_read_catalog, false},
    {"*.versions.toml", ECOSYSTEM_MAVEN, SYNTAX_DECODED, manifest_read_catalog, true},
    {"*.gradle", ECOSYSTEM_MAVEN, SYNTAX_TEXT, manifest_read_gradle, true},
    {"*.gradle.kts", ECOSYSTEM_MAVEN, SYNTAX_TEXT, manifest_read_gradle, true},
    {0},
};

/* As many of the last parts of `path` as `name` has. */
static const char *tail_like(const char *path, const char *name)
{
    const char *tail = path + strlen(path);
    for (int slashes = strchr(name, '/') ? 2 : 1; tail > path; tail--)
        if (tail[-1] == '/' && --slashes == 0)
            break;
    return tail;
}

const struct manifest_format *manifest_format_of(const char *path)
{
    for (const struct manifest_format *format = manifest_formats; format->name; format++)
        if (ends_with(path, strrchr(format->name, '*') ? strrchr(format->name, '*') + 1 : format->name) &&
            fnmatch(format->name, tail_like(path, format->name), 0) == 0)
            return format;
    return NULL;
}

/* PowerShell's `pip freeze >` writes UTF-16. Names are ASCII, so other characters need not survive. */
static char *from_utf16(struct arena *arena, const char *bytes, size_t count, size_t low)
{
    char *text = arena_alloc(arena, count + 1, 1);
    for (size_t i = 0; i < count; i++)
        text[i] = (char)(bytes[2 * i + !low] || bytes[2 * i + low] & 0x80 ? '?' : bytes[2 * i + low]);
    return text;
}

const char *manifest_text(struct arena *arena, const char *bytes, size_t length)
{
    const bool wide = length >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
    const size_t count = wide ? length / 2 - 1 : length;
    char *text =
        wide ? from_utf16(arena, bytes + 2, count, *bytes == '\xfe') : arena_copy(arena, bytes, count);
    if (strlen(text) != count)
        return NULL;
    char *out = text;
    for (const char *in = utf8_skip_bom(text); *in; in++)
        if (*in != '\r' || in[1] != '\n')
            *out++ = (char)(*in == '\r' ? '\n' : *in);
    *out = '\0';
    return text;
}

bool manifest_has_members(const struct manifest *manifest)
{
    VEC_EACH (declared, &manifest->declarations)
        if (declared->kind == DECLARED_MEMBERS)
            return true;
    return false;
}

void manifest_declare(struct manifest *manifest, enum declared kind, const char *text)
{
    if (text && (kind == DECLARED_LOCAL || kind == DECLARED_OWN_NAME))
        text = package_name(manifest->arena, manifest->ecosystem, text);
    if (text)
        VEC_PUSH(manifest->arena, &manifest->declarations, (struct declaration){kind, .text = text});
}

void manifest_package(struct manifest *manifest, const char *name, const char *range)
{
    const char *spelled = name ? package_name(manifest->arena, manifest->ecosystem, name) : NULL;
    if (range && (!*range || equals(range, "*")))
        range = NULL;
    if (spelled)
        VEC_PUSH(manifest->arena, &manifest->declarations,
                 (struct declaration){DECLARED_PACKAGE, spelled, .detail = range});
    else
        manifest_declare(manifest, DECLARED_OBSCURE, name);
}

void manifest_requirement(struct manifest *manifest, enum spec spec, const struct package_ref *ref)
{
    if (spec == SPEC_PACKAGE)
        manifest_package(manifest, ref->name, ref->package.range);
    else if (spec == SPEC_LOCAL && manifest->ecosystem == ECOSYSTEM_NPM)
        manifest_declare(manifest, DECLARED_INCLUDE,
                         arena_printf(manifest->arena, "%s/package.json", ref->name));
    else if (spec == SPEC_LOCAL)
        manifest_python_project(manifest, DECLARED_PROJECT, ref->name);
    else if (spec != SPEC_NOTHING)
        manifest_declare(manifest, spec == SPEC_FOREIGN ? DECLARED_SOURCE : DECLARED_OBSCURE, ref->name);
}

void manifest_mark_for_build(struct manifest *manifest, size_t first)
{
    for (size_t i = first; i < manifest->declarations.count; i++)
        manifest->declarations.items[i].for_build = true;
}

void manifest_registry(struct manifest *manifest, const char *url)
{
    static const char *const usual[] = {
        "https://pypi.org/simple",        "https://pypi.python.org/simple",       "https://rubygems.org",
        "https://repo1.maven.org/maven2", "https://repo.maven.apache.org/maven2",
    };
    for (size_t i = 0; url && i < COUNT_OF(usual); i++)
        if (equals(url, usual[i]) || equals(url, arena_printf(manifest->arena, "%s/", usual[i])))
            return;
    manifest_declare(manifest, DECLARED_SOURCE, url);
}

const cJSON *manifest_at(const cJSON *tree, const char *path)
{
    const size_t length = strcspn(path, ".");
    const cJSON *found = NULL;
    /* Of two members with one name, JavaScript keeps the last. */
    JSON_EACH (member, tree)
        if (member->string && strncmp(member->string, path, length) == 0 && !member->string[length])
            found = member;
    return found && path[length] ? manifest_at(found, path + length + 1) : found;
}
