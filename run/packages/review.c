#include "run/packages/review.h"

#include "run/output/messages.h"
#include "run/packages/approved.h"
#include "run/packages/baseline.h"
#include "run/packages/imports.h"
#include "run/packages/malware.h"
#include "run/packages/parallel.h"
#include "run/packages/resolver.h"
#include "vet/versions/range.h"

#include <string.h>

enum { REVIEW_MAX_PACKAGES = 100, REFUSALS_TOLD = 3, MAX_SOURCE_PACKAGES = 20, OUTPUT_TOLD_BYTES = 3000 };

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

static bool is_for_build(const struct verdict *verdict, const struct package *package)
{
    VEC_EACH (ref, &verdict->package_refs)
        if (ref->for_build && package_equals(&ref->package, package))
            return true;
    return false;
}

/* False if any of `reviews` refuses. That then becomes the verdict. */
static bool all_allow(struct arena *arena, struct run *run, struct reviews reviews)
{
    const struct review *cause = strictest(&reviews);
    if (!cause || cause->finding.decision == DECISION_ALLOW)
        return true;
    reviews.discovered = run->reviews.discovered;
    run->reviews = reviews;
    struct verdict *verdict = &run->verdict;
    verdict->finding = cause->finding;
    verdict->finding.reason = explain(arena, &run->reviews, cause->finding.decision);
    struct package use;
    if (!read_use(arena, cause, &use))
        return false;
    verdict->next = verdict->next_lines =
        gate_steps_with_package(arena, run->request, verdict, &cause->package, &use);
    if (!verdict->next.count && is_declared(verdict, &cause->package))
        verdict->finding.reason =
            arena_printf(arena, "%s; a manifest names it, so write exactly %s there and send this again",
                         verdict->finding.reason, cause->use);
    return false;
}

static bool leave_to_user(struct run *run, const char *reason)
{
    run->verdict.finding = (struct finding){DECISION_ASK, "package.uncertain", reason};
    return false;
}

static bool needs_review(const struct run *run)
{
    return equals(run->verdict.finding.code, "package.unreviewed") && run->verdict.packages.count;
}

static struct package exactly(struct arena *arena, struct package package, const char *version)
{
    static const char *const signs[ECOSYSTEM_COUNT] = {[ECOSYSTEM_PYPI] = "==", [ECOSYSTEM_CARGO] = "="};
    const char *sign = signs[package.ecosystem];
    package.range = arena_printf(arena, "%s%s", sign ? sign : "", version);
    return package;
}

/* The versions in `lock` that stand for the package, and not for some other package's dependency. A resolver
 * may read a range more widely than safesh does, so what it chose counts even if it seems to be out of range.
 */
static struct strings versions_in(struct arena *arena, const struct lock *lock, const struct package *package,
                                  bool resolved)
{
    const struct lock held = lock_find(lock, package->name);
    struct strings all = {0}, direct = {0};
    VEC_EACH (entry, &held) {
        if (!strings_contain(&all, entry->version))
            strings_add(arena, &all, entry->version);
        if (entry->direct && !strings_contain(&direct, entry->version))
            strings_add(arena, &direct, entry->version);
    }
    struct strings admitted = range_filter(arena, package, &direct);
    if (!admitted.count)
        admitted = range_filter(arena, package, &all);
    return admitted.count || !resolved ? admitted : all;
}

/* What the gate is to write into the command for a package that passed, or NULL. */
static const char *pin_of(const struct run *run, const struct resolution *resolution,
                          const struct review *review)
{
    const struct resolver *resolver = run->verdict.package_refs.install.resolver;
    if (!resolver || !resolver->writes)
        return review->version;
    VEC_EACH (written, &resolution->written)
        if (equals(written->name, review->package.name))
            return written->range;
    return NULL;
}

/* Reviews each of the verdict's packages at the versions that were chosen or are locked, or else at the
 * newest in its range. Each review names the package as the verdict does. */
