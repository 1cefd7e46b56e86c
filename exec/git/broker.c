#include "base/ascii.h"
#include "base/clock.h"
#include "base/fdpass.h"
#include "base/file.h"
#include "base/memfile.h"
#include "base/path.h"
#include "data/git.h"
#include "exec/git/internal.h"
#include "exec/remotes/remote.h"
#include "git/provenance.h"
#include "git/state.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* For a caller that connects and then says nothing. */
enum { RECEIVE_SECONDS = 10 };

/* Each finds the hook as git would, had core.hooksPath or the setting not been forced. $0 is its name. */
static const char run_file_hook[] =
    "hook=$(git rev-parse --path-format=absolute --git-path hooks)/$0 || exit\n"
    "[ ! -x \"$hook\" ] || exec \"$hook\" \"$@\"";
static const char run_setting_hook[] = "line=$(git config \"hook.$0.command\") || exit\n"
                                       "exec sh -c \"$line${1+ \\\"\\$@\\\"}\" \"$line\" \"$@\"";

int broker_refuse(const struct broker_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!call->broker->refusal)
        call->broker->refusal = arena_vprintf(&call->broker->arena, format, arguments);
    va_end(arguments);
    return EXIT_FAILURE;
}

static bool write_to_fd(void *fd, const char *bytes, size_t length)
{
    return fd_write_all(*(const int *)fd, bytes, length);
}

/* The second sandbox has the first one's view, journal and deadline. */
static int run_beside(const struct broker_call *call, struct plan *plan)
{
    const struct broker *broker = call->broker;
    const uint64_t now = clock_monotonic_ms();
    plan->timeout = (MAX(broker->deadline_ms, now) - now) / MS_PER_SECOND + 1;
    plan->cwd = plan->git.cwd = call->cwd;
    plan->git.program = PLAN_GIT;
    plan->hidden = broker->execution->plan->hidden;
    FD_SCOPED input = memfile_open(text_string(&call->input), call->input.length);
    int out = call->out, err = call->err;
    struct execution execution = *broker->execution;
    execution.plan = plan;
    execution.input_fd = input;
    execution.out = (struct sink){write_to_fd, &out};
    execution.err = (struct sink){write_to_fd, &err};
    struct outcome outcome;
    struct error error = {"out of memory"};
    if (input < 0 || !broker->run(call->arena, &execution, &outcome, &error))
        return broker_refuse(call, "%s", error.text);
    /* The first sandbox runs out of time too, and says so itself. */
    const bool timed_out = outcome.limit_code && equals(outcome.limit_code, "limit.timeout");
    const char *refusals[] = {timed_out ? NULL : outcome.limit_reason, outcome.refusal,
                              outcome.status ? outcome.network_refusal : NULL};
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (refusals[i])
            broker_refuse(call, "%s", refusals[i]);
    return outcome.status;
}

/* What follows a hook's name and its variables. */
static struct strings hook_arguments(const struct broker_call *call)
{
    struct strings arguments = {0};
    const size_t variables = MIN(strtoul(call->words[1], NULL, 10), call->count - 2);
    for (size_t i = 2 + variables; i < call->count; i++)
        strings_add(call->arena, &arguments, call->words[i]);
    return arguments;
}

static int run_hook(const struct broker_call *call, const char *script)
{
    const struct plan *outer = call->broker->execution->plan;
    const struct strings arguments = hook_arguments(call);
    if (outer->git.skips_pre_push && equals(call->words[0], "pre-push"))
        return EXIT_SUCCESS;
    struct plan plan = {.grants = outer->grants & ~(unsigned)GRANT_REMOTE,
                        .git = {.subcommand = "", .folder = outer->git.folder}};
    strings_extend(call->arena, &plan.assignments, &outer->assignments);
    strings_add(call->arena, &plan.assignments, "GIT_LFS_SKIP_PUSH=1");
    for (const char *const *variable = call->words + 2;
         variable < call->words + call->count - arguments.count; variable++)
        if (git_setting_among(arena_copy(call->arena, *variable, strcspn(*variable, "=")), NULL,
                              DATA_HOOK_VARIABLES))
            strings_add(call->arena, &plan.assignments, *variable);
    plan.argv = strings_split(call->arena, "/bin/sh -c", " ");
    strings_add(call->arena, &plan.argv, script);
    strings_add(call->arena, &plan.argv, call->words[0]);
    strings_extend(call->arena, &plan.argv, &arguments);
    return run_beside(call, &plan);
}

static int on_hook(const struct broker_call *call)
{
    return run_hook(call, run_file_hook);
}

static int on_setting_hook(const struct broker_call *call)
{
    return run_hook(call, run_setting_hook);
}

