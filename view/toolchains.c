#include "view/toolchains.h"

#include "base/path.h"
#include "base/text.h"
#include "data/toolchains.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

/* data/toolchains.yaml says what the fields mean. */
static const struct manager {
    const char *name, *variable, *const *shown, *hidden, *setting, *versions;
} managers[] = DATA_VERSION_MANAGERS;

static const struct installation {
    const char *marker, *const *shown, *const *hidden;
} installations[] = DATA_INSTALLATIONS;

static const struct {
    const char *const *local_tools, *const *workspace_programs, *const *home_programs;
    const char *const *version_variables, *const *folder_variables, *const *settings;
} lists = DATA_TOOLCHAINS;

/* The first value given for a name stands, as the first folder on PATH does. */
static void set(struct view_builder *builder, const char *setting)
{
    VEC_EACH (old, &builder->view->toolchain_env)
        if (strncmp(*old, setting, strcspn(setting, "=") + 1) == 0)
            return;
    strings_add(builder->arena, &builder->view->toolchain_env, setting);
}

static void set_variable(struct view_builder *builder, const char *name, const char *value)
{
    set(builder, arena_printf(builder->arena, "%s=%s", name, value));
}

static bool may_show(const struct view_builder *builder, const char *real)
{
    const struct region *around = view_region(builder->view, real);
    if (path_within(builder->view->home, real) || regions_writable(builder->view, real) ||
        around->place == PLACE_KERNEL || equals(real, "/run") || path_within(real, builder->state_folder))
        return false;
    VEC_EACH (region, &builder->view->regions)
        if (region->place == PLACE_SCRATCH && path_within(region->path, real))
            return false;
    return true;
}

/* Gives the real path if it is now visible and read-only, else NULL. */
static const char *show(struct view_builder *builder, const char *path)
{
    /* Project code could turn a folder of its own into a link to anywhere. */
    const char *spelling = host_spelling(builder, path);
    if (!spelling || regions_writable(builder->view, spelling))
        return NULL;
    const char *real = host_real(builder, path);
    if (!real || !may_show(builder, real))
        return NULL;
    if (!regions_read_only(builder->view, real))
        regions_add(builder, real, PLACE_SYSTEM);
    regions_alias(builder, path, real);
    return real;
}

static void show_each(struct view_builder *builder, const char *root, const char *const *list)
{
    for (const char *const *part = list; *part; part++)
        show(builder, path_join(builder->arena, root, *part));
}

static const char *named_root(const struct view_builder *builder, const char *variable)
{
    const char *value = variable ? getenv(variable) : NULL;
    return value ? host_spelling(builder, value) : NULL;
}

static const char *root_around(const struct view_builder *builder, const struct manager *manager,
                               const char *folder)
{
    const char *named = named_root(builder, manager->variable);
    if (named && path_within(folder, named))
        return named;
    const size_t length = strlen(manager->name);
    for (const char *at = folder; (at = strstr(at, manager->name)); at++)
        if (at[length] == '/' || !at[length])
            return arena_copy(builder->arena, folder, (size_t)(at - folder) + length);
    return NULL;
}

static void show_manager(struct view_builder *builder, const struct manager *manager, const char *root)
{
    if (manager->shown) {
        show_each(builder, root, manager->shown);
        return;
    }
    const char *real = show(builder, root);
    if (real)
        set_variable(builder, manager->variable, real);
    if (real && manager->hidden)
        regions_hide(builder, path_join(builder->arena, real, manager->hidden));
    if (real && manager->setting)
        set(builder, manager->setting);
    if (real && manager->versions)
        show(builder, path_join(builder->arena, path_parent(builder->arena, root), manager->versions));
}

static bool show_managed(struct view_builder *builder, const char *folder)
{
    for (size_t i = 0; i < COUNT_OF(managers); i++) {
        const char *root = root_around(builder, &managers[i], folder);
        if (root) {
            show_manager(builder, &managers[i], root);
            return true;
        }
    }
    return false;
}

