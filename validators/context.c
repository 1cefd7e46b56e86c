#include "validators/context.h"

#include <string.h>

bool check_resolve_in(const struct check_context *context, const char *cwd, const char *path,
                      enum last_link last, struct resolved *at)
{
    return resolve_path(context->arena, context->view, cwd, path, last, at) == RESOLVE_OK;
}

bool check_resolve(const struct check_context *context, const char *path, enum last_link last,
                   struct resolved *at)
{
    return check_resolve_in(context, context->cwd, path, last, at);
}

struct strings check_tracked(const struct check_context *context, const struct strings *arguments)
{
    struct strings paths = {0};
    struct text output = {.arena = context->arena};
    if (context->view->git_dir && context->facts && context->facts->git &&
        context->facts->git(context->view, context->view->workspace, arguments, &output))
        for (size_t at = 0; at < output.length; at += strlen(output.bytes + at) + 1)
            strings_add(context->arena, &paths, output.bytes + at);
    return paths;
}
