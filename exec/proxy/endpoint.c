#include "exec/proxy/endpoint.h"

#include "base/ascii.h"
#include "base/text.h"
#include "base/vec.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool parse_port(const char *text, uint16_t *port)
{
    const unsigned long number = has_only(text, DIGITS) ? strtoul(text, NULL, 10) : 0;
    *port = (uint16_t)number;
    return number >= 1 && number <= UINT16_MAX;
}

bool endpoint_split(const char *text, struct endpoint *endpoint)
{
    *endpoint = (struct endpoint){0};
    const bool bracketed = *text == '[';
    const char *name = text + bracketed;
    const size_t length = strcspn(name, bracketed ? "]" : ":");
    if (length == 0 || length > ENDPOINT_NAME_MAX || (bracketed && !name[length]))
        return false;
    memcpy(endpoint->name, name, length);
    const char *rest = name + length + bracketed;
    return !*rest || (*rest == ':' && parse_port(rest + 1, &endpoint->port));
}

static bool respell_ipv6(char *name)
{
    struct in6_addr address;
    return inet_pton(AF_INET6, name, &address) == 1 && inet_ntop(AF_INET6, &address, name, ENDPOINT_NAME_MAX);
}

static bool respell_name(char *name)
{
    if (!has_only(name, NAME_CHARACTERS ".-") || name[0] == '.' || strstr(name, ".."))
        return false;
    if (ends_with(name, "."))
        name[strlen(name) - 1] = '\0';
    /* The resolver takes 127.1, 0x7f000001 and 2130706433 for addresses too. */
    struct in_addr address;
    return !inet_aton(name, &address) || inet_ntop(AF_INET, &address, name, ENDPOINT_NAME_MAX);
}

bool endpoint_parse(const char *text, struct endpoint *endpoint)
{
    if (!endpoint_split(text, endpoint))
        return false;
    for (char *letter = endpoint->name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return *text == '[' ? respell_ipv6(endpoint->name) : respell_name(endpoint->name);
}

const char *endpoint_print(struct arena *arena, const struct endpoint *endpoint)
{
    const char *name = arena_printf(arena, strchr(endpoint->name, ':') ? "[%s]" : "%s", endpoint->name);
    return endpoint->port ? arena_printf(arena, "%s:%u", name, endpoint->port) : name;
}

enum { IPV4_OFFSET = 12 };

/* The first that holds an address decides. */
static const struct {
    const char *range, *kind;
} kinds[] = {
    {"0.0.0.0/8", "unspecified"}, {"127.0.0.0/8", "loopback"},  {"169.254.0.0/16", "link-local"},
    {"10.0.0.0/8", "private"},    {"172.16.0.0/12", "private"}, {"192.168.0.0/16", "private"},
    {"100.64.0.0/10", "private"}, {"192.0.0.0/24", "reserved"}, {"224.0.0.0/4", "multicast"},
    {"240.0.0.0/4", "reserved"},  {"0.0.0.0/0", NULL},          {"::/128", "unspecified"},
    {"::1/128", "loopback"},      {"fe80::/10", "link-local"},  {"fc00::/7", "private"},
    {"ff00::/8", "multicast"},    {"2001::/32", "reserved"},    {"2000::/3", NULL},
};

/* NAT64 and 6to4 lead to the IPv4 address that they hold. */
static const struct {
    const char *range;
    size_t offset;
} carriers[] = {{"64:ff9b::/96", IPV4_OFFSET}, {"2002::/16", 2}};

/* Every address is handled as IPv6. */
static struct in6_addr map_ipv4(const void *four_bytes)
{
    struct in6_addr address = {.s6_addr = {[IPV4_OFFSET - 2] = 0xff, 0xff}};
    memcpy(address.s6_addr + IPV4_OFFSET, four_bytes, sizeof(struct in_addr));
    return address;
}

static bool parse(const char *text, struct in6_addr *address)
{
    struct in_addr ipv4;
    if (inet_pton(AF_INET, text, &ipv4) != 1)
        return inet_pton(AF_INET6, text, address) == 1;
    *address = map_ipv4(&ipv4);
    return true;
}

static bool within(const struct in6_addr *address, const char *range)
{
    char text[INET6_ADDRSTRLEN] = "";
    const size_t length = strcspn(range, "/");
    struct in6_addr first;
    if (!range[length] || length >= sizeof text || !parse(memcpy(text, range, length), &first))
        return false;
    const size_t bits =
        strtoul(range + length + 1, NULL, 10) + (strchr(text, ':') ? 0 : IPV4_OFFSET * CHAR_BIT);
    for (size_t i = 0; i < bits && i < sizeof first * CHAR_BIT; i++)
        if ((address->s6_addr[i / CHAR_BIT] ^ first.s6_addr[i / CHAR_BIT]) & (0x80 >> i % CHAR_BIT))
            return false;
    return true;
}

const char *address_inner_kind(const struct sockaddr *address)
{
    struct in6_addr bytes = address->sa_family == AF_INET
                                ? map_ipv4(&((const struct sockaddr_in *)address)->sin_addr)
                                : ((const struct sockaddr_in6 *)address)->sin6_addr;
    for (size_t i = 0; i < COUNT_OF(carriers); i++)
        if (within(&bytes, carriers[i].range))
            bytes = map_ipv4(bytes.s6_addr + carriers[i].offset);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (within(&bytes, kinds[i].range))
            return kinds[i].kind;
    return "reserved";
}

bool address_in_range(const char *name, const char *range)
{
    struct in6_addr address;
    return parse(name, &address) && within(&address, range);
}
