/* Operands that may be revisions, pathspecs or paths. git never follows a last symlink in them. */
#include "validators/git/checks.h"
#include "validators/paths.h"

#include <sys/stat.h>

static bool names_file(const struct inquiry *inquiry, const char *text)
{
    struct resolved found;
    if (!inquiry_resolve(inquiry, text, LAST_LINK_KEEP, &found))
        return false;
    return found.region->place == PLACE_OUTSIDE || (found.mode && !S_ISLNK(found.mode));
}

static void check_operands(struct inquiry *inquiry, const struct invocation *invocation, enum role role)
{
    VEC_EACH (argument, &invocation->arguments)
        if (!argument->option && names_file(inquiry, argument->text))
            paths_check_as(inquiry, argument, role);
}

void git_reads_check(struct inquiry *inquiry, const struct invocation *invocation)
{
    check_operands(inquiry, invocation, ROLE_ANY);
}

void git_lists_check(struct inquiry *inquiry, const struct invocation *invocation)
{
    check_operands(inquiry, invocation, ROLE_LIST);
}
