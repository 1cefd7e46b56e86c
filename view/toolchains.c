#include "view/toolchains.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/quote.h"
#include "data/toolchains.h"
#include "view/installations.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"
#define STUB_FOLDER "/safesh/hidden"

enum { SHEBANG_BYTES = 256 };

static const struct {
    const char *const *workspace_programs, *const *home_programs, *const *pythons;
    const char *const *version_variables, *const *folder_variables, *const *settings;
} lists = DATA_TOOLCHAINS;

static void add_once(struct view_builder *builder, struct strings *list, const char *folder)
{
    /* A colon would split the folder in two on PATH. */
    if (!strchr(folder, ':') && !strings_contain(list, folder))
        strings_add(builder->arena, list, folder);
}

static bool is_in_any(const struct view_builder *builder, const struct strings *folders, const char *name)
{
    VEC_EACH (folder, folders)
        if (access(path_join(builder->arena, *folder, name), X_OK) == 0)
            return true;
    return false;
}

/* A search of PATH passes over what it cannot run, and would find another program of the same name. So a stub
 * that fails comes first, unless an earlier folder has that name anyway. */
static void add_stub(struct view_builder *builder, const char *program, const char *why)
{
    struct arena *arena = builder->arena;
    struct view *view = builder->view;
    const char *name = path_name(program);
    if (is_in_any(builder, &view->project_path, name) || is_in_any(builder, &view->trusted_path, name))
        return;
    const char *message = quote_visible(arena, arena_printf(arena, "safesh: %s %s", program, why));
    builder_add_file(
        builder, path_join(arena, STUB_FOLDER, name),
        arena_printf(arena, "#!/bin/sh\nprintf '%%s\\n' %s >&2\nexit 127\n", quote_word(arena, message)));
    strings_add(arena, &view->hidden_programs, program);
}

static void stub_if_runnable(struct view_builder *builder, const char *program)
{
    struct stat status;
    if (stat(program, &status) == 0 && S_ISREG(status.st_mode) && access(program, X_OK) == 0)
        add_stub(builder, program,
                 "cannot be shown in the sandbox: the user can move it to a folder of programs, such as "
                 "~/.local/bin");
}

/* Where the symlink at `path` leads in one step, or NULL. Its folder has no symlink in it. */
static const char *link_target(const struct view_builder *builder, const char *path)
{
    char bytes[PATH_MAX];
    const ssize_t length = readlink(path, bytes, sizeof bytes);
    if (length <= 0)
        return NULL;
    const char *folder = path_parent(builder->arena, path),
               *target = arena_copy(builder->arena, bytes, (size_t)length);
    for (; starts_with(target, "../"); target += strlen("../"))
        folder = path_parent(builder->arena, folder);
    return path_join(builder->arena, folder, target);
}

static void show_interpreter(struct view_builder *builder, const char *script)
{
    char line[SHEBANG_BYTES] = "";
    FD_SCOPED fd = open(script, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0 || read(fd, line, sizeof line - 1) < 0 || !starts_with(line, "#!"))
        return;
    const char *start = line + strspn(line, "#! \t");
    const char *interpreter = arena_copy(builder->arena, start, strcspn(start, " \t\r\n"));
    if (*interpreter != '/' || view_region(builder->view, interpreter)->place != PLACE_OUTSIDE)
        return;
    /* A virtualenv's python is a symlink, so its own folder would not come with the file. */
    const char *folder = path_parent(builder->arena, interpreter);
    if (equals(path_name(folder), "bin") && view_writer(builder->view, folder) == WRITER_NONE) {
        installation_show_around(builder, folder, folder);
        regions_show(builder, folder);
    }
    installation_show_program(builder, interpreter);
}

static void show_link(struct view_builder *builder, const char *link)
{
    const char *target = link_target(builder, link);
    /* A link within a visible folder is the installation's own business. */
    if (!target || view_region(builder->view, target)->place == PLACE_SYSTEM)
        return;
    if (installation_show_program(builder, target))
        show_interpreter(builder, target);
    else
        stub_if_runnable(builder, link);
}

/* A manager's shims all lead to the same program, so one is enough. */
static void show_targets(struct view_builder *builder, const char *folder, bool is_managed, bool has_scripts)
{
    DIR *listing = folder_open(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_name[0] == '.')
            continue;
        const char *path = path_join(builder->arena, folder, entry->d_name);
        if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN)
            show_link(builder, path);
        if (is_managed)
            break;
        if (has_scripts && entry->d_type != DT_LNK)
            show_interpreter(builder, path);
    }
    closedir(listing);
}

/* Project code can write a virtualenv, so what that names is shown only if it is a Python. */
static bool show_python(struct view_builder *builder, const char *path)
{
    const char *real = path ? host_real(builder, path) : NULL;
    for (const char *const *name = lists.pythons; real && *name; name++)
        if (starts_with(path_name(real), *name))
            return installation_show_program(builder, path);
    return false;
}

static const char *base_folder(const struct view_builder *builder, const char *settings)
{
    const struct strings lines = strings_split(builder->arena, settings, "\r\n");
    VEC_EACH (line, &lines)
        if (starts_with(*line, "home") && strchr(*line, '/'))
            return strchr(*line, '/');
    return NULL;
}

