/* cli/init/init.h: `safesh init`, which points an agent client at safesh.
 *
 * data/clients.yaml lists each client's settings files and the keys that they need. clients.c fills in the
 * values that depend on this installation, such as safesh's path and the timeouts.
 *
 * The files are the user's, so json.c and toml.c splice the text and never print it anew. Every edit can be
 * reverted by --remove: a TOML line carries a marker comment, and a JSON edit is first written to a receipt
 * in the state folder. Applying a setting that is already there changes nothing, so a second run is harmless,
 * and `doctor` checks a client by applying its settings in memory. */
#ifndef SAFESH_CLI_INIT_INIT_H
#define SAFESH_CLI_INIT_INIT_H

#include "cli/init/clients.h"

enum setup_state { SETUP_FAULTY, SETUP_ABSENT, SETUP_UNTRUSTED, SETUP_SOUND };

/* Changes nothing. `error` tells what is faulty. */
enum setup_state init_inspect(struct arena *arena, const struct client *client, const struct config *config,
                              struct error *error);
/* The same for the hooks that need the user's trust, and nothing else. */
enum setup_state init_inspect_hooks(struct arena *arena, const struct client *client,
                                    const struct config *config);

/* These look at the user's settings and, unless `workspace` is NULL, the project's (inspect.c). */

/* The setting that turns the client's hooks off, or NULL. */
const char *inspect_hooks_off(struct arena *arena, const struct client *client, const char *home,
                              const char *workspace);
/* The files of custom sub-agents whose only shell is the client's own. */
struct strings inspect_sub_agents(struct arena *arena, const struct client *client, const char *home,
                                  const char *workspace);

#endif
