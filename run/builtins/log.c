/* run/builtins/log.c: `safesh log`. */
#include "base/quote.h"
#include "run/builtins/builtin.h"
#include "run/builtins/timeline.h"
#include "store/audit.h"

#include <string.h>

enum { LOG_DEFAULT_COUNT = 20 };

struct page {
    struct timeline timeline;
    uint64_t count;
    struct strings lines; /* Newest first. */
};

static void add_record(void *context, const cJSON *logged)
{
    struct page *page = context;
    const struct reply *reply = page->timeline.reply;
    if (page->lines.count == page->count || (reply->id && equals(json_string(logged, "id", ""), reply->id)))
        return;
    ARENA_SCOPED(scratch);
    cJSON *record = timeline_record(&scratch, &page->timeline, logged);
    const char *line = reply->call->json ? json_print(&scratch, record)
                                         : quote_visible(&scratch, timeline_line(&scratch, record));
    strings_add(reply->arena, &page->lines, arena_printf(reply->arena, "%s\n", line));
}

int builtin_log(const struct reply *reply)
{
    struct page page = {.timeline = {.reply = reply},
                        .count = reply->call->count ? reply->call->count : LOG_DEFAULT_COUNT};
    struct error error;
    /* One more, since this very request is left out. */
    if (!audit_recent(reply->session->view.state, page.count + 1, add_record, &page, &error))
        return reply_failure(reply, &error);
    for (size_t i = page.lines.count; i > 0; i--)
        (void)reply->out.write(reply->out.context, page.lines.items[i - 1], strlen(page.lines.items[i - 1]));
    return 0;
}
