/* Turns samples into figures. */
#include "bench/bench.h"

#include "base/arena.h"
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

static bool take(const struct benchmark *benchmark, const char *const *argv, struct sample *sample,
                 struct error *error)
{
    return sample_prepare(benchmark->reset, error) &&
           (argv != benchmark->subject || sample_prepare(benchmark->stage, error)) &&
           sample_take(argv, sample, error);
}

static bool take_medians(const struct benchmark *benchmark, double *subject, double *reference,
                         struct error *error)
{
    ARENA_SCOPED(arena);
    const size_t rounds = benchmark->rounds;
    const char *const *sides[] = {benchmark->subject, benchmark->reference};
    double *times[] = {arena_alloc(&arena, rounds + 1, sizeof(double)),
                       arena_alloc(&arena, rounds + 1, sizeof(double))};
    /* Round 0 warms the caches and is left out. The side that goes first alternates. */
    for (size_t round = 0; round <= rounds; round++) {
        for (size_t turn = 0; turn < 2; turn++) {
            const size_t side = (round + turn) % 2;
            struct sample sample;
            if (!take(benchmark, sides[side], &sample, error))
                return false;
            times[side][round] = sample.milliseconds;
        }
    }
    *subject = measure_median(times[0] + 1, rounds);
    *reference = measure_median(times[1] + 1, rounds);
    return true;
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
        if (!take(benchmark, benchmark->subject, &sample, error))
            return false;
        figure->value = fmax(figure->value, sample.megabytes);
    }
    snprintf(figure->shown, sizeof figure->shown, "%.1f MB", figure->value);
    return true;
}
