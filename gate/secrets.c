/* gate/secrets.c: decides on a command that names secret files.
 *
 * A command that only reads sees a masked copy of each, so that no part of a value can be cut out, and needs
 * no approval. One that could copy or send a file is held, since a masked copy would give it a wrong result.
 * One that would write a mask where the value belongs is denied. */
#include "gate/stages.h"

#include "base/quote.h"
#include "data/secrets.h"
#include "secrets/file.h"
#include "secrets/secrets.h"
#include "validators/paths.h"

#include <fnmatch.h>
#include <unistd.h>

enum { SEARCHED_MAX_BYTES = 1 << 20 };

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

/* What the request spells out: its words and its input. */
static const char *typed_text(struct arena *arena, const struct request *request, const struct plan *plan)
{
    struct text typed = {.arena = arena};
    text_add_bytes(&typed, request->input ? request->input : "", request->input_length);
    VEC_EACH (redirection, &plan->redirections)
        if (redirection->kind == REDIRECT_STRING)
            text_add(&typed, redirection->text);
    VEC_EACH (word, &plan->argv)
        text_add(&typed, *word);
    return text_string(&typed);
}

static bool file_has(const struct check_context *context, const char *cwd, const char *path, const char *mask)
{
    const char *text = paths_read_text(context, cwd, path, SEARCHED_MAX_BYTES);
    return text && (mask ? strstr(text, mask) : mask_find(text));
}

/* As when the steps for a pipe have kept a masked copy of the file that it now replaces. */
static bool reads_a_mask(const struct check_context *context, const struct verdict *verdict)
{
    VEC_EACH (input, &verdict->plan.redirections)
        if (input->kind == REDIRECT_READ && file_has(context, verdict->plan.cwd, input->text, NULL))
            return true;
    VEC_EACH (command, &verdict->commands)
        VEC_EACH (argument, &command->match.parsed.invocation.arguments)
            if (argument->text && (argument->role == ROLE_READ || argument->role == ROLE_MOVE) &&
                file_has(context, command->cwd, argument->text, NULL))
                return true;
    return false;
}

/* A file that the command names to write, and that lacks `mask` so far. Or NULL. */
static const char *file_gaining(const struct check_context *context, const struct verdict *verdict,
                                const char *mask)
{
    VEC_EACH (output, &verdict->plan.redirections)
        if (keeps_output(output) && !file_has(context, verdict->plan.cwd, output->text, mask))
            return output->text;
    VEC_EACH (command, &verdict->commands)
        VEC_EACH (argument, &command->match.parsed.invocation.arguments)
            if (argument->text && argument->role == ROLE_WRITE &&
                !file_has(context, command->cwd, argument->text, mask))
                return argument->text;
    return NULL;
}

static void deny_mask(struct check_context *context, const char *file)
{
    check_deny(context, "path.secret",
               "this would put a mask in place of a secret in %s: use safesh's edit or write tool, which "
               "restore the value, or change only the other lines, as with sed -i",
               quote_word(context->arena, file));
}

/* Any file may hold a secret's value, and so was shown with its mask. With no state, none was shown yet. */
static void check_typed_masks(struct check_context *context, const struct verdict *verdict, const char *typed)
{
    if (!mask_find(typed) || access(context->view->state, F_OK) != 0)
        return;
    const struct masker *masker =
        secrets_masker(secrets_open(context->arena, context->config, context->view));
    for (const char *at = typed; (at = mask_find(at)); at += MASK_BYTES) {
        const char *file = masker_value(masker, at)
                               ? file_gaining(context, verdict, arena_copy(context->arena, at, MASK_BYTES))
                               : NULL;
        if (file)
            deny_mask(context, file);
    }
}

void secrets_judge(struct check_context *context, const struct request *request, struct verdict *verdict)
{
    const struct config *config = context->config;
    if (!context->secrets)
        return;
    const bool reads = only_reads(context, verdict), masks = config->secrets.mask && reads;
    const char *typed = reads ? "" : typed_text(context->arena, request, &verdict->plan);
    check_typed_masks(context, verdict, typed);
    verdict->masked.all = masks && reads_unnamed_files(&verdict->commands);
    VEC_EACH (use, context->secrets) {
        if (use->role == ROLE_WRITE) {
            verdict->masked.written = use->named_as;
            if (mask_find(typed) || reads_a_mask(context, verdict))
                deny_mask(context, use->typed);
            continue;
        }
        ARENA_SCOPED(arena);
        if (masks && secret_file_read(&arena, use->named_as, use->at.host).maskable)
            VEC_PUSH(context->arena, &verdict->masked.files, *use);
        else
            paths_hold_secret(context, use);
    }
}
