#include "run/packages/approved.h"

#include "steps/advice.h"
#include "store/packages.h"

struct approved_lookup {
    struct arena *arena;
    const struct session *session;
    const struct reviews *reviews;
    const cJSON *stored;
    struct error *error;
    bool failed;
};

static bool is_approved(void *context, const struct package *package, const char **version)
{
    struct approved_lookup *known = context;
    VEC_EACH (review, known->reviews) {
        if (review->finding.decision == DECISION_ALLOW && package_equals(&review->package, package)) {
            *version = review->version;
            return true;
        }
    }
    if (!known->stored && !known->failed)
        known->stored = packages_load(known->arena, known->session->view.state, known->error);
    known->failed = !known->stored;
    const bool strict = known->session->config.profile == PROFILE_STRICT;
    return packages_approver(known->stored, package_label(known->arena, package)) >=
           (strict ? APPROVER_USER : APPROVER_REVIEW);
}

bool approved_judge(struct arena *arena, const struct session *session, const struct approved *approved,
                    const struct request *request, struct verdict *verdict, struct error *error)
{
    struct approved_lookup known = {arena, session, &approved->reviews, .error = error};
    struct gate gate = session->gate;
    gate.facts.approved_programs = approved->programs;
    gate.facts.package_approved = is_approved;
    gate.facts.package_context = &known;
    return advice_judge(arena, &gate, request, verdict, error) && !known.failed;
}

void approved_remember(struct arena *arena, struct run *run, const struct review *review)
{
    const struct approved_package package = {package_label(arena, &review->package), review->version,
                                             review->by_user ? APPROVER_USER : APPROVER_REVIEW};
    struct error error;
    if (review->finding.decision == DECISION_ALLOW &&
        !packages_add(run->session->view.state, &package, run->id, &error))
        strings_add(arena, &run->notes,
                    arena_printf(arena, "%s will be reviewed again: %s", package.label, error.text));
}
