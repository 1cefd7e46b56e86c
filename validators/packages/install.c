#include "validators/packages/install.h"

#include "base/path.h"
#include "base/quote.h"
#include "base/text.h"
#include "config/grant.h"
#include "validators/packages/baseline.h"
#include "validators/packages/locks.h"
#include "validators/packages/manifest_read.h"
#include "validators/packages/source.h"
#include "validators/packages/spec.h"
#include "view/resolve.h"

#include <string.h>
#include <sys/stat.h>

struct install {
    struct check_context *context;
    const struct invocation *invocation;
    const struct installer *installer;
    spec_reader *read;
};

static spec_reader *reader_of(const struct installer *installer)
{
    static spec_reader *const usual[] = {
        [ECOSYSTEM_NPM] = spec_npm, [ECOSYSTEM_PYPI] = spec_pypi,         [ECOSYSTEM_CARGO] = spec_cargo,
        [ECOSYSTEM_GO] = spec_go,   [ECOSYSTEM_RUBYGEMS] = spec_rubygems, [ECOSYSTEM_MAVEN] = spec_maven,
    };
    static spec_reader *const special[] = {
        [SPELLING_NPM_INITIALISER] = spec_npm_initialiser,
        [SPELLING_CARGO_PROGRAM] = spec_cargo_program,
        [SPELLING_MAVEN_GOAL] = spec_maven_goal,
    };
    return installer->spelling ? special[installer->spelling] : usual[installer->ecosystem];
}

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
static void add_declared(struct check_context *context, enum ecosystem ecosystem, const char *path)
{
    if (path)
        manifests_new_packages_at(context, ecosystem, path, &context->package_refs);
    else
        manifests_new_packages(context, ecosystem, &context->package_refs);
}

static bool is_folder(const struct check_context *context, const char *path)
{
    struct resolved at;
    return check_resolve(context, path, LAST_LINK_FOLLOW, &at) && S_ISDIR(at.mode) &&
           at.region->place != PLACE_OUTSIDE;
}

/* Says where in the command a version can be put. */
static void locate_version(const struct install *install, const struct argument *argument, const char *text,
                           struct package_ref *ref)
{
    struct arena *arena = install->context->arena;
    const struct installer *installer = install->installer;
    ref->arg = argument->arg;
    ref->before =
        arena_printf(arena, "%.*s%s", (int)(text - argument->arg->text), argument->arg->text, ref->before);
    if (ref->version_option && !ref->package.range)
        ref->package.range = ref->version_option->text;
    if (!installer->version_apart)
        return;
    ref->version_apart = true;
    ref->joint = arena_printf(arena, "%s=", installer->version);
    if (installer->packages == INSTALLS_FIRST || invocation_operands(arena, install->invocation).count == 1)
        return;
    ref->arg = NULL;
}

/* `text` is a tail of the argument. */
static void add_package(const struct install *install, const struct argument *argument, const char *text)
{
    struct check_context *context = install->context;
    const struct installer *installer = install->installer;
    if (!is_seen(context, argument))
        return;
    const struct argument *version =
        installer->version ? invocation_option(install->invocation, installer->version) : NULL;
    struct package_ref ref = {.package.ecosystem = installer->ecosystem,
                              .before = "",
                              .after = "",
                              .version_option = version && version->text ? version : NULL};
    const enum spec spec = install->read(context->arena, text, &ref);
    if (spec == SPEC_LOCAL && is_folder(context, ref.name))
        add_declared(context, installer->ecosystem, ref.name);
    if (spec == SPEC_FOREIGN || spec == SPEC_INVALID)
        install_ask_source(context, text);
    if (spec != SPEC_LOCAL && spec != SPEC_NOTHING)
        context->grants |= GRANT_REGISTRY;
    if (spec == SPEC_PACKAGE) {
        locate_version(install, argument, text, &ref);
        VEC_PUSH(context->arena, &context->package_refs, ref);
        context->package_refs.install.names_packages = true;
    }
}

