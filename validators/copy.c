#include "validators/copy.h"

#include "base/path.h"
#include "base/quote.h"
#include "validators/access.h"

#include <sys/stat.h>

static bool follow(const struct inquiry *inquiry, const char *from, const char *path, enum last_link last,
                   struct resolved *at)
{
    return resolve_path(inquiry->arena, inquiry->view, from, path, last, at) == RESOLVE_OK;
}

static bool folder_holds(const struct inquiry *inquiry, const char *folder, const char *rest)
{
    struct resolved at;
    return follow(inquiry, inquiry->cwd, path_join(inquiry->arena, folder, rest), LAST_LINK_KEEP, &at) &&
           at.mode;
}

/* `source` is about to appear at `target`, with all that it holds. */
static void check_arrival(struct inquiry *inquiry, const char *source, const char *target)
{
    VEC_EACH (region, &inquiry->view->regions) {
        const char *rest = access_is_protected(region) ? path_below(region->path, target) : NULL;
        if (rest && (!*rest || folder_holds(inquiry, source, rest)))
            inquiry_deny(inquiry, "path.protected",
                         "%s would replace or make %s, which is protected: leave that out",
                         quote_word(inquiry->arena, source), quote_word(inquiry->arena, region->path));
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

/* Takes the destination off `operands`, if it is among them. */
static const char *take_destination(const struct invocation *invocation, struct strings *operands)
{
    const struct argument *folder = invocation_option(invocation, "--target-directory");
    if (folder && folder->text)
        return folder->text;
    return operands->count > 1 ? operands->items[--operands->count] : "."; /* As in `ln -s TARGET`. */
}

void copy_check(struct inquiry *inquiry, const struct invocation *invocation)
{
    struct strings sources = invocation_operands(inquiry->arena, invocation);
    struct resolved destination;
    if (inquiry->config->profile == PROFILE_CONTAINER ||
        !follow(inquiry, inquiry->cwd, take_destination(invocation, &sources), LAST_LINK_FOLLOW,
                &destination))
        return;
    const bool goes_inside =
        S_ISDIR(destination.mode) && !invocation_option(invocation, "--no-target-directory");
    const bool with_parents = invocation_option(invocation, "--parents") != NULL;
    VEC_EACH (source, &sources) {
        const char *name = goes_inside ? name_on_arrival(inquiry->arena, *source, with_parents) : "";
        struct resolved target;
        if (follow(inquiry, destination.path, name, LAST_LINK_KEEP, &target))
            check_arrival(inquiry, *source, target.path);
    }
}
