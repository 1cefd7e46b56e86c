#include "rules/config.h"

#include "base/file.h"
#include "base/path.h"
#include "rules/config_keys.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CONFIG_SIZE_MAX = 1 << 20 };

#define MIB (UINT64_C(1) << 20)
#define GIB (UINT64_C(1) << 30)

/* What a program outside the sandbox later reads, and acts on. `.git` is the view's own business. */
static const char PROTECTED[] = ".safesh.yaml .envrc .mcp.json .claude .codex .gemini .agents .cursor "
                                ".opencode opencode.json opencode.jsonc";
/* A .pem is a secret unless its name says certificate or public key. */
static const char SECRET[] = ".env .env.* !.env*.example !.env*.sample !.env*.template !.env*.dist "
                             "id_rsa id_dsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk *.p12 *.pfx *.ppk "
                             "*.key *.pem !*cert*.pem !*chain.pem !ca.pem !*bundle.pem *key.pem "
                             "!pub*.key !pub*.pem !*[._-]pub.pem !*[._-]public*.pem !*.pub";
static const char DISPOSABLE[] = "node_modules build target dist out coverage htmlcov .venv venv __pycache__ "
                                 ".pytest_cache .mypy_cache .ruff_cache .tox .nox .gradle .next .nuxt "
                                 ".svelte-kit .turbo .parcel-cache .cache _build";
static const char PROTECTED_BRANCHES[] = "main master production release/*";

/* The limits that come in pairs are left zero, for settle_limits. */
static void set_defaults(struct arena *arena, struct config *config)
{
    config->profile = PROFILE_STANDARD;
    config->limits = (struct limits){.processes = 2048,
                                     .cpu_seconds = 3600,
                                     .file_size = 4 * GIB,
                                     .written = 20 * GIB,
                                     .output = 64 * MIB,
                                     .concurrent = 8};
    config->paths.protect = strings_split(arena, PROTECTED, " ");
    config->paths.secret = strings_split(arena, SECRET, " ");
    config->paths.disposable = strings_split(arena, DISPOSABLE, " ");
    config->protected_branches = strings_split(arena, PROTECTED_BRANCHES, " ");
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
    if (!settle_pair(&limits->timeout, 600, &limits->max_timeout, 3600))
        return fail(error, "%s: limits.timeout is more than limits.max_timeout", config->file);
    if (!settle_pair(&limits->memory, machine / 2, &limits->memory_total, machine / 4 * 3))
        return fail(error, "%s: limits.memory is more than limits.memory_total", config->file);
    return true;
}

bool config_parse(struct arena *arena, const char *bytes, size_t length, struct config *config,
                  struct error *error)
{
    struct node root;
    set_defaults(arena, config);
    return node_parse(arena, config->file, 1, bytes, length, &root, error) &&
           config_read_tree(arena, &root, config, error) && settle_limits(config, error);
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
static bool read_usual_file(struct arena *arena, const char *file, struct text *contents, struct error *error)
{
    struct stat status;
    if (lstat(file, &status) == 0 || (errno != ENOENT && errno != ENOTDIR))
        return file_read(file, CONFIG_SIZE_MAX, contents, error);
    const char *misnamed = path_join(arena, path_parent(arena, file), "config.yml");
    return lstat(misnamed, &status) != 0 || fail(error, "rename %s to config.yaml", misnamed);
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
