#include "run/approval.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "gate/program.h"
#include "run/audit.h"
#include "run/output/json.h"
#include "run/output/mask.h"
#include "run/output/messages.h"
#include "run/output/plan_text.h"
#include "run/packages/approved.h"
#include "store/audit.h"

/* A bare `npm install` is another question once the manifest names other packages. */
static const char *packages_text(struct arena *arena, const struct packages *packages)
{
    struct strings subjects = {0};
    VEC_EACH (package, packages)
        strings_add(arena, &subjects, quote_word(arena, package_with_range(arena, package)));
    return subjects.count ? strings_join(arena, &subjects, " ") : NULL;
}

static struct approval subject_of(struct arena *arena, const struct request *request,
                                  const struct verdict *verdict)
{
    const struct plan *plan = &verdict->plan;
    const char *cwd = quote_word(arena, plan->cwd);
    const struct access access = verdict->builtin.access;
    if (access.kind)
        return (struct approval){.command = access_command(arena, access),
                                 .cwd = cwd,
                                 .grant = access_kind_name(access.kind),
                                 .target = access.target};
    return (struct approval){
        .command = plan_text(arena, plan),
        .cwd = cwd,
        .input = request->input_length ? bytes_text(arena, request->input, request->input_length) : NULL,
        .packages = packages_text(arena, &verdict->packages),
        /* So that no earlier yes, given while it could be undone, covers it. */
        .meaning = plan->cannot_keep ? "a delete that cannot be undone" : plan->meaning,
    };
}

static struct strings unknown_programs(struct arena *arena, const struct verdict *verdict)
{
    struct strings names = {0};
    VEC_EACH (command, &verdict->commands)
        if (program_is_unknown(command->match.rule) && command->match.finding.decision == DECISION_ASK)
            strings_add(arena, &names,
                        program_full_name(arena, command->cwd, command->match.parsed.args->items->text));
    return names;
}

static void allow(struct run *run, const char *reason)
{
    run->verdict.finding = (struct finding){DECISION_ALLOW, "rule.approved", reason};
    run->approved = true;
}

/* The gate reports one cause only, so it judges again to find any that an approved program hid. */
static bool apply_program_approvals(struct arena *arena, struct run *run, struct error *error)
{
    const char *state = run->session->view.state;
    struct verdict *verdict = &run->verdict;
    struct approved approved = {.reviews = run->reviews};
    const struct strings names = unknown_programs(arena, verdict);
    VEC_EACH (name, &names) {
        const struct approval subject = {.program = quote_word(arena, *name)};
        struct approval found;
        if (!approvals_find(arena, state, &subject, &found, error) ||
            ((!found.status || found.scope) &&
             !approvals_find(arena, path_parent(arena, state), &subject, &found, error)))
            return false;
        if (found.status == APPROVAL_ALWAYS)
            strings_add(arena, &approved.programs, *name);
    }
    if (!approved.programs.count)
        return true;
    if (!approved_judge(arena, run->session, &approved, run->request, verdict, error))
        return false;
    if (verdict->finding.decision == DECISION_ALLOW)
        allow(run, "the user approved this program");
    return true;
}

/* True if that changed it. */
static bool seal_subject(struct arena *arena, const struct session *session, struct approval *subject)
{
    struct secrets *secrets = secrets_open(arena, &session->config, &session->view);
    const char **const parts[] = {&subject->command, &subject->input, &subject->packages, &subject->meaning};
    bool changed = false;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *plain = *parts[i];
        *parts[i] = secrets_seal(secrets, arena, plain);
        changed |= plain && !equals(plain, *parts[i]);
    }
    return changed;
}

/* `entry` is what is stored about the request. If nothing is, it is a new entry with no status. */
static bool find_entry(struct arena *arena, const struct run *run, struct approval *entry,
                       struct error *error)
{
    const char *state = run->session->view.state;
    const struct approval plain = subject_of(arena, run->request, &run->verdict);
    struct approval sealed = plain;
    const bool differs = approvals_exist(state) && seal_subject(arena, run->session, &sealed);
    if (!approvals_find(arena, state, &sealed, entry, error))
        return false;
    /* An entry from before a value was known has it in the clear. */
    const bool has_mask = mask_find(plain.command) || (plain.input && mask_find(plain.input));
    if (!entry->status && differs && !has_mask && !approvals_find(arena, state, &plain, entry, error))
        return false;
    if (!entry->status)
        *entry = sealed;
    return true;
}

static bool apply_answers(struct arena *arena, struct run *run, struct approval *entry, struct error *error)
{
    if (!find_entry(arena, run, entry, error))
        return false;
    if (entry->status == APPROVAL_REJECTED)
        run->verdict.finding = (struct finding){
            DECISION_DENY, "rule.rejected",
            arena_printf(arena, "the user rejected this as request %s: do not try it another way",
                         entry->id)};
    else if (entry->status == APPROVAL_ONCE || entry->status == APPROVAL_ALWAYS)
        allow(run, arena_printf(arena, "the user approved request %s", entry->id));
    else
        return apply_program_approvals(arena, run, error);
    return true;
}

bool approval_apply(struct arena *arena, struct run *run, struct error *error)
{
    struct approval entry;
    return run->verdict.finding.decision != DECISION_ASK || apply_answers(arena, run, &entry, error);
}

bool approval_judge(struct arena *arena, const struct session *session, const struct request *request,
                    struct verdict *verdict, struct error *error)
{
    struct run run = {.session = session, .request = request};
    const bool judged = approved_judge(arena, session, &(struct approved){0}, request, &run.verdict, error) &&
                        approval_apply(arena, &run, error);
    *verdict = run.verdict;
    return judged;
}

