#include "validators/packages/install.h"

#include "base/text.h"
#include "config/grant.h"
#include "validators/packages/baseline.h"
#include "validators/packages/locks.h"
#include "validators/packages/source.h"
#include "validators/packages/spec.h"
#include "view/resolve.h"

#include <string.h>
#include <sys/stat.h>

/* What one check reads. Lists of options are divided by spaces. */
struct installer {
    enum ecosystem ecosystem;
    spec_reader *read;
    bool operands, first_only, program; /* Which operands are packages. `program` is the inner command. */
    const char *after;                  /* A pattern: only the operands after one that matches count. */
    bool versioned_only;                /* One without `@` is the project's own. */
    const char *instead;                /* Options that name the packages in the operands' place. */
    const char *also;                   /* Options that name more. */
    const char *files;                  /* Options that name a file of requirements. */
    const char *limits;                 /* The same, but its names are not installed. */
    const char *version;                /* The option that gives the operands' version. */
    bool version_apart;                 /* And nothing else can. */
};

struct install {
    struct check_context *context;
    const struct invocation *invocation;
    const struct installer *installer;
};

static bool is_value_of(const struct argument *argument, const char *options)
{
    return options && argument->text && argument_is_any(argument, options);
}

static bool is_seen(struct check_context *context, const struct argument *argument)
{
    if (argument->arg->unseen)
        check_ask(context, "package.source", "what it would install cannot be seen: name the packages");
    return !argument->arg->unseen;
}

/* A NULL `path` is the project that the command runs in. */
static void want_declared(struct check_context *context, enum ecosystem ecosystem, const char *path)
{
    if (path)
        manifests_new_packages_at(context, ecosystem, path, &context->wanted);
    else
        manifests_new_packages(context, ecosystem, &context->wanted);
}

static bool is_folder(const struct check_context *context, const char *path)
{
    struct resolved at;
    return check_resolve(context, path, LAST_LINK_FOLLOW, &at) && S_ISDIR(at.mode) &&
           at.region->place != PLACE_OUTSIDE;
}

/* Says where in the command a version can be put. */
static void place(const struct install *install, const struct argument *argument, const char *text,
                  struct wanted *wanted)
{
    struct arena *arena = install->context->arena;
    const struct installer *installer = install->installer;
    wanted->arg = argument->arg;
    wanted->before =
        arena_printf(arena, "%.*s%s", (int)(text - argument->arg->text), argument->arg->text, wanted->before);
    if (wanted->version_option && !wanted->package.range)
        wanted->package.range = wanted->version_option->text;
    if (!installer->version_apart)
        return;
    wanted->version_apart = true;
    wanted->joint = arena_printf(arena, "%s=", installer->version);
    if (installer->first_only || invocation_operands(arena, install->invocation).count == 1)
        return;
    wanted->arg = NULL;
}

/* `text` is a tail of the argument. */
static void want(const struct install *install, const struct argument *argument, const char *text)
{
    struct check_context *context = install->context;
    const struct installer *installer = install->installer;
    if (!is_seen(context, argument))
        return;
    const struct argument *version =
        installer->version ? invocation_option(install->invocation, installer->version) : NULL;
    struct wanted wanted = {.package.ecosystem = installer->ecosystem,
                            .before = "",
                            .after = "",
                            .version_option = version && version->text ? version : NULL};
    const enum spec spec = installer->read(context->arena, text, &wanted);
    if (spec == SPEC_LOCAL && is_folder(context, wanted.name))
        want_declared(context, installer->ecosystem, wanted.name);
    if (spec == SPEC_FOREIGN || spec == SPEC_INVALID)
        install_ask_source(context, text);
    if (spec != SPEC_LOCAL && spec != SPEC_NOTHING)
        context->grants |= GRANT_REGISTRY;
    if (spec == SPEC_PACKAGE) {
        place(install, argument, text, &wanted);
        VEC_PUSH(context->arena, &context->wanted, wanted);
    }
}

static void want_file(const struct install *install, const struct argument *file, bool installed)
{
    struct check_context *context = install->context;
    struct package_refs unused = {0};
    if (!is_seen(context, file))
        return;
    if (strstr(file->text, "://"))
        install_ask_source(context, file->text);
    else if (installed)
        want_declared(context, install->installer->ecosystem, file->text);
    else
        manifests_new_packages_at(context, install->installer->ecosystem, file->text, &unused);
}

static void want_operands(const struct install *install)
{
    const struct installer *installer = install->installer;
    bool started = !installer->after;
    VEC_EACH (operand, &install->invocation->arguments) {
        if (operand->option || (installer->program && operand->role != ROLE_TOOL))
            continue;
        if (!started) {
            started = matches_extended(installer->after, operand->text, 0);
            continue;
        }
        if (!installer->versioned_only || strchr(operand->text, '@') || operand->arg->unseen)
            want(install, operand, operand->text);
        if (installer->first_only)
            return;
    }
}

static void read_install(struct check_context *context, const struct invocation *invocation,
                         const struct installer *installer)
{
    const struct install install = {context, invocation, installer};
    bool replaced = false;
    install_check_options(context, installer->ecosystem, invocation);
    VEC_EACH (argument, &invocation->arguments) {
        const bool instead = is_value_of(argument, installer->instead);
        replaced = replaced || instead;
        if (instead || is_value_of(argument, installer->also))
            want(&install, argument, argument->text);
        else if (is_value_of(argument, installer->files))
            want_file(&install, argument, true);
        else if (is_value_of(argument, installer->limits))
            want_file(&install, argument, false);
    }
    if (!replaced && (installer->operands || installer->first_only || installer->program))
        want_operands(&install);
}

