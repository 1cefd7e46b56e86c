#include "vet/assess.h"

#include "base/text.h"
#include "vet/evidence.h"
#include "vet/versions/range.h"

#include <stdio.h>

/* For each range in which a safe version is sought. */
enum { LOOKUPS_MAX = 4 };

static void report_progress(struct arena *arena, const struct package *package, const char *step)
{
    fprintf(stderr, "%s: %s\n", package_label(arena, package), step);
}

/* Go's proxy lists only tags, and serves any commit under a version made up for it. */
static struct release *unlisted_release(struct arena *arena, const struct package *package)
{
    struct package_version version;
    if (package->ecosystem != ECOSYSTEM_GO || !package->range ||
        !version_parse(arena, ECOSYSTEM_GO, package->range, &version) || !version.prerelease)
        return NULL;
    struct release *release = ARENA_NEW(arena, struct release);
    release->version = package->range;
    return release;
}

static void gather(struct arena *arena, const struct config *config, struct candidate *candidate)
{
    const struct package *package = &candidate->package;
    struct range range;
    facts_of_package(arena, config, package, &candidate->facts);
    if (candidate->facts.exists != FACT_KNOWN)
        return;
    candidate->range_read = range_parse(arena, package->ecosystem, package->range, &range);
    if (candidate->range_read) {
        const struct release_list releases = range_select(arena, &range, &candidate->facts);
        candidate->release = releases.count ? releases.items[0] : unlisted_release(arena, package);
    }
    if (candidate->release)
        facts_of_release(arena, config, &candidate->facts, candidate->release, &candidate->release_facts);
}

static const char *safe_version_in(struct arena *arena, const struct config *config,
                                   const struct candidate *candidate, const struct range *range,
                                   struct strings *tried)
{
    const struct release_list releases = range_select(arena, range, &candidate->facts);
    const size_t limit = tried->count + LOOKUPS_MAX;
    for (size_t i = 0; i < releases.count && tried->count < limit; i++) {
        struct release *release = releases.items[i];
        struct release_facts facts = {0};
        if (release == candidate->release || policy_excludes_release(release, candidate->now) ||
            strings_contain(tried, release->version))
            continue;
        strings_add(arena, tried, release->version);
        facts_of_release(arena, config, &candidate->facts, release, &facts);
        if (policy_release_is_safe(arena, release, &facts, candidate->now))
            return release->version;
    }
    return NULL;
}

/* Looks in the range that was asked for, then in the refused version's major series, then anywhere. */
static const char *find_safe_version(struct arena *arena, const struct config *config,
                                     const struct candidate *candidate)
{
    const enum ecosystem ecosystem = candidate->package.ecosystem;
    struct range ranges[3] = {0};
    struct strings tried = {0};
    const char *found = NULL;
    if (!range_parse(arena, ecosystem, candidate->package.range, &ranges[0]) ||
        !range_parse(arena, ecosystem, NULL, &ranges[2]))
        return NULL;
    if (candidate->release)
        ranges[1] = range_of_series(arena, ecosystem, candidate->release->version);
    report_progress(arena, &candidate->package, "looking for a safe version");
    for (size_t i = 0; !found && i < COUNT_OF(ranges); i++)
        found = safe_version_in(arena, config, candidate, &ranges[i], &tried);
    return found ? arena_printf(arena, "%s@%s", candidate->package.name, found) : NULL;
}

static bool names_what_was_reviewed(struct arena *arena, const struct candidate *candidate, const char *use)
{
    const char *label = arena_printf(arena, "%s:%s", ecosystem_names[candidate->package.ecosystem], use);
    struct package named;
    struct error error;
    return package_parse(arena, label, &named, &error) && equals(named.name, candidate->package.name) &&
           (!named.range || equals(named.range, candidate->release->version));
}

static void consult(struct arena *arena, const struct config *config, const char *project,
                    struct assessment *assessment)
{
    const struct candidate *candidate = &assessment->candidate;
    cJSON *evidence = json_object(arena);
    evidence_add(arena, evidence, candidate);
    json_add_string(evidence, "project", project);
    report_progress(arena, &candidate->package, "waiting for the reviewer");
    struct opinion opinion = reviewer_ask(arena, config, evidence);
    if (opinion.use && names_what_was_reviewed(arena, candidate, opinion.use))
        opinion.use = NULL;
    assessment->finding = policy_with_reviewer(arena, &opinion);
    assessment->use = opinion.use;
}

/* Whether no version would do: none is in the range, or the package is malware through and through. */
static bool refuses_every_version(const struct assessment *assessment)
{
    const char *code = assessment->finding.code;
    return equals(code, "package.missing") || (equals(code, "package.malware") && !assessment->use);
}

struct assessment assess(struct arena *arena, const struct config *config, const struct package *package,
                         enum assessment_scope scope, const char *project)
{
    const struct package_settings *settings = &config->packages;
    struct assessment assessment = {.candidate = {.package = *package, .now = time(NULL)}};
    struct candidate *candidate = &assessment.candidate;
    if (!package_is_listed(&settings->deny, package)) {
        report_progress(arena, package, scope == ASSESS_NAME ? "judging the name" : "fetching the facts");
        gather(arena, config, candidate);
    }
    if (candidate->facts.exists == FACT_KNOWN)
        candidate->warnings =
            warnings_find(arena, &candidate->facts, scope == ASSESS_NAME ? NULL : candidate->release,
                          policy_age_in_years(candidate));
    const struct finding of_name = policy_screen_name(arena, settings, candidate);
    assessment.finding = policy_screen(arena, settings, candidate);
    if (assessment.finding.decision == DECISION_DENY && of_name.decision != DECISION_DENY)
        assessment.use = find_safe_version(arena, config, candidate);
    if (scope == ASSESS_NAME && of_name.decision == DECISION_ALLOW && !refuses_every_version(&assessment)) {
        assessment.use = NULL;
        assessment.finding =
            reviewer_is_configured(config) ? of_name : policy_without_reviewer(arena, settings, candidate);
        return assessment;
    }
    if (assessment.finding.decision != DECISION_ALLOW || !candidate->release)
        return assessment;
    if (reviewer_is_configured(config))
        consult(arena, config, project, &assessment);
    else
        assessment.finding = policy_without_reviewer(arena, settings, candidate);
    return assessment;
}
