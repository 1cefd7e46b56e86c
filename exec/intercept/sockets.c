#include "exec/intercept/sockets.h"

#include "base/file.h"
#include "base/path.h"
#include "exec/intercept/caller.h"
#include "view/resolve.h"

#include <sys/stat.h>
#include <unistd.h>

enum { TABLE_MAX_BYTES = 64 << 20, FIELDS_BEFORE_PATH = 7 };

static bool is_granted(const struct config *config, const char *path)
{
    char real[PATH_MAX];
    VEC_EACH (granted, &config->paths.sockets)
        if (file_real_path(*granted, real) && equals(real, path))
            return true;
    return false;
}

/* A line of /proc/net/unix ends in the address as it was given to bind. */
static const char *address_in(const char *line)
{
    for (int i = 0; i < FIELDS_BEFORE_PATH; i++) {
        line += strcspn(line, " ");
        line += strspn(line, " ");
    }
    return line;
}

static bool leads_to(struct arena *arena, const struct view *view, const char *address, const char *path)
{
    /* The folder that such an address started from is no longer known, so its tail must do. */
    if (starts_with(address, "/proc/"))
        address = path_name(address);
    while (starts_with(address, "./") || starts_with(address, "../"))
        address = strchr(address, '/') + 1;
    if (*address != '/')
        return ends_with(path, arena_printf(arena, "/%s", address));
    struct resolved bound;
    if (resolve_path(arena, view, "/", address, LAST_LINK_FOLLOW, &bound) != RESOLVE_OK)
        return false;
    /* Some servers bind a temporary name, and rename it. */
    return equals(bound.path, path) ||
           (!bound.mode && equals(path_parent(arena, bound.path), path_parent(arena, path)));
}

bool socket_is_the_hosts(struct arena *arena, const struct execution *execution, pid_t thread,
                         const char *path)
{
    const struct region *region = view_region(execution->view, path);
    const bool is_users = region->place == PLACE_READ_GRANT || region->place >= PLACE_WRITE_GRANT;
    struct stat status;
    if (!is_users || lstat(path, &status) != 0 || !S_ISSOCK(status.st_mode) ||
        is_granted(execution->config, path))
        return false;
    struct text table = {.arena = arena};
    struct error unread;
    if (!file_read(caller_entry(thread, "net/unix").text, TABLE_MAX_BYTES, &table, &unread))
        return true;
    const struct strings lines = strings_split(arena, text_string(&table), "\n");
    for (size_t i = 1; i < lines.count; i++) {
        const char *address = address_in(lines.items[i]);
        if (*address && *address != '@' && leads_to(arena, execution->view, address, path))
            return false;
    }
    return true;
}
