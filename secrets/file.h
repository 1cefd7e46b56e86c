/* secrets/file.h: what one secret file holds, and whether a masked copy of it is safe to show. */
#ifndef SAFESH_SECRETS_FILE_H
#define SAFESH_SECRETS_FILE_H

#include "config/config.h"

enum { SECRET_FILE_MAX_BYTES = 32 << 20 };

struct secret_file {
    const char *text; /* NULL if it is too long, binary or unreadable. */
    struct strings values;
    bool maskable; /* It has keys and values, and so is no private key or free text. */
};

/* `path` gives its kind, and `host` is where it lies, with no symlink. A missing file counts as empty. */
struct secret_file secret_file_read(struct arena *arena, const char *path, const char *host);
struct secret_file secret_file_of_text(struct arena *arena, const char *path, const char *text);

/* Whether it has a secret's name. A file of a kind that projects also commit, such as .npmrc, must hold a
 * secret too. */
bool file_is_secret(const struct config *config, const char *path, const char *host);
bool file_is_often_public(const char *path);

#endif
