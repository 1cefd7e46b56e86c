/* The part of the report on what was delivered: notes, commits, branches, pushes, pull requests and files. */
#include "cli/report/scan.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/quote.h"
#include "data/report.h"
#include "git/commits.h"
#include "git/hooks.h"
#include "git/refs.h"
#include "git/state.h"
#include "run/builtins/patch.h"
#include "view/patterns.h"

#include <inttypes.h>

enum { SHORT_ID = 9, PATCH_MAX_BYTES = 64 << 10, PATCHES_MAX_BYTES = 8 << 20 };

static const char *copy_member(struct arena *arena, const cJSON *object, const char *name)
{
    const char *value = json_string(object, name, NULL);
    return value ? arena_string(arena, value) : NULL;
}

void delivered_add_logged(struct arena *arena, struct report_scan *scan, const cJSON *record,
                          struct report_row row)
{
    JSON_EACH (ref, json_member(record, "refs")) {
        const struct strings argv = scan_argv_of(arena, record);
        const struct logged_move move = {
            copy_member(scan->arena, ref, "git_dir"), copy_member(scan->arena, ref, "ref"),
            copy_member(scan->arena, ref, "before"),  copy_member(scan->arena, ref, "after"),
            arena_string(scan->arena, row.id),        row.time,
            strings_contain(&argv, "commit")};
        if (move.git_dir && move.name)
            VEC_PUSH(scan->arena, &scan->moves, move);
    }
    JSON_EACH (push, json_member(record, "pushed")) {
        const char *ref = json_string(push, "ref", ""), *commit = json_string(push, "commit", "");
        row.subject = arena_printf(arena, "%s %s", json_string(push, "remote", ""),
                                   starts_with(ref, GIT_BRANCHES) ? ref + strlen(GIT_BRANCHES) : ref);
        row.detail =
            git_is_null_id(commit) ? "deleted there" : arena_printf(arena, "at %.*s", SHORT_ID, commit);
        scan_add_row(scan, TOPIC_PUSHES, row.subject, row);
    }
    row.detail = "";
    JSON_EACH (address, json_member(record, "pull_requests"))
        if ((row.subject = cJSON_GetStringValue(address)))
            scan_add_row(scan, TOPIC_PULL_REQUESTS, row.subject, row);
    if ((row.subject = json_string(record, "note", NULL)))
        scan_add_row(scan, TOPIC_NOTES, row.subject, row);
}

/* Counts a row, and keeps it if there is room. Its strings must last. */
static void keep_row(struct arena *arena, struct report *report, enum topic topic, struct report_row row)
{
    struct report_section *section = &report->sections[topic];
    row.count = 1;
    section->total++;
    section->open++;
    if (section->rows.count < REPORT_MAX_ROWS)
        VEC_PUSH(arena, &section->rows, row);
}

static bool holds_work(const struct logged_move *move, const char *git_dir)
{
    return equals(move->git_dir, git_dir) &&
           (equals(move->name, "HEAD") || starts_with(move->name, GIT_BRANCHES));
}

/* A repository's commits of the period. */
struct commit_graph {
    struct arena *arena;
    struct git_commits commits;
    struct table places;              /* In `commits`, from 1. */
    const struct logged_move **moves; /* For each commit, the first that led to it. */
    bool *made;                       /* Whether that one's request made it. */
};

static void claim_ancestors(struct commit_graph *graph, const char *tip, const struct logged_move *move,
                            bool makes)
{
    struct strings stack = {0};
    if (git_ref_is_direct(tip))
        strings_add(graph->arena, &stack, tip);
    while (stack.count) {
        const uint64_t place = table_get(&graph->places, key_of_string(stack.items[--stack.count]));
        if (!place || graph->moves[place - 1])
            continue;
        const struct git_commit *commit = &graph->commits.items[place - 1];
        graph->moves[place - 1] = move;
        graph->made[place - 1] = makes && commit->time >= move->time;
        strings_extend(graph->arena, &stack, &commit->parents);
    }
}

/* A request made the commits that it first led a ref to, and that are no older than it is. That leaves out
 * the user's own, and those that were pulled. Of these, the ones that a ref still reaches were delivered. */
static void add_commits(const struct reply *reply, const struct ref_moves *moves, const char *git_dir,
                        struct report *report)
{
    ARENA_SCOPED(arena);
    struct text tips = {.arena = &arena};
    VEC_EACH (move, moves)
        if (holds_work(move, git_dir))
            text_printf(&tips, "%s\n%s\n", git_ref_is_direct(move->after) ? move->after : "HEAD",
                        git_ref_is_direct(move->before) ? move->before : "HEAD");
    const char *since = arena_printf(&arena, "--max-age=%jd", (intmax_t)moves->items[moves->count - 1].time);
    const char *folder = path_join(&arena, report->workspace, git_dir);
    struct commit_graph graph = {.arena = &arena};
    struct git_commits kept = {0};
    if (!git_commits_list(&arena, &reply->session->view, folder, since, text_string(&tips), &graph.commits) ||
        !git_commits_list(&arena, &reply->session->view, folder, arena_printf(&arena, "%s --all", since), "",
                          &kept))
        return;
    graph.moves = arena_alloc(&arena, graph.commits.count + 1, sizeof(void *));
    graph.made = arena_alloc(&arena, graph.commits.count + 1, sizeof(bool));
    for (size_t i = 0; i < graph.commits.count; i++)
        table_put(&graph.places, key_of_string(graph.commits.items[i].id), i + 1);
    for (size_t i = moves->count; i > 0; i--) {
        const struct logged_move *move = &moves->items[i - 1];
        if (holds_work(move, git_dir)) {
            claim_ancestors(&graph, move->before, move, false);
            claim_ancestors(&graph, move->after, move, git_ref_is_direct(move->before) || move->commits);
        }
    }
    VEC_EACH (commit, &kept) {
        const uint64_t place = table_get(&graph.places, key_of_string(commit->id));
        const struct logged_move *move = place && graph.made[place - 1] ? graph.moves[place - 1] : NULL;
        if (move)
            keep_row(reply->arena, report, TOPIC_COMMITS,
                     (struct report_row){move->id, arena_string(reply->arena, commit->subject),
                                         arena_printf(reply->arena, "%.*s on %s", SHORT_ID, commit->id,
                                                      equals(move->name, "HEAD")
                                                          ? "a detached HEAD"
                                                          : move->name + strlen(GIT_BRANCHES)),
                                         .time = commit->time});
    }
    table_release(&graph.places);
}

