/* base/folder.h: what a folder holds, and folders that last as long as an arena. */
#ifndef SAFESH_BASE_FOLDER_H
#define SAFESH_BASE_FOLDER_H

#include "base/error.h"
#include "base/vec.h"

#include <dirent.h>
#include <stdint.h>

/* Both add the names, in no order, but for `.` and `..`. On failure errno holds the cause. */
MUST_CHECK bool folder_list(struct arena *arena, const char *path, struct strings *names);
/* Closes `fd`. A negative one fails, and leaves errno as it is. */
MUST_CHECK bool folder_list_fd(struct arena *arena, int fd, struct strings *names);

/* opendir, which never fails for want of memory: see base/memory.h. */
DIR *folder_open(const char *path);
/* The paths below `folder` that a shell's `pattern` matches, sorted. glob(3) would not do: without memory it
 * passes over folders, and glibc's frees a block twice. */
struct strings folder_matches(struct arena *arena, const char *folder, const char *pattern);

/* Whether an entry of `stream` is a folder, and no symlink to one. */
bool dirent_is_folder(DIR *stream, const struct dirent *entry);
/* Whether `name`, as for openat, is the root of a mount. */
bool folder_is_mount(int parent, const char *name);

/* The bytes that a tree takes on its disk. */
uint64_t folder_space(const char *root);
/* Removes a tree, and adds its space to `*bytes`. False if some of it stays. */
bool folder_remove(const char *root, uint64_t *bytes);

/* A new folder in /tmp, which goes with all that it holds when the arena is released. NULL on failure. */
MUST_CHECK const char *folder_make_scratch(struct arena *arena, const char *purpose, struct error *error);
MUST_CHECK const char *folder_make_scratch_in(struct arena *arena, const char *parent, const char *purpose,
                                              struct error *error);

#endif
