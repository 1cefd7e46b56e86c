/* Applies a range to versions, with each package manager's rules and preferences. */
#include "vet/versions/range.h"

#include <stdlib.h>

static unsigned side_of(const struct bound *bound, const struct package_version *version)
{
    struct package_version cut = *version, edge = bound->version;
    if (bound->prefix && cut.numbers.count > bound->prefix)
        cut.numbers.count = bound->prefix;
    if (bound->prefix && edge.numbers.count > bound->prefix)
        edge.numbers.count = bound->prefix;
    const int order = bound->prefix ? version_compare_numbers(&cut, &edge) : version_compare(&cut, &edge);
    if (order == 0)
        return SIDE_AT;
    return order < 0 ? SIDE_BELOW : SIDE_ABOVE;
}

/* PEP 440: <2 does not admit 2rc1, and >2 does not admit 2.post1. */
static bool too_close(const struct bound *bound, const struct package_version *version)
{
    if (version_compare_numbers(version, &bound->version) != 0)
        return false;
    return (bound->sides == SIDE_BELOW && version->prerelease && !bound->version.prerelease) ||
           (bound->sides == SIDE_ABOVE && version->postrelease && !bound->version.postrelease);
}

static bool keeps(enum ecosystem ecosystem, const struct bounds *bounds,
                  const struct package_version *version)
{
    VEC_EACH (bound, bounds)
        if (!(bound->sides & side_of(bound, version)) ||
            (ecosystem == ECOSYSTEM_PYPI && too_close(bound, version)))
            return false;
    return true;
}

static bool invites_prerelease(enum ecosystem ecosystem, const struct bound *bound,
                               const struct package_version *version)
{
    if (ecosystem == ECOSYSTEM_MAVEN)
        return true;
    if (!bound->version.prerelease)
        return false;
    if (ecosystem == ECOSYSTEM_GO)
        return bound->sides == SIDE_AT;
    if (ecosystem == ECOSYSTEM_PYPI)
        return bound->sides != (SIDE_BELOW | SIDE_ABOVE);
    return ecosystem == ECOSYSTEM_RUBYGEMS || version_compare_numbers(version, &bound->version) == 0;
}

bool range_admits(const struct range *range, const struct package_version *version)
{
    VEC_EACH (bounds, &range->choices) {
        bool welcome = !version->prerelease;
        VEC_EACH (bound, bounds)
            welcome |= invites_prerelease(range->ecosystem, bound, version);
        if (welcome && keeps(range->ecosystem, bounds, version))
            return true;
    }
    return false;
}

/* Whether the package manager settles for this pre-release when it finds nothing else. */
static bool is_last_resort(const struct range *range, const struct package_version *version)
{
    if (range->ecosystem != ECOSYSTEM_PYPI && range->ecosystem != ECOSYSTEM_GO)
        return range->newest && range->ecosystem != ECOSYSTEM_NPM && range->ecosystem != ECOSYSTEM_RUBYGEMS;
    VEC_EACH (bounds, &range->choices)
        if (keeps(range->ecosystem, bounds, version))
            return true;
    return false;
}

/* Best first. */
enum rank { TAGGED_LATEST, ORDINARY, DEPRECATED, LAST_RESORT, YANKED, OUT_OF_RANGE };

struct ranked_release {
    struct release *release;
    struct package_version version;
    enum rank rank;
};

static enum rank rank_of(const struct range *range, const struct ranked_release *candidate)
{
    const struct release *release = candidate->release;
    const bool npm = range->ecosystem == ECOSYSTEM_NPM;
    const bool latest = (npm || (range->ecosystem == ECOSYSTEM_GO && range->newest)) &&
                        strings_contain(&release->tags, "latest");
    const bool admitted = range->tag ? strings_contain(&release->tags, range->tag)
                                     : (latest && range->newest) || range_admits(range, &candidate->version);
    if (!admitted && !is_last_resort(range, &candidate->version))
        return OUT_OF_RANGE;
    if (release->yanked)
        return YANKED;
    if (!admitted)
        return LAST_RESORT;
    if (npm && release->deprecated)
        return DEPRECATED;
    return latest ? TAGGED_LATEST : ORDINARY;
}

/* Go answers >=v1.2.0 with the nearest version, not the newest. */
static bool prefers_oldest(const struct range *range)
{
    return range->ecosystem == ECOSYSTEM_GO && range->choices.count && range->choices.items->count == 1 &&
           range->choices.items->items->sides & SIDE_ABOVE;
}

static int compare_candidates(const void *left_item, const void *right_item, void *oldest_first)
{
    const struct ranked_release *left = left_item, *right = right_item;
    if (left->rank != right->rank)
        return left->rank < right->rank ? -1 : 1;
    const int order = version_compare(&left->version, &right->version);
    return *(const bool *)oldest_first ? order : -order;
}

struct release_list range_select(struct arena *arena, const struct range *range,
                                 const struct package_facts *facts)
{
    ARENA_SCOPED(scratch);
    VEC(struct ranked_release) candidates = {0};
    VEC_EACH (release, &facts->releases) {
        struct ranked_release candidate = {.release = release};
        if (!version_parse(&scratch, range->ecosystem, release->version, &candidate.version))
            continue;
        candidate.rank = rank_of(range, &candidate);
        if (candidate.rank != OUT_OF_RANGE)
            VEC_PUSH(&scratch, &candidates, candidate);
    }
    bool oldest_first = prefers_oldest(range);
    if (candidates.count)
        qsort_r(candidates.items, candidates.count, sizeof *candidates.items, compare_candidates,
                &oldest_first);
    struct release_list list = {0};
    VEC_EACH (candidate, &candidates)
        VEC_PUSH(arena, &list, candidate->release);
    return list;
}
