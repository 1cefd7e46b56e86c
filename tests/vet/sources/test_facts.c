#include "tests/support/services.h"
#include "vet/sources/sources.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static struct mock services;
static struct config config;

static void open_services(void)
{
    fixture_open();
    services = services_start();
    fixture_configure(format("packages: {%s}\n", services_urls(&services)));
    struct error error;
    cr_assert(config_load(&fixture.arena, &(struct config_options){0}, &config, &error), "%s", error.text);
}

TestSuite(facts, .init = open_services, .fini = fixture_close);

static struct package_facts look_up(const char *label)
{
    struct package package;
    struct package_facts facts;
    struct error error;
    cr_assert(package_parse(&fixture.arena, label, &package, &error));
    facts_of_package(&fixture.arena, &config, &package, &facts);
    return facts;
}

static struct release_facts look_into(const struct package_facts *facts)
{
    struct release_facts found;
    cr_assert_eq(facts->exists, FACT_KNOWN, "%s", strings_join(&fixture.arena, &facts->gaps, "; "));
    facts_of_release(&fixture.arena, &config, facts, facts->releases.items, &found);
    return found;
}

static const struct {
    const char *label, *listing;
} packages[] = {
    {"npm:@a/b", "/npm/@a%2fb"},
    {"pypi:b", "/pypi/pypi/b/json"},
    {"cargo:a_b", "/cargo/api/v1/crates/a-b"},
    {"go:github.com/A/b", "/go/github.com/!a/b/@latest"},
    {"rubygems:b", "/rubygems/api/v1/versions/b.json"},
    {"maven:org.a:b", "/maven/org/a/b/maven-metadata.xml"},
};

Test(facts, every_ecosystem)
{
    for (size_t i = 0; i < COUNT_OF(packages); i++) {
        const char *label = packages[i].label;
        cr_expect_eq(look_up(label).exists, FACT_NONE, "%s", label);
        SERVICES_LIST(&services, label, .age_days = 100, .stars = 77, .attested = true,
                      .releases = RELEASES({"v1.0.0", .advisories = ADVISORIES({.id = "MAL-1"})},
                                           {"v1.1.0", .age_hours = 5}));
        const struct package_facts facts = look_up(label);
        const struct release_facts release = look_into(&facts);
        cr_expect(facts.gaps.count == 0 && facts.stars == 77 && facts.repository_attested, "%s", label);
        cr_expect_eq((time(NULL) - facts.created + 60) / 86400, 100, "%s", label);
        cr_assert_eq(facts.releases.count, 2);
        cr_expect_eq((time(NULL) - facts.releases.items[1].published + 60) / 3600, 5, "%s", label);
        cr_expect(strings_contain(&facts.releases.items[1].tags, "latest"), "%s", label);
        cr_expect(release.advisories.count == 1 && release.advisories.items[0].malware, "%s", label);
    }
}

Test(facts, null_fields_are_unknown)
{
    for (size_t i = 0; i < COUNT_OF(packages); i++) {
        mock_json(&services, packages[i].listing,
                  "{\"versions\":null,\"time\":null,\"info\":null,\"releases\":null,\"crate\":null}");
        const struct package_facts facts = look_up(packages[i].label);
        cr_expect(facts.exists == FACT_UNKNOWN && facts.gaps.count > 0, "%s", packages[i].label);
    }
}

static void expect_unknown(const char *cause)
{
    const struct package_facts facts = look_up("npm:x");
    const char *gaps = strings_join(&fixture.arena, &facts.gaps, "; ");
    cr_expect(facts.exists == FACT_UNKNOWN && strstr(gaps, cause), "%s: %s", cause, gaps);
}

Test(facts, bad_replies_are_unknown_and_never_cached)
{
    static const int statuses[] = {403, 429, 500};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        mock_reply(&services, "/npm/x", statuses[i], "", "{}");
        expect_unknown(format("HTTP %d", statuses[i]));
    }
    mock_reply(&services, "/npm/x", 302, "Location: /npm/x\r\n", "");
    expect_unknown("redirects");
    mock_raw(&services, "/npm/x", "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{}", NULL);
    expect_unknown("partial");
    mock_json(&services, "/npm/x", "{\"versions\":{\"1.0.0\":{}");
    expect_unknown("not valid JSON");
    mock_json(&services, "/npm/x", "{\"versions\":null}");
    expect_unknown("does not tell");
    mock_stall(&services, "/npm/x");
    config.packages.timeout = 1;
    expect_unknown("Timeout");
}

Test(facts, a_huge_reply_falls_back_to_deps_dev)
{
    SERVICES_LIST(&services, "npm:big", .releases = RELEASES({"1.0.0", .install_script = true}));
    cr_assert_eq(HOST("sh", "-c", "head -c 50M /dev/zero | gzip -1 >big").status, 0);
    mock_raw(&services, "/npm/big", "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n", "big");
    mock_raw(&services, "/npm/x", "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n", "big");
    expect_unknown("16 MiB");
    const struct package_facts facts = look_up("npm:big");
    cr_assert_eq(look_into(&facts).gaps.count, 0);
    cr_assert(facts.has_stars == FACT_KNOWN && facts.releases.items[0].install_script);
}

