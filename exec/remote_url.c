#include "exec/remote_url.h"

#include "base/text.h"
#include "base/vec.h"

#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

static const struct {
    const char *prefix;
    enum transport transport;
    unsigned port;
} schemes[] = {{"https://", TRANSPORT_HTTP, 443},
               {"http://", TRANSPORT_HTTP, 80},
               {"ssh://", TRANSPORT_SSH, 0},
               {"git+ssh://", TRANSPORT_SSH, 0},
               {"ssh+git://", TRANSPORT_SSH, 0}};

/* ssh takes these as arguments, and may put them into a shell command of the user's. */
static bool is_plain(const char *name, const char *characters)
{
    return *name && *name != '-' && !name[strspn(name, characters)];
}

static bool read_port(const char *text, unsigned *port)
{
    if (!*text)
        return true;
    const unsigned long number = is_plain(text + 1, "0123456789") ? strtoul(text + 1, NULL, 10) : 0;
    *port = (unsigned)number;
    return *text == ':' && number > 0 && number <= UINT16_MAX;
}

/* [USER@]HOST[:PORT] */
static struct remote_url read_authority(struct arena *arena, struct remote_url url, const char *scheme,
                                        const char *authority)
{
    const char *at = strrchr(authority, '@'), *host = at ? at + 1 : authority;
    const bool bracketed = *host == '[' && strchr(host, ']');
    const size_t length = strcspn(host + bracketed, bracketed ? "]" : ":");
    url.user = at ? arena_copy(arena, authority, (size_t)(at - authority)) : NULL;
    url.host = arena_copy(arena, host + bracketed, length);
    url.site = arena_printf(arena, "%s%s", scheme, host);
    if (!is_plain(url.host, NAME_CHARACTERS ":") ||
        !read_port(host + length + (bracketed ? 2 : 0), &url.port) ||
        (url.transport == TRANSPORT_SSH && url.user && !is_plain(url.user, NAME_CHARACTERS "@+")))
        return (struct remote_url){.text = url.text};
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
