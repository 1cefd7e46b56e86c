#include "validators/outputs.h"

#include "base/quote.h"
#include "validators/rm.h"

#include <sys/stat.h>

void outputs_emptied_check(struct inquiry *inquiry, const struct invocation *invocation)
{
    VEC_EACH (argument, &invocation->arguments) {
        struct resolved at;
        if (argument->option && argument->role == ROLE_WRITE &&
            inquiry_resolve(inquiry, argument->text, LAST_LINK_FOLLOW, &at) && S_ISDIR(at.mode) &&
            !rm_check_emptied(inquiry, argument->text))
            inquiry_deny(inquiry, "path.sweep",
                         "the output folder is emptied first, and %s is the whole workspace: name one in it",
                         quote_word(inquiry->arena, argument->text));
    }
}
