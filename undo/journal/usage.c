#include "undo/journal/usage.h"

#include "base/file.h"
#include "base/path.h"
#include "store/state.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { USAGE_FORMAT = 1, USAGE_MAX_BYTES = 1 << 20 };

/* The file never shrinks, so stale rows may follow the counted ones. */
static void parse(struct usage *usage, const struct text *file)
{
    struct usage_head head;
    if (file->length < sizeof head)
        return;
    memcpy(&head, file->bytes, sizeof head);
    if (head.format != USAGE_FORMAT ||
        head.row_count > (file->length - sizeof head) / sizeof(struct usage_row))
        return;
    usage->head = head;
    for (size_t i = 0; i < head.row_count; i++) {
        struct usage_row row;
        memcpy(&row, file->bytes + sizeof head + i * sizeof row, sizeof row);
        VEC_PUSH(&usage->arena, &usage->rows, row);
    }
}

bool usage_open(const struct journal *journal, struct usage *usage, struct error *error)
{
    const char *path = path_join(&usage->arena, journal->folder, "usage");
    struct text file = {.arena = &usage->arena};
    usage->fd = state_open_locked(path, 0, error);
    if (usage->fd < 0)
        return false;
    if (!fd_read_all(usage->fd, USAGE_MAX_BYTES, &file))
        return fail_errno(error, "cannot read %s", path);
    parse(usage, &file);
    return true;
}

bool usage_save(struct usage *usage, struct error *error)
{
    struct text file = {.arena = &usage->arena};
    usage->head.format = USAGE_FORMAT;
    usage->head.row_count = usage->rows.count;
    text_add_bytes(&file, (const char *)&usage->head, sizeof usage->head);
    VEC_EACH (row, &usage->rows)
        text_add_bytes(&file, (const char *)row, sizeof *row);
    return (lseek(usage->fd, 0, SEEK_SET) == 0 && fd_write_all(usage->fd, file.bytes, file.length)) ||
           fail_errno(error, "cannot write the undo journal's account");
}

void usage_close(struct usage *usage)
{
    fd_close(&usage->fd);
    arena_release(&usage->arena);
    *usage = (struct usage){.fd = -1};
}

uint64_t usage_id(const char *id)
{
    return strtoull(id, NULL, 10);
}

struct usage_row *usage_row(struct usage *usage, uint64_t id)
{
    VEC_EACH (row, &usage->rows)
        if (row->id == id)
            return row;
    return NULL;
}

void usage_remove_row(struct usage *usage, struct usage_row *row)
{
    const struct usage_row *end = usage->rows.items + usage->rows.count--;
    memmove(row, row + 1, (size_t)(end - row - 1) * sizeof *row);
}

struct usage_row usage_total(const struct usage *usage)
{
    struct usage_row total = {.kept = usage->head.kept};
    VEC_EACH (row, &usage->rows) {
        total.kept += row->kept;
        total.disposable += row->disposable;
    }
    return total;
}