static const char *program_in_question(struct arena *arena, const struct verdict *verdict)
{
    const struct strings names = unknown_programs(arena, verdict);
    return names.count && equals(verdict->finding.code, "rule.unknown") ? quote_word(arena, names.items[0])
                                                                        : NULL;
}

static void approve_packages(struct arena *arena, struct run *run)
{
    run->reviews.count = 0;
    VEC_EACH (package, &run->verdict.packages)
        VEC_PUSH(arena, &run->reviews,
                 (struct review){.package = *package, .finding = run->verdict.finding, .by_user = true});
}

bool approval_use(struct arena *arena, struct run *run, struct error *error)
{
    if (run->verdict.finding.decision != DECISION_ASK)
        return true;
    const char *state = run->session->view.state;
    struct approval entry;
    FD_SCOPED lock = approvals_lock(state, error);
    if (lock < 0 || !apply_answers(arena, run, &entry, error))
        return false;
    /* A yes to another question, such as that of a private registry, says nothing of the public package. */
    if (entry.status >= APPROVAL_ONCE && equals(entry.code, "package.uncertain"))
        approve_packages(arena, run);
    if (entry.status == APPROVAL_ONCE)
        return approvals_remove(state, &entry, error);
    return true;
}

static const char *request_as_sent(struct arena *arena, const struct run *run)
{
    struct request request = *run->request;
    request.cwd = run->verdict.plan.cwd;
    cJSON *object = json_object(arena);
    request_add_json(object, &request);
    mask_seal(arena, run->session, object);
    return json_print(arena, object);
}

/* A new cause gets a new id, so that an id always stands for the question that the user read. */
static bool hold(struct arena *arena, struct run *run, struct approval *entry, struct error *error)
{
    const struct finding *finding = &run->verdict.finding;
    const char *reason =
        quote_visible(arena, message_reason(arena, secrets_mask(run->secrets, arena, finding->reason)));
    if (!log_request(arena, run, error))
        return false;
    const bool just_answered = entry->status > APPROVAL_PENDING;
    if (just_answered || (entry->status == APPROVAL_PENDING && equals(entry->reason, reason))) {
        run->id = entry->id;
        run->held_before = true;
        return true;
    }
    entry->status = APPROVAL_PENDING;
    entry->id = run->id;
    entry->time = clock_stamp(arena, time(NULL));
    entry->code = finding->code;
    entry->reason = reason;
    entry->program = program_in_question(arena, &run->verdict);
    entry->request = entry->grant ? NULL : request_as_sent(arena, run);
    return approvals_save(run->session->view.state, entry, error);
}

bool approval_hold(struct arena *arena, struct run *run, struct error *error)
{
    struct approval entry;
    struct error cause;
    secrets_refresh(run->secrets);
    FD_SCOPED lock = approvals_lock(run->session->view.state, &cause);
    run->held = lock >= 0 && find_entry(arena, run, &entry, &cause) && hold(arena, run, &entry, &cause);
    return run->held || fail(error, "it needs the user's approval, but could not be held: %s", cause.text);
}

bool approval_find(struct arena *arena, const char *state, const char *id, struct approval *found,
                   struct error *error)
{
    struct approvals all = {0};
    if (!approvals_all(arena, audit_is_id(id) ? state : path_parent(arena, state), &all, error))
        return false;
    VEC_EACH (entry, &all) {
        if (equals(entry->id, id)) {
            *found = *entry;
            return true;
        }
    }
    return fail(error,
                "no request is held as `%.40s` in this workspace (a deny never is); see safesh pending", id);
}

bool approval_check_answer(const struct approval *asked, struct user_answer answer, struct error *error)
{
    if (!asked->command && answer.status == APPROVAL_ONCE)
        return fail(error, "%s stands for the program %s, which is approved with --always or not at all",
                    asked->id, asked->program);
    return !answer.everywhere || asked->program ||
           fail(error, "--everywhere is only for a program with no rule, and %s asks something else",
                asked->id);
}

/* Its id is no request's, so that `reject` can name it from any workspace. */
static bool answer_everywhere(struct arena *arena, const char *state, struct approval entry,
                              struct error *error)
{
    const char *root = path_parent(arena, state);
    entry.id = arena_printf(arena, "all:%s", entry.program);
    return entry.scope ? approvals_save(root, &entry, error) : approvals_remove(root, &entry, error);
}

bool approval_answer(struct arena *arena, const char *state, const char *id, struct user_answer answer,
                     struct approval *answered, struct error *error)
{
    struct approval asked;
    FD_SCOPED lock = approvals_lock(state, error);
    if (lock < 0 || !approval_find(arena, state, id, &asked, error) ||
        !approval_check_answer(&asked, answer, error))
        return false;
    *answered = asked;
    answered->status = asked.grant && answer.status == APPROVAL_ONCE ? APPROVAL_ALWAYS : answer.status;
    if (answer.everywhere || answer.status == APPROVAL_REJECTED)
        answered->scope = answer.everywhere ? APPROVAL_EVERYWHERE : NULL;
    const bool becomes_program = asked.command && asked.program && answer.status == APPROVAL_ALWAYS;
    if (becomes_program)
        answered->command = answered->cwd = answered->input = answered->packages = answered->meaning =
            answered->request = NULL;
    if ((asked.scope || answered->scope) && !answer_everywhere(arena, state, *answered, error))
        return false;
    return !audit_is_id(id) ||
           (log_answer(state, answered, error) && approvals_save(state, answered, error) &&
            (!becomes_program || approvals_remove(state, &asked, error)));
}
