#include "exec/proxy/endpoint.h"

#include "base/ascii.h"
#include "base/text.h"

#include <arpa/inet.h>
#include <ctype.h>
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
