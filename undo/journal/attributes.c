#include "undo/journal/attributes.h"

#include "base/text.h"
#include "base/vec.h"

#include <errno.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <sys/xattr.h>

/* So that a record stays within its limit. */
enum { MAX_TEXT = 512 << 10 };

/* The names that a user may set. A filesystem without attributes has none. */
static bool list_names(struct arena *arena, ssize_t (*list)(const char *, char *, size_t), const char *path,
                       struct strings *names)
{
    ssize_t length = list(path, NULL, 0);
    char *bytes = length > 0 ? arena_alloc(arena, 1, XATTR_LIST_MAX + 1) : NULL;
    if (bytes)
        length = list(path, bytes, XATTR_LIST_MAX);
    for (ssize_t at = 0; bytes && at < length; at += (ssize_t)strlen(bytes + at) + 1)
        if (starts_with(bytes + at, "user.") || starts_with(bytes + at, "system.posix_acl_"))
            strings_add(arena, names, bytes + at);
    strings_sort(names);
    return length >= 0 || errno == ENOTSUP;
}

static void add_hex(struct text *out, const char *bytes, size_t length, char end)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < length; i++) {
        text_add_char(out, digits[(unsigned char)bytes[i] >> 4]);
        text_add_char(out, digits[bytes[i] & 0xf]);
    }
    text_add_char(out, end);
}

/* Gives what follows the digits and their end mark. */
static const char *read_hex(const char *at, struct text *out)
{
    const size_t digits = strspn(at, "0123456789abcdef");
    for (size_t i = 0; i + 1 < digits; i += 2)
        text_add_char(out, (char)strtoul((char[]){at[i], at[i + 1], '\0'}, NULL, 16));
    return at + digits + (at[digits] != '\0');
}

bool attributes_read(struct arena *arena, const char *path, const char **attributes)
{
    ARENA_SCOPED(scratch);
    struct strings names = {0};
    struct text text = {.arena = &scratch};
    *attributes = NULL;
    if (!list_names(&scratch, llistxattr, path, &names))
        return false;
    char *value = names.count ? arena_alloc(&scratch, 1, XATTR_SIZE_MAX) : NULL;
    VEC_EACH (name, &names) {
        const ssize_t length = lgetxattr(path, *name, value, XATTR_SIZE_MAX);
        if (length < 0 && errno == ENODATA)
            continue;
        if (length < 0)
            return false;
        add_hex(&text, *name, strlen(*name), '=');
        add_hex(&text, value, (size_t)length, ' ');
    }
    if (text.length)
        *attributes = arena_string(arena, text_string(&text));
    errno = E2BIG;
    return text.length <= MAX_TEXT;
}

bool attributes_write(const char *path, const char *attributes)
{
    ARENA_SCOPED(arena);
    struct strings present = {0}, written = {0};
    if (!list_names(&arena, listxattr, path, &present))
        return false;
    /* Backwards, so that user.* is set before an ACL can take away the permission to do so. */
    const struct strings pairs = strings_split(&arena, attributes ? attributes : "", " ");
    for (size_t left = pairs.count; left > 0; left--) {
        struct text name = {.arena = &arena}, value = {.arena = &arena};
        read_hex(read_hex(pairs.items[left - 1], &name), &value);
        if (setxattr(path, text_string(&name), text_string(&value), value.length, 0) != 0)
            return false;
        strings_add(&arena, &written, text_string(&name));
    }
    VEC_EACH (name, &present)
        if (!strings_contain(&written, *name) && removexattr(path, *name) != 0 && errno != ENODATA)
            return false;
    return true;
}
