/* run/builtins/undo.c: `safesh undo`. */
#include "base/path.h"
#include "base/quote.h"
#include "base/wait_status.h"
#include "git/layout.h"
#include "git/refs.h"
#include "run/builtins/builtin.h"
#include "run/builtins/listing.h"
#include "run/builtins/period.h"
#include "store/audit.h"
#include "undo/restore/restore.h"

#include <sys/stat.h>

enum { NAMED_MAX_CONFLICTS = 10, NAMED_MAX_IDS = 5, OFFERED_MAX_PATHS = 20, SHOWN_ID_DIGITS = 10 };

static const char ONLY_ALL_OF_GIT[] = "only the user can undo a part of git's folder";

static const char *const ACTION_NAMES[] = {
    [RESTORE_CONFLICT] = "conflict", [RESTORE_EXPIRED] = "expired", [RESTORE_SKIPPED] = "skipped",
    [RESTORE_REMOVE] = "remove",     [RESTORE_REVERT] = "revert",   [RESTORE_BRING_BACK] = "restore"};

static bool read_options(const struct reply *reply, struct restore_options *options, struct error *error)
{
    const struct builtin_call *call = reply->call;
    *options = (struct restore_options){.since = call->since != NULL,
                                        .force = call->force,
                                        .dry_run = call->dry_run,
                                        .own_id = reply->id,
                                        .server = reply->session->server};
    if (!reply_operands(reply, &options->id, &options->paths, error))
        return false;
    if (!call->since)
        return true;
    if (!period_first_id(reply->arena, reply->session->view.state, call->since, &options->id, error))
        return false;
    return (options->id && !(reply->id && equals(options->id, reply->id))) ||
           fail(error, "nothing to undo: no request came since %.40s", call->since);
}

static bool names_git_path(const struct view *view, const struct strings *paths)
{
    VEC_EACH (path, paths)
        if (view_region(view, *path)->place == PLACE_GIT)
            return true;
    return false;
}

/* As the undo of `git init` does. The sample hooks go with it; one that was added since is a conflict. */
static bool removes_repository(const struct view *view, const struct restore_result *result)
{
    VEC_EACH (step, &result->steps)
        if (step->action == RESTORE_REMOVE && view->git_common_dir &&
            equals(step->path, view->git_common_dir))
            return true;
    return false;
}

/* An undo writes from outside the sandbox, so what the mounts would stop is stopped here. */
static void veto_for_agent(struct arena *arena, const struct view *view,
                           const struct restore_options *options, struct restore_result *result)
{
    const bool picks_from_git = names_git_path(view, &options->paths);
    const bool removes_git = !picks_from_git && removes_repository(view, result);
    VEC_EACH (step, &result->steps) {
        if (step->action == RESTORE_CONFLICT || step->action == RESTORE_EXPIRED ||
            step->action == RESTORE_SKIPPED || (removes_git && path_within(step->path, view->git_common_dir)))
            continue;
        const enum place place = view_region(view, step->path)->place;
        if (place == PLACE_WORKSPACE || place == PLACE_WRITE_GRANT || (place == PLACE_GIT && !picks_from_git))
            continue;
        step->action = RESTORE_CONFLICT;
        step->why = place == PLACE_GIT ? ONLY_ALL_OF_GIT : "it is protected, so only the user can undo this";
        result->refused = true;
    }
    VEC_EACH (move, &result->refs) {
        if (!picks_from_git)
            break;
        VEC_PUSH(arena, &result->steps,
                 (struct restore_step){RESTORE_CONFLICT, move->path, .why = ONLY_ALL_OF_GIT});
        result->refused = true;
    }
}

static const char *name_requests(struct arena *arena, const struct strings *ids)
{
    if (ids->count > NAMED_MAX_IDS)
        return arena_printf(arena, "%zu requests, from %s back to %s", ids->count, ids->items[0],
                            ids->items[ids->count - 1]);
    return arena_printf(arena, "request%s %s", ids->count == 1 ? "" : "s", strings_join(arena, ids, ", "));
}

