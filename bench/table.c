/* The benchmarks: one row each. */
#include "bench/bench.h"

#include "base/vec.h"

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const bare_true[] = {"/usr/bin/true", NULL};
static const char *const bare_bwrap[] = {"bwrap", "--unshare-all", "--ro-bind", "/",    "/", "--dev",
                                         "/dev",  "--proc",        "/proc",     "true", NULL};

/* Just under the default output limit. Random bytes are the worst case for JSON. */
static const char make_noise[] = "head -c 60000000 /dev/urandom >noise";

#define CHECK(command)                                                                   \
    {                                                                                    \
        .name = "check: " command, .measure = measure_ratio, .target = 3, .rounds = 501, \
        .subject = ARGV("safesh", "check", "-c", command), .reference = bare_true        \
    }

const struct benchmark benchmarks[] = {
    CHECK("true"),
    CHECK("grep -rn main src"),
    CHECK("rm -rf build"),
    CHECK("git commit -m 'Fix a bug'"),
    {.name = "check --batch", .measure = measure_batch, .target = 20000, .at_least = true, .rounds = 5},
    {
        .name = "run: true",
        .measure = measure_ratio,
        .target = 1.5,
        .rounds = 201,
        .subject = ARGV("safesh", "-c", "true"),
        .reference = bare_bwrap,
    },
    {
        .name = "memory: 60 MB of output",
        .measure = measure_memory,
        .target = 8,
        .rounds = 3,
        .subject = ARGV("safesh", "-c", "cat noise"),
        .setup = make_noise,
    },
    {
        .name = "memory: 60 MB of output, --json",
        .measure = measure_memory,
        .target = 8,
        .rounds = 3,
        .subject = ARGV("safesh", "--json", "-c", "cat noise"),
        .setup = make_noise,
    },
};

const size_t benchmark_count = COUNT_OF(benchmarks);
