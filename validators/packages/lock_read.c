/* Tools write these files, always in one layout, so those that are neither JSON nor TOML can be read by the
 * line. */
#include "validators/packages/lock_read.h"

#include "base/json.h"
#include "base/text.h"
#include "data/package-managers.h"

#include <stdio.h>
#include <string.h>

enum { WORD_BYTES = 256, VERSIONS_MAX = 16 };

struct lock_search {
    struct arena *arena, *scratch;
    const struct package *package;
    struct strings versions;
};

static void found(struct lock_search *search, const char *name, const char *version)
{
    const char *spelled = package_name(search->scratch, search->package->ecosystem, name);
    if (spelled && equals(spelled, search->package->name) && package_is_version(version) &&
        !strings_contain(&search->versions, version) && search->versions.count < VERSIONS_MAX)
        strings_add(search->arena, &search->versions, arena_string(search->arena, version));
}

/* Cuts NAME@REST in two, and gives the rest. A scoped name starts with another `@`. */
static const char *cut_at_sign(char *word)
{
    char *sign = strchrnul(word + (*word == '@'), '@');
    if (*sign)
        *sign++ = '\0';
    return sign;
}

static const cJSON *parse(const struct lock_search *search, const char *text)
{
    struct error unused;
    return json_parse_object(search->scratch, text, strlen(text), &unused);
}

static void read_npm(struct lock_search *search, const char *text)
{
    static const char FOLDER[] = "node_modules/";
    const cJSON *tree = parse(search, text), *places = json_member(tree, "packages");
    JSON_EACH (entry, places ? places : json_member(tree, "dependencies")) {
        const char *name = entry->string ? entry->string : "";
        if (places && !strstr(name, FOLDER))
            continue;
        while (strstr(name, FOLDER))
            name = strstr(name, FOLDER) + strlen(FOLDER);
        found(search, json_string(entry, "name", name), json_string(entry, "version", ""));
    }
}

static void read_pipenv(struct lock_search *search, const char *text)
{
    JSON_EACH (group, parse(search, text))
        JSON_EACH (entry, group) {
            const char *version = json_string(entry, "version", "");
            if (entry->string && starts_with(version, "=="))
                found(search, entry->string, version + strlen("=="));
        }
}

static void read_toml(struct lock_search *search, const char *text)
{
    JSON_EACH (entry, json_member(json_member(parse(search, text), "tree"), "package"))
        found(search, json_string(entry, "name", ""), json_string(entry, "version", ""));
}

static void read_yarn(struct lock_search *search, const char *text)
{
    const struct strings lines = strings_split(search->scratch, text, "\n");
    char name[WORD_BYTES] = "", version[WORD_BYTES];
    VEC_EACH (line, &lines)
        if (**line != ' ' && sscanf(*line + (**line == '"'), "%255s", name) == 1)
            cut_at_sign(name);
        else if (starts_with(*line, "  version") && sscanf(*line, " version%*[: \"]%255[^\"]", version) == 1)
            found(search, name, version);
}

static void read_pnpm(struct lock_search *search, const char *text)
{
    const struct strings lines = strings_split(search->scratch, text, "\n");
    char word[WORD_BYTES];
    VEC_EACH (line, &lines)
        if (strspn(*line, " ") == 2 && sscanf(*line, "%*[ '/]%255[^(':]", word) == 1)
            found(search, word, cut_at_sign(word));
}

static void read_bun(struct lock_search *search, const char *text)
{
    const struct strings lines = strings_split(search->scratch, text, "\n");
    char word[WORD_BYTES];
    VEC_EACH (line, &lines)
        if (sscanf(*line, " \"%*[^\"]\": [\"%255[^\"]", word) == 1)
            found(search, word, cut_at_sign(word));
}

/* A dash after the version starts the platform. */
static void read_bundler(struct lock_search *search, const char *text)
{
    const struct strings lines = strings_split(search->scratch, text, "\n");
    char name[WORD_BYTES], version[WORD_BYTES];
    VEC_EACH (line, &lines)
        if (strspn(*line, " ") == 4 && sscanf(*line, "%255s (%255[^-)]", name, version) == 2)
            found(search, name, version);
}

const struct lock_format lock_formats[] = DATA_LOCK_FILES;

struct strings lock_versions(struct arena *arena, const struct lock_format *format, const char *text,
                             const struct package *package)
{
    ARENA_SCOPED(scratch);
    struct lock_search search = {arena, &scratch, .package = package};
    format->read(&search, text);
    return search.versions;
}
