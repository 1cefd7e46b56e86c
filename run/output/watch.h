/* run/output/watch.h: a sink in front of another that remembers how the stream ended. */
#ifndef SAFESH_RUN_OUTPUT_WATCH_H
#define SAFESH_RUN_OUTPUT_WATCH_H

#include "exec/exec.h"
#include "run/output/window.h"

enum { WATCH_BYTES = 8 * 1024 };

struct watch {
    struct sink next;
    struct window end;
};

struct sink watch_open(struct arena *arena, struct watch *watch, struct sink next);

#endif
