/* vet/sources/cache.h: replies kept on disk for a while. A cache that cannot be read or written is merely
 * empty. */
#ifndef SAFESH_VET_SOURCES_CACHE_H
#define SAFESH_VET_SOURCES_CACHE_H

#include "config/config.h"
#include "vet/sources/http.h"

/* Seconds. Short, because a yank or a malware report must soon count. */
enum { CACHE_LIFETIME = 3600 };

/* Headers are no part of what is stored, or of its name. */
bool cache_get(struct arena *arena, const struct config *config, struct http_call *call);
void cache_put(const struct config *config, const struct http_call *call);
void cache_drop_expired(const struct config *config);

/* A service that is past its rate limit is left alone, by all of this user's processes, for at most an hour.
 */
void cache_hold_off(const struct config *config, const char *service, uint64_t seconds);
bool cache_is_held_off(const struct config *config, const char *service);

/* Returns no sooner than a second after it last did, in any of this user's processes. */
void cache_pace(const struct config *config);

#endif
