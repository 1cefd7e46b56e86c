/* Tells the user's own contents from the agent's, by following a file back through the journal. */
#include "run/lost_search.h"

#include "base/clock.h"
#include "base/path.h"
#include "data/report.h"
#include "undo/journal/blob.h"

#include <ctype.h>
#include <sys/param.h>

enum {
    READ_MAX_BYTES = 4 << 20, /* A larger file is judged by its size. */
    MAX_STEPS = 16,
    CONCURRENT_ENTRIES = 8,
    CLOCK_TICK_NS = 10 * NS_PER_MS,
};

static bool is_in_word(char byte)
{
    return isalnum((unsigned char)byte) || !isascii(byte);
}

/* Gives the length of the next word, and moves `*at` to its start. 0 at the end. */
static size_t next_word(const struct text *text, size_t *at)
{
    while (*at < text->length && !is_in_word(text->bytes[*at]))
        ++*at;
    size_t end = *at;
    while (end < text->length && is_in_word(text->bytes[end]))
        end++;
    return end - *at;
}

static size_t count_words(const struct text *text, size_t most)
{
    size_t count = 0;
    for (size_t at = 0, length; count < most && (length = next_word(text, &at)); at += length)
        count++;
    return count;
}

static struct key key_of_word(const char *word, size_t length)
{
    struct key key = {.high = length};
    for (size_t i = 0; i < length; i++)
        key.low = key.low * 257 + (unsigned char)word[i];
    return key;
}

static size_t count_shared_words(const struct text *old, const struct text *new)
{
    struct table spare = {0}; /* How often each word is in `new`, plus 1. */
    size_t shared = 0;
    for (size_t at = 0, length; (length = next_word(new, &at)); at += length) {
        const struct key key = key_of_word(new->bytes + at, length);
        table_put(&spare, key, MAX(table_get(&spare, key), 1) + 1);
    }
    for (size_t at = 0, length; (length = next_word(old, &at)); at += length) {
        const struct key key = key_of_word(old->bytes + at, length);
        const uint64_t count = table_get(&spare, key);
        shared += count > 1;
        if (count > 1)
            table_put(&spare, key, count - 1);
    }
    table_release(&spare);
    return shared;
}

static struct text part_of(const struct text *text, size_t start, size_t end)
{
    return (struct text){.bytes = text->bytes + start, .length = end - start};
}

/* By words and in any order, so that formatting or sorting a file replaces nothing. The whole words of a
 * common prefix and suffix are kept for sure, and after most edits they decide it. */
static bool keeps_most(const struct text *old, const struct text *new)
{
    const size_t shorter = MIN(old->length, new->length);
    size_t prefix = 0, suffix = 0;
    while (prefix < shorter && old->bytes[prefix] == new->bytes[prefix])
        prefix++;
    while (prefix && is_in_word(old->bytes[prefix - 1]))
        prefix--;
    while (prefix + suffix < shorter &&
           old->bytes[old->length - suffix - 1] == new->bytes[new->length - suffix - 1])
        suffix++;
    while (suffix && is_in_word(old->bytes[old->length - suffix]))
        suffix--;
    const struct text start = part_of(old, 0, prefix), end = part_of(old, old->length - suffix, old->length),
                      old_middle = part_of(old, prefix, old->length - suffix),
                      new_middle = part_of(new, prefix, new->length - suffix);
    const size_t edited = count_words(&old_middle, SIZE_MAX);
    const size_t kept = count_words(&start, edited) + count_words(&end, edited);
    return kept >= edited || kept + 2 * count_shared_words(&old_middle, &new_middle) >= edited;
}

bool lost_is_replaced(const struct saved_version *old, const struct saved_version *new)
{
    ARENA_SCOPED(arena);
    struct text before = {.arena = &arena}, after = {.arena = &arena};
    if (!S_ISREG(new->state.mode) || !new->state.size)
        return true;
    if (old->state.size > READ_MAX_BYTES || new->state.size > READ_MAX_BYTES || !version_read(old, &before) ||
        !version_read(new, &after))
        return new->state.size < old->state.size / 2;
    return before.length && after.length && !keeps_most(&before, &after);
}

