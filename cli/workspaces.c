/* cli/workspaces.c: `safesh workspaces`, and `safesh gc PATH`. Both work from any folder. */
#include "base/clock.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/quote.h"
#include "cli/cli.h"
#include "run/builtins/timeline.h"
#include "store/approvals.h"
#include "store/audit.h"
#include "store/jobs.h"
#include "view/state_folder.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct workspace_row {
    struct arena *arena;
    const char *state, *path; /* `path` is NULL if it is not known. */
    bool gone;
    const char *last; /* The time of the newest record, or "". */
    uint64_t waiting, jobs, bytes;
};

struct workspace_rows {
    VEC_FIELDS(struct workspace_row);
};

static void note_time(void *context, const cJSON *record)
{
    struct workspace_row *row = context;
    row->last = arena_string(row->arena, json_string(record, "time", ""));
}

/* The first release stored no path, but named the state folder by the path's hash, and logged folders in it.
 */
static void guess_path(void *context, const cJSON *record)
{
    ARENA_SCOPED(arena);
    struct workspace_row *row = context;
    for (const char *folder = json_string(record, "cwd", ""); !row->path && *folder == '/' && folder[1];
         folder = path_parent(&arena, folder))
        if (ends_with(row->state, arena_printf(&arena, "-%016" PRIx64, stable_hash(folder))))
            row->path = arena_string(row->arena, folder);
}

static bool read_row(struct workspace_row *row, struct error *error)
{
    enum { RECORDS_SEARCHED = 50 };
    ARENA_SCOPED(arena);
    struct approvals waiting = {0};
    struct jobs jobs = {0};
    row->path = state_folder_workspace(row->arena, row->state, &row->gone);
    if (!row->path) {
        if (!audit_recent(row->state, RECORDS_SEARCHED, guess_path, row, error))
            return false;
        row->gone = row->path && access(row->path, F_OK) != 0;
    }
    if (!audit_recent(row->state, 1, note_time, row, error) ||
        !approvals_pending(&arena, row->state, &waiting, error) ||
        !jobs_list(&arena, row->state, &jobs, error))
        return false;
    row->waiting = waiting.count;
    VEC_EACH (job, &jobs)
        row->jobs += job->state == JOB_RUNNING;
    return true;
}

static int compare_recency(const void *left, const void *right)
{
    const struct workspace_row *a = left, *b = right;
    const int order = strcmp(b->last, a->last);
    return order ? order : strcmp(a->state, b->state);
}

/* One state folder that cannot be read hides none of the others. */
static struct workspace_rows list_rows(struct arena *arena, const struct config *config, int *status)
{
    struct workspace_rows rows = {0};
    const struct strings states = folder_matches(arena, config->state_folder, STATE_FOLDER_PATTERN);
    VEC_EACH (state, &states) {
        struct workspace_row row = {arena, *state, .last = ""};
        struct error error;
        if (read_row(&row, &error))
            VEC_PUSH(arena, &rows, row);
        else
            *status = cli_fail("%s", error.text);
    }
    if (rows.count)
        qsort(rows.items, rows.count, sizeof *rows.items, compare_recency);
    return rows;
}

static void print_json(struct arena *arena, const struct workspace_row *row, bool dropped)
{
    cJSON *object = json_object(arena);
    json_add_string(object, "workspace", row->path);
    json_add_string(object, "state", row->state);
    json_add_string(object, "last", *row->last ? row->last : NULL);
    json_add_count(object, "waiting", row->waiting);
    json_add_count(object, "jobs", row->jobs);
    json_add_count(object, "bytes", row->bytes);
    cJSON_AddBoolToObject(object, "gone", row->gone);
    if (dropped)
        cJSON_AddTrueToObject(object, "dropped");
    puts(json_print(arena, object));
}

static double mebibytes(const struct workspace_row *row)
{
    return (double)row->bytes / (1 << 20);
}

static const char *name_of(struct arena *arena, const struct workspace_row *row)
{
    return quote_word(arena, row->path ? row->path : row->state);
}

int cli_workspaces(struct arena *arena, const struct options *options)
{
    struct config config;
    struct error error;
    if (!config_load(arena, &options->session.config, &config, &error))
        return cli_fail("%s", error.text);
    int status = 0;
    bool any_gone = false;
    const struct workspace_rows rows = list_rows(arena, &config, &status);
    if (!options->json)
        puts(rows.count ? "LAST ACTIVITY        WAITING  JOBS        SPACE  WORKSPACE"
                        : "No workspace has been used yet.");
    VEC_EACH (row, &rows) {
        row->bytes = folder_space(row->state);
        any_gone = any_gone || row->gone;
        if (options->json)
            print_json(arena, row, false);
        else
            printf("%-19s  %7" PRIu64 "  %4" PRIu64 "  %7.1f MiB  %s%s\n",
                   quote_visible(arena, timeline_time(arena, row->last)), row->waiting, row->jobs,
                   mebibytes(row), name_of(arena, row), row->gone ? " (gone)" : "");
    }
    if (any_gone && !options->json)
        puts("`safesh gc PATH` drops the log and journal of one that is gone. One that was moved is found "
             "again when it is next used.");
    return status;
}

/* Only by name, since a project on an unplugged disk looks gone too, and its journal may hold the only copy
 * of a file. */
static bool choose_gone(struct arena *arena, const struct config *config, const struct workspace_rows *rows,
                        const char *typed, struct workspace_rows *chosen, struct error *error)
{
    char current[PATH_MAX];
    const char *path = path_expand_home(arena, config->home, typed);
    if (*path != '/' && !getcwd(current, sizeof current))
        return fail_errno(error, "cannot find the current folder");
    path = path_tidy(arena, *path == '/' ? path : path_join(arena, current, path));
    const size_t before = chosen->count;
    bool is_there = false;
    VEC_EACH (row, rows) {
        if (!row->path || !equals(row->path, path))
            continue;
        if (row->gone && row->jobs)
            return fail(error, "a job of %s still runs", name_of(arena, row));
        if (row->gone)
            VEC_PUSH(arena, chosen, *row);
        is_there = is_there || !row->gone;
    }
    return chosen->count > before || fail(error,
                                          is_there ? "%s is not gone: run safesh gc there, with no path"
                                                   : "%s is no workspace; see safesh workspaces",
                                          quote_word(arena, path));
}

int cli_gc(struct arena *arena, const struct options *options)
{
    if (!options->operands.count)
        return cli_builtin(arena, options);
    struct config config;
    struct error error;
    if (!config_load(arena, &options->session.config, &config, &error))
        return cli_fail("%s", error.text);
    if (options->older_than)
        return cli_fail("--older-than does not go with a path, whose state is dropped whole");
    int status = 0;
    const struct workspace_rows rows = list_rows(arena, &config, &status);
    struct workspace_rows chosen = {0};
    VEC_EACH (typed, &options->operands)
        if (!choose_gone(arena, &config, &rows, *typed, &chosen, &error))
            return cli_fail("%s", error.text);
    VEC_EACH (row, &chosen) {
        if (!folder_remove(row->state, &row->bytes))
            status = cli_fail("cannot remove all of %s", row->state);
        else if (options->json)
            print_json(arena, row, true);
        else
            printf("dropped the state of %s: %.1f MiB freed\n", name_of(arena, row), mebibytes(row));
    }
    return status;
}
