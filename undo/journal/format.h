/* undo/journal/format.h: the journal's records as bytes. No I/O. docs/reference/journal.md describes them. */
#ifndef SAFESH_UNDO_JOURNAL_FORMAT_H
#define SAFESH_UNDO_JOURNAL_FORMAT_H

#include "base/text.h"
#include "undo/journal/entry.h"

enum { FORMAT_VERSION = 2 };
#define FORMAT_HEADER "safesh journal 2\n"

/* Within an entry's folder. The entry is finished once the summary exists. */
#define FORMAT_CHANGES "changes"
#define FORMAT_INDEX "index" /* git's, as the request left it. */
#define FORMAT_SUMMARY "summary"
#define FORMAT_SUMMARY_NEW "summary.new"

enum record_kind {
    RECORD_START = 'T',
    RECORD_BEFORE = 'B',
    RECORD_SAVED = 'S',   /* A blob that was left live has been saved after all, or one is saved ahead. */
    RECORD_ALTERED = 'H', /* Only in version 1. */
    RECORD_MOVE =
        'M', /* A folder is renamed, and what it holds has no versions. With no state: now it has. */
    RECORD_NOTE = 'N',
    RECORD_SEAL = 'L',   /* The request has stopped changing the path, and left this state. */
    RECORD_REOPEN = 'O', /* It touches a sealed path again. */
    RECORD_SUSPENDED = 'P',
    RECORD_UNDO = 'R',
    RECORD_UNDONE = 'U',
    RECORD_AFTER = 'A',
    RECORD_SUMMARY = 'Z',
};

/* How a file's contents are kept. */
enum keeping {
    KEEPING_LOST,
    KEEPING_NONE,
    KEEPING_COPY,
    KEEPING_LIVE,
    KEEPING_LINK,
    KEEPING_BLOCKS,
    KEEPING_ARCHIVE
};

enum record_flag {
    FLAG_DISPOSABLE = 1, /* The version is rebuildable. */
    FLAG_EXPIRES = 2,    /* The blob lies in JOURNAL_DISPOSABLE. */
    FLAG_SHARED = 4,
    FLAG_SETTLED = 8,        /* Any later change to the file shows in its ctime. */
    FLAG_METADATA = 16,      /* The touch was for the mode or the times. */
    FLAG_SIBLING = 32,       /* Only in version 1: it is the path's earliest version, wherever it stands. */
    FLAG_REWRITTEN = 64,     /* The touch emptied the file. */
    FLAG_DELETED = 128,      /* It counts in `deleted_precious`. */
    FLAG_RESUMED = 256,      /* Someone else changed the path while it was sealed. */
    FLAG_INDEX_COPIED = 512, /* FORMAT_INDEX has this after-state. */
    FLAG_AHEAD = 1024,       /* The copy was made before any touch: see saver.h. */
    FLAG_LATE = 2048, /* Someone else changed it after its folder's rename, and before it was looked at. */
};

struct record {
    enum record_kind kind;
    uint64_t time_ns;
    unsigned flags;
    enum keeping keeping;
    uint64_t blob;   /* Numbers the contents, from 1 up, whether or not they are saved yet. */
    uint64_t sample; /* blob_sample of a copy, or of live contents. With 0, size and mtime vouch for them. In
                        the after-state of git's index, its git_index_digest. A note's kind. A suspended
                        recorder's tag. */
    uint64_t place;  /* With KEEPING_ARCHIVE: see blob.h. */
    struct state state;
    const char *path;
    const char
        *text; /* Where live contents or a folder went, a blob's label, a note, or the id that was undone. */
    struct entry_summary summary; /* For RECORD_SUMMARY: the numbers. */
};

enum parsed { PARSED_DAMAGED, PARSED_PART, PARSED_WHOLE };

/* `*used` is how many bytes a whole one takes. The record's strings point into `bytes`. */
enum parsed format_parse_header(const char *bytes, size_t length, uint64_t *version, size_t *used);
enum parsed format_parse(const char *bytes, size_t length, struct record *record, size_t *used);
void format_print(struct text *out, const struct record *record);
/* Whether the record's text is a path. */
bool format_text_is_path(const struct record *record);

#endif