/* cargo's own folder holds its credentials and downloads, so the private home has another. */
static void show_rustup(struct view_builder *builder, const char *cargo_home)
{
    const char *named = named_root(builder, "RUSTUP_HOME");
    const char *beside = path_join(builder->arena, path_parent(builder->arena, cargo_home), ".rustup");
    const char *real = show(builder, named ? named : beside);
    if (real)
        set_variable(builder, "RUSTUP_HOME", real);
}

static void show_installation(struct view_builder *builder, const char *prefix)
{
    for (size_t i = 0; i < COUNT_OF(installations); i++) {
        if (access(path_join(builder->arena, prefix, installations[i].marker), F_OK) != 0)
            continue;
        show_each(builder, prefix, installations[i].shown);
        for (const char *const *file = installations[i].hidden; file && *file; file++)
            regions_hide(builder, path_join(builder->arena, prefix, *file));
        return;
    }
}

/* Shows what the programs in a PATH folder need around them. */
static void show_surroundings(struct view_builder *builder, const char *folder, const char *real)
{
    if (show_managed(builder, folder) || (!equals(folder, real) && show_managed(builder, real)))
        return;
    const char *prefix = path_parent(builder->arena, folder);
    const char *cargo_home = named_root(builder, "CARGO_HOME");
    if (ends_with(folder, "/.cargo/bin") || (cargo_home && equals(prefix, cargo_home)))
        show_rustup(builder, prefix);
    else if (ends_with(folder, "/.local/bin"))
        show_each(builder, prefix, lists.local_tools);
    else if (!regions_read_only(builder->view, real) && !path_within(builder->view->home, prefix))
        show_installation(builder, path_parent(builder->arena, real));
}

static void add_once(struct view_builder *builder, struct strings *list, const char *folder)
{
    /* A colon would split the folder in two on PATH. */
    if (!strchr(folder, ':') && !strings_contain(list, folder))
        strings_add(builder->arena, list, folder);
}

static void add_path_folder(struct view_builder *builder, const char *entry)
{
    struct view *view = builder->view;
    if (entry[0] != '/' || strings_contain(&view->trusted_path, entry))
        return;
    const char *folder = host_spelling(builder, entry);
    if (folder && regions_writable(view, folder)) {
        add_once(builder, &view->project_path, folder);
        return;
    }
    const char *real = host_real(builder, entry);
    if (real && regions_writable(view, real))
        add_once(builder, &view->project_path, real);
    if (!real || !may_show(builder, real))
        return;
    show_surroundings(builder, folder ? folder : real, real);
    if (!regions_read_only(view, real))
        regions_add(builder, real, PLACE_SYSTEM);
    add_once(builder, &view->trusted_path, real);
}

static void add_project_folders(struct view_builder *builder, const char *root, const char *const *list)
{
    for (const char *const *folder = list; *folder; folder++)
        add_once(builder, &builder->view->project_path, path_join(builder->arena, root, *folder));
}

static void carry_variables(struct view_builder *builder)
{
    for (const char *const *selector = lists.version_variables; *selector; selector++) {
        const char *value = getenv(*selector);
        if (value)
            set_variable(builder, *selector, value);
    }
    for (const char *const *location = lists.folder_variables; *location; location++) {
        const char *named = named_root(builder, *location);
        const char *real = named ? host_real(builder, named) : NULL;
        if (real && regions_read_only(builder->view, real))
            set_variable(builder, *location, real);
    }
}

void toolchains_add(struct view_builder *builder)
{
    const char *path = getenv("PATH");
    const struct strings entries = strings_split(builder->arena, path && *path ? path : DEFAULT_PATH, ":");
    add_project_folders(builder, builder->view->workspace, lists.workspace_programs);
    VEC_EACH (entry, &entries)
        add_path_folder(builder, *entry);
    add_project_folders(builder, VIEW_PRIVATE_HOME, lists.home_programs);
    carry_variables(builder);
    for (const char *const *setting = lists.settings; *setting; setting++)
        set(builder, *setting);
}
