#include "config/config.h"

#include "base/file.h"
#include "base/path.h"
#include "config/keys.h"
#include "config/values.h"
#include "data/defaults.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CONFIG_SIZE_MAX = 1 << 20 };

#define MIB (UINT64_C(1) << 20)
#define GIB (UINT64_C(1) << 30)

static const struct limits default_limits = DATA_DEFAULT_LIMITS;
static const struct package_settings default_packages = DATA_DEFAULT_PACKAGES;

static const struct {
    const char *const *protect, *const *secret, *const *disposable, *const *tests, *const *build;
    const char *const *node_modules, *const *protected_branches;
} default_lists = DATA_DEFAULT_LISTS;

static const struct {
    enum ecosystem ecosystem;
    uint64_t stars;
} default_min_stars[] = DATA_DEFAULT_MIN_STARS;

static struct strings list_of(struct arena *arena, const char *const *items)
{
    struct strings list = {0};
    for (; *items; items++)
        strings_add(arena, &list, *items);
    return list;
}

static void set_defaults(struct arena *arena, struct config *config)
{
    config->profile = PROFILE_STANDARD;
    config->limits = default_limits;
    config->limits.timeout = config->limits.max_timeout = 0; /* settle_limits must see which the user sets. */
    config->undo = (__typeof__(config->undo))DATA_DEFAULT_UNDO;
    config->notify = (__typeof__(config->notify))DATA_DEFAULT_NOTIFY;
    config->packages = default_packages;
    for (size_t i = 0; i < COUNT_OF(default_min_stars); i++)
        config->packages.min_stars[default_min_stars[i].ecosystem] = default_min_stars[i].stars;
    config->paths.protect = list_of(arena, default_lists.protect);
    config->secrets.mask = DATA_DEFAULT_SECRETS_MASK;
    config->paths.secret = list_of(arena, default_lists.secret);
    config->paths.disposable = list_of(arena, default_lists.disposable);
    config->paths.tests = list_of(arena, default_lists.tests);
    config->paths.build = list_of(arena, default_lists.build);
    config->node.modules = list_of(arena, default_lists.node_modules);
    config->protected_branches = list_of(arena, default_lists.protected_branches);
}

/* A default gives way to the value that the user set. False if they set both, the wrong way round. */
static bool settle_pair(uint64_t *value, uint64_t usual_value, uint64_t *ceiling, uint64_t usual_ceiling)
{
    if (*ceiling == 0)
        *ceiling = *value > usual_ceiling ? *value : usual_ceiling;
    if (*value == 0)
        *value = *ceiling < usual_value ? *ceiling : usual_value;
    return *value <= *ceiling;
}

static bool settle_limits(struct config *config, struct error *error)
{
    struct limits *limits = &config->limits;
    const uint64_t machine = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    if (!settle_pair(&limits->timeout, default_limits.timeout, &limits->max_timeout,
                     default_limits.max_timeout))
        return fail(error, "%s: limits.timeout is more than limits.max_timeout", config->file);
    if (!settle_pair(&limits->memory, machine / 2, &limits->memory_total, machine / 4 * 3))
        return fail(error, "%s: limits.memory is more than limits.memory_total", config->file);
    return true;
}

static bool settle_reviewer(const char *file, struct reviewer_settings *reviewer, struct error *error)
{
    if (reviewer->api == REVIEWER_NONE)
        return (!reviewer->url && !reviewer->model) ||
               fail(error,
                    "%s: packages.reviewer has a url or model, so it needs api: anthropic, openai or chat",
                    file);
    if (reviewer->command.count)
        return fail(error, "%s: packages.reviewer takes a command or an api, not both", file);
    static const struct reviewer_settings defaults[] = DATA_DEFAULT_REVIEWERS;
    for (const struct reviewer_settings *usual = defaults; usual < defaults + COUNT_OF(defaults); usual++) {
        if (usual->api != reviewer->api)
            continue;
        reviewer->url = reviewer->url ? reviewer->url : usual->url;
        reviewer->key_env = reviewer->key_env ? reviewer->key_env : usual->key_env;
        reviewer->model = reviewer->model ? reviewer->model : usual->model;
    }
    return reviewer->model || fail(error, "%s: packages.reviewer needs a model", file);
}

static bool stays_outside(const struct config *config, const char *variable, const char *key,
                          struct error *error)
{
    return !variable || !strings_contain(&config->env_pass, variable) ||
           fail(error,
                "%s: env.pass would show every command %s, the secret of packages.%s; use two variables",
                config->file, variable, key);
}

static bool settle_packages(struct config *config, struct error *error)
{
    struct package_settings *packages = &config->packages;
    return settle_reviewer(config->file, &packages->reviewer, error) &&
           stays_outside(config, packages->reviewer.key_env, "reviewer.key_env", error) &&
           stays_outside(config, packages->github_token_env, "github_token_env", error);
}

bool config_parse(struct arena *arena, const char *bytes, size_t length, struct config *config,
                  struct error *error)
{
    struct node root;
    set_defaults(arena, config);
    return node_parse(arena, config->file, 1, bytes, length, &root, error) &&
           config_read_tree(arena, &root, config, error) && settle_limits(config, error) &&
           settle_packages(config, error);
}

