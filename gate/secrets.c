/* gate/secrets.c: decides on a command that names secret files.
 *
 * A command that only reads sees a masked copy of each, so that no part of a value can be cut out, and needs
 * no approval. One that could copy or send a file is held, since a masked copy would give it a wrong result.
 */
#include "gate/stages.h"

#include "base/quote.h"
#include "data/secrets.h"
#include "secrets/file.h"
#include "secrets/mask.h"
#include "validators/paths.h"

#include <fnmatch.h>

/* The steps for a pipe keep its data in a file, which is no copy that anyone relies on. */
static bool keeps_output(const struct plan_redirection *redirection)
{
    return redirection->kind != REDIRECT_READ && redirection->kind != REDIRECT_STRING &&
           redirection->kind != REDIRECT_COPY && redirection->fd != 2 &&
           !starts_with(redirection->text, "/dev/") && fnmatch(PIPE_FILE_PATTERN, redirection->text, 0) != 0;
}

static bool command_only_reads(const struct judged *command)
{
    const struct invocation *invocation = &command->match.parsed.invocation;
    VEC_EACH (argument, &invocation->arguments)
        if (argument->role == ROLE_WRITE || argument->role == ROLE_MOVE || argument->role == ROLE_UPLOAD)
            return false;
    return !command->project_code && !is_among(invocation->program, DATA_NEEDS_REAL_FILE);
}

static bool only_reads(const struct check_context *context, const struct verdict *verdict)
{
    VEC_EACH (redirection, &verdict->plan.redirections)
        if (keeps_output(redirection))
            return false;
    VEC_EACH (command, &verdict->commands)
        if (!command_only_reads(command))
            return false;
    return !context->grants;
}

static bool reads_unnamed_files(const struct judged_commands *commands)
{
    VEC_EACH (command, commands) {
        const struct invocation *invocation = &command->match.parsed.invocation;
        if (is_among(invocation->program, DATA_SEARCHERS))
            return true;
        VEC_EACH (argument, &invocation->arguments)
            if (argument->arg->unseen && argument->role == ROLE_READ)
                return true;
    }
    return false;
}

static void check_write(struct check_context *context, const struct request *request, const struct plan *plan,
                        const struct secret_use *use)
{
    bool has_mask =
        request->input && mask_find(arena_copy(context->arena, request->input, request->input_length));
    VEC_EACH (redirection, &plan->redirections)
        has_mask = has_mask || (redirection->kind == REDIRECT_STRING && mask_find(redirection->text));
    VEC_EACH (word, &plan->argv)
        has_mask = has_mask || mask_find(*word);
    if (has_mask)
        check_deny(context, "path.secret",
                   "this would put a mask in place of a secret in %s: use safesh's edit or write tool, which "
                   "restore "
                   "the value, or change only the other lines, as with sed -i",
                   quote_word(context->arena, use->typed));
}

void secrets_judge(struct check_context *context, const struct request *request, struct verdict *verdict)
{
    const struct config *config = context->config;
    if (!context->secrets)
        return;
    const bool masks = config->secrets.mask && only_reads(context, verdict);
    verdict->masked.all = masks && reads_unnamed_files(&verdict->commands);
    VEC_EACH (use, context->secrets) {
        if (use->role == ROLE_WRITE) {
            verdict->masked.written = use->named_as;
            check_write(context, request, &verdict->plan, use);
            continue;
        }
        ARENA_SCOPED(arena);
        if (masks && secret_file_read(&arena, use->named_as, use->at.host).maskable)
            VEC_PUSH(context->arena, &verdict->masked.files, *use);
        else
            paths_hold_secret(context, use);
    }
}
