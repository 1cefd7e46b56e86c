#include "validators/packages/npx.h"

#include "base/path.h"
#include "validators/packages/install.h"
#include "view/resolve.h"

#include <string.h>

static bool is_visible(const struct check_context *context, const char *folder, const char *path)
{
    struct resolved at;
    return check_resolve_in(context, folder, path, LAST_LINK_FOLLOW, &at) && at.mode &&
           at.region->place != PLACE_OUTSIDE;
}

/* Looks from the current folder upwards, as Node does. */
static bool is_in_reach(const struct check_context *context, const char *path)
{
    const char *folder = context->cwd;
    while (!is_visible(context, folder, path)) {
        if (equals(folder, "/"))
            return false;
        folder = path_parent(context->arena, folder);
    }
    return true;
}

/* A name with a version (`tsc@5`) is no file's name, so it counts as a download. */
static bool is_at_hand(const struct check_context *context, const struct argument *wanted)
{
    const char *name = wanted->text;
    if (wanted->arg->unseen)
        return false;
    if (name[0] == '/' || starts_with(name, "./") || starts_with(name, "../"))
        return true;
    if (!*name || (strchr(name, '/') && name[0] != '@')) /* `user/repository` is on GitHub. */
        return false;
    return (!wanted->option &&
            is_in_reach(context, arena_printf(context->arena, "node_modules/.bin/%s", name))) ||
           is_in_reach(context, arena_printf(context->arena, "node_modules/%s/package.json", name));
}

void node_runner_check(struct check_context *context, const struct invocation *invocation)
{
    if (invocation_option(invocation, "--no-install") && !invocation_option(invocation, "--yes"))
        return;
    const bool names_packages = invocation_option(invocation, "--package") != NULL;
    VEC_EACH (argument, &invocation->arguments) {
        const bool wanted = names_packages ? argument_is(argument, "--package") : argument->role == ROLE_TOOL;
        if (wanted && argument->text && !is_at_hand(context, argument))
            install_want_npm(context, invocation, argument);
    }
}
