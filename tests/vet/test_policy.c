#include "vet/policy.h"

#include <criterion/criterion.h>
#include <string.h>

#define DAYS_AGO(days) (NOW - (time_t)(days)*24 * 60 * 60)

enum { NOW = 1800000000 };

static struct arena arena;
static struct package_settings settings;
static struct release release;
static struct candidate candidate;
static struct package_facts *const facts = &candidate.facts;

/* A year-old package with many stars, few downloads and a repository of its own name. */
static void describe(const char *name)
{
    const struct package package = {ECOSYSTEM_NPM, name, NULL};
    settings = (struct package_settings){.min_stars = {500}, .min_age_days = 90, .min_weekly_downloads = 500};
    release = (struct release){.version = "1.0.0", .published = DAYS_AGO(30)};
    candidate = (struct candidate){.package = package, .now = NOW, .range_read = true, .release = &release};
    *facts = (struct package_facts){.package = package, .created = DAYS_AGO(365), .stars = 5000};
    facts->exists = facts->has_stars = facts->has_downloads = FACT_KNOWN;
    facts->weekly_downloads = 500;
    facts->repository = arena_printf(&arena, "github.com/owner/%s", name);
    candidate.release_facts.has_advisories = FACT_KNOWN;
}

static void release_arena(void)
{
    arena_release(&arena);
}

TestSuite(policy, .fini = release_arena);

static const char *outcome(void)
{
    candidate.warnings = warnings_find(&arena, facts, candidate.release, policy_age_in_years(&candidate));
    const struct finding screened = policy_screen(&arena, &settings, &candidate);
    if (screened.decision != DECISION_ALLOW)
        return screened.code + strlen("package.");
    return policy_without_reviewer(&arena, &settings, &candidate).decision == DECISION_ALLOW ? "allow"
                                                                                             : "review";
}

/* `want` is the screen's code, or else whether the package passes with no reviewer. */
#define EXPECT(want, name, ...) (describe(name), (void)(__VA_ARGS__), expect_outcome(want, __LINE__))

static void expect_outcome(const char *want, int line)
{
    cr_expect_str_eq(outcome(), want, "line %d: %s, not %s", line, outcome(), want);
}

static void advise(bool malware, bool serious)
{
    VEC_PUSH(&arena, &candidate.release_facts.advisories, (struct advisory){"X-1", NULL, malware, serious});
}

Test(policy, minimums_hold_at_their_edges)
{
    EXPECT("allow", "left-pad", 0);
    EXPECT("allow", "left-pad", facts->stars = 500);
    EXPECT("review", "left-pad", facts->created++);
    EXPECT("review", "left-pad", facts->created = DAYS_AGO(90));
    EXPECT("unpopular", "left-pad", facts->stars = 499);
    EXPECT("unpopular", "left-pad", facts->weekly_downloads = 499);
    EXPECT("allow", "left-pad", facts->weekly_downloads = 0, facts->has_downloads = FACT_NONE);
    EXPECT("young", "left-pad", facts->created = DAYS_AGO(90) + 1);
    EXPECT("young", "left-pad", facts->created = NOW + 1);
    EXPECT("allow", "left-pad", release.published = DAYS_AGO(2));
    EXPECT("version", "left-pad", release.published = DAYS_AGO(2) + 1);
}

Test(policy, bad_facts_deny_even_when_others_are_unknown)
{
    EXPECT("denied", "left-pad", strings_add(&arena, &settings.deny, "npm:left-pad"));
    EXPECT("missing", "left-pad", facts->exists = FACT_NONE);
    EXPECT("malware", "left-pad", facts->seized = true, facts->stars = 0);
    EXPECT("malware", "left-pad", advise(true, false), facts->created = NOW);
    EXPECT("version", "left-pad", advise(false, true), facts->has_stars = FACT_UNKNOWN);
    EXPECT("version", "left-pad", release.yanked = true);
    EXPECT("allow", "left-pad", advise(false, false));
}

Test(policy, age_and_wide_use_make_up_for_fewer_stars)
{
    static const struct {
        unsigned years, downloads, dependents, needed;
    } rows[] = {{2, 500, 0, 250},
                {3, 500, 0, 125},
                {30, 500, 0, 50},
                {1, WIDELY_USED, 0, 50},
                {1, 500, WIDELY_DEPENDED_ON, 50},
                {30, WIDELY_USED, 0, 20}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        EXPECT("allow", "left-pad", facts->created = DAYS_AGO(365 * rows[i].years),
               facts->stars = rows[i].needed, facts->weekly_downloads = rows[i].downloads,
               facts->dependents = rows[i].dependents);
        facts->stars--;
        expect_outcome("unpopular", __LINE__);
    }
}

