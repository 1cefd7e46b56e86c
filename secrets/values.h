/* secrets/values.h: tells whether the value of one setting is a secret, and which parts of it are. No I/O. */
#ifndef SAFESH_SECRETS_VALUES_H
#define SAFESH_SECRETS_VALUES_H

#include "base/vec.h"

/* A shorter value would match ordinary text. */
enum { VALUE_MIN_BYTES = 6, VALUE_MAX_BYTES = 8192 };

/* What a setting's name says of its value. */
enum naming {
    NAMED_LOGIN,    /* Only the password in a URL counts. */
    NAMED_HARMLESS, /* So do the tokens in a URL. */
    NAMED_UNCLEAR,  /* So does a value that looks random. */
    NAMED_SECRET,   /* So does any but a URL, a path or a plain word. */
    NAMED_BY_USER,  /* So does any but a plain word. */
};

/* Harmless, unclear or secret. */
enum naming naming_of(struct arena *arena, const char *name);

/* Each of these adds what is secret to `values`. */
void values_add(struct arena *arena, enum naming naming, const char *value, struct strings *values);
/* The words of `text` that look random. */
void values_add_tokens(struct arena *arena, const char *text, struct strings *values);
/* The lines of each private key in `text`. */
void values_add_keys(struct arena *arena, const char *text, struct strings *values);
void values_of_pair(struct arena *arena, const char *name, const char *value, struct strings *values);

bool values_pair_is_secret(const char *name, const char *value);

#endif
