#include "vet/sources/sources.h"
#include "vet/versions/version.h"

#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum { MAX_PAGES = 10, HIGH_SCORE = 7, BATCH_MAX_QUERIES = 1000, BATCH_MAX_RECORDS = 300 };
enum severity { SEVERITY_UNTOLD, SEVERITY_MILD, SEVERITY_SERIOUS };

struct osv_records {
    VEC_FIELDS(const cJSON *);
};

static const char *const osv_ecosystems[] = {
    [ECOSYSTEM_NPM] = "npm", [ECOSYSTEM_PYPI] = "PyPI",         [ECOSYSTEM_CARGO] = "crates.io",
    [ECOSYSTEM_GO] = "Go",   [ECOSYSTEM_RUBYGEMS] = "RubyGems", [ECOSYSTEM_MAVEN] = "Maven",
};

static struct query *post(struct research *research, const char *path, const cJSON *body)
{
    struct query *query = query_new(research, "OSV", research->config->packages.urls.osv, "%s", path);
    query->call.request.json = json_print(research->arena, body);
    return query;
}

static cJSON *describe(cJSON *body, const struct package *package)
{
    cJSON *named = cJSON_AddObjectToObject(body, "package");
    json_add_string(named, "name", package->name);
    json_add_string(named, "ecosystem", osv_ecosystems[package->ecosystem]);
    json_add_string(body, "version", package->range);
    return body;
}

struct query *osv_ask(struct research *research, const struct package *package)
{
    return post(research, "v1/query", describe(json_object(research->arena), package));
}

static struct query *ask_next(const struct query *first, const char *token)
{
    struct error ignored;
    const char *json = first->call.request.json;
    cJSON *body = json_parse_object(first->research->arena, json, strlen(json), &ignored);
    json_add_string(body, "page_token", token);
    return post(first->research, "v1/query", body);
}

static bool lists(const cJSON *array, bool (*matches)(const char *, const char *), const char *wanted)
{
    JSON_EACH (item, array)
        if (cJSON_IsString(item) && matches(item->valuestring, wanted))
            return true;
    return false;
}

static bool is_malware(const cJSON *record)
{
    return starts_with(member_text(record, "id"), "MAL-") ||
           lists(json_member(record, "aliases"), starts_with, "MAL-") ||
           lists(json_member(json_member(record, "database_specific"), "cwe_ids"), equals, "CWE-506");
}

static enum severity own_severity(const cJSON *record)
{
    static const struct {
        const char *label;
        enum severity severity;
    } labels[] = {{"LOW", SEVERITY_MILD},
                  {"MODERATE", SEVERITY_MILD},
                  {"MEDIUM", SEVERITY_MILD},
                  {"HIGH", SEVERITY_SERIOUS},
                  {"CRITICAL", SEVERITY_SERIOUS}};
    const char *label = member_text(json_member(record, "database_specific"), "severity");
    for (size_t i = 0; label && i < COUNT_OF(labels); i++)
        if (strcasecmp(label, labels[i].label) == 0)
            return labels[i].severity;
    JSON_EACH (rating, json_member(record, "severity")) {
        const double score = cvss_score(json_string(rating, "score", ""));
        if (score >= 0)
            return score >= HIGH_SCORE ? SEVERITY_SERIOUS : SEVERITY_MILD;
    }
    /* RustSec files "unmaintained" and the like as advisories, which no other version would cure. */
    const cJSON *affected = cJSON_GetArrayItem(json_member(record, "affected"), 0);
    return member_text(json_member(affected, "database_specific"), "informational") ? SEVERITY_MILD
                                                                                    : SEVERITY_UNTOLD;
}

/* Go's and PyPI's own records carry no severity, but usually have a twin from GitHub that does. */
static enum severity severity_of(const cJSON *record, const struct osv_records *records)
{
    enum severity severity = own_severity(record);
    if (severity != SEVERITY_UNTOLD)
        return severity;
    VEC_EACH (other, records)
        if (lists(json_member(record, "aliases"), equals, member_text(*other, "id")) &&
            own_severity(*other) > severity)
            severity = own_severity(*other);
    return severity;
}

