/* cli/doctor.c: tries the real sandbox in a throwaway workspace, and names the remedy for what is wrong. */
#include "cli/doctor.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/json.h"
#include "base/path.h"
#include "base/quote.h"
#include "cli/cli.h"
#include "cli/init/init.h"
#include "data/popular-packages.h"
#include "exec/exec.h"
#include "exec/host/diagnosis.h"
#include "exec/limits/cgroup.h"
#include "exec/netns/client.h"
#include "exec/sandbox/bwrap.h"
#include "run/packages/vet_process.h"
#include "view/programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PROBE_OUTPUT = 4096 };

static const char *const health_names[] = {"fail", "note", "ok"};

struct doctor {
    struct arena *arena;
    const struct options *options;
    struct config config, trial_config;
    const char *workspace; /* The user's, or NULL. */
    struct view trial;
    struct recorder *recorder; /* For the trials, or NULL. */
    struct outcome outcome;    /* Of the last. */
    struct error error;
    bool failed;
};

static struct diagnosis healthy(const char *found)
{
    return (struct diagnosis){.health = HEALTH_OK, .found = found};
}

static struct diagnosis unhealthy(struct doctor *doctor, enum health health, const char *remedy)
{
    return (struct diagnosis){health, arena_string(doctor->arena, doctor->error.text), remedy};
}

static bool collect(void *text, const char *bytes, size_t length)
{
    text_add_bytes(text, bytes, length);
    return true;
}

const char *doctor_try(struct arena *arena, struct execution execution, struct outcome *outcome,
                       struct error *error)
{
    ARENA_SCOPED(printed);
    struct text output = {.arena = &printed};
    execution.out = execution.err = (struct sink){collect, &output};
    execution.input_fd = -1;
    if (!exec_run(arena, &execution, outcome, error))
        return NULL;
    const char *line = arena_copy(arena, text_string(&output), strcspn(text_string(&output), "\n"));
    if (outcome->status == 0)
        return line;
    error_set(error, false, "%s", *line ? line : "a trial command failed");
    return NULL;
}

/* Runs a script as project code. Gives the first line that it prints, or NULL if it fails. */
static const char *probe(struct doctor *doctor, const char *script)
{
    struct plan plan = {.cwd = doctor->trial.workspace, .grants = GRANT_WORKSPACE, .timeout = TRIAL_SECONDS};
    const char *const argv[] = {"/bin/sh", "-c", script};
    for (size_t i = 0; i < COUNT_OF(argv); i++)
        strings_add(doctor->arena, &plan.argv, argv[i]);
    const struct execution execution = {
        .config = &doctor->trial_config, .view = &doctor->trial, .plan = &plan, .recorder = doctor->recorder};
    return doctor_try(doctor->arena, execution, &doctor->outcome, &doctor->error);
}

static struct diagnosis check_configuration(struct doctor *doctor)
{
    if (!config_load(doctor->arena, &doctor->options->session.config, &doctor->config, &doctor->error))
        return unhealthy(doctor, HEALTH_BROKEN, NULL);
    return healthy(access(doctor->config.file, F_OK) == 0 ? doctor->config.file : "the defaults");
}

/* A command reads only the rules that it needs, so a broken or misnamed one may otherwise go unseen. */
static struct diagnosis check_rules(struct doctor *doctor)
{
    struct gate gate;
    size_t count;
    if (!gate_open(doctor->arena, &doctor->config, &doctor->trial, (struct facts){0}, &gate,
                   &doctor->error) ||
        !rulebook_check_own(gate.rulebook, &count, &doctor->error))
        return unhealthy(doctor, HEALTH_BROKEN, NULL);
    return healthy(arena_printf(doctor->arena, "the built-in ones, and %zu of your own", count));
}

static struct diagnosis check_workspace(struct doctor *doctor)
{
    struct session session;
    if (!session_open(doctor->arena, &doctor->options->session, &session, &doctor->error))
        return unhealthy(doctor, doctor->options->session.workspace ? HEALTH_BROKEN : HEALTH_NOTE, NULL);
    doctor->workspace = session.view.workspace;
    return healthy(session.view.workspace);
}

