/* rules/pattern.h: PCRE2 patterns that match one whole argument. */
#ifndef SAFESH_RULES_PATTERN_H
#define SAFESH_RULES_PATTERN_H

#include "base/arena.h"
#include "base/error.h"

struct pattern;

/* Zero, for a pattern that is broken or ran past its match limit, must end in a refusal. */
enum match { MATCH_FAILED, MATCH_NO, MATCH_YES };

/* Compiled when first needed, since most calls use few of their rule's patterns. */
struct pattern *pattern_new(struct arena *arena, const char *source);
MUST_CHECK bool pattern_compile(struct pattern *pattern, struct error *error);
MUST_CHECK enum match pattern_match(struct pattern *pattern, const char *argument);

#endif
