#include "git/config_file.h"

#include "base/file.h"
#include "base/path.h"
#include "base/utf8.h"
#include "data/git.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 16 << 20 };

static bool accept(struct git_config_file *file, const char *expected)
{
    const bool found = starts_with(file->next, expected);
    file->next += found ? strlen(expected) : 0;
    return found;
}

static void skip_blanks(struct git_config_file *file)
{
    file->next += strspn(file->next, " \t\r");
}

static const char *read_name(struct git_config_file *file)
{
    struct text name = {.arena = file->arena};
    for (; isalnum((unsigned char)*file->next) || *file->next == '-' || *file->next == '.'; file->next++)
        text_add_char(&name, (char)tolower((unsigned char)*file->next));
    return text_string(&name);
}

static bool read_heading(struct git_config_file *file)
{
    file->setting = (struct git_setting){.section = read_name(file)};
    skip_blanks(file);
    if (accept(file, "\"")) {
        struct text subsection = {.arena = file->arena};
        while (!accept(file, "\"")) {
            accept(file, "\\");
            if (!*file->next || *file->next == '\n')
                return false;
            text_add_char(&subsection, *file->next++);
        }
        file->setting.subsection = text_string(&subsection);
    }
    return accept(file, "]");
}

static char read_character(struct git_config_file *file)
{
    static const char *const escapes[] = {"\\n\n", "\\t\t", "\\b\b", "\\\\\\", "\\\"\""};
    for (size_t i = 0; i < sizeof escapes / sizeof *escapes; i++)
        if (strncmp(file->next, escapes[i], 2) == 0) {
            file->next += 2;
            return escapes[i][2];
        }
    return *file->next++;
}

static const char *read_value(struct git_config_file *file)
{
    struct text value = {.arena = file->arena};
    size_t kept = 0; /* Up to the last character that is not a bare blank. */
    for (bool quoted = false; !strchr(quoted ? "\n" : "\n#;", *file->next);) {
        if (accept(file, "\\\n") || accept(file, "\\\r\n"))
            continue;
        if (accept(file, "\"")) {
            quoted = !quoted;
            continue;
        }
        const bool blank = !quoted && isspace((unsigned char)*file->next);
        const char character = read_character(file);
        if (!blank || value.length > 0)
            text_add_char(&value, character);
        kept = blank ? kept : value.length;
    }
    return arena_copy(file->arena, text_string(&value), kept);
}

bool git_config_file_next(struct git_config_file *file)
{
    file->next = utf8_skip_bom(file->next);
    for (;;) {
        file->next += strspn(file->next, " \t\r\n");
        if (accept(file, "#") || accept(file, ";"))
            file->next += strcspn(file->next, "\n");
        else if (!accept(file, "["))
            break;
        else if (!read_heading(file))
            return false;
    }
    file->setting.key = read_name(file);
    skip_blanks(file);
    file->setting.value = accept(file, "=") ? read_value(file) : "true";
    return file->setting.section && *file->setting.key;
}

const char *git_config_file_name(struct arena *arena, const struct git_setting *setting)
{
    return setting->subsection
               ? arena_printf(arena, "%s.%s.%s", setting->section, setting->subsection, setting->key)
               : arena_printf(arena, "%s.%s", setting->section, setting->key);
}

struct git_setting git_config_file_setting(struct arena *arena, const char *name, const char *value)
{
    const char *first = strchr(name, '.'), *last = strrchr(name, '.');
    return (struct git_setting){
        .section = arena_copy(arena, name, (size_t)(first - name)),
        .subsection = first == last ? NULL : arena_copy(arena, first + 1, (size_t)(last - first - 1)),
        .key = last + 1,
        .value = value};
}

static void write_quoted(struct text *text, const char *string)
{
    text_add_char(text, '"');
    for (; *string; string++) {
        if (strchr("\"\\\n", *string))
            text_add_char(text, '\\');
        text_add_bytes(text, *string == '\n' ? "n" : string, 1);
    }
    text_add_char(text, '"');
}

void git_config_file_write(struct text *text, const struct git_setting *setting)
{
    text_printf(text, "[%s", setting->section);
    if (setting->subsection) {
        text_add_char(text, ' ');
        write_quoted(text, setting->subsection);
    }
    text_printf(text, "]\n\t%s = ", setting->key);
    write_quoted(text, setting->value);
    text_add_char(text, '\n');
}

bool git_config_file_read(struct arena *arena, const char *path, struct git_variables *settings)
{
    struct text text = {.arena = arena};
    struct error ignored;
    if (!file_read(path, MAX_FILE_BYTES, &text, &ignored))
        return errno == ENOENT || errno == ENOTDIR;
    struct git_config_file file = {.arena = arena, .next = text_string(&text)};
    while (git_config_file_next(&file))
        VEC_PUSH(arena, settings,
                 (struct git_variable){git_config_file_name(arena, &file.setting), file.setting.value,
                                       .file = path});
    return file.next == text_string(&text) + text.length;
}

const char *git_user_folder(struct arena *arena, const char *home)
{
    const char *xdg = getenv("XDG_CONFIG_HOME");
    return xdg && *xdg == '/' ? path_join(arena, xdg, "git") : path_join(arena, home, ".config/git");
}

struct strings git_user_files(struct arena *arena, const char *home)
{
    struct strings files = {0};
    const char *only = getenv("GIT_CONFIG_GLOBAL");
    if (!only || *only != '/')
        strings_add(arena, &files, path_join(arena, git_user_folder(arena, home), "config"));
    strings_add(arena, &files, files.count ? path_join(arena, home, ".gitconfig") : only);
    return files;
}

const char *git_common_dir(struct arena *arena, const char *git_dir)
{
    struct text text = {.arena = arena};
    struct error ignored;
    if (!file_read(path_join(arena, git_dir, "commondir"), PATH_MAX, &text, &ignored))
        return git_dir;
    const char *line = arena_copy(arena, text_string(&text), strcspn(text_string(&text), "\r\n"));
    return path_tidy(arena, path_join(arena, git_dir, line));
}

bool git_setting_among(const char *name, const char *value, const char *patterns)
{
    for (size_t length; *patterns; patterns += length + (patterns[length] == ' ')) {
        length = strcspn(patterns, " ");
        /* Every command's start compares the user's settings, and few get past the first letter. */
        if (tolower((unsigned char)*patterns) != tolower((unsigned char)*name))
            continue;
        ARENA_SCOPED(arena);
        char *only = arena_copy(&arena, patterns, length);
        const char *pattern = strsep(&only, "=");
        if (fnmatch(pattern, name, FNM_CASEFOLD) == 0 && (!only || (value && equals(only, value))))
            return true;
    }
    return false;
}

bool git_setting_is_inert(const struct git_variable *setting)
{
    /* TRANSPORT::ADDRESS runs a program named after the transport. */
    if (git_setting_among(setting->name, NULL, DATA_PLACES))
        return !starts_with(setting->value + strcspn(setting->value, ":/[ "), "::");
    return git_setting_among(setting->name, setting->value,
                             DATA_HARMLESS " " DATA_FOR_ONE_REPOSITORY " " DATA_WRITTEN_BY_GIT);
}

bool git_is_null_id(const char *id)
{
    return !id[strspn(id, "0")];
}
