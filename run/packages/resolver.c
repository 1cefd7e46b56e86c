#include "run/packages/resolver.h"

#include "base/embed.h"
#include "base/path.h"
#include "data/resolvers.h"
#include "run/output/capture.h"
#include "run/output/mask.h"
#include "run/packages/project_copy.h"
#include "validators/packages/manifest_files.h"

#include <sys/param.h>

EMBED(resolver_hook, "run/packages/resolver_hook.py");

#define HOOK_FOLDER "/safesh/resolver"

struct resolver_call {
    struct arena *arena;
    const struct run *run;
    const struct install_command *install;
    const struct judged *first; /* The installer, or the `python -m` or corepack that starts it. */
    struct project_copy copy;
    struct plan plan;
    const char *script; /* It runs each command as "$@". */
};

static const char *expand(const struct resolver_call *call, const char *word)
{
    static const char VARIABLE[] = "$SCRATCH";
    const char *at = strstr(word, VARIABLE);
    return at ? arena_printf(call->arena, "%.*s%s%s", (int)(at - word), word, call->copy.path,
                             at + strlen(VARIABLE))
              : word;
}

static void add_words(const struct resolver_call *call, struct strings *list, const char *const *words)
{
    for (; words && *words; words++)
        strings_add(call->arena, list, expand(call, *words));
}

static void set(struct resolver_call *call, const char *name, const char *value)
{
    strings_add(call->arena, &call->plan.assignments, arena_printf(call->arena, "%s=%s", name, value));
}

/* Wrappers such as `env` and `timeout` are left out, but their assignments stay. */
static void make_plan(struct resolver_call *call, const struct strings *sources)
{
    struct arena *arena = call->arena;
    struct plan *plan = &call->plan;
    *plan = call->run->verdict.plan;
    plan->assignments = call->install->assignments;
    plan->assignments.capacity = plan->files.capacity = plan->redirections.count = 0;
    plan->grants = GRANT_REGISTRY;
    plan->timeout =
        MIN(plan->timeout, MAX(call->run->request->timeout, call->run->session->config.limits.timeout));
    add_words(call, &plan->assignments, call->install->resolver->environment);
    set(call, "SCRATCH", call->copy.path);
    if (!call->install->resolver->python)
        return;
    VEC_PUSH(arena, &plan->files, (struct plan_file){HOOK_FOLDER "/sitecustomize.py", resolver_hook});
    set(call, "PYTHONPATH", HOOK_FOLDER);
    set(call, "SAFESH_WORKSPACE", call->run->session->view.workspace);
    set(call, "SAFESH_SOURCES", strings_join(arena, sources, " "));
}

static const char *starting_folder(const struct resolver_call *call)
{
    const struct verdict *verdict = &call->run->verdict;
    for (const struct judged *outer = call->first; outer-- > verdict->commands.items;)
        if (outer->depth < call->first->depth)
            return outer->cwd;
    return verdict->plan.cwd;
}

/* The program as it was typed, but found from any folder. */
static const char *program_word(const struct resolver_call *call)
{
    const char *word = call->first->match.parsed.args->items->text;
    return strchr(word, '/') ? path_join(call->arena, starting_folder(call), word) : word;
}

/* A path into the workspace or the installer's folder, as a whole word or an option's value, must lead into
 * the copy. */
static const char *in_copy(const struct resolver_call *call, const char *word)
{
    const char *path = *word == '-' && strchr(word, '=') ? strchr(word, '=') + 1 : word;
    if (call->install->resolver->in_place ||
        (!path_within(path, call->run->session->view.workspace) && !path_within(path, call->install->cwd)))
        return word;
    return arena_printf(call->arena, "%.*s%s", (int)(path - word), word, project_copy_of(&call->copy, path));
}

