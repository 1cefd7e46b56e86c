#include "view/toolchains.h"

#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

/* A PATH folder within a manager's root brings in what the programs there need. Lists have spaces between
 * their items, and paths are from the root. */
static const struct manager {
    const char *name;     /* How the root's path usually ends. */
    const char *variable; /* Names a root that lies elsewhere. */
    const char *shown;    /* If NULL the whole root is shown, and `variable` is set to it. */
    const char *hidden;   /* A part of a whole root to leave out. */
    const char *setting;  /* One more NAME=value. */
    const char *versions; /* The file beside the root that names the default versions. */
} managers[] = {
    /* This hook makes pip rewrite the shims after an install, and fail when it cannot. */
    {.name = "/.pyenv", .variable = "PYENV_ROOT", .hidden = "pyenv.d/exec"},
    {.name = "/.rbenv", .variable = "RBENV_ROOT"},
    {.name = "/.nodenv", .variable = "NODENV_ROOT"},
    {.name = "/.goenv", .variable = "GOENV_ROOT"},
    {.name = "/.jenv", .variable = "JENV_ROOT"},
    {.name = "/.rustup", .variable = "RUSTUP_HOME"},
    {.name = "/.volta", .variable = "VOLTA_HOME"},
    {.name = "/.asdf",
     .variable = "ASDF_DATA_DIR",
     .setting = "ASDF_SKIP_RESHIM=1",
     .versions = ".tool-versions"},
    {.name = "/.local/share/mise", .variable = "MISE_DATA_DIR"},
    {.name = "/.linuxbrew", .variable = "HOMEBREW_PREFIX"},
    {.name = "/.nvm", .variable = "NVM_DIR", .shown = "versions"},
    {.name = "/.fnm", .variable = "FNM_DIR", .shown = "node-versions"},
    {.name = "/.local/share/fnm", .shown = "node-versions"},
    {.name = "/.sdkman", .variable = "SDKMAN_DIR", .shown = "candidates"},
    {.name = "/.bun", .variable = "BUN_INSTALL", .shown = "install/global"},
};

/* A PATH folder with the witness beside it is part of an installation, wherever that lies. */
static const struct installation {
    const char *witness, *shown, *hidden;
} installations[] = {
    {"conda-meta", ".", ".condarc condarc .mambarc"},
    {"pyvenv.cfg", ".", "pip.conf"},
    {"pkg/tool", ".", ""},                        /* Go */
    {"lib/modules", ".", ""},                     /* A JDK */
    {"bin/m2.conf", ".", ""},                     /* Maven */
    {"lib/node_modules", "lib include/node", ""}, /* Node, or a prefix of npm's */
};

/* Where the links and scripts in ~/.local/bin lead. The rest of ~/.local is the user's data. */
static const char local_tools[] =
    "share/uv/tools share/uv/python share/pipx/venvs share/pipx/shared pipx/venvs pipx/shared "
    "share/pypoetry/venv lib/node_modules";

/* These choose a version. */
static const char version_variables[] =
    "PYENV_VERSION RBENV_VERSION NODENV_VERSION GOENV_VERSION RUSTUP_TOOLCHAIN";
/* These name a folder, and carry over if it is visible. */
static const char folder_variables[] =
    "JAVA_HOME GOROOT MAVEN_HOME M2_HOME GRADLE_HOME CUDA_HOME CONDA_PREFIX";

static const char workspace_programs[] = ".venv/bin venv/bin node_modules/.bin";
static const char home_programs[] =
    ".local/bin .cargo/bin go/bin .gem/bin .bun/bin .deno/bin .local/share/pnpm";

static const char *const settings[] = {
    /* These would install beside the toolchain. The other installers choose HOME by themselves. */
    "NPM_CONFIG_PREFIX=" VIEW_PRIVATE_HOME "/.local",
    "GEM_HOME=" VIEW_PRIVATE_HOME "/.gem",
    "PNPM_HOME=" VIEW_PRIVATE_HOME "/.local/share/pnpm",
    /* Java takes the home folder from /etc/passwd. JAVA_TOOL_OPTIONS would make each JVM print a notice. */
    "MAVEN_OPTS=-Duser.home=" VIEW_PRIVATE_HOME,
    "MAVEN_USER_HOME=" VIEW_PRIVATE_HOME "/.m2",
    "GRADLE_USER_HOME=" VIEW_PRIVATE_HOME "/.gradle",
    "SBT_OPTS=-Duser.home=" VIEW_PRIVATE_HOME,
};

static struct strings words(const struct survey *survey, const char *list)
{
    return strings_split(survey->arena, list, " ");
}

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

static void show_each(struct survey *survey, const char *root, const char *list)
{
    const struct strings parts = words(survey, list);
    VEC_EACH (part, &parts)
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
        if (access(path_join(survey->arena, prefix, installations[i].witness), F_OK) != 0)
            continue;
        show_each(survey, prefix, installations[i].shown);
        const struct strings files = words(survey, installations[i].hidden);
        VEC_EACH (file, &files)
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
        show_each(survey, prefix, local_tools);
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

static void add_project_folders(struct survey *survey, const char *root, const char *list)
{
    const struct strings folders = words(survey, list);
    VEC_EACH (folder, &folders)
        add_once(survey, &survey->view->project_path, path_join(survey->arena, root, *folder));
}

static void carry_variables(struct survey *survey)
{
    const struct strings selectors = words(survey, version_variables);
    VEC_EACH (selector, &selectors) {
        const char *value = getenv(*selector);
        if (value)
            set_variable(survey, *selector, value);
    }
    const struct strings locations = words(survey, folder_variables);
    VEC_EACH (location, &locations) {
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
    add_project_folders(survey, survey->view->workspace, workspace_programs);
    VEC_EACH (entry, &entries)
        add_path_folder(survey, *entry);
    add_project_folders(survey, VIEW_PRIVATE_HOME, home_programs);
    carry_variables(survey);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        set(survey, settings[i]);
}
