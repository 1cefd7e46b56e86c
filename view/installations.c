#include "view/installations.h"

#include "base/path.h"
#include "base/text.h"
#include "data/toolchains.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MISE_COPY "/safesh/mise/config.toml"

/* data/toolchains.yaml says what the fields mean. */
static const struct manager {
    const char *name, *variable, *const *shown, *hidden, *setting, *versions, *links;
} managers[] = DATA_VERSION_MANAGERS;

static const struct installation {
    const char *marker, *const *shown, *const *hidden;
} installations[] = DATA_INSTALLATIONS;

static const struct {
    const char *const *libraries, *const *local_tools, *const *conda_environments;
    const char *const *mise_config, *const *mise_data, *mise_tables;
} places = DATA_TOOLCHAIN_PLACES;

static void show_each(struct view_builder *builder, const char *root, const char *const *list)
{
    for (const char *const *part = list; *part; part++)
        regions_show(builder, path_join(builder->arena, root, *part));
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
    struct arena *arena = builder->arena;
    if (manager->shown) {
        show_each(builder, root, manager->shown);
        return;
    }
    const char *real = regions_show(builder, root);
    if (!real)
        return;
    builder_set(builder, manager->variable, real);
    if (manager->hidden)
        regions_hide(builder, path_join(arena, real, manager->hidden));
    if (manager->setting)
        builder_set(builder, manager->setting, "1");
    const char *versions =
        manager->versions ? regions_show(builder, path_join(arena, builder->view->home, manager->versions))
                          : NULL;
    if (versions)
        regions_alias(builder, path_join(arena, VIEW_PRIVATE_HOME, manager->versions), versions);
}

static enum program_folder show_managed(struct view_builder *builder, const char *folder)
{
    for (size_t i = 0; i < COUNT_OF(managers); i++) {
        const char *root = root_around(builder, &managers[i], folder);
        if (root) {
            show_manager(builder, &managers[i], root);
            return managers[i].links && equals(path_name(folder), managers[i].links) ? FOLDER_OF_SHIM_LINKS
                                                                                     : FOLDER_MANAGED;
        }
    }
    return FOLDER_UNMANAGED;
}

/* cargo's own folder holds its credentials and downloads, so the private home has another. */
static void show_rustup(struct view_builder *builder, const char *cargo_home)
{
    const char *named = named_root(builder, "RUSTUP_HOME");
    const char *beside = path_join(builder->arena, path_parent(builder->arena, cargo_home), ".rustup");
    const char *real = regions_show(builder, named ? named : beside);
    if (real)
        builder_set(builder, "RUSTUP_HOME", real);
}

void installation_show_libraries(struct view_builder *builder, const char *prefix)
{
    if (!path_within(builder->view->home, prefix) && !regions_read_only(builder->view, prefix))
        show_each(builder, prefix, places.libraries);
}

static void show_installation(struct view_builder *builder, const char *folder)
{
    const bool is_bin = is_among(path_name(folder), "bin sbin");
    const char *prefix = path_parent(builder->arena, folder);
    for (size_t i = 0; i < COUNT_OF(installations) && !path_within(builder->view->home, prefix); i++) {
        if (access(path_join(builder->arena, prefix, installations[i].marker), F_OK) != 0)
            continue;
        show_each(builder, prefix, installations[i].shown);
        for (const char *const *file = installations[i].hidden; file && *file; file++)
            regions_hide(builder, path_join(builder->arena, prefix, *file));
        return;
    }
    installation_show_libraries(builder, is_bin ? prefix : folder);
}