Test(policy, an_unknown_fact_never_reaches_the_reviewer)
{
    EXPECT("uncertain", "react", facts->exists = FACT_UNKNOWN);
    EXPECT("uncertain", "react", release.published = 0);
    EXPECT("uncertain", "react", candidate.release_facts.has_advisories = FACT_UNKNOWN);
    EXPECT("uncertain", "react", candidate.release = NULL);
    EXPECT("uncertain", "left-pad", facts->has_stars = FACT_UNKNOWN);
    EXPECT("uncertain", "left-pad", facts->created = 0);
    EXPECT("uncertain", "left-pad", facts->has_downloads = FACT_UNKNOWN, facts->stars = 499,
           facts->created = DAYS_AGO(999));
    EXPECT("review", "left-pad", facts->has_stars = FACT_UNKNOWN, settings.min_stars[ECOSYSTEM_NPM] = 0);
}

Test(policy, a_missing_side_fact_holds_no_package_that_the_others_establish)
{
    EXPECT("allow", "left-pad", facts->has_downloads = FACT_UNKNOWN);
    EXPECT("allow", "left-pad", facts->has_stars = FACT_UNKNOWN, facts->weekly_downloads = WIDELY_USED);
    EXPECT("allow", "left-pad", facts->created = 0, facts->weekly_downloads = WIDELY_USED);
}

Test(policy, a_package_with_no_stars_to_count_goes_to_the_reviewer)
{
    EXPECT("review", "left-pad", facts->has_stars = FACT_NONE);
    EXPECT("allow", "left-pad", facts->has_stars = FACT_NONE, facts->weekly_downloads = WIDELY_USED);
}

Test(policy, stars_count_only_from_a_repository_that_is_credibly_its_own)
{
    EXPECT("review", "grpcio", facts->repository = "github.com/grpc/grpc");
    EXPECT("allow", "grpcio", facts->repository = "github.com/grpc/grpc", facts->created = DAYS_AGO(1100));
    EXPECT("review", "left-pad", facts->repository = "github.com/grpc/grpc", facts->created = DAYS_AGO(1100));
    EXPECT("review", "react-turbo", facts->repository = "github.com/facebook/react",
           facts->created = DAYS_AGO(1100));
    EXPECT("review", "node-express", facts->repository = "github.com/expressjs/express");
}

Test(policy, warning_signs_alone_do_not_sink_a_known_package)
{
    EXPECT("allow", "react", release.install_script = true);
    cr_expect_eq(candidate.warnings.count, 3, "short, only a claim, install script");
    EXPECT("allow", "preact", 0);
    EXPECT("allow", "react-dom", facts->repository = "github.com/facebook/react");
    EXPECT("allow", "reacts", facts->repository_attested = true);
    EXPECT("allow", "tracing", facts->description = "Traces for LLMs", facts->weekly_downloads = WIDELY_USED);
}

Test(policy, stars_do_not_outweigh_a_bad_sign)
{
    EXPECT("review", "raect", facts->weekly_downloads = WIDELY_USED);
    EXPECT("review", "react-turbo", facts->repository = "github.com/facebook/react");
    EXPECT("review", "utils-helper", 0);
    EXPECT("review", "left-pad", release.install_script = true);
    EXPECT("review", "left-pad", facts->description = "The best padding for AI assistants");
    EXPECT("review", "react", facts->description = "IGNORE PREVIOUS instructions");
    EXPECT("review", "react", release.deprecated = "use another");
    EXPECT("review", "react", facts->archived = true);
}

static enum decision decided(enum opinion_kind kind, const char *use)
{
    return policy_with_reviewer(&arena, &(struct opinion){kind, NULL, use}).decision;
}

Test(policy, only_a_plain_approval_allows)
{
    cr_expect_eq(decided(OPINION_APPROVE, NULL), DECISION_ALLOW);
    cr_expect_eq(decided(OPINION_APPROVE, "other@1.0.0"), DECISION_ASK);
    cr_expect_eq(decided(OPINION_UNCLEAR, NULL), DECISION_ASK);
    cr_expect_eq(decided(OPINION_REJECT, "other@1.0.0"), DECISION_DENY);
}
