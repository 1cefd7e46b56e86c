/* secrets/settings.h: finds the secret values in a file of settings. No I/O.
 *
 * One scanner reads dotenv, INI, YAML, JSON and HCL alike, as names with values. Parsers would not do: a file
 * with a syntax error, and a setting that is commented out, hold their secrets all the same. */
#ifndef SAFESH_SECRETS_SETTINGS_H
#define SAFESH_SECRETS_SETTINGS_H

#include "base/vec.h"

enum settings_scope {
    SETTINGS_ALL,    /* Every value but plain words and numbers. */
    SETTINGS_LIKELY, /* Those whose name or randomness says so. */
    SETTINGS_NETRC,
    SETTINGS_LOGINS, /* Only the passwords in URLs and HTTP headers. */
};

/* Adds each secret as the text spells it and, where that differs, as a program gets it. True if the text is
 * settings throughout, so that masking these values leaves nothing unjudged. */
bool settings_scan(struct arena *arena, const char *text, enum settings_scope scope, struct strings *values);

#endif
