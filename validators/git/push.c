/* Predicts which of the remote's refs a push would change, so that it is refused early and the user is asked
 * about the right thing. What this misses, the guard in exec/git/push.c refuses. */
#include "base/quote.h"
#include "config/grant.h"
#include "git/provenance.h"
#include "git/state.h"
#include "validators/git/checks.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

enum { NAMED_TARGETS = 5 };

struct push_target {
    const char *source, *ref;
};

struct push {
    struct check_context *context;
    struct arena *arena;
    struct git_state git;
    const char *folder, *remote;
    bool has_lease;
    VEC(struct push_target) targets;
};

struct refspec {
    const char *source, *destination; /* The destination is NULL if there is no colon. */
    bool forced;
};

static const char forced_reason[] = "a forced push can destroy others' commits: fetch, merge or rebase, and "
                                    "push again, or push to a new branch";
static const char delete_reason[] = "it can delete branches on the remote, which undo cannot bring back";
static const char tags_reason[] = "a pushed tag can start a release, and undo cannot take it back";

static const struct {
    const char *option;
    enum decision decision;
    const char *code, *reason;
} held_options[] = {
    {"--force", DECISION_DENY, "rule.push_forced", forced_reason},
    {"--mirror", DECISION_DENY, "rule.push_delete", delete_reason},
    {"--delete", DECISION_DENY, "rule.push_delete", delete_reason},
    {"--prune", DECISION_DENY, "rule.push_delete", delete_reason},
    {"--tags", DECISION_ASK, "rule.push_tags", tags_reason},
    {"--follow-tags", DECISION_ASK, "rule.push_tags", tags_reason},
};

static struct refspec parse_refspec(struct arena *arena, const char *text)
{
    bool forced = *text == '+';
    const char *source = text + forced, *colon = strrchr(source, ':');
    if (colon)
        source = arena_copy(arena, source, (size_t)(colon - source));
    return (struct refspec){equals(source, "@") ? "HEAD" : source, colon ? colon + 1 : NULL, forced};
}

/* Where a refspec, which may have a `*`, sends the local `ref`. NULL if it does not apply. */
static const char *map_ref(struct arena *arena, struct refspec spec, const char *ref)
{
    const char *to = spec.destination ? spec.destination : spec.source;
    const char *star = strchr(spec.source, '*'), *to_star = strchr(to, '*');
    if (!star || !to_star)
        return equals(spec.source, ref) ? to : NULL;
    size_t before = (size_t)(star - spec.source), fixed = strlen(spec.source) - 1;
    if (strlen(ref) < fixed || strncmp(ref, spec.source, before) != 0 || !ends_with(ref, star + 1))
        return NULL;
    return arena_printf(arena, "%.*s%.*s%s", (int)(to_star - to), to, (int)(strlen(ref) - fixed),
                        ref + before, to_star + 1);
}

static const char *tracked_commit(const struct push *push, const char *ref)
{
    return git_tracked_commit(push->arena, git_asker_of(push->context), push->context->view, push->folder,
                              push->remote, ref);
}

static bool is_protected(const struct push *push, const char *ref)
{
    VEC_EACH (pattern, &push->context->config->protected_branches)
        if (fnmatch(*pattern, ref + strlen(GIT_BRANCHES), 0) == 0 ||
            equals(ref, git_default_branch(&push->git, push->remote)))
            return true;
    return false;
}

static void judge_branch(struct push *push, const char *branch)
{
    const char *ref = arena_printf(push->arena, GIT_BRANCHES "%s", branch);
    if (is_protected(push, ref))
        check_deny(push->context, "rule.push_protected",
                   "this would push to %s, a protected branch. Push to a working branch instead: "
                   "git push -u origin HEAD:refs/heads/NAME",
                   quote_word(push->arena, branch));
    if (!push->has_lease)
        return;
    const char *replaced = tracked_commit(push, ref);
    if (!replaced ||
        !provenance_owns_branch(push->context->view, git_push_url(&push->git, push->remote), ref, replaced))
        check_ask(
            push->context, "rule.push_forced",
            "--force-with-lease: it replaces commits on the remote, on a branch that is not the agent's "
            "alone. Pushing to a new branch needs no approval");
}

