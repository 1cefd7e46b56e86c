#include "validators/context.h"

#include <string.h>

bool inquiry_resolve_in(const struct inquiry *inquiry, const char *cwd, const char *path, enum last_link last,
                        struct resolved *at)
{
    return resolve_path(inquiry->arena, inquiry->view, cwd, path, last, at) == RESOLVE_OK;
}

bool inquiry_resolve(const struct inquiry *inquiry, const char *path, enum last_link last,
                     struct resolved *at)
{
    return inquiry_resolve_in(inquiry, inquiry->cwd, path, last, at);
}

bool inquiry_is_disposable(const struct inquiry *inquiry, const char *path)
{
    ARENA_SCOPED(arena);
    const struct strings names = strings_split(&arena, path, "/");
    VEC_EACH (name, &names)
        if (strings_contain(&inquiry->config->paths.disposable, *name))
            return true;
    return false;
}

bool inquiry_git(const struct inquiry *inquiry, const char *folder, const struct strings *arguments,
                 struct text *output)
{
    return inquiry->facts && inquiry->facts->git && inquiry->facts->git(folder, arguments, output);
}

struct strings inquiry_tracked(const struct inquiry *inquiry, const struct strings *arguments)
{
    struct strings paths = {0};
    struct text output = {.arena = inquiry->arena};
    if (inquiry->view->git_dir && inquiry_git(inquiry, inquiry->view->workspace, arguments, &output))
        for (size_t at = 0; at < output.length; at += strlen(output.bytes + at) + 1)
            strings_add(inquiry->arena, &paths, output.bytes + at);
    return paths;
}
