#include "gate/packages.h"

#include "base/quote.h"
#include "data/resolvers.h"
#include "validators/packages/baseline.h"
#include "validators/packages/locks.h"
#include "validators/packages/spec.h"

#include <string.h>

#define CONSTRAINTS_FILE "/safesh/constraints.txt"

/* One element of the argv, and the words that take its place. */
struct argv_edit {
    const char *old;
    struct strings words;
};

struct argv_edits {
    VEC_FIELDS(struct argv_edit);
};

static void add_edit(struct arena *arena, struct argv_edits *edits, const struct arg *arg, const char *word,
                     const char *second)
{
    struct argv_edit edit = {.old = arg->text};
    strings_add(arena, &edit.words, word);
    if (second)
        strings_add(arena, &edit.words, second);
    VEC_PUSH(arena, edits, edit);
}

static const struct argv_edit *edit_of(const struct argv_edits *edits, const char *word)
{
    VEC_EACH (edit, edits)
        if (edit->old == word)
            return edit;
    return NULL;
}

static void respell(struct arena *arena, const struct package_ref *ref, const char *name, const char *version,
                    struct argv_edits *edits)
{
    const struct argument *option = ref->version_option;
    const char *head = arena_printf(arena, "%s%s", ref->before, name);
    const char *tail = arena_printf(arena, "%s%s%s", ref->joint, version, ref->after);
    if (option) {
        const char *word = option->arg->text;
        add_edit(arena, edits, ref->arg, head, NULL);
        add_edit(arena, edits, option->arg,
                 arena_printf(arena, "%.*s%s", (int)(option->text - word), word, version), NULL);
    } else if (ref->version_apart) {
        add_edit(arena, edits, ref->arg, head, tail);
    } else {
        add_edit(arena, edits, ref->arg, arena_printf(arena, "%s%s", head, tail), NULL);
    }
}

static void pin(struct arena *arena, const struct resolver *resolver, struct package_ref ref,
                const char *version, struct argv_edits *edits)
{
    if (resolver && resolver->writes)
        ref.joint = resolver->writes;
    if (!resolver || resolver->pins || resolver->writes || resolver->locked)
        respell(arena, &ref, ref.name, version, edits);
}

static void edit_argv(struct arena *arena, const struct argv_edits *edits, struct strings *argv)
{
    struct strings edited = {0};
    VEC_EACH (word, argv) {
        const struct argv_edit *edit = edit_of(edits, *word);
        if (edit)
            strings_extend(arena, &edited, &edit->words);
        else
            strings_add(arena, &edited, *word);
    }
    *argv = edited;
}

static bool was_declared(const struct check_context *context, struct package package)
{
    for (; package.name; package.name = spec_parent(context->arena, &package))
        if (manifests_knew(context, &package))
            return true;
    return false;
}

static bool is_recognised(const struct check_context *context, const struct package_ref *ref,
                          const char **version)
{
    const struct facts *facts = context->facts;
    return package_is_listed(&context->config->packages.allow, &ref->package) ||
           (facts->package_approved &&
            facts->package_approved(facts->package_context, &ref->package, version)) ||
           (!ref->declared && was_declared(context, ref->package));
}

/* In the strict profile the review comes first, so that the user is asked only about what passed it. */
static void ask_for_review(struct check_context *context, const struct packages *packages)
{
    struct arena *arena = context->arena;
    if (context->finding.decision == DECISION_ASK && equals(context->finding.code, "rule.strict"))
        context->finding.decision = DECISION_ALLOW;
    check_ask(context, "package.unreviewed", "%s%s must be reviewed before it is downloaded",
              package_label(arena, packages->items),
              packages->count > 1 ? arena_printf(arena, " (and %zu more)", packages->count - 1) : "");
}

/* Whether the command itself names the package, and so rewrites the manifest's entry. */
static bool is_replaced(const struct package_refs *all, const struct package_ref *ref)
{
    if (ref->replaceable && all->install.manager)
        VEC_EACH (other, all)
            if (other->arg && equals(other->package.name, ref->package.name))
                return true;
    return false;
}

static void add_unless_replaced(struct arena *arena, struct verdict *verdict, const struct package_ref *ref)
{
    VEC_EACH (other, &verdict->packages)
        if (package_equals(other, &ref->package))
            return;
    if (!is_replaced(&verdict->package_refs, ref))
        VEC_PUSH(arena, &verdict->packages, ref->package);
}

