/* store/queue_file.h: the file in which all of a user's safesh processes list their commands. */
#ifndef SAFESH_STORE_QUEUE_FILE_H
#define SAFESH_STORE_QUEUE_FILE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { ROSTER_SEATS = 512, ROSTER_STOPS = 3 };

enum seat_state { SEAT_FREE, SEAT_WAITING, SEAT_RUNNING };

struct seat {
    uint64_t ticket;          /* Order of arrival. */
    uint64_t turn;            /* Stands for the workspace whose turn it needs, or 0. */
    uint64_t memory;          /* Bytes. */
    uint64_t seen_ms;         /* When its process last looked, on the monotonic clock. */
    uint8_t state;            /* enum seat_state. */
    uint8_t slotless;         /* A job or an undo. */
    char id[22], command[72]; /* For those that wait for its turn. */
};

/* A seat counts only while its process holds a record lock for it. The kernel drops that lock when the
 * process ends, and no child inherits it. Closing any descriptor of the file drops it too, so a process
 * opens one roster at a time. */
struct roster {
    int fd;
    struct seat *own; /* NULL until roster_sit. */
    struct roster_file {
        int64_t stops[ROSTER_STOPS]; /* When limits last stopped commands, newest first. */
        uint64_t used;               /* Seats from here on are free. */
        struct seat seats[ROSTER_SEATS];
    } file;
};

#define ROSTER_EACH(item, roster) /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */ \
    for (const struct seat *item = (roster)->file.seats;                                          \
         (item) < (roster)->file.seats + (roster)->file.used; (item)++)

/* On failure of any of these, errno holds the cause. */
MUST_CHECK bool roster_open(struct roster *roster, const char *state_folder, struct error *error);
/* Reads the file, with the seats of ended processes freed, and keeps others out until roster_commit.
 * Fails with EAGAIN if another process keeps it for long, as a suspended one may. */
MUST_CHECK bool roster_begin(struct roster *roster);
/* Between the two: sets `own` to a free seat with the last ticket. Fails with EUSERS if there is none. */
MUST_CHECK bool roster_sit(struct roster *roster, struct seat seat);
MUST_CHECK bool roster_commit(struct roster *roster);
/* Gives up the seat. */
void roster_close(struct roster *roster);

#endif