/* The added flags come last, so that they outrank the command's own. */
static struct strings own_command(const struct resolver_call *call)
{
    const struct args *args = call->first->match.parsed.args;
    const char *const *flags = call->install->resolver->flags, *drop = call->install->resolver->drop;
    struct strings argv = {0};
    strings_add(call->arena, &argv, program_word(call));
    for (const struct arg *arg = args->items + 1; arg < args->items + args->count; arg++) {
        if (equals(arg->text, "--")) {
            add_words(call, &argv, flags);
            flags = NULL;
        }
        if (!drop || !is_among(arg->text, drop))
            strings_add(call->arena, &argv, in_copy(call, arg->text));
    }
    add_words(call, &argv, flags);
    return argv;
}

static const char *requirement_of(struct arena *arena, const struct package_ref *ref)
{
    const struct package *package = &ref->package;
    if (package->ecosystem == ECOSYSTEM_PYPI)
        return arena_printf(arena, "%s%.*s%s%s", package->name, (int)strcspn(ref->joint, "="), ref->joint,
                            package->range ? package->range : "", ref->after);
    return package->range ? arena_printf(arena, "%s@%s", package->name, package->range) : package->name;
}

static void add_carried(const struct resolver_call *call, struct strings *argv)
{
    const char *carry = call->install->resolver->carry;
    struct strings valued = {0};
    VEC_EACH (argument, &call->install->invocation.arguments)
        if (carry && argument->text && argument_is_any(argument, carry)) {
            strings_extend(call->arena, &valued, argument->option);
            strings_add(call->arena, argv,
                        arena_printf(call->arena, "%s=%s",
                                     argument->option->items[argument->option->count - 1], argument->text));
        }
    VEC_EACH (word, &call->install->words)
        if (carry && is_among(*word, carry) && !strings_contain(&valued, *word))
            strings_add(call->arena, argv, *word);
}

static struct strings listed_command(const struct resolver_call *call)
{
    struct strings argv = {0};
    for (const char *const *word = call->install->resolver->command; *word; word++) {
        if (!argv.count && call->install->first_command == call->install->command &&
            equals(*word, call->install->invocation.program))
            strings_add(call->arena, &argv, program_word(call));
        else if (!equals(*word, "{}"))
            strings_add(call->arena, &argv, *word);
        VEC_EACH (ref, &call->run->verdict.package_refs)
            if (equals(*word, "{}") && !ref->declared)
                strings_add(call->arena, &argv, requirement_of(call->arena, ref));
    }
    add_carried(call, &argv);
    return argv;
}

/* The plan keeps its own folder, which is what the project's toolchains are found from. */
static bool execute(struct resolver_call *call, const char *folder, const struct strings *argv,
                    struct resolution *resolution)
{
    struct arena *arena = call->arena;
    const char *script = call->script ? call->script : "exec \"$@\"";
    call->plan.argv = strings_split(arena, "/bin/sh -c", " ");
    strings_add(arena, &call->plan.argv,
                arena_printf(arena, "cd \"$1\" && shift || exit\n%s%s",
                             call->install->resolver->python ? DATA_PYTHON_PRELUDE : "", script));
    strings_add(arena, &call->plan.argv, "sh");
    strings_add(arena, &call->plan.argv, folder);
    strings_extend(arena, &call->plan.argv, argv);
    struct capture capture;
    const struct sink sink = mask_stream_open(arena, call->run, capture_open(arena, &capture));
    const struct session *session = call->run->session;
    const struct execution execution = {.config = &session->config,
                                        .view = &session->view,
                                        .plan = &call->plan,
                                        .input_fd = -1,
                                        .out = sink,
                                        .err = sink};
    struct outcome outcome;
    struct error error;
    const bool ran = exec_run(arena, &execution, &outcome, &error);
    mask_stream_finish(sink);
    const struct text output = capture_text(arena, &capture);
    resolution->output = capture_truncated(&capture) && ran && !outcome.status ? "" : text_string(&output);
    if (!ran)
        resolution->failure = arena_string(arena, error.text);
    else if (outcome.limit_reason || outcome.network_refusal)
        resolution->failure = outcome.limit_reason ? outcome.limit_reason : outcome.network_refusal;
    else
        resolution->failure = arena_printf(arena, "it ended with status %d", outcome.status);
    resolution->interrupted = outcome.signalled;
    return ran && outcome.status == 0 && !outcome.signalled;
}

