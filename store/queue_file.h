/* store/queue_file.h: the file in which all of a user's safesh processes list their commands. */
#ifndef SAFESH_STORE_QUEUE_FILE_H
#define SAFESH_STORE_QUEUE_FILE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { QUEUE_FILE_ENTRIES = 512, QUEUE_FILE_STOPS = 3 };

enum queue_entry_state { QUEUE_ENTRY_FREE, QUEUE_ENTRY_WAITING, QUEUE_ENTRY_RUNNING };

struct queue_entry {
    uint64_t ticket;          /* Order of arrival. */
    uint64_t turn;            /* Stands for the workspace whose turn it needs, or 0. */
    uint64_t memory;          /* Bytes. */
    uint64_t seen_ms;         /* When its process last looked, on the monotonic clock. */
    uint8_t state;            /* enum queue_entry_state. */
    uint8_t slotless;         /* A job or an undo. */
    char id[22], command[72]; /* For those that wait for its turn. */
};

/* An entry counts only while its process holds a record lock for it. The kernel drops that lock when the
 * process ends, and no child inherits it. Closing any descriptor of the file drops it too, so a process
 * opens one queue file at a time. */
struct queue_file {
    int fd;
    struct queue_entry *own; /* NULL until queue_file_add. */
    struct queue_contents {
        int64_t stops[QUEUE_FILE_STOPS]; /* When limits last stopped commands, newest first. */
        uint64_t used;                   /* Entries from here on are free. */
        struct queue_entry entries[QUEUE_FILE_ENTRIES];
    } file;
};

#define QUEUE_FILE_EACH(item, queue_file) /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */ \
    for (const struct queue_entry *item = (queue_file)->file.entries;                                     \
         (item) < (queue_file)->file.entries + (queue_file)->file.used; (item)++)

/* On failure of any of these, errno holds the cause. */
MUST_CHECK bool queue_file_open(struct queue_file *queue_file, const char *state_folder, struct error *error);
/* Reads the file, with the entries of ended processes freed, and keeps others out until queue_file_commit.
 * Fails with EAGAIN if another process keeps it for long, as a suspended one may. */
MUST_CHECK bool queue_file_begin(struct queue_file *queue_file);
/* Between the two: sets `own` to a free entry with the last ticket. Fails with EUSERS if there is none. */
MUST_CHECK bool queue_file_add(struct queue_file *queue_file, struct queue_entry entry);
MUST_CHECK bool queue_file_commit(struct queue_file *queue_file);
/* Gives up the entry. */
void queue_file_close(struct queue_file *queue_file);

#endif