static bool names_tag(const struct push *push, const char *name)
{
    VEC_EACH (ref, &push->git.refs)
        if (starts_with(ref->name, GIT_TAGS) && git_abbreviates(name, ref->name))
            return true;
    return false;
}

/* The remote completes a short name from the refs that it has, so each reading counts. */
static void judge_destination(struct push *push, const char *source, const char *name)
{
    VEC_PUSH(push->arena, &push->targets, (struct push_target){source, name});
    const char *rest = starts_with(name, "refs/") ? name + strlen("refs/") : name;
    if (starts_with(rest, "heads/"))
        judge_branch(push, rest + strlen("heads/"));
    else if (starts_with(rest, "tags/") || names_tag(push, name))
        check_ask(push->context, "rule.push_tags", "%s", tags_reason);
    else if (rest != name || equals(name, "HEAD"))
        check_ask(push->context, "rule.push_unknown", "%s is not a branch, so its effect is unknown",
                  quote_word(push->arena, name));
    if (rest == name)
        judge_branch(push, name);
}

static void judge_pattern(struct push *push, struct refspec spec)
{
    VEC_EACH (ref, &push->git.refs) {
        const char *destination = map_ref(push->arena, spec, ref->name);
        if (destination)
            judge_destination(push, ref->name, destination);
    }
}

static void judge_all_branches(struct push *push)
{
    judge_pattern(push, (struct refspec){.source = GIT_BRANCHES "*"});
}

static void judge_current_branch(struct push *push)
{
    if (push->git.branch)
        judge_destination(push, "HEAD", arena_printf(push->arena, GIT_BRANCHES "%s", push->git.branch));
    else
        check_deny(push->context, "rule.push_unknown",
                   "HEAD is not on a branch with commits, so name the target: "
                   "git push origin HEAD:refs/heads/NAME");
}

static void judge_same_name(struct push *push, const char *source)
{
    if (equals(source, "HEAD")) {
        judge_current_branch(push);
        return;
    }
    const size_t before = push->targets.count;
    VEC_EACH (ref, &push->git.refs)
        if (git_abbreviates(source, ref->name))
            judge_destination(push, ref->name, ref->target);
    if (push->targets.count == before)
        judge_destination(push, source, source);
}

static void judge_refspec(struct push *push, struct refspec spec)
{
    if (spec.forced)
        check_deny(push->context, "rule.push_forced", "%s", forced_reason);
    if (*spec.source == '^')
        return; /* It only leaves refs out. */
    if (strchr(spec.source, '*')) {
        judge_pattern(push, spec);
    } else if (!spec.destination) {
        judge_same_name(push, spec.source);
    } else if (!*spec.source && !*spec.destination) {
        judge_all_branches(push); /* Those that the remote has too, which cannot be known here. */
    } else if (!spec.source[strspn(spec.source, "0")] && (!*spec.source || strlen(spec.source) >= 40)) {
        check_deny(push->context, "rule.push_delete", "%s", delete_reason); /* Nothing, or the null ID. */
    } else {
        judge_destination(push, spec.source, spec.destination);
        if (!starts_with(spec.destination, "refs/") && names_tag(push, spec.source))
            check_ask(push->context, "rule.push_tags", "%s", tags_reason);
    }
}

static bool default_is(const struct push *push, const char *mode)
{
    const char *value = git_value(&push->git, "push", NULL, "default");
    if (value && equals(value, "tracking"))
        value = "upstream";
    return equals(value ? value : "simple", mode);
}

