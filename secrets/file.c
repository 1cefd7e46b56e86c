#include "secrets/file.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/path.h"
#include "base/utf8.h"
#include "data/secrets.h"
#include "secrets/settings.h"
#include "view/patterns.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>

static const char *settings_files[] = DATA_SETTINGS_FILES, *key_files[] = DATA_KEY_FILES,
                  *often_public_files[] = DATA_OFTEN_PUBLIC_FILES;

#define IS_NAMED(path, patterns) patterns_match(&(struct strings){(patterns), COUNT_OF(patterns), 0}, (path))

struct secret_file secret_file_of_text(struct arena *arena, const char *path, const char *text)
{
    const bool is_settings = IS_NAMED(path, settings_files),
               is_key = !is_settings && IS_NAMED(path, key_files);
    const enum settings_scope scope = equals(path_name(path), ".netrc") ? SETTINGS_NETRC
                                      : is_settings || is_key           ? SETTINGS_LIKELY
                                                                        : SETTINGS_ALL;
    struct secret_file file = {.text = text};
    const bool all_settings = settings_scan(arena, utf8_skip_bom(text), scope, &file.values);
    file.maskable = is_settings || (all_settings && !is_key);
    return file;
}

/* PowerShell writes UTF-16, and some searchers print it as UTF-8. No masked copy is made of such a file. */
static struct strings values_in_utf16(struct arena *arena, const char *path, struct text text)
{
    size_t room = 2 * text.length;
    char *utf8 = arena_alloc(arena, room + 1, 1), *end = utf8;
    iconv_t decoder = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)decoder != -1) {
        iconv(decoder, &text.bytes, &text.length, &end, &room);
        iconv_close(decoder);
    }
    *end = '\0';
    return secret_file_of_text(arena, path, utf8).values;
}

struct secret_file secret_file_read(struct arena *arena, const char *path, const char *host)
{
    struct text text = {.arena = arena};
    FD_SCOPED fd = direct_open_file(host, O_RDONLY);
    const bool is_read = fd < 0 ? errno == ENOENT : fd_read_all(fd, SECRET_FILE_MAX_BYTES, &text);
    if (is_read && starts_with(text_string(&text), "\xff\xfe"))
        return (struct secret_file){.values = values_in_utf16(arena, path, text)};
    if (is_read && strlen(text_string(&text)) == text.length)
        return secret_file_of_text(arena, path, text_string(&text));
    if (!is_read || !IS_NAMED(path, settings_files))
        return (struct secret_file){0};
    /* A stray NUL must not cost the values. */
    for (size_t i = 0; i < text.length; i++)
        if (!text.bytes[i])
            text.bytes[i] = '\n';
    return (struct secret_file){.values = secret_file_of_text(arena, path, text_string(&text)).values};
}

bool file_is_often_public(const char *path)
{
    return IS_NAMED(path, often_public_files);
}

bool file_is_secret(const struct config *config, const char *path, const char *host)
{
    if (!patterns_match(&config->paths.secret, path))
        return false;
    if (!file_is_often_public(path))
        return true;
    ARENA_SCOPED(arena);
    const struct secret_file file = secret_file_read(&arena, path, host);
    return !file.text || file.values.count;
}