/* The XDG specification says to ignore a variable that is empty or relative. */
static const char *xdg_folder(struct arena *arena, const char *home, const char *variable, const char *usual)
{
    const char *base = getenv(variable);
    return path_join(arena, config_tidy_path(arena, home, base && base[0] == '/' ? base : usual), "safesh");
}

/* `~` is expanded too, since a client's settings pass options on without a shell. */
static bool option_path(struct arena *arena, const char *home, const char *option, const char **path,
                        struct error *error)
{
    if (!**path)
        return fail(error, "%s needs a path", option);
    *path = config_tidy_path(arena, home, *path);
    if (**path == '/')
        return true;
    char *current = getcwd(NULL, 0);
    if (!current)
        return fail_errno(error, "cannot find the current folder for %s", option);
    arena_defer(arena, free, current);
    *path = path_join(arena, current, *path);
    return true;
}

static bool locate(struct arena *arena, const char *chosen_file, struct config *config, struct error *error)
{
    const char *home = getenv("HOME");
    if (!home || home[0] != '/')
        return fail(error, "set HOME to the absolute path of your home folder");
    config->home = home;
    config->state_folder = xdg_folder(arena, home, "XDG_STATE_HOME", "~/.local/state");
    config->file = chosen_file;
    if (!chosen_file)
        config->file =
            path_join(arena, xdg_folder(arena, home, "XDG_CONFIG_HOME", "~/.config"), "config.yaml");
    else if (!option_path(arena, home, "--config", &config->file, error))
        return false;
    config->rules_folder = path_join(arena, path_parent(arena, config->file), "rules.d");
    return true;
}

/* No file is fine. One that was meant to be read is not: its settings may be the stricter ones. */
static bool require_no_misnamed(struct arena *arena, const char *missing, const char *misnomers,
                                struct error *error)
{
    const struct strings names = strings_split(arena, misnomers, " ");
    VEC_EACH (name, &names) {
        const char *misnamed = path_join(arena, path_parent(arena, missing), *name);
        if (lstat(misnamed, &(struct stat){0}) == 0)
            return fail(error, "rename %s to %s", misnamed, path_name(missing));
    }
    return true;
}

static bool read_usual_file(struct arena *arena, const char *file, struct text *contents, struct error *error)
{
    struct stat status;
    if (lstat(file, &status) == 0 || (errno != ENOENT && errno != ENOTDIR))
        return file_read(file, CONFIG_SIZE_MAX, contents, error);
    return require_no_misnamed(arena, file, "config.yml config.yaml.txt safesh.yaml", error);
}

static bool add_grants(struct arena *arena, const char *home, const char *option, const struct strings *given,
                       struct strings *grants, struct error *error)
{
    VEC_EACH (written, given) {
        const char *path = *written;
        if (!option_path(arena, home, option, &path, error))
            return false;
        strings_add(arena, grants, path);
    }
    return true;
}

static bool apply_options(struct arena *arena, const struct config_options *options, struct config *config,
                          struct error *error)
{
    const struct node profile = {.kind = NODE_SCALAR, .file = "--profile", .text = options->profile};
    return (!options->profile || config_read_profile(&profile, config, error)) &&
           add_grants(arena, config->home, "--read", &options->read, &config->paths.read, error) &&
           add_grants(arena, config->home, "--write", &options->write, &config->paths.write, error);
}

bool config_load(struct arena *arena, const struct config_options *options, struct config *config,
                 struct error *error)
{
    *config = (struct config){0};
    if (!locate(arena, options->file, config, error))
        return false;
    struct text contents = {.arena = arena};
    if (options->file ? !file_read(config->file, CONFIG_SIZE_MAX, &contents, error)
                      : !read_usual_file(arena, config->file, &contents, error))
        return false;
    return config_parse(arena, contents.bytes, contents.length, config, error) &&
           apply_options(arena, options, config, error);
}

/* The file comes with the repository: a symlink could lead to any of the user's, and a FIFO would block. */
static bool read_project_file(const char *file, struct text *contents, struct error *error)
{
    FD_SCOPED fd = open(file, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0 && errno != ELOOP)
        return errno == ENOENT ? require_no_misnamed(contents->arena, file, ".safesh.yml", error)
                               : fail_errno(error, "cannot read %s", file);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return fail(error, "%s must be a plain file, not a symlink, folder or pipe", file);
    return fd_read_all(fd, CONFIG_SIZE_MAX, contents) || fail_errno(error, "cannot read %s", file);
}

bool config_tighten(struct arena *arena, const char *workspace, struct config *config, struct error *error)
{
    const char *file = path_join(arena, workspace, ".safesh.yaml");
    struct text contents = {.arena = arena};
    struct node root;
    config->workspace = workspace;
    if (!read_project_file(file, &contents, error))
        return false;
    if (contents.length == 0)
        return true;
    if (!node_parse(arena, file, 1, contents.bytes, contents.length, &root, error) ||
        !config_tighten_tree(arena, &root, config, error))
        return false;
    struct limits *limits = &config->limits;
    limits->timeout = MIN(limits->timeout, limits->max_timeout);
    limits->memory = MIN(limits->memory, limits->memory_total);
    return true;
}
