#include "vet/sources/sources.h"
#include "vet/versions/version.h"

#include <ctype.h>
#include <string.h>

static struct query *ask(struct research *research, const char *module, const char *file)
{
    struct text path = {.arena = research->arena};
    for (const char *at = arena_printf(research->arena, "%s/%s", module, file); *at; at++) {
        if (isupper((unsigned char)*at))
            text_add_char(&path, '!');
        text_add_char(&path, (char)tolower((unsigned char)*at));
    }
    return query_new(research, "the Go proxy", research->config->packages.urls.go, "%s", text_string(&path));
}

static struct query *ask_version(struct research *research, const char *module, const char *version,
                                 const char *kind)
{
    return ask(research, module, arena_printf(research->arena, "@v/%s.%s", version, kind));
}

/* A retraction's bound may be short, as v1.2 is, and then sorts by the numbers that it has. */
static int compare(const char *left, const char *right)
{
    ARENA_SCOPED(arena);
    struct package_version one, other;
    (void)!version_parse(&arena, ECOSYSTEM_GO, left, &one);
    (void)!version_parse(&arena, ECOSYSTEM_GO, right, &other);
    return version_compare(&one, &other);
}

/* `bounds` is one version, or the two ends of a range. */
static void retract(struct package_facts *facts, const char *const *bounds, size_t count)
{
    VEC_EACH (release, &facts->releases)
        release->yanked |= count > 0 && compare(release->version, bounds[0]) >= 0 &&
                           compare(release->version, bounds[count - 1]) <= 0;
}

static void read_go_mod(struct arena *arena, const char *text, struct package_facts *facts)
{
    const struct strings lines = strings_split(arena, text, "\r\n");
    const char *notice = NULL, *deprecated = NULL;
    bool in_block = false;
    VEC_EACH (line, &lines) {
        const char *comment = strstr(*line, "//");
        const char *code = comment ? arena_copy(arena, *line, (size_t)(comment - *line)) : *line;
        const struct strings words = strings_split(arena, code, " \t[],()\"");
        const char *verb = words.count ? words.items[0] : "";
        if (comment && !notice)
            notice = strstr(comment, "Deprecated:");
        if (equals(verb, "module"))
            deprecated = notice;
        else if (equals(verb, "retract"))
            retract(facts, words.items + 1, words.count - 1);
        else if (in_block)
            retract(facts, words.items, words.count);
        in_block = (in_block || (equals(verb, "retract") && strchr(code, '('))) && !strchr(code, ')');
    }
    VEC_EACH (release, &facts->releases)
        release->deprecated = deprecated;
}

/* A retraction is in the newest go.mod, which may retract its own version and so not be @latest. */
static void read_history(struct research *research, struct package_facts *facts)
{
    const struct release *first = facts->releases.items, *last = first;
    VEC_EACH (release, &facts->releases) {
        first = compare(release->version, first->version) < 0 ? release : first;
        const bool stable = !strpbrk(release->version, "-+"), last_stable = !strpbrk(last->version, "-+");
        if (stable != last_stable ? stable : compare(release->version, last->version) > 0)
            last = release;
    }
    struct query *info = ask_version(research, facts->package.name, first->version, "info");
    struct query *go_mod = ask_version(research, facts->package.name, last->version, "mod");
    facts->created = member_time(query_json(info), "Time");
    if (!facts->created)
        query_gap(info, "age");
    const char *text = query_text(go_mod);
    if (text) {
        read_go_mod(research->arena, text, facts);
    } else if (!query_is_absent(go_mod)) {
        facts->exists = FACT_UNKNOWN;
        query_gap(go_mod, "list of retractions");
    }
}

static void read_latest(struct arena *arena, const cJSON *latest, struct package_facts *facts)
{
    const char *version = member_text(latest, "Version"), *module = facts->package.name;
    struct release *release = release_find(facts, version);
    if (release || (release = release_add(arena, facts, version)))
        release->published = member_time(latest, "Time");
    release_tag(arena, facts, version, "latest");
    /* The proxy itself fetched the code from there. */
    facts->repository =
        repository_project(arena, module) ? module : member_text(json_member(latest, "Origin"), "URL");
    if (starts_with(module, "golang.org/x/")) /* The Go project mirrors these. */
        facts->repository = arena_printf(arena, "github.com/golang/%s", module + strlen("golang.org/x/"));
    facts->repository_attested = facts->repository != NULL;
}

static void read_module(struct research *research, struct package_facts *facts)
{
    struct query *list = ask(research, facts->package.name, "@v/list");
    struct query *latest = ask(research, facts->package.name, "@latest");
    const char *text = query_text(list);
    facts->exists = FACT_UNKNOWN;
    if (!text && !query_is_absent(list)) {
        query_gap(list, "list of releases");
        return;
    }
    const struct strings versions = strings_split(research->arena, text ? text : "", "\r\n");
    VEC_EACH (version, &versions)
        if (**version == 'v')
            release_add(research->arena, facts, *version);
    read_latest(research->arena, query_json(latest), facts);
    if (package_settle(latest, facts))
        read_history(research, facts);
    list->useful &= facts->exists == FACT_KNOWN;
}

/* The module is the longest prefix of the path that the proxy knows. */
void go_package(struct research *research, struct package_facts *facts)
{
    const char *asked = facts->package.name;
    facts->has_downloads = FACT_NONE;
    read_module(research, facts);
    for (const char *end; facts->exists == FACT_NONE && (end = strrchr(facts->package.name, '/'));) {
        facts->package.name = arena_copy(research->arena, asked, (size_t)(end - facts->package.name));
        read_module(research, facts);
    }
    if (facts->exists != FACT_KNOWN)
        facts->package.name = asked;
}

void go_release(struct research *research, const char *name, struct release *release)
{
    if (release->published)
        return;
    struct query *info = ask_version(research, name, release->version, "info");
    release->published = member_time(query_json(info), "Time");
    if (!release->published)
        query_gap(info, "date of the release");
}
