/* Each included file gets a filtered copy of its own, so that git still decides every `includeIf`. */
#include "exec/sandbox/gitconfig.h"

#include "base/file.h"
#include "base/path.h"
#include "data/git.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 1 << 20, MAX_COPIES = 64, MAX_INCLUDE_DEPTH = 8 };

/* Settings that name a list of patterns, and where git looks for it otherwise. */
static const struct {
    const char *key, *usual_name;
} pattern_files[] = {{"excludesfile", "ignore"}, {"attributesfile", "attributes"}};

struct copier {
    struct arena *arena;
    const struct view *view;
    struct error *error;
    const char *top_file; /* In the sandbox. The others are named after it. */
    struct gitconfig_files *files;
    unsigned depth;
    bool for_git;
};

static bool add_settings(struct copier *copier, const char *path, struct text *out);

/* As in git, a file that cannot be read is passed over. So is one that a command could have written. */
static bool read_trusted(const struct copier *copier, const char *path, struct text *out)
{
    struct error ignored;
    return file_read(path, MAX_FILE_BYTES, out, &ignored) && view_writer(copier->view, path) == WRITER_NONE;
}

static const char *locate(const struct copier *copier, const char *file_path, const char *path)
{
    return path_join(copier->arena, path_parent(copier->arena, file_path),
                     path_expand_home(copier->arena, copier->view->home, path));
}

/* Hands `contents` to the sandbox, and writes `setting` with that file as its value. */
static bool refer_to_copy(struct copier *copier, struct git_setting setting, const struct text *contents,
                          struct text *out)
{
    if (contents->length == 0)
        return true;
    if (copier->files->count == MAX_COPIES)
        return fail(copier->error, "your git configuration includes more than %d files", MAX_COPIES);
    setting.value = arena_printf(copier->arena, "%s-%zu", copier->top_file, copier->files->count);
    git_config_file_write(out, &setting);
    VEC_PUSH(copier->arena, copier->files, (struct plan_file){setting.value, text_string(contents)});
    return true;
}

static bool add_pattern_file(struct copier *copier, const char *key, const char *path, struct text *out)
{
    struct text patterns = {.arena = copier->arena};
    return !read_trusted(copier, path, &patterns) ||
           refer_to_copy(copier, (struct git_setting){.section = "core", .key = key}, &patterns, out);
}

/* In the sandbox, `gitdir:~/work/` and `gitdir:./work/` would start from other folders. */
static const char *anchor_condition(const struct copier *copier, const char *file_path, const char *condition)
{
    const char *colon = strchr(condition, ':');
    if (!colon || !starts_with(condition, "gitdir") ||
        (!starts_with(colon, ":~/") && !starts_with(colon, ":./")))
        return condition;
    const char *folder = colon[1] == '~' ? copier->view->home : path_parent(copier->arena, file_path);
    return arena_printf(copier->arena, "%.*s:%s%s", (int)(colon - condition), condition, folder, colon + 2);
}

static bool add_include(struct copier *copier, const char *file_path, struct git_setting setting,
                        struct text *out)
{
    if (copier->depth == MAX_INCLUDE_DEPTH)
        return true;
    struct text included = {.arena = copier->arena};
    copier->depth++;
    const bool copied = add_settings(copier, locate(copier, file_path, setting.value), &included);
    copier->depth--;
    if (setting.subsection)
        setting.subsection = anchor_condition(copier, file_path, setting.subsection);
    return copied && refer_to_copy(copier, setting, &included, out);
}

/* `~` is another folder in the sandbox. */
static bool add_gits_own(struct copier *copier, const char *file_path, struct git_setting setting,
                         struct text *out)
{
    struct text contents = {.arena = copier->arena};
    if (is_among(setting.key, "allowedsignersfile revocationfile") && strchr("/~", *setting.value))
        return !read_trusted(copier, locate(copier, file_path, setting.value), &contents) ||
               refer_to_copy(copier, setting, &contents, out);
    setting.value = path_expand_home(copier->arena, copier->view->home, setting.value);
    git_config_file_write(out, &setting);
    return true;
}

