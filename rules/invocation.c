#include "rules/invocation.h"

#include "base/text.h"

const char *const role_names[] = {
    [ROLE_DELETE] = "delete",
    [ROLE_MOVE] = "move",
    [ROLE_WRITE] = "write",
    [ROLE_READ] = "read",
    [ROLE_LIST] = "list",
    [ROLE_UPLOAD] = "upload",
    [ROLE_ANY] = "any",
    [ROLE_CHDIR] = "chdir",
    [ROLE_TEXT] = "text",
    [ROLE_FLAG] = "flag",
    [ROLE_ASSIGNMENT] = "assignment",
    [ROLE_COMMAND] = "command",
    [ROLE_TOOL] = "tool",
    NULL,
};

bool argument_is(const struct argument *argument, const char *spelling)
{
    return argument->option && strings_contain(argument->option, spelling);
}

bool argument_is_any(const struct argument *argument, const char *spellings)
{
    if (argument->option)
        VEC_EACH (spelling, argument->option)
            if (is_among(*spelling, spellings))
                return true;
    return false;
}

const struct argument *invocation_option(const struct invocation *invocation, const char *spelling)
{
    const struct argument *last = NULL;
    VEC_EACH (argument, &invocation->arguments)
        if (argument_is(argument, spelling))
            last = argument;
    return last;
}

struct strings invocation_operands(struct arena *arena, const struct invocation *invocation)
{
    struct strings operands = {0};
    VEC_EACH (argument, &invocation->arguments)
        if (!argument->option)
            strings_add(arena, &operands, argument->text);
    return operands;
}