/* Fills in the placeholders as git would have. */
static int on_driver(const struct broker_call *call)
{
    const struct strings arguments = hook_arguments(call);
    const char *letters =
        starts_with(call->words[0], "merge.") ? DATA_MERGE_PLACEHOLDERS : DATA_FILTER_PLACEHOLDERS;
    struct git_state state = {.arena = call->arena};
    const char *line = NULL;
    if (arguments.count == 1 + strlen(letters) &&
        git_state_read_settings(&state, git_query, call->view,
                                view_host_path(call->arena, call->view, arguments.items[0])))
        VEC_EACH (setting, &state.settings)
            line = equals(setting->name, call->words[0]) ? setting->value : line;
    if (!line)
        return EXIT_FAILURE;
    struct text script = {.arena = call->arena};
    text_add(&script, "set --; ");
    for (; *line; line++) {
        const char *letter = *line == '%' && line[1] ? strchr(letters, line[1]) : NULL;
        if (letter)
            text_add(&script, remote_quote(call->arena, arguments.items[1 + letter - letters]));
        else
            text_add_char(&script, *line);
        line += letter || starts_with(line, "%%");
    }
    return run_hook(call, text_string(&script));
}

/* Runs git with credentials, in the repository that the call names. It only adds objects. */
static int download(const struct broker_call *call, struct plan *plan, const char *arguments)
{
    char real[PATH_MAX];
    if (!file_real_path(call->words[0], real) || !provenance_trusts_settings(call->view, real))
        return broker_refuse(call, "git lacks an object, but gets no credentials in a repository whose "
                                   "settings project code has written");
    plan->grants =
        GRANT_REMOTE | (view_region(call->view, real)->place == PLACE_GIT ? GRANT_GIT : GRANT_WORKSPACE);
    plan->sealed = true;
    plan->git.folder = real;
    strings_add(call->arena, &plan->argv, "git");
    strings_add(call->arena, &plan->argv, arena_printf(call->arena, "--git-dir=%s", real));
    const struct strings words = strings_split(call->arena, arguments, " ");
    strings_extend(call->arena, &plan->argv, &words);
    strings_extend(call->arena, &plan->argv, &plan->git.operands);
    return run_beside(call, plan);
}

/* The command line is git's own for such a fetch. Only the repository's promisor remotes can be named. */
static int on_fetch(const struct broker_call *call)
{
    struct git_variables settings = {0};
    const char *promisor = arena_printf(call->arena, "remote.%s.promisor", call->words[1]);
    bool is_promisor = false;
    if (git_config_file_read(call->arena,
                             path_join(call->arena, git_common_dir(call->arena, call->words[0]), "config"),
                             &settings))
        VEC_EACH (setting, &settings)
            is_promisor |= equals(setting->name, promisor);
    if (!is_promisor || !has_only(text_string(&call->input), "0123456789abcdef\n"))
        return EXIT_FAILURE;
    struct plan plan = {.git.subcommand = "objects"};
    strings_add(call->arena, &plan.git.operands, call->words[1]);
    return download(call, &plan,
                    "-c fetch.negotiationAlgorithm=noop fetch --quiet --no-tags --no-write-fetch-head "
                    "--no-auto-gc --recurse-submodules=no --filter=blob:none --stdin --");
}

static int on_lfs(const struct broker_call *call)
{
    struct plan plan = {.git.subcommand = "lfs/smudge"};
    VEC_PUSH(call->arena, &plan.redirections,
             (struct plan_redirection){REDIRECT_WRITE, STDOUT_FILENO, 0, "/dev/null"});
    return download(call, &plan, "lfs smudge");
}

/* A command with credentials fetches for itself, and one without runs its own hooks. */
static const struct {
    const char *verb;
    size_t words;
    enum { ANY_COMMAND, WITH_CREDENTIALS, WITHOUT_CREDENTIALS } callers;
    int (*answer)(const struct broker_call *call);
} verbs[] = {
    {"hook", 2, WITH_CREDENTIALS, on_hook},      {"setting-hook", 2, WITH_CREDENTIALS, on_setting_hook},
    {"push", 3, WITH_CREDENTIALS, push_guard},   {"sign", 3, ANY_COMMAND, sign_object},
    {"verify", 2, ANY_COMMAND, sign_verify},     {"default-key", 0, ANY_COMMAND, sign_default_key},
    {"fetch", 2, WITHOUT_CREDENTIALS, on_fetch}, {"lfs", 1, WITHOUT_CREDENTIALS, on_lfs},
    {"driver", 2, WITH_CREDENTIALS, on_driver},
};

static int dispatch(struct broker_call *call, const char *message, size_t length)
{
    struct strings words = {0};
    for (const char *word = message; word < message + length; word += strlen(word) + 1)
        strings_add(call->arena, &words, word);
    const bool has_credentials = call->broker->execution->plan->grants & GRANT_REMOTE;
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (words.count < 2 + verbs[i].words || !equals(words.items[0], verbs[i].verb) ||
            verbs[i].callers == (has_credentials ? WITHOUT_CREDENTIALS : WITH_CREDENTIALS))
            continue;
        call->cwd = words.items[1];
        call->words = words.items + 2;
        call->count = words.count - 2;
        return *call->cwd == '/' ? verbs[i].answer(call) : EXIT_FAILURE;
    }
    return EXIT_FAILURE;
}

