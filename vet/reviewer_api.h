/* vet/reviewer_api.h: puts the question to a model's HTTP API. */
#ifndef SAFESH_VET_REVIEWER_API_H
#define SAFESH_VET_REVIEWER_API_H

#include "base/text.h"
#include "config/config.h"

struct answer {
    struct text text;
    size_t good_searches, failed_searches;
};

/* False unless the model finished its answer. `key` may be NULL. `problem` may quote the server, and so the
 * key. */
MUST_CHECK bool reviewer_api_ask(const struct reviewer_settings *settings, const char *key,
                                 const char *question, struct answer *answer, const char **problem);

#endif
