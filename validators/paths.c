#include "validators/paths.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "config/grant.h"
#include "secrets/file.h"
#include "validators/file_url.h"
#include "validators/places.h"
#include "validators/rm.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

/* One path, as an argument uses it. */
struct use {
    const char *typed;
    enum role role;
    bool glued;
    struct resolved at;
};

static bool removes(enum role role)
{
    return role == ROLE_DELETE || role == ROLE_MOVE;
}

static bool changes(enum role role)
{
    return removes(role) || role == ROLE_WRITE;
}

static bool has_dotdot_after_name(const char *path)
{
    bool named = false;
    for (const char *part = path; *part; part += strspn(part, "/")) {
        const size_t length = strcspn(part, "/");
        const bool dots = length <= 2 && strspn(part, ".") == length;
        if (dots && length == 2 && named)
            return true;
        named = named || !dots;
        part += length;
    }
    return false;
}

static void check_spelling(struct check_context *context, const struct use *use)
{
    if (!*use->typed) {
        check_deny(context, "path.empty", "an empty argument stands where a path belongs");
    } else if (use->glued) {
        check_deny(context, "path.glued", "a path is glued from differently quoted parts: write it as %s",
                   quote_word(context->arena, use->typed));
    } else if (has_dotdot_after_name(use->typed)) {
        check_deny(context, "path.dotdot", "%s has .. after a name: write it as %s",
                   quote_word(context->arena, use->typed),
                   quote_word(context->arena, path_from(use->at.path, context->cwd)));
    }
}

const char *paths_read_text(const struct check_context *context, const char *cwd, const char *path,
                            size_t limit)
{
    struct resolved at;
    const bool is_visible =
        check_resolve_in(context, cwd, path, LAST_LINK_FOLLOW, &at) && at.region->place != PLACE_OUTSIDE;
    FD_SCOPED fd = is_visible ? direct_open_file(at.host, O_RDONLY) : -1;
    struct text text = {.arena = context->arena};
    return fd < 0 || fd_read_all(fd, limit, &text) ? text_string(&text) : NULL;
}

void paths_hold_secret(struct check_context *context, const struct secret_use *use)
{
    check_ask(context, "path.secret", "%s may hold secrets, so %s it needs the user's approval%s",
              quote_word(context->arena, use->typed), use->role == ROLE_MOVE ? "renaming" : "this use of",
              context->secrets && context->config->secrets.mask
                  ? ". `cat` shows a file of settings, with its secret values masked"
                  : "");
}

/* A folder is no secret (.env is a usual name for a virtualenv), nor is a system's file, such as a CA bundle.
 */
static void check_secret(struct check_context *context, const struct use *use)
{
    if (S_ISDIR(use->at.mode) || use->at.region->place == PLACE_SYSTEM)
        return;
    const char *typed = path_join(context->arena, context->cwd, use->typed);
    const char *named_as = file_is_secret(context->config, use->at.path, use->at.host) ? use->at.path
                           : file_is_secret(context->config, typed, use->at.host)      ? typed
                                                                                       : NULL;
    const struct secret_use secret = {use->typed, named_as, use->role, use->at};
    if (named_as && context->secrets && use->role != ROLE_MOVE)
        VEC_PUSH(context->arena, context->secrets, secret);
    else if (named_as && use->role != ROLE_WRITE)
        paths_hold_secret(context, &secret);
}

/* `/` is the sandbox's own, and often no path at all: `df /`, `--base /`. A parent of the workspace stays
 * outside, since its listing in the sandbox would be a false picture of the user's folder. */
static bool only_names_root(const struct check_context *context, const struct use *use)
{
    return (use->role == ROLE_LIST || use->role == ROLE_ANY) && !use->typed[strspn(use->typed, "/")] &&
           context->config->profile != PROFILE_STRICT;
}

/* A protected symlink whose target is missing would otherwise get its contents through that target. */
static void check_written_name(struct check_context *context, const char *typed)
{
    struct resolved name;
    if (check_resolve(context, typed, LAST_LINK_KEEP, &name) && place_is_protected(name.region))
        place_write(context, typed, &name);
}

static void check_use(struct check_context *context, const struct use *use)
{
    check_spelling(context, use);
    if (removes(use->role)) {
        rm_check_spelling(context, use->typed);
        place_remove(context, use->typed, &use->at, use->role);
    } else if (use->role == ROLE_WRITE) {
        place_write(context, use->typed, &use->at);
        if (!use->at.mode)
            check_written_name(context, use->typed);
    } else if (!only_names_root(context, use)) {
        place_read(context, use->typed, &use->at);
    }
    if (use->role == ROLE_READ || use->role == ROLE_ANY || use->role == ROLE_WRITE ||
        (use->role == ROLE_MOVE && use->at.mode))
        check_secret(context, use);
}