/* A clean release gets `{}`, so anything unexpected in a page must not pass for that. */
static bool read_page(struct arena *arena, const cJSON *page, struct osv_records *records)
{
    const cJSON *vulns = json_member(page, "vulns"), *token = json_member(page, "next_page_token");
    bool sound = page && (!token || cJSON_IsString(token)) &&
                 (vulns ? cJSON_IsArray(vulns) : cJSON_GetArraySize(page) == (token ? 1 : 0));
    JSON_EACH (record, vulns) {
        if (!member_text(record, "id"))
            sound = false;
        else if (!member_text(record, "withdrawn"))
            VEC_PUSH(arena, records, record);
    }
    return sound;
}

static bool read_pages(struct query *first, struct osv_records *records)
{
    struct query *query = first;
    for (int pages = 1;; pages++) {
        const cJSON *page = query_json(query);
        const char *token = member_text(page, "next_page_token");
        if (!read_page(first->research->arena, page, records))
            break;
        query->useful = pages == 1 && !token; /* A token may not outlive the cache. */
        if (!token)
            return true;
        if (pages == MAX_PAGES) {
            query->problem = "its pages do not end";
            break;
        }
        query = ask_next(first, token);
    }
    query_gap(query, "advisories");
    return false;
}

/* OSV's algorithm: the last event at or below the version decides. True if the range cannot be read. */
static bool range_holds(struct arena *arena, const cJSON *range, const struct package *package)
{
    struct package_version own, bound, last = {0};
    bool holds = false, seen = false;
    if (!version_parse(arena, package->ecosystem, package->range, &own) || !json_member(range, "events"))
        return true;
    JSON_EACH (entry, json_member(range, "events")) {
        const cJSON *event = entry->child;
        if (!cJSON_IsString(event) || !event->string)
            return true;
        const bool opens = equals(event->string, "introduced");
        if (opens && equals(event->valuestring, "0")) {
            holds |= !seen;
            continue;
        }
        const char *prefix = package->ecosystem == ECOSYSTEM_GO && *event->valuestring != 'v' ? "v" : "";
        if (!version_parse(arena, package->ecosystem, arena_printf(arena, "%s%s", prefix, event->valuestring),
                           &bound))
            return true;
        const int order = version_compare(&bound, &own);
        if (order > 0 || (order == 0 && equals(event->string, "last_affected")) ||
            (seen && version_compare(&bound, &last) < !opens))
            continue;
        holds = opens;
        seen = true;
        last = bound;
    }
    return holds;
}

static bool is_about(struct arena *arena, const cJSON *affected, const struct package *package)
{
    const char *name =
        package_name(arena, package->ecosystem, json_string(json_member(affected, "package"), "name", ""));
    return name && equals(name, package_name(arena, package->ecosystem, package->name));
}

/* False only if the record names versions of this package, and this one is not among them. */
static bool names_version(struct arena *arena, const cJSON *record, const struct package *package)
{
    struct package_version own, listed;
    bool names_any = false;
    if (!version_parse(arena, package->ecosystem, package->range, &own))
        return true;
    JSON_EACH (affected, json_member(record, "affected")) {
        if (!is_about(arena, affected, package))
            continue;
        JSON_EACH (version, json_member(affected, "versions")) {
            if (!cJSON_IsString(version) ||
                !version_parse(arena, package->ecosystem, version->valuestring, &listed))
                continue;
            if (version_compare(&own, &listed) == 0)
                return true;
            names_any = true;
        }
        JSON_EACH (range, json_member(affected, "ranges")) {
            if (equals(json_string(range, "type", ""), "GIT"))
                continue;
            if (range_holds(arena, range, package))
                return true;
            names_any = true;
        }
    }
    return !names_any;
}

static bool has_fix(const cJSON *affected)
{
    JSON_EACH (range, json_member(affected, "ranges"))
        JSON_EACH (event, json_member(range, "events"))
            if (json_member(event, "fixed"))
                return true;
    return false;
}

/* Whether a Go record names import paths, and `path` is none of them. A path above one, such as the module's,
 * may or may not be there for it. That counts if a later version is fixed, since the remedy is then cheap. */
static bool names_other_imports(struct arena *arena, const cJSON *record, const struct package *package,
                                const char *path)
{
    bool names_any = false;
    JSON_EACH (affected, json_member(record, "affected"))
        JSON_EACH (import, is_about(arena, affected, package)
                               ? json_member(json_member(affected, "ecosystem_specific"), "imports")
                               : NULL) {
            const char *named = json_string(import, "path", path);
            if (equals(named, path) ||
                (starts_with(named, path) && named[strlen(path)] == '/' && has_fix(affected)))
                return false;
            names_any = true;
        }
    return names_any;
}

