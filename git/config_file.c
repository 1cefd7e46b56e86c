#include "git/config_file.h"

#include "base/utf8.h"

#include <ctype.h>
#include <string.h>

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