/* Only a memfd has seals, and so only that is sure not to block. */
static bool read_input(int fd, struct text *input)
{
    return fcntl(fd, F_GET_SEALS) >= 0 && fd_read_all(fd, CALL_MAX_INPUT, input);
}

void broker_serve(struct broker *broker)
{
    ARENA_SCOPED(arena);
    FD_SCOPED caller = accept4(broker->socket, NULL, NULL, SOCK_CLOEXEC);
    FD_SCOPED input = -1;
    FD_SCOPED out = -1;
    FD_SCOPED err = -1;
    char *message = arena_alloc(&arena, CALL_MAX_BYTES + 1, 1), byte;
    const struct timeval patience = {RECEIVE_SECONDS, 0};
    if (setsockopt(caller, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0)
        return;
    const ssize_t length = fdpass_receive(caller, message, CALL_MAX_BYTES, &input);
    struct broker_call call = {&arena, broker, broker->execution->view, .input.arena = &arena};
    if (length <= 0 || length == CALL_MAX_BYTES || fdpass_receive(caller, &byte, 1, &out) != 1 ||
        fdpass_receive(caller, &byte, 1, &err) != 1 || !read_input(input, &call.input))
        return;
    call.out = out;
    call.err = err;
    const unsigned char status = (unsigned char)dispatch(&call, message, (size_t)length);
    (void)send(caller, &status, 1, MSG_NOSIGNAL);
}

/* A socket's address is shorter than a path can be, so it is bound through the folder's descriptor. */
static bool listen_in_state(struct broker *broker)
{
    uint64_t number;
    if (getrandom(&number, sizeof number, 0) != sizeof number)
        return false;
    const char *state = broker->execution->view->state;
    FD_SCOPED folder = open(state, O_PATH | O_DIRECTORY | O_CLOEXEC);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/git-%016" PRIx64 ".socket",
                   folder, number);
    broker->socket = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (folder < 0 || bind(broker->socket, (const struct sockaddr *)&address, sizeof address) != 0)
        return false;
    broker->socket_path = path_join(&broker->arena, state, path_name(address.sun_path));
    return listen(broker->socket, SOMAXCONN) == 0;
}

void broker_note_start(struct broker *broker)
{
    if (broker && broker->socket_path)
        unlink(broker->socket_path);
    if (broker)
        broker->socket_path = NULL;
}

static void release(void *object)
{
    struct broker *broker = object;
    fd_close(&broker->socket);
    broker_note_start(broker);
    arena_release(&broker->arena);
}

static bool keep_end(void *context, const char *bytes, size_t length)
{
    struct broker *broker = context;
    const size_t room = sizeof broker->output_end - 1, taken = MIN(length, room);
    const size_t before = strlen(broker->output_end), kept = MIN(before, room - taken);
    memmove(broker->output_end, broker->output_end + before - kept, kept);
    memcpy(broker->output_end + kept, bytes + length - taken, taken);
    broker->output_end[kept + taken] = '\0';
    return broker->out.write(broker->out.context, bytes, length);
}

/* gh prints the address of a new pull request. */
static void watch_output(struct broker *broker, struct execution *execution)
{
    if (execution->plan->git.program != PLAN_GH || !equals(execution->plan->git.subcommand, "pr/create"))
        return;
    broker->out = execution->out;
    execution->out = (struct sink){keep_end, broker};
    if (execution->err.write == broker->out.write && execution->err.context == broker->out.context)
        execution->err = execution->out;
}

bool broker_open(struct arena *arena, struct execution *execution, broker_runner *run,
                 struct net_policy *policy, struct broker **broker, struct error *error)
{
    *broker = NULL;
    if (execution->plan->git.program == PLAN_NOT_GIT) {
        setup_skip_installers(arena, execution, policy);
        return true;
    }
    *broker = ARENA_NEW(arena, struct broker);
    **broker = (struct broker){.execution = execution,
                               .run = run,
                               .deadline_ms = clock_monotonic_ms() + execution->plan->timeout * MS_PER_SECOND,
                               .socket = -1};
    arena_defer(arena, release, *broker);
    watch_output(*broker, execution);
    /* On a full disk, a local command must still run. Each call then fails, and git with it. */
    if (!listen_in_state(*broker)) {
        if (execution->plan->grants & GRANT_REMOTE)
            return fail_errno(error, "cannot make a socket for git in %s", execution->view->state);
        fd_close(&(*broker)->socket);
    }
    return setup_add(arena, *broker, policy, error);
}

int broker_fd(const struct broker *broker)
{
    return broker ? broker->socket : -1;
}

void broker_close(struct broker *broker, struct arena *arena, struct outcome *outcome)
{
    if (!broker)
        return;
    /* When git fails, its helpers are still on their way out, and are no server to keep. */
    outcome->left_running = 0;
    push_record(broker, arena, outcome);
    if (broker->refusal)
        outcome->refusal = arena_string(arena, broker->refusal);
    release(broker);
}
