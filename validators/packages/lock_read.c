/* Tools write these files, always in one layout, so those that have a syntax of their own are read by the
 * line. */
#include "validators/packages/lock_read.h"

#include "base/json.h"
#include "base/path.h"
#include "config/yaml_json.h"
#include "data/package-managers.h"
#include "validators/packages/manifest_read.h"

#include <stdio.h>
#include <string.h>

enum { WORD_BYTES = 256 };

static void add(struct lock *lock, const char *listed, const char *version, bool direct)
{
    const char *name = package_name(lock->arena, lock->ecosystem, listed);
    if (name && package_is_version(version))
        VEC_PUSH(lock->arena, lock,
                 (struct lock_entry){
                     name, lock->ecosystem == ECOSYSTEM_PYPI ? name : arena_string(lock->arena, listed),
                     arena_string(lock->arena, version), direct});
}

/* Cuts NAME@REST in two, and gives the rest. A scoped name starts with another `@`. */
static char *cut_at_sign(char *word)
{
    char *sign = strchrnul(word + (*word == '@'), '@');
    if (*sign)
        *sign++ = '\0';
    return sign;
}

static const cJSON *parse(const struct lock *lock, const char *text)
{
    struct error unused;
    return json_parse_object(lock->arena, text, strlen(text), &unused);
}

static void read_npm_version_1(struct lock *lock, const cJSON *parent, bool direct)
{
    JSON_EACH (entry, json_member(parent, "dependencies")) {
        add(lock, entry->string ? entry->string : "", json_string(entry, "version", ""), direct);
        read_npm_version_1(lock, entry, false);
    }
}

/* A direct dependency is never nested in another package's node_modules. */
static bool read_npm(struct lock *lock, const char *text)
{
    static const char FOLDER[] = "node_modules/";
    const cJSON *tree = parse(lock, text), *places = json_member(tree, "packages");
    if (!places)
        read_npm_version_1(lock, tree, true);
    JSON_EACH (entry, places) {
        const char *name = entry->string ? entry->string : "", *origin = json_string(entry, "resolved", "");
        size_t depth = 0;
        for (; strstr(name, FOLDER); depth++)
            name = strstr(name, FOLDER) + strlen(FOLDER);
        if (depth && !starts_with(origin, "file:") && !starts_with(origin, "git"))
            add(lock, json_string(entry, "name", name), json_string(entry, "version", ""), depth == 1);
    }
    return tree;
}

/* [/]NAME@VERSION[(PEERS)], or in an importer just VERSION[(PEERS)] unless it is an alias. */
static void add_pnpm(struct lock *lock, const char *name, const char *id)
{
    char *word = arena_copy(lock->arena, id + (*id == '/'), strcspn(id + (*id == '/'), "("));
    const char *version = cut_at_sign(word);
    add(lock, *version || !name ? word : name, *version || !name ? version : word, name);
}

static bool read_pnpm(struct lock *lock, const char *text)
{
    bool is_lock = false;
    JSON_EACH (tree, yaml_to_json(lock->arena, text)) {
        is_lock |= json_member(tree, "lockfileVersion") != NULL;
        JSON_EACH (entry, json_member(tree, "packages"))
            add_pnpm(lock, NULL, entry->string ? entry->string : "");
        JSON_EACH (importer, json_member(tree, "importers"))
            JSON_EACH (kind, importer)
                JSON_EACH (entry, kind)
                    add_pnpm(lock, entry->string, json_string(entry, "version", ""));
    }
    return is_lock;
}

/* An entry starts with NAME@RANGE, or ALIAS@npm:NAME@RANGE. */
static bool read_yarn(struct lock *lock, const char *text)
{
    const struct strings lines = strings_split(lock->arena, text, "\n");
    char word[WORD_BYTES] = "", version[WORD_BYTES], *name = word;
    VEC_EACH (line, &lines) {
        if (**line != ' ' && sscanf(*line + (**line == '"'), "%255[^,\"]", word) == 1) {
            char *range = cut_at_sign(name = word);
            if (starts_with(range, "npm:") && *cut_at_sign(range + strlen("npm:")))
                name = range + strlen("npm:");
            else if (!*range || matches_extended("@(workspace|file|link|portal):*", range, 0))
                *name = '\0';
        } else if (starts_with(*line, "  version") &&
                   sscanf(*line, " version%*[: \"]%255[^\"]", version) == 1) {
            add(lock, name, version, false);
        }
    }
    return strstr(text, "yarn lockfile") || strstr(text, "__metadata:");
}

static bool read_bun(struct lock *lock, const char *text)
{
    const struct strings lines = strings_split(lock->arena, text, "\n");
    char word[WORD_BYTES];
    VEC_EACH (line, &lines)
        if (sscanf(*line, " \"%*[^\"]\": [\"%255[^\"]", word) == 1)
            add(lock, word, cut_at_sign(word), false);
    return true;
}

