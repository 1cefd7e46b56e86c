/* cli/log.c: `safesh log`. */
#include "base/quote.h"
#include "cli/cli.h"
#include "run/wording.h"
#include "store/approvals.h"
#include "store/audit.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LOG_DEFAULT_COUNT = 20, LOG_COMMAND_BYTES = 200 };

struct listing {
    struct arena *arena;
    bool json;
    struct strings lines; /* Newest first. */
};

static const char *describe_result(struct arena *arena, const cJSON *entry)
{
    const char *answer = json_string(entry, "answer", NULL);
    if (answer)
        return equals(answer, approval_standing_name(STANDING_REJECTED))
                   ? answer
                   : arena_printf(arena, "approved %s", answer);
    const char *decision = json_string(entry, "decision", "?");
    if (!equals(decision, decision_name(DECISION_ALLOW)))
        return arena_printf(arena, "%s %s", decision, json_string(entry, "code", "?"));
    uint64_t status;
    if (!json_count(cJSON_GetObjectItemCaseSensitive(entry, "exit"), &status))
        return "unfinished";
    return arena_printf(arena, "exit %" PRIu64 " %s", status, json_string(entry, "limit", ""));
}

static const char *describe(struct arena *arena, const cJSON *entry)
{
    const char *command = json_string(entry, "command", json_string(entry, "program", ""));
    return quote_visible(arena,
                         arena_printf(arena, "%5s  %s  %-22s  %s", json_string(entry, "id", "?"),
                                      json_string(entry, "time", "?"), describe_result(arena, entry),
                                      wording_shorten(arena, command, strlen(command), LOG_COMMAND_BYTES)));
}

static void list_entry(void *context, const cJSON *entry)
{
    struct listing *listing = context;
    ARENA_SCOPED(scratch);
    const char *line = listing->json ? json_print(&scratch, entry) : describe(&scratch, entry);
    strings_add(listing->arena, &listing->lines, arena_string(listing->arena, line));
}

int cli_log(struct arena *arena, const struct options *options)
{
    struct session session;
    struct error error;
    struct listing listing = {.arena = arena, .json = options->json};
    const uint64_t count = options->count ? options->count : LOG_DEFAULT_COUNT;
    if (!session_open(arena, &options->session, &session, &error) ||
        !audit_recent(session.view.state, count, list_entry, &listing, &error))
        return cli_fail("%s", error.text);
    for (size_t i = listing.lines.count; i > 0; i--)
        puts(listing.lines.items[i - 1]);
    return 0;
}