static struct listing list_steps(const struct reply *reply, const struct restore_result *result)
{
    struct listing listing = {0};
    VEC_EACH (step, &result->steps)
        if (!result->refused || step->action == RESTORE_CONFLICT)
            VEC_PUSH(reply->arena, &listing,
                     (struct row){ACTION_NAMES[step->action], step->path, step->why,
                                  .minor = step->action != RESTORE_CONFLICT && !step->is_ref &&
                                           listing_is_minor(reply, step->path, step->disposable)});
    return listing;
}

static void say_conflicts(const struct reply *reply, const struct listing *conflicts, const char *requests)
{
    const size_t limit = reply->call->all ? SIZE_MAX : NAMED_MAX_CONFLICTS;
    for (size_t i = 0; i < conflicts->count && i < limit; i++)
        reply_say(reply, "conflict: %s: %s",
                  quote_word(reply->arena, reply_path(reply, conflicts->items[i].path)),
                  conflicts->items[i].why);
    if (conflicts->count > limit)
        reply_say(reply, "%zu more conflicts; --all lists them", conflicts->count - limit);
    reply_say(
        reply,
        "nothing of %s was undone: name only other paths, take later requests back too with --since, or %s",
        requests, reply->for_agent ? "tell the user" : "use --force, which saves what it replaces");
}

/* A conflict on a folder above `path` does not block it, as long as that is still a folder. */
static bool meets_conflict(const struct listing *conflicts, const char *path)
{
    struct stat above;
    VEC_EACH (conflict, conflicts)
        if (path_within(conflict->path, path) ||
            (path_within(path, conflict->path) &&
             (lstat(conflict->path, &above) != 0 || !S_ISDIR(above.st_mode))))
            return true;
    return false;
}

/* Offers the paths that have no conflict, which are mostly the ones that the user wants back. */
static void offer_the_rest(const struct reply *reply, const struct restore_result *result,
                           const struct listing *conflicts)
{
    struct strings paths = {0}, words = {0};
    VEC_EACH (step, &result->steps) {
        if ((step->action != RESTORE_BRING_BACK && step->action != RESTORE_REVERT) ||
            listing_is_minor(reply, step->path, step->disposable) || path_within_any(step->path, &paths) ||
            meets_conflict(conflicts, step->path))
            continue;
        if (paths.count == OFFERED_MAX_PATHS)
            return;
        strings_add(reply->arena, &paths, step->path);
        strings_add(reply->arena, &words, quote_word(reply->arena, reply_path(reply, step->path)));
    }
    if (paths.count)
        reply_say(reply, "to bring back only the files with no conflict: safesh undo %s%s -- %s",
                  reply->call->since ? "--since " : "", result->ids.items[result->ids.count - 1],
                  strings_join(reply->arena, &words, " "));
}

static size_t count_steps(const struct restore_result *result, enum restore_action action)
{
    size_t count = 0;
    VEC_EACH (step, &result->steps)
        count += step->action == action;
    return count;
}

static const char *describe_value(struct arena *arena, const struct ref_move *move, const char *value)
{
    if (!value)
        return "none";
    if (equals(move->name, GIT_STASH))
        return arena_printf(arena, "%zu stashed", strings_split(arena, value, "\n").count);
    return git_ref_target(value) ? quote_visible(arena, git_ref_target(value))
                                 : arena_printf(arena, "%.*s", SHOWN_ID_DIGITS, value);
}

/* Every branch is named, however many there are. */
static void print_refs(const struct reply *reply, const struct restore_result *result)
{
    struct arena *arena = reply->arena;
    const struct view *view = &reply->session->view;
    size_t others = 0;
    VEC_EACH (move, &result->refs) {
        const char *branch = path_below(move->name, "refs/heads");
        if (!branch && ++others > listing_limit(reply))
            continue;
        const char *git_dir = git_file_of(arena, view, move->path).git_dir;
        const bool is_own = !git_dir || (view->git_dir && equals(git_dir, view->git_dir));
        reply_line(reply, "%-8s %s: %s -> %s%s%s", branch ? "branch" : "ref",
                   quote_visible(arena, branch ? branch : move->name),
                   describe_value(arena, move, move->from), describe_value(arena, move, move->to),
                   is_own ? "" : " in ", is_own ? "" : quote_word(arena, reply_path(reply, git_dir)));
    }
    if (others > listing_limit(reply))
        reply_line(reply, "%zu more refs; --all lists them", others - listing_limit(reply));
}

