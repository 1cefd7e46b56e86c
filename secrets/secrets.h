/* secrets/secrets.h: a workspace's secret values, so that they can be masked in all that safesh shows or
 * logs.
 *
 * Programs get the real values. Only text on its way to a reader changes:
 *   search.h  finds the files that have a secret's name, without a walk for each command
 *   file.h    reads one, settings.h finds its names and values, and values.h picks those that are secret
 *   mask.h    replaces them, in text and in streams
 * Values also come from the variables that commands are passed, and from the logins in the repository's
 * settings. One that a tracked template such as .env.example shows is known to all, and is left alone.
 *
 * Values are learned afresh by each process and are never stored. Masking guards against accidents: a program
 * that encodes a value, or prints only a part, gets past it. Reading commands therefore see masked copies of
 * secret files: see gate/secrets.h.
 *
 * With `secrets.mask` off no value is learned, so all text passes. One thread at a time may use these
 * functions. */
#ifndef SAFESH_SECRETS_SECRETS_H
#define SAFESH_SECRETS_SECRETS_H

#include "secrets/mask.h"
#include "view/view.h"

struct secrets;

/* Reads nothing until the values are needed. */
struct secrets *secrets_open(struct arena *arena, const struct config *config, const struct view *view);
/* Looks for new and changed secret files, unless it did so a moment ago. Known values stay known. */
void secrets_refresh(struct secrets *secrets);
/* The secret files that were last found, some of which may be gone. */
struct strings secrets_files(struct secrets *secrets);

void secrets_add_value(struct secrets *secrets, const char *value);
/* Another version of the secret file `path`, or one that lies elsewhere. */
void secrets_add_text(struct secrets *secrets, const char *path, const char *text);

const struct masker *secrets_masker(struct secrets *secrets);
/* NULL for NULL. The result may be `string` itself. */
const char *secrets_mask(struct secrets *secrets, struct arena *arena, const char *string);

/* For text that is stored to be run later: masks it in a way that secrets_unseal can take back. */
const char *secrets_seal(struct secrets *secrets, struct arena *arena, const char *string);
/* NULL if a value is no longer known. */
const char *secrets_unseal(struct secrets *secrets, struct arena *arena, const char *sealed);

#endif
