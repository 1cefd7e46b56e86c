#include "exec/proxy/peer.h"

#include "base/descendants.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/vec.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* /proc can skip an entry while its neighbours come and go. */
enum { ATTEMPTS = 3, INODE_COLUMN = 9 };

struct peer_search {
    struct arena *arena;
    pid_t root;
    struct sockaddr_in6 own, peer; /* The connection's two ends. */
    const char *link;              /* What the tables gave, or NULL until they are read. */
};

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

/* IPv4 addresses are mapped. False for a socket of another family. */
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
    return found.any.sa_family == AF_INET || found.any.sa_family == AF_INET6;
}

/* As /proc prints it, in its table for IPv4 or for IPv6. */
static const char *print_end(struct arena *arena, const struct sockaddr_in6 *end, bool as_v4)
{
    const uint32_t *words = end->sin6_addr.s6_addr32;
    return arena_printf(arena, "%s%08X:%04X",
                        as_v4 ? "" : arena_printf(arena, "%08X%08X%08X", words[0], words[1], words[2]),
                        words[3], ntohs(end->sin6_port));
}

static bool is_same_end(const struct sockaddr_in6 *one, const struct sockaddr_in6 *other)
{
    return one->sin6_port == other->sin6_port && IN6_ARE_ADDR_EQUAL(&one->sin6_addr, &other->sin6_addr);
}

/* Java reaches IPv4 through an IPv6 socket, so that table is searched too. */
static bool is_in_tables(struct peer_search *search, const char *link)
{
    for (int as_v4 = 1; !search->link && as_v4 >= 0; as_v4--)
        search->link = find_in_table(
            search->arena,
            arena_printf(search->arena, "/proc/%d/net/%s", search->root, as_v4 ? "tcp" : "tcp6"),
            arena_printf(search->arena, ": %s %s ", print_end(search->arena, &search->peer, as_v4),
                         print_end(search->arena, &search->own, as_v4)));
    if (!search->link)
        search->link = "";
    return equals(link, search->link);
}

/* To read /proc/net/tcp, the kernel walks the whole machine's hash table, which takes milliseconds. So that
 * is only for where a socket cannot be borrowed, as before Linux 5.6. */
static bool is_peer(struct peer_search *search, int process, const char *number, const char *link)
{
    FD_SCOPED borrowed = (int)syscall(SYS_pidfd_getfd, process, strtol(number, NULL, 10), 0);
    if (borrowed < 0)
        return (process < 0 || errno != EBADF) && is_in_tables(search, link);
    struct sockaddr_in6 near, far;
    return read_end(borrowed, false, &near) && is_same_end(&near, &search->peer) &&
           read_end(borrowed, true, &far) && is_same_end(&far, &search->own);
}

static bool holds_peer(struct peer_search *search, pid_t pid)
{
    const char *path = arena_printf(search->arena, "/proc/%d/fd", pid);
    FD_SCOPED process = (int)syscall(SYS_pidfd_open, pid, 0);
    FD_SCOPED folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    struct strings numbers = {0};
    if (!folder_list(search->arena, path, &numbers))
        return false;
    for (size_t i = numbers.count; i-- > 0;) {
        char link[64] = "";
        if (readlinkat(folder, numbers.items[i], link, sizeof link - 1) > 0 && starts_with(link, "socket:") &&
            is_peer(search, process, numbers.items[i], link))
            return true;
    }
    return false;
}

/* The youngest process, and its newest descriptor, are the likeliest. */
static bool find_holder(int connection, pid_t root)
{
    ARENA_SCOPED(arena);
    struct peer_search search = {&arena, .root = root};
    if (!read_end(connection, false, &search.own) || !read_end(connection, true, &search.peer))
        return false;
    const struct pids pids = descendants_list(&arena, root);
    for (size_t i = pids.count; i-- > 0;)
        if (holds_peer(&search, pids.items[i]))
            return true;
    return holds_peer(&search, root);
}

bool peer_descends_from(int connection, pid_t root)
{
    for (int i = 0; i < ATTEMPTS; i++)
        if (find_holder(connection, root))
            return true;
    return false;
}
