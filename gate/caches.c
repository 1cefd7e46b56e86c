/* gate/caches.c: spares a plain reading command the mounts of the user's caches, which slow its start. */
#include "gate/stages.h"

#include "base/path.h"
#include "data/caches.h"

static bool has_cache_within(const struct view *view, const char *path)
{
    VEC_EACH (region, &view->regions)
        if (region->place == PLACE_CACHE && path_within(region->path, path))
            return true;
    return false;
}

static bool reaches_cache(const struct check_context *context, const char *cwd, const char *path)
{
    struct resolved at;
    return check_resolve_in(context, cwd, path, LAST_LINK_FOLLOW, &at) &&
           (at.region->place == PLACE_CACHE || has_cache_within(context->view, at.path));
}

bool caches_are_needed(const struct check_context *context, const struct judged_commands *commands,
                       const struct plan *plan)
{
    if (context->grants || !has_cache_within(context->view, "/"))
        return context->grants;
    VEC_EACH (command, commands) {
        if (is_among(path_name(command->match.parsed.args->items[0].text), DATA_CACHE_PROGRAMS) ||
            reaches_cache(context, command->cwd, "."))
            return true;
        VEC_EACH (argument, &command->match.parsed.invocation.arguments)
            if (argument->text &&
                (argument->arg->unseen || reaches_cache(context, command->cwd, argument->text)))
                return true;
    }
    VEC_EACH (input, &plan->redirections)
        if (input->kind == REDIRECT_READ && reaches_cache(context, plan->cwd, input->text))
            return true;
    return false;
}
