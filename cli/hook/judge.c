/* cli/hook/judge.c: the verdict on a client's file tool. */
#include "base/path.h"
#include "base/quote.h"
#include "cli/hook/hook.h"
#include "validators/paths.h"
#include "view/clients.h"

#include <ctype.h>
#include <fnmatch.h>
#include <sys/stat.h>

struct tool_check {
    struct check_context context;
    const struct client *client;
    const struct hook_message *message;
    struct secrets *secrets;
    struct strings *changed;
};

/* A path as the host resolves it: the client's tool runs in no sandbox. */
struct host_path {
    struct resolved name, target; /* They differ if the last name is a symlink. */
};

static bool resolve_on_host(const struct check_context *context, const char *path, struct host_path *out)
{
    struct region everything = {.path = "/", .host = "/", .place = PLACE_SYSTEM};
    const struct view host = {.regions = {&everything, 1, 1}};
    const bool resolved =
        resolve_path(context->arena, &host, context->cwd, path, LAST_LINK_KEEP, &out->name) == RESOLVE_OK &&
        resolve_path(context->arena, &host, "/", out->name.path, LAST_LINK_FOLLOW, &out->target) ==
            RESOLVE_OK;
    out->name.region = resolved ? view_region(context->view, out->name.path) : NULL;
    out->target.region = resolved ? view_region(context->view, out->target.path) : NULL;
    return resolved;
}

/* Clients disagree on what these mean, so the file that is used might not be the one that was judged. */
static bool is_ambiguous(const struct client *client, const char *path)
{
    return !*path || strchr("~@", *path) || starts_with(path, "file:") || isspace((unsigned char)*path) ||
           isspace((unsigned char)path[strlen(path) - 1]) ||
           (client->rewrites && matches_extended(client->rewrites, path, 0));
}

/* The part of a pattern before its first wildcard is literal, and may lead through symlinks. Not in the
 * workspace, though, where one may have come with the project. */
static bool is_among_own(const struct check_context *context, const char *const *patterns, const char *path)
{
    for (; patterns && *patterns; patterns++) {
        const char *wildcard = *patterns + strcspn(*patterns, "*@"), *slash = wildcard;
        while (*wildcard && *slash != '/')
            slash--;
        const char *folder = client_path(context->arena, context->view->home, context->view->workspace,
                                         arena_copy(context->arena, *patterns, (size_t)(slash - *patterns)));
        struct host_path real;
        if (!path_within(folder, context->view->workspace) && resolve_on_host(context, folder, &real))
            folder = real.target.path;
        const char *rest = path_below(path, folder);
        if (rest && (!*wildcard || matches_extended(slash + 1, rest, FNM_PATHNAME | FNM_LEADING_DIR)))
            return true;
    }
    return false;
}

static bool is_private_to_sandbox(const struct region *region)
{
    return region->place == PLACE_SCRATCH || region->place == PLACE_KERNEL || region->place == PLACE_DEVICE ||
           region->place == PLACE_SOCKET;
}

static void check_role(struct check_context *context, const char *path, enum role role)
{
    paths_check(context, &(struct argument){.text = path, .arg = &(struct arg){.text = path}, .role = role});
}

static void check_use(struct check_context *context, const char *path, enum file_use use)
{
    if (use == USE_LIST)
        check_role(context, path, ROLE_LIST);
    if (use == USE_WRITE || use == USE_EDIT)
        check_role(context, path, ROLE_WRITE);
    if (use == USE_SEARCH || use == USE_READ || use == USE_EDIT)
        check_role(context, path, ROLE_READ);
    if (use == USE_DELETE)
        check_role(context, path, ROLE_DELETE);
}

/* No mount hides these from the client. */
static void check_below(struct check_context *context, const char *folder)
{
    VEC_EACH (region, &context->view->regions)
        if (!region->link && (region->place == PLACE_OUTSIDE || is_private_to_sandbox(region)) &&
            path_within(region->path, folder))
            check_deny(context, "path.outside", "%s holds %s, which is hidden: search a narrower folder",
                       quote_word(context->arena, folder), quote_word(context->arena, region->path));
}

