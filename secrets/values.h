/* secrets/values.h: finds the secret values in a file of settings. No I/O.
 *
 * One scanner reads dotenv, INI, YAML, JSON and HCL alike, as names with values. Parsers would not do: a file
 * with a syntax error, and a setting that is commented out, hold their secrets all the same. */
#ifndef SAFESH_SECRETS_VALUES_H
#define SAFESH_SECRETS_VALUES_H

#include "base/vec.h"

/* A shorter value would match ordinary text. */
enum { VALUE_MIN_BYTES = 6, VALUE_MAX_BYTES = 8192 };

enum values_scope {
    VALUES_ALL,    /* Every value but plain words and numbers. */
    VALUES_LIKELY, /* Those whose name or randomness says so. */
    VALUES_NETRC,
    VALUES_LOGINS, /* Only the passwords in URLs and HTTP headers. */
};

/* Adds each secret as the text spells it and, where that differs, as a program gets it. True if the text is
 * settings throughout, so that masking these values leaves nothing unjudged. */
bool values_find(struct arena *arena, const char *text, enum values_scope scope, struct strings *values);
/* The same for one variable. */
void values_of_pair(struct arena *arena, const char *name, const char *value, struct strings *values);
bool values_pair_is_secret(const char *name, const char *value);

#endif
