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
static void set(struct survey *survey, const char *setting)
{
    VEC_EACH (old, &survey->view->toolchain_env)
        if (strncmp(*old, setting, strcspn(setting, "=") + 1) == 0)
            return;
    strings_add(survey->arena, &survey->view->toolchain_env, setting);
}

static void set_variable(struct survey *survey, const char *name, const char *value)
{
    set(survey, arena_printf(survey->arena, "%s=%s", name, value));
}

static bool may_show(const struct survey *survey, const char *real)
{
    const struct region *around = view_region(survey->view, real);
    if (path_within(survey->view->home, real) || regions_writable(survey->view, real) ||
        around->place == PLACE_KERNEL || equals(real, "/run") || path_within(real, survey->state_folder))
        return false;
    VEC_EACH (region, &survey->view->regions)
        if (region->place == PLACE_SCRATCH && path_within(region->path, real))
            return false;
    return true;
}

/* Gives the real path if it is now visible and read-only, else NULL. */
static const char *show(struct survey *survey, const char *path)
{
    /* Project code could turn a folder of its own into a link to anywhere. */
    const char *spelling = survey_spelling(survey, path);
    if (!spelling || regions_writable(survey->view, spelling))
        return NULL;
    const char *real = survey_real(survey, path);
    if (!real || !may_show(survey, real))
        return NULL;
    if (!regions_read_only(survey->view, real))
        regions_add(survey, real, PLACE_SYSTEM);
    regions_alias(survey, path, real);
    return real;
}

static void show_each(struct survey *survey, const char *root, const char *const *list)
{
    for (const char *const *part = list; *part; part++)
        show(survey, path_join(survey->arena, root, *part));
}

static const char *named_root(const struct survey *survey, const char *variable)
{
    const char *value = variable ? getenv(variable) : NULL;
    return value ? survey_spelling(survey, value) : NULL;
}

static const char *root_around(const struct survey *survey, const struct manager *manager, const char *folder)
{
    const char *named = named_root(survey, manager->variable);
    if (named && path_within(folder, named))
        return named;
    const size_t length = strlen(manager->name);
    for (const char *at = folder; (at = strstr(at, manager->name)); at++)
        if (at[length] == '/' || !at[length])
            return arena_copy(survey->arena, folder, (size_t)(at - folder) + length);
    return NULL;
}

static void show_manager(struct survey *survey, const struct manager *manager, const char *root)
{
    if (manager->shown) {
        show_each(survey, root, manager->shown);
        return;
    }
    const char *real = show(survey, root);
    if (real)
        set_variable(survey, manager->variable, real);
    if (real && manager->hidden)
        regions_hide(survey, path_join(survey->arena, real, manager->hidden));
    if (real && manager->setting)
        set(survey, manager->setting);
    if (real && manager->versions)
        show(survey, path_join(survey->arena, path_parent(survey->arena, root), manager->versions));
}

static bool show_managed(struct survey *survey, const char *folder)
{
    for (size_t i = 0; i < COUNT_OF(managers); i++) {
        const char *root = root_around(survey, &managers[i], folder);
        if (root) {
            show_manager(survey, &managers[i], root);
            return true;
        }
    }
    return false;
}

/* cargo's own folder holds its credentials and downloads, so the private home has another. */
static void show_rustup(struct survey *survey, const char *cargo_home)
{
    const char *named = named_root(survey, "RUSTUP_HOME");
    const char *beside = path_join(survey->arena, path_parent(survey->arena, cargo_home), ".rustup");
    const char *real = show(survey, named ? named : beside);
    if (real)
        set_variable(survey, "RUSTUP_HOME", real);
}

static void show_installation(struct survey *survey, const char *prefix)
{
    for (size_t i = 0; i < COUNT_OF(installations); i++) {
        if (access(path_join(survey->arena, prefix, installations[i].marker), F_OK) != 0)
            continue;
        show_each(survey, prefix, installations[i].shown);
        for (const char *const *file = installations[i].hidden; file && *file; file++)
            regions_hide(survey, path_join(survey->arena, prefix, *file));
        return;
    }
}

/* Shows what the programs in a PATH folder need around them. */
static void show_surroundings(struct survey *survey, const char *folder, const char *real)
{
    if (show_managed(survey, folder) || (!equals(folder, real) && show_managed(survey, real)))
        return;
    const char *prefix = path_parent(survey->arena, folder);
    const char *cargo_home = named_root(survey, "CARGO_HOME");
    if (ends_with(folder, "/.cargo/bin") || (cargo_home && equals(prefix, cargo_home)))
        show_rustup(survey, prefix);
    else if (ends_with(folder, "/.local/bin"))
        show_each(survey, prefix, lists.local_tools);
    else if (!regions_read_only(survey->view, real) && !path_within(survey->view->home, prefix))
        show_installation(survey, path_parent(survey->arena, real));
}

static void add_once(struct survey *survey, struct strings *list, const char *folder)
{
    /* A colon would split the folder in two on PATH. */
    if (!strchr(folder, ':') && !strings_contain(list, folder))
        strings_add(survey->arena, list, folder);
}

static void add_path_folder(struct survey *survey, const char *entry)
{
    struct view *view = survey->view;
    if (entry[0] != '/' || strings_contain(&view->trusted_path, entry))
        return;
    const char *folder = survey_spelling(survey, entry);
    if (folder && regions_writable(view, folder)) {
        add_once(survey, &view->project_path, folder);
        return;
    }
    const char *real = survey_real(survey, entry);
    if (real && regions_writable(view, real))
        add_once(survey, &view->project_path, real);
    if (!real || !may_show(survey, real))
        return;
    show_surroundings(survey, folder ? folder : real, real);
    if (!regions_read_only(view, real))
        regions_add(survey, real, PLACE_SYSTEM);
    add_once(survey, &view->trusted_path, real);
}

static void add_project_folders(struct survey *survey, const char *root, const char *const *list)
{
    for (const char *const *folder = list; *folder; folder++)
        add_once(survey, &survey->view->project_path, path_join(survey->arena, root, *folder));
}

static void carry_variables(struct survey *survey)
{
    for (const char *const *selector = lists.version_variables; *selector; selector++) {
        const char *value = getenv(*selector);
        if (value)
            set_variable(survey, *selector, value);
    }
    for (const char *const *location = lists.folder_variables; *location; location++) {
        const char *named = named_root(survey, *location);
        const char *real = named ? survey_real(survey, named) : NULL;
        if (real && regions_read_only(survey->view, real))
            set_variable(survey, *location, real);
    }
}

void toolchains_add(struct survey *survey)
{
    const char *path = getenv("PATH");
    const struct strings entries = strings_split(survey->arena, path && *path ? path : DEFAULT_PATH, ":");
    add_project_folders(survey, survey->view->workspace, lists.workspace_programs);
    VEC_EACH (entry, &entries)
        add_path_folder(survey, *entry);
    add_project_folders(survey, VIEW_PRIVATE_HOME, lists.home_programs);
    carry_variables(survey);
    for (const char *const *setting = lists.settings; *setting; setting++)
        set(survey, *setting);
}
