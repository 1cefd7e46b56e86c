/* Operands that may be revisions, pathspecs or paths. git never follows a last symlink in them. */
#include "validators/git/checks.h"
#include "validators/paths.h"

#include <sys/stat.h>

static bool names_file(const struct check_context *context, const char *text)
{
    struct resolved found;
    if (!check_resolve(context, text, LAST_LINK_KEEP, &found))
        return false;
    return found.region->place == PLACE_OUTSIDE || (found.mode && !S_ISLNK(found.mode));
}

static void check_operands(struct check_context *context, const struct invocation *invocation, enum role role)
{
    VEC_EACH (argument, &invocation->arguments)
        if (!argument->option && names_file(context, argument->text))
            paths_check_as(context, argument, role);
}

void git_reads_check(struct check_context *context, const struct invocation *invocation)
{
    check_operands(context, invocation, ROLE_ANY);
}

void git_lists_check(struct check_context *context, const struct invocation *invocation)
{
    check_operands(context, invocation, ROLE_LIST);
}
