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

/* IPv4 addresses are mapped. */
static bool read_end(int connection, bool of_peer, struct sockaddr_in6 *end)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } found = {0};
    if ((of_peer ? getpeername : getsockname)(connection, &found.any, &(socklen_t){sizeof found}) != 0)
        return false;
    *end = found.v6;
    if (found.any.sa_family == AF_INET)
        end->sin6_addr = (struct in6_addr){.s6_addr32 = {0, 0, htonl(0xffff), found.v4.sin_addr.s_addr}};
    return true;
}

/* As /proc prints it, in its table for IPv4 or for IPv6. */
static const char *print_end(struct arena *arena, const struct sockaddr_in6 *end, bool as_v4)
{
    const uint32_t *words = end->sin6_addr.s6_addr32;
    return arena_printf(arena, "%s%08X:%04X",
                        as_v4 ? "" : arena_printf(arena, "%08X%08X%08X", words[0], words[1], words[2]),
                        words[3], ntohs(end->sin6_port));
}

static const char *find_peer_socket(struct arena *arena, int connection, pid_t root)
{
    struct sockaddr_in6 own, peer;
    if (!read_end(connection, false, &own) || !read_end(connection, true, &peer))
        return NULL;
    /* Java reaches IPv4 through an IPv6 socket, so that table is searched either way. */
    const char *link = NULL;
    for (int as_v4 = IN6_IS_ADDR_V4MAPPED(&peer.sin6_addr); !link && as_v4 >= 0; as_v4--)
        link = find_in_table(
            arena, arena_printf(arena, "/proc/%d/net/%s", root, as_v4 ? "tcp" : "tcp6"),
            arena_printf(arena, ": %s %s ", print_end(arena, &peer, as_v4), print_end(arena, &own, as_v4)));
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
