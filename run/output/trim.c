#include "run/output/trim.h"

#include <string.h>

static bool trim_write(void *context, const char *bytes, size_t length)
{
    struct trim *trim = context;
    size_t passed = 0;
    while (trim->head_left > 0 && passed < length) {
        const char *newline = memchr(bytes + passed, '\n', length - passed);
        passed = newline ? (size_t)(newline - bytes) + 1 : length;
        if (newline)
            trim->head_left--;
    }
    if (trim->tail > 0)
        window_add(&trim->rest, bytes + passed, length - passed);
    return passed == 0 || trim->next.write(trim->next.context, bytes, passed);
}

struct sink trim_open(struct arena *arena, struct trim *trim, uint64_t head, uint64_t tail, struct sink next)
{
    *trim = (struct trim){.next = next, .head_left = head, .tail = tail};
    if (tail > 0)
        trim->rest = window_open(arena, TRIM_TAIL_MAX_BYTES);
    return head > 0 || tail > 0 ? (struct sink){trim_write, trim} : next;
}

size_t trim_start_of_last_lines(const char *bytes, size_t length, uint64_t count)
{
    size_t end = length - 1; /* A final newline begins no line. */
    for (; count > 0; count--) {
        const char *newline = memrchr(bytes, '\n', end);
        if (!newline)
            return 0;
        end = (size_t)(newline - bytes);
    }
    return end + 1;
}

bool trim_finish(struct trim *trim)
{
    const size_t length = window_length(&trim->rest);
    if (length == 0)
        return false;
    const char *bytes = window_bytes(&trim->rest);
    const size_t start = trim_start_of_last_lines(bytes, length, trim->tail);
    /* With the command over, a reader that has left needs no answer. */
    (void)trim->next.write(trim->next.context, bytes + start, length - start);
    return start == 0 && trim->rest.total > length;
}
