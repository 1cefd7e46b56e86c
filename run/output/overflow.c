#include "run/output/overflow.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/quote.h"
#include "base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/random.h>

enum { CHARACTER_MAX_BYTES = 4, LINE_SEARCH_BYTES = 512 };

/* On the sink's thread, so with no arena. Commands can write in the folder: the file must be a new one. */
static int create_file(struct overflow *overflow)
{
    uint64_t number;
    char path[PATH_MAX + sizeof overflow->name];
    struct error unused;
    if (getentropy(&number, sizeof number) != 0 || !folder_make(overflow->folder, &unused))
        return -1;
    snprintf(overflow->name, sizeof overflow->name, "output-%012" PRIx64 ".txt", number >> 16);
    snprintf(path, sizeof path, "%s/%s", overflow->folder, overflow->name);
    return direct_open_file(path, O_WRONLY | O_CREAT | O_EXCL);
}

static bool save_window(int fd, const struct window *window)
{
    return fd_write_all(fd, window_bytes(window), window_length(window));
}

static bool save(struct overflow *overflow, const char *bytes, size_t length)
{
    if (overflow->fd < 0) {
        overflow->fd = create_file(overflow);
        if (overflow->fd < 0 || !save_window(overflow->fd, &overflow->start) ||
            !save_window(overflow->fd, &overflow->end))
            return false;
    }
    return fd_write_all(overflow->fd, bytes, length);
}

static bool overflow_write(void *context, const char *bytes, size_t length)
{
    struct overflow *overflow = context;
    const size_t first = MIN(length, OVERFLOW_PART_BYTES - window_length(&overflow->start));
    window_add(&overflow->start, bytes, first);
    if (overflow->end.total + (length - first) > OVERFLOW_PART_BYTES && !overflow->failure &&
        !save(overflow, bytes + first, length - first))
        overflow->failure = errno;
    window_add(&overflow->end, bytes + first, length - first);
    return true;
}

struct sink overflow_open(struct arena *arena, struct overflow *overflow, const struct session *session)
{
    *overflow = (struct overflow){
        .start = window_open(arena, OVERFLOW_PART_BYTES),
        .end = window_open(arena, OVERFLOW_PART_BYTES),
        .folder = view_region(&session->view, "/tmp")->host,
        .fd = -1,
    };
    return (struct sink){overflow_write, overflow};
}

/* Ends with a line if one ends near, and in any case with a whole character. */
static size_t start_length(const char *bytes, size_t length)
{
    const char *newline = memrchr(bytes + length - LINE_SEARCH_BYTES, '\n', LINE_SEARCH_BYTES);
    if (newline)
        return (size_t)(newline - bytes) + 1;
    size_t cut = length - 1;
    while (length - cut < CHARACTER_MAX_BYTES && utf8_continues(bytes[cut]))
        cut--;
    return cut;
}

/* The same for where the end begins. */
static size_t end_offset(const char *bytes)
{
    const char *newline = memchr(bytes, '\n', LINE_SEARCH_BYTES);
    if (newline)
        return (size_t)(newline - bytes) + 1;
    size_t cut = 0;
    while (cut < CHARACTER_MAX_BYTES - 1 && utf8_continues(bytes[cut]))
        cut++;
    return cut;
}

static const char *gap_line(struct arena *arena, const struct overflow *overflow, uint64_t left_out)
{
    if (overflow->failure)
        return arena_printf(arena, "[safesh: %" PRIu64 " bytes left out, which could not be saved: %s]",
                            left_out, strerror(overflow->failure));
    return arena_printf(arena, "[safesh: %" PRIu64 " bytes left out; the whole output is in /tmp/%s]",
                        left_out, overflow->name);
}

const char *overflow_text(struct arena *arena, struct overflow *overflow)
{
    fd_close(&overflow->fd);
    const char *start = window_bytes(&overflow->start), *end = window_bytes(&overflow->end);
    const bool whole = overflow->end.total <= OVERFLOW_PART_BYTES;
    const size_t length = window_length(&overflow->start);
    const size_t kept = whole ? length : start_length(start, length), skipped = whole ? 0 : end_offset(end);
    struct text text = {.arena = arena};
    text_add_bytes(&text, start, kept);
    if (!whole)
        text_printf(&text, "%s%s\n", start[kept - 1] == '\n' ? "" : "\n",
                    gap_line(arena, overflow, overflow->end.total - kept + skipped));
    text_add_bytes(&text, end + skipped, window_length(&overflow->end) - skipped);
    return quote_utf8(arena, text_string(&text), text.length);
}
