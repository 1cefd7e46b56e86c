#include "exec/remotes/url.h"

#include "base/ascii.h"
#include "base/text.h"
#include "base/vec.h"
#include "exec/proxy/endpoint.h"

#include <string.h>

static const struct {
    const char *prefix;
    enum transport transport;
    unsigned port;
} schemes[] = {{"https://", TRANSPORT_HTTP, PORT_HTTPS},
               {"http://", TRANSPORT_HTTP, PORT_HTTP},
               {"ssh://", TRANSPORT_SSH, 0},
               {"git+ssh://", TRANSPORT_SSH, 0},
               {"ssh+git://", TRANSPORT_SSH, 0}};

/* ssh takes these as arguments, and may put them into a shell command of the user's. */
static bool is_plain(const char *name, const char *characters)
{
    return *name && *name != '-' && has_only(name, characters);
}

/* [USER@]HOST[:PORT] */
static struct remote_url read_authority(struct arena *arena, struct remote_url url, const char *scheme,
                                        const char *authority)
{
    const char *at = strrchr(authority, '@'), *host = at ? at + 1 : authority;
    url.user = at ? arena_copy(arena, authority, (size_t)(at - authority)) : NULL;
    struct endpoint typed;
    if (!endpoint_split(host, &typed) || !is_plain(typed.name, NAME_CHARACTERS ".-:") ||
        (url.transport == TRANSPORT_SSH && url.user && !is_plain(url.user, NAME_CHARACTERS ".-@+")))
        return (struct remote_url){.text = url.text};
    url.host = arena_string(arena, typed.name);
    url.port = typed.port ? typed.port : url.port;
    url.site = arena_printf(arena, "%s%s", scheme, host);
    return url;
}

struct remote_url remote_url_parse(struct arena *arena, const char *text)
{
    struct remote_url url = {.text = text};
    for (size_t i = 0; i < COUNT_OF(schemes); i++) {
        if (!starts_with(text, schemes[i].prefix))
            continue;
        const char *rest = text + strlen(schemes[i].prefix);
        url.transport = schemes[i].transport;
        url.port = schemes[i].port;
        return read_authority(arena, url, schemes[i].prefix, arena_copy(arena, rest, strcspn(rest, "/?#")));
    }
    const char *end = text + strcspn(text, ":/[");
    if (*end == '[')
        end += strcspn(end, "]") + (strchr(end, ']') != NULL);
    if (*end != ':' || starts_with(text, "file://")) {
        url.transport = TRANSPORT_FOLDER;
        url.path = starts_with(text, "file://") ? text + strlen("file://") : text;
        return url;
    }
    if (starts_with(end, "://") || starts_with(end, "::"))
        return url;
    url.transport = TRANSPORT_SSH;
    return read_authority(arena, url, "", arena_copy(arena, text, (size_t)(end - text)));
}
