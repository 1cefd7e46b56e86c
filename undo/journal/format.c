#include "undo/journal/format.h"

#include "base/clock.h"
#include "store/audit.h"

#include <string.h>
#include <sys/param.h>
#include <time.h>

enum { MAX_NUMBERS = 16 };

/* What every kind of record has in common. */
struct fields {
    uint64_t numbers[MAX_NUMBERS];
    const char *path, *text, *attributes;
};

static bool has_target(const struct record *record)
{
    return S_ISLNK(record->state.mode) && record->kind != RECORD_NOTE;
}

bool format_text_is_path(const struct record *record)
{
    return record->kind == RECORD_MOVE || record->keeping == KEEPING_LIVE;
}

static struct fields fields_of(const struct record *record)
{
    const struct entry_summary *summary = &record->summary;
    const struct state *state = &record->state;
    if (record->kind == RECORD_SUMMARY)
        return (struct fields){{summary->start_ns, summary->end_ns, summary->interrupted, summary->made,
                                summary->changed, summary->deleted, summary->deleted_precious,
                                summary->kept_bytes, summary->disposable_bytes, summary->is_undo},
                               .text = ""};
    return (struct fields){{record->time_ns, record->flags, record->keeping, state->mode, state->size,
                            state->links, (uint64_t)state->mtime.tv_sec, (uint64_t)state->mtime.tv_nsec,
                            (uint64_t)state->ctime.tv_sec, (uint64_t)state->ctime.tv_nsec, state->device,
                            state->inode, record->blob, record->sample, state->group, record->place},
                           record->path,
                           has_target(record) ? state->target : record->text,
                           state->attributes};
}

static struct entry_summary summary_of(const struct fields *fields)
{
    const uint64_t *number = fields->numbers;
    return (struct entry_summary){.start_ns = number[0],
                                  .end_ns = number[1],
                                  .interrupted = number[2] != 0,
                                  .made = number[3],
                                  .changed = number[4],
                                  .deleted = number[5],
                                  .deleted_precious = number[6],
                                  .kept_bytes = number[7],
                                  .disposable_bytes = number[8],
                                  .is_undo = number[9] != 0};
}

static bool fill_record(struct record *record, const struct fields *fields)
{
    const uint64_t *number = fields->numbers;
    if (number[2] > KEEPING_ARCHIVE || number[7] >= NS_PER_SECOND || number[9] >= NS_PER_SECOND)
        return false;
    record->time_ns = number[0];
    record->flags = (unsigned)number[1];
    record->keeping = (enum keeping)number[2];
    record->state = (struct state){.mode = (mode_t)number[3],
                                   .size = number[4],
                                   .links = number[5],
                                   .mtime = {(time_t)number[6], (long)number[7]},
                                   .ctime = {(time_t)number[8], (long)number[9]},
                                   .device = number[10],
                                   .inode = number[11],
                                   .group = number[14],
                                   .attributes = fields->attributes};
    record->blob = number[12];
    record->sample = number[13];
    record->place = number[15];
    record->path = fields->path;
    *(has_target(record) ? &record->state.target : &record->text) = fields->text;
    return true;
}

static bool interpret(struct record *record, const struct fields *fields)
{
    switch (record->kind) {
    case RECORD_SUMMARY:
        record->summary = summary_of(fields);
        return true;
    case RECORD_START:
    case RECORD_UNDO:
    case RECORD_ALTERED:
    case RECORD_NOTE:
    case RECORD_SUSPENDED:
        return fill_record(record, fields);
    case RECORD_MOVE:
        return fill_record(record, fields) && *record->path && record->text && *record->text;
    case RECORD_UNDONE:
        return fill_record(record, fields) && record->text && audit_is_id(record->text);
    case RECORD_SAVED:
    case RECORD_BEFORE:
    case RECORD_SEAL:
    case RECORD_REOPEN:
    case RECORD_AFTER:
        return fill_record(record, fields) && *record->path &&
               (record->keeping <= KEEPING_NONE || (S_ISREG(record->state.mode) && record->blob)) &&
               (record->keeping == KEEPING_LIVE || !record->text || !strchr(record->text, '/'));
    }
    return false;
}

/* Gives what follows the number, or NULL. Something other than a digit must follow. */
static const char *parse_number(const char *at, uint64_t *number)
{
    const char *start = at;
    for (*number = 0; *at >= '0' && *at <= '9'; at++)
        if (__builtin_mul_overflow(*number, 10, number) || __builtin_add_overflow(*number, *at - '0', number))
            return NULL;
    return at == start ? NULL : at;
}

enum parsed format_parse_header(const char *bytes, size_t length, uint64_t *version, size_t *used)
{
    const size_t words = strcspn(FORMAT_HEADER, "0123456789");
    if (memcmp(bytes, FORMAT_HEADER, MIN(words, length)) != 0)
        return PARSED_DAMAGED;
    const char *end = memchr(bytes, '\n', length);
    if (!end)
        return PARSED_PART;
    *used = (size_t)(end + 1 - bytes);
    return parse_number(bytes + words, version) == end && *version ? PARSED_WHOLE : PARSED_DAMAGED;
}

/* Gives what follows the next NUL, or NULL if nothing does. */
static const char *next_field(const char *field, const char *end)
{
    const char *terminator = field ? memchr(field, '\0', (size_t)(end - field)) : NULL;
    return terminator && terminator + 1 < end ? terminator + 1 : NULL;
}

enum parsed format_parse(const char *bytes, size_t length, struct record *record, size_t *used)
{
    const char *end = bytes + length;
    struct fields fields = {.path = next_field(bytes, end)};
    fields.text = next_field(fields.path, end);
    const char *last = next_field(fields.text, end);
    if (last && *last != '\n') {
        fields.attributes = last;
        last = next_field(last, end);
    }
    if (!last)
        return PARSED_PART;
    const char *at = bytes[0] ? bytes + 1 : NULL;
    for (size_t i = 0; i < MAX_NUMBERS && at && *at == ' '; i++)
        at = parse_number(at + 1, &fields.numbers[i]);
    if (!at || *at || *last != '\n')
        return PARSED_DAMAGED;
    *record = (struct record){.kind = (enum record_kind)bytes[0]};
    *used = (size_t)(last + 1 - bytes);
    return interpret(record, &fields) ? PARSED_WHOLE : PARSED_DAMAGED;
}

/* printf would take longer than writing the record does. */
static void print_number(struct text *out, uint64_t number)
{
    char digits[24], *end = digits + sizeof digits, *at = end;
    do
        *--at = (char)('0' + number % 10);
    while (number /= 10);
    *--at = ' ';
    text_add_bytes(out, at, (size_t)(end - at));
}

void format_print(struct text *out, const struct record *record)
{
    const struct fields fields = fields_of(record);
    size_t count = MAX_NUMBERS;
    while (count && fields.numbers[count - 1] == 0)
        count--;
    text_add_char(out, (char)record->kind);
    for (size_t i = 0; i < count; i++)
        print_number(out, fields.numbers[i]);
    text_add_char(out, '\0');
    text_add(out, fields.path ? fields.path : "");
    text_add_char(out, '\0');
    text_add(out, fields.text ? fields.text : "");
    if (fields.attributes) {
        text_add_char(out, '\0');
        text_add(out, fields.attributes);
    }
    text_add_bytes(out, "\0\n", 2);
}
