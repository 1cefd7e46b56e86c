/* cli/init/init.h: `safesh init`, which points an agent client at safesh.
 *
 * data/clients.yaml lists each client's settings files and the keys that they need. clients.c fills in the
 * values that depend on this installation, such as safesh's path and the timeouts.
 *
 * The files are the user's, so json.c and toml.c splice the text and never print it anew. Every edit can be
 * reverted by --remove: a TOML line carries a marker comment, and a JSON edit is first written to a receipt
 * in the state folder. Applying a setting that is already there changes nothing, so a second run is harmless,
 * and `doctor` checks a client by applying its settings in memory.
 *
 * trust.c and inspect.c read the settings that init depends on but does not write. reviewer.c edits safesh's
 * own configuration. */
#ifndef SAFESH_CLI_INIT_INIT_H
#define SAFESH_CLI_INIT_INIT_H

#include "cli/cli.h"
#include "cli/init/edit.h"

enum setup_state { SETUP_FAULTY, SETUP_ABSENT, SETUP_UNTRUSTED, SETUP_SOUND };

/* Changes nothing. `error` tells what is faulty. */
enum setup_state init_inspect(struct arena *arena, const struct client *client, const struct config *config,
                              struct error *error);
/* The same for the hooks that need the user's trust, and nothing else. */
enum setup_state init_inspect_hooks(struct arena *arena, const struct client *client,
                                    const struct config *config);

/* inspect.c: these look at the user's settings and, unless `workspace` is NULL, the project's. */

/* The setting that turns the client's hooks off, or NULL. */
const char *inspect_hooks_off(struct arena *arena, const struct client *client, const char *home,
                              const char *workspace);
/* The files of custom sub-agents whose only shell is the client's own. */
struct strings inspect_sub_agents(struct arena *arena, const struct client *client, const char *home,
                                  const char *workspace);

/* trust.c: `files` are all of a client's, and the first has the records. */

/* Whether the file holds hooks that the user must trust. */
bool trust_is_needed(const struct settings_file *file);
bool trust_is_given(struct arena *arena, const struct settings_files *files);
/* Before new hooks are saved, drops the records at their positions, which were for other hooks. Any record
 * that appears there later is then for safesh's. Failures are in `hooks`. */
MUST_CHECK bool trust_drop_old(const struct settings_files *files, struct edited_file *hooks);

/* reviewer.c: adds marked lines to safesh's configuration, or with --remove takes them out, and says what it
 * did. `program` is the client's path, or NULL if it is not on PATH. A failure is only reported, since safesh
 * works without a reviewer. */
void init_reviewer(struct arena *arena, const struct client *client, const char *program,
                   const struct config *config, const struct options *options);

#endif
