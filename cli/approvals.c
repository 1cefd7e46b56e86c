/* cli/approvals.c: `safesh pending`, `approve` and `reject`. */
#include "base/quote.h"
#include "cli/cli.h"
#include "run/approval.h"
#include "run/builtins/timeline.h"

#include <stdio.h>

static void print_line(const char *label, const char *value)
{
    ARENA_SCOPED(arena);
    if (value)
        printf("  %-9s %s\n", label, quote_visible(&arena, value));
}

static void print_entry(const struct approval *entry, bool json)
{
    static const char *const headings[] = {[APPROVAL_PENDING] = "waiting",
                                           [APPROVAL_REJECTED] = "rejected",
                                           [APPROVAL_ONCE] = "approved once",
                                           [APPROVAL_ALWAYS] = "approved always"};
    ARENA_SCOPED(arena);
    if (json) {
        puts(json_print(&arena, approval_json(&arena, entry)));
        return;
    }
    puts(quote_visible(&arena, arena_printf(&arena, "%s  %s, asked %s", entry->id, headings[entry->status],
                                            timeline_time(&arena, entry->time))));
    print_line("command", entry->command);
    print_line("in", entry->cwd);
    print_line("stdin", entry->input);
    print_line("packages", entry->packages);
    print_line("why", arena_printf(&arena, "%s (%s)", entry->reason, entry->code));
    if (!entry->command)
        print_line("program",
                   arena_printf(&arena, "%s, with any arguments, in this workspace", entry->program));
    else if (entry->program && entry->status == APPROVAL_PENDING)
        print_line("--always", arena_printf(&arena, "allows the program %s", entry->program));
}

int cli_pending(struct arena *arena, const struct options *options)
{
    struct session session;
    struct approvals entries = {0};
    struct error error;
    if (!session_open(arena, &options->session, &session, &error) ||
        !(options->all ? approvals_all : approval_pending)(arena, session.view.state, &entries, &error))
        return cli_fail("%s", error.text);
    VEC_EACH (entry, &entries)
        print_entry(entry, options->json);
    return 0;
}

static int give_answer(struct arena *arena, const struct options *options, enum approval_status answer)
{
    if (options->operands.count != 1)
        return cli_fail("name one request by its id; see safesh pending");
    struct session session;
    struct approval answered;
    struct error error;
    if (!session_open(arena, &options->session, &session, &error) ||
        !approval_answer(arena, session.view.state, options->operands.items[0], answer, &answered, &error))
        return cli_fail("%s", error.text);
    print_entry(&answered, options->json);
    return 0;
}

int cli_approve(struct arena *arena, const struct options *options)
{
    return give_answer(arena, options, options->always ? APPROVAL_ALWAYS : APPROVAL_ONCE);
}

int cli_reject(struct arena *arena, const struct options *options)
{
    return give_answer(arena, options, APPROVAL_REJECTED);
}
