/* mcp/files.h: reads, writes and edits one file by ordinary requests, so that the gate, the sandbox and the
 * journal apply. */
#ifndef SAFESH_MCP_FILES_H
#define SAFESH_MCP_FILES_H

#include "run/run.h"

enum {
    FILES_MAX_BYTES = 4 * 1024 * 1024,   /* Of a file that is written or edited. */
    FILES_IMAGE_BYTES = 3 * 1024 * 1024, /* In base64 that is 4 MiB, and models take about 5. */
    FILES_READ_BYTES = 24 * 1024,        /* Of the lines that one read gives. */
};

struct tool_result {
    const char *text; /* For the agent: valid UTF-8, never NULL. */
    bool failed;
    /* The last request made, or NULL. If its verdict is `ask`, have that answered and make the call again. */
    struct run *run;
    const char *image, *image_type; /* In base64, with its media type. Or NULL. */
};

/* A path is literal, apart from a leading `~/`. Lines count from 1; 0 leaves that end of the range open. */
struct tool_result files_read(struct arena *arena, const struct session *session, const char *path,
                              uint64_t first, uint64_t last);
/* Makes missing parent folders. */
struct tool_result files_write(struct arena *arena, const struct session *session, const char *path,
                               const char *content);
/* Puts `new` in place of `old`, which must occur exactly once. */
struct tool_result files_edit(struct arena *arena, const struct session *session, const char *path,
                              const char *old, const char *new);

#endif
