#include "config/config.h"

#include "base/file.h"
#include "base/path.h"
#include "config/keys.h"
#include "config/packages.h"
#include "config/values.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CONFIG_SIZE_MAX = 1 << 20 };

#define MIB (UINT64_C(1) << 20)
#define GIB (UINT64_C(1) << 30)

/* What a program outside the sandbox later reads, and acts on. `.git` is the view's own business. */
static const char PROTECTED[] = ".safesh.yaml .safesh.yml .envrc .mcp.json .claude .codex .gemini .agents "
                                ".cursor .opencode opencode.json opencode.jsonc";
/* A .pem is a secret unless its name says certificate or public key. */
static const char SECRET[] = ".env .env.* !.env*.example !.env*.sample !.env*.template !.env*.dist "
                             "id_rsa id_dsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk *.p12 *.pfx *.ppk "
                             "*.key *.pem !*cert*.pem !*chain.pem !ca.pem !*bundle.pem *key.pem "
                             "!pub*.key !pub*.pem !*[._-]pub.pem !*[._-]public*.pem !*.pub";
static const char DISPOSABLE[] = "node_modules build target dist out coverage htmlcov .venv venv __pycache__ "
                                 ".pytest_cache .mypy_cache .ruff_cache .tox .nox .gradle .next .nuxt "
                                 ".svelte-kit .turbo .parcel-cache .cache _build";
static const char TESTS[] =
    "test/* tests/* spec/* __tests__/* e2e/* testdata/* test_* *_test.* *_tests.* *_spec.* "
    "*.test.* *.spec.* *Test.* *Tests.* test.* tests.* conftest.py";
static const char BUILD[] =
    "Makefile makefile GNUmakefile Makefile.* *.mk CMakeLists.txt *.cmake CMakePresets.json "
    "configure configure.ac meson.build build.ninja BUILD BUILD.bazel MODULE.bazel *.bzl build.sh "
    "justfile Justfile .justfile Taskfile.y*ml mise.toml .mise.toml "
    "package.json package-lock.json pnpm-lock.yaml pnpm-workspace.yaml yarn.lock bun.lock* deno.json* .npmrc "
    ".yarnrc* "
    "pyproject.toml setup.py setup.cfg tox.ini noxfile.py requirements*.txt Pipfile* poetry.lock uv.lock "
    "Cargo.toml Cargo.lock build.rs .cargo/config* go.mod go.sum go.work "
    "pom.xml mvnw .mvn/* *.gradle *.gradle.kts gradle.properties gradlew gradle/* "
    "Gemfile Gemfile.lock Rakefile *.gemspec composer.json *.csproj Dockerfile Dockerfile.* Containerfile "
    ".github/workflows/* .github/actions/* .gitlab-ci.yml .circleci/* .ci/* .travis.yml Jenkinsfile "
    "azure-pipelines.yml .pre-commit-config.yaml .husky/*";
/* Those that compute, and those whose reach the permission model bounds. */
static const char NODE_MODULES[] =
    "assert async_hooks buffer console constants crypto diagnostics_channel events fs "
    "module os path perf_hooks process punycode querystring readline stream string_decoder test timers tty "
    "url "
    "util zlib";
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
                                     .concurrent = 8,
                                     .queue_timeout = 600,
                                     .job_timeout = 43200};
    config->packages = config_package_defaults;
    config->undo.required = true;
    config->undo.keep_days = 7;
    config->undo.keep_size = 10 * GIB;
    config->paths.protect = strings_split(arena, PROTECTED, " ");
    config->paths.secret = strings_split(arena, SECRET, " ");
    config->paths.disposable = strings_split(arena, DISPOSABLE, " ");
    config->paths.tests = strings_split(arena, TESTS, " ");
    config->paths.build = strings_split(arena, BUILD, " ");
    config->node.modules = strings_split(arena, NODE_MODULES, " ");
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
           config_read_tree(arena, &root, config, error) && settle_limits(config, error) &&
           config_settle_packages(config, error);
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
static bool require_no_misnamed(struct arena *arena, const char *missing, const char *slips,
                                struct error *error)
{
    const struct strings names = strings_split(arena, slips, " ");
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