static bool review_versions(struct arena *arena, struct run *run, const struct resolution *resolution)
{
    const bool resolved = resolution->status == RESOLUTION_DONE;
    struct packages subjects = {0}, asked = {0};
    struct reviews *all = &run->reviews;
    all->count = 0;
    VEC_EACH (package, &run->verdict.packages) {
        const bool declared = is_declared(&run->verdict, package);
        const struct strings versions = resolved || declared
                                            ? versions_in(arena, &resolution->chosen, package, resolved)
                                            : (struct strings){0};
        VEC_EACH (version, &versions)
            VEC_PUSH(arena, &subjects, exactly(arena, *package, *version));
        if (!versions.count && resolution->only_changes && !is_for_build(&run->verdict, package) &&
            (!declared || !run->verdict.package_refs.install.manager))
            VEC_PUSH(arena, all,
                     (struct review){*package,
                                     {DECISION_ALLOW, "package.approved", "the installer does not need it"},
                                     .not_needed = true});
        else if (!versions.count && resolved && !declared)
            return leave_to_user(
                run, arena_printf(arena, "the installer did not say which version of %s it would take",
                                  package_label(arena, package)));
        else if (!versions.count)
            VEC_PUSH(arena, &subjects, *package);
        while (asked.count < subjects.count)
            VEC_PUSH(arena, &asked, *package);
    }
    const struct reviews reviews = review_in_parallel(arena, run->session, &subjects, false, run->err);
    for (size_t i = 0; i < asked.count; i++) {
        reviews.items[i].package = asked.items[i];
        reviews.items[i].pin = pin_of(run, resolution, &reviews.items[i]);
        VEC_PUSH(arena, all, reviews.items[i]);
    }
    return all_allow(arena, run, *all);
}

static bool note_unchecked(struct arena *arena, struct run *run, const char *cause)
{
    if (!run->reviews.unchecked)
        strings_add(arena, &run->notes,
                    arena_printf(arena, "its packages were not checked for malware: %s", cause));
    run->reviews.unchecked = cause;
    return true;
}

/* Without the check, only what is recognised or approved goes on. */
static bool go_on_unchecked(struct arena *arena, struct run *run, const char *cause)
{
    if (run->verdict.finding.decision != DECISION_ALLOW)
        return needs_review(run) &&
               leave_to_user(
                   run, arena_printf(arena, "its dependencies could not be checked for malware: %s", cause));
    return note_unchecked(arena, run, cause);
}

static bool check_malware(struct arena *arena, struct run *run, const struct lock *chosen,
                          const struct reviews *reviewed)
{
    const struct finding finding = malware_check(arena, run, chosen, reviewed);
    if (finding.decision == DECISION_ALLOW)
        return !finding.reason || note_unchecked(arena, run, finding.reason);
    if (equals(finding.code, "package.uncertain"))
        return go_on_unchecked(arena, run, finding.reason);
    run->verdict.finding = finding;
    return false;
}

/* Building runs its code, so it first gets what it would get once it was chosen. `build` starts with it. */
static bool admit_source(struct arena *arena, struct run *run, const struct lock *build)
{
    VEC_EACH (package, &run->verdict.packages) {
        if (!needs_review(run) || !equals(package->name, build->items->name))
            continue;
        struct package subject = exactly(arena, *package, build->items->version);
        const struct reviews reviews = review_in_parallel(
            arena, run->session, &(struct packages){&subject, .count = 1}, false, run->err);
        reviews.items->package = *package;
        if (!all_allow(arena, run, reviews))
            return false;
    }
    return check_malware(arena, run, build, &(struct reviews){0});
}

/* The resolver may run the project's own build backend, so what that newly needs gets its whole review first.
 */
