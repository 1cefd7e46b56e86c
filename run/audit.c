#include "run/audit.h"

#include "base/path.h"
#include "base/wait_status.h"
#include "run/output/json.h"
#include "run/output/mask.h"
#include "run/output/messages.h"
#include "run/packages/vet_process.h"
#include "store/audit.h"
#include "view/state_folder.h"

#include <string.h>
#include <sys/param.h>

/* A glob can have 100,000 matches, and the next call reads this record to find its own id. */
enum { RECORD_MAX_WORDS = 200 };

static void add_argv(cJSON *fields, struct strings argv)
{
    const size_t whole_count = argv.count;
    argv.count = MIN(whole_count, RECORD_MAX_WORDS);
    json_add_strings(fields, "argv", &argv);
    if (argv.count < whole_count)
        json_add_count(fields, "argv_left_out", whole_count - argv.count);
}

static void add_reviews(cJSON *fields, const struct reviews *reviews)
{
    cJSON *list = NULL;
    VEC_EACH (review, reviews) {
        if (review->not_needed)
            continue;
        list = list ? list : cJSON_AddArrayToObject(fields, "packages");
        review_describe(review, json_append_object(list));
    }
    json_add_string(fields, "malware_unchecked", reviews->unchecked);
}

/* Masked first, since the cut could fall within a value. */
static const char *shortened(struct arena *arena, const struct run *run, const char *text)
{
    return text ? message_reason(arena, secrets_mask(run->secrets, arena, text)) : NULL;
}

bool log_request(struct arena *arena, struct run *run, struct error *error)
{
    ARENA_SCOPED(scratch);
    const struct request *request = run->request;
    const struct verdict *verdict = &run->verdict;
    /* A command that runs does not wait for this. */
    if (verdict->finding.decision != DECISION_ALLOW)
        secrets_refresh(run->secrets);
    cJSON *fields = json_object(&scratch);
    json_add_bytes(fields, "command", request->command, MIN(request->command_length, COMMAND_MAX_BYTES));
    json_add_string(fields, "cwd", verdict->plan.cwd ? verdict->plan.cwd : request->cwd);
    json_add_string(fields, "decision", decision_name(verdict->finding.decision));
    json_add_string(fields, "code", verdict->finding.code);
    if (verdict->finding.decision != DECISION_ALLOW || run->approved)
        json_add_string(fields, "reason", shortened(&scratch, run, verdict->finding.reason));
    add_argv(fields, verdict->plan.argv);
    add_reviews(fields, &run->reviews);
    if (request->background)
        cJSON_AddTrueToObject(fields, "background");
    json_add_string(fields, "server", run->session->server);
    if (verdict->builtin.name && equals(verdict->builtin.name, "note"))
        json_add_string(fields, "note", strings_join(&scratch, &verdict->builtin.operands, " "));
    json_add_string(fields, "description", shortened(&scratch, run, request->description));
    json_add_string(fields, "client", run->file_tool.client);
    json_add_string(fields, "tool", run->file_tool.name);
    json_add_string(fields, "call", run->file_tool.call);
    json_add_string(fields, "parents", run->file_tool.parents);
    json_add_string(fields, "label", run->label);
    if (run->by_user)
        cJSON_AddTrueToObject(fields, "by_user");
    const struct view *view = &run->session->view;
    if (!view->state_is_bound && !state_folder_bind(view->state, view->workspace, error))
        return false;
    mask_record(&scratch, run, fields);
    run->id = audit_begin(arena, view->state, fields, error);
    return run->id != NULL;
}

static void add_deliveries(struct arena *arena, cJSON *fields, const struct outcome *outcome)
{
    cJSON *list = outcome->pushed.count ? cJSON_AddArrayToObject(fields, "pushed") : NULL;
    VEC_EACH (pushed, &outcome->pushed) {
        cJSON *item = json_append_object(list);
        json_add_string(item, "remote", pushed->remote);
        json_add_string(item, "ref", pushed->ref);
        json_add_string(item, "commit", pushed->commit);
    }
    struct strings addresses = {0};
    if (outcome->pull_request) {
        strings_add(arena, &addresses, outcome->pull_request);
        json_add_strings(fields, "pull_requests", &addresses);
    }
}

/* Remote-tracking refs are left out, since a fetch can move thousands. */
static void add_refs(cJSON *fields, const struct run *run)
{
    cJSON *list = NULL;
    VEC_EACH (ref, &run->refs) {
        if ((!equals(ref->name, "HEAD") && !starts_with(ref->name, "refs/heads/")) ||
            cJSON_GetArraySize(list) == RECORD_MAX_WORDS)
            continue;
        list = list ? list : cJSON_AddArrayToObject(fields, "refs");
        cJSON *item = json_append_object(list);
        json_add_string(item, "git_dir", path_from(ref->git_dir, run->session->view.workspace));
        json_add_string(item, "ref", ref->name);
        json_add_string(item, "before", ref->before);
        json_add_string(item, "after", ref->after);
    }
}

static void add_lost(cJSON *fields, const struct lost_work *lost)
{
    if (!lost->what)
        return;
    cJSON *object = cJSON_AddObjectToObject(fields, "lost");
    json_add_string(object, "what", lost->what);
    json_add_count(object, "files", lost->files);
    json_add_count(object, "bytes", lost->bytes);
    json_add_strings(object, "paths", &lost->paths);
    json_add_strings(object, "commits", &lost->commits);
}

static bool log_outcome(const struct run *run, const char *failure, struct error *error)
{
    ARENA_SCOPED(scratch);
    cJSON *fields = json_object(&scratch);
    json_add_count(fields, "exit", (uint64_t)(failure ? STATUS_BROKEN : run->outcome.status));
    json_add_count(fields, "duration_ms", run->outcome.duration_ms);
    json_add_string(fields, "limit", run->outcome.limit_code);
    json_add_count(fields, "peak_memory", run->outcome.usage.peak_memory);
    json_add_count(fields, "cpu_ms", run->outcome.usage.cpu_ms);
    json_add_count(fields, "written", run->outcome.usage.written);
    if (run->outcome.hosts.count)
        json_add_strings(fields, "hosts", &run->outcome.hosts);
    if (run->outcome.hosts_refused.count)
        json_add_strings(fields, "hosts_refused", &run->outcome.hosts_refused);
    add_deliveries(&scratch, fields, &run->outcome);
    json_add_string(fields, "error", failure);
    json_add_string(fields, "output", run->output_end);
    changes_add_json(fields, run);
    add_refs(fields, run);
    add_lost(fields, &run->lost);
    if (run->changes.deleted_precious && run->verdict.plan.grants & GRANT_SWAP)
        cJSON_AddTrueToObject(fields, "swap");
    mask_record(&scratch, run, fields);
    return audit_end(run->session->view.state, run->id, fields, error);
}

bool log_end(struct arena *arena, struct run *run, const struct error *failure)
{
    struct error cause;
    if (!log_outcome(run, run->ran ? NULL : failure->text, &cause))
        run->log_failure = arena_string(arena, cause.text);
    return run->ran;
}

bool log_answer(const char *state, const struct approval *answered, struct error *error)
{
    ARENA_SCOPED(scratch);
    cJSON *fields = json_object(&scratch);
    json_add_string(fields, "answer", approval_status_name(answered->status));
    if (answered->command)
        json_add_bytes(fields, "command", answered->command, strnlen(answered->command, COMMAND_MAX_BYTES));
    else
        json_add_string(fields, "program", answered->program);
    json_add_string(fields, "cwd", answered->cwd);
    return audit_answer(state, answered->id, fields, error);
}
