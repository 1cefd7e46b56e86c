/* cli/hook/secrets.h: what a client's tool shows is not masked, so it is kept from secret values altogether.
 */
#ifndef SAFESH_CLI_HOOK_SECRETS_H
#define SAFESH_CLI_HOOK_SECRETS_H

#include "cli/hook/message.h"
#include "secrets/secrets.h"
#include "validators/context.h"

/* Paths are the host's, and resolved. */
void hook_check_read(struct check_context *context, struct secrets *secrets, const char *file);
void hook_check_search(struct check_context *context, struct secrets *secrets,
                       const struct hook_search *search, const char *folder);
/* A mask in the new text would take the place of its value. */
void hook_check_input(struct check_context *context, struct secrets *secrets,
                      const struct hook_message *message);

#endif
