/* The exact guard on pushes. The gate predicts what a push will do, so that it can refuse early or ask the
 * user. This judges what git says that it is about to do, whatever spelling or setting led there. */
#include "base/ascii.h"
#include "base/path.h"
#include "base/quote.h"
#include "exec/git/internal.h"
#include "git/provenance.h"
#include "git/state.h"

#include <fnmatch.h>
#include <stdlib.h>

struct update {
    const char *ref, *commit, *replaced;
};

struct push {
    const struct broker_call *call;
    const char *git_dir, *remote, *url;
    const char *default_by_remote, *default_by_clone; /* Refs. Either may be "". */
};

/* LOCAL_REF LOCAL_ID REMOTE_REF REMOTE_ID. The first is as the user typed it, and may hold spaces. */
static bool parse_update(struct arena *arena, const char *line, struct update *update)
{
    const struct strings words = strings_split(arena, line, " ");
    if (words.count < 4)
        return false;
    const char *const *last = words.items + words.count - 1;
    *update = (struct update){.ref = last[-1], .commit = last[-2], .replaced = *last};
    return has_only(update->commit, "0123456789abcdef") && has_only(update->replaced, "0123456789abcdef");
}

static bool is_protected(const struct push *push, const char *ref)
{
    const struct strings *patterns = &push->call->broker->execution->config->protected_branches;
    if (!starts_with(ref, GIT_BRANCHES) || !patterns->count)
        return false;
    VEC_EACH (pattern, patterns)
        if (fnmatch(*pattern, ref + strlen(GIT_BRANCHES), 0) == 0)
            return true;
    return equals(ref, push->default_by_remote) || equals(ref, push->default_by_clone);
}

/* What the user approved, by its ref and its commit. */
static bool is_permitted(const struct push *push, const struct update *update)
{
    VEC_EACH (permit, &push->call->broker->execution->plan->git.permits)
        if (equals(permit->commit, update->commit) && git_abbreviates(permit->ref, update->ref))
            return true;
    return false;
}

/* A replacement object could make any commit look like an ancestor. */
static bool is_fast_forward(const struct push *push, const struct update *update)
{
    const struct broker_call *call = push->call;
    return git_is_null_id(update->replaced) ||
           git_answer(call->arena, git_query, call->view, push->git_dir,
                      arena_printf(call->arena,
                                   "--git-dir=. --no-replace-objects merge-base --is-ancestor %s %s",
                                   update->replaced, update->commit));
}

/* Why the update is refused, or NULL. */
static const char *judge(const struct push *push, const struct update *update, bool is_own)
{
    if (is_protected(push, update->ref))
        return "a protected branch. Push to a working branch instead: git push -u origin "
               "HEAD:refs/heads/NAME";
    if (git_is_null_id(update->commit))
        return "by deleting it, which undo cannot take back";
    if (equals(push->default_by_remote, DEFAULT_UNKNOWN) && !*push->default_by_clone &&
        push->call->broker->execution->config->protected_branches.count)
        return "and the remote did not say which is its default branch. Check that `git ls-remote` works";
    if (is_permitted(push, update))
        return NULL;
    if (starts_with(update->ref, GIT_TAGS))
        return "and a pushed tag can start a release. Add --no-follow-tags, or push the tag by its name, "
               "which "
               "asks the user";
    if (!starts_with(update->ref, GIT_BRANCHES))
        return "which is not a branch. Push it by its full name, which asks the user";
    if (!is_own && !is_fast_forward(push, update))
        return "by replacing commits that the agent did not push. Fetch and merge, or use --force-with-lease "
               "after a fetch, which asks the user";
    return NULL;
}

static void remember(const struct push *push, const struct update *update, bool is_own)
{
    struct broker *broker = push->call->broker;
    struct arena *arena = &broker->arena;
    VEC_PUSH(arena, &broker->updates,
             (struct guarded_update){arena_string(arena, push->git_dir), arena_string(arena, push->remote),
                                     arena_string(arena, push->url), arena_string(arena, update->ref),
                                     arena_string(arena, update->commit), is_own});
}

