#include "vet/policy.h"

#include "base/clock.h"

#include <inttypes.h>
#include <sys/param.h>

#define DENY(arena, finding, code, ...) finding_raise((arena), (finding), DECISION_DENY, (code), __VA_ARGS__)
#define ASK(arena, finding, ...) \
    finding_raise((arena), (finding), DECISION_ASK, "package.uncertain", __VA_ARGS__)

enum {
    /* Most hijacked releases are found and withdrawn within this time. */
    RELEASE_MIN_AGE = 2 * SECONDS_PER_DAY,
    DAYS_PER_YEAR = 365,
    /* By how much age, wide use, and both together can divide the minimum of stars. */
    AGE_MAX_DIVISOR = 10,
    USE_DIVISOR = 10,
    MAX_DIVISOR = 25,
};

static struct finding approval(const char *reason)
{
    return (struct finding){DECISION_ALLOW, "package.approved", reason};
}

static void ask_for_lack(struct arena *arena, struct finding *finding, const char *fact,
                         const struct strings *gaps)
{
    ASK(arena, finding, "cannot learn %s%s%s", fact, gaps->count ? ": " : "",
        strings_join(arena, gaps, "; "));
}

/* 0 if it is unknown. */
static uint64_t age_in_days(const struct candidate *candidate)
{
    const time_t created = candidate->facts.created;
    return created && created < candidate->now ? (uint64_t)(candidate->now - created) / SECONDS_PER_DAY : 0;
}

uint64_t policy_age_in_years(const struct candidate *candidate)
{
    return age_in_days(candidate) / DAYS_PER_YEAR;
}

/* Each year after the first halves it. */
static uint64_t stars_needed(const struct package_settings *settings, const struct candidate *candidate)
{
    uint64_t divisor = 1;
    for (uint64_t year = 2; year <= policy_age_in_years(candidate) && divisor < AGE_MAX_DIVISOR; year++)
        divisor = MIN(2 * divisor, AGE_MAX_DIVISOR);
    if (package_is_widely_used(&candidate->facts))
        divisor = MIN(divisor * USE_DIVISOR, MAX_DIVISOR);
    return (settings->min_stars[candidate->package.ecosystem] + divisor - 1) / divisor;
}

static bool has_full_stars(const struct package_settings *settings, const struct candidate *candidate)
{
    return candidate->facts.has_stars == FACT_KNOWN &&
           candidate->facts.stars >= settings->min_stars[candidate->package.ecosystem];
}

/* A newcomer can have stars or a following, but hardly both. */
static bool is_evidently_old(const struct package_settings *settings, const struct candidate *candidate)
{
    return !candidate->facts.created && package_is_well_known(&candidate->facts) &&
           has_full_stars(settings, candidate);
}

static void check_age(struct arena *arena, const struct package_settings *settings,
                      const struct candidate *candidate, struct finding *finding)
{
    const uint64_t days = age_in_days(candidate);
    if (days >= settings->min_age_days || is_evidently_old(settings, candidate))
        return;
    if (!candidate->facts.created)
        ask_for_lack(arena, finding, "its age", &candidate->facts.gaps);
    else
        DENY(arena, finding, "package.young", "it is %" PRIu64 " days old, and the minimum is %" PRIu64, days,
             settings->min_age_days);
}

/* Good packages live on other hosts too, so having no stars to count is not having few. */
static void check_stars(struct arena *arena, const struct package_settings *settings,
                        const struct candidate *candidate, struct finding *finding)
{
    const struct package_facts *facts = &candidate->facts;
    const uint64_t needed = stars_needed(settings, candidate);
    if (needed && facts->has_stars == FACT_UNKNOWN && !package_is_well_known(facts))
        ask_for_lack(arena, finding, "its stars", &facts->gaps);
    else if (facts->has_stars == FACT_KNOWN && facts->stars < needed)
        DENY(arena, finding, "package.unpopular",
             "its repository has %" PRIu64 " stars, and the minimum for its age and use is %" PRIu64,
             facts->stars, needed);
}

static void check_downloads(struct arena *arena, const struct package_settings *settings,
                            const struct candidate *candidate, struct finding *finding)
{
    const struct package_facts *facts = &candidate->facts;
    const uint64_t minimum = settings->min_weekly_downloads;
    if (minimum && facts->has_downloads == FACT_UNKNOWN && !package_is_well_known(facts) &&
        !has_full_stars(settings, candidate))
        ask_for_lack(arena, finding, "its downloads", &facts->gaps);
    else if (facts->has_downloads == FACT_KNOWN && facts->weekly_downloads < minimum)
        DENY(arena, finding, "package.unpopular",
             "it has %" PRIu64 " downloads a week, and the minimum is %" PRIu64, facts->weekly_downloads,
             minimum);
}

