/* cli/main.c: the one entry and the one exit. */
#include "base/memory.h"
#include "cli/options.h"
#include "exec/git/protocol.h"
#include "exec/netns/daemon.h"
#include "exec/remotes/remote.h"
#include "exec/sandbox/protocol.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

struct main_call {
    int argc;
    char **argv;
    struct arena arena;
    int status;
};

static int dispatch(struct arena *arena, int argc, char **argv)
{
    struct options options;
    struct error error;
    if (!options_parse(arena, argc, argv, &options, &error))
        return cli_fail("%s", error.text);
    if (options.help)
        options_print_help();
    else if (options.version)
        puts("safesh " SAFESH_VERSION);
    else
        return options.subcommand->act(arena, &options);
    return 0;
}

/* The parts of a sandbox that are safesh started again, with one of these as the first argument. */
static const struct {
    const char *argument;
    int (*main)(int argc, char **argv);
} internal_commands[] = {
    {LAUNCHER_ARGUMENT, launcher_main},
    {TUNNEL_ARGUMENT, remote_tunnel_main},
    {NETNS_ARGUMENT, netns_daemon_main},
};

static void work(void *context)
{
    struct main_call *program = context;
    if (git_shim_is_wanted()) {
        program->status = git_shim_main(program->argc, program->argv);
        return;
    }
    for (size_t i = 0; program->argc > 1 && i < COUNT_OF(internal_commands); i++) {
        if (equals(program->argv[1], internal_commands[i].argument)) {
            program->status = internal_commands[i].main(program->argc, program->argv);
            return;
        }
    }
    program->status = dispatch(&program->arena, program->argc, program->argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        program->status = cli_fail("cannot write to standard output: %s", strerror(errno));
}

int main(int argc, char **argv)
{
    /* Threads seldom allocate at the same time, and a heap for each costs more than the lock. */
    mallopt(M_ARENA_MAX, 1);
    struct main_call program = {.argc = argc, .argv = argv, .status = STATUS_BROKEN};
    if (!memory_guard(work, &program)) {
        fputs("safesh: out of memory\n", stderr);
        program.status = STATUS_BROKEN;
    }
    arena_release(&program.arena);
    return program.status;
}
