#include "run/packages/imports.h"

#include "base/path.h"
#include "base/text.h"

/* NULL unless the module that holds this path is required directly. */
static const char *provider_of(const struct lock *before, const char *path)
{
    const struct lock known = lock_find(before, path);
    return known.count && known.items->direct ? known.items->name : NULL;
}

struct packages imports_unprovided(struct arena *arena, const struct lock *before, const char *listing)
{
    struct packages found = {0};
    struct strings paths = strings_split(arena, listing, "\n");
    strings_sort(&paths); /* An approval is for the list as it stands. */
    VEC_EACH (path, &paths) {
        const char *name = package_name(arena, before->ecosystem, *path);
        if (name && !provider_of(before, name) && !path_within_any(name, &before->own))
            VEC_PUSH(arena, &found, (struct package){before->ecosystem, name, NULL});
    }
    return found;
}

struct packages imports_resolved(struct arena *arena, const struct lock *before, const struct lock *chosen)
{
    struct packages found = {0};
    VEC_EACH (entry, chosen) {
        const char *provider = provider_of(before, entry->name);
        if (entry->direct && !(provider && equals(provider, entry->name)))
            VEC_PUSH(arena, &found, (struct package){chosen->ecosystem, entry->name, entry->version});
    }
    return found;
}