/* An exact version needs no constraint. Two ranges for one name may be meant for different Pythons. */
static bool takes_constraint(const struct package_refs *all, const struct package_ref *ref)
{
    const char *range = ref->package.range;
    const struct resolver *resolver = all->install.resolver;
    if (!ref->declared || all->install.manager || (resolver && !resolver->pins) ||
        ref->package.ecosystem != ECOSYSTEM_PYPI ||
        (range && starts_with(range, "==") && !strchr(range, '*')))
        return false;
    VEC_EACH (other, all)
        if (equals(other->package.name, ref->package.name) && !package_equals(&other->package, &ref->package))
            return false;
    return true;
}

/* pip hands its variables on to the builds of source packages, which may need other versions. So it gets an
 * option where it can. Each variable is a list of files, to which the command may have given some of its own.
 */
static void supply_constraints(struct arena *arena, const char *constraints, struct verdict *verdict,
                               struct argv_edits *edits)
{
    const struct install_command *install = &verdict->package_refs.install;
    struct plan *plan = &verdict->plan;
    static const char *const variables[] = {"PIP_CONSTRAINT=", "UV_CONSTRAINT="};
    VEC_PUSH(arena, &plan->files, (struct plan_file){CONSTRAINTS_FILE, constraints});
    if (install->resolver && install->resolver->constrains)
        VEC_EACH (arg, verdict->commands.items[install->command].match.parsed.args)
            if (equals(arg->text, install->invocation.subcommands.items[0])) {
                add_edit(arena, edits, arg, arg->text,
                         arena_printf(arena, "%s=" CONSTRAINTS_FILE, install->resolver->constrains));
                return;
            }
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *start = variables[i];
        VEC_EACH (assignment, &plan->assignments)
            if (starts_with(*assignment, variables[i]))
                start = arena_printf(arena, "%s ", *assignment);
        strings_add(arena, &plan->assignments, arena_printf(arena, "%s" CONSTRAINTS_FILE, start));
    }
}

static void add_own_words(struct arena *arena, const struct parsed_args *parsed, struct strings *words)
{
    const char *inner = parsed->inner.count ? parsed->inner.items->args.items->text : NULL;
    VEC_EACH (arg, parsed->args) {
        if (arg->text == inner || equals(arg->text, "--"))
            return;
        strings_add(arena, words, arg->text);
    }
}

/* Behind any other runner than a launcher or a plain wrapper, the installer cannot be started by itself. */
static void assign_resolver(struct check_context *context, const struct verdict *verdict)
{
    struct arena *arena = context->arena;
    struct install_command *install = &context->package_refs.install;
    if (!install->invocation.program)
        return;
    strings_extend(arena, &install->assignments, &verdict->plan.assignments);
    VEC_EACH (command, &verdict->commands) {
        const struct invocation *invocation = &command->match.parsed.invocation;
        const size_t index = (size_t)(command - verdict->commands.items);
        if (!invocation->program)
            return;
        if (invocation->program == install->invocation.program) {
            install->command = index;
            strings_extend(arena, &install->words, &install->assignments);
            add_own_words(arena, &command->match.parsed, &install->words);
            locks_assign(arena, &context->package_refs);
            return;
        }
        VEC_EACH (argument, &invocation->arguments)
            if (argument->role == ROLE_ASSIGNMENT)
                strings_add(arena, &install->assignments, argument->text);
        if (!matches_extended(DATA_LAUNCHERS, invocation->program, 0)) {
            install->one_of_several |=
                command->match.grants || command->project_code || install->first_command != index;
            install->first_command = index + 1;
        }
    }
}

