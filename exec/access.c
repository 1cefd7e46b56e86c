#include "exec/access.h"

bool access_wanted(const struct execution *execution)
{
    return (execution->plan->grants & (GRANT_REGISTRY | GRANT_REMOTE)) ||
           execution->config->network.hosts.count > 0;
}

bool access_build(struct arena *arena, const struct execution *execution, struct access_proxy proxy,
                  struct access *access, struct error *error)
{
    (void)error;
    *access = (struct access){0};
    const struct strings hosts = strings_split(arena, "registry.npmjs.org pypi.org files.pythonhosted.org", " ");
    if (execution->plan->grants & GRANT_REGISTRY)
        VEC_EACH (host, &hosts)
            VEC_PUSH(arena, &access->hosts, (struct access_host){.name = *host});
    const struct strings names = strings_split(arena, "http_proxy https_proxy HTTP_PROXY HTTPS_PROXY", " ");
    VEC_EACH (name, &names)
        strings_add(arena, &access->variables,
                    arena_printf(arena, "%s=http://%s:%u", *name, proxy.host, proxy.port));
    return true;
}
