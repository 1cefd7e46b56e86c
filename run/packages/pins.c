#include "run/packages/pins.h"

#include "run/packages/approved.h"
#include "run/packages/parallel.h"
#include "validators/packages/locks.h"
#include "vet/versions/range.h"

static const struct package_ref *declaration_of(const struct run *run, const struct package *package)
{
    VEC_EACH (ref, &run->verdict.package_refs)
        if (ref->declared && package_equals(&ref->package, package))
            return ref;
    return NULL;
}

static struct strings locked(struct arena *arena, const struct run *run, const struct package_ref *ref)
{
    const struct check_context context = gate_context(arena, &run->session->gate);
    return locks_held(&context, ref);
}

static struct package exactly(struct arena *arena, struct package package, const char *version)
{
    static const char *const signs[ECOSYSTEM_COUNT] = {[ECOSYSTEM_PYPI] = "==", [ECOSYSTEM_CARGO] = "="};
    const char *sign = signs[package.ecosystem];
    package.range = arena_printf(arena, "%s%s", sign ? sign : "", version);
    return package;
}

struct reviews pins_review(struct arena *arena, const struct run *run)
{
    struct packages subjects = {0}, asked = {0};
    VEC_EACH (package, &run->verdict.packages) {
        const struct package_ref *ref = declaration_of(run, package);
        const struct strings held = ref && !ref->renews_lock ? locked(arena, run, ref) : (struct strings){0};
        const struct strings versions = range_filter(arena, package, &held);
        VEC_EACH (version, &versions)
            VEC_PUSH(arena, &subjects, exactly(arena, *package, *version));
        if (!versions.count)
            VEC_PUSH(arena, &subjects, *package);
        while (asked.count < subjects.count)
            VEC_PUSH(arena, &asked, *package);
    }
    const struct reviews reviews = review_in_parallel(arena, run->session, &subjects, run->err);
    for (size_t i = 0; i < asked.count; i++)
        reviews.items[i].package = asked.items[i];
    return reviews;
}

/* The declaration, if only the command's end shows whether the reviewed version was installed. */
static const struct package_ref *unsettled(const struct run *run, const struct review *review)
{
    const struct package_ref *ref = review->by_user ? NULL : declaration_of(run, &review->package);
    return ref && (ref->package_manager || ref->constrained) ? ref : NULL;
}

void pins_begin(struct arena *arena, struct run *run)
{
    VEC_EACH (review, &run->reviews)
        if (!unsettled(run, review))
            approved_remember(arena, run, review);
}

static bool was_reviewed(const struct reviews *reviews, const struct package *package, const char *version)
{
    VEC_EACH (review, reviews)
        if (equals(review->package.name, package->name) && review->version &&
            equals(review->version, version))
            return true;
    return false;
}

/* What the tool took in place of the reviewed version. Beside that one, others are transitive. */
static struct packages strays(struct arena *arena, const struct run *run, const struct package *package,
                              const struct strings *held)
{
    const struct strings admitted = range_filter(arena, package, held);
    struct packages taken = {0};
    VEC_EACH (version, admitted.count ? &admitted : held) {
        if (was_reviewed(&run->reviews, package, *version))
            return (struct packages){0};
        VEC_PUSH(arena, &taken, exactly(arena, *package, *version));
    }
    return taken;
}

/* Gives the review that counts, or NULL after saying which version did not pass. */
static const struct review *review_late(struct arena *arena, struct run *run, const struct review *first,
                                        const struct packages *taken)
{
    const struct reviews reviews = review_in_parallel(arena, run->session, taken, run->err);
    const struct review *failed = NULL;
    VEC_EACH (review, &reviews) {
        VEC_PUSH(arena, &run->late_reviews, *review);
        if (review->finding.decision != DECISION_ALLOW)
            failed = review;
    }
    if (!failed)
        return reviews.items;
    strings_add(
        arena, &run->notes,
        arena_printf(arena,
                     "it took another version than the reviewed %s, and that one is not approved (%s); "
                     "`safesh undo %s` takes it back",
                     first->version, failed->finding.reason, run->id));
    return NULL;
}

static void settle(struct arena *arena, struct run *run, const struct review *review,
                   const struct package_ref *ref)
{
    const struct strings held = locked(arena, run, ref);
    const struct packages taken = strays(arena, run, &review->package, &held);
    const struct review *effective = taken.count ? review_late(arena, run, review, &taken) : review;
    if (effective && (held.count || run->outcome.status == 0))
        approved_remember(arena, run, effective);
    else if (ref->constrained)
        strings_add(arena, &run->notes,
                    arena_printf(arena,
                                 "%s was held to the reviewed %s; if that version does not fit, write "
                                 "another in the manifest",
                                 package_label(arena, &review->package), review->version));
}

void pins_settle(struct arena *arena, struct run *run)
{
    const struct package_ref *last = NULL;
    VEC_EACH (review, &run->reviews) {
        const struct package_ref *ref = unsettled(run, review);
        if (ref && ref != last && review->finding.decision == DECISION_ALLOW)
            settle(arena, run, review, ref);
        last = ref;
    }
}
