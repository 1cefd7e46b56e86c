/* base/finding.h: a decision with its cause, as every judging layer reports it. */
#ifndef SAFESH_BASE_FINDING_H
#define SAFESH_BASE_FINDING_H

#include "base/arena.h"

/* Strictest first, so that a decision nobody made is a refusal. */
enum decision { DECISION_DENY, DECISION_ASK, DECISION_ALLOW };

struct finding {
    enum decision decision;
    const char *code; /* Stable, and listed in docs/reference/verdicts.md. */
    const char *reason;
};

/* Replaces `finding` only with something stricter, so among equals the first cause is kept. */
__attribute__((format(printf, 5, 6))) void finding_raise(struct arena *arena, struct finding *finding,
                                                         enum decision decision, const char *code,
                                                         const char *format, ...);

/* By decision, then NULL. */
extern const char *const decision_names[];
const char *decision_name(enum decision decision);

#endif