static struct diagnosis check_state(struct doctor *doctor)
{
    const char *folder = doctor->config.state_folder;
    while (access(folder, F_OK) != 0 && !equals(folder, "/"))
        folder = path_parent(doctor->arena, folder);
    if (access(path_join(doctor->arena, folder, "."), W_OK) == 0)
        return healthy(doctor->config.state_folder);
    error_set(&doctor->error, true, "cannot write in %s", folder);
    return unhealthy(doctor, HEALTH_BROKEN, "Set XDG_STATE_HOME to a folder of your own.");
}

static bool open_trial(struct doctor *doctor)
{
    const char *folder = folder_make_scratch(doctor->arena, "doctor", &doctor->error);
    if (!folder)
        return false;
    doctor->trial_config = doctor->config;
    doctor->trial_config.state_folder = path_join(doctor->arena, folder, "state");
    doctor->trial_config.limits.output = PROBE_OUTPUT;
    const char *workspace = path_join(doctor->arena, folder, "workspace");
    return folder_make(workspace, &doctor->error) &&
           view_build(doctor->arena, &doctor->trial_config, workspace, &doctor->trial, &doctor->error);
}

static struct diagnosis check_bwrap(struct doctor *doctor)
{
    if (!open_trial(doctor))
        return unhealthy(doctor, HEALTH_BROKEN, NULL);
    const char *program = view_find_program(doctor->arena, &doctor->trial, "bwrap");
    if (program)
        return healthy(program);
    return (struct diagnosis){
        HEALTH_BROKEN, "not in a read-only folder of PATH",
        "Install the package bubblewrap: `sudo apt install bubblewrap` on Debian and Ubuntu."};
}

static struct diagnosis check_sandbox(struct doctor *doctor)
{
    if (probe(doctor, ": >written && : >/tmp/written && : >~/written"))
        return healthy("starts, and can write in the workspace, its /tmp and its home folder");
    return unhealthy(doctor, HEALTH_BROKEN, diagnosis_remedy(doctor->arena, "", doctor->error.text));
}

/* The script uses only the shell's builtins, since PATH may have no other program. */
static struct diagnosis check_confinement(struct doctor *doctor)
{
    if (probe(
            doctor,
            "has() { while read -r key value; do [ \"$key$value\" = $1 ] && return; done"
            " </proc/self/status; echo \"/proc/self/status lacks $1\"; exit 1; };"
            "has CapEff:0000000000000000; has NoNewPrivs:1; has Seccomp:2;"
            "for folder in / /usr /etc; do [ ! -w $folder ] || { echo $folder is writable; exit 1; }; done"))
        return healthy("no capabilities, a seccomp filter, a read-only system");
    return unhealthy(doctor, HEALTH_BROKEN, "Do not rely on this bwrap: install your distribution's own.");
}

static struct diagnosis check_loopback(struct doctor *doctor)
{
    struct loopback loopback = loopback_join(doctor->arena, &(struct config){0}, &doctor->trial);
    loopback_leave(&loopback);
    if (!loopback.trouble)
        return healthy("shared by a workspace's commands");
    return (struct diagnosis){
        HEALTH_NOTE, loopback.trouble,
        "Until safesh may enter namespaces, each command has a loopback of its own and no other network."};
}

static struct diagnosis check_limits(struct doctor *doctor)
{
    if (access("/proc/self/io", R_OK) != 0)
        return (struct diagnosis){HEALTH_NOTE,
                                  "the watchdog, but this kernel does not count the bytes written",
                                  "For limits.written, use a kernel built with CONFIG_TASK_IO_ACCOUNTING."};
    const char *cgroup = cgroup_find(doctor->arena, "");
    if (!cgroup)
        return healthy("the watchdog, since no cgroup v2 with memory and pids is delegated to this user");
    return healthy(
        arena_printf(doctor->arena, "a cgroup v2 in %s for memory and processes, and the watchdog", cgroup));
}

