/* The hint that needs the workspace's jobs. A command sees no process but its own, so to `ps` or `kill` a
 * server that the agent started is not there, and yet its port is taken. */
#include "run/output/hint.h"
#include "run/output/messages.h"
#include "store/jobs.h"

#include <string.h>

enum { JOBS_NAMED = 3, COMMAND_BYTES = 60 };

static bool looks_for_processes(const struct judged_commands *commands)
{
    VEC_EACH (command, commands)
        if (is_among(command->match.title, "ps pgrep pidof pstree top lsof fuser kill pkill killall"))
            return true;
    return false;
}

static bool met_a_taken_port(struct arena *arena, const struct run *run, const struct window *errors)
{
    return run->outcome.status != 0 &&
           strcasestr(arena_copy(arena, window_bytes(errors), window_length(errors)), "already in use");
}

const char *hint_name_jobs(struct arena *arena, const struct run *run, const struct window *errors)
{
    const bool looked = looks_for_processes(&run->verdict.commands);
    struct jobs jobs = {0};
    struct error unread;
    if ((!looked && !met_a_taken_port(arena, run, errors)) ||
        !jobs_list(arena, run->session->view.state, &jobs, &unread))
        return NULL;
    struct strings named = {0};
    for (size_t i = jobs.count; i-- > 0 && named.count < JOBS_NAMED;) {
        const struct job *job = &jobs.items[i];
        const char *command = json_string(job->record, "command", "");
        if (job->state == JOB_RUNNING && !equals(job->id, run->id))
            strings_add(arena, &named,
                        arena_printf(arena, "`safesh stop %s` ends `%s`", job->id,
                                     message_shorten(arena, command, strlen(command), COMMAND_BYTES)));
    }
    if (!named.count)
        return NULL;
    return arena_printf(arena, "%s: %s",
                        looked ? "jobs are hidden from other commands" : "a job may hold that port",
                        strings_join(arena, &named, "; "));
}