static void check_package(struct arena *arena, const struct package_settings *settings,
                          const struct candidate *candidate, struct finding *finding)
{
    const struct package_facts *facts = &candidate->facts;
    if (package_is_listed(&settings->deny, &candidate->package))
        DENY(arena, finding, "package.denied", "it is on the user's deny list");
    if (facts->seized)
        DENY(arena, finding, "package.malware", "the registry has seized it as malware");
    if (facts->exists == FACT_NONE)
        DENY(arena, finding, "package.missing", "the registry has no package of this name");
    if (facts->exists != FACT_KNOWN) {
        ask_for_lack(arena, finding, "whether it exists", &facts->gaps);
        return;
    }
    check_age(arena, settings, candidate, finding);
    check_stars(arena, settings, candidate, finding);
    check_downloads(arena, settings, candidate, finding);
}

static bool is_fresh(const struct release *release, time_t now)
{
    return release->published && release->published > now - RELEASE_MIN_AGE;
}

static void check_malware(struct arena *arena, const struct release *release,
                          const struct release_facts *facts, struct finding *finding)
{
    VEC_EACH (advisory, &facts->advisories)
        if (advisory->malware)
            DENY(arena, finding, "package.malware", "version %s is known malware (%.60s)", release->version,
                 advisory->id);
}

static void check_release(struct arena *arena, const struct release *release,
                          const struct release_facts *facts, time_t now, struct finding *finding)
{
    VEC_EACH (advisory, &facts->advisories)
        if (advisory->serious)
            DENY(arena, finding, "package.version", "version %s has a serious advisory (%.60s)",
                 release->version, advisory->id);
    if (release->yanked)
        DENY(arena, finding, "package.version", "version %s was yanked", release->version);
    if (is_fresh(release, now))
        DENY(arena, finding, "package.version", "version %s is under two days old", release->version);
    if (!release->published)
        ask_for_lack(arena, finding, "when this version was published", &facts->gaps);
    if (facts->has_advisories == FACT_UNKNOWN)
        ask_for_lack(arena, finding, "this version's advisories", &facts->gaps);
}

static void explain_no_release(struct arena *arena, const struct candidate *candidate,
                               struct finding *finding)
{
    const char *range = candidate->package.range;
    if (!candidate->range_read)
        ASK(arena, finding, "cannot tell which version `%.100s` means; name a released version", range);
    else if (!candidate->facts.releases.count || !range)
        ask_for_lack(arena, finding, "which version would be installed", &candidate->facts.gaps);
    else
        DENY(arena, finding, "package.missing", "no version matches `%.100s`", range);
}

struct finding policy_screen(struct arena *arena, const struct package_settings *settings,
                             const struct candidate *candidate)
{
    struct finding finding = approval("no fact speaks against it");
    if (candidate->release)
        check_malware(arena, candidate->release, &candidate->release_facts, &finding);
    check_package(arena, settings, candidate, &finding);
    if (candidate->release)
        check_release(arena, candidate->release, &candidate->release_facts, candidate->now, &finding);
    else
        explain_no_release(arena, candidate, &finding);
    return finding;
}

struct finding policy_screen_name(struct arena *arena, const struct package_settings *settings,
                                  const struct candidate *candidate)
{
    struct finding finding = approval("no fact speaks against its name");
    check_package(arena, settings, candidate, &finding);
    return finding;
}

bool policy_excludes_release(const struct release *release, time_t now)
{
    return release->yanked || is_fresh(release, now);
}

bool policy_release_is_safe(struct arena *arena, const struct release *release,
                            const struct release_facts *facts, time_t now)
{
    struct finding finding = approval(NULL);
    check_malware(arena, release, facts, &finding);
    check_release(arena, release, facts, now, &finding);
    return finding.decision == DECISION_ALLOW;
}

struct finding policy_without_reviewer(struct arena *arena, const struct package_settings *settings,
                                       const struct candidate *candidate)
{
    struct finding finding = approval("its stars, age and use establish it, and no fact speaks against it");
    VEC_EACH (warning, &candidate->warnings)
        if (warning->needs_judgement)
            ASK(arena, &finding, "%s, and no reviewer is set up", warning->text);
    if (candidate->facts.has_stars == FACT_UNKNOWN && !package_is_well_known(&candidate->facts))
        ask_for_lack(arena, &finding, "its stars", &candidate->facts.gaps);
    if (!policy_age_in_years(candidate) && !is_evidently_old(settings, candidate))
        ASK(arena, &finding, "it is not known to be a year old, and no reviewer is set up");
    return finding;
}

struct finding policy_with_reviewer(struct arena *arena, const struct opinion *opinion)
{
    struct finding finding = approval("the reviewer approved it");
    const char *reason = opinion->reason ? opinion->reason : "it gave no reason";
    if (opinion->kind == OPINION_REJECT)
        DENY(arena, &finding, "package.rejected", "the reviewer rejected it: %s", reason);
    else if (opinion->kind != OPINION_APPROVE)
        ASK(arena, &finding, "the review has no clear answer: %s", reason);
    else if (opinion->use) /* Its approval may be meant for that one, of which it saw no facts. */
        ASK(arena, &finding, "the reviewer would use %s instead", opinion->use);
    return finding;
}
