#include "exec/proxy/policy.h"

#include "base/ascii.h"
#include "base/text.h"
#include "exec/proxy/endpoint.h"

#include <string.h>

const char *const net_policy_loopback_names[] = {"localhost", "127.0.0.1", "::1", "0.0.0.0"};

void net_policy_set(struct arena *arena, struct net_policy *policy, const char *name, const char *value)
{
    strings_add(arena, &policy->variables, arena_printf(arena, "%s=%s", name, value));
}

bool net_policy_is_loopback(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(net_policy_loopback_names); i++)
        if (equals(name, net_policy_loopback_names[i]))
            return true;
    return starts_with(name, "127.") && has_only(name, "0123456789.");
}

bool net_policy_parse_host(struct arena *arena, const char *text, struct net_policy_host *host)
{
    const bool is_bare_address = *text != '[' && strchr(text, ':') != strrchr(text, ':');
    struct endpoint typed;
    if (!endpoint_split(is_bare_address ? arena_printf(arena, "[%s]", text) : text, &typed))
        return false;
    *host = (struct net_policy_host){
        .name = lower_case(arena, typed.name), .port = typed.port, .configured = true};
    return true;
}
