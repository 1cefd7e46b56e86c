/* vet/sources/query.h: requests to the sources of facts. Those made before any is read travel together. */
#ifndef SAFESH_VET_SOURCES_QUERY_H
#define SAFESH_VET_SOURCES_QUERY_H

#include "base/json.h"
#include "config/config.h"
#include "vet/sources/http.h"

#include <time.h>

struct research {
    struct arena *arena;
    const struct config *config;
    struct strings *gaps;
    VEC(struct query *) queries;
};

struct query {
    struct research *research;
    const char *source; /* Its name, for messages. */
    const char *base_url;
    struct http_call call;
    const char *problem;            /* Why the reply is of no use. */
    bool answered, fetched, useful; /* Fetched is not from the cache. */
};

/* The request may be changed until any query is read. */
__attribute__((format(printf, 4, 5))) struct query *
query_new(struct research *research, const char *source, const char *base_url, const char *path_format, ...);
bool query_is_absent(struct query *query);
/* Both give NULL, and leave a problem, unless the reply is good. An array comes as the member `items`. */
const char *query_text(struct query *query);
const cJSON *query_json(struct query *query);
/* Records that `fact` stays unknown for want of this reply, which is then never cached. */
void query_gap(struct query *query, const char *fact);
/* Caches the replies that were read and left no gap. */
void research_close(struct research *research);

/* NULL unless the member is a string that is not empty. */
const char *member_text(const cJSON *object, const char *name);
/* An RFC 3339 time, or 0. */
time_t member_time(const cJSON *object, const char *name);

#endif
