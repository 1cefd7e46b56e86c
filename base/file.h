/* base/file.h: whole reads and writes. On failure errno holds the cause. What looks a path up never fails for
 * want of memory (see base/memory.h), so a failure says something about the path. */
#ifndef SAFESH_BASE_FILE_H
#define SAFESH_BASE_FILE_H

#include "base/error.h"
#include "base/text.h"

#include <limits.h>
#include <sys/types.h>

/* Declares a descriptor that is closed when its scope ends, unless it is negative. */
#define FD_SCOPED __attribute__((cleanup(fd_close))) int
/* Leaves -1 behind, and errno as it was. */
void fd_close(int *fd);
/* Closes `fd` with the arena. */
void fd_hold(struct arena *arena, int fd);

/* Both add to `out`, and fail with EFBIG past `limit` bytes. */
MUST_CHECK bool fd_read_all(int fd, size_t limit, struct text *out);
MUST_CHECK bool file_read(const char *path, size_t limit, struct text *out, struct error *error);

/* Exactly `length` bytes. Fails with ENODATA if the file ends first. */
MUST_CHECK bool fd_read_at(int fd, void *bytes, size_t length, off_t offset);
/* The next run of data at or after `offset`, from `*data` to `*hole`. Both are INT64_MAX if only a hole is
 * left. Moves the file's offset. */
MUST_CHECK bool fd_next_data(int fd, off_t offset, off_t *data, off_t *hole);

MUST_CHECK bool fd_write_at(int fd, const void *bytes, size_t length, off_t offset);
MUST_CHECK bool fd_write_all(int fd, const void *bytes, size_t length);
/* Readers see the old contents or the new, never a part. The file gets mode 0600. */
MUST_CHECK bool file_replace(const char *path, const void *bytes, size_t length, struct error *error);
/* realpath. */
MUST_CHECK bool file_real_path(const char *path, char real[static PATH_MAX]);

/* Makes `path` and its missing parents, mode 0700. */
MUST_CHECK bool folder_make(const char *path, struct error *error);

/* Whether errno says that there is no space left, on the disk or in the user's quota. */
bool disk_is_full(void);

#endif
