#include "exec/host/libexec.h"

#include "base/path.h"
#include "base/vec.h"

#include <limits.h>
#include <unistd.h>

const char *libexec_find(struct arena *arena, const char *name, struct error *error)
{
    /* Unlike realpath, this works after safesh has been replaced by a newer one. */
    char own[PATH_MAX] = "";
    if (readlink("/proc/self/exe", own, sizeof own - 1) < 0) {
        error_set(error, true, "cannot find safesh's own folder");
        return NULL;
    }
    const char *beside = path_parent(arena, own);
    const char *const folders[] = {beside, path_join(arena, path_parent(arena, beside), "libexec/safesh")};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (access(path_join(arena, folders[i], name), X_OK) == 0)
            return path_join(arena, folders[i], name);
    error_set(error, false, "%s is neither in %s nor in %s", name, folders[0], folders[1]);
    return NULL;
}