static const struct entry_summary *summary_at(struct loss_search *search, size_t index)
{
    struct entry_summary *summary = &search->summaries[index];
    const char *id = search->ids.items[index];
    if (!summary->id && !entry_read_age(search->arena, search->journal, id, summary))
        *summary = (struct entry_summary){.id = id};
    return summary;
}

/* The number of entries that had started by `time_ns`. Ids are in the order of starting. */
static size_t entries_started(struct loss_search *search, uint64_t time_ns)
{
    struct error unread;
    if (!search->summaries) {
        if (!journal_ids(search->arena, search->journal, &search->ids, &unread))
            search->ids.count = 0;
        search->summaries = arena_alloc(search->arena, search->ids.count + 1, sizeof *search->summaries);
    }
    size_t low = 0, high = search->ids.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (summary_at(search, middle)->start_ns > time_ns)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The last few stay open, since a request mostly meets files of the same few earlier ones. */
static struct change_reader *reader_of(struct loss_search *search, const char *id)
{
    for (size_t i = 0; i < COUNT_OF(search->writers); i++)
        if (search->writers[i].id == id)
            return search->writers[i].reader;
    struct open_writer *writer = &search->writers[search->writers_opened++ % COUNT_OF(search->writers)];
    struct error unread;
    arena_release(&writer->arena);
    writer->id = id;
    return writer->reader = change_reader_open(&writer->arena, search->journal, id, &unread);
}

/* Finds the change that left `path` in `state`, and gives all of that request's. NULL if no request did. */
static struct change_reader *find_writer(struct arena *arena, struct loss_search *search, const char *path,
                                         const struct state *state, struct change *change)
{
    const uint64_t written_ns = clock_ns_of(state->mtime);
    const size_t started = entries_started(search, written_ns + CLOCK_TICK_NS);
    for (size_t i = started; i > 0 && started - i < CONCURRENT_ENTRIES; i--) {
        const struct entry_summary *summary = summary_at(search, i - 1);
        if (equals(summary->id, search->run->id) || summary->is_undo || summary->end_ns < written_ns)
            continue;
        struct change_reader *reader = reader_of(search, summary->id);
        if (reader && change_reader_find(reader, arena, path, change) && state_equal(&change->after, state))
            return reader;
    }
    return NULL;
}

bool lost_left_by_merge(struct loss_search *search, const char *git_dir, const char *path,
                        const struct state *state)
{
    static const char *const markers[] = DATA_MERGE_MARKERS;
    ARENA_SCOPED(arena);
    struct change change;
    struct change_reader *writer = find_writer(&arena, search, path, state, &change);
    for (size_t i = 0; writer && i < COUNT_OF(markers); i++)
        if (change_reader_find(writer, &arena, path_join(&arena, git_dir, markers[i]), &change) &&
            change.after.mode)
            return true;
    return false;
}

bool lost_trace_to_user(struct arena *arena, struct loss_search *search, const char *path,
                        struct saved_version *version)
{
    struct change writer;
    for (size_t step = 0; step < MAX_STEPS && find_writer(arena, search, path, &version->state, &writer);
         step++) {
        const struct saved_version *earlier = writer.before.items;
        if (!S_ISREG(earlier->state.mode) || !earlier->state.size)
            return false;
        if (earlier->contents == CONTENTS_LIVE && equals(earlier->source, path))
            version->state = earlier->state; /* It was appended to, so the later version begins with it. */
        else if (earlier->contents != CONTENTS_SAVED)
            return true;
        else if (lost_is_replaced(earlier, version))
            return false;
        else
            *version = *earlier;
    }
    return true;
}
