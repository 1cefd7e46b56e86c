#include "base/path.h"

#include "base/text.h"

#include <string.h>

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
    if (name[0] == '/')
        return name;
    struct text joined = {.arena = arena};
    text_add(&joined, folder);
    if (*name && !ends_with(folder, "/"))
        text_add_char(&joined, '/');
    text_add(&joined, name);
    return text_string(&joined);
}

const char *path_expand_home(struct arena *arena, const char *home, const char *path)
{
    const char *below = path_below(path, "~");
    return below ? path_join(arena, home, below + strspn(below, "/")) : path;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_parent(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && slash != path ? arena_copy(arena, path, (size_t)(slash - path)) : "/";
}

const char *path_below(const char *path, const char *folder)
{
    size_t length = 0;
    if (folder[0] != '/' || folder[1])
        for (; folder[length]; length++)
            if (path[length] != folder[length])
                return NULL;
    if (path[length] == '/')
        return path + length + 1;
    return path[length] ? NULL : path + length;
}

bool path_within(const char *path, const char *folder)
{
    return path_below(path, folder) != NULL;
}

bool path_within_any(const char *path, const struct strings *folders)
{
    VEC_EACH (folder, folders)
        if (path_within(path, *folder))
            return true;
    return false;
}

const char *path_from(const char *path, const char *folder)
{
    const char *below = path_below(path, folder);
    if (!below)
        return path;
    return *below ? below : ".";
}

bool path_is_tidy(const char *path)
{
    if (*path != '/')
        return false;
    for (const char *name = path + 1;; name++) {
        const size_t dots = strspn(name, ".");
        if (dots <= 2 && (name[dots] == '/' || !name[dots]))
            return false;
        if (!(name = strchr(name, '/')))
            return true;
    }
}

const char *path_tidy(struct arena *arena, const char *path)
{
    const char *done = "/";
    const struct strings names = strings_split(arena, path, "/");
    VEC_EACH (name, &names)
        if (!equals(*name, "."))
            done = equals(*name, "..") ? path_parent(arena, done) : path_join(arena, done, *name);
    return done;
}