/* GitHub's twin of a Go record names no imports, so it takes the Go record's. */
static bool concerns_path(struct arena *arena, const cJSON *record, const struct osv_records *records,
                          const struct package *package, const char *path)
{
    VEC_EACH (other, records)
        if ((*other == record || lists(json_member(*other, "aliases"), equals, member_text(record, "id"))) &&
            names_other_imports(arena, *other, package, path))
            return false;
    return true;
}

void osv_read(struct query *page, const struct package *package, const char *import_path,
              struct release_facts *facts)
{
    struct arena *arena = page->research->arena;
    struct osv_records records = {0};
    if (read_pages(page, &records))
        facts->has_advisories = FACT_KNOWN;
    VEC_EACH (record, &records) {
        const bool malware = is_malware(*record);
        if (names_version(arena, *record, package) &&
            (malware || concerns_path(arena, *record, &records, package, import_path)))
            VEC_PUSH(arena, &facts->advisories,
                     (struct advisory){member_text(*record, "id"), json_string(*record, "summary", ""),
                                       malware, malware || severity_of(*record, &records) != SEVERITY_MILD});
    }
}

/* For a mirror of OSV that has no batches. */
static void read_singly(struct research *research, const struct package *packages, size_t count,
                        struct malware_facts *facts)
{
    struct query **queries = arena_alloc(research->arena, count, sizeof *queries);
    for (size_t i = 0; i < count; i++)
        queries[i] = osv_ask(research, &packages[i]);
    for (size_t i = 0; i < count; i++) {
        struct release_facts release = {0};
        osv_read(queries[i], &packages[i], packages[i].name, &release);
        VEC_EACH (advisory, &release.advisories)
            if (advisory->malware)
                VEC_PUSH(research->arena, &facts->found, (struct malware){&packages[i], advisory->id});
    }
}

/* False if there are no batches. Otherwise adds every advisory of `count` packages to `facts->found`, malware
 * or not. */
static bool read_batch(struct research *research, const struct package *packages, size_t count,
                       struct malware_facts *facts)
{
    cJSON *body = json_object(research->arena), *queries = cJSON_AddArrayToObject(body, "queries");
    for (size_t i = 0; i < count; i++)
        describe(json_append_object(queries), &packages[i]);
    struct query *query = post(research, "v1/querybatch", body);
    if (query_is_absent(query))
        return false;
    const cJSON *results = json_member(query_json(query), "results");
    bool whole = cJSON_IsArray(results) && (size_t)cJSON_GetArraySize(results) == count;
    JSON_EACH (result, whole ? results : NULL) {
        struct osv_records records = {0};
        whole &= cJSON_IsObject(result) && read_page(research->arena, result, &records) &&
                 !member_text(result, "next_page_token");
        VEC_EACH (record, &records)
            VEC_PUSH(research->arena, &facts->found, (struct malware){packages, member_text(*record, "id")});
        packages++;
    }
    if (!whole)
        query_gap(query, "list of known malware");
    return true;
}

/* A batch gives only ids. GitHub files malware under its usual ids, so only the record itself can tell. */
void osv_find_malware(struct research *research, const struct packages *packages, struct malware_facts *facts)
{
    struct arena *arena = research->arena;
    struct malware_facts all = {0};
    for (size_t at = 0; at < packages->count && !facts->gaps.count; at += BATCH_MAX_QUERIES) {
        const size_t count = MIN(packages->count - at, BATCH_MAX_QUERIES);
        if (!read_batch(research, packages->items + at, count, &all))
            read_singly(research, packages->items + at, count, facts);
    }
    struct query **details = arena_alloc(arena, all.found.count, sizeof *details);
    for (size_t i = 0, asked = 0; i < all.found.count; i++) {
        const char *id = all.found.items[i].advisory;
        if (starts_with(id, "MAL-") || (starts_with(id, "GHSA-") && asked++ < BATCH_MAX_RECORDS))
            details[i] = query_new(research, "OSV", research->config->packages.urls.osv, "v1/vulns/%s",
                                   http_escape(arena, id));
    }
    for (size_t i = 0; i < all.found.count; i++) {
        const struct malware *suspect = &all.found.items[i];
        const cJSON *record = details[i] ? query_json(details[i]) : NULL;
        if (member_text(record, "id") ? is_malware(record) && !member_text(record, "withdrawn") &&
                                            names_version(arena, record, suspect->package)
                                      : starts_with(suspect->advisory, "MAL-"))
            VEC_PUSH(arena, &facts->found, *suspect);
    }
}