void packages_judge(struct check_context *context, const struct packages *discovered, struct verdict *verdict)
{
    struct arena *arena = context->arena;
    struct argv_edits pins = {0};
    struct text constraints = {.arena = arena};
    assign_resolver(context, verdict);
    VEC_EACH (package, discovered)
        VEC_PUSH(arena, &context->package_refs, (struct package_ref){*package, .declared = true});
    verdict->package_refs = context->package_refs;
    /* A runner such as bunx gets the registry from its check, not from its rule. */
    if (context->package_refs.install.names_packages)
        strings_add(arena, &verdict->plan.installers, context->package_refs.install.invocation.program);
    const struct resolver *resolver = context->package_refs.install.resolver;
    if (context->package_refs.count > PACKAGES_MAX)
        check_deny(context, "limit.packages", "it adds more than %d packages at once", PACKAGES_MAX);
    VEC_EACH (ref, &context->package_refs) {
        const char *version = NULL;
        if (context->finding.decision == DECISION_DENY)
            return;
        if (package_is_listed(&context->config->packages.deny, &ref->package))
            check_deny(context, "package.denied", "%s is on the user's deny list: use another package",
                       package_label(arena, &ref->package));
        else if (!is_recognised(context, ref, &version))
            add_unless_replaced(arena, verdict, ref);
        else if (version && ref->arg)
            pin(arena, resolver, *ref, version, &pins);
        if (version && takes_constraint(&context->package_refs, ref))
            text_printf(&constraints, "%s==%s\n", ref->package.name, version);
        if (context->config->profile == PROFILE_STRICT)
            check_ask(context, "rule.strict", "the strict profile leaves installing %s to the user",
                      package_label(arena, &ref->package));
    }
    if (verdict->packages.count)
        ask_for_review(context, &verdict->packages);
    if (constraints.length)
        supply_constraints(arena, text_string(&constraints), verdict, &pins);
    if (pins.count)
        edit_argv(arena, &pins, &verdict->plan.argv);
}

/* All else stays as it was typed. */
static struct steps edit_line(struct arena *arena, const struct request *request,
                              const struct verdict *verdict, const struct argv_edits *edits)
{
    struct text line = {.arena = arena};
    size_t copied = 0;
    VEC_EACH (origin, &verdict->origins) {
        const struct argv_edit *edit = edit_of(edits, origin->text);
        if (!edit)
            continue;
        text_add_bytes(&line, request->command + copied, origin->span.start - copied);
        VEC_EACH (word, &edit->words)
            text_printf(&line, "%s%s", word == edit->words.items ? "" : " ", quote_word(arena, *word));
        copied = origin->span.end;
    }
    struct steps steps = {0};
    if (!copied)
        return steps;
    text_add_bytes(&line, request->command + copied, request->command_length - copied);
    VEC_PUSH(arena, &steps, (struct step){*request, WHEN_ALWAYS});
    steps.items->request.command = text_string(&line);
    steps.items->request.command_length = line.length;
    return steps;
}

/* NULL where the command does not write the package's own name, as in `npm create vite`. */
static const char *name_to_write(struct arena *arena, const struct package_ref *ref,
                                 const struct package *use)
{
    if (equals(use->name, ref->package.name))
        return ref->name;
    const char *typed = package_name(arena, use->ecosystem, ref->name);
    return typed && equals(typed, ref->package.name) ? use->name : NULL;
}

/* Has the tool write the version into the manifest, and then sends the request again. */
static struct steps add_then_repeat(struct arena *arena, const struct request *request,
                                    const struct verdict *verdict, const struct package_ref *ref,
                                    const char *version)
{
    const struct package_manager *package_manager = verdict->package_refs.install.manager;
    const struct judged *tool = &verdict->commands.items[verdict->commands.count - 1];
    struct steps steps = {0};
    if (!ref->replaceable || !package_manager || !package_manager->add ||
        !equals(tool->cwd, verdict->plan.cwd))
        return steps;
    const char *spec = arena_printf(arena, "%s%s%s", ref->package.name, package_manager->joint, version);
    const char *line = arena_printf(arena, "%s %s", package_manager->add, quote_word(arena, spec));
    VEC_PUSH(
        arena, &steps,
        (struct step){{line, strlen(line), .cwd = request->cwd, .timeout = request->timeout}, WHEN_ALWAYS});
    if (!equals(quote_words(arena, &verdict->plan.argv), package_manager->add))
        VEC_PUSH(arena, &steps, (struct step){*request, WHEN_SUCCESS});
    return steps;
}

struct steps gate_steps_with_package(struct arena *arena, const struct request *request,
                                     const struct verdict *verdict, const struct package *refused,
                                     const struct package *use)
{
    struct argv_edits edits = {0};
    VEC_EACH (ref, &verdict->package_refs) {
        if (!package_equals(&ref->package, refused) || use->ecosystem != refused->ecosystem)
            continue;
        if (ref->declared && use->range && equals(use->name, refused->name) && !edits.count &&
            !is_replaced(&verdict->package_refs, ref))
            return add_then_repeat(arena, request, verdict, ref, use->range);
        const char *name = ref->arg ? name_to_write(arena, ref, use) : NULL;
        if (name && use->range)
            respell(arena, ref, name, use->range, &edits);
    }
    return edit_line(arena, request, verdict, &edits);
}