static bool record_trial(struct doctor *doctor, struct entry_summary *summary)
{
    const struct journal journal = journal_of(doctor->arena, &doctor->trial_config, &doctor->trial);
    if (!recorder_open(doctor->arena, &journal, "1", &doctor->recorder, &doctor->error))
        return false;
    const bool ran = probe(doctor, ": >recorded");
    if (doctor->outcome.refusal)
        error_set(&doctor->error, false, "%s", doctor->outcome.refusal);
    const bool finished = recorder_finish(doctor->recorder, summary, &doctor->error);
    doctor->recorder = NULL;
    return ran && finished;
}

static struct diagnosis check_undo(struct doctor *doctor)
{
    struct entry_summary summary;
    if (!record_trial(doctor, &summary))
        return unhealthy(doctor, HEALTH_BROKEN, NULL);
    if (doctor->outcome.unrecorded)
        return (struct diagnosis){
            HEALTH_NOTE, "off: there is no seccomp listener, and undo.required lets commands run without",
            "Use Linux 5.6 or later, and start safesh outside any other that records."};
    if (summary.made == 0)
        return (struct diagnosis){HEALTH_BROKEN, "a trial's change was not recorded", NULL};
    return healthy("changes are recorded");
}

static struct diagnosis check_git(struct doctor *doctor)
{
    if (!probe(doctor, "GIT_CONFIG_GLOBAL=$GIT_CONFIG_SYSTEM git config --global safe.directory"))
        return (struct diagnosis){HEALTH_NOTE, "missing, or too old to take your settings into the sandbox",
                                  "Install git 2.32 or later."};
    const char *address = probe(doctor, "git config user.email");
    if (address)
        return healthy(arena_printf(doctor->arena, "commits as %s", address));
    return (struct diagnosis){HEALTH_NOTE, "commits work only in repositories with an identity of their own",
                              "Set user.name and user.email with `git config --global`."};
}

static struct diagnosis check_user(struct doctor *doctor)
{
    if (geteuid() != 0)
        return healthy(arena_printf(doctor->arena, "uid %u", (unsigned)geteuid()));
    return (struct diagnosis){HEALTH_NOTE,
                              "root: commands have no capabilities, but can read root's files in the system "
                              "folders, apart from the well-known secrets",
                              "Run safesh as an ordinary user."};
}

static struct diagnosis check_packages(struct doctor *doctor)
{
    const char *program = vet_process_program(doctor->arena, &doctor->error);
    return program ? healthy(program)
                   : unhealthy(doctor, HEALTH_NOTE,
                               "Install it there; until then each new package waits for you.");
}

static struct diagnosis check_reviewer(struct doctor *doctor)
{
    const struct reviewer_settings *reviewer = &doctor->config.packages.reviewer;
    if (reviewer->command.count)
        return healthy(arena_printf(doctor->arena, "the command %s", reviewer->command.items[0]));
    if (!reviewer->api)
        return healthy("none: only established packages pass without you (see packages.reviewer)");
    const char *key = reviewer->key_env ? getenv(reviewer->key_env) : "none is needed";
    if (key && *key)
        return healthy(arena_printf(doctor->arena, "the model %s", reviewer->model));
    return (struct diagnosis){
        HEALTH_NOTE,
        arena_printf(doctor->arena, "the model %s, but %s is not set", reviewer->model, reviewer->key_env),
        "Set it in the environment that starts safesh."};
}

static bool discard(void *context, const char *bytes, size_t length)
{
    (void)context, (void)bytes, (void)length;
    return true;
}

/* A rejection shows as well as an approval that the reviewer works. */
static struct diagnosis try_reviewer(struct doctor *doctor)
{
    struct arena *arena = doctor->arena;
    const struct reviewer_settings *reviewer = &doctor->config.packages.reviewer;
    struct vet_process process = {
        &doctor->config, {ECOSYSTEM_NPM, DATA_TRIAL_PACKAGE, NULL}, .progress = {discard, NULL}};
    if (!reviewer->command.count && !reviewer->api)
        return (struct diagnosis){HEALTH_BROKEN, "no reviewer is set",
                                  "Run `safesh init CLIENT`, or set packages.reviewer."};
    const struct review review = vet_process_run(arena, &process);
    if (is_among(review.finding.code, "package.approved package.rejected"))
        return healthy(review.finding.reason);
    return (struct diagnosis){
        HEALTH_BROKEN, review.finding.reason,
        "Until this works, new packages wait for you. Check the network and the reviewer's login."};
}

