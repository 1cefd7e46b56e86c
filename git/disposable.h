/* git/disposable.h: tells which paths a build or an install can make again. The gate and the journal share
 * this one test.
 *
 * A name from `paths.disposable` is not enough, since cmd/build/main.go is source. git must also ignore the
 * path. git is asked only about paths below such a name, and mostly once for each such folder. */
#ifndef SAFESH_GIT_DISPOSABLE_H
#define SAFESH_GIT_DISPOSABLE_H

#include "base/table.h"
#include "view/view.h"

#include <sys/stat.h>

/* Ordered by how sure it is that the path can be made again. */
enum disposable_kind {
    DISPOSABLE_NO,
    DISPOSABLE_FOREIGN, /* In a nested repository, on another mount, or in no repository at all. */
    DISPOSABLE_OUTPUT,  /* In a build's output folder, where the user may keep things too. */
    DISPOSABLE_CACHE,   /* In a folder that only a tool writes to. */
};

/* Start with `config` and `view`. It remembers each folder as it first saw it, so a delete that takes a
 * folder's .git or CACHEDIR.TAG first does not change the answer for the rest. */
struct disposable {
    const struct config *config;
    const struct view *view;
    struct table folders;
    struct table unignored; /* What git tracks or shows below disposable names, with the folders above. */
    uint64_t listed_ns;     /* When that was listed. 0 if it was not. */
    unsigned questions;
    bool listing_failed;
};

#define DISPOSABLE_SCOPED __attribute__((cleanup(disposable_release))) struct disposable
/* Suits arena_defer. */
void disposable_release(void *object);

/* `path` is the host's, and resolved. `mode` and `ctime` are those of what is there, or zero. */
enum disposable_kind disposable_test(struct disposable *disposable, const char *path, mode_t mode,
                                     struct timespec ctime);

/* The part of the test that needs no I/O: whether any name in the relative `path` is a disposable one. */
bool disposable_is_named(const struct config *config, const char *path);
/* Whether `name` is that of a tool's own cache. */
bool disposable_is_cache_name(const char *name);
/* Whether `path` is named as a compiler's output, and its source lies beside it. Such a file is saved like
 * any other, but its deletion is no news. */
bool disposable_is_compiled(const char *path);

#endif
