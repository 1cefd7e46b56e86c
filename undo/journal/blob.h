/* undo/journal/blob.h: the saved contents of one file, in an entry's folder. On failure errno holds the
 * cause.
 *
 * A blob is a plain file, N, or a map of blocks (blocks.h), mN. A hard link to a deleted file is named
 * N,LABEL, where the label spells the file's path. A power cut may keep the delete and lose the record, but
 * it then keeps that name too.
 *
 * Making a file and writing it out costs ten times as much as copying a small one's bytes. So small copies
 * lie one after another in archives, aN. A record's place is N times ARCHIVE_BYTES plus its offset. An
 * archive is small, since it stays whole while any of its blobs is needed. */
#ifndef SAFESH_UNDO_JOURNAL_BLOB_H
#define SAFESH_UNDO_JOURNAL_BLOB_H

#include "undo/journal/format.h"

#include <limits.h>

/* A larger file is saved as blocks. */
enum { BLOB_MAX_PLAIN = 128 << 10 };
enum { BLOB_MAX_ARCHIVED = 32 << 10, ARCHIVE_BYTES = 128 << 10 };

/* The one that an entry is filling. Start with `{.fd = -1}`. */
struct archive {
    int fd;
    uint64_t end; /* The next free place. */
};

/* From the entry's folder. */
struct blob_name {
    char text[NAME_MAX + 32];
};
struct blob_name blob_name(const struct record *record);
/* NULL if the path is too long for one. */
const char *blob_label(struct arena *arena, const struct journal *journal, const char *path);
const char *blob_path_of_label(struct arena *arena, const struct journal *journal, const char *label);

/* `folder` is the entry's, `fd` a file open for reading, and `record` names the blob and has the file's
 * state. */
MUST_CHECK bool blob_link(int folder, const struct record *record, const char *path);
/* Gives the copy, open. */
MUST_CHECK int blob_copy(int folder, const struct record *record, int fd);
/* Sets the record's place and sample. `*is_new` says that `archive` has become another file. */
MUST_CHECK bool blob_archive(int folder, struct record *record, int fd, struct archive *archive,
                             bool *is_new);
/* Where the blob starts in its file. */
uint64_t blob_offset(const struct record *record);
MUST_CHECK int blob_open(int folder, const struct record *record);
/* Opens the folder that the blob belongs in, and makes it if need be. */
MUST_CHECK int blob_open_folder(int folder, const struct record *record);
/* Turns the hard link that `fd` has open into a copy, in one step. */
MUST_CHECK bool blob_detach(int folder, const struct record *record, int fd);
/* One in an archive stays. */
void blob_remove(int folder, const struct record *record);
/* `folder` is the path of the entry's. */
struct saved_version blob_version(struct arena *arena, const char *folder, const struct record *record);

/* The last large blob that a finished request saved at the record's path, to compare the next one with. Its
 * source is NULL if there is none. */
struct saved_version blob_find_base(struct arena *arena, const struct journal *journal,
                                    const struct record *record);
void blob_set_base(const struct journal *journal, const char *id, const struct record *record);
/* Forgets those that have expired. */
void blob_forget_bases(const struct journal *journal);

/* Up to `size` bytes from the start of `from`, into an empty file. Holes stay holes. */
MUST_CHECK bool blob_copy_bytes(int from, int to, uint64_t size);
/* A hash of both ends of the first `size` bytes, which for a small file is all. 0 if they cannot be read. */
uint64_t blob_sample(int fd, uint64_t size);
/* The same for the bytes from `offset` on. */
uint64_t blob_sample_at(int fd, uint64_t offset, uint64_t size);
/* Whether the open file, in state `now`, still begins with the contents that `record` left live or linked. */
bool blob_intact(const struct record *record, int fd, const struct state *now);
/* False too if either cannot be read. */
bool blob_same_bytes(int left, int right, uint64_t size);
/* Whether some process has the file open or mapped for writing. */
bool blob_has_writers(int fd);
/* True only if none has. It then keeps writers waiting until `fd` is closed. */
bool blob_lease(int fd);

/* The contents of a version, however they are stored: `state.size` bytes of its source. Those of a
 * live one are read from the workspace as it is now. */

/* False if they have expired, or were never saved. */
bool version_is_saved(const struct saved_version *version);
/* Into an empty file. */
MUST_CHECK bool version_copy(const struct saved_version *version, int to);
/* Adds them to `out`. */
MUST_CHECK bool version_read(const struct saved_version *version, struct text *out);
/* Whether the open file starts with them. */
bool version_matches(const struct saved_version *version, int fd);

#endif
