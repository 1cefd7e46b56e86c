/* bench/sample.h: runs one command and notes what it cost. */
#ifndef SAFESH_BENCH_SAMPLE_H
#define SAFESH_BENCH_SAMPLE_H

#include "base/error.h"

struct sample {
    double milliseconds, megabytes;
};

/* The absolute path that a first word `safesh` stands for. */
extern const char *sample_program;

/* The command's input is empty and its output is discarded. Fails unless it exits 0, since a refusal is
 * quick. */
MUST_CHECK bool sample_take(const char *const *argv, struct sample *sample, struct error *error);
/* The same, with its output read from a pipe. */
MUST_CHECK bool sample_take_piped(const char *const *argv, struct sample *sample, struct error *error);
/* The same in a new network that has only a loopback. Making it is not timed. */
MUST_CHECK bool sample_take_offline(const char *const *argv, struct sample *sample, struct error *error);
/* Runs a line with sh, unless it is NULL. Its "$0" is `sample_program`. */
MUST_CHECK bool sample_prepare(const char *line, struct error *error);
/* The clock that samples are timed by. */
double sample_milliseconds(void);

#endif
