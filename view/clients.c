#include "view/clients.h"

#include "base/ascii.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "data/client-folders.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { SETTINGS_MAX_BYTES = 1 << 20, SCRIPTS_MAX = 256 };

static const char *const skill_folders[] = DATA_SKILL_FOLDERS;
static const char *const plugin_folders[] = DATA_PLUGIN_FOLDERS;
static const char *const hook_settings[] = DATA_HOOK_SETTINGS;

const char *client_path(struct arena *arena, const char *home, const char *workspace, const char *path)
{
    if (starts_with(path, "${")) {
        const char *fallback = strstr(path, ":-"), *end = strchr(path, '}');
        const char *value = getenv(arena_copy(arena, path + 2, (size_t)(fallback - path - 2)));
        if (!value || *value != '/')
            value = arena_copy(arena, fallback + 2, (size_t)(end - fallback - 2));
        path = arena_printf(arena, "%.*s%s", (int)strlen(value) - ends_with(value, "/"), value, end + 1);
    }
    path = path_expand_home(arena, home, path);
    return *path == '/' ? path : workspace ? path_join(arena, workspace, path) : NULL;
}

/* Skills. */

/* Gives the real folder, or NULL if there is none. A symlink to the home folder itself shows nothing. */
static const char *show_folder(struct view_builder *builder, const char *path)
{
    const char *real = access(path, F_OK) == 0 ? host_real(builder, path) : NULL;
    if (!real || path_within(builder->view->home, real) || path_within(real, builder->state_folder) ||
        (path_within(path, real) && !equals(path, real)))
        return NULL;
    if (!regions_writable(builder->view, real) && !regions_read_only(builder->view, real))
        regions_add(builder, real, PLACE_READ_GRANT);
    regions_alias(builder, path, real);
    return real;
}

/* People link single skills in from a repository of their own. */
static void show_linked_skills(struct view_builder *builder, const char *folder)
{
    struct strings names = {0};
    if (!folder || regions_writable(builder->view, folder) || !folder_list(builder->arena, folder, &names))
        return;
    VEC_EACH (name, &names) {
        const char *skill = path_join(builder->arena, folder, *name);
        if (readlink(skill, &(char){0}, 1) > 0 && view_writer(builder->view, skill) == WRITER_NONE &&
            access(path_join(builder->arena, skill, "SKILL.md"), F_OK) == 0)
            show_folder(builder, skill);
    }
}

void clients_add_skills(struct view_builder *builder)
{
    struct arena *arena = builder->arena;
    const char *home = builder->view->home, *shown[COUNT_OF(skill_folders)];
    for (size_t i = 0; i < COUNT_OF(skill_folders); i++)
        shown[i] = show_folder(builder, client_path(arena, home, NULL, skill_folders[i]));
    for (size_t i = 0; i < COUNT_OF(skill_folders); i++)
        show_linked_skills(builder, shown[i]);
    for (size_t i = 0; i < COUNT_OF(plugin_folders); i++) {
        const char *folder = show_folder(builder, client_path(arena, home, NULL, plugin_folders[i]));
        if (folder)
            regions_hide(builder, path_join(arena, folder, DATA_PLUGIN_STATE));
    }
}

/* Scripts of hooks. Only what a command runs counts: its other files, such as those that a formatter is
 * given, stay the agent's to change. */

struct script_scan {
    struct arena *arena;
    const char *home;
    struct strings *scripts;
    const char *folder; /* After a `cd`, or NULL. */
    bool in_shell;      /* The last interpreter was one. */
    enum { EXPECT_PROGRAM, EXPECT_SCRIPT, EXPECT_VALUE, EXPECT_FOLDER, EXPECT_LINE, EXPECT_NOTHING } next;
};

static void scan_line(struct script_scan *scan, const char *line);

/* A leading variable or substitution is taken for the project's folder, as in $CLAUDE_PROJECT_DIR/x. */
static const char *path_of(const struct script_scan *scan, const char *word)
{
    if (starts_with(word, "$HOME/") || starts_with(word, "${HOME}/"))
        return path_join(scan->arena, scan->home, strchr(word, '/') + 1);
    if (*word == '$')
        return strchr(word, '/') ? strchr(word, '/') + 1 : ".";
    word = path_expand_home(scan->arena, scan->home, word);
    return scan->folder ? path_join(scan->arena, scan->folder, word) : word;
}

static void add_script(struct script_scan *scan, const char *word)
{
    const char *path = path_of(scan, word);
    if (*path && !strpbrk(path, "$*?") && strlen(path) < PATH_MAX && scan->scripts->count < SCRIPTS_MAX &&
        !matches_extended(DATA_INSTALLED_PROGRAMS, path, 0))
        strings_add(scan->arena, scan->scripts, path);
}

static void scan_word(struct script_scan *scan, const char *word)
{
    if (scan->next == EXPECT_LINE) {
        scan->next = EXPECT_PROGRAM;
        scan_line(scan, word);
        scan->next = EXPECT_NOTHING;
    } else if (scan->next == EXPECT_FOLDER) {
        scan->folder = path_of(scan, word);
        scan->next = EXPECT_NOTHING;
    } else if (scan->next == EXPECT_NOTHING || word[strspn(word, NAME_CHARACTERS)] == '=') {
        return;
    } else if (equals(word, "cd")) {
        scan->next = EXPECT_FOLDER;
    } else if (scan->in_shell ? matches_extended("-*([a-z])c", word, 0) : is_among(word, "-c -e -m")) {
        scan->next = scan->in_shell ? EXPECT_LINE : EXPECT_NOTHING;
    } else if (*word == '-') {
        scan->next = starts_with(word, "--") ? EXPECT_VALUE : EXPECT_SCRIPT;
    } else if (matches_extended(DATA_INTERPRETERS, path_name(word), 0)) {
        scan->in_shell = ends_with(word, "sh");
        scan->next = EXPECT_SCRIPT;
    } else {
        if (strpbrk(word, scan->next == EXPECT_PROGRAM ? "/" : "/."))
            add_script(scan, word);
        scan->next = scan->next == EXPECT_VALUE ? EXPECT_SCRIPT : EXPECT_NOTHING;
    }
}

