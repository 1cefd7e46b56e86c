/* The layout is that of gitformat-index(5), versions 2 to 4. */
#include "validators/tracked.h"

#include "base/path.h"

#include <endian.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { ENTRY_HEAD = 62, FLAG_EXTENDED = 0x4000, NAME_LENGTH_MASK = 0xfff, PREFIX_VERSION = 4 };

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

/* Replaces `name` by the next entry's. False if the entry makes no sense. */
static bool read_entry(FILE *file, uint32_t version, char name[PATH_MAX])
{
    unsigned char head[ENTRY_HEAD], skipped[8];
    if (fread(head, sizeof head, 1, file) != 1)
        return false;
    const unsigned flags = (unsigned)head[ENTRY_HEAD - 2] << 8 | head[ENTRY_HEAD - 1];
    const size_t extra = flags & FLAG_EXTENDED ? fread(skipped, 1, 2, file) : 0;
    size_t length = version == PREFIX_VERSION ? strlen(name) - read_varint(file) : 0;
    for (int byte; length < PATH_MAX && (byte = getc(file)) > 0;)
        name[length++] = (char)byte;
    if (length == 0 || length != (flags & NAME_LENGTH_MASK))
        return false;
    name[length] = '\0';
    const size_t padding = version == PREFIX_VERSION ? 0 : 7 - (ENTRY_HEAD + extra + length) % 8;
    return fread(skipped, 1, padding, file) == padding;
}

static bool may_list(FILE *file, const char *wanted)
{
    struct {
        char magic[4];
        uint32_t version, count;
    } header;
    if (fread(&header, sizeof header, 1, file) != 1 || be32toh(header.version) > PREFIX_VERSION)
        return true;
    char entry[PATH_MAX] = "", extension[4];
    for (uint32_t left = be32toh(header.count); left > 0; left--) {
        if (!read_entry(file, be32toh(header.version), entry))
            return true;
        const size_t length = strlen(wanted);
        if (strncmp(entry, wanted, length) == 0 && (entry[length] == '\0' || entry[length] == '/'))
            return true;
    }
    return fread(extension, sizeof extension, 1, file) == 1 &&
           memcmp(extension, "link", sizeof extension) == 0;
}

bool may_be_tracked(struct arena *arena, const struct view *view, const char *path)
{
    if (access(path_join(arena, view->workspace, ".git"), F_OK) != 0)
        return true;
    FILE *file = fopen(path_join(arena, view->git_dir, "index"), "re");
    if (!file)
        return false;
    const bool listed = may_list(file, path_below(path, view->workspace));
    fclose(file);
    return listed;
}
