#include "validators/rsync.h"

#include "base/path.h"
#include "validators/copy.h"
#include "validators/rm.h"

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
        copy_check_arrival(context, operands.items[i],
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
