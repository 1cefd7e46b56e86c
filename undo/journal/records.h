/* undo/journal/records.h: a file of records, read and written in constant memory. */
#ifndef SAFESH_UNDO_JOURNAL_RECORDS_H
#define SAFESH_UNDO_JOURNAL_RECORDS_H

#include "undo/journal/format.h"

/* A record is known by its offset, which is never 0. Paths in the workspace are stored relative to it, so
 * that the journal follows a rename of the workspace. Records in memory have absolute paths. */
struct records {
    const struct journal *journal;
    bool is_version_1;         /* Its paths are absolute. */
    const char *old_workspace; /* Where the workspace then was, once a path has shown that. */
    struct arena *arena;
    int fd;
    const char *name;    /* For messages. */
    uint64_t first, end; /* Whole records lie between these offsets. */
    struct text unwritten;
    struct read_window {
        char *bytes;
        uint64_t start;
        size_t length, capacity;
        struct text path, text; /* Of its last record. */
    } windows[2]; /* One for reading in order and one for looking up, so that neither spoils the other. */
};

/* Takes over `fd`, until the arena is released. For writing it needs O_APPEND. */
struct records *records_of(struct arena *arena, const struct journal *journal, int fd, const char *name);

/* Reads the header. Fails with errno ENODATA if it is not all there, ENOTSUP if the format is newer. */
MUST_CHECK bool records_check(struct records *records, struct error *error);
/* Both of these, for reading. NULL on failure. */
MUST_CHECK struct records *records_open(struct arena *arena, const struct journal *journal, const char *path,
                                        struct error *error);
/* Takes `end` back to before a record that a kill or a power cut left unfinished. */
MUST_CHECK bool records_find_end(struct records *records, struct error *error);

/* The record's strings last for the call. */
typedef bool record_visitor(void *context, const struct record *record, uint64_t offset, struct error *error);
/* Visits in order, as far as `end` is at the start, and stops at the first failure. */
MUST_CHECK bool records_each(struct records *records, record_visitor *visit, void *context,
                             struct error *error);
/* The record's strings last until the next look-up. */
MUST_CHECK bool records_at(struct records *records, uint64_t offset, struct record *record,
                           struct error *error);

/* For an empty file. The header goes out with the first record. */
void records_begin(struct records *records);
/* May hold the record back until records_flush. */
MUST_CHECK bool records_add(struct records *records, const struct record *record, struct error *error);
/* After a failure the file is as it was, and what was held back is dropped. */
MUST_CHECK bool records_flush(struct records *records, struct error *error);
/* Both of these. Gives the record's offset, or 0. */
MUST_CHECK uint64_t records_append(struct records *records, const struct record *record, struct error *error);

/* Says that the file is damaged, with errno EBADMSG. Always false. */
bool records_fail_damaged(const struct records *records, struct error *error);

#endif
