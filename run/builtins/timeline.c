#include "run/builtins/timeline.h"

#include "base/clock.h"
#include "run/output/messages.h"
#include "store/approvals.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { LINE_COMMAND_BYTES = 200 };

static const char *undo_status(struct timeline *timeline, const cJSON *record, const char *id, bool undone)
{
    ARENA_SCOPED(arena);
    struct entry_summary summary;
    struct error error;
    if (!entry_read_summary(&arena, &timeline->reply->journal, id, &summary, &error)) {
        if (errno != ENOENT)
            return "unreadable";
        return json_member(record, "changes") ? "expired" : NULL;
    }
    if (undone)
        return "undone";
    VEC_EACH (earlier, &summary.undoes)
        json_add_string(timeline->undone, *earlier, id);
    return summary.running ? "recording" : "undoable";
}

cJSON *timeline_record(struct arena *arena, struct timeline *timeline, const cJSON *logged)
{
    cJSON *record = json_object(arena);
    JSON_EACH (member, logged)
        cJSON_AddItemToObject(record, member->string, cJSON_Duplicate(member, true));
    if (!timeline->undone)
        timeline->undone = json_object(timeline->reply->arena);
    if (json_member(record, "answer"))
        return record;
    const char *id = json_string(record, "id", "");
    const char *undone_by = json_string(timeline->undone, id, NULL);
    json_add_string(record, "undo", undo_status(timeline, record, id, undone_by != NULL));
    json_add_string(record, "undone_by", undone_by);
    return record;
}

static const char *describe_result(struct arena *arena, const cJSON *record)
{
    const char *answer = json_string(record, "answer", NULL);
    if (answer)
        return equals(answer, approval_status_name(APPROVAL_REJECTED))
                   ? answer
                   : arena_printf(arena, "approved %s", answer);
    const char *decision = json_string(record, "decision", "?");
    if (!equals(decision, decision_name(DECISION_ALLOW)))
        return arena_printf(arena, "%s %s", decision, json_string(record, "code", "?"));
    uint64_t status;
    if (!json_count(json_member(record, "exit"), &status))
        return "unfinished";
    return arena_printf(arena, "exit %" PRIu64 " %s", status, json_string(record, "limit", ""));
}

const char *timeline_time(struct arena *arena, const char *stamp)
{
    const time_t time = clock_read_stamp(stamp);
    struct tm parts;
    char local[64];
    return time && localtime_r(&time, &parts) && strftime(local, sizeof local, "%F %T", &parts)
               ? arena_string(arena, local)
               : stamp;
}

const char *timeline_line(struct arena *arena, const cJSON *record)
{
    const char *command =
        json_string(record, "label", json_string(record, "command", json_string(record, "program", "")));
    return arena_printf(arena, "%5s  %s  %-22s  %-9s  %s%s", json_string(record, "id", "?"),
                        timeline_time(arena, json_string(record, "time", "?")),
                        describe_result(arena, record), json_string(record, "undo", ""),
                        message_shorten(arena, command, strlen(command), LINE_COMMAND_BYTES),
                        json_member(record, "pushed") ? "  (the push stays on the remote)" : "");
}
