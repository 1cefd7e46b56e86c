/* mcp/worker.h: the process that carries out one tool call, and supervises its commands. */
#ifndef SAFESH_MCP_WORKER_H
#define SAFESH_MCP_WORKER_H

#include "mcp/tools.h"

#include <sys/types.h>

struct tool_task {
    const struct session_options *options;
    const struct tool *tool;
    const cJSON *arguments;
    const char *approved; /* The held request that the user has just allowed once, or NULL. */
    /* If that was a step of a list: the result up to there. Those steps must not run again. */
    const char *earlier;
};

struct worker {
    pid_t pid;
    int report_fd;
};

struct worker_report {
    const char *text;
    bool failed;
    const char *held, *question; /* If it waits for approval: the id, and what to ask the user. */
    bool within_list;
    const char *image, *image_type;
};

/* The caller reaps it. If the caller dies, it stops as with worker_stop. */
MUST_CHECK bool worker_start(const struct tool_task *task, struct worker *worker, struct error *error);
/* Its command gets SIGTERM and, if that does not end it, SIGKILL. */
void worker_stop(const struct worker *worker);
/* For a worker that was reaped with this exit status. */
struct worker_report worker_finish(struct arena *arena, struct worker *worker, int status);

#endif
