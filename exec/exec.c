#include "exec/exec.h"

#include "base/file.h"
#include "base/memfile.h"
#include "base/wait_status.h"
#include "exec/git/broker.h"
#include "exec/netns/client.h"
#include "exec/proxy/proxy.h"
#include "exec/registries/policy.h"
#include "exec/remotes/remote.h"
#include "exec/sandbox/environment.h"
#include "exec/sandbox/gitconfig.h"
#include "exec/sandbox/mounts.h"
#include "exec/sandbox/protocol.h"
#include "exec/sandbox/start.h"
#include "exec/supervisor.h"
#include "store/jobs.h"
#include "view/programs.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

/* What a command has of the network. `policy` also holds what git needs in its sandbox. */
struct network {
    struct loopback loopback;
    struct net_policy policy;
    struct proxy proxy;
    VEC(struct proxy) direct; /* One for each port of the host's loopback that a direct client may reach. */
};

static int duplicate(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

static bool hand_pipe(struct bwrap *bwrap, int *reader)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *reader = ends[0];
    return bwrap_hand(bwrap, ends[1]);
}

static bool hand_socket(struct bwrap *bwrap, int *own)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    *own = ends[0];
    return bwrap_hand(bwrap, ends[1]);
}

/* In the order that exec/sandbox/protocol.h gives them. */
static bool hand_descriptors(struct bwrap *bwrap, const struct execution *execution,
                             const struct net_policy *policy, int bwrap_stderr, struct sandbox *sandbox)
{
    const struct strings environment = environment_build(bwrap->arena, execution, &policy->variables);
    const struct text spec =
        launch_spec_encode(bwrap->arena, execution->plan, &execution->config->limits, &environment);
    const bool one_sink =
        execution->out.write == execution->err.write && execution->out.context == execution->err.context;
    return bwrap_hand(bwrap, stdin_pipe_open(&sandbox->stdin_pipe, execution->input_fd)) &&
           hand_pipe(bwrap, &sandbox->out) && bwrap_hand(bwrap, duplicate(bwrap_stderr)) &&
           (one_sink ? bwrap_hand(bwrap, duplicate(bwrap->descriptors.items[STDOUT_FILENO]))
                     : hand_pipe(bwrap, &sandbox->err)) &&
           hand_socket(bwrap, &sandbox->control) &&
           bwrap_hand(bwrap, memfile_open(spec.bytes, spec.length)) &&
           bwrap_hand(bwrap, open("/proc/self/exe", O_PATH | O_CLOEXEC));
}

static void add_files(struct bwrap *bwrap, const struct net_policy *policy)
{
    VEC_EACH (step, &policy->binds)
        VEC_PUSH(bwrap->arena, &bwrap->rootfs.steps, *step);
    VEC_EACH (file, &policy->files) {
        struct text contents = {.arena = bwrap->arena};
        text_add(&contents, file->contents);
        bwrap_add_file(bwrap, file->path, &contents);
    }
}

static bool start(const struct execution *execution, const struct network *network, int bwrap_stderr,
                  struct sandbox *sandbox, struct error *error)
{
    ARENA_SCOPED(arena);
    const char *program = view_find_program(&arena, execution->view, "bwrap");
    if (!program)
        return fail(error,
                    "bwrap is not in a read-only folder of PATH, so nothing can run; see `safesh doctor`");
    struct bwrap bwrap = {.arena = &arena};
    if (!hand_descriptors(&bwrap, execution, &network->policy, bwrap_stderr, sandbox))
        return fail_errno(error, "cannot prepare the sandbox");
    /* sandbox_start adds the namespaces that the command does not share. */
    BWRAP_ADD(&bwrap, "--unshare-user", "--unshare-uts", "--unshare-cgroup-try", "--cap-drop", "ALL",
              "--new-session", "--die-with-parent", "--chdir", "/");
    if (!gitconfig_add(&bwrap, execution->view, execution->plan->git.program, error) ||
        !mounts_add(&bwrap, execution->view, execution->plan, error))
        return false;
    add_files(&bwrap, &network->policy);
    /* By descriptor, safesh needs no mount, and is found even after a build has replaced its file. */
    strings_add(&arena, &bwrap.command, arena_printf(&arena, "/proc/self/fd/%d", LAUNCHER_FD_PROGRAM));
    strings_add(&arena, &bwrap.command, LAUNCHER_ARGUMENT);
    /* No other command may read the arguments of one that has credentials, or share memory with it. */
    const struct shared_namespaces shared = {network->loopback.namespaces,
                                             .own_processes = execution->plan->grants & GRANT_REMOTE};
    return sandbox_start(&bwrap, program, &shared, &sandbox->bwrap, error);
}

static bool fail_to_start(struct arena *arena, int bwrap_stderr, int status, struct error *error)
{
    const char *said = bwrap_first_error(arena, bwrap_stderr);
    return fail(error, "the sandbox did not start (%s); see `safesh doctor`",
                said ? said : arena_printf(arena, "status %d", status));
}

/* The daemon holds such a port, and leads it to the same server. A warning may mean that it could not. */
static bool is_forwarded(const struct config *config, const struct loopback *loopback, const char *port)
{
    return !loopback->warning && strings_contain(&config->network.host_ports, port);
}