static bool add_setting(struct copier *copier, const char *file_path, const struct git_setting *setting,
                        struct text *out)
{
    const char *section = setting->section, *key = setting->key;
    if (equals(key, "path") && equals(section, setting->subsection ? "includeif" : "include"))
        return add_include(copier, file_path, *setting, out);
    for (size_t i = 0; i < COUNT_OF(pattern_files); i++)
        if (equals(section, "core") && equals(key, pattern_files[i].key))
            return add_pattern_file(copier, key, locate(copier, file_path, setting->value), out);
    const char *name = git_config_file_name(copier->arena, setting);
    if (copier->for_git && git_setting_among(name, NULL, DATA_FOR_GIT_ITSELF))
        return add_gits_own(copier, file_path, *setting, out);
    if (git_setting_among(name, setting->value, DATA_HARMLESS " " DATA_FROM_THE_USER))
        git_config_file_write(out, setting);
    return true;
}

/* A file that commands can write, as in a project of dotfiles, still says who commits and whether to sign. */
static bool add_settings(struct copier *copier, const char *path, struct text *out)
{
    struct text text = {.arena = copier->arena};
    struct error ignored;
    if (!file_read(path, MAX_FILE_BYTES, &text, &ignored))
        return true;
    const bool is_writable = view_writer(copier->view, path) != WRITER_NONE;
    for (struct git_config_file file = {.arena = copier->arena, .next = text_string(&text)};
         git_config_file_next(&file);) {
        if (is_writable && !git_setting_among(git_config_file_name(copier->arena, &file.setting), NULL,
                                              DATA_HARMLESS " " DATA_FROM_ANY_FILE))
            continue;
        if (!add_setting(copier, path, &file.setting, out))
            return false;
    }
    return true;
}

static bool add_user_files(struct copier *copier, struct text *out)
{
    struct arena *arena = copier->arena;
    const char *folder = git_user_folder(arena, copier->view->home);
    for (size_t i = 0; i < COUNT_OF(pattern_files); i++)
        if (!add_pattern_file(copier, pattern_files[i].key,
                              path_join(arena, folder, pattern_files[i].usual_name), out))
            return false;
    const struct strings files = git_user_files(arena, copier->view->home);
    VEC_EACH (file, &files)
        if (!add_settings(copier, *file, out))
            return false;
    return true;
}

bool gitconfig_add(struct bwrap *bwrap, const struct view *view, bool for_git, struct error *error)
{
    struct gitconfig_files files = {0};
    struct copier copier = {bwrap->arena, view, error, GITCONFIG_FILE, &files, .for_git = for_git};
    struct text settings = {.arena = bwrap->arena};
    /* The file stands in for the system's own where project code runs. Every other user's files have one
     * owner in the sandbox, so git's check of ownership tells nothing there. */
    text_add(&settings, "[include]\n\tpath = /etc/gitconfig\n"
                        "[safe]\n\tdirectory = *\n"
                        "[core]\n\texcludesFile = /dev/null\n\tattributesFile = /dev/null\n");
    if (!add_user_files(&copier, &settings))
        return false;
    bwrap_add_file(bwrap, GITCONFIG_FILE, &settings);
    VEC_EACH (file, &files) {
        struct text contents = {.arena = bwrap->arena};
        text_add(&contents, file->contents);
        bwrap_add_file(bwrap, file->path, &contents);
    }
    return true;
}

bool gitconfig_copy_repository(struct arena *arena, const struct view *view,
                               const struct git_variables *settings, struct gitconfig_files *files,
                               struct error *error)
{
    struct copier copier = {arena, view, error, GITCONFIG_REPOSITORY_FILE, files, .for_git = true};
    struct text copy = {.arena = arena};
    VEC_EACH (variable, settings) {
        const struct git_setting setting = git_config_file_setting(arena, variable->name, variable->value);
        if (!add_setting(&copier, variable->file, &setting, &copy))
            return false;
    }
    VEC_PUSH(arena, files, (struct plan_file){GITCONFIG_REPOSITORY_FILE, text_string(&copy)});
    return true;
}
