#include "rules/pattern.h"

#include "base/memory.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Room for several passes over the longest argument, and none for runaway backtracking. */
enum { MATCH_LIMIT = 2 * 1000 * 1000, HEAP_LIMIT_KIB = 4096 };

struct pattern {
    const char *source;
    pcre2_code *code;
    pcre2_match_data *data;
    pcre2_match_context *limits;
};

static void release(void *object)
{
    struct pattern *pattern = object;
    pcre2_match_context_free(pattern->limits);
    pcre2_match_data_free(pattern->data);
    pcre2_code_free(pattern->code);
}

struct pattern *pattern_new(struct arena *arena, const char *source)
{
    struct pattern *pattern = ARENA_NEW(arena, struct pattern);
    pattern->source = source;
    arena_defer(arena, release, pattern);
    return pattern;
}

bool pattern_compile(struct pattern *pattern, struct error *error)
{
    if (pattern->limits)
        return true;
    int cause;
    PCRE2_SIZE offset;
    pattern->code = pcre2_compile((PCRE2_SPTR)pattern->source, PCRE2_ZERO_TERMINATED,
                                  PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_DOTALL, &cause, &offset, NULL);
    if (!pattern->code) {
        if (cause == PCRE2_ERROR_HEAP_FAILED)
            memory_exhausted();
        PCRE2_UCHAR message[128];
        pcre2_get_error_message(cause, message, sizeof message);
        return fail(error, "bad pattern `%s`: %s", pattern->source, (const char *)message);
    }
    if (!(pattern->data = pcre2_match_data_create(1, NULL)) ||
        !(pattern->limits = pcre2_match_context_create(NULL)))
        memory_exhausted();
    pcre2_set_match_limit(pattern->limits, MATCH_LIMIT);
    pcre2_set_heap_limit(pattern->limits, HEAP_LIMIT_KIB);
    return true;
}

enum match pattern_match(struct pattern *pattern, const char *argument)
{
    struct error error;
    if (!pattern_compile(pattern, &error))
        return MATCH_FAILED;
    const int found = pcre2_match(pattern->code, (PCRE2_SPTR)argument, PCRE2_ZERO_TERMINATED, 0, 0,
                                  pattern->data, pattern->limits);
    if (found == PCRE2_ERROR_NOMEMORY)
        memory_exhausted();
    if (found == PCRE2_ERROR_NOMATCH)
        return MATCH_NO;
    return found >= 0 ? MATCH_YES : MATCH_FAILED;
}