/* Whatever else listens on one of these ports would be sent the server's credentials. */
static bool start_direct_proxies(struct arena *arena, const struct config *config, struct network *network,
                                 struct proxy_settings settings, struct error *error)
{
    struct strings served = {0};
    VEC_EACH (host, &network->policy.hosts) {
        if (!network->policy.has_direct_client || !host->configured || !host->port ||
            !net_policy_is_loopback(host->name))
            continue;
        const char *name = arena_printf(arena, "%u", host->port);
        if (strings_contain(&served, name) || is_forwarded(config, &network->loopback, name))
            continue;
        FD_SCOPED listener = loopback_occupy(&network->loopback, (uint16_t)host->port, error);
        if (listener < 0 && errno == EADDRINUSE)
            return fail(error,
                        "another command in this workspace listens on port %s, and git-lfs would send it the "
                        "credentials for %s:%s: stop that job or wait for it, then try again",
                        name, host->name, name);
        if (listener < 0 && errno == EACCES)
            continue; /* A privileged port, which no command can take either. */
        struct proxy proxy = {0};
        settings.only_host = host;
        if (listener < 0 || !proxy_start(&proxy, listener, &settings, error))
            return false;
        VEC_PUSH(arena, &network->direct, proxy);
        strings_add(arena, &served, name);
    }
    return true;
}

/* Without the shared loopback a proxy has nowhere to listen. The command runs anyway: it may need none. */
static bool open_network(struct arena *arena, const struct execution *execution, struct network *network,
                         struct error *error)
{
    network->loopback = loopback_join(arena, execution->config, execution->view);
    if (!jobs_check_pids(execution->view->state, loopback_shares_pids(&network->loopback), error))
        return false;
    if (network->loopback.namespaces < 0 || !net_policy_wanted(execution))
        return true;
    uint16_t port = 0;
    FD_SCOPED listener = loopback_listen(&network->loopback, &port, error);
    const struct proxy_settings settings = {&network->policy, getaddrinfo, PROXY_PATIENCE_MS,
                                            PROXY_MAX_CONNECTIONS, NULL};
    const struct net_policy_proxy proxy = {"127.0.0.1", port};
    return listener >= 0 && net_policy_build(arena, execution, proxy, &network->policy, error) &&
           remote_add(arena, execution, proxy, &network->policy, error) &&
           proxy_start(&network->proxy, listener, &settings, error) &&
           start_direct_proxies(arena, execution->config, network, settings, error);
}

static void close_network(struct arena *arena, const struct execution *execution, struct network *network,
                          struct outcome *outcome)
{
    VEC_EACH (proxy, &network->direct)
        proxy_stop(arena, proxy);
    const struct proxy_report report = proxy_stop(arena, &network->proxy);
    const char *trouble = network->loopback.trouble, *failure = report.failure;
    if (trouble && net_policy_wanted(execution))
        failure = arena_printf(arena, "this command could reach none of its hosts: %s", trouble);
    outcome->hosts = report.reached;
    outcome->hosts_refused = report.refused;
    outcome->network_refusal = report.refusal || outcome->status == 0 ? report.refusal : failure;
    if (!outcome->network_refusal)
        outcome->network_refusal = network->loopback.warning;
    if (outcome->status == STATUS_KILLED && loopback_is_lost(&network->loopback))
        outcome->refusal =
            "it was killed along with safesh-loopback, which this workspace's commands share and "
            "which ends with the terminal or session that started it; send it again";
    loopback_leave(&network->loopback);
}

static bool run(struct arena *arena, const struct execution *execution, const struct network *network,
                struct sandbox *sandbox, struct outcome *outcome, struct error *error)
{
    FD_SCOPED bwrap_stderr = memfile_open("", 0);
    if (bwrap_stderr < 0 || sandbox->signals < 0)
        return fail_errno(error, "cannot prepare the sandbox");
    if (!start(execution, network, bwrap_stderr, sandbox, error))
        return false;
    proxy_admit(&network->proxy, sandbox->bwrap);
    VEC_EACH (proxy, &network->direct)
        proxy_admit(proxy, sandbox->bwrap);
    error->text[0] = '\0';
    return supervise(arena, execution, sandbox, outcome, error) ||
           (!*error->text && fail_to_start(arena, bwrap_stderr, outcome->status, error));
}

/* Gives a signalfd, or -1. A signal that the caller ignores, as under nohup, stays ignored. */
static int divert_signals(sigset_t *mask_before)
{
    static const int diverted[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(diverted); i++) {
        struct sigaction action;
        if (sigaction(diverted[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, diverted[i]);
    }
    sigprocmask(SIG_BLOCK, &signals, mask_before);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

bool exec_run(struct arena *arena, const struct execution *execution, struct outcome *outcome,
              struct error *error)
{
    *outcome = (struct outcome){0};
    /* Were it inherited as ignored, the kernel would discard the command's status. */
    signal(SIGCHLD, SIG_DFL);
    sigset_t mask_before;
    struct network network = {.loopback = LOOPBACK_NONE};
    struct sandbox sandbox = {.loopback = &network.loopback,
                              .control = -1,
                              .out = -1,
                              .err = -1,
                              .signals = divert_signals(&mask_before),
                              .stdin_pipe = STDIN_PIPE_NONE};
    struct execution watched = *execution;
    const bool ran = open_network(arena, execution, &network, error) &&
                     broker_open(arena, &watched, exec_run, &network.policy, &sandbox.broker, error) &&
                     run(arena, &watched, &network, &sandbox, outcome, error);
    broker_close(sandbox.broker, arena, outcome);
    close_network(arena, execution, &network, outcome);
    fd_close(&sandbox.control);
    fd_close(&sandbox.out);
    fd_close(&sandbox.err);
    fd_close(&sandbox.signals);
    stdin_pipe_close(&sandbox.stdin_pipe);
    sigprocmask(SIG_SETMASK, &mask_before, NULL);
    return ran;
}
