/* The base score's formula and weights are those of the CVSS 3.1 specification, section 7. */
#include "vet/sources/sources.h"

#include <math.h>
#include <string.h>

/* NAN if the metric is missing or has no such value, which then spoils the whole score. */
static double weight(const char *vector, const char *metric, const char *values, const double *weights)
{
    const char *found = strstr(vector, metric);
    const char *value = found && found[strlen(metric)] ? strchr(values, found[strlen(metric)]) : NULL;
    return value ? weights[value - values] : NAN;
}

#define WEIGHT(metric, values, ...) weight(vector, "/" metric ":", values, (const double[]){__VA_ARGS__})

double cvss_score(const char *vector)
{
    const double scope = WEIGHT("S", "UC", 1, 1.08);
    const bool changed = scope > 1;
    const double harm = 1 - (1 - WEIGHT("C", "HLN", 0.56, 0.22, 0)) *
                                (1 - WEIGHT("I", "HLN", 0.56, 0.22, 0)) *
                                (1 - WEIGHT("A", "HLN", 0.56, 0.22, 0));
    const double impact = changed ? 7.52 * (harm - 0.029) - 3.25 * pow(harm - 0.02, 15) : 6.42 * harm;
    const double ease = 8.22 * WEIGHT("AV", "NALP", 0.85, 0.62, 0.55, 0.2) * WEIGHT("AC", "LH", 0.77, 0.44) *
                        WEIGHT("PR", "NLH", 0.85, changed ? 0.68 : 0.62, changed ? 0.5 : 0.27) *
                        WEIGHT("UI", "NR", 0.85, 0.62);
    const double score = scope * (impact + ease);
    if (!starts_with(vector, "CVSS:3.") || isnan(score))
        return -1;
    return impact <= 0 ? 0 : ceil(fmin(score, 10) * 10 - 1e-5) / 10;
}
