/* vet/policy.h: from the facts about a package to a decision. No I/O. */
#ifndef SAFESH_VET_POLICY_H
#define SAFESH_VET_POLICY_H

#include "base/finding.h"
#include "vet/reviewer.h"
#include "vet/warnings.h"

/* A package under review, and all that is known of it. */
struct candidate {
    struct package package; /* As it was asked for. */
    time_t now;
    struct package_facts facts;
    bool range_read;
    struct release *release; /* The package manager's pick, or NULL. */
    struct release_facts release_facts;
    struct warnings warnings;
};

/* Allow means only that the facts leave the decision to one of the last two functions. */
struct finding policy_screen(struct arena *arena, const struct package_settings *settings,
                             const struct candidate *candidate);
/* The same for the package as a whole, whatever the version. */
struct finding policy_screen_name(struct arena *arena, const struct package_settings *settings,
                                  const struct candidate *candidate);
/* Whole years. 0 if it is unknown. */
uint64_t policy_age_in_years(const struct candidate *candidate);
/* Whether the list of releases already rules this one out. */
bool policy_excludes_release(const struct release *release, time_t now);
bool policy_release_is_safe(struct arena *arena, const struct release *release,
                            const struct release_facts *facts, time_t now);

struct finding policy_without_reviewer(struct arena *arena, const struct package_settings *settings,
                                       const struct candidate *candidate);
/* `opinion` has a `use` only if that names something other than what was reviewed. */
struct finding policy_with_reviewer(struct arena *arena, const struct opinion *opinion);

#endif
