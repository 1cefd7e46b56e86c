#include "validators/paths.h"

#include "base/path.h"
#include "base/quote.h"
#include "rules/grant.h"
#include "validators/file_url.h"
#include "validators/places.h"
#include "validators/rm.h"
#include "view/patterns.h"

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

static void check_spelling(struct inquiry *inquiry, const struct use *use)
{
    if (!*use->typed) {
        inquiry_deny(inquiry, "path.empty", "an empty argument stands where a path belongs");
    } else if (use->glued) {
        inquiry_deny(inquiry, "path.glued", "a path is glued from differently quoted parts: write it as %s",
                     quote_word(inquiry->arena, use->typed));
    } else if (has_dotdot_after_name(use->typed)) {
        inquiry_deny(inquiry, "path.dotdot", "%s has .. after a name: write it as %s",
                     quote_word(inquiry->arena, use->typed),
                     quote_word(inquiry->arena, path_from(use->at.path, inquiry->cwd)));
    }
}

/* A folder is no secret (.env is a usual name for a virtualenv), nor is a system's file, such as a CA bundle.
 */
static void check_secret(struct inquiry *inquiry, const struct use *use)
{
    if (S_ISDIR(use->at.mode) || use->at.region->place == PLACE_SYSTEM)
        return;
    const struct strings *patterns = &inquiry->config->paths.secret;
    if (patterns_match(patterns, use->at.path) ||
        patterns_match(patterns, path_join(inquiry->arena, inquiry->cwd, use->typed)))
        inquiry_ask(inquiry, "path.secret", "%s may hold secrets, so %s it needs the user's approval",
                    quote_word(inquiry->arena, use->typed), use->role == ROLE_MOVE ? "renaming" : "reading");
}

/* `/` is the sandbox's own, and often no path at all: `df /`, `--base /`. A parent of the workspace stays
 * outside, since its listing in the sandbox would be a false picture of the user's folder. */
static bool only_names_root(const struct inquiry *inquiry, const struct use *use)
{
    return (use->role == ROLE_LIST || use->role == ROLE_ANY) && !use->typed[strspn(use->typed, "/")] &&
           inquiry->config->profile != PROFILE_STRICT;
}

/* A protected symlink whose target is missing would otherwise get its contents through that target. */
static void check_written_name(struct inquiry *inquiry, const char *typed)
{
    struct resolved name;
    if (inquiry_resolve(inquiry, typed, LAST_LINK_KEEP, &name) && access_is_protected(name.region))
        access_write(inquiry, typed, &name);
}

static void check_use(struct inquiry *inquiry, const struct use *use)
{
    check_spelling(inquiry, use);
    if (removes(use->role)) {
        rm_check_spelling(inquiry, use->typed);
        access_remove(inquiry, use->typed, &use->at);
    } else if (use->role == ROLE_WRITE) {
        access_write(inquiry, use->typed, &use->at);
        if (!use->at.mode)
            check_written_name(inquiry, use->typed);
    } else if (!only_names_root(inquiry, use)) {
        access_read(inquiry, use->typed, &use->at);
    }
    if (use->role == ROLE_READ || use->role == ROLE_ANY || (use->role == ROLE_MOVE && use->at.mode))
        check_secret(inquiry, use);
}

/* False if there is nothing to judge: the argument was refused, or turned out to be no path. */
static bool locate(struct inquiry *inquiry, struct use *use, enum last_link last)
{
    const enum resolve_status status =
        resolve_path(inquiry->arena, inquiry->view, inquiry->cwd, use->typed, last, &use->at);
    if (use->role == ROLE_ANY && status != RESOLVE_LOOP)
        return status == RESOLVE_OK && *use->typed && use->at.mode;
    if (status == RESOLVE_LOOP)
        inquiry_deny(inquiry, "path.loop", "%s runs into a loop of symlinks",
                     quote_word(inquiry->arena, use->typed));
    else if (status == RESOLVE_TOO_LONG)
        inquiry_deny(inquiry, "path.long", "%s... is too long: a name has at most %d bytes, and a path %d",
                     quote_word(inquiry->arena, arena_printf(inquiry->arena, "%.40s", use->typed)), NAME_MAX,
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

static void check_unseen(struct inquiry *inquiry, enum role role)
{
    if (changes(role))
        inquiry->grants |= GRANT_WORKSPACE;
    if (role == ROLE_DELETE && inquiry->config->profile != PROFILE_CONTAINER)
        inquiry_deny(inquiry, "path.unseen",
                     "what would be deleted cannot be seen: name the paths, or use find -delete or a glob "
                     "such as **/NAME");
}

static void check_argument(struct inquiry *inquiry, const struct argument *argument, enum last_link last)
{
    if (argument->arg->unseen) {
        check_unseen(inquiry, argument->role);
        /* `/etc/{}` still tells where it lies. */
        if (!argument->text || argument->text[0] != '/')
            return;
    }
    struct use use;
    if (!read_use(inquiry->arena, argument, &use) || !locate(inquiry, &use, last))
        return;
    if (inquiry->config->profile != PROFILE_CONTAINER)
        check_use(inquiry, &use);
    if (changes(use.role) && access_needs_workspace(use.at.region))
        inquiry->grants |= GRANT_WORKSPACE;
    if (use.role == ROLE_CHDIR)
        inquiry->cwd = use.at.path;
}

void paths_check(struct inquiry *inquiry, const struct argument *argument)
{
    check_argument(inquiry, argument, removes(argument->role) ? LAST_LINK_KEEP : LAST_LINK_FOLLOW);
}

void paths_check_as(struct inquiry *inquiry, const struct argument *argument, enum role role)
{
    struct argument cast = *argument;
    cast.role = role;
    paths_check(inquiry, &cast);
}

void paths_check_write(struct inquiry *inquiry, const struct argument *argument, enum last_link last)
{
    struct argument written = *argument;
    written.role = ROLE_WRITE;
    check_argument(inquiry, &written, last);
}

void paths_check_write_here(struct inquiry *inquiry)
{
    const struct arg here = {.text = "."};
    paths_check(inquiry, &(struct argument){.text = here.text, .arg = &here, .role = ROLE_WRITE});
}

void paths_check_all(struct inquiry *inquiry, const struct invocation *invocation)
{
    VEC_EACH (argument, &invocation->arguments)
        if (argument->role == ROLE_CHDIR)
            paths_check(inquiry, argument);
    VEC_EACH (argument, &invocation->arguments)
        if (argument->role != ROLE_CHDIR && inquiry->finding.decision != DECISION_DENY)
            paths_check(inquiry, argument);
    if (inquiry->config->profile != PROFILE_CONTAINER)
        rm_check_extent(inquiry, invocation);
}
