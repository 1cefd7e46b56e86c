/* safesh-vet as a whole, against mock services. */
#include "base/json.h"
#include "tests/support/services.h"

#include <criterion/criterion.h>
#include <string.h>

#define SERIOUS ADVISORIES({"GHSA-1", "HIGH"})

static struct mock services;

static void configure(const char *more)
{
    fixture_configure(format("packages:\n  %s\n  %s\n", services_urls(&services), more));
}

static void open_services(void)
{
    fixture_open();
    services = services_start();
    configure("");
}

TestSuite(assess, .init = open_services, .fini = fixture_close);

static const cJSON *expect_answer(const char *package, const char *code, const char *use)
{
    const struct result result = HOST(format("%s-vet", fixture.program), "--workspace", fixture.workspace,
                                      "--project", "a web shop", package);
    struct error error;
    const cJSON *answer = json_parse_object(&fixture.arena, result.out, result.out_length, &error);
    cr_assert(answer && result.status == 0, "%s: %s", package, result.err);
    cr_expect_str_eq(json_string(answer, "code", ""), code, "%s: %s", package, result.out);
    cr_expect_str_eq(json_string(answer, "use", ""), use, "%s: %s", package, result.out);
    return answer;
}

Test(assess, a_popular_package_passes_in_every_ecosystem)
{
    for (const char *const *label = ARGV("npm:padding", "pypi:padding", "cargo:padding", "rubygems:padding",
                                         "go:github.com/mock/padding", "maven:org.mock:padding");
         *label; label++) {
        SERVICES_LIST(&services, *label);
        const cJSON *answer = expect_answer(*label, "package.approved", "");
        cr_expect_str_eq(json_string(answer, "package", ""), *label);
        cr_expect(strstr(json_string(answer, "version", ""), "1.0.0"));
    }
}

Test(assess, a_refused_version_names_the_nearest_safe_one)
{
    SERVICES_LIST(&services, "npm:padding",
                  .releases = RELEASES({"1.0.0", .advisories = SERIOUS}, {.version = "1.1.0"},
                                       {"1.2.0", .advisories = SERIOUS}, {"2.0.0", .advisories = SERIOUS},
                                       {.version = "3.0.0"}, {"3.1.0", .age_hours = 5}));
    expect_answer("npm:padding", "package.version", "padding@3.0.0");
    expect_answer("npm:padding@<3", "package.version", "padding@1.1.0");
    expect_answer("npm:padding@1.0.0", "package.version", "padding@1.1.0");
    expect_answer("npm:padding@^2", "package.version", "padding@3.0.0");
    expect_answer("npm:padding@9", "package.missing", "padding@3.0.0");
    expect_answer("npm:padding@>=", "package.uncertain", "");
}

Test(assess, the_search_for_a_safe_version_is_bounded)
{
    struct listed_release releases[31] = {0};
    const struct listed_advisory *malware = ADVISORIES({"MAL-1", NULL});
    for (size_t i = 0; i < 30; i++)
        releases[i] = (struct listed_release){format("1.%zu.0", i), .advisories = malware};
    SERVICES_LIST(&services, "npm:padding", .releases = releases);
    expect_answer("npm:padding", "package.malware", "");
    size_t queries = 0;
    for (const char *at = mock_requests(&services); (at = strstr(at, "POST /osv")); at++)
        queries++;
    cr_expect_eq(queries, 13);
}

Test(assess, a_package_that_the_project_denies_costs_no_request)
{
    fixture_write(".safesh.yaml", "packages:\n  deny: [npm:padding]\n");
    expect_answer("npm:padding", "package.denied", "");
    cr_expect_null(strstr(mock_requests(&services), "HTTP"));
}

static const char *at_home(const char *name)
{
    return format("%s/%s", fixture.home, name);
}

static void expect_review(const char *answer, const char *code, const char *use)
{
    fixture_write(at_home("answer"), answer);
    expect_answer("npm:padding", code, use);
}

Test(assess, the_reviewers_alternative_is_passed_on_but_not_approved)
{
    SERVICES_LIST(&services, "npm:padding", .age_days = 200);
    expect_answer("npm:padding", "package.uncertain", "");
    fixture_write(at_home("review.sh"), "cd \"${0%/*}\" && cat >prompt && cat answer\n");
    configure(format("reviewer: {command: [sh, %s]}", at_home("review.sh")));
    expect_review("APPROVE\n", "package.approved", "");
    cr_expect(strstr(fixture_read(at_home("prompt")), "a web shop"));
    expect_review("USE: padding@1.0.0\nAPPROVE\n", "package.approved", "");
    expect_review("USE: padding@0.9.0\nAPPROVE\n", "package.uncertain", "padding@0.9.0");
    expect_review("USE: margin@1.0.0\nAPPROVE\n", "package.uncertain", "margin@1.0.0");
    expect_review("USE: margin@2.0.0\nREJECT: abandoned\n", "package.rejected", "margin@2.0.0");
}
