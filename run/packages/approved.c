#include "run/packages/approved.h"

#include "run/packages/malware.h"
#include "steps/advice.h"
#include "store/packages.h"
#include "validators/packages/spec.h"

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
            *version = review->pin;
            return true;
        }
    }
    if (!known->stored && !known->failed)
        known->stored = packages_load(known->arena, known->session->view.state, known->error);
    known->failed = !known->stored;
    const bool strict = known->session->config.profile == PROFILE_STRICT;
    for (struct package holder = *package; holder.name; holder.name = spec_parent(known->arena, &holder))
        if (packages_approver(known->stored, package_label(known->arena, &holder)) >=
            (strict ? APPROVER_USER : APPROVER_REVIEW))
            return true;
    return false;
}

bool approved_judge(struct arena *arena, const struct session *session, const struct approved *approved,
                    const struct request *request, struct verdict *verdict, struct error *error)
{
    struct approved_lookup known = {arena, session, &approved->reviews, .error = error};
    struct gate gate = session->gate;
    gate.facts.approved_programs = approved->programs;
    gate.facts.package_approved = is_approved;
    gate.facts.package_context = &known;
    gate.discovered = approved->reviews.discovered;
    return advice_judge(arena, &gate, request, verdict, error) && !known.failed;
}

/* `name` is the lock file's, which for a Go package is that of its module. */
static void remember(struct arena *arena, struct run *run, const struct review *review, const char *name)
{
    const struct approved_package package = {
        package_label(arena, &(struct package){review->package.ecosystem, name, NULL}), review->version,
        review->by_user ? APPROVER_USER : APPROVER_REVIEW};
    struct error error;
    if (!packages_add(run->session->view.state, &package, run->id, &error))
        strings_add(arena, &run->notes,
                    arena_printf(arena, "%s will be reviewed again: %s", package.label, error.text));
}

/* The user's yes is for any version. A command that upgrades is not held to its resolver's choice, so it can
 * take a release that came out during the review. */
static void remember_if_installed(struct arena *arena, struct run *run, const struct review *review,
                                  const struct lock *lock)
{
    const struct resolver *resolver = run->verdict.package_refs.install.resolver;
    const struct lock held = lock_find(lock, review->package.name);
    bool is_locked = false;
    VEC_EACH (entry, &held)
        is_locked |= review->by_user || equals(entry->version, review->version);
    if (run->outcome.status == 0 ? is_locked || !held.count : is_locked && resolver && resolver->builds)
        remember(arena, run, review, is_locked ? held.items->name : review->package.name);
    else if (run->outcome.status == 0)
        strings_add(arena, &run->notes,
                    arena_printf(arena,
                                 "the lock file has %s %s, not the reviewed %s; the next install reviews it, "
                                 "and `safesh undo %s` takes it back",
                                 package_label(arena, &review->package), held.items->version, review->version,
                                 run->id));
}

void approved_settle(struct arena *arena, struct run *run)
{
    const struct reviews *reviews = &run->reviews;
    const struct install_command *install = &run->verdict.package_refs.install;
    if ((!reviews->count && !reviews->checked && !reviews->unchecked) ||
        locks_has_word(arena, &install->words, "--dry-run"))
        return;
    const struct check_context context = gate_context(arena, &run->session->gate);
    const struct lock_format *format = NULL;
    const bool writes_lock = !install->resolver || !install->resolver->empty;
    const char *text = writes_lock ? locks_text(&context, install->manager, install->project, &format) : NULL;
    struct lock lock;
    (void)!locks_parse(&context, format, text, &lock);
    VEC_EACH (review, reviews)
        if (review->finding.decision == DECISION_ALLOW && !review->not_needed)
            remember_if_installed(arena, run, review, &lock);
    struct verdict now;
    struct error ignored;
    if ((reviews->checked || reviews->unchecked) &&
        (run->outcome.status == 0 || (install->resolver && install->resolver->builds)) &&
        gate_judge(arena, &run->session->gate, run->request, &now, &ignored))
        malware_record(arena, run, &now, &lock);
}
