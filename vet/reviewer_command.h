/* vet/reviewer_command.h: puts the prompt to the user's own program, which runs outside the sandbox. */
#ifndef SAFESH_VET_REVIEWER_COMMAND_H
#define SAFESH_VET_REVIEWER_COMMAND_H

#include "base/text.h"
#include "config/config.h"

/* False unless the program printed text, within its limits, and exited with 0. */
MUST_CHECK bool reviewer_command_ask(const struct config *config, const char *prompt, struct text *answer,
                                     struct error *error);

#endif
