/* exec/remotes/url.h: where one of git's URLs leads. No I/O. */
#ifndef SAFESH_EXEC_REMOTES_URL_H
#define SAFESH_EXEC_REMOTES_URL_H

#include "base/arena.h"

enum transport { TRANSPORT_UNKNOWN, TRANSPORT_FOLDER, TRANSPORT_HTTP, TRANSPORT_SSH };

struct remote_url {
    enum transport transport;
    const char *text;
    const char *site; /* SCHEME://HOST[:PORT], for HTTP. */
    const char *user; /* Or NULL. */
    const char *host; /* Only what a name or an address can hold, with no brackets. */
    unsigned port;    /* 0 where ssh's settings decide. */
    const char *path; /* Of a folder. */
};

struct remote_url remote_url_parse(struct arena *arena, const char *text);

#endif