static const char *working_folder(const struct resolver_call *call, const char *folder)
{
    const struct resolver *resolver = call->install->resolver;
    return resolver->empty      ? call->copy.path
           : resolver->in_place ? folder
                                : project_copy_of(&call->copy, folder);
}

/* The folder that holds the copy of the lock file. */
static const char *lock_folder(const struct resolver_call *call)
{
    return call->install->resolver->in_place ? call->copy.path
                                             : project_copy_of(&call->copy, call->install->project);
}

/* A seed is only for the usual name of the tool's lock file, which comes first. */
static const char *lock_path(const struct resolver_call *call, const char *folder)
{
    return path_join(call->arena, folder,
                     strings_split(call->arena, call->install->manager->files, " ").items[0]);
}

static const char *lock_in_copy(const struct resolver_call *call)
{
    const char *path = lock_path(call, lock_folder(call));
    struct text contents = {.arena = call->arena};
    return locks_file_read(call->copy.context, path, &contents) ? text_string(&contents) : NULL;
}

/* Whether the command, sent as it is, would leave the lock file that its resolver leaves. */
static bool takes_seed(const struct resolver_call *call)
{
    return call->install->resolver->seeds && call->install->manager &&
           !locks_has_word(call->arena, &call->install->words, DATA_NEVER_SEEDED);
}

static const struct seed *seed_since(const struct resolver_call *call, const char *before)
{
    struct seed *seed = ARENA_NEW(call->arena, struct seed);
    *seed = (struct seed){lock_path(call, call->install->project), before, lock_in_copy(call)};
    return seed->after && !(before && equals(before, seed->after)) ? seed : NULL;
}

static bool execute_listed(struct resolver_call *call, struct resolution *resolution)
{
    const struct strings argv = listed_command(call);
    return execute(call, working_folder(call, call->install->manifest_folder), &argv, resolution);
}

static bool execute_own(struct resolver_call *call, struct resolution *resolution)
{
    const struct strings argv = own_command(call);
    return execute(call, working_folder(call, starting_folder(call)), &argv, resolution);
}

/* The seed is what the first step leaves: an old `cargo add` locks nothing, and only the second step does. */
static bool execute_all(struct resolver_call *call, struct resolution *resolution)
{
    const struct resolver *resolver = call->install->resolver;
    const bool seeds = takes_seed(call);
    const char *before = seeds ? lock_in_copy(call) : NULL;
    if (!(resolver->flags ? execute_own(call, resolution) : execute_listed(call, resolution)))
        return false;
    resolution->seed = seeds ? seed_since(call, before) : NULL;
    return !resolver->flags || !resolver->command || execute_listed(call, resolution);
}

/* What the copy's manifests require now. */
static struct packages requirements_in_copy(const struct resolver_call *call)
{
    const enum ecosystem ecosystem = lock_format_named(call->install->manager->files)->ecosystem;
    struct manifest_files files = {.context = call->copy.context};
    struct packages found = {0};
    VEC_EACH (path, &call->install->manifests)
        manifest_files_add(&files, ecosystem, project_copy_of(&call->copy, *path));
    manifest_files_read(&files);
    VEC_EACH (file, &files)
        VEC_EACH (declared, &(*file)->manifest.declarations)
            if (declared->kind == DECLARED_PACKAGE && declared->detail)
                VEC_PUSH(call->arena, &found,
                         (struct package){ecosystem, package_name(call->arena, ecosystem, declared->text),
                                          arena_string(call->arena, declared->detail)});
    return found;
}

/* Only those that the command names can be new, and the gate has listed what was required of them before. */
static struct packages written_requirements(const struct resolver_call *call)
{
    const struct packages now = requirements_in_copy(call);
    struct packages written = {0};
    VEC_EACH (package, &now) {
        bool is_new = package->name;
        VEC_EACH (ref, &call->run->verdict.package_refs)
            is_new = is_new && !(ref->declared && package_equals(&ref->package, package));
        if (is_new)
            VEC_PUSH(call->arena, &written, *package);
    }
    return written;
}

