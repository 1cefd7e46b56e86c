/* mcp/run.h: carries out a request or a list of steps, and words its result for the model. */
#ifndef SAFESH_MCP_RUN_H
#define SAFESH_MCP_RUN_H

#include "mcp/files.h"
#include "run/call.h"

struct tool_result mcp_run(struct arena *arena, const struct session *session,
                           const struct call_input *input);
/* For a call that safesh could not carry out. */
struct tool_result tool_failure(struct arena *arena, const char *cause);

#endif