/* Settings can redirect even a branch that is named, unless a colon follows it. */
static struct refspec redirect(const struct push *push, struct refspec spec, const char *ref)
{
    struct strings configured = git_values(&push->git, "remote", push->remote, "push");
    VEC_EACH (text, &configured) {
        struct refspec mapping = parse_refspec(push->arena, *text);
        const char *destination = mapping.destination ? map_ref(push->arena, mapping, ref) : NULL;
        if (destination)
            return (struct refspec){ref, destination, mapping.forced};
    }
    if (default_is(push, "upstream") && starts_with(ref, GIT_BRANCHES))
        spec.destination = git_value(&push->git, "branch", ref + strlen(GIT_BRANCHES), "merge");
    return spec;
}

static void judge_operand(struct push *push, const char *text)
{
    struct refspec spec = parse_refspec(push->arena, text);
    if (!spec.destination && !spec.forced) {
        VEC_EACH (ref, &push->git.refs) {
            if (!git_abbreviates(text, ref->name))
                continue;
            struct refspec redirected = redirect(push, spec, ref->name);
            if (redirected.destination)
                judge_refspec(push, redirected);
            if (redirected.destination)
                return;
        }
    }
    judge_refspec(push, spec);
}

static const char *branch_setting(const struct push *push, const char *key)
{
    return push->git.branch ? git_value(&push->git, "branch", push->git.branch, key) : NULL;
}

static void judge_bare_push(struct push *push)
{
    struct strings configured = git_values(&push->git, "remote", push->remote, "push");
    VEC_EACH (text, &configured)
        judge_refspec(push, parse_refspec(push->arena, *text));
    if (configured.count || default_is(push, "nothing"))
        return;

    const char *upstream = branch_setting(push, "merge");
    bool follows_upstream =
        default_is(push, "upstream") ||
        (default_is(push, "simple") && equals(push->remote, git_default_remote(&push->git, false)));
    if (default_is(push, "matching"))
        judge_all_branches(push);
    else if (upstream && follows_upstream)
        judge_destination(push, "HEAD", upstream);
    else
        judge_current_branch(push);
}

static bool pushes_submodules(const struct push *push, const struct invocation *invocation)
{
    if (invocation_option(invocation, "--no-recurse-submodules"))
        return false;
    const struct argument *option = invocation_option(invocation, "--recurse-submodules");
    const char *mode = option ? option->text : git_value(&push->git, "push", NULL, "recursesubmodules");
    if (!mode)
        mode = git_value(&push->git, "submodule", NULL, "recurse");
    return git_is_on(mode) && !equals(mode, "check") && git_named_urls(&push->git, "submodule").count;
}

static void judge_settings(struct push *push, const struct invocation *invocation)
{
    if (git_is_on(git_value(&push->git, "remote", push->remote, "mirror")))
        check_deny(push->context, "rule.push_delete", "the remote is set up as a mirror: %s", delete_reason);
    if (pushes_submodules(push, invocation))
        check_ask(push->context, "rule.push_unknown",
                  "it would push submodules too: add --no-recurse-submodules, and push each by itself");
}

static const char *commit_of(const struct push *push, const char *source)
{
    const char *id =
        git_commit_of(push->arena, git_asker_of(push->context), push->context->view, push->folder, source);
    return id ? id : "";
}

static void add_permits(struct push *push, bool all_tags)
{
    struct push_permits *permits = &push->context->permits;
    VEC_EACH (target, &push->targets) {
        const char *id = NULL;
        VEC_EACH (ref, &push->git.refs)
            id = equals(ref->name, target->source) ? ref->id : id;
        VEC_PUSH(push->arena, permits,
                 (struct push_permit){target->ref, id ? id : commit_of(push, target->source)});
    }
    VEC_EACH (ref, &push->git.refs)
        if (all_tags && starts_with(ref->name, GIT_TAGS))
            VEC_PUSH(push->arena, permits, (struct push_permit){ref->name, ref->id});
}