static bool is_made_inside(const struct view *view, const char *path)
{
    ARENA_SCOPED(arena);
    return region_is_private(view_region(view, path)) &&
           access(view_host_path(&arena, view, path), F_OK) == 0;
}

/* Where the links lead out of the folder of `link`, or NULL. */
static const char *target_outside(const struct view_builder *builder, const char *link)
{
    const char *folder = path_parent(builder->arena, link), *target = link;
    for (int hops = 0; target && equals(path_parent(builder->arena, target), folder) && hops < 4; hops++)
        target = link_target(builder, target);
    return target;
}

void toolchains_show_python(struct view_builder *builder, const char *link)
{
    show_python(builder, target_outside(builder, link));
}

static void show_base_interpreter(struct view_builder *builder, const char *folder)
{
    struct arena *arena = builder->arena;
    const char *settings = host_text(builder, path_join(arena, path_parent(arena, folder), "pyvenv.cfg"));
    const char *base = base_folder(builder, settings);
    if (!base)
        return;
    /* A virtualenv with copies has no link, but still reads the base's library. */
    show_python(builder, path_join(arena, base, "python3"));
    for (const char *const *name = (const char *const[]){"python", "python3", NULL}; *name; name++) {
        const char *link = path_join(arena, folder, *name), *target = target_outside(builder, link);
        if (target && !show_python(builder, target) && !is_made_inside(builder->view, target))
            add_stub(
                builder, link,
                "leads to no Python that the sandbox can show: remove the virtualenv, and make it again");
    }
}

static void add_project_folder(struct view_builder *builder, const char *folder)
{
    if (strings_contain(&builder->view->project_path, folder))
        return;
    show_base_interpreter(builder, folder);
    add_once(builder, &builder->view->project_path, folder);
}

static void add_hidden_folder(struct view_builder *builder, const char *folder)
{
    const struct strings programs = folder_matches(builder->arena, folder, "*");
    VEC_EACH (program, &programs)
        stub_if_runnable(builder, *program);
}

static void add_trusted_folder(struct view_builder *builder, const char *folder, const char *real)
{
    struct view *view = builder->view;
    const bool was_shown = regions_read_only(view, real);
    const enum program_folder kind = installation_show_around(builder, folder, real);
    /* The links and scripts of a whole installation stay within it, and the system's within the system. */
    const bool is_loose = !regions_read_only(view, real);
    if (is_loose)
        regions_add(builder, real, PLACE_SYSTEM);
    /* WSL puts Windows' folders on PATH, which are huge and slow to read. */
    const bool is_users = is_loose && path_within(real, view->home);
    if (is_users || kind == FOLDER_OF_SHIM_LINKS || (is_loose && equals(path_name(real), "bin")) ||
        equals(real, "/usr/local/bin"))
        show_targets(builder, real, kind != FOLDER_UNMANAGED, is_users);
    if (!was_shown)
        show_base_interpreter(builder, real);
    add_once(builder, &view->trusted_path, real);
}

static void add_path_folder(struct view_builder *builder, const char *entry)
{
    struct view *view = builder->view;
    /* Project folders come first in the sandbox, so a relative one counts only where it comes first. */
    if (strings_contain(&view->trusted_path, entry) || (entry[0] != '/' && view->trusted_path.count))
        return;
    const char *path = path_join(builder->arena, view->workspace, entry),
               *folder = host_spelling(builder, path);
    const char *real = folder && regions_writable(view, folder) ? folder : host_real(builder, path);
    if (!real || strings_contain(&view->trusted_path, real))
        return;
    if (regions_writable(view, real))
        add_project_folder(builder, real);
    else if (entry[0] == '/' && regions_may_show(builder, real))
        add_trusted_folder(builder, folder ? folder : real, real);
    else
        add_hidden_folder(builder, real);
}

static void carry_variables(struct view_builder *builder)
{
    for (const char *const *name = lists.version_variables; *name; name++) {
        const char *value = getenv(*name);
        if (value)
            builder_set(builder, *name, value);
    }
    for (const char *const *name = lists.folder_variables; *name; name++) {
        const char *value = getenv(*name), *real = value && *value == '/' ? host_real(builder, value) : NULL;
        if (real && regions_read_only(builder->view, real))
            builder_set(builder, *name, real);
    }
    for (const char *const *setting = lists.settings; *setting; setting++)
        strings_add(builder->arena, &builder->view->toolchain_env, *setting);
}

void toolchains_add(struct view_builder *builder)
{
    struct arena *arena = builder->arena;
    struct view *view = builder->view;
    const char *path = getenv("PATH");
    const struct strings entries = strings_split(arena, path && *path ? path : DEFAULT_PATH, ":");
    for (const char *const *folder = lists.workspace_programs; *folder; folder++)
        add_project_folder(builder, path_join(arena, view->workspace, *folder));
    VEC_EACH (entry, &entries)
        add_path_folder(builder, *entry);
    for (const char *const *folder = lists.home_programs; *folder; folder++)
        add_once(builder, &view->project_path, path_join(arena, VIEW_PRIVATE_HOME, *folder));
    if (view->hidden_programs.count)
        add_once(builder, &view->project_path, STUB_FOLDER);
    installation_show_settings(builder);
    carry_variables(builder);
}
