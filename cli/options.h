/* cli/options.h: from argv to a subcommand and its options. */
#ifndef SAFESH_CLI_OPTIONS_H
#define SAFESH_CLI_OPTIONS_H

#include "cli/cli.h"

/* What a subcommand takes beyond the user's options, which all take. */
enum takes {
    TAKES_REQUEST = 1 << 0,
    TAKES_BATCH = 1 << 1,
    TAKES_COUNT = 1 << 2,
    TAKES_OPERANDS = 1 << 3,
    TAKES_ALL = 1 << 4,
    TAKES_APPROVAL = 1 << 5,
    TAKES_DIFF = 1 << 6,
    TAKES_FORCE = 1 << 7,
    TAKES_AGE = 1 << 8,
    TAKES_TAIL = 1 << 9,
    TAKES_DRY_RUN = 1 << 10,
    TAKES_REMOVE = 1 << 11,
    TAKES_SINCE = 1 << 12,
    TAKES_HTML = 1 << 13,
    TAKES_ACCESS = 1 << 14,
    TAKES_STAT = 1 << 15,
    TAKES_REVIEWER = 1 << 16,
    TAKES_DEFAULTS = 1 << 17,
    TAKES_TIMEOUT = 1 << 18,
    TAKES_WAIT = 1 << 19,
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
