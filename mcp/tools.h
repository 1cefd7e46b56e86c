/* mcp/tools.h: what the tools do. Each runs in its call's own process. */
#ifndef SAFESH_MCP_TOOLS_H
#define SAFESH_MCP_TOOLS_H

#include "base/json.h"
#include "run/run.h"

struct tool_result {
    const char *text;
    bool failed;
    const struct run *run; /* The last request made, or NULL. */
};

/* The arguments have passed catalog_check. */
typedef struct tool_result tool_action(struct arena *arena, const struct session *session,
                                       const cJSON *arguments);
tool_action tool_run, tool_read, tool_write, tool_edit, tool_undo, tool_log, tool_jobs;

/* For a call that safesh could not carry out. */
struct tool_result tool_failure(struct arena *arena, const char *cause);

#endif
