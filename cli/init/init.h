/* cli/init/init.h: whether a client is still as `safesh init` left it. */
#ifndef SAFESH_CLI_INIT_INIT_H
#define SAFESH_CLI_INIT_INIT_H

#include "cli/init/clients.h"

enum setup_state { SETUP_ABSENT, SETUP_FAULTY, SETUP_SOUND };

/* Changes nothing. `error` tells what is faulty. */
enum setup_state init_inspect(struct arena *arena, const struct client *client, const struct config *config,
                              struct error *error);

#endif
