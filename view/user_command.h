/* view/user_command.h: runs a program that the user's settings name, outside the sandbox. It refuses one that
 * would run a file which commands can change. */
#ifndef SAFESH_VIEW_USER_COMMAND_H
#define SAFESH_VIEW_USER_COMMAND_H

#include "base/text.h"
#include "config/config.h"

struct user_command {
    const char *section; /* Of the settings, for messages. */
    const struct strings *words;
    uint64_t seconds;
};

/* False unless the program printed text, within its limits, and exited with 0. */
MUST_CHECK bool user_command_run(const struct config *config, struct user_command command, const char *input,
                                 struct text *answer, struct error *error);

#endif
