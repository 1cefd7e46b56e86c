#include "validators/outputs.h"

#include "base/quote.h"
#include "validators/rm.h"

#include <sys/stat.h>

void outputs_emptied_check(struct check_context *context, const struct invocation *invocation)
{
    VEC_EACH (argument, &invocation->arguments) {
        struct resolved at;
        if (argument->option && argument->role == ROLE_WRITE &&
            check_resolve(context, argument->text, LAST_LINK_FOLLOW, &at) && S_ISDIR(at.mode) &&
            !rm_check_emptied(context, argument->text))
            check_deny(context, "path.sweep",
                       "the output folder is emptied first, and %s is the whole workspace: name one in it",
                       quote_word(context->arena, argument->text));
    }
}
