#include "exec/proxy/peer.h"

#include "base/descendants.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/vec.h"

#include <dirent.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* /proc can skip an entry while its neighbours come and go. */
enum { ATTEMPTS = 3, INODE_COLUMN = 9 };

/* How a descriptor of the socket with these `ends` reads as a link, or NULL. */
static const char *find_in_table(struct arena *arena, const char *path, const char *ends)
{
    FILE *table = fopen(path, "re");
    if (!table)
        return NULL;
    const char *link = NULL;
    for (char line[256]; !link && fgets(line, sizeof line, table);) {
        const struct strings columns =
            strstr(line, ends) ? strings_split(arena, line, " ") : (struct strings){0};
        if (columns.count > INODE_COLUMN && !equals(columns.items[INODE_COLUMN], "0"))
            link = arena_printf(arena, "socket:[%s]", columns.items[INODE_COLUMN]);
    }
    (void)fclose(table);
    return link;
}

static const char *find_peer_socket(struct arena *arena, int connection, pid_t root)
{
    struct sockaddr_in own = {0}, peer = {0};
    if (getsockname(connection, (struct sockaddr *)&own, &(socklen_t){sizeof own}) != 0 ||
        getpeername(connection, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) != 0)
        return NULL;
    /* Java reaches IPv4 through an IPv6 socket. */
    const struct {
        const char *name, *prefix;
    } tables[] = {{"tcp", ""}, {"tcp6", arena_printf(arena, "%016X%08X", 0U, htonl(0xffff))}};
    const char *link = NULL;
    for (size_t i = 0; !link && i < COUNT_OF(tables); i++)
        link = find_in_table(arena, arena_printf(arena, "/proc/%d/net/%s", root, tables[i].name),
                             arena_printf(arena, ": %s%08X:%04X %s%08X:%04X ", tables[i].prefix,
                                          peer.sin_addr.s_addr, ntohs(peer.sin_port), tables[i].prefix,
                                          own.sin_addr.s_addr, ntohs(own.sin_port)));
    return link;
}

static struct strings numbered_entries(struct arena *arena, const char *path)
{
    struct strings paths = {0};
    DIR *folder = folder_open(path);
    if (!folder)
        return paths;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            strings_add(arena, &paths, arena_printf(arena, "%s/%s", path, entry->d_name));
    closedir(folder);
    return paths;
}

static bool holds(pid_t pid, const char *link)
{
    ARENA_SCOPED(arena);
    const struct strings descriptors = numbered_entries(&arena, arena_printf(&arena, "/proc/%d/fd", pid));
    VEC_EACH (path, &descriptors) {
        char target[64] = "";
        if (readlink(*path, target, sizeof target - 1) > 0 && equals(target, link))
            return true;
    }
    return false;
}

static bool search(int connection, pid_t root)
{
    ARENA_SCOPED(arena);
    const char *link = find_peer_socket(&arena, connection, root);
    const struct pids pids = link ? descendants_list(&arena, root) : (struct pids){0};
    if (link && holds(root, link))
        return true;
    VEC_EACH (pid, &pids)
        if (holds(*pid, link))
            return true;
    return false;
}

bool peer_descends_from(int connection, pid_t root)
{
    for (int i = 0; i < ATTEMPTS; i++)
        if (search(connection, root))
            return true;
    return false;
}