static bool admit_build_requirements(struct arena *arena, struct run *run)
{
    struct packages subjects = {0};
    VEC_EACH (package, &run->verdict.packages)
        if (is_for_build(&run->verdict, package))
            VEC_PUSH(arena, &subjects, *package);
    const struct reviews reviews = review_in_parallel(arena, run->session, &subjects, false, run->err);
    return all_allow(arena, run, reviews) &&
           check_malware(arena, run, &(struct lock){.arena = arena}, &reviews);
}

static bool admit_names(struct arena *arena, struct run *run)
{
    return all_allow(arena, run,
                     review_in_parallel(arena, run->session, &run->verdict.packages, true, run->err)) &&
           admit_build_requirements(arena, run);
}

static bool give_up(struct run *run)
{
    run->outcome.signalled = true;
    run->verdict.finding = (struct finding){DECISION_DENY, "package.uncertain",
                                            "it was interrupted before it installed anything"};
    return false;
}

/* False if it is interrupted, or a source package is refused. */
static bool resolve(struct arena *arena, struct run *run, struct resolution *resolution)
{
    struct strings sources = {0};
    for (;;) {
        *resolution = resolver_run(arena, run, &sources);
        if (resolution->interrupted)
            return give_up(run);
        if (resolution->status != RESOLUTION_NEEDS_BUILD)
            return true;
        const struct lock *build = &resolution->chosen;
        if (!build->count || sources.count == MAX_SOURCE_PACKAGES ||
            strings_contain(&sources, resolution->source)) {
            *resolution = (struct resolution){
                .output = "",
                .failure = "it has to build too many source packages, or one that does not say what it is"};
            return true;
        }
        if (!admit_source(arena, run, build))
            return false;
        strings_add(arena, &sources, resolution->source);
    }
}

static bool read_lock(struct arena *arena, const struct run *run, struct lock *lock)
{
    const struct install_command *install = &run->verdict.package_refs.install;
    const struct check_context context = gate_context(arena, &run->session->gate);
    const struct lock_format *format = NULL;
    const char *text = locks_text(&context, install->manager, install->project, &format);
    return locks_parse(&context, format, text, lock);
}

/* The modules take the place of the imported paths. The gate treats both as declared. */
static bool judge_discovered(struct arena *arena, struct run *run, const struct lock *chosen)
{
    struct lock before;
    struct error error;
    (void)!read_lock(arena, run, &before);
    const bool had_any = run->reviews.discovered.count;
    run->reviews.discovered = imports_resolved(arena, &before, chosen);
    if ((had_any || run->reviews.discovered.count) &&
        !approved_judge(arena, run->session, &(struct approved){.reviews = run->reviews}, run->request,
                        &run->verdict, &error))
        return leave_to_user(run, arena_string(arena, error.text));
    return needs_review(run) || run->verdict.finding.decision == DECISION_ALLOW;
}

bool review_imports(struct arena *arena, struct run *run)
{
    const struct resolver *resolver = run->verdict.package_refs.install.resolver;
    struct lock before;
    struct error ignored;
    if (!resolver || !resolver->imports || run->session->config.profile == PROFILE_STRICT ||
        (!needs_review(run) && run->verdict.finding.decision != DECISION_ALLOW) ||
        !baseline_keep(run->session, &ignored) || !read_lock(arena, run, &before))
        return false;
    const struct resolution listing = resolver_imports(arena, run);
    if (listing.interrupted)
        return give_up(run);
    if (listing.status == RESOLUTION_DONE)
        run->reviews.discovered = imports_unprovided(arena, &before, listing.output);
    return run->reviews.discovered.count;
}

static bool explain_failure(struct arena *arena, struct run *run, const struct resolution *resolution)
{
    const struct install_command *install = &run->verdict.package_refs.install;
    const char *cause = arena_printf(arena, "%s could not say what it would install: %s",
                                     install->invocation.program, resolution->failure);
    if (!needs_review(run) && (run->approved || !install->resolver->imports))
        return go_on_unchecked(arena, run, cause);
    const char *output =
        message_shorten(arena, resolution->output, strlen(resolution->output), OUTPUT_TOLD_BYTES);
    const struct strings lines = strings_split(arena, output, "\n");
    VEC_EACH (line, &lines)
        message_say(run->err, *line);
    return leave_to_user(
        run,
        arena_printf(arena, "%s; nothing was installed, so fix what it reports and send this again", cause));
}