static void add_file(const struct install *install, const struct argument *file, bool installed)
{
    struct check_context *context = install->context;
    struct package_refs unused = {0};
    if (!is_seen(context, file))
        return;
    if (strstr(file->text, "://"))
        install_ask_source(context, file->text);
    else if (installed)
        add_declared(context, install->installer->ecosystem, file->text);
    else
        manifests_new_packages_at(context, install->installer->ecosystem, file->text, &unused);
}

static void add_operands(const struct install *install)
{
    const struct installer *installer = install->installer;
    bool started = !installer->after;
    VEC_EACH (operand, &install->invocation->arguments) {
        if (operand->option || (installer->packages == INSTALLS_PROGRAM && operand->role != ROLE_TOOL))
            continue;
        if (!started) {
            started = matches_extended(installer->after, operand->text, 0);
            continue;
        }
        if (installer->packages == INSTALLS_FILES)
            add_file(install, operand, true);
        else if (!installer->versioned_only || strchr(operand->text, '@') || operand->arg->unseen)
            add_package(install, operand, operand->text);
        if (installer->packages == INSTALLS_FIRST)
            return;
    }
}

/* `mvn dependency:get -Dartifact=...` downloads what no goal names. */
static void add_maven_artifacts(struct install install)
{
    bool fetches = false;
    install.read = spec_maven;
    VEC_EACH (goal, &install.invocation->arguments)
        fetches =
            fetches || (!goal->option && matches_extended("*dependency*:@(get|copy|unpack)", goal->text, 0));
    VEC_EACH (argument, &install.invocation->arguments)
        if (fetches && is_value_of(argument, "--define") && starts_with(argument->text, "artifact="))
            add_package(&install, argument, strchr(argument->text, '=') + 1);
}

static void read_arguments(const struct install *install)
{
    const struct installer *installer = install->installer;
    bool replaced = false;
    VEC_EACH (argument, &install->invocation->arguments) {
        const bool instead = is_value_of(argument, installer->instead);
        replaced = replaced || instead;
        if (instead || is_value_of(argument, installer->also))
            add_package(install, argument, argument->text);
        else if (is_value_of(argument, installer->requirements))
            add_file(install, argument, true);
        else if (is_value_of(argument, installer->constraints))
            add_file(install, argument, false);
    }
    if (!replaced && installer->packages != INSTALLS_OPTIONS)
        add_operands(install);
    const bool names_files = installer->packages == INSTALLS_FILES &&
                             invocation_operands(install->context->arena, install->invocation).count;
    if (installer->by_default && !names_files)
        add_declared(install->context, installer->ecosystem, installer->by_default);
    if (installer->spelling == SPELLING_MAVEN_GOAL)
        add_maven_artifacts(*install);
}

/* A wrapper that has nothing to install gives way to the program that it runs. */
static void begin_install(struct check_context *context, const struct invocation *invocation,
                          enum ecosystem ecosystem)
{
    struct install_command *install = &context->package_refs.install;
    install_check_options(context, ecosystem, invocation);
    if (install->invocation.program != invocation->program)
        *install = (struct install_command){*invocation, context->cwd,
                                            .one_of_several = context->package_refs.count};
}

void install_check(struct check_context *context, const struct invocation *invocation,
                   const struct installer *installer)
{
    begin_install(context, invocation, installer->ecosystem);
    const struct argument *project = NULL;
    VEC_EACH (argument, &invocation->arguments)
        if (is_value_of(argument, installer->project) && is_seen(context, argument))
            project = argument;
    if (!project && installer->packages != INSTALLS_MANIFEST) {
        read_arguments(&(struct install){context, invocation, installer, reader_of(installer)});
        return;
    }
    struct install_command *install = &context->package_refs.install;
    const size_t first = install->manifests.count;
    add_declared(context, installer->ecosystem, project ? project->text : NULL);
    const bool has_manifest = install->manifests.count > first;
    install->manifest_folder =
        has_manifest ? path_parent(context->arena, install->manifests.items[first]) : context->cwd;
    install->project = has_manifest ? install->last_project : context->cwd;
}