Test(facts, stars_come_from_deps_dev_when_github_refuses)
{
    SERVICES_LIST(&services, "npm:x", .stars = 12);
    SERVICES_LIST(&services, "npm:y");
    mock_reply(&services, "/github/repos/mock/x", 403, "", "{}");
    mock_json(&services, "/github/repos/mock/y", "{\"stargazers_count\":null}");
    mock_reply(&services, "/deps_dev/v3/projects/github.com%2Fmock%2Fy", 404, "", "");
    cr_assert_eq(look_up("npm:x").stars, 12);
    cr_assert_not(look_up("npm:x").repository_attested);
    cr_assert_eq(look_up("npm:y").has_stars, FACT_UNKNOWN);
}

Test(facts, the_cache_expires)
{
    SERVICES_LIST(&services, "npm:x");
    look_up("npm:x");
    const char *before = mock_requests(&services);
    cr_assert_eq(look_up("npm:x").has_stars, FACT_KNOWN);
    cr_assert_str_eq(mock_requests(&services), before);
    cr_assert_eq(HOST("sh", "-c", "touch -d '2 hours ago' \"$0\"/facts/*", config.state_folder).status, 0);
    mock_reply(&services, "/npm/x", 410, "", "");
    cr_assert_eq(look_up("npm:x").exists, FACT_NONE);
}

Test(facts, a_go_path_leads_to_its_module)
{
    SERVICES_LIST(&services, "go:github.com/a/b",
                  .releases = RELEASES({"v1.0.0", .yanked = true}, {.version = "v1.1.0"}));
    const struct package_facts facts = look_up("go:github.com/a/b/cmd/c");
    cr_assert_str_eq(facts.package.name, "github.com/a/b");
    cr_assert(facts.releases.items[0].yanked && !facts.releases.items[1].yanked);
}

Test(facts, a_go_retraction_goes_by_semantic_order)
{
    SERVICES_LIST(&services, "go:github.com/a/b",
                  .releases =
                      RELEASES({.version = "v1.0.0-rc10"}, {.version = "v1.0.0-rc9"}, {.version = "v1.1.0"}));
    mock_reply(&services, "/go/github.com/a/b/@v/v1.1.0.mod", 200, "", "retract [v1.0.0-rc1, v1.0.0-rc2]\n");
    const struct package_facts facts = look_up("go:github.com/a/b");
    /* As words, rc10 lies between rc1 and rc2. */
    cr_expect(facts.releases.items[0].yanked);
    cr_expect_not(facts.releases.items[1].yanked);
}

Test(facts, a_token_may_end_in_a_newline)
{
    SERVICES_LIST(&services, "npm:x");
    config.packages.github_token_env = "MOCK_TOKEN";
    cr_assert_eq(setenv("MOCK_TOKEN", "made-up\n", 1), 0);
    look_up("npm:x");
    cr_expect(strstr(mock_requests(&services), "Authorization: Bearer made-up"));
}

Test(facts, an_odd_osv_page_is_not_clean)
{
    static const char *const pages[] = {"{\"next_page_token\":\"t\"}",
                                        "{\"vulns\":null}",
                                        "{\"code\":3}",
                                        "{\"vulns\":[{\"id\":null}]}",
                                        "[]",
                                        ""};
    SERVICES_LIST(&services, "npm:x");
    const struct package_facts facts = look_up("npm:x");
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        mock_json(&services, "/osv/v1/query", pages[i]);
        cr_expect_eq(look_into(&facts).has_advisories, FACT_UNKNOWN, "%s", pages[i]);
    }
}

Test(facts, advisories_on_a_later_page_are_graded)
{
    SERVICES_LIST(&services, "npm:x");
    mock_json(&services, "/osv/v1/query", "{\"next_page_token\":\"t\"}");
    mock_json_for(
        &services, "/osv/v1/query",
        "{\"package\":{\"name\":\"x\",\"ecosystem\":\"npm\"},\"version\":\"1.0.0\",\"page_token\":\"t\"}",
        "{\"vulns\":[{\"id\":\"A\",\"aliases\":[\"MAL-1\"]},"
        "{\"id\":\"B\",\"database_specific\":{\"cwe_ids\":[\"CWE-506\"]}},{\"id\":\"C\"},"
        "{\"id\":\"D\",\"severity\":[{\"score\":\"CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H\"}]},"
        "{\"id\":\"E\",\"severity\":[{\"score\":\"CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N\"}]},"
        "{\"id\":\"F\",\"aliases\":[\"E\"]}]}");
    const struct package_facts facts = look_up("npm:x");
    const struct release_facts found = look_into(&facts);
    struct text grades = {.arena = &fixture.arena};
    VEC_EACH (advisory, &found.advisories)
        text_add(&grades, advisory->malware ? "M" : advisory->serious ? "S" : "-");
    cr_assert_eq(found.has_advisories, FACT_KNOWN);
    cr_assert_str_eq(text_string(&grades), "MMSS--");
}