/* False if there is nothing to judge: the argument was refused, or turned out to be no path. */
static bool locate(struct check_context *context, struct use *use, enum last_link last)
{
    const enum resolve_status status =
        resolve_path(context->arena, context->view, context->cwd, use->typed, last, &use->at);
    if (use->role == ROLE_ANY && status != RESOLVE_LOOP)
        return status == RESOLVE_OK && *use->typed && use->at.mode;
    if (status == RESOLVE_LOOP)
        check_deny(context, "path.loop", "%s runs into a loop of symlinks",
                   quote_word(context->arena, use->typed));
    else if (status == RESOLVE_TOO_LONG)
        check_deny(context, "path.long", "%s... is too long: a name has at most %d bytes, and a path %d",
                   quote_word(context->arena, arena_printf(context->arena, "%.40s", use->typed)), NAME_MAX,
                   PATH_MAX - 1);
    return status == RESOLVE_OK;
}

/* The file of `@file`, `name=@file` or `name=<file`, or NULL. */
static const char *uploaded_file(const char *text)
{
    if (text[0] == '@')
        return text + 1;
    const char *after_name = text + strcspn(text, "=\"{ ");
    return starts_with(after_name, "=@") || starts_with(after_name, "=<") ? after_name + 2 : NULL;
}

/* False if the argument names no path. */
static bool read_use(struct arena *arena, const struct argument *argument, struct use *use)
{
    const char *start = argument->text;
    const enum role role = argument->role;
    if (start && role == ROLE_UPLOAD)
        start = uploaded_file(start);
    if (!start || role > ROLE_CHDIR)
        return false;
    *use =
        (struct use){start, role, .glued = (size_t)(start - argument->arg->text) < argument->arg->whole_from};
    if (role == ROLE_UPLOAD) {
        use->typed = arena_copy(arena, start, strcspn(start, ";")); /* Attributes follow, as in `;type=`. */
        use->role = ROLE_READ;
    }
    const char *linked = role == ROLE_ANY ? file_url_path(arena, start) : NULL;
    if (linked)
        *use = (struct use){.typed = linked, .role = role};
    const bool is_stream = equals(use->typed, "-") && !removes(role) && role != ROLE_CHDIR;
    return !is_stream;
}

static void check_unseen(struct check_context *context, enum role role)
{
    if (changes(role))
        context->grants |= GRANT_WORKSPACE;
    if (role == ROLE_DELETE && context->config->profile != PROFILE_CONTAINER)
        check_deny(context, "path.unseen",
                   "what would be deleted cannot be seen: name the paths, or use find -delete or a glob "
                   "such as **/NAME");
}

static void check_argument(struct check_context *context, const struct argument *argument,
                           enum last_link last)
{
    if (argument->arg->unseen) {
        check_unseen(context, argument->role);
        /* `/etc/{}` still tells where it lies. */
        if (!argument->text || argument->text[0] != '/')
            return;
    }
    struct use use;
    if (!read_use(context->arena, argument, &use) || !locate(context, &use, last))
        return;
    if (context->config->profile != PROFILE_CONTAINER)
        check_use(context, &use);
    if (changes(use.role) && place_needs_workspace(use.at.region))
        context->grants |= GRANT_WORKSPACE;
    if (use.role == ROLE_CHDIR)
        context->cwd = use.at.path;
}

void paths_check(struct check_context *context, const struct argument *argument)
{
    check_argument(context, argument, removes(argument->role) ? LAST_LINK_KEEP : LAST_LINK_FOLLOW);
}

void paths_check_as(struct check_context *context, const struct argument *argument, enum role role)
{
    struct argument cast = *argument;
    cast.role = role;
    paths_check(context, &cast);
}

void paths_check_write(struct check_context *context, const struct argument *argument, enum last_link last)
{
    struct argument written = *argument;
    written.role = ROLE_WRITE;
    check_argument(context, &written, last);
}

void paths_check_write_here(struct check_context *context)
{
    const struct arg here = {.text = "."};
    paths_check(context, &(struct argument){.text = here.text, .arg = &here, .role = ROLE_WRITE});
}

void paths_check_all(struct check_context *context, const struct invocation *invocation)
{
    VEC_EACH (argument, &invocation->arguments)
        if (argument->role == ROLE_CHDIR)
            paths_check(context, argument);
    VEC_EACH (argument, &invocation->arguments)
        if (argument->role != ROLE_CHDIR && context->finding.decision != DECISION_DENY)
            paths_check(context, argument);
    if (context->config->profile != PROFILE_CONTAINER)
        rm_check_extent(context, invocation);
}
