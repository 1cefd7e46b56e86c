#include "run/output/mask.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "config/grant.h"
#include "exec/registries/mirrors.h"
#include "secrets/file.h"
#include "secrets/search.h"

#include <sys/stat.h>
#include <unistd.h>

struct mask_stream {
    struct sink next;
    struct secrets *secrets;
    struct arena arena; /* Its own, since it is written on another thread. */
    struct text held, masked;
};

static bool pass_on(struct mask_stream *stream, bool last)
{
    struct text *held = &stream->held, *masked = &stream->masked;
    masked->length = 0;
    const size_t done =
        masker_apply(secrets_masker(stream->secrets), held->bytes, held->length, last, masked);
    held->length -= done;
    memmove(held->bytes, held->bytes + done, held->length);
    return !masked->length || stream->next.write(stream->next.context, masked->bytes, masked->length);
}

/* The command may have made the secret file that it now prints. */
static bool write_masked(void *context, const char *bytes, size_t length)
{
    struct mask_stream *stream = context;
    secrets_refresh(stream->secrets);
    if (!stream->held.length && masker_passes(secrets_masker(stream->secrets), bytes, length))
        return stream->next.write(stream->next.context, bytes, length);
    text_add_bytes(&stream->held, bytes, length);
    return pass_on(stream, false);
}

static void release(void *arena)
{
    arena_release(arena);
}

struct sink mask_stream_open(struct arena *arena, const struct run *run, struct sink next)
{
    if (run->unmasked || !run->session->config.secrets.mask)
        return next;
    struct mask_stream *stream = ARENA_NEW(arena, struct mask_stream);
    *stream = (struct mask_stream){next, run->secrets, .held.arena = &stream->arena,
                                   .masked.arena = &stream->arena};
    arena_defer(arena, release, &stream->arena);
    return (struct sink){write_masked, stream};
}

void mask_stream_finish(struct sink sink)
{
    struct mask_stream *stream = sink.context;
    if (sink.write == write_masked && stream->held.length)
        (void)pass_on(stream, true); /* A sink remembers its own failure. */
}

/* A file that was judged maskable and no longer is shows as empty. */
static void add_copy(struct arena *arena, struct secrets *secrets, const struct secret_use *use, bool named,
                     struct plan *plan)
{
    VEC_EACH (copy, &plan->covers)
        if (equals(copy->path, use->at.path))
            return;
    const struct secret_file file = secret_file_read(arena, use->named_as, use->at.host);
    if (file.text && (named || use->at.region->place == PLACE_READ_GRANT))
        secrets_add_text(secrets, use->named_as, file.text);
    const char *text = file.maskable ? file.text : NULL,
               *masked = text ? secrets_mask(secrets, arena, text) : "";
    if (S_ISREG(use->at.mode) && (text ? !equals(masked, text) : named))
        VEC_PUSH(arena, &plan->covers, (struct plan_file){use->at.path, masked});
}

static void add_granted(struct arena *arena, const struct session *session, const char *cwd, const char *path,
                        struct strings *files)
{
    struct resolved at;
    if (resolve_path(arena, &session->view, cwd, path, LAST_LINK_FOLLOW, &at) != RESOLVE_OK ||
        at.region->place != PLACE_READ_GRANT || !S_ISDIR(at.mode))
        return;
    const struct strings found = search_below(arena, &session->config, at.path);
    strings_extend(arena, files, &found);
}

/* A read grant may be huge, so it is walked only for a command that is about to walk it too. */
static struct strings searched_files(struct arena *arena, const struct run *run)
{
    secrets_refresh(run->secrets);
    const struct strings known = secrets_files(run->secrets);
    struct strings files = {0};
    strings_extend(arena, &files, &known);
    VEC_EACH (command, &run->verdict.commands) {
        bool names_path = false;
        VEC_EACH (argument, &command->match.parsed.invocation.arguments) {
            const bool is_path =
                argument->text && (argument->role == ROLE_READ || argument->role == ROLE_LIST);
            names_path |= is_path;
            if (is_path)
                add_granted(arena, run->session, command->cwd, argument->text, &files);
        }
        if (!names_path)
            add_granted(arena, run->session, command->cwd, ".", &files);
    }
    return files;
}

/* An installer can leave a token in a lock file, for any later command to print. Reading the user's settings
 * would add 3% to every command, so the file has-logins says whether there is a token to find. */
void mask_logins(struct arena *arena, const struct run *run)
{
    const struct session *session = run->session;
    const char *mark = path_join(arena, session->view.state, "has-logins");
    const bool is_marked = access(mark, F_OK) == 0;
    if (!is_marked && !(run->verdict.plan.grants & GRANT_REGISTRY) && !session->config.network.logins.count)
        return;
    const struct strings logins = logins_secrets(arena, &session->config, &session->view);
    VEC_EACH (login, &logins)
        secrets_add_value(run->secrets, *login);
    struct error ignored; /* The next installer tries again. */
    if (logins.count && !is_marked && folder_make(session->view.state, &ignored))
        (void)!file_replace(mark, "", 0, &ignored);
}

