/* cli/init/trust.h: Codex's records of the hooks that the user trusts. init never writes one. */
#ifndef SAFESH_CLI_INIT_TRUST_H
#define SAFESH_CLI_INIT_TRUST_H

#include "cli/init/edit.h"

/* `files` are all of a client's, and the first has the records. */

/* Whether the file holds hooks that the user must trust. */
bool trust_is_needed(const struct settings_file *file);
bool trust_is_given(struct arena *arena, const struct settings_files *files);
/* For hooks that are about to be saved. A record in a new hook's place is for other text: with it gone, any
 * later record is for this hook. Failures are in `hooks`. */
MUST_CHECK bool trust_drop_old(const struct settings_files *files, struct edited_file *hooks);

#endif
