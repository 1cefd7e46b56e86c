/* cli/options.h: from argv to a subcommand and its options. */
#ifndef SAFESH_CLI_OPTIONS_H
#define SAFESH_CLI_OPTIONS_H

#include "cli/cli.h"

/* What a subcommand takes beyond the user's options, which all take. */
enum takes {
    TAKES_REQUEST = 1,
    TAKES_BATCH = 2,
    TAKES_COUNT = 4,
    TAKES_OPERANDS = 8,
    TAKES_ALL = 16,
    TAKES_ALWAYS = 32,
    TAKES_DIFF = 64,
    TAKES_UNDO = 128,
    TAKES_AGE = 256,
    TAKES_TAIL = 512,
    TAKES_DRY_RUN = 1024,
    TAKES_REMOVE = 2048,
    TAKES_SINCE = 4096,
    TAKES_HTML = 8192,
    TAKES_ACCESS = 1 << 24,
    TAKES_STAT = 1 << 25,
    TAKES_REVIEWER = 1 << 28,
    TAKES_DEFAULTS = 16384,
    TAKES_TIMEOUT = 32768,
    TAKES_WAIT = 65536,
};

struct subcommand {
    const char *name; /* Empty for a plain run. */
    int (*act)(struct arena *arena, const struct options *options);
    unsigned takes;
    const char *usage, *summary;
};

/* Sets the subcommand, unless `help` or `version` is set. */
MUST_CHECK bool options_parse(struct arena *arena, int argc, char **argv, struct options *options,
                              struct error *error);
void options_print_help(void);

#endif
