/* run/builtins/pending.c: `safesh pending`, and the agent's `note` and `request`, which the report and it
 * show. */
#include "base/path.h"
#include "run/builtins/builtin.h"
#include "run/builtins/timeline.h"
#include "store/audit.h"

static void add_line(struct arena *arena, struct strings *lines, const char *label, const char *value)
{
    if (value)
        strings_add(arena, lines, arena_printf(arena, "  %-9s %s", label, value));
}

struct strings pending_lines(struct arena *arena, const struct approval *entry)
{
    static const char *const headings[] = {[APPROVAL_PENDING] = "waiting",
                                           [APPROVAL_REJECTED] = "rejected",
                                           [APPROVAL_ONCE] = "approved once",
                                           [APPROVAL_ALWAYS] = "approved always"};
    const bool granted = entry->grant && entry->status == APPROVAL_ALWAYS;
    struct strings lines = {0};
    strings_add(arena, &lines,
                arena_printf(arena, "%s  %s, asked %s", entry->id,
                             granted ? "granted" : headings[entry->status],
                             timeline_time(arena, entry->time)));
    add_line(arena, &lines, "command", entry->command);
    add_line(arena, &lines, "in", entry->grant ? NULL : entry->cwd);
    add_line(arena, &lines, "stdin", entry->input);
    add_line(arena, &lines, "packages", entry->packages);
    add_line(arena, &lines, "means", entry->meaning);
    add_line(arena, &lines, "why", arena_printf(arena, "%s (%s)", entry->reason, entry->code));
    if (!entry->command)
        add_line(arena, &lines, "program",
                 arena_printf(arena, "%s, with any arguments, in %s", entry->program,
                              entry->scope ? "all workspaces" : "this workspace"));
    else if (entry->program && entry->status == APPROVAL_PENDING)
        add_line(arena, &lines, "--always", arena_printf(arena, "allows the program %s", entry->program));
    return lines;
}

int builtin_pending(const struct reply *reply)
{
    struct arena *arena = reply->arena;
    const char *state = reply->session->view.state;
    struct approvals entries = {0};
    struct error error;
    if (reply->call->all ? !approvals_all(arena, state, &entries, &error) ||
                               !approvals_all(arena, path_parent(arena, state), &entries, &error)
                         : !approvals_pending(arena, state, &entries, &error))
        return reply_failure(reply, &error);
    VEC_EACH (entry, &entries) {
        /* The workspace's own entry only lets `reject` take the id that the user approved. */
        if (entry->scope && audit_is_id(entry->id))
            continue;
        const struct strings lines = pending_lines(arena, entry);
        if (reply->call->json)
            reply_json(reply, approval_json(arena, entry));
        else
            VEC_EACH (line, &lines)
                reply_line(reply, "%s", *line);
    }
    return 0;
}

static int confirm(const struct reply *reply, const char *field, const char *line)
{
    cJSON *object = json_object(reply->arena);
    json_add_string(object, "id", reply->id);
    cJSON_AddTrueToObject(object, field);
    if (reply->call->json)
        reply_json(reply, object);
    else
        reply_line(reply, "%s", line);
    return 0;
}

/* The note is in the request's record already. */
int builtin_note(const struct reply *reply)
{
    return confirm(reply, "noted", "noted for the user's report");
}

/* The gate holds a request for what is not granted, so this runs only once it is. */
int builtin_request(const struct reply *reply)
{
    return confirm(reply, "granted", "granted: send the command that needs it");
}
