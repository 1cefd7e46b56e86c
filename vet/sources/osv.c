#include "vet/sources/sources.h"

#include <string.h>
#include <strings.h>

enum { MAX_PAGES = 10, HIGH_SCORE = 7 };
enum severity { SEVERITY_UNTOLD, SEVERITY_MILD, SEVERITY_SERIOUS };

struct records {
    VEC_FIELDS(const cJSON *);
};

static const char *const osv_ecosystems[] = {
    [ECOSYSTEM_NPM] = "npm", [ECOSYSTEM_PYPI] = "PyPI",         [ECOSYSTEM_CARGO] = "crates.io",
    [ECOSYSTEM_GO] = "Go",   [ECOSYSTEM_RUBYGEMS] = "RubyGems", [ECOSYSTEM_MAVEN] = "Maven",
};

static struct query *post(struct research *research, const cJSON *body)
{
    struct query *query = query_new(research, "OSV", research->config->packages.urls.osv, "v1/query");
    query->call.request.json = json_print(research->arena, body);
    return query;
}

struct query *osv_ask(struct research *research, const struct package *package, const char *version)
{
    cJSON *body = json_object(research->arena), *named = cJSON_AddObjectToObject(body, "package");
    json_add_string(named, "name", package->name);
    json_add_string(named, "ecosystem", osv_ecosystems[package->ecosystem]);
    json_add_string(body, "version", version);
    return post(research, body);
}

static struct query *ask_next(const struct query *first, const char *token)
{
    struct error ignored;
    const char *json = first->call.request.json;
    cJSON *body = json_parse_object(first->research->arena, json, strlen(json), &ignored);
    json_add_string(body, "page_token", token);
    return post(first->research, body);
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
static enum severity severity_of(const cJSON *record, const struct records *records)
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
static bool read_page(struct arena *arena, const cJSON *page, struct records *records)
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

static bool read_pages(struct query *first, struct records *records)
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

void osv_read(struct query *page, struct release_facts *facts)
{
    struct records records = {0};
    if (read_pages(page, &records))
        facts->has_advisories = FACT_KNOWN;
    VEC_EACH (record, &records) {
        const bool malware = is_malware(*record);
        VEC_PUSH(page->research->arena, &facts->advisories,
                 (struct advisory){member_text(*record, "id"), json_string(*record, "summary", ""), malware,
                                   malware || severity_of(*record, &records) != SEVERITY_MILD});
    }
}
