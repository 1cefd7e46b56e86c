/* exec/execution.h: what exec_run is given, and what it gives back. */
#ifndef SAFESH_EXEC_EXECUTION_H
#define SAFESH_EXEC_EXECUTION_H

#include "gate/plan.h"
#include "undo/journal/recorder.h"
#include "view/view.h"

/* Where one of the command's streams goes. False from `write` means that nobody reads it any more.
 * `write` runs on another thread, so it must not allocate from an arena that exec_run or the recorder uses.
 */
struct sink {
    bool (*write)(void *context, const char *bytes, size_t length);
    void *context;
};

/* Why a command is stopped. The reason names the figure reached and the setting. */
struct stop {
    const char *code; /* A literal that starts with `limit.`. */
    char reason[320];
};

/* Asked at each of the watchdog's polls, at least ten times a second but never for a very short command, with
 * the bytes of memory that the command's processes hold. To have it killed, `check` fills `stop` and gives
 * false. It must not block, nor allocate from an arena that exec_run or the recorder uses. */
struct memory_callback {
    bool (*check)(void *context, uint64_t memory, struct stop *stop);
    void *context;
};

struct execution {
    const struct config *config;
    const struct view *view;
    const struct plan *plan;
    int input_fd;         /* Standard input, or -1 for none. Never a terminal. */
    struct sink out, err; /* Two equal sinks share one pipe, which keeps the exact order. */
    /* Told of each change before it is made. NULL for none. The caller opens and finishes it. */
    struct recorder *recorder;
    struct memory_callback memory_callback; /* Zero for none. */
};

/* Of all the command's processes together. */
struct consumption {
    uint64_t peak_memory, cpu_ms, written;
};

struct pushed_ref {
    const char *remote, *ref, *commit;
};

struct outcome {
    int status; /* The command's own, 128+N for a signal, 124 for a limit, 127 for no such program. */
    const char *limit_code; /* Set, with the reason, if a limit stopped it. */
    const char *limit_reason;
    uint64_t duration_ms;
    uint64_t left_running; /* Processes that outlived the command, and were ended. */
    bool signalled;        /* safesh got a signal that asks it to end, and passed it on. */
    struct consumption usage;
    /* Why a change was refused, for one `safesh:` line: the first such reason. Or NULL. */
    const char *refusal;
    bool unrecorded; /* It had a recorder, but the kernel had no listener and `undo.required` is off. */
    struct strings hosts, hosts_refused; /* What the proxy was asked for: NAME:PORT, each once. */
    const char *network_refusal;         /* One `safesh:` line on the refused hosts, or NULL. */
    VEC(struct pushed_ref) pushed;
    const char *pull_request; /* The address of the one that it opened, or NULL. */
};

#endif
