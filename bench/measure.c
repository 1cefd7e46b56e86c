/* Turns samples into figures. */
#include "bench/bench.h"

#include "base/vec.h"
#include "bench/sample.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int compare(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double measure_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static bool take(const struct benchmark *benchmark, const struct side *side, struct sample *sample,
                 struct error *error)
{
    if (!sample_prepare(benchmark->reset, error) ||
        (side->argv == benchmark->subject && !sample_prepare(benchmark->stage, error)))
        return false;
    if (side->server)
        return server_run(side->server, side->argv[2], &sample->milliseconds, error);
    return (side->offline ? sample_take_offline
            : side->piped ? sample_take_piped
                          : sample_take)(side->argv, sample, error);
}

bool measure_in_turns(const struct benchmark *benchmark, struct side *sides, size_t count,
                      struct error *error)
{
    ARENA_SCOPED(arena);
    const size_t rounds = benchmark->rounds;
    double *times = arena_alloc(&arena, count * (rounds + 1), sizeof *times);
    /* Round 0 warms the caches and is left out. Each side goes first in its turn. */
    for (size_t round = 0; round <= rounds; round++) {
        for (size_t turn = 0; turn < count; turn++) {
            const size_t side = (round + turn) % count;
            struct sample sample;
            if (!take(benchmark, &sides[side], &sample, error))
                return false;
            times[side * (rounds + 1) + round] = sample.milliseconds;
        }
    }
    for (size_t side = 0; side < count; side++)
        sides[side].median = measure_median(&times[side * (rounds + 1) + 1], rounds);
    return true;
}

static bool take_medians(const struct benchmark *benchmark, double *subject, double *reference,
                         struct error *error)
{
    struct side sides[] = {{.argv = benchmark->subject}, {.argv = benchmark->reference}};
    const bool taken = measure_in_turns(benchmark, sides, COUNT_OF(sides), error);
    *subject = sides[0].median;
    *reference = sides[1].median;
    return taken;
}

bool measure_excess(const struct benchmark *benchmark, struct figure *figure, struct error *error)
{
    double subject, reference;
    if (!take_medians(benchmark, &subject, &reference, error))
        return false;
    figure->value = subject - reference;
    snprintf(figure->shown, sizeof figure->shown, "%.2f ms more (%.2f - %.2f)", figure->value, subject,
             reference);
    return true;
}

bool measure_ratio(const struct benchmark *benchmark, struct figure *figure, struct error *error)
{
    double subject, reference;
    if (!take_medians(benchmark, &subject, &reference, error))
        return false;
    figure->value = subject / reference;
    snprintf(figure->shown, sizeof figure->shown, "%.2f x %s (%.2f / %.2f ms)", figure->value,
             benchmark->reference[0], subject, reference);
    return true;
}

bool measure_memory(const struct benchmark *benchmark, struct figure *figure, struct error *error)
{
    figure->value = 0;
    for (size_t round = 0; round < benchmark->rounds; round++) {
        struct sample sample;
        if (!take(benchmark, &(struct side){.argv = benchmark->subject}, &sample, error))
            return false;
        figure->value = fmax(figure->value, sample.megabytes);
    }
    snprintf(figure->shown, sizeof figure->shown, "%.1f MB", figure->value);
    return true;
}
