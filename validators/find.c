#include "validators/find.h"

#include "validators/paths.h"
#include "validators/rm.h"

/* One level of parentheses. A file is "picked" once it must have passed a filter to get this far. */
struct group {
    bool picked_before; /* On the way in. */
    bool picked;        /* In the current alternative. */
    bool leaks;         /* An earlier alternative is true of files that it did not pick. */
    bool negated;
};

struct groups {
    VEC_FIELDS(struct group);
};

static bool picks_by_name(struct arena *arena, const char *pattern)
{
    const struct strings parts = strings_split(arena, pattern, "/");
    VEC_EACH (part, &parts)
        if (!equals(*part, ".") && !rm_is_catch_all(*part))
            return true;
    return false;
}

/* Type, depth, owner and permissions are no filters, since a whole project shares them. */
static bool is_filter(struct arena *arena, const struct argument *test)
{
    if (argument_is_any(test, "-name -path -regex"))
        return test->text && picks_by_name(arena, test->text);
    return argument_is_any(test, "-empty -size -mtime -newer -newermt -inum -lname -xtype -samefile");
}

static void close_group(struct groups *groups)
{
    const struct group closed = groups->items[--groups->count];
    groups->items[groups->count - 1].picked |= closed.picked && !closed.leaks && !closed.negated;
}

/* find evaluates from left to right, so only a filter before `-delete`, in the same alternative, counts. A
 * negated one spares a few files and takes the rest. */
static bool deletes_unpicked(struct arena *arena, const struct invocation *invocation)
{
    struct groups groups = {0};
    VEC_PUSH(arena, &groups, (struct group){0});
    bool negated = false;
    VEC_EACH (term, &invocation->arguments) {
        struct group *group = &groups.items[groups.count - 1];
        if (argument_is(term, "-delete") && !group->picked)
            return true;
        if (argument_is(term, "(")) {
            const struct group opened = {group->picked, group->picked, .negated = negated};
            VEC_PUSH(arena, &groups, opened);
        } else if (argument_is(term, ")") && groups.count > 1) {
            close_group(&groups);
        } else if (argument_is(term, "-o") || argument_is(term, ",")) {
            group->leaks |= !group->picked;
            group->picked = group->picked_before;
        } else if (!negated && is_filter(arena, term)) {
            group->picked = true;
        }
        negated = !negated && (argument_is(term, "!") || argument_is(term, "-not"));
    }
    return false;
}

void find_delete_check(struct check_context *context, const struct invocation *invocation)
{
    struct strings starts = invocation_operands(context->arena, invocation);
    if (!starts.count) {
        paths_check_write_here(context);
        strings_add(context->arena, &starts, ".");
    }
    if (!deletes_unpicked(context->arena, invocation))
        return;
    VEC_EACH (start, &starts)
        if (!rm_check_emptied(context, *start))
            check_deny(context, "path.sweep",
                       "-delete would sweep the whole workspace: start from a folder, or put a filter such "
                       "as -name before each -delete");
}
