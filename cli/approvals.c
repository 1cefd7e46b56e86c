/* cli/approvals.c: `safesh approve` and `reject`. */
#include "base/quote.h"
#include "cli/cli.h"
#include "run/approval.h"
#include "run/builtins/builtin.h"
#include "run/output/json.h"
#include "run/output/mask.h"

#include <stdio.h>

static void print_entry(const struct approval *entry, bool json)
{
    ARENA_SCOPED(arena);
    const struct strings lines = pending_lines(&arena, entry);
    if (json)
        puts(json_print(&arena, approval_json(&arena, entry)));
    else
        VEC_EACH (line, &lines)
            puts(quote_visible(&arena, *line));
}

/* One mistyped id answers none of the others. */
static bool find_all(struct arena *arena, const char *state, const struct options *options,
                     struct user_answer answer, struct approvals *asked, struct error *error)
{
    struct strings seen = {0};
    VEC_EACH (id, &options->operands) {
        struct approval entry;
        if (strings_contain(&seen, *id))
            continue;
        if (!approval_find(arena, state, *id, &entry, error) || !approval_check_answer(&entry, answer, error))
            return false;
        if (options->run && !entry.request && !entry.grant)
            return fail(error, "%s has no stored request to run: approve it without --run, and send it again",
                        *id);
        strings_add(arena, &seen, *id);
        VEC_PUSH(arena, asked, entry);
    }
    return asked->count || fail(error, "name a request by its id; see safesh pending");
}

/* As if the agent had sent it again, so it is judged afresh, queued, logged and journaled. */
static int run_again(struct arena *arena, const struct options *options, const struct session *session,
                     const struct approval *entry)
{
    struct options again = {.session = options->session, .json = options->json, .no_input = true};
    struct error error;
    cJSON *stored = json_parse_object(arena, entry->request, strlen(entry->request), &error);
    if (!stored || !mask_unseal(arena, session, stored, &error) ||
        !request_from_json(stored, &again.request, &error))
        return cli_fail("cannot run request %s: %s", entry->id, error.text);
    if (fflush(stdout) != 0)
        return STATUS_BROKEN;
    if (!options->json)
        cli_say(arena_printf(arena, "running %s: %s", entry->id, entry->command));
    return cli_run(arena, &again);
}

static int give_answer(struct arena *arena, const struct options *options, struct user_answer answer)
{
    struct session session;
    struct approvals asked = {0};
    struct error error;
    if (!session_open(arena, &options->session, &session, &error) ||
        !find_all(arena, session.view.state, options, answer, &asked, &error))
        return cli_fail("%s", error.text);
    VEC_EACH (entry, &asked) {
        struct approval answered;
        if (!approval_answer(arena, session.view.state, entry->id, answer, &answered, &error))
            return cli_fail("%s", error.text);
        print_entry(&answered, options->json);
    }
    int status = 0;
    VEC_EACH (entry, &asked) {
        const int ran = options->run && entry->request ? run_again(arena, options, &session, entry) : 0;
        status = ran ? ran : status;
    }
    return status;
}

int cli_approve(struct arena *arena, const struct options *options)
{
    if (options->everywhere && !options->always)
        return cli_fail("--everywhere needs --always");
    return give_answer(
        arena, options,
        (struct user_answer){options->always ? APPROVAL_ALWAYS : APPROVAL_ONCE, options->everywhere});
}

int cli_reject(struct arena *arena, const struct options *options)
{
    return give_answer(arena, options, (struct user_answer){.status = APPROVAL_REJECTED});
}
