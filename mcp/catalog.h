/* mcp/catalog.h: the tools as a client is told of them, and the check of a call's arguments. */
#ifndef SAFESH_MCP_CATALOG_H
#define SAFESH_MCP_CATALOG_H

#include "mcp/tools.h"

struct tool {
    const char *name;
    tool_action *act;
    const char *description;
    const struct parameter *parameters; /* The last has no name. */
    bool read_only;
    bool open_ended; /* It may reach the network, and may wait for minutes before its command starts. */
};

/* NULL if there is none. */
const struct tool *catalog_find(const char *name);
void catalog_describe(cJSON *tools);
MUST_CHECK bool catalog_check(const struct tool *tool, const cJSON *arguments, struct error *error);

#endif
