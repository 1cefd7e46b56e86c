/* cli/init/reviewer.h: makes a client's own command line the package reviewer, if the user has set none. */
#ifndef SAFESH_CLI_INIT_REVIEWER_H
#define SAFESH_CLI_INIT_REVIEWER_H

#include "cli/cli.h"
#include "cli/init/clients.h"

/* Adds marked lines to safesh's configuration, or with --remove takes them out, and says what it did.
 * `program` is the client's path, or NULL if it is not on PATH. A failure is only reported, since safesh
 * works without. */
void init_reviewer(struct arena *arena, const struct client *client, const char *program,
                   const struct config *config, const struct options *options);

#endif
