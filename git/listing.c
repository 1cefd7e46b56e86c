#include "git/listing.h"

#include "base/text.h"

#include <stdlib.h>

static const char hex_digits[] = "0123456789abcdef";

static bool is_mode_of_blob(const char *mode)
{
    return starts_with(mode, "100") || starts_with(mode, "120");
}

/* "MODE ID STAGE\tNAME", a NUL, and indented lines. */
bool git_next_index_entry(struct git_listing *listing, struct git_entry *entry)
{
    const char *mode = listing->at;
    while (*mode == ' ' && strchr(mode, '\n'))
        mode = strchr(mode, '\n') + 1;
    const char *space = strchr(mode, ' '), *tab = strchr(mode, '\t'), *end = mode + strlen(mode);
    const size_t digits = space ? strspn(space + 1, hex_digits) : 0;
    if (!digits || digits > GIT_ID_MAX_DIGITS || !tab || end >= listing->end)
        return false;
    *entry = (struct git_entry){.name = tab + 1,
                                .is_blob = is_mode_of_blob(mode) && starts_with(space + 1 + digits, " 0\t"),
                                .cached = end + 1};
    memcpy(entry->id, space + 1, digits);
    listing->at = end + 1;
    return true;
}

/* "ID TYPE SIZE", a newline, the contents and a newline. Or one line, "NAME missing". */
bool git_next_object(struct git_listing *listing, struct git_listing *contents)
{
    const char *line = listing->at, *end = memchr(line, '\n', (size_t)(listing->end - line));
    const char *space = end ? memrchr(line, ' ', (size_t)(end - line)) : NULL;
    if (!space)
        return false;
    char *after_size;
    const size_t size = strtoul(space + 1, &after_size, 10);
    const bool is_found = after_size == end;
    if (is_found && size >= (size_t)(listing->end - end - 1))
        return false;
    *contents = (struct git_listing){end + 1, end + 1 + (is_found ? size : 0), strspn(line, hex_digits)};
    listing->at = contents->end + is_found;
    return true;
}

/* "MODE NAME", a NUL, and the id in binary. */
bool git_next_tree_entry(struct git_listing *listing, struct git_entry *entry)
{
    const char *mode = listing->at, *end = memchr(mode, '\0', (size_t)(listing->end - mode));
    const char *space = end ? strchr(mode, ' ') : NULL;
    const size_t id_bytes = listing->id_digits / 2;
    if (!space || listing->id_digits > GIT_ID_MAX_DIGITS || id_bytes >= (size_t)(listing->end - end))
        return false;
    *entry = (struct git_entry){.name = space + 1, .is_blob = is_mode_of_blob(mode)};
    for (size_t i = 0; i < id_bytes; i++) {
        entry->id[2 * i] = hex_digits[(unsigned char)end[1 + i] / 16];
        entry->id[2 * i + 1] = hex_digits[(unsigned char)end[1 + i] % 16];
    }
    listing->at = end + 1 + id_bytes;
    return true;
}
