/* cli/cli.h: the command line.
 *
 * main.c parses argv with the two tables of options.c, subcommands and options, which also give --help. It
 * then calls the subcommand's cli_* function, and is the only place that exits.
 *
 * A subcommand is thin: it opens a session (configuration, view and gate), calls run/, and prints the result
 * as text or JSON. `-c` and the built-in commands go through run/ as requests, so the user's `undo` is queued
 * and logged like the agent's. `check` and `rules` only ask the gate, and change nothing.
 *
 * safesh's own messages go to stderr with the prefix `safesh:`, so that stdout is the command's alone. */
#ifndef SAFESH_CLI_CLI_H
#define SAFESH_CLI_CLI_H

#include "base/wait_status.h"
#include "gate/request.h"
#include "run/call.h"

#define SAFESH_VERSION "0.2.0"

struct options {
    const struct subcommand *subcommand;
    struct strings operands; /* What follows the subcommand's name, options apart. */
    struct session_options session;
    struct request request;
    struct strings words; /* The whole command line, but the program's name. */
    size_t after_dashes;  /* How many of the operands follow `--`. */
    const char *steps;    /* A file, or "-". */
    const char *match;
    const char *since, *html;
    const char *host, *port, *login, *why;
    bool run, everywhere, stat;
    bool no_input; /* The request does not read safesh's own stdin. */
    uint64_t older_than;
    uint64_t count; /* -n, or 0. */
    bool json, batch, all, always, defaults, diff, dry_run, force, reviewer, remove, help, version;
};

/* Each returns safesh's exit status. `main` flushes and checks standard output afterwards. */
int cli_run(struct arena *arena, const struct options *options);
int cli_continue(struct arena *arena, const struct options *options);
int cli_check(struct arena *arena, const struct options *options);
int cli_builtin(struct arena *arena, const struct options *options);
int cli_report(struct arena *arena, const struct options *options);
int cli_as_agent(struct arena *arena, const struct options *options);
int cli_approve(struct arena *arena, const struct options *options);
int cli_reject(struct arena *arena, const struct options *options);
int cli_workspaces(struct arena *arena, const struct options *options);
int cli_gc(struct arena *arena, const struct options *options);
int cli_vet(struct arena *arena, const struct options *options);
int cli_init(struct arena *arena, const struct options *options);
int cli_hook(struct arena *arena, const struct options *options);
int cli_mcp(struct arena *arena, const struct options *options);
int cli_doctor(struct arena *arena, const struct options *options);
int cli_rules(struct arena *arena, const struct options *options);
int cli_config(struct arena *arena, const struct options *options);

/* For a subcommand that works outside a workspace too. Inside one, the project's settings count as well. */
MUST_CHECK bool cli_load_settings(struct arena *arena, const struct session_options *options,
                                  struct config *config, struct error *error);

/* What -c or --steps gives, with the options of a request. */
MUST_CHECK bool cli_read_call(struct arena *arena, const struct options *options, struct call_input *input,
                              struct error *error);

/* The workspace of a server or a hook, which a client may start anywhere: the one that the user or the client
 * names, else the work tree around `cwd`. `option`, `cwd` and the result may be NULL. */
const char *cli_client_workspace(struct arena *arena, const char *option, const char *cwd);

/* Opens /dev/null on a closed fd 0, 1 or 2, which the next open() would otherwise reuse. */
bool cli_fill_closed_streams(void);

/* Whether stdout is a terminal that wants colour. */
bool cli_has_colour(void);

/* Writes one `safesh:` line to standard error, with control characters escaped. */
void cli_say(const char *message);
void cli_say_all(const struct strings *messages);
/* Says the same way why safesh cannot work, and returns STATUS_BROKEN. */
__attribute__((format(printf, 1, 2))) int cli_fail(const char *format, ...);

#endif
