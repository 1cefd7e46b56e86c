/* run/builtins/log.c: `safesh log`. */
#include "base/path.h"
#include "base/quote.h"
#include "run/builtins/builtin.h"
#include "run/builtins/timeline.h"
#include "store/audit.h"

#include <string.h>

enum { LOG_DEFAULT_COUNT = 20 };

struct page {
    struct timeline timeline;
    uint64_t count;
    struct strings paths; /* If any, only the requests that changed something there. */
    struct strings lines; /* Newest first. */
};

static bool changed_paths(const struct page *page, const cJSON *logged)
{
    ARENA_SCOPED(arena);
    struct entry entry;
    struct error unread;
    if (json_member(logged, "answer") || (json_member(logged, "exit") && !json_member(logged, "changes")) ||
        !entry_read(&arena, &page->timeline.reply->journal, json_string(logged, "id", ""), &entry, &unread))
        return false;
    VEC_EACH (change, &entry.changes)
        if (path_within_any(change->path, &page->paths))
            return true;
    return false;
}

static void add_record(void *context, const cJSON *logged)
{
    struct page *page = context;
    const struct reply *reply = page->timeline.reply;
    if (page->lines.count == page->count || (reply->id && equals(json_string(logged, "id", ""), reply->id)))
        return;
    ARENA_SCOPED(scratch);
    cJSON *record = timeline_record(&scratch, &page->timeline, logged);
    if (page->paths.count && !changed_paths(page, logged))
        return;
    const char *line = reply->call->json ? json_print(&scratch, record)
                                         : quote_visible(&scratch, timeline_line(&scratch, record));
    strings_add(reply->arena, &page->lines, arena_printf(reply->arena, "%s\n", line));
}

int builtin_log(const struct reply *reply)
{
    struct page page = {.timeline = {.reply = reply},
                        .count = reply->call->count ? reply->call->count : LOG_DEFAULT_COUNT};
    struct error error;
    const char *id;
    if (!reply_operands(reply, &id, &page.paths, &error) ||
        (id && !fail(&error, "`safesh show %s` tells of one request; a file called %s is ./%s", id, id, id)))
        return reply_failure(reply, &error);
    /* One more, since this very request is left out. */
    if (!audit_recent(reply->session->view.state, page.paths.count ? UINT64_MAX : page.count + 1, add_record,
                      &page, &error))
        return reply_failure(reply, &error);
    for (size_t i = page.lines.count; i > 0; i--)
        (void)reply->out.write(reply->out.context, page.lines.items[i - 1], strlen(page.lines.items[i - 1]));
    return 0;
}
