#include "validators/copy.h"

#include "base/path.h"
#include "base/quote.h"
#include "validators/paths.h"
#include "validators/places.h"
#include "validators/rm.h"

#include <sys/stat.h>

static bool folder_holds(const struct check_context *context, const char *folder, const char *rest)
{
    struct resolved at;
    return check_resolve(context, path_join(context->arena, folder, rest), LAST_LINK_KEEP, &at) && at.mode;
}

/* `source` is about to appear at `target`, with all that it holds. */
static void check_arrival(struct check_context *context, const char *source, const char *target)
{
    struct resolved at;
    if (context->config->profile == PROFILE_CONTAINER || !check_resolve(context, target, LAST_LINK_KEEP, &at))
        return;
    VEC_EACH (region, &context->view->regions) {
        const char *rest = place_is_protected(region) ? path_below(region->path, at.path) : NULL;
        if (rest && (!*rest || folder_holds(context, source, rest)))
            check_deny(context, "path.protected",
                       "%s would replace or make %s, which is protected: leave that out",
                       quote_word(context->arena, source), quote_word(context->arena, region->path));
    }
}

/* What `source` is called in the folder that it goes into. */
static const char *name_on_arrival(struct arena *arena, const char *source, bool with_parents)
{
    const struct strings names = strings_split(arena, source, "/");
    if (with_parents || names.count == 0)
        return strings_join(arena, &names, "/");
    return names.items[names.count - 1];
}

/* Takes the destination off `operands`, if it is among them. NULL for none, as in `ln -s TARGET`. */
static const struct argument *take_destination(const struct invocation *invocation, struct strings *operands)
{
    const struct argument *destination = invocation_option(invocation, "--target-directory");
    if (destination || operands->count < 2)
        return destination;
    operands->count--;
    VEC_EACH (argument, &invocation->arguments)
        if (!argument->option)
            destination = argument;
    return destination;
}

/* Whether the sources go into the destination, and do not take its place. */
static bool goes_inside(const struct check_context *context, const struct invocation *invocation,
                        const char *destination)
{
    const enum last_link last =
        invocation_option(invocation, "--no-dereference") ? LAST_LINK_KEEP : LAST_LINK_FOLLOW;
    struct resolved at;
    return !invocation_option(invocation, "--no-target-directory") &&
           check_resolve(context, destination, last, &at) && S_ISDIR(at.mode);
}

void copy_check(struct check_context *context, const struct invocation *invocation)
{
    struct arena *arena = context->arena;
    struct strings sources = invocation_operands(arena, invocation);
    const struct argument *argument = take_destination(invocation, &sources);
    const char *destination = argument && argument->text ? argument->text : ".";
    const bool inside = goes_inside(context, invocation, destination);
    if (argument && argument->role == ROLE_TEXT)
        paths_check_write(context, argument, inside ? LAST_LINK_FOLLOW : LAST_LINK_KEEP);
    const bool with_parents = invocation_option(invocation, "--parents") != NULL;
    VEC_EACH (source, &sources) {
        const char *name = inside ? name_on_arrival(arena, *source, with_parents) : "";
        check_arrival(context, *source, path_join(arena, destination, name));
    }
}

/* `src` is mirrored in DESTINATION/src, but `src/` and `src/.` in the destination itself. */
static const char *mirror_of(struct arena *arena, const char *source, const char *destination)
{
    const char *name = path_name(source);
    if (!*name || equals(name, ".") || equals(name, ".."))
        return destination;
    return path_join(arena, destination, name);
}

void rsync_copy_check(struct check_context *context, const struct invocation *invocation)
{
    const struct strings operands = invocation_operands(context->arena, invocation);
    for (size_t i = 0; i + 1 < operands.count; i++)
        check_arrival(context, operands.items[i],
                      mirror_of(context->arena, operands.items[i], operands.items[operands.count - 1]));
}

void rsync_delete_check(struct check_context *context, const struct invocation *invocation)
{
    const struct strings operands = invocation_operands(context->arena, invocation);
    for (size_t i = 0; i + 1 < operands.count; i++) {
        const char *mirror = mirror_of(context->arena, operands.items[i], operands.items[operands.count - 1]);
        if (!rm_check_emptied(context, mirror))
            check_deny(context, "path.sweep",
                       "--delete would remove all in the workspace that the source lacks: leave it out, or "
                       "mirror into a folder");
    }
}
