/* base/path.h: paths as text. No I/O. */
#ifndef SAFESH_BASE_PATH_H
#define SAFESH_BASE_PATH_H

#include "base/vec.h"

#include <stdbool.h>

/* `name` itself if it is absolute. */
const char *path_join(struct arena *arena, const char *folder, const char *name);
/* `path` with a leading `~` or `~/` replaced by `home`. `~user` stays. */
const char *path_expand_home(struct arena *arena, const char *home, const char *path);
/* What follows the last slash. */
const char *path_name(const char *path);
/* These take absolute paths with no `.`, `..` or spare slashes. The parent of `/` is `/`. */
const char *path_parent(struct arena *arena, const char *path);
/* The rest of `path` below `folder`: "" for the folder itself, NULL if it lies elsewhere. */
const char *path_below(const char *path, const char *folder);
bool path_within(const char *path, const char *folder);
bool path_within_any(const char *path, const struct strings *folders);
/* `path` as it is named from `folder`: what lies below that, `.`, or else the whole path. */
const char *path_from(const char *path, const char *folder);
/* The absolute `path` with no `.`, `..` or spare slash. Where `..` follows a symlink, that is another file.
 */
const char *path_tidy(struct arena *arena, const char *path);
/* Whether it is absolute, and none of its names is empty, `.` or `..`. */
bool path_is_tidy(const char *path);

#endif