static void print_text(const struct reply *reply, const struct restore_options *options,
                       const struct restore_result *result)
{
    const struct listing listing = list_steps(reply, result);
    const char *requests = name_requests(reply->arena, &result->ids);
    if (result->refused) {
        say_conflicts(reply, &listing, requests);
        offer_the_rest(reply, result, &listing);
        return;
    }
    listing_print(reply, &listing);
    print_refs(reply, result);
    const size_t expired = count_steps(result, RESTORE_EXPIRED),
                 skipped = count_steps(result, RESTORE_SKIPPED),
                 stuck = count_steps(result, RESTORE_CONFLICT);
    const char *part = options->paths.count ? "these paths of " : "";
    if (stuck)
        reply_say(reply, "even --force cannot take every conflict: %zu left", stuck);
    if (expired)
        reply_line(reply, "disposable files that have expired: %zu; build or install them again", expired);
    if (skipped)
        reply_line(reply, "rebuildable paths that changed since, and stay as they are: %zu", skipped);
    if (options->dry_run)
        reply_line(reply, "this would undo %s%s; nothing was changed", part, requests);
    else if (expired + skipped + stuck == listing.count && result->refs.count == 0)
        reply_line(reply, "no file of %s was changed", requests);
    else
        reply_line(reply, "undid %s%s; `safesh undo %s` takes this back", part, requests, reply->id);
}

static void print_json(const struct reply *reply, const struct restore_result *result)
{
    const struct listing listing = list_steps(reply, result);
    cJSON *object = json_object(reply->arena);
    json_add_string(object, "id", reply->id);
    json_add_strings(object, "requests", &result->ids);
    cJSON_AddBoolToObject(object, "dry_run", reply->call->dry_run);
    cJSON_AddBoolToObject(object, "refused", result->refused);
    listing_add_json(reply, &listing, object, "paths");
    cJSON *refs = cJSON_AddArrayToObject(object, "refs");
    for (size_t i = 0; !result->refused && i < result->refs.count; i++) {
        const struct ref_move *move = &result->refs.items[i];
        cJSON *ref = json_append_object(refs);
        json_add_string(ref, "name", move->name);
        json_add_string(ref, "path", move->path);
        json_add_string(ref, "from", move->from);
        json_add_string(ref, "to", move->to);
    }
    reply_json(reply, object);
}

struct push_search {
    const struct reply *reply;
    const struct restore_options *options;
    const char *id; /* The oldest request that was chosen. */
};

static void say_if_pushed(void *context, const cJSON *record)
{
    const struct push_search *search = context;
    const char *id = json_string(record, "id", "");
    const cJSON *pushed = json_member(record, "pushed");
    if (!pushed || !(search->options->since || equals(id, search->id)))
        return;
    const int more = cJSON_GetArraySize(pushed) - 1;
    reply_say(search->reply,
              "request %s pushed %s%s to %s. That stays on the remote: undo cannot take it back", id,
              json_string(pushed->child, "ref", "?"),
              more ? arena_printf(search->reply->arena, " and %d more", more) : "",
              json_string(pushed->child, "remote", "?"));
}

/* Also where the push changed no file, and so there is nothing to undo. */
static void say_what_stays(const struct reply *reply, const struct restore_options *options,
                           const struct restore_result *result)
{
    struct push_search search = {reply, options,
                                 options->id || !result->ids.count ? options->id : result->ids.items[0]};
    struct error error;
    if (search.id && !options->paths.count &&
        !audit_back_to(reply->session->view.state, search.id, say_if_pushed, &search, &error))
        reply_say(reply, "cannot tell whether anything was pushed: %s", error.text);
}

int builtin_undo(const struct reply *reply)
{
    struct restore_options options;
    struct restore_result result = {0};
    struct error error;
    if (!read_options(reply, &options, &error))
        return reply_failure(reply, &error);
    options.veto = reply->for_agent ? veto_for_agent : NULL;
    const bool restored = restore(reply->arena, &reply->journal, &options, &result, &error);
    say_what_stays(reply, &options, &result);
    if (!restored)
        return reply_failure(reply, &error);
    if (reply->call->json)
        print_json(reply, &result);
    else
        print_text(reply, &options, &result);
    return result.refused || count_steps(&result, RESTORE_CONFLICT) ? STATUS_REFUSED : 0;
}