/* `options` name another manifest or project. */
static void read_project(struct check_context *context, const struct invocation *invocation,
                         enum ecosystem ecosystem, const char *options)
{
    const char *path = NULL;
    install_check_options(context, ecosystem, invocation);
    VEC_EACH (argument, &invocation->arguments)
        if (is_value_of(argument, options) && is_seen(context, argument))
            path = argument->text;
    const size_t first = context->wanted.count;
    want_declared(context, ecosystem, path);
    for (size_t i = first; i < context->wanted.count; i++)
        locks_assign(invocation, &context->wanted.items[i]);
}

#define PROJECT(name, ecosystem, options)                                         \
    void name(struct check_context *context, const struct invocation *invocation) \
    {                                                                             \
        read_project(context, invocation, ecosystem, options);                    \
    }

#define INSTALLER(name, ...)                                                      \
    void name(struct check_context *context, const struct invocation *invocation) \
    {                                                                             \
        static const struct installer installer = {__VA_ARGS__};                  \
        read_install(context, invocation, &installer);                            \
    }

#define PYPI_OPTIONS                                                                        \
    .also = "--editable --with --with-editable --preinstall",                               \
    .files = "--requirement --requirements --with-requirements --requirements-from-script", \
    .limits = "--constraint --constraints --overrides"

PROJECT(npm_manifest_check, ECOSYSTEM_NPM, NULL)
PROJECT(pypi_manifest_check, ECOSYSTEM_PYPI, "--project")
PROJECT(cargo_manifest_check, ECOSYSTEM_CARGO, "--manifest-path")
PROJECT(go_manifest_check, ECOSYSTEM_GO, "-modfile")
PROJECT(rubygems_manifest_check, ECOSYSTEM_RUBYGEMS, "--gemfile")
PROJECT(maven_manifest_check, ECOSYSTEM_MAVEN, "--file --project-dir --build-file")

INSTALLER(npm_packages_check, ECOSYSTEM_NPM, spec_npm, .operands = true)
INSTALLER(npm_create_check, ECOSYSTEM_NPM, spec_npm_initialiser, .first_only = true)
INSTALLER(npm_download_check, ECOSYSTEM_NPM, spec_npm, .program = true, .instead = "--package")
INSTALLER(yarn_nested_check, ECOSYSTEM_NPM, spec_npm, .operands = true, .after = "@(add|up|upgrade)")
INSTALLER(pypi_packages_check, ECOSYSTEM_PYPI, spec_pypi, .operands = true, .instead = "--from", PYPI_OPTIONS)
INSTALLER(pypi_options_check, ECOSYSTEM_PYPI, spec_pypi, PYPI_OPTIONS)
INSTALLER(pypi_download_check, ECOSYSTEM_PYPI, spec_pypi, .program = true, .instead = "--from --spec",
          PYPI_OPTIONS)
INSTALLER(pipx_inject_check, ECOSYSTEM_PYPI, spec_pypi, .operands = true, .after = "*", PYPI_OPTIONS)
INSTALLER(cargo_packages_check, ECOSYSTEM_CARGO, spec_cargo, .operands = true)
INSTALLER(go_packages_check, ECOSYSTEM_GO, spec_go, .operands = true)
INSTALLER(go_programs_check, ECOSYSTEM_GO, spec_go, .operands = true, .versioned_only = true)
INSTALLER(go_run_check, ECOSYSTEM_GO, spec_go, .first_only = true, .versioned_only = true)
INSTALLER(rubygems_packages_check, ECOSYSTEM_RUBYGEMS, spec_rubygems, .operands = true, .files = "--file",
          .version = "--version")
INSTALLER(rubygems_run_check, ECOSYSTEM_RUBYGEMS, spec_rubygems, .first_only = true, .instead = "--gem",
          .version = "--version", .version_apart = true)
INSTALLER(bundler_add_check, ECOSYSTEM_RUBYGEMS, spec_rubygems, .operands = true, .version = "--version",
          .version_apart = true)

void pypi_files_check(struct check_context *context, const struct invocation *invocation)
{
    static const struct installer installer = {ECOSYSTEM_PYPI, spec_pypi, PYPI_OPTIONS};
    read_install(context, invocation, &installer);
    VEC_EACH (operand, &invocation->arguments)
        if (!operand->option)
            want_file(&(struct install){context, invocation, &installer}, operand, true);
}

void cargo_programs_check(struct check_context *context, const struct invocation *invocation)
{
    static const struct installer installer = {ECOSYSTEM_CARGO, spec_cargo_program, .operands = true,
                                               .version = "--version"};
    if (invocation_option(invocation, "--path"))
        read_project(context, invocation, ECOSYSTEM_CARGO, "--path");
    else
        read_install(context, invocation, &installer);
}

void maven_goals_check(struct check_context *context, const struct invocation *invocation)
{
    static const struct installer goals = {ECOSYSTEM_MAVEN, spec_maven_goal, .operands = true},
                                  artifacts = {ECOSYSTEM_MAVEN, .read = spec_maven};
    read_install(context, invocation, &goals);
    bool fetches = false;
    VEC_EACH (goal, &invocation->arguments)
        fetches =
            fetches || (!goal->option && matches_extended("*dependency*:@(get|copy|unpack)", goal->text, 0));
    VEC_EACH (argument, &invocation->arguments)
        if (fetches && is_value_of(argument, "--define") && starts_with(argument->text, "artifact="))
            want(&(struct install){context, invocation, &artifacts}, argument,
                 strchr(argument->text, '=') + 1);
}

void install_want_npm(struct check_context *context, const struct invocation *invocation,
                      const struct argument *argument)
{
    static const struct installer installer = {ECOSYSTEM_NPM, .read = spec_npm};
    install_check_options(context, ECOSYSTEM_NPM, invocation);
    want(&(struct install){context, invocation, &installer}, argument, argument->text);
}
