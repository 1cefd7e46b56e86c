/* vet/reviewer.h: asks a separate LLM about one release. */
#ifndef SAFESH_VET_REVIEWER_H
#define SAFESH_VET_REVIEWER_H

#include "base/json.h"
#include "config/config.h"

enum opinion_kind { OPINION_UNCLEAR, OPINION_REJECT, OPINION_APPROVE };

struct opinion {
    enum opinion_kind kind;
    const char *reason; /* Why it rejects, or why there is no clear answer. */
    const char *use;    /* The name@version of its `USE:` line, or NULL. */
};

bool reviewer_is_configured(const struct config *config);
/* `evidence` holds the facts, the warning signs and what is known of the project. It is passed as data. */
struct opinion reviewer_ask(struct arena *arena, const struct config *config, const cJSON *evidence);

#endif