/* The project's own crates have no source. They name a dependency's version only if there are several. */
static bool read_cargo(struct lock *lock, const char *text)
{
    const cJSON *tree = json_member(parse(lock, text), "tree");
    JSON_EACH (entry, json_member(tree, "package")) {
        const char *source = json_string(entry, "source", NULL);
        if (source && !starts_with(source, "git+"))
            add(lock, json_string(entry, "name", ""), json_string(entry, "version", ""), false);
        JSON_EACH (dependency, source ? NULL : json_member(entry, "dependencies")) {
            const struct strings words =
                strings_split(lock->arena, cJSON_IsString(dependency) ? dependency->valuestring : "", " ");
            if (words.count > 1)
                add(lock, words.items[0], words.items[1], true);
        }
    }
    return tree;
}

/* uv gives every package a `source`, Poetry only those that are not from PyPI, and PDM none. */
static bool is_from_index(const cJSON *entry)
{
    const cJSON *source = json_member(entry, "source");
    if (source)
        return json_member(source, "registry") || equals(json_string(source, "type", ""), "legacy");
    return !json_member(entry, "path") && !json_member(entry, "git") && !json_member(entry, "url");
}

static bool read_python(struct lock *lock, const char *text)
{
    const cJSON *tree = json_member(parse(lock, text), "tree");
    JSON_EACH (entry, json_member(tree, "package"))
        if (is_from_index(entry))
            add(lock, json_string(entry, "name", ""), json_string(entry, "version", ""), false);
    return tree;
}

static bool read_pipenv(struct lock *lock, const char *text)
{
    const cJSON *tree = parse(lock, text);
    JSON_EACH (group, tree)
        JSON_EACH (entry, group) {
            const char *version = json_string(entry, "version", "");
            if (entry->string && starts_with(version, "=="))
                add(lock, entry->string, version + strlen("=="), false);
        }
    return tree;
}

/* `is_direct` means a path or a URL. */
static bool read_pip_report(struct lock *lock, const char *text)
{
    const cJSON *list = json_member(parse(lock, text), "install");
    JSON_EACH (entry, list) {
        const cJSON *metadata = json_member(entry, "metadata");
        const size_t before = lock->count;
        if (cJSON_IsTrue(json_member(entry, "is_direct")))
            continue;
        add(lock, json_string(metadata, "name", ""), json_string(metadata, "version", ""), false);
        if (lock->count == before)
            return false;
    }
    return cJSON_IsArray(list);
}

/* What `uv pip install --dry-run` prints. A path or a URL follows its name after ` @ `. */
static bool read_uv_plan(struct lock *lock, const char *text)
{
    const struct strings lines = strings_split(lock->arena, text, "\n");
    char name[WORD_BYTES], version[WORD_BYTES];
    bool planned = false, lists_any = false;
    VEC_EACH (line, &lines) {
        planned |= starts_with(*line, "Would make no changes") || starts_with(*line, "Would uninstall ");
        lists_any |= starts_with(*line, " + ");
        if (sscanf(*line, " + %255[^= ]==%255s", name, version) == 2)
            add(lock, name, version, false);
    }
    return strstr(text, "Would install ") ? lists_any : planned;
}

static bool read_go(struct lock *lock, const char *text)
{
    struct manifest manifest = {.arena = lock->arena, .ecosystem = ECOSYSTEM_GO, .text = text};
    manifest_read_go(&manifest);
    VEC_EACH (declared, &manifest.declarations)
        if (declared->kind == DECLARED_LOCAL)
            strings_add(lock->arena, &lock->own, declared->text);
    strings_sort(&lock->own);
    VEC_EACH (declared, &manifest.declarations)
        if ((declared->kind == DECLARED_PACKAGE || declared->kind == DECLARED_INDIRECT) && declared->detail &&
            !strings_sorted_contain(&lock->own, declared->text))
            add(lock, declared->text, declared->detail, declared->kind == DECLARED_PACKAGE);
    return lock->own.count;
}

/* The sections PATH and GIT list gems too. A dash after the version starts the platform. */
static bool read_bundler(struct lock *lock, const char *text)
{
    const struct strings lines = strings_split(lock->arena, text, "\n");
    char name[WORD_BYTES], version[WORD_BYTES];
    bool from_registry = false;
    VEC_EACH (line, &lines)
        if (**line != ' ')
            from_registry = equals(*line, "GEM");
        else if (from_registry && strspn(*line, " ") == 4 &&
                 sscanf(*line, "%255s (%255[^-)]", name, version) == 2)
            add(lock, name, version, false);
    return true;
}

const struct lock_format lock_formats[] = DATA_LOCK_FILES;

const struct lock_format *lock_format_named(const char *name)
{
    const struct lock_format *format = lock_formats;
    while (format->name && !equals(format->name, name))
        format++;
    return format->name ? format : NULL;
}

bool lock_parse(struct arena *arena, const struct lock_format *format, const char *text, struct lock *lock)
{
    *lock = (struct lock){.arena = arena, .ecosystem = format->ecosystem};
    return format->read(lock, text);
}

struct lock lock_find(const struct lock *lock, const char *name)
{
    struct lock found = {.arena = lock->arena, .ecosystem = lock->ecosystem};
    VEC_EACH (entry, lock) {
        if (lock->ecosystem == ECOSYSTEM_GO ? !path_within(name, entry->name) : !equals(name, entry->name))
            continue;
        if (found.count && strlen(entry->name) > strlen(found.items->name))
            found.count = 0;
        if (!found.count || equals(entry->name, found.items->name))
            VEC_PUSH(lock->arena, &found, *entry);
    }
    return found;
}