static const struct check {
    const char *name;
    struct diagnosis (*run)(struct doctor *);
    bool needed_by_rest;
} checks[] = {
    {"configuration", check_configuration, true},
    {"workspace", check_workspace, false},
    {"state", check_state, false},
    {"user", check_user, false},
    {"bwrap", check_bwrap, true},
    {"sandbox", check_sandbox, true},
    {"confinement", check_confinement, false},
    {"loopback", check_loopback, false},
    {"limits", check_limits, false},
    {"undo", check_undo, false},
    {"git", check_git, false},
    {"rules", check_rules, false},
    {"packages", check_packages, false},
    {"reviewer", check_reviewer, false},
};

static void print_json(struct arena *arena, const char *name, const struct diagnosis *report)
{
    cJSON *object = json_object(arena);
    json_add_string(object, "check", name);
    json_add_string(object, "status", health_names[report->health]);
    json_add_string(object, "found", report->found);
    json_add_string(object, "remedy", report->remedy);
    puts(json_print(arena, object));
}

static void print_text(struct arena *arena, const char *name, const struct diagnosis *report)
{
    printf("%-5s %-14s %s\n", health_names[report->health], name, quote_visible(arena, report->found));
    if (report->remedy)
        printf("%20s %s\n", "", report->remedy);
}

static struct diagnosis check_client(struct doctor *doctor, const struct client *client,
                                     enum setup_state state)
{
    struct arena *arena = doctor->arena;
    if (state == SETUP_FAULTY)
        return unhealthy(doctor, HEALTH_BROKEN, arena_printf(arena, "Run `safesh init %s`.", client->name));
    if (state == SETUP_UNTRUSTED)
        return (struct diagnosis){HEALTH_BROKEN, "it does not run safesh's hooks yet", client->trust_step};
    const char *off = inspect_hooks_off(arena, client, doctor->config.home, doctor->workspace);
    if (off)
        return (struct diagnosis){
            HEALTH_BROKEN, arena_printf(arena, "its hooks are off: %s", off),
            "Take that setting out. Until then, what its file tools change cannot be undone."};
    const struct strings agents = inspect_sub_agents(arena, client, doctor->config.home, doctor->workspace);
    if (agents.count)
        return (struct diagnosis){
            HEALTH_NOTE,
            arena_printf(arena, "sub-agents that have no shell: %s", strings_join(arena, &agents, ", ")),
            arena_printf(arena, "In `tools`, put %s in place of %s.", client->sub_agents.run,
                         client->sub_agents.shell)};
    return healthy(client->tools ? "its shell is off, and its file tools go through safesh's hook"
                                 : "its shell and its file tools are off");
}

static void tell(struct doctor *doctor, const char *name, struct diagnosis report)
{
    (doctor->options->json ? print_json : print_text)(doctor->arena, name, &report);
    doctor->failed |= report.health == HEALTH_BROKEN;
}

static void check_project(struct doctor *doctor)
{
    struct session session;
    if (!session_open(doctor->arena, &doctor->options->session, &session, &doctor->error))
        return;
    for (const struct project_check *check = project_checks; check->name; check++) {
        const struct diagnosis report = check->run(doctor->arena, &session);
        if (report.found)
            tell(doctor, check->name, report);
    }
}

int cli_doctor(struct arena *arena, const struct options *options)
{
    struct doctor doctor = {.arena = arena, .options = options};
    for (const struct check *check = checks; check < checks + COUNT_OF(checks); check++) {
        const struct diagnosis report = check->run(&doctor);
        tell(&doctor, check->name, report);
        if (report.health == HEALTH_BROKEN && check->needed_by_rest)
            return STATUS_BROKEN;
    }
    check_project(&doctor);
    if (options->reviewer)
        tell(&doctor, "review", try_reviewer(&doctor));
    for (const struct client *client = clients; client < clients + client_count; client++) {
        const enum setup_state state = init_inspect(arena, client, &doctor.config, &doctor.error);
        if (state != SETUP_ABSENT)
            tell(&doctor, client->name, check_client(&doctor, client, state));
    }
    return doctor.failed ? STATUS_BROKEN : 0;
}
