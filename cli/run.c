/* cli/run.c: `safesh -c` and the built-in commands, on safesh's own standard streams. */
#include "run/run.h"
#include "base/quote.h"
#include "cli/options.h"
#include "run/output/json.h"
#include "run/output/messages.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct stream {
    int fd;
    int failure; /* An errno, or 0. */
};

/* Callers such as Node hand over pipes that do not block, so a full one is waited for. */
static bool stream_write(void *context, const char *bytes, size_t length)
{
    struct stream *stream = context;
    for (size_t done = 0; done < length && !stream->failure;) {
        const ssize_t wrote = write(stream->fd, bytes + done, length - done);
        if (wrote >= 0)
            done += (size_t)wrote;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = stream->fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            stream->failure = errno;
    }
    return !stream->failure;
}

static void warn(struct arena *arena, const struct step_result *step)
{
    if (step->failure)
        cli_say(step->failure);
    const char *warning = message_of_log_failure(arena, &step->run);
    if (warning)
        cli_say(warning);
}

static bool are_one_file(int fd, int other_fd)
{
    struct stat one, other;
    return fstat(fd, &one) == 0 && fstat(other_fd, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

struct streams {
    struct stream out, err;
};

static void attach(struct streams *streams, struct run *run)
{
    *streams = (struct streams){{.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
    run->out = (struct sink){stream_write, &streams->out};
    /* One sink for both keeps their order. */
    run->err =
        are_one_file(STDOUT_FILENO, STDERR_FILENO) ? run->out : (struct sink){stream_write, &streams->err};
}

/* False if the output is lost. */
static bool tell(struct arena *arena, const struct step_result *step, struct streams *streams)
{
    const struct run *run = &step->run;
    warn(arena, step);
    if (step->failure)
        return true;
    if (run->started_job) {
        const char *line = arena_printf(arena, "%s\n", run->id);
        stream_write(&streams->out, line, strlen(line));
        cli_say(arena_printf(arena,
                             "job %s started: `safesh wait %s` waits for it, `safesh show %s` gives its "
                             "output, `safesh stop %s` ends it",
                             run->id, run->id, run->id, run->id));
    }
    const struct strings messages = message_of_run(arena, run);
    cli_say_all(&messages);
    if (!streams->out.failure || streams->out.failure == EPIPE)
        return true;
    cli_fail("the command ran, but its output is lost: %s", strerror(streams->out.failure));
    return false;
}

static int run_streaming(struct agent_call *call, int input_fd)
{
    for (struct step_result *step; (step = call_next(call));) {
        struct streams streams;
        attach(&streams, &step->run);
        step->run.input_fd = input_fd;
        call_submit(call, step);
        if (!tell(call->arena, step, &streams))
            return STATUS_BROKEN;
    }
    if (call->is_list)
        cli_say(steps_summary(call->arena, &call->results));
    return steps_status(&call->results);
}

static int run_captured(struct agent_call *call, int input_fd)
{
    struct arena *arena = call->arena;
    struct capture out, err;
    const struct sink out_sink = capture_open(arena, &out), err_sink = capture_open(arena, &err);
    for (struct step_result *step; (step = call_next(call));) {
        step->run.out = out_sink;
        step->run.err = err_sink;
        step->run.input_fd = input_fd;
        call_submit(call, step);
        warn(arena, step);
    }
    if (!call->is_list && call->results.items->failure)
        return STATUS_BROKEN;
    const char *line =
        json_print(arena, call->is_list ? steps_result_to_json(arena, &call->results, &out, &err)
                                        : result_to_json(arena, &call->results.items->run, &out, &err));
    struct stream answer = {.fd = STDOUT_FILENO};
    if (!stream_write(&answer, line, strlen(line)) || !stream_write(&answer, "\n", 1))
        return cli_fail("cannot write to standard output: %s", strerror(answer.failure));
    return steps_status(&call->results);
}

static bool prepare(struct arena *arena, const struct options *options, struct session *session,
                    struct error *error)
{
    if (!cli_fill_closed_streams())
        return fail_errno(error, "cannot open /dev/null");
    /* A reader that leaves must not end safesh before the command's end is logged. */
    signal(SIGPIPE, SIG_IGN);
    return session_open(arena, &options->session, session, error);
}

int cli_run(struct arena *arena, const struct options *options)
{
    struct session session;
    struct call_input input;
    struct agent_call call;
    struct error error;
    if (!prepare(arena, options, &session, &error) || !cli_read_call(arena, options, &input, &error) ||
        !call_open(arena, &session, &input, &call, &error))
        return cli_fail("%s", error.text);
    const int input_fd = options->no_input || isatty(STDIN_FILENO) ? -1 : STDIN_FILENO;
    return options->json || call.wants_json ? run_captured(&call, input_fd) : run_streaming(&call, input_fd);
}

int cli_continue(struct arena *arena, const struct options *options)
{
    if (options->operands.count != 1)
        return cli_fail("name one refused request by its id, as in `safesh continue 12`");
    struct options plain = *options;
    plain.request.command = arena_printf(arena, "safesh continue %s", quote_words(arena, &options->operands));
    plain.request.command_length = strlen(plain.request.command);
    return cli_run(arena, &plain);
}

static void add_option(struct arena *arena, struct strings *words, const char *option, const char *value)
{
    if (value)
        strings_add(arena, words, arena_printf(arena, "%s=%s", option, value));
}

/* `note` and `request` are the agent's even when it can start safesh itself, so they go through the gate.
 * Here --read and --write ask for a path, and do not grant it. */
int cli_as_agent(struct arena *arena, const struct options *options)
{
    struct strings words = strings_split(arena, "safesh", " ");
    strings_add(arena, &words, options->subcommand->name);
    struct options agent = {.session = options->session, .json = options->json, .no_input = true};
    if (options->subcommand->takes & TAKES_ACCESS) {
        VEC_EACH (path, &options->session.config.read)
            add_option(arena, &words, "--read", *path);
        VEC_EACH (path, &options->session.config.write)
            add_option(arena, &words, "--write", *path);
        agent.session.config.read = agent.session.config.write = (struct strings){0};
    }
    add_option(arena, &words, "--host", options->host);
    add_option(arena, &words, "--port", options->port);
    add_option(arena, &words, "--login", options->login);
    add_option(arena, &words, "--why", options->why);
    if (options->operands.count && *options->operands.items[0] == '-')
        strings_add(arena, &words, "--");
    strings_extend(arena, &words, &options->operands);
    agent.request.command = quote_words(arena, &words);
    agent.request.command_length = strlen(agent.request.command);
    return cli_run(arena, &agent);
}

static bool is_file(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
}

int cli_builtin(struct arena *arena, const struct options *options)
{
    struct session session;
    struct error error;
    if (!prepare(arena, options, &session, &error))
        return cli_fail("%s", error.text);
    const struct builtin_call call = {
        .name = options->subcommand->name,
        .operands = options->operands,
        .after_dashes = options->after_dashes,
        .since = options->since,
        .count = options->count,
        .tail = options->request.tail,
        .match = options->match,
        .port = options->port,
        .timeout = options->request.timeout,
        .json = options->json,
        .all = options->all,
        .diff = options->diff,
        .stat = options->stat,
        .output = isatty(STDOUT_FILENO)    ? OUTPUT_TERMINAL
                  : is_file(STDOUT_FILENO) ? OUTPUT_FILE
                                           : OUTPUT_PIPE,
        .colour = cli_has_colour(),
        .dry_run = options->dry_run,
        .force = options->force,
        .older_than = options->older_than,
    };
    const char *line = arena_printf(arena, "safesh %s", quote_words(arena, &options->words));
    const struct request request = {.command = line, .command_length = strlen(line)};
    struct step_result step = {.run = {.session = &session, .request = &request}};
    struct streams streams;
    attach(&streams, &step.run);
    if (!run_for_user(arena, &step.run, &call, &error))
        step.failure = error.text;
    return tell(arena, &step, &streams) && !step.failure ? run_status(&step.run) : STATUS_BROKEN;
}