void mask_files(struct arena *arena, const struct run *run, struct plan *plan)
{
    if (run->unmasked)
        return;
    VEC_EACH (use, &run->verdict.masked.files)
        add_copy(arena, run->secrets, use, true, plan);
    if (!run->verdict.masked.all)
        return;
    const struct strings files = searched_files(arena, run);
    VEC_EACH (file, &files) {
        struct secret_use use = {.named_as = *file};
        if (resolve_path(arena, &run->session->view, "/", *file, LAST_LINK_FOLLOW, &use.at) == RESOLVE_OK &&
            use.at.region->place != PLACE_OUTSIDE)
            add_copy(arena, run->secrets, &use, false, plan);
    }
}

/* Gives NULL to fail. */
typedef const char *string_change(struct secrets *secrets, struct arena *arena, const char *string);

static bool change_strings(struct arena *arena, struct secrets *secrets, cJSON *value, string_change *change)
{
    const char *changed = cJSON_IsString(value) ? change(secrets, arena, value->valuestring) : "";
    if (!changed)
        return false;
    if (cJSON_IsString(value) && !equals(changed, value->valuestring))
        cJSON_SetValuestring(value, changed);
    for (cJSON *member = value->child; member; member = member->next)
        if (!change_strings(arena, secrets, member, change))
            return false;
    return true;
}

void mask_record(struct arena *arena, const struct run *run, cJSON *record)
{
    /* What a command spells out for a secret file is about to be a secret. */
    const char *written = run->verdict.masked.written;
    if (written) {
        struct strings lines = {0};
        strings_extend(arena, &lines, &run->verdict.plan.argv);
        VEC_EACH (redirection, &run->verdict.plan.redirections)
            if (redirection->kind == REDIRECT_STRING)
                strings_add(arena, &lines, redirection->text);
        secrets_add_text(run->secrets, written, strings_join(arena, &lines, "\n"));
    }
    change_strings(arena, run->secrets, record, secrets_mask);
}

/* Not a run's own, which may have learned a value that no file holds yet, and that none could give back. */
static struct secrets *secrets_on_disk(struct arena *arena, const struct session *session)
{
    struct secrets *secrets = secrets_open(arena, &session->config, &session->view);
    secrets_refresh(secrets);
    return secrets;
}

void mask_seal(struct arena *arena, const struct session *session, cJSON *record)
{
    change_strings(arena, secrets_on_disk(arena, session), record, secrets_seal);
}

bool mask_unseal(struct arena *arena, const struct session *session, cJSON *record, struct error *error)
{
    return change_strings(arena, secrets_on_disk(arena, session), record, secrets_unseal) ||
           fail(error, "it held a secret value that has changed since; send the command again");
}

static struct strings masked_list(struct arena *arena, struct secrets *secrets, const struct strings *list)
{
    struct strings masked = {0};
    VEC_EACH (string, list)
        strings_add(arena, &masked, secrets_mask(secrets, arena, *string));
    return masked;
}

static bool holds_secret(struct arena *arena, const struct run *run, const char *text, size_t length)
{
    const char *string = text ? arena_copy(arena, text, length) : "";
    return !equals(secrets_mask(run->secrets, arena, string), string);
}

void mask_messages(struct arena *arena, struct run *run)
{
    struct verdict *verdict = &run->verdict;
    const struct request *request = run->request;
    verdict->finding.reason = secrets_mask(run->secrets, arena, verdict->finding.reason);
    verdict->plan.argv = masked_list(arena, run->secrets, &verdict->plan.argv);
    run->notes = masked_list(arena, run->secrets, &run->notes);
    /* A step with a mask would be another command, so these are left to `safesh continue`. */
    if (!run->ran && (holds_secret(arena, run, request->command, request->command_length) ||
                      holds_secret(arena, run, request->input, request->input_length))) {
        verdict->next = (struct steps){0};
        verdict->span = (struct span){0};
    }
}

bool mask_restore(struct arena *arena, struct secrets *secrets, const char *present, const char **text,
                  struct error *error)
{
    secrets_refresh(secrets);
    const bool holds_secrets = !equals(secrets_mask(secrets, arena, present), present);
    struct text restored = {.arena = arena};
    const char *rest = *text;
    for (const char *at; (at = mask_find(rest)); rest = at + MASK_BYTES) {
        const char *mask = arena_copy(arena, at, MASK_BYTES),
                   *value = masker_value(secrets_masker(secrets), mask);
        const bool is_held = value && strstr(present, value);
        if (!is_held && !strstr(present, mask) && (value || holds_secrets))
            return fail(error,
                        "%s masks a secret that this file does not hold. Read the file again, or have the "
                        "program read the value from where it is kept",
                        mask);
        text_add_bytes(&restored, rest, (size_t)(at - rest));
        text_add(&restored, is_held ? value : mask);
    }
    text_add(&restored, rest);
    *text = text_string(&restored);
    return true;
}