int push_guard(const struct broker_call *call)
{
    struct push push = {call, call->words[0], call->words[1], .default_by_remote = call->words[2]};
    struct git_state state = {.arena = call->arena};
    push.git_dir = view_host_path(call->arena, call->view, push.git_dir);
    if (*push.git_dir != '/' || !git_state_read_settings(&state, git_query, call->view, push.git_dir) ||
        !git_state_read_refs(&state, git_query, call->view, push.git_dir))
        return broker_refuse(call, "nothing was pushed, since git cannot read the repository's settings");
    push.url = git_push_url(&state, push.remote);
    push.default_by_clone = git_default_branch(&state, push.remote);
    const size_t before = call->broker->updates.count;
    const struct strings lines = strings_split(call->arena, text_string(&call->input), "\n");
    VEC_EACH (line, &lines) {
        struct update update = {.ref = *line};
        const bool parsed = parse_update(call->arena, *line, &update);
        const bool is_own =
            parsed && (git_is_null_id(update.replaced) ||
                       provenance_owns_branch(call->view, push.url, update.ref, update.replaced));
        const char *reason = parsed ? judge(&push, &update, is_own) : "which safesh cannot read";
        if (reason) {
            call->broker->updates.count = before;
            return broker_refuse(call, "nothing was pushed to %s: it would change %s, %s",
                                 quote_word(call->arena, git_url_without_login(call->arena, push.remote)),
                                 quote_word(call->arena, update.ref), reason);
        }
        remember(&push, &update, is_own);
    }
    return EXIT_SUCCESS;
}

/* When the remote takes only some refs, git fails, but moves the remote-tracking refs of those. */
static bool has_arrived(const struct broker *broker, struct arena *arena, const struct guarded_update *update)
{
    const char *tracked = git_tracked_commit(arena, git_query, broker->execution->view, update->git_dir,
                                             update->remote, update->ref);
    return tracked && equals(tracked, update->commit);
}

/* gh prints the address last. One in another repository, which the user approved, is not the agent's own. */
static void record_pull_request(const struct broker *broker, struct arena *arena, struct outcome *outcome)
{
    const struct strings words = strings_split(arena, broker->output_end, " \r\n");
    const char *address = words.count ? words.items[words.count - 1] : "";
    if (outcome->status != 0 || fnmatch("http*://*/pull/[0-9]*", address, 0) != 0)
        return;
    outcome->pull_request = address;
    const struct view *view = broker->execution->view;
    const struct plan_git *git = &broker->execution->plan->git;
    struct git_state state = {.arena = arena};
    if (!git->folder || !git_state_read_settings(&state, git_query, view, git->folder))
        return;
    const char *url = git_push_url(&state, git_base_remote(&state));
    const char *page = path_parent(arena, path_parent(arena, address));
    const char *name = arena_printf(arena, "%s/%s", path_name(path_parent(arena, page)), path_name(page));
    if (!git_url_is_repository(arena, url, name))
        return;
    if (!provenance_note_pull_request(view, url, address) ||
        !provenance_note_pull_request(view, url, strrchr(address, '/') + 1))
        outcome->refusal = "the pull request could not be recorded as the agent's own";
}

void push_record(const struct broker *broker, struct arena *arena, struct outcome *outcome)
{
    const struct view *view = broker->execution->view;
    VEC_EACH (update, &broker->updates) {
        if (broker->execution->plan->git.dry_run ||
            (outcome->status != 0 && !has_arrived(broker, arena, update)))
            continue;
        VEC_PUSH(arena, &outcome->pushed,
                 (struct pushed_ref){git_url_without_login(arena, update->remote),
                                     arena_string(arena, update->ref), arena_string(arena, update->commit)});
        if (update->is_own && !provenance_note_push(view, update->url, update->ref, update->commit))
            outcome->refusal = "the branch could not be recorded as the agent's own";
    }
    record_pull_request(broker, arena, outcome);
}
