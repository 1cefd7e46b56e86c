#include "run/packages/review.h"

#include "run/packages/pins.h"

#include <string.h>

enum { REVIEW_MAX_PACKAGES = 100, REFUSALS_TOLD = 3 };

static const struct review *strictest(const struct reviews *reviews)
{
    const struct review *found = reviews->items;
    VEC_EACH (review, reviews)
        if (review->finding.decision < found->finding.decision)
            found = review;
    return found;
}

/* A stranger may have chosen these words, so they count only as a valid name and version. */
static bool read_use(struct arena *arena, const struct review *review, struct package *use)
{
    const char *ecosystem = ecosystem_names[review->package.ecosystem];
    struct error unused;
    return review->use &&
           package_parse(arena, arena_printf(arena, "%s:%s", ecosystem, review->use), use, &unused) &&
           (!use->range || package_is_version(use->range));
}

static const char *explain(struct arena *arena, const struct reviews *reviews, enum decision decision)
{
    struct text reason = {.arena = arena};
    size_t count = 0;
    VEC_EACH (review, reviews) {
        if (review->finding.decision != decision || ++count > REFUSALS_TOLD)
            continue;
        text_printf(&reason, "%s%s", count > 1 ? "; " : "", review->finding.reason);
        struct package use;
        if (read_use(arena, review, &use) && !strstr(review->finding.reason, review->use))
            text_printf(&reason, " (use %s instead)", review->use);
    }
    if (count > REFUSALS_TOLD)
        text_printf(&reason, "; and %zu more", count - REFUSALS_TOLD);
    return text_string(&reason);
}

static bool is_declared(const struct verdict *verdict, const struct package *package)
{
    VEC_EACH (ref, &verdict->package_refs)
        if (ref->declared && package_equals(&ref->package, package))
            return true;
    return false;
}

static void refuse(struct arena *arena, struct run *run, const struct review *cause)
{
    struct verdict *verdict = &run->verdict;
    verdict->finding = cause->finding;
    verdict->finding.reason = explain(arena, &run->reviews, cause->finding.decision);
    struct package use;
    if (!read_use(arena, cause, &use))
        return;
    verdict->next = verdict->next_lines =
        gate_steps_with_package(arena, run->request, verdict, &cause->package, &use);
    if (!verdict->next.count && is_declared(verdict, &cause->package))
        verdict->finding.reason =
            arena_printf(arena, "%s; a manifest names it, so write exactly %s there and send this again",
                         verdict->finding.reason, cause->use);
}

static void leave_to_user(struct run *run, const char *reason)
{
    run->verdict.finding = (struct finding){DECISION_ASK, "package.uncertain", reason};
}

bool review_request(struct arena *arena, struct run *run)
{
    const struct packages *packages = &run->verdict.packages;
    if (!equals(run->verdict.finding.code, "package.unreviewed") || !packages->count)
        return false;
    if (packages->count > REVIEW_MAX_PACKAGES) {
        leave_to_user(run,
                      arena_printf(arena, "%zu new packages are too many to review at once; add at most %d",
                                   packages->count, REVIEW_MAX_PACKAGES));
        return false;
    }
    run->reviews = pins_review(arena, run);
    const struct review *cause = strictest(&run->reviews);
    if (cause->finding.decision != DECISION_ALLOW)
        refuse(arena, run, cause);
    else if (run->session->config.profile == PROFILE_STRICT)
        leave_to_user(run, arena_printf(arena, "in the strict profile the user decides; the review says: %s",
                                        explain(arena, &run->reviews, DECISION_ALLOW)));
    else
        return true;
    return false;
}
