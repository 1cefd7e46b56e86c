/* The layout is that of gitformat-index(5), versions 2 to 4. */
#include "git/index.h"

#include "base/path.h"
#include "base/table.h"
#include "base/text.h"

#include <endian.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { FLAG_EXTENDED = 0x4000, NAME_LENGTH_MASK = 0xfff, PREFIX_VERSION = 4 };
enum { MODE_AT = 24, MODE_BYTES = 4, OBJECT_AT = 40, ENTRY_HEAD = 62, EXTENDED_BYTES = 2 };

struct index_entry {
    unsigned char head[ENTRY_HEAD + EXTENDED_BYTES];
    char name[PATH_MAX];
};

/* False ends the reading. */
typedef bool entry_visitor(void *context, const struct index_entry *entry);

/* Each name of a version 4 index starts with how many bytes to drop from the one before. */
static size_t read_varint(FILE *file)
{
    int byte = getc(file);
    size_t value = (size_t)byte & 0x7f;
    while (byte != EOF && (byte & 0x80)) {
        byte = getc(file);
        value = ((value + 1) << 7) | ((size_t)byte & 0x7f);
    }
    return value;
}

/* Replaces `entry` by the next. False if that makes no sense. */
static bool read_entry(FILE *file, uint32_t version, struct index_entry *entry)
{
    unsigned char *head = entry->head, skipped[8];
    char *name = entry->name;
    memset(head + ENTRY_HEAD, 0, EXTENDED_BYTES);
    if (fread(head, ENTRY_HEAD, 1, file) != 1)
        return false;
    const unsigned flags = (unsigned)head[ENTRY_HEAD - 2] << 8 | head[ENTRY_HEAD - 1];
    const size_t extra = flags & FLAG_EXTENDED ? fread(head + ENTRY_HEAD, 1, EXTENDED_BYTES, file) : 0;
    size_t length = version == PREFIX_VERSION ? strlen(name) - read_varint(file) : 0;
    for (int byte; length < PATH_MAX && (byte = getc(file)) > 0;)
        name[length++] = (char)byte;
    if (length == 0 || length != (flags & NAME_LENGTH_MASK))
        return false;
    name[length] = '\0';
    const size_t padding = version == PREFIX_VERSION ? 0 : 7 - (ENTRY_HEAD + extra + length) % 8;
    return fread(skipped, 1, padding, file) == padding;
}

/* Whether every entry was visited. A split index keeps some in another file. */
static bool visit_all(FILE *file, entry_visitor *visit, void *context)
{
    struct {
        char magic[4];
        uint32_t version, count;
    } header;
    if (fread(&header, sizeof header, 1, file) != 1 || be32toh(header.version) > PREFIX_VERSION)
        return false;
    struct index_entry entry = {0};
    for (uint32_t left = be32toh(header.count); left > 0; left--)
        if (!read_entry(file, be32toh(header.version), &entry) || !visit(context, &entry))
            return false;
    char extension[4];
    return fread(extension, sizeof extension, 1, file) != 1 ||
           memcmp(extension, "link", sizeof extension) != 0;
}

static bool lies_elsewhere(void *context, const struct index_entry *entry)
{
    const char *const *wanted = context;
    const size_t length = strlen(*wanted);
    return strncmp(entry->name, *wanted, length) != 0 ||
           (entry->name[length] != '\0' && entry->name[length] != '/');
}

bool may_be_tracked(struct arena *arena, const struct view *view, const char *path)
{
    if (access(path_join(arena, view->workspace, ".git"), F_OK) != 0)
        return true;
    FILE *file = fopen(path_join(arena, view->git_dir, "index"), "re");
    if (!file)
        return false;
    const char *wanted = path_below(path, view->workspace);
    const bool absent = visit_all(file, lies_elsewhere, (void *)&wanted);
    fclose(file);
    return !absent;
}

/* The name, the mode, the object and the flags. The rest is what git remembers of the file's times. */
static bool add_to_digest(void *context, const struct index_entry *entry)
{
    uint64_t *digest = context, words[4] = {0};
    memcpy(words, entry->head + MODE_AT, MODE_BYTES);
    memcpy(words + 1, entry->head + OBJECT_AT, sizeof entry->head - OBJECT_AT);
    *digest = key_hash((struct key){*digest, stable_hash(entry->name)});
    for (size_t i = 0; i < COUNT_OF(words); i++)
        *digest = key_hash((struct key){*digest, words[i]});
    return true;
}

uint64_t tracked_digest(const char *index_path)
{
    FILE *file = fopen(index_path, "re");
    if (!file)
        return 0;
    uint64_t digest = 0;
    const bool whole = visit_all(file, add_to_digest, &digest);
    fclose(file);
    return whole ? digest | 1 : 0;
}