static struct key key_of_ref(const struct logged_move *move)
{
    ARENA_SCOPED(arena);
    return key_of_string(arena_printf(&arena, "%s\n%s", move->git_dir, move->name));
}

static void add_branches(const struct reply *reply, const struct ref_moves *moves, struct report *report)
{
    struct table oldest = {0}, seen = {0};
    for (size_t i = 0; i < moves->count; i++)
        table_put(&oldest, key_of_ref(&moves->items[i]), i + 1);
    VEC_EACH (move, moves) {
        const struct key key = key_of_ref(move);
        if (!starts_with(move->name, GIT_BRANCHES) || table_get(&seen, key))
            continue;
        table_put(&seen, key, 1);
        const char *before = moves->items[table_get(&oldest, key) - 1].before, *after = move->after;
        if (equals(before ? before : "", after ? after : ""))
            continue;
        const char *detail = !after ? arena_printf(reply->arena, "deleted; it was at %.*s", SHORT_ID, before)
                             : before ? arena_printf(reply->arena, "moved from %.*s to %.*s", SHORT_ID,
                                                     before, SHORT_ID, after)
                                      : arena_printf(reply->arena, "new, at %.*s", SHORT_ID, after);
        keep_row(
            reply->arena, report, TOPIC_BRANCHES,
            (struct report_row){move->id, move->name + strlen(GIT_BRANCHES), detail, .time = move->time});
    }
    table_release(&oldest);
    table_release(&seen);
}

void delivered_add_refs(const struct reply *reply, const struct ref_moves *moves, struct report *report)
{
    struct strings git_dirs = {0};
    VEC_EACH (move, moves)
        if (!strings_contain(&git_dirs, move->git_dir))
            strings_add(reply->arena, &git_dirs, move->git_dir);
    VEC_EACH (git_dir, &git_dirs)
        add_commits(reply, moves, *git_dir, report);
    add_branches(reply, moves, report);
}

static const struct {
    const char *by;
    const char *const *patterns;
} outside_kinds[] = DATA_RUNS_OUTSIDE;

/* Why the user should look at a changed file before their own tools do, or NULL. */
static const char *runs_outside(const char *path, bool is_hook)
{
    if (is_hook)
        return "git runs it as a hook";
    for (size_t i = 0; i < COUNT_OF(outside_kinds); i++) {
        struct strings patterns = {.items = (const char **)outside_kinds[i].patterns};
        while (patterns.items[patterns.count])
            patterns.count++;
        if (patterns_match(&patterns, path))
            return outside_kinds[i].by;
    }
    return NULL;
}

static void add_patch(const struct reply *reply, const struct net_change *change, size_t *room,
                      struct report_row *row)
{
    ARENA_SCOPED(scratch);
    const struct patch patch = patch_of(&scratch, reply, change);
    const size_t length = strlen(patch.text);
    row->detail = patch.why ? arena_printf(reply->arena, "%s; %s", row->detail, patch.why)
                            : arena_printf(reply->arena, "%s, +%" PRIu64 " -%" PRIu64, row->detail,
                                           patch.added, patch.removed);
    if (length > PATCH_MAX_BYTES || length > *room) {
        row->action = arena_printf(reply->arena, "safesh diff -- %s", quote_word(&scratch, patch.name));
    } else if (!patch.why) {
        row->patch = arena_string(reply->arena, patch.text);
        *room -= length;
    }
}

bool delivered_add_files(const struct reply *reply, const char *first, struct report_query query,
                         struct report *report, struct error *error)
{
    struct arena *arena = reply->arena;
    struct net_changes changes;
    if (!period_changes(arena, &reply->journal, first, &(struct strings){0}, &changes, error))
        return false;
    report->rebuildable = changes.rebuildable;
    const struct view *view = &reply->session->view;
    const struct git_variables settings = git_candidate_settings(arena, view, view->git_common_dir);
    const struct strings hooks = git_hook_folders(arena, view, &settings, view->workspace);
    size_t room = PATCHES_MAX_BYTES;
    VEC_EACH (change, &changes) {
        struct report_row row = {change->id, path_from(change->path, report->workspace), patch_action(change),
                                 .time = (time_t)(change->time_ns / NS_PER_SECOND)};
        const char *why = change->now.state.mode ? runs_outside(path_join(arena, "/", row.subject),
                                                                path_within_any(change->path, &hooks))
                                                 : NULL;
        if (query.patches && (why || report->sections[TOPIC_CHANGED].total < REPORT_MAX_ROWS))
            add_patch(reply, change, &room, &row);
        keep_row(arena, report, TOPIC_CHANGED, row);
        if (why) {
            row.detail = arena_printf(arena, "%s; %s", row.detail, why);
            row.action = arena_printf(arena, "safesh diff -- %s", quote_word(arena, row.subject));
            keep_row(arena, report, TOPIC_RUNS_OUTSIDE, row);
        }
    }
    return true;
}