enum program_folder installation_show_around(struct view_builder *builder, const char *folder,
                                             const char *real)
{
    enum program_folder kind = show_managed(builder, folder);
    if (kind == FOLDER_UNMANAGED && !equals(folder, real))
        kind = show_managed(builder, real);
    if (kind != FOLDER_UNMANAGED)
        return kind;
    const char *prefix = path_parent(builder->arena, folder);
    const char *cargo_home = named_root(builder, "CARGO_HOME");
    if (ends_with(folder, "/.cargo/bin") || (cargo_home && equals(prefix, cargo_home)))
        show_rustup(builder, prefix);
    else if (ends_with(folder, "/.local/bin"))
        show_each(builder, prefix, places.local_tools);
    else if (!regions_read_only(builder->view, real))
        show_installation(builder, real);
    return FOLDER_UNMANAGED;
}

/* A program finds its files from the path that it was started by. So where the whole prefix is a symlink, as
 * with uv's cpython-3.13, the prefix keeps that name. */
static void keep_spelling(struct view_builder *builder, const char *path, const char *real)
{
    struct arena *arena = builder->arena;
    const char *prefix = path_parent(arena, path_parent(arena, path));
    const char *real_prefix = host_real(builder, prefix);
    if (real_prefix && equals(real_prefix, path_parent(arena, path_parent(arena, real))))
        regions_alias(builder, prefix, real_prefix);
    regions_alias(builder, path, real);
}

bool installation_show_program(struct view_builder *builder, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || access(path, X_OK) != 0)
        return false;
    const char *real = host_real(builder, path);
    if (!real || regions_writable(builder->view, real))
        return real;
    if (!regions_read_only(builder->view, real)) {
        const char *folder = path_parent(builder->arena, real);
        if (view_writer(builder->view, path) != WRITER_NONE || !regions_show(builder, real))
            return false;
        installation_show_around(builder, folder, folder);
        /* Any other folder may be a project, with secrets of its own. */
        if (is_among(path_name(folder), "bin sbin"))
            regions_show(builder, folder);
    }
    if (!equals(path, real))
        keep_spelling(builder, path, real);
    return true;
}

static void show_conda_environments(struct view_builder *builder)
{
    /* New environments go to the first folder. */
    struct strings folders = {0};
    strings_add(builder->arena, &folders, VIEW_PRIVATE_HOME "/.conda/envs");
    for (const char *const *place = places.conda_environments; *place; place++) {
        const char *path = host_place(builder, *place), *real = path ? regions_show(builder, path) : NULL;
        if (real && !strchr(real, ':') && !strings_contain(&folders, real))
            strings_add(builder->arena, &folders, real);
    }
    if (folders.count > 1)
        builder_set(builder, "CONDA_ENVS_PATH", strings_join(builder->arena, &folders, ":"));
}

/* mise's own file also has [env], where users keep tokens. So the sandbox gets a copy with the versions
 * alone. */
static void show_mise_versions(struct view_builder *builder)
{
    const char *config = host_text(builder, host_first_place(builder, places.mise_config));
    const char *root = host_first_place(builder, places.mise_data);
    if (!show_managed(builder, root))
        return;
    const struct strings lines = strings_split(builder->arena, config, "\r\n");
    struct text copy = {.arena = builder->arena};
    bool keeps = false;
    VEC_EACH (line, &lines) {
        const char *start = *line + strspn(*line, " \t"), *table = start + strspn(start, "[ \t");
        if (*start == '[')
            keeps = is_among(arena_copy(builder->arena, table, strcspn(table, ".] \t")), places.mise_tables);
        if (keeps || starts_with(start, "tools."))
            text_printf(&copy, "%s\n", *line);
    }
    builder_add_file(builder, MISE_COPY, text_string(&copy));
    builder_set(builder, "MISE_GLOBAL_CONFIG_FILE", MISE_COPY);
    /* Project code runs in the sandbox in any case, and nobody is there to answer mise's question. */
    builder_set(builder, "MISE_TRUSTED_CONFIG_PATHS", builder->view->workspace);
}

void installation_show_settings(struct view_builder *builder)
{
    show_conda_environments(builder);
    if (access(host_first_place(builder, places.mise_data), F_OK) == 0)
        show_mise_versions(builder);
}
