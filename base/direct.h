/* base/direct.h: opens a path only if no symlink lies on the way, since a command can plant one anywhere. */
#ifndef SAFESH_BASE_DIRECT_H
#define SAFESH_BASE_DIRECT_H

#include <fcntl.h>
#include <linux/openat2.h>

/* Like openat, with O_CLOEXEC. Fails with ELOOP at a symlink, unless it is last and `flags` has O_PATH and
 * O_NOFOLLOW. `resolve` is 0, or further RESOLVE_ flags. */
int direct_open(int folder, const char *path, int flags, unsigned resolve);
/* The same for a regular file. Anything else, such as a FIFO that would block, fails with EINVAL. */
int direct_open_file(const char *path, int flags);

#endif
