/* mcp/tools.h: the tools: their schemas, the check of their arguments, and their actions. */
#ifndef SAFESH_MCP_TOOLS_H
#define SAFESH_MCP_TOOLS_H

#include "base/json.h"
#include "mcp/run.h"

/* The arguments have passed tool_check. */
typedef struct tool_result tool_action(struct arena *arena, const struct session *session,
                                       const cJSON *arguments);

struct tool {
    const char *name;
    tool_action *act;
    const char *description;
    const struct parameter *parameters; /* The last has no name. */
    bool read_only;
    bool open_ended; /* It may reach the network, and may wait for minutes before its command starts. */
};

/* NULL if there is none. */
const struct tool *tool_find(const char *name);
void tools_describe(cJSON *tools);
MUST_CHECK bool tool_check(const struct tool *tool, const cJSON *arguments, struct error *error);

#endif