/* An approval is for these commits, refs and remote, and for replacing what the remote has now. */
static void describe_question(struct push *push, bool all_tags)
{
    if (push->context->finding.decision != DECISION_ASK)
        return;
    add_permits(push, all_tags);
    struct text named = {.arena = push->arena}, rest = {.arena = push->arena};
    size_t count = 0;
    VEC_EACH (permit, &push->context->permits) {
        struct text *text = count++ < NAMED_TARGETS ? &named : &rest;
        const char *ref = starts_with(permit->ref, "refs/")
                              ? permit->ref
                              : arena_printf(push->arena, GIT_BRANCHES "%s", permit->ref);
        const char *replaced = push->has_lease ? tracked_commit(push, ref) : NULL;
        text_printf(text, "%s %.16s as %s", count > 1 ? "," : "", permit->commit,
                    quote_word(push->arena, permit->ref));
        if (replaced)
            text_printf(text, " in place of %.16s", replaced);
    }
    if (rest.length)
        text_printf(&named, ", and %zu more (%016" PRIx64 ")", count - NAMED_TARGETS,
                    stable_hash(text_string(&rest)));
    const char *url = git_url_without_login(push->arena, git_push_url(&push->git, push->remote));
    push->context->meaning = arena_printf(push->arena, "push to %s:%s", quote_word(push->arena, url),
                                          count ? text_string(&named) : " nothing");
}

/* False if there is nothing more to judge. `remote` is NULL for the default. */
static bool push_open(struct push *push, struct check_context *context, const struct invocation *invocation,
                      const char *remote)
{
    *push = (struct push){.context = context, .arena = context->arena, .git.arena = context->arena};
    if (context->finding.decision == DECISION_DENY)
        return false;
    push->folder = git_trusted_folder(context, invocation);
    push->has_lease = invocation_option(invocation, "--force-with-lease") != NULL;
    if (!push->folder ||
        !git_state_read_settings(&push->git, git_asker_of(context), context->view, push->folder) ||
        !git_state_read_refs(&push->git, git_asker_of(context), context->view, push->folder)) {
        check_deny(context, "rule.push_unknown",
                   "git could not say where this push would go: check that `git status` works here");
        return false;
    }
    push->remote = remote ? remote : git_default_remote(&push->git, true);
    judge_settings(push, invocation);
    return true;
}

void git_push_check(struct check_context *context, const struct invocation *invocation)
{
    if (invocation_option(invocation, "--help")) {
        context->grants &= ~(unsigned)GRANTS_TRUSTED;
        return;
    }
    for (size_t i = 0; i < COUNT_OF(held_options); i++)
        if (invocation_option(invocation, held_options[i].option))
            finding_raise(context->arena, &context->finding, held_options[i].decision, held_options[i].code,
                          "%s: %s", held_options[i].option, held_options[i].reason);

    struct strings operands = invocation_operands(context->arena, invocation);
    const struct argument *repo = invocation_option(invocation, "--repo");
    struct push push;
    if (!push_open(&push, context, invocation, operands.count ? operands.items[0] : repo ? repo->text : NULL))
        return;
    if (invocation_option(invocation, "--all"))
        judge_all_branches(&push);
    else if (operands.count < 2 && !invocation_option(invocation, "--tags"))
        judge_bare_push(&push);
    for (size_t i = 1; i < operands.count; i++) {
        if (equals(operands.items[i], "tag") && i + 1 < operands.count)
            judge_refspec(&push, parse_refspec(push.arena,
                                               arena_printf(push.arena, GIT_TAGS "%s", operands.items[++i])));
        else
            judge_operand(&push, operands.items[i]);
    }
    describe_question(&push, invocation_option(invocation, "--tags") ||
                                 invocation_option(invocation, "--follow-tags"));
}

/* git subtree push REMOTE [+][COMMIT:]BRANCH */
void git_subtree_push_check(struct check_context *context, const struct invocation *invocation)
{
    struct strings operands = invocation_operands(context->arena, invocation);
    struct push push;
    if (!push_open(&push, context, invocation, operands.count ? operands.items[0] : NULL))
        return;
    for (size_t i = 1; i < operands.count; i++) {
        struct refspec spec = parse_refspec(push.arena, operands.items[i]);
        if (!spec.destination)
            spec.destination = spec.source;
        judge_refspec(&push, spec);
    }
    describe_question(&push, false);
}