Test(facts, repository_links)
{
    const struct strings same = strings_split(
        &fixture.arena,
        "a/b github:a/b git+https://github.com/a/b.git "
        "git@github.com:a/b.git git+ssh://git@github.com/a/b https://www.github.com/a/b/tree/c#d",
        " ");
    VEC_EACH (link, &same)
        cr_expect_str_eq(repository_project(&fixture.arena, *link), "github.com/a/b", "%s", *link);
    const struct strings none =
        strings_split(&fixture.arena,
                      "https://x.test/github.com/a/b "
                      "https://github.com@x.test/a/b https://github.com/../b https://github.com/a",
                      " ");
    VEC_EACH (link, &none)
        cr_expect_null(repository_project(&fixture.arena, *link), "%s", *link);
}

static size_t count_requests(const char *start)
{
    size_t count = 0;
    for (const char *at = mock_requests(&services); (at = strstr(at, start)); at++)
        count++;
    return count;
}

Test(facts, a_service_past_its_rate_limit_is_left_alone)
{
    SERVICES_LIST(&services, "npm:x", .stars = 12);
    SERVICES_LIST(&services, "npm:y", .stars = 13);
    mock_reply(&services, "/npm_downloads/downloads/point/last-week/x", 429, "", "slow down");
    mock_reply(
        &services, "/github/repos/mock/x", 403,
        format("x-ratelimit-remaining: 0\r\nx-ratelimit-reset: %lld\r\n", (long long)time(NULL) + 1800),
        "{}");
    cr_expect_eq(look_up("npm:x").stars, 12);
    const struct package_facts second = look_up("npm:y");
    cr_expect(second.stars == 13 && second.has_downloads == FACT_UNKNOWN);
    cr_expect_eq(count_requests("GET /npm_downloads"), 1);
    cr_expect_eq(count_requests("GET /github"), 1);
}

Test(facts, side_facts_have_second_sources)
{
    SERVICES_LIST(&services, "npm:x");
    mock_json(&services, "/npm/x",
              "{\"versions\":{\"1.0.0\":{}},\"time\":{\"1.0.0\":\"2001-09-09T01:46:40Z\"}}");
    cr_expect_eq(look_up("npm:x").created, 1000000000);
    SERVICES_LIST(&services, "pypi:x");
    mock_json(&services, "/deps_dev/v3alpha/systems/pypi/packages/x/versions/1.0.0:dependents",
              "{\"dependentCount\":321}");
    cr_expect_eq(look_up("pypi:x").dependents, 321);
    SERVICES_LIST(&services, "maven:a:x");
    mock_reply(
        &services, "/maven/a/x/maven-metadata.xml", 200, "",
        "<metadata><release>2.0</release><versions><version>2.0</version><version>1.0.0</version></versions>"
        "<lastUpdated>20010909014640</lastUpdated></metadata>");
    const struct package_facts maven = look_up("maven:a:x");
    cr_expect(maven.releases.items[0].published == 1000000000 && maven.has_stars == FACT_KNOWN);
}

Test(facts, an_advisory_counts_for_the_versions_and_imports_that_it_names)
{
#define EVENTS(events) "\"ranges\":[{\"type\":\"SEMVER\",\"events\":[{\"introduced\":\"0\"}" events "]}]"
#define IMPORTS ",\"ecosystem_specific\":{\"imports\":[{\"path\":\"github.com/a/b/pgp\"}]}"
    static const struct {
        const char *path, *affected;
        size_t count; /* With its twin, which names nothing. */
    } rows[] = {
        {"", EVENTS(""), 2},
        {"", EVENTS(",{\"fixed\":\"1.0.1\"}"), 2},
        {"", EVENTS(",{\"fixed\":\"1.0.0\"}"), 1},
        {"", EVENTS(",{\"last_affected\":\"1.0.0\"}"), 2},
        {"", EVENTS(",{\"last_affected\":\"0.9.0\"}"), 1},
        {"", EVENTS(",{\"introduced\":\"0.8.0\"},{\"fixed\":\"0.5.0\"}"), 2},
        {"", EVENTS(",{\"fixed\":\"soon\"}"), 2},
        {"", "\"versions\":[\"v0.9.0\"]", 1},
        {"/pgp", EVENTS("") IMPORTS, 2},
        {"/hash", EVENTS(",{\"fixed\":\"1.0.1\"}") IMPORTS, 0},
        {"", EVENTS("") IMPORTS, 0},
        {"", EVENTS(",{\"fixed\":\"1.0.1\"}") IMPORTS, 2},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        SERVICES_LIST(&services, "go:github.com/a/b");
        mock_json(&services, "/osv/v1/query",
                  format("{\"vulns\":[{\"id\":\"GHSA-1\"},{\"id\":\"GO-1\",\"aliases\":[\"GHSA-1\"],"
                         "\"affected\":[{\"package\":{\"name\":\"github.com/a/b\"},%s}]}]}",
                         rows[i].affected));
        const struct package_facts facts = look_up(format("go:github.com/a/b%s", rows[i].path));
        cr_expect_eq(look_into(&facts).advisories.count, rows[i].count, "row %zu", i);
    }
}
