#include "config/package_name.h"

#include "base/ascii.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { NAME_MAX_BYTES = 214, VERSION_MAX_BYTES = 128 };

const char *const ecosystem_names[] = {
    [ECOSYSTEM_NPM] = "npm",
    [ECOSYSTEM_PYPI] = "pypi",
    [ECOSYSTEM_CARGO] = "cargo",
    [ECOSYSTEM_GO] = "go",
    [ECOSYSTEM_RUBYGEMS] = "rubygems",
    [ECOSYSTEM_MAVEN] = "maven",
    NULL,
};

static const struct {
    const char *marks;  /* Allowed beside letters and digits. */
    const char *dashes; /* Those that the registry takes for a dash. */
    bool folds_case;
} spellings[] = {
    [ECOSYSTEM_NPM] = {"-_.~@/", "", false},   [ECOSYSTEM_PYPI] = {"-_.", "-_.", true},
    [ECOSYSTEM_CARGO] = {"-_", "_", true},     [ECOSYSTEM_GO] = {"-_.~/+", "", false},
    [ECOSYSTEM_RUBYGEMS] = {"-_.", "", false}, [ECOSYSTEM_MAVEN] = {"-_.:", "", false},
};

/* Names become parts of URLs, so none may hold more parts than its ecosystem's have. */
static bool has_shape(enum ecosystem ecosystem, const char *name)
{
    const char *slash = strchr(name, '/'), *colon = strchr(name, ':');
    if (strchr("-./:", name[0]) || strchr("/:", name[strlen(name) - 1]) || strstr(name, "..") ||
        strstr(name, "//"))
        return false;
    if (ecosystem == ECOSYSTEM_NPM)
        return !strchr(name + 1, '@') &&
               (name[0] == '@' ? slash > name + 1 && !strchr(slash + 1, '/') : !slash);
    return ecosystem != ECOSYSTEM_MAVEN || (colon && !strchr(colon + 1, ':'));
}

const char *package_name(struct arena *arena, enum ecosystem ecosystem, const char *name)
{
    if (!*name || strlen(name) > NAME_MAX_BYTES || !has_shape(ecosystem, name))
        return NULL;
    struct text spelled = {.arena = arena};
    for (; *name; name++) {
        const unsigned char letter = (unsigned char)*name;
        if (!isalnum(letter) && !strchr(spellings[ecosystem].marks, letter))
            return NULL;
        if (!strchr(spellings[ecosystem].dashes, letter))
            text_add_char(&spelled, (char)(spellings[ecosystem].folds_case ? tolower(letter) : letter));
        else if (ecosystem != ECOSYSTEM_PYPI || !ends_with(text_string(&spelled), "-"))
            text_add_char(&spelled, '-');
    }
    return text_string(&spelled)[0] == '-' ? NULL : text_string(&spelled);
}

bool package_parse(struct arena *arena, const char *text, struct package *package, struct error *error)
{
    const size_t length = strcspn(text, ":");
    size_t found = 0;
    while (found < ECOSYSTEM_COUNT && (strlen(ecosystem_names[found]) != length ||
                                       strncasecmp(text, ecosystem_names[found], length) != 0))
        found++;
    if (found == ECOSYSTEM_COUNT || !text[length])
        return fail(error, "`%.200s` must start with npm:, pypi:, cargo:, go:, rubygems: or maven:", text);
    const char *name = text + length + 1, *end = strchrnul(name + (*name == '@'), '@');
    *package = (struct package){
        (enum ecosystem)found,
        package_name(arena, (enum ecosystem)found, arena_copy(arena, name, (size_t)(end - name))),
        *end && end[1] ? end + 1 : NULL};
    return package->name || fail(error, "`%.200s` is not the name of a package", text);
}

const char *package_label(struct arena *arena, const struct package *package)
{
    return arena_printf(arena, "%s:%s", ecosystem_names[package->ecosystem], package->name);
}

const char *package_with_range(struct arena *arena, const struct package *package)
{
    const char *label = package_label(arena, package);
    return package->range ? arena_printf(arena, "%s@%s", label, package->range) : label;
}

bool package_equals(const struct package *left, const struct package *right)
{
    return left->ecosystem == right->ecosystem && equals(left->name, right->name) &&
           equals(left->range ? left->range : "", right->range ? right->range : "");
}

bool package_is_version(const char *text)
{
    return is_one_of(*text, LETTERS DIGITS) && strlen(text) <= VERSION_MAX_BYTES &&
           has_only(text, LETTERS DIGITS ".-+_!");
}

/* The start of a name is spelled by completing it to a whole one, and cutting the addition off again. */
const char *package_pattern(struct arena *arena, const char *text)
{
    static const char *const endings[] = {"", "x", "x/x", "x:x"};
    const bool is_open = ends_with(text, "*");
    for (size_t i = is_open; i < (is_open ? COUNT_OF(endings) : 1); i++) {
        const char *whole = arena_printf(arena, "%.*s%s", (int)strlen(text) - is_open, text, endings[i]);
        struct package package;
        struct error ignored;
        if (!package_parse(arena, whole, &package, &ignored) || package.range)
            continue;
        const char *label = package_label(arena, &package);
        return arena_printf(arena, "%.*s%s", (int)(strlen(label) - strlen(endings[i])), label,
                            is_open ? "*" : "");
    }
    return NULL;
}

static bool covers(const char *pattern, const struct package *package)
{
    const char *ecosystem = ecosystem_names[package->ecosystem];
    if (!starts_with(pattern, ecosystem))
        return false;
    const char *name = pattern + strlen(ecosystem) + 1;
    const size_t length = strcspn(name, "*");
    if (strncmp(name, package->name, length) != 0)
        return false;
    const char next = package->name[length];
    return name[length] == '*' || !next || (package->ecosystem == ECOSYSTEM_GO && next == '/');
}

bool package_is_listed(const struct strings *list, const struct package *package)
{
    VEC_EACH (pattern, list)
        if (covers(*pattern, package))
            return true;
    return false;
}
