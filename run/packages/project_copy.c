#include "run/packages/project_copy.h"

#include "base/direct.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "data/package-managers.h"
#include "validators/packages/manifest_files.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* A Python project writes its metadata beside its sources when it is asked for its dependencies, as deep as
 * src/NAME/_version.py. */
enum { PYTHON_DEPTH = 2, SOURCE_FOLDER_MAX_ENTRIES = 300 };

const char *project_copy_of(const struct project_copy *copy, const char *path)
{
    return arena_printf(copy->context->arena, "%s/root%s", copy->path, path);
}

/* Other commands can write /tmp, so no symlink is followed on the way. */
static int open_folder(const struct project_copy *copy, const char *path)
{
    struct arena *arena = copy->context->arena;
    const struct strings names = strings_split(arena, path + strlen(copy->path), "/");
    int folder = direct_open(AT_FDCWD, copy->host, O_PATH | O_DIRECTORY, 0);
    VEC_EACH (name, &names) {
        FD_SCOPED parent = folder;
        folder = mkdirat(parent, *name, 0700) == 0 || errno == EEXIST
                     ? direct_open(parent, *name, O_PATH | O_DIRECTORY, 0)
                     : -1;
    }
    return folder;
}

static bool write_file(int folder, const char *name, const char *bytes, size_t length)
{
    FD_SCOPED fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return fd >= 0 && fd_write_all(fd, bytes, length);
}

/* What is there already stays. */
static bool add_entry(const struct project_copy *copy, int folder, const char *path)
{
    const char *name = path_name(path);
    const bool is_rewritten =
        manifest_format_of(path) || lock_format_named(name) || is_among(name, DATA_ALSO_REWRITTEN);
    struct text contents = {.arena = copy->context->arena};
    const bool added = is_rewritten && locks_file_read(copy->context, path, &contents)
                           ? write_file(folder, name, text_string(&contents), contents.length)
                           : symlinkat(path, folder, name) == 0;
    return added || errno == EEXIST;
}

static bool may_hold_sources(const struct check_context *context, const char *path)
{
    struct resolved at;
    struct strings names = {0};
    return *path_name(path) != '.' && check_resolve(context, path, LAST_LINK_KEEP, &at) && S_ISDIR(at.mode) &&
           manifest_may_read(context, &at) && folder_list(context->arena, at.host, &names) &&
           names.count <= SOURCE_FOLDER_MAX_ENTRIES;
}

static bool fill_folder(const struct project_copy *copy, const char *path, unsigned depth)
{
    const struct check_context *context = copy->context;
    struct strings names = {0};
    struct resolved at;
    FD_SCOPED folder = open_folder(copy, project_copy_of(copy, path));
    if (!check_resolve(context, path, LAST_LINK_FOLLOW, &at) || !manifest_may_read(context, &at) ||
        !folder_list(context->arena, at.host, &names))
        return true;
    VEC_EACH (name, &names) {
        const char *entry = path_join(context->arena, path, *name);
        if (matches_extended(DATA_LEFT_OUT, *name, 0))
            continue;
        if (depth && may_hold_sources(context, entry) ? !fill_folder(copy, entry, depth - 1)
                                                      : !add_entry(copy, folder, entry))
            return false;
    }
    return true;
}

/* Deepest first, so that a parent finds a real folder where it would put a symlink. */
static bool copy_project(const struct project_copy *copy, const struct install_command *install,
                         const char *cwd)
{
    struct arena *arena = copy->context->arena;
    struct strings folders = {0};
    strings_add(arena, &folders, cwd);
    strings_add(arena, &folders, install->cwd);
    VEC_EACH (manifest, &install->manifests)
        strings_add(arena, &folders, path_parent(arena, *manifest));
    for (size_t i = 0; i < folders.count; i++)
        if (!equals(folders.items[i], copy->context->view->workspace) &&
            path_within(folders.items[i], copy->context->view->workspace))
            strings_add(arena, &folders, path_parent(arena, folders.items[i]));
    strings_sort(&folders);
    for (size_t i = folders.count; i-- > 0;) {
        const char *folder = folders.items[i];
        if ((!i || !equals(folder, folders.items[i - 1])) &&
            !fill_folder(copy, folder, install->resolver->python ? PYTHON_DEPTH : 0))
            return false;
    }
    return true;
}

/* Those of `names` that the folder has go to the top of the scratch folder. */
static bool copy_some(const struct project_copy *copy, int top, const char *folder, const char *names)
{
    const struct strings list = strings_split(copy->context->arena, names, " ");
    VEC_EACH (name, &list) {
        struct resolved at;
        const char *path = path_join(copy->context->arena, folder, *name);
        if (check_resolve(copy->context, path, LAST_LINK_FOLLOW, &at) && at.mode &&
            !add_entry(copy, top, path))
            return false;
    }
    return true;
}

static bool fill(const struct project_copy *copy, const struct install_command *install, const char *cwd)
{
    const struct resolver *resolver = install->resolver;
    FD_SCOPED top = open_folder(copy, copy->path);
    if (resolver->in_place)
        return copy_some(copy, top, install->project, "go.mod go.sum");
    if (!resolver->empty)
        return copy_project(copy, install, cwd);
    return write_file(top, resolver->empty[0], resolver->empty[1], strlen(resolver->empty[1])) &&
           copy_some(copy, top, install->cwd, DATA_SETTINGS_FILES) &&
           copy_some(copy, top, copy->context->view->workspace, DATA_SETTINGS_FILES);
}

bool project_copy_make(const struct check_context *context, const struct install_command *install,
                       const char *cwd, struct project_copy *copy, struct error *error)
{
    struct arena *arena = context->arena;
    const char *tmp = view_host_path(arena, context->view, "/tmp");
    const char *host = folder_make(tmp, error) ? folder_make_scratch_in(arena, tmp, "resolver", error) : NULL;
    if (!host)
        return false;
    *copy = (struct project_copy){context, path_join(arena, "/tmp", path_name(host)), host};
    return fill(copy, install, cwd) || fail_errno(error, "cannot copy the project's manifests");
}
