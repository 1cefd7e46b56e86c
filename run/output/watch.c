#include "run/output/watch.h"

static bool watch_write(void *context, const char *bytes, size_t length)
{
    struct watch *watch = context;
    window_add(&watch->end, bytes, length);
    return watch->next.write(watch->next.context, bytes, length);
}

struct sink watch_open(struct arena *arena, struct watch *watch, struct sink next)
{
    *watch = (struct watch){next, window_open(arena, WATCH_BYTES)};
    return (struct sink){watch_write, watch};
}