static bool read_choice(const struct resolver_call *call, struct resolution *resolution)
{
    const struct check_context *context = call->copy.context;
    const struct resolver *resolver = call->install->resolver;
    const struct lock_format *format = resolver->result ? lock_format_named(resolver->result) : NULL;
    const char *text;
    if (!format)
        text = locks_text(context, call->install->manager, lock_folder(call), &format);
    else if (format->printed)
        text = resolution->output;
    else
        text = locks_file_text(context, path_join(call->arena, call->copy.path, format->name));
    resolution->only_changes = text && format->report;
    struct check_context lasting = *context;
    lasting.arena = call->arena;
    resolution->failure = "it left no list of packages that can be read";
    return locks_parse(&lasting, format, text, &resolution->chosen);
}

/* What the hook wrote. `chosen` stays empty unless the source package itself is well-formed. */
static void read_source(struct arena *arena, const char *text, struct resolution *resolution)
{
    const struct strings words = strings_split(arena, text, " ");
    resolution->status = RESOLUTION_NEEDS_BUILD;
    resolution->source = words.items ? words.items[0] : NULL;
    resolution->chosen = (struct lock){arena, .ecosystem = ECOSYSTEM_PYPI};
    VEC_EACH (word, &words) {
        struct package package;
        struct error ignored;
        if (package_parse(arena, arena_printf(arena, "pypi:%s", *word), &package, &ignored) &&
            package.range && package_is_version(package.range))
            VEC_PUSH(arena, &resolution->chosen,
                     (struct lock_entry){package.name, package.name, .version = package.range});
        else if (word == words.items)
            return;
    }
}

/* The copy goes with the context's arena. */
static bool prepare(struct arena *arena, const struct run *run, const struct check_context *context,
                    const struct strings *sources, struct resolver_call *call, struct error *error)
{
    const struct install_command *install = &run->verdict.package_refs.install;
    *call = (struct resolver_call){arena, run, install, run->verdict.commands.items + install->first_command,
                                   .script = install->resolver->script};
    if (!project_copy_make(context, install, starting_folder(call), &call->copy, error))
        return false;
    make_plan(call, sources);
    return true;
}

struct resolution resolver_run(struct arena *arena, const struct run *run, const struct strings *sources)
{
    ARENA_SCOPED(scratch);
    const struct check_context context = gate_context(&scratch, &run->session->gate);
    struct resolver_call call;
    struct resolution resolution = {.output = ""};
    struct error error;
    if (!prepare(arena, run, &context, sources, &call, &error)) {
        resolution.failure = arena_string(arena, error.text);
        return resolution;
    }
    const struct resolver *resolver = call.install->resolver;
    const bool ended_well = execute_all(&call, &resolution);
    const char *source = locks_file_text(&context, path_join(arena, call.copy.path, "source"));
    if (source) {
        read_source(arena, source, &resolution);
    } else if (ended_well && read_choice(&call, &resolution)) {
        resolution.status = RESOLUTION_DONE;
        if (resolver->writes && call.install->manager)
            resolution.written = written_requirements(&call);
    } else {
        for (const char *const *words = resolver->unsupported; words && *words; words++)
            if (strstr(resolution.output, *words))
                resolution.status = RESOLUTION_UNSUPPORTED;
    }
    return resolution;
}

struct resolution resolver_imports(struct arena *arena, const struct run *run)
{
    ARENA_SCOPED(scratch);
    const struct check_context context = gate_context(&scratch, &run->session->gate);
    struct resolver_call call;
    struct resolution resolution = {.output = ""};
    struct error unused;
    if (!prepare(arena, run, &context, &(struct strings){0}, &call, &unused))
        return resolution;
    call.script = call.install->resolver->imports;
    call.plan.grants = 0;
    resolution.status = execute_own(&call, &resolution) ? RESOLUTION_DONE : RESOLUTION_FAILED;
    return resolution;
}
