/* Counts requests over time, in bars. */
#include "cli/report/summary.h"

#include <string.h>
#include <sys/param.h>

/* Each is a multiple of the one before, so that bars merge without being split. */
static time_t next_width(time_t seconds)
{
    static const time_t widths[] = {5, 10, 30, 60, 300, 600, 1800, 3600, 10800, 21600};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        if (widths[i] > seconds)
            return widths[i];
    return seconds * 2;
}

static size_t bar_of(const struct chart *chart, time_t time)
{
    return (size_t)MAX(chart->last / chart->bar_seconds - time / chart->bar_seconds, 0);
}

static void widen(struct chart *chart)
{
    const struct chart narrow = *chart;
    chart->bar_seconds = next_width(narrow.bar_seconds);
    memset(chart->bars, 0, sizeof chart->bars);
    for (size_t bar = 0; bar < chart_length(&narrow); bar++)
        for (enum mark mark = 0; mark < MARK_COUNT; mark++)
            chart->bars[bar_of(chart, chart_bar_start(&narrow, bar))][mark] += narrow.bars[bar][mark];
}

void chart_add(struct chart *chart, time_t time, enum mark mark)
{
    if (chart->bar_seconds < 1)
        *chart = (struct chart){.first = time, .last = time, .bar_seconds = 1};
    while (bar_of(chart, time) >= CHART_BARS)
        widen(chart);
    chart->first = MIN(chart->first, time);
    chart->bars[bar_of(chart, time)][mark]++;
    chart->totals[mark]++;
}

size_t chart_length(const struct chart *chart)
{
    return bar_of(chart, chart->first) + 1;
}

time_t chart_bar_start(const struct chart *chart, size_t bar)
{
    return (chart->last / chart->bar_seconds - (time_t)bar) * chart->bar_seconds;
}

uint64_t chart_requests(const uint64_t marks[MARK_COUNT])
{
    return marks[MARK_PASSED] + marks[MARK_FAILED] + marks[MARK_REFUSED];
}