#define SEPARATORS ";&|\n()"

/* Takes the quotes off one word, and leaves a `$` in place of a $(...). Gives what follows the word. */
static const char *read_word(const char *at, struct text *word)
{
    for (char quote = 0; *at && (quote || !strchr(" \t<>" SEPARATORS, *at)); at++) {
        if (*at == '$' && at[1] == '(' && quote != '\'' && strchr(at, ')')) {
            text_add_char(word, '$');
            at = strchr(at, ')');
        } else if (*at == quote) {
            quote = '\0';
        } else if (!quote && strchr("'\"", *at)) {
            quote = *at;
        } else {
            at += *at == '\\' && at[1] && quote != '\'';
            text_add_char(word, *at);
        }
    }
    return at;
}

static void scan_line(struct script_scan *scan, const char *line)
{
    while (*(line += strspn(line, " \t"))) {
        if (strchr("<>" SEPARATORS, *line)) {
            scan->next = strchr("<>", *line++) ? EXPECT_NOTHING : EXPECT_PROGRAM;
            continue;
        }
        struct text word = {.arena = scan->arena};
        const char *start = line;
        line = read_word(line, &word);
        /* A word that lost no quotes would be scanned for ever. */
        if (scan->next == EXPECT_LINE && word.length == (size_t)(line - start))
            scan->next = EXPECT_PROGRAM;
        scan_word(scan, text_string(&word));
    }
}

/* `arguments` is the list that makes the command a program's name and no line for a shell, or NULL. */
static void scan_command(struct script_scan scan, const char *command, const cJSON *arguments)
{
    if (strlen(command) > PATH_MAX)
        return;
    (arguments ? scan_word : scan_line)(&scan, command);
    JSON_EACH (argument, arguments)
        if (cJSON_IsString(argument) && strlen(argument->valuestring) <= PATH_MAX)
            scan_word(&scan, argument->valuestring);
}

static void scan_json(const struct script_scan *scan, const cJSON *parent)
{
    JSON_EACH (child, parent) {
        if (cJSON_IsString(child) && child->string && is_among(child->string, DATA_HOOK_COMMANDS))
            scan_command(*scan, child->valuestring, json_member(parent, "args"));
        scan_json(scan, child);
    }
}

/* Only `command = STRING` on one line below a [[hooks...]] header. A TOML parser would cost a process. */
static void scan_toml(const struct script_scan *scan, const char *text)
{
    const struct strings lines = strings_split(scan->arena, text, "\r\n");
    bool in_hooks = false;
    VEC_EACH (each, &lines) {
        const char *line = *each + strspn(*each, " \t"), *value = strpbrk(line, "'\"");
        if (*line == '[')
            in_hooks = starts_with(line + strspn(line, "[ "), "hooks.");
        if (!in_hooks || !value || !matches_extended("command*([ \t])=*", line, 0))
            continue;
        const cJSON *string = json_own(scan->arena, cJSON_Parse(value));
        value += strspn(value, "'");
        scan_command(
            *scan, string ? string->valuestring : arena_copy(scan->arena, value, strcspn(value, "'")), NULL);
    }
}

void clients_scan_settings(struct arena *arena, const char *home, const char *text, bool is_toml,
                           struct strings *scripts)
{
    const struct script_scan scan = {.arena = arena, .home = home, .scripts = scripts};
    if (is_toml) {
        scan_toml(&scan, text);
        return;
    }
    /* Some clients allow comments and trailing commas. */
    char *plain = arena_string(arena, text);
    cJSON_Minify(plain);
    for (char *comma = plain; (comma = strchr(comma, ',')); comma++)
        if (comma[1] == '}' || comma[1] == ']')
            *comma = ' ';
    const cJSON *settings = json_own(arena, cJSON_Parse(plain));
    JSON_EACH (section, settings)
        if (section->string && is_among(section->string, DATA_HOOK_SECTIONS))
            scan_json(&scan, section);
}

static void scan_file(const struct view_builder *builder, const char *path, struct strings *scripts)
{
    struct text text = {.arena = builder->arena};
    FD_SCOPED fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd >= 0 && fd_read_all(fd, SETTINGS_MAX_BYTES, &text))
        clients_scan_settings(builder->arena, builder->view->home, text_string(&text),
                              ends_with(path, ".toml"), scripts);
}

struct strings clients_hook_scripts(const struct view_builder *builder)
{
    struct arena *arena = builder->arena;
    struct strings scripts = {0};
    for (size_t i = 0; i < COUNT_OF(hook_settings); i++) {
        const char *path =
            client_path(arena, builder->view->home, builder->view->workspace, hook_settings[i]);
        if (!strchr(hook_settings[i], '*')) {
            scan_file(builder, path, &scripts);
            continue;
        }
        const struct strings files = folder_matches(arena, path_parent(arena, path), path_name(path));
        VEC_EACH (file, &files)
            scan_file(builder, *file, &scripts);
    }
    return scripts;
}
