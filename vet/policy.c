#include "vet/policy.h"

#include "base/clock.h"

#include <inttypes.h>

#define DENY(arena, finding, code, ...) finding_raise((arena), (finding), DECISION_DENY, (code), __VA_ARGS__)
#define ASK(arena, finding, ...) \
    finding_raise((arena), (finding), DECISION_ASK, "package.uncertain", __VA_ARGS__)

enum {
    /* Most hijacked releases are found and withdrawn within this time. */
    RELEASE_MIN_AGE = 2 * SECONDS_PER_DAY,
    UNREVIEWED_STARS_FACTOR = 10,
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

static void check_age(struct arena *arena, const struct package_settings *settings,
                      const struct candidate *candidate, struct finding *finding)
{
    const time_t created = candidate->facts.created;
    const uint64_t days =
        created < candidate->now ? (uint64_t)(candidate->now - created) / SECONDS_PER_DAY : 0;
    if (settings->min_age_days && !created)
        ask_for_lack(arena, finding, "its age", &candidate->facts.gaps);
    else if (days < settings->min_age_days)
        DENY(arena, finding, "package.young", "it is %" PRIu64 " days old, and the minimum is %" PRIu64, days,
             settings->min_age_days);
}

static void check_stars(struct arena *arena, uint64_t minimum, const struct package_facts *facts,
                        struct finding *finding)
{
    /* Good packages live on other hosts too, so having no stars is not having few. */
    const bool widely_used = facts->has_downloads == FACT_KNOWN && facts->weekly_downloads >= WIDELY_USED;
    if (!minimum)
        return;
    if (facts->has_stars == FACT_UNKNOWN)
        ask_for_lack(arena, finding, "its stars", &facts->gaps);
    else if (facts->has_stars == FACT_NONE && !widely_used)
        ASK(arena, finding, "it has no repository on GitHub, and nothing else shows that it is widely used");
    else if (facts->has_stars == FACT_KNOWN && facts->stars < minimum)
        DENY(arena, finding, "package.unpopular",
             "its repository has %" PRIu64 " stars, and the minimum is %" PRIu64, facts->stars, minimum);
}

static void check_downloads(struct arena *arena, uint64_t minimum, const struct package_facts *facts,
                            struct finding *finding)
{
    if (minimum && facts->has_downloads == FACT_UNKNOWN)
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
    check_stars(arena, settings->min_stars[candidate->package.ecosystem], facts, finding);
    check_downloads(arena, settings->min_weekly_downloads, facts, finding);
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

bool policy_package_passes(struct arena *arena, const struct package_settings *settings,
                           const struct candidate *candidate)
{
    struct finding finding = approval(NULL);
    check_package(arena, settings, candidate, &finding);
    return finding.decision != DECISION_DENY;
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
    const uint64_t minimum = settings->min_stars[candidate->package.ecosystem];
    const uint64_t stars = candidate->facts.has_stars == FACT_KNOWN ? candidate->facts.stars : 0;
    struct finding finding = approval("it has ten times the minimum stars, and no fact speaks against it");
    VEC_EACH (warning, &candidate->warnings)
        if (warning->needs_judgement)
            ASK(arena, &finding, "%s, and no reviewer is set up", warning->text);
    if (candidate->facts.has_stars == FACT_UNKNOWN)
        ask_for_lack(arena, &finding, "its stars", &candidate->facts.gaps);
    if (stars / UNREVIEWED_STARS_FACTOR < minimum)
        ASK(arena, &finding,
            "it has %" PRIu64
            " stars, and with no reviewer set up it needs ten times the minimum of %" PRIu64,
            stars, minimum);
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
