/* cli/hook/message.h: a client's hook message to the paths that its tool will use. No I/O. */
#ifndef SAFESH_CLI_HOOK_MESSAGE_H
#define SAFESH_CLI_HOOK_MESSAGE_H

#include "base/json.h"
#include "cli/init/clients.h"

enum { HOOK_MAX_MIB = 32, HOOK_MAX_PATHS = 1000 };

enum hook_event { HOOK_BEFORE, HOOK_AFTER, HOOK_FAILED };

struct hook_path {
    const char *path; /* Absolute, or from the message's `cwd`. */
    enum file_use use;
};

struct hook_search {
    const char *pattern;
    const char *filter; /* A glob for the files to search, or NULL. */
    bool reads_ignored, shows_lines;
};

struct hook_message {
    enum hook_event event;
    const struct client_tool *tool;
    const char *cwd;  /* Absolute. */
    const char *call; /* Equal in the two messages of one call. */
    cJSON *input;
    VEC(struct hook_path) paths; /* After the tool has run, they may be missing. */
    struct hook_search search;   /* For USE_SEARCH. */
};

MUST_CHECK bool hook_message_read(struct arena *arena, const struct client *client, const char *bytes,
                                  size_t length, struct hook_message *message, struct error *error);

#endif