static bool read_script(const struct check_context *context, const char *path, struct manifest *manifest)
{
    struct arena *arena = context->arena;
    const char *script = locks_file_text(context, path),
               *toml = script ? manifest_of_script(arena, script) : NULL;
    if (!toml)
        return false;
    const char *json =
        context->facts->decode(arena, context->view->state, &(struct strings){&toml, .count = 1}).items[0];
    struct error unused;
    *manifest =
        (struct manifest){arena, ECOSYSTEM_PYPI, toml,
                          .tree = json_member(json_parse_object(arena, json, strlen(json), &unused), "tree")};
    manifest_read_pyproject(manifest);
    return true;
}

/* The requirements keep their extras and markers, for the resolver. */
static void add_script(struct check_context *context, const char *path)
{
    struct manifest manifest;
    struct strings local = {0};
    if (!read_script(context, path, &manifest))
        return;
    if (!manifest.tree)
        check_ask(context, "package.manifest",
                  "cannot tell which packages %s declares: its metadata is not TOML",
                  quote_word(context->arena, path));
    VEC_EACH (declared, &manifest.declarations)
        if (declared->kind == DECLARED_LOCAL)
            strings_add(context->arena, &local, declared->text);
        else if (declared->kind == DECLARED_OBSCURE ||
                 (declared->kind == DECLARED_SOURCE &&
                  !install_source_is_usual(context, ECOSYSTEM_PYPI, declared->text)))
            install_ask_source(context, declared->text);
    JSON_EACH (entry, manifest_at(manifest.tree, "project.dependencies")) {
        struct package_ref ref = {.package.ecosystem = ECOSYSTEM_PYPI, .before = "", .after = ""};
        if (cJSON_IsString(entry) && spec_pypi(context->arena, entry->valuestring, &ref) == SPEC_PACKAGE &&
            !strings_contain(&local, ref.package.name)) {
            VEC_PUSH(context->arena, &context->package_refs, ref);
            context->package_refs.install.names_packages = true;
        }
    }
}

void python_script_check(struct check_context *context, const struct invocation *invocation)
{
    const bool is_told = invocation_option(invocation, "--script");
    begin_install(context, invocation, ECOSYSTEM_PYPI);
    VEC_EACH (argument, &invocation->arguments)
        if (is_value_of(argument, "--script") ||
            (argument->role == ROLE_TOOL && (is_told || matches_extended("*.py?(w)", argument->text, 0))))
            add_script(context, argument->text);
}

static bool is_visible(const struct check_context *context, const char *folder, const char *path)
{
    struct resolved at;
    return check_resolve_in(context, folder, path, LAST_LINK_FOLLOW, &at) && at.mode &&
           at.region->place != PLACE_OUTSIDE;
}

/* Looks from the current folder upwards, as Node does. */
static bool node_finds(const struct check_context *context, const char *path)
{
    const char *folder = context->cwd;
    while (!is_visible(context, folder, path)) {
        if (equals(folder, "/"))
            return false;
        folder = path_parent(context->arena, folder);
    }
    return true;
}

/* A name with a version (`tsc@5`) is no file's name, so it counts as a download. */
static bool is_installed(const struct check_context *context, const struct argument *argument)
{
    const char *name = argument->text;
    if (argument->arg->unseen)
        return false;
    if (name[0] == '/' || starts_with(name, "./") || starts_with(name, "../"))
        return true;
    if (!*name || (strchr(name, '/') && name[0] != '@')) /* `user/repository` is on GitHub. */
        return false;
    return (!argument->option &&
            node_finds(context, arena_printf(context->arena, "node_modules/.bin/%s", name))) ||
           node_finds(context, arena_printf(context->arena, "node_modules/%s/package.json", name));
}

void node_runner_check(struct check_context *context, const struct invocation *invocation)
{
    if (invocation_option(invocation, "--no-install") && !invocation_option(invocation, "--yes"))
        return;
    const bool names_packages = invocation_option(invocation, "--package") != NULL;
    VEC_EACH (argument, &invocation->arguments) {
        const bool is_package =
            names_packages ? argument_is(argument, "--package") : argument->role == ROLE_TOOL;
        if (is_package && argument->text && !is_installed(context, argument)) {
            begin_install(context, invocation, ECOSYSTEM_NPM);
            add_package(&(struct install){context, invocation, installer_named("npm-download"), spec_npm},
                        argument, argument->text);
        }
    }
}
