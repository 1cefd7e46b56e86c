#include "store/queue_file.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* The name carries the format's version. */
static const char file_name[] = "queue.1";

/* Locks are on single bytes: one for each seat, then one for the contents. */
enum { CONTENTS_LOCK = ROSTER_SEATS, LOCK_TRIES = 20, USUAL_SEATS = 31 };

static struct flock byte_lock(short type, size_t byte)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)byte, .l_len = 1};
}

static bool set_lock(const struct roster *roster, short type, size_t byte)
{
    struct flock lock = byte_lock(type, byte);
    return fcntl(roster->fd, F_SETLK, &lock) == 0;
}

static bool is_abandoned(const struct roster *roster, size_t index)
{
    struct flock lock = byte_lock(F_WRLCK, index);
    return &roster->file.seats[index] != roster->own && fcntl(roster->fd, F_GETLK, &lock) == 0 &&
           lock.l_type == F_UNLCK;
}

static size_t bytes_for(size_t seats)
{
    return offsetof(struct roster_file, seats) + seats * sizeof(struct seat);
}

bool roster_open(struct roster *roster, const char *state_folder, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *path = path_join(&arena, state_folder, file_name);
    const int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW;
    roster->own = NULL;
    roster->fd = open(path, flags);
    if (roster->fd < 0 && errno == ENOENT) {
        if (!folder_make(state_folder, error))
            return false;
        roster->fd = open(path, flags | O_CREAT, 0600);
    }
    return roster->fd >= 0 || fail_errno(error, "cannot open %s", path);
}

static bool lock_contents(const struct roster *roster)
{
    for (int tries = 0; tries < LOCK_TRIES; tries++) {
        if (set_lock(roster, F_WRLCK, CONTENTS_LOCK))
            return true;
        if (errno != EAGAIN && errno != EACCES)
            return false;
        poll(NULL, 0, 1);
    }
    errno = EAGAIN;
    return false;
}

/* What a new or shortened file lacks reads as zeros. */
static bool read_seats(struct roster *roster, size_t count)
{
    const size_t wanted = bytes_for(count);
    const ssize_t got = pread(roster->fd, &roster->file, wanted, 0);
    if (got < 0)
        return false;
    memset((char *)&roster->file + got, 0, wanted - (size_t)got);
    roster->file.used = MIN(roster->file.used, ROSTER_SEATS);
    return true;
}

static void free_abandoned(struct roster *roster)
{
    struct roster_file *file = &roster->file;
    for (size_t i = 0; i < file->used; i++)
        if (file->seats[i].state != SEAT_FREE && is_abandoned(roster, i))
            file->seats[i] = (struct seat){0};
    while (file->used && file->seats[file->used - 1].state == SEAT_FREE)
        file->used--;
}

static bool unlock_contents(const struct roster *roster, bool worked)
{
    const int cause = errno;
    if (!set_lock(roster, F_UNLCK, CONTENTS_LOCK))
        return false;
    errno = cause;
    return worked;
}

bool roster_begin(struct roster *roster)
{
    struct roster_file *file = &roster->file;
    const struct seat own = roster->own ? *roster->own : (struct seat){0};
    if (!lock_contents(roster))
        return false;
    const bool read =
        read_seats(roster, USUAL_SEATS) && (file->used <= USUAL_SEATS || read_seats(roster, file->used));
    if (roster->own) { /* Nobody knows better, whatever became of the file. */
        *roster->own = own;
        file->used = MAX(file->used, (uint64_t)(roster->own - file->seats) + 1);
    }
    if (!read)
        return unlock_contents(roster, false);
    free_abandoned(roster);
    return true;
}

bool roster_sit(struct roster *roster, struct seat seat)
{
    struct roster_file *file = &roster->file;
    ROSTER_EACH(other, roster)
    seat.ticket = MAX(seat.ticket, other->ticket + 1);
    for (size_t i = 0; i < ROSTER_SEATS; i++) {
        if (i == file->used)
            file->seats[file->used++] = (struct seat){0};
        if (file->seats[i].state == SEAT_FREE && set_lock(roster, F_WRLCK, i)) {
            roster->own = &file->seats[i];
            *roster->own = seat;
            return true;
        }
    }
    errno = EUSERS;
    return unlock_contents(roster, false);
}

bool roster_commit(struct roster *roster)
{
    const size_t length = bytes_for(roster->file.used);
    errno = ENOSPC; /* The cause of a short write. */
    return unlock_contents(roster, pwrite(roster->fd, &roster->file, length, 0) == (ssize_t)length);
}

void roster_close(struct roster *roster)
{
    fd_close(&roster->fd);
    roster->own = NULL;
}
