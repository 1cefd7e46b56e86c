#include "validators/tar.h"

#include "validators/paths.h"

/* The archive is opened before any `-C` takes effect. */
static void check_archives(struct check_context *context, const struct invocation *invocation, bool written)
{
    VEC_EACH (argument, &invocation->arguments)
        if (argument_is(argument, "--file"))
            paths_check_as(context, argument, written ? ROLE_WRITE : ROLE_READ);
}

void tar_check(struct check_context *context, const struct invocation *invocation)
{
    const bool packs = invocation_option(invocation, "--create") != NULL;
    const bool unpacks =
        invocation_option(invocation, "--extract") && !invocation_option(invocation, "--to-stdout");
    const bool removes = invocation_option(invocation, "--remove-files") != NULL;
    check_archives(context, invocation, packs || invocation_option(invocation, "--delete"));

    struct invocation members = {.recursive = true}; /* Those since the last `-C`. */
    VEC_EACH (argument, &invocation->arguments) {
        if (argument_is(argument, "--directory")) {
            paths_check_all(context, &members);
            members.arguments.count = 0;
            paths_check_as(context, argument, ROLE_CHDIR);
        } else if (!argument->option && packs) {
            struct argument member = *argument;
            member.role = removes ? ROLE_DELETE : ROLE_READ;
            VEC_PUSH(context->arena, &members.arguments, member);
        }
    }
    paths_check_all(context, &members);
    if (unpacks)
        paths_check_write_here(context);
}