/* Malware outranks a question, which the user might answer with yes. */
static bool review_choice(struct arena *arena, struct run *run, const struct resolution *resolution)
{
    const bool passed = !needs_review(run) || review_versions(arena, run, resolution);
    return run->verdict.finding.decision != DECISION_DENY &&
           check_malware(arena, run, &resolution->chosen, &run->reviews) && passed;
}

/* What stands in for a resolver's choice: the lock file, unless the command writes that anew. */
static struct resolution as_locked(struct arena *arena, const struct run *run)
{
    struct resolution resolution = {.status = RESOLUTION_UNSUPPORTED, .chosen.arena = arena};
    if (!run->verdict.package_refs.install.renews)
        (void)!read_lock(arena, run, &resolution.chosen);
    return resolution;
}

static bool review_resolved(struct arena *arena, struct run *run)
{
    const struct resolver *resolver = run->verdict.package_refs.install.resolver;
    struct resolution resolution = {.status = RESOLUTION_UNSUPPORTED};
    if (!resolver->locked &&
        ((needs_review(run) && !admit_names(arena, run)) || !resolve(arena, run, &resolution)))
        return false;
    if (resolution.status == RESOLUTION_FAILED)
        return explain_failure(arena, run, &resolution);
    const bool resolved = resolution.status == RESOLUTION_DONE;
    if (!resolved)
        resolution = as_locked(arena, run);
    if ((resolver->imports && !run->approved && !judge_discovered(arena, run, &resolution.chosen)) ||
        !review_choice(arena, run, &resolution))
        return false;
    if (!resolved && !resolver->locked && !needs_review(run))
        note_unchecked(arena, run, "this version of the installer has no dry run");
    run->reviews.hold = resolved ? resolver->hold : NULL;
    run->reviews.seed = needs_review(run) ? resolution.seed : NULL;
    if (!run->reviews.unchecked)
        run->reviews.checked =
            memcpy(ARENA_NEW(arena, struct lock), &resolution.chosen, sizeof resolution.chosen);
    return true;
}

/* In the strict profile not even a resolver runs before the user has said yes. */
static bool review_unresolved(struct arena *arena, struct run *run)
{
    const struct resolution resolution = as_locked(arena, run);
    if (!(run->verdict.package_refs.install.resolver ? review_versions : review_choice)(arena, run,
                                                                                        &resolution))
        return false;
    return run->session->config.profile != PROFILE_STRICT ||
           leave_to_user(run,
                         arena_printf(arena, "in the strict profile the user decides; the review says: %s",
                                      explain(arena, &run->reviews, DECISION_ALLOW)));
}

bool review_request(struct arena *arena, struct run *run)
{
    const struct verdict *verdict = &run->verdict;
    const bool has_resolver = verdict->package_refs.install.resolver;
    struct error error;
    if (!needs_review(run) && (verdict->finding.decision != DECISION_ALLOW || !has_resolver))
        return false;
    if (needs_review(run) && verdict->packages.count > REVIEW_MAX_PACKAGES)
        return leave_to_user(
            run, arena_printf(arena, "%zu new packages are too many to review at once; add at most %d",
                              verdict->packages.count, REVIEW_MAX_PACKAGES));
    if (!has_resolver || (needs_review(run) && run->session->config.profile == PROFILE_STRICT))
        return review_unresolved(arena, run);
    /* The command itself reports a baseline that cannot be taken. */
    if (!baseline_keep(run->session, &error) || (!needs_review(run) && malware_is_settled(arena, run)))
        return false;
    return review_resolved(arena, run) && needs_review(run);
}