static void check_place(struct tool_check *check, const struct hook_path *given, const struct host_path *at)
{
    struct check_context *context = &check->context;
    const struct resolved *file = given->use == USE_DELETE ? &at->name : &at->target;
    if (is_private_to_sandbox(file->region))
        check_deny(context, "path.outside",
                   "%s is outside the workspace. Commands have a %s of their own: reach that through safesh",
                   quote_word(context->arena, file->path), file->region->path);
    check_use(context, at->name.path, given->use);
    if (!equals(file->path, at->name.path))
        check_use(context, file->path, given->use);
    if (given->use <= USE_SEARCH)
        check_below(context, file->path);
    if (context->finding.decision == DECISION_ALLOW && given->use == USE_SEARCH && S_ISDIR(file->mode))
        hook_check_search(context, check->secrets, &check->message->search, file->path);
    else if (context->finding.decision == DECISION_ALLOW &&
             (given->use == USE_READ || given->use == USE_SEARCH))
        hook_check_read(context, check->secrets, file->path);
    /* A client may then look for a file of that name elsewhere. */
    if (given->use == USE_EDIT && check->message->tool->path && !file->mode && *given->path != '/')
        check_deny(context, "path.ambiguous", "%s does not exist: give the file's absolute path",
                   quote_word(context->arena, given->path));
}

static void add_changed(struct tool_check *check, const char *path)
{
    const char *parent = path_parent(check->context.arena, path);
    struct stat status;
    if (lstat(parent, &status) != 0)
        add_changed(check, parent);
    strings_add(check->context.arena, check->changed, path);
}

static void check_path(struct tool_check *check, const struct hook_path *given)
{
    struct check_context *context = &check->context;
    const char *shown = quote_word(context->arena, arena_printf(context->arena, "%.200s", given->path));
    struct host_path at;
    if (is_ambiguous(check->client, given->path)) {
        check_deny(
            context, "path.ambiguous",
            "%s may not take %s literally: give a plain absolute path, or reach the file through safesh",
            check->client->title, shown);
        return;
    }
    if (!resolve_on_host(context, given->path, &at)) {
        check_deny(context, "path.loop", "%s is too long, or runs into a loop of symlinks", shown);
        return;
    }
    /* After a symlink, `..` leads to one place for the kernel and to another for a client that tidies first.
     */
    if (strstr(given->path, "/.."))
        check_role(context, given->path, ROLE_LIST);
    const char *file = given->use == USE_DELETE ? at.name.path : at.target.path;
    if (!is_among_own(context, check->client->writes, file) &&
        (given->use >= USE_WRITE || !is_among_own(context, check->client->reads, file)))
        check_place(check, given, &at);
    if (given->use >= USE_WRITE)
        add_changed(check, at.name.path);
    /* A client writes through a symlink, or replaces it. */
    if (given->use >= USE_WRITE && !equals(file, at.name.path))
        add_changed(check, file);
}

struct finding hook_judge(struct arena *arena, const struct run *run, const struct client *client,
                          const struct hook_message *message, struct strings *changed)
{
    struct tool_check check = {gate_context(arena, &run->session->gate), client, message, run->secrets,
                               changed};
    struct check_context *context = &check.context;
    /* That profile leaves paths to the sandbox, and there is none here. */
    struct config config = run->session->config;
    if (config.profile == PROFILE_CONTAINER)
        config.profile = PROFILE_STANDARD;
    context->config = &config;
    struct host_path cwd;
    if (resolve_on_host(context, message->cwd, &cwd))
        context->cwd = cwd.target.path;
    else
        check_deny(context, "path.loop", "the current folder cannot be resolved");
    if (message->tool->use == USE_REFUSED)
        check_deny(context, "rule.forbidden", "`%s` is off: use safesh's `run`", message->tool->name);
    VEC_EACH (path, &message->paths)
        if (context->finding.decision != DECISION_DENY)
            check_path(&check, path);
    if (message->tool->use >= USE_WRITE)
        hook_check_input(context, run->secrets, message);
    if (context->finding.decision == DECISION_ASK)
        check_deny(context, context->finding.code, "%s. Use %s for this file", context->finding.reason,
                   client->drop_in ? "a command" : "safesh's own `read`, `write` or `edit`");
    return context->finding;
}
