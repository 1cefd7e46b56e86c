/* undo/journal/blob.h: the saved contents of one file, in an entry's folder. On failure errno holds the
 * cause. */
#ifndef SAFESH_UNDO_JOURNAL_BLOB_H
#define SAFESH_UNDO_JOURNAL_BLOB_H

#include "undo/journal/format.h"

/* From the entry's folder. */
struct blob_name {
    char text[48];
};
struct blob_name blob_name(const struct record *record);

/* `folder` is the entry's, `fd` a file open for reading, and `record` names the blob and has the file's
 * state.
 */
MUST_CHECK bool blob_link(int folder, const struct record *record, int fd);
MUST_CHECK bool blob_copy(int folder, const struct record *record, int fd);
MUST_CHECK int blob_open(int folder, const struct record *record);
/* Turns the hard link that `fd` has open into a copy, in one step. */
MUST_CHECK bool blob_detach(int folder, const struct record *record, int fd);
void blob_remove(int folder, const struct record *record);

/* Up to `size` bytes from the start of `from`. */
MUST_CHECK bool blob_copy_bytes(int from, int to, uint64_t size);
/* A hash of both ends of the first `size` bytes, which for a small file is all. 0 if they cannot be read. */
uint64_t blob_sample(int fd, uint64_t size);
/* Whether the open file, in state `now`, still begins with the contents that `record` left live or linked. */
bool blob_intact(const struct record *record, int fd, const struct state *now);
/* False too if either cannot be read. */
bool blob_same_bytes(int left, int right, uint64_t size);
/* Whether some process has the file open or mapped for writing. */
bool blob_has_writers(int fd);

#endif
