/* cli/report/chart.h: requests counted over time, in a fixed number of bars that widen as needed. */
#ifndef SAFESH_CLI_REPORT_CHART_H
#define SAFESH_CLI_REPORT_CHART_H

#include <stddef.h>
#include <stdint.h>
#include <time.h>

enum { CHART_BARS = 96 };

/* A request has one of the first three, and may have the last too. */
enum mark { MARK_PASSED, MARK_FAILED, MARK_REFUSED, MARK_DELETED, MARK_COUNT };

/* A zeroed chart is empty and ready. */
struct chart {
    time_t first, last, bar_seconds;
    uint64_t totals[MARK_COUNT];
    uint64_t bars[CHART_BARS][MARK_COUNT]; /* Newest first. */
};

/* Events come newest first. One from a clock that was set back counts in the newest bar. */
void chart_add(struct chart *chart, time_t time, enum mark mark);
/* These two are for a chart that is not empty. */
size_t chart_length(const struct chart *chart);
time_t chart_bar_start(const struct chart *chart, size_t bar);
/* Of a bar, or of the totals. */
uint64_t chart_requests(const uint64_t marks[MARK_COUNT]);

#endif
