/* bench/bench.h: what a benchmark is, and the ways to measure one. */
#ifndef SAFESH_BENCH_BENCH_H
#define SAFESH_BENCH_BENCH_H

#include "base/error.h"

#include <stddef.h>

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

struct figure {
    double value; /* What the target bounds. */
    char shown[80];
    bool is_skipped; /* There was nothing to compare with. */
};

/* Commands run in a scratch workspace of the row's own and must exit 0. A first word `safesh` is the program
 * being measured. */
struct benchmark {
    const char *name;
    bool (*measure)(const struct benchmark *benchmark, struct figure *figure, struct error *error);
    double target;
    bool at_least; /* The target is a floor, not a ceiling. */
    size_t rounds;
    const char *const *subject, *const *reference;
    /* Optional shell lines, not timed, in which "$0" is safesh. */
    const char *setup; /* Run once. */
    const char *reset; /* Run before every sample. */
    const char *size;  /* $N in these lines. */
    const char *stage; /* Run after that, for the subject alone. */
};

/* Each ends in a row with no name. */
extern const struct benchmark benchmarks[], everyday_work[];

struct server;

struct side {
    const char *const *argv;
    struct server *server; /* If set, `argv` is `safesh -c COMMAND`, and this runs the command. */
    bool piped;            /* Its output is read from a pipe. */
    bool offline;          /* Gets a network of its own, in case it would call home. */
    double median;
};

/* Samples the sides in turns, and fills in the median milliseconds of each. */
MUST_CHECK bool measure_in_turns(const struct benchmark *benchmark, struct side *sides, size_t count,
                                 struct error *error);

/* Median wall time of the subject over that of the reference, sampled in turns. */
MUST_CHECK bool measure_ratio(const struct benchmark *benchmark, struct figure *figure, struct error *error);
/* The same, as the milliseconds by which the subject takes longer. */
MUST_CHECK bool measure_excess(const struct benchmark *benchmark, struct figure *figure, struct error *error);
/* Prints the subject and each peer over the reference. The figure is the quickest peer over the subject. */
MUST_CHECK bool measure_peers(const struct benchmark *benchmark, struct figure *figure, struct error *error);
/* Peak resident megabytes of the largest process among the subject and the descendants it waits for. */
MUST_CHECK bool measure_memory(const struct benchmark *benchmark, struct figure *figure, struct error *error);
/* Rows a second that `check --batch` judges: those of `batch_rows_file`, or generated ones if that is NULL.
 */
MUST_CHECK bool measure_batch(const struct benchmark *benchmark, struct figure *figure, struct error *error);
extern const char *batch_rows_file;
/* Median time of an MCP `run` of `true`, in a server that is up, over that of the reference. */
MUST_CHECK bool measure_mcp_call(const struct benchmark *benchmark, struct figure *figure,
                                 struct error *error);
/* The subject's command through `-c` and through MCP, over its words in plain bwrap. The figure is the worse.
 */
MUST_CHECK bool measure_work(const struct benchmark *benchmark, struct figure *figure, struct error *error);
/* One `run`, which must exit 0. */
MUST_CHECK bool server_run(struct server *server, const char *command, double *milliseconds,
                           struct error *error);
/* The server's resident memory after all its calls over that after the first hundredth. */
MUST_CHECK bool measure_mcp_growth(const struct benchmark *benchmark, struct figure *figure,
                                   struct error *error);
/* Resolver runs and requests for facts, over one install of a new package and two of recognised ones. */
MUST_CHECK bool measure_install(const struct benchmark *benchmark, struct figure *figure,
                                struct error *error);

/* A setup: the workspaces ../10000 and ../100000, with that many requests logged. */
extern const char make_long_logs[];
/* A setup: the workspaces ../100 and ../1000, in which that many edits and commits have run. */
extern const char make_long_nights[];

/* Sorts `values`. */
double measure_median(double *values, size_t count);

#endif
