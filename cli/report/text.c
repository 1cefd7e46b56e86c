/* cli/report/text.c: `safesh report`, in the terminal and as JSON. */
#include "cli/report/summary.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/quote.h"
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *report_time(struct arena *arena, time_t time)
{
    char stamp[64] = "";
    struct tm parts;
    if (localtime_r(&time, &parts))
        strftime(stamp, sizeof stamp, "%b %d %H:%M", &parts);
    return arena_string(arena, stamp);
}

const char *report_period(struct arena *arena, const struct chart *chart)
{
    const uint64_t requests = chart_requests(chart->totals);
    if (!requests)
        return "No requests in this period.";
    return arena_printf(arena,
                        "%" PRIu64 " request%s from %s to %s: %" PRIu64 " ran well, %" PRIu64
                        " failed or hit a limit, %" PRIu64 " refused or held.",
                        requests, requests == 1 ? "" : "s", report_time(arena, chart->first),
                        report_time(arena, chart->last), chart->totals[MARK_PASSED],
                        chart->totals[MARK_FAILED], chart->totals[MARK_REFUSED]);
}

const char *report_left_out(struct arena *arena, const struct report_section *section)
{
    return arena_printf(arena, "%" PRIu64 " more; %s lists them", section->left_out,
                        section->rows.count < REPORT_MAX_ROWS ? "--all" : "safesh log");
}

/* `style` is a terminal's code for it. */
static const char *paint(struct arena *arena, const char *style, const char *string)
{
    const char *visible = quote_visible(arena, string);
    return cli_has_colour() ? arena_printf(arena, "\033[%sm%s\033[0m", style, visible) : visible;
}

static void print_row(const struct report_row *row)
{
    ARENA_SCOPED(arena);
    const char *repeats = row->count > 1 ? arena_printf(&arena, "%" PRIu64 " times; ", row->count) : "";
    printf("%s  %s\n",
           paint(&arena, "2", arena_printf(&arena, "%6s  %s", row->id, report_time(&arena, row->time))),
           paint(&arena, row->settled ? "0" : "1", row->subject));
    printf("%22s%s%s\n", "", repeats, quote_visible(&arena, row->detail));
    if (row->action)
        printf("%22s%s\n", "", paint(&arena, "36", row->action));
}

static void print_text(struct arena *arena, const struct report *report)
{
    static const char *const styles[] = {
        [TONE_PLAIN] = "1", [TONE_ATTENTION] = "1;33", [TONE_TROUBLE] = "1;31"};
    printf("%s\n%s\n", paint(arena, "1", report->workspace), report_period(arena, &report->chart));
    if (!report->sections[TOPIC_WAITING].total)
        puts("Nothing waits for you.");
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++) {
        const struct report_section *section = &report->sections[topic];
        const struct topic_label *label = &topic_labels[topic];
        if (section->total)
            printf("\n%s (%" PRIu64 ")\n", paint(arena, styles[label->tone], label->title), section->total);
        VEC_EACH (row, &section->rows)
            print_row(row);
        if (section->left_out)
            printf("%8s%s\n", "", report_left_out(arena, section));
    }
}

static void add_time(cJSON *object, const char *name, time_t time)
{
    ARENA_SCOPED(arena);
    json_add_string(object, name, clock_stamp(&arena, time));
}

static void add_section(cJSON *object, const struct report_section *section)
{
    json_add_count(object, "total", section->total);
    json_add_count(object, "left_out", section->left_out);
    cJSON *rows = cJSON_AddArrayToObject(object, "rows");
    VEC_EACH (row, &section->rows) {
        cJSON *item = json_append_object(rows);
        json_add_string(item, "id", row->id);
        add_time(item, "time", row->time);
        json_add_string(item, "subject", row->subject);
        json_add_string(item, "detail", row->detail);
        json_add_string(item, "action", row->action);
        json_add_count(item, "count", row->count);
        cJSON_AddBoolToObject(item, "settled", row->settled);
    }
}

static void print_json(struct arena *arena, const struct report *report)
{
    cJSON *object = json_object(arena);
    json_add_string(object, "workspace", report->workspace);
    json_add_count(object, "requests", chart_requests(report->chart.totals));
    if (chart_requests(report->chart.totals)) {
        add_time(object, "from", report->chart.first);
        add_time(object, "to", report->chart.last);
    }
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        add_section(cJSON_AddObjectToObject(object, topic_labels[topic].name), &report->sections[topic]);
    puts(json_print(arena, object));
}

/* The agent may have left a symlink of that name in the workspace. */
static int save_page(const char *path, const char *page)
{
    FD_SCOPED fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    if (fd >= 0 && fd_write_all(fd, page, strlen(page)))
        return 0;
    return cli_fail("cannot write %s: %s", path, errno == ELOOP ? "it is a symlink" : strerror(errno));
}

int cli_report(struct arena *arena, const struct options *options)
{
    const struct report_query query = {options->since, options->all ? REPORT_MAX_ROWS : REPORT_ROWS};
    struct session session;
    struct report report;
    struct error error;
    if (!session_open(arena, &options->session, &session, &error) ||
        !report_gather(arena, &session, query, &report, &error))
        return cli_fail("%s", error.text);
    if (options->json)
        print_json(arena, &report);
    else if (!options->html)
        print_text(arena, &report);
    return options->html ? save_page(options->html, report_page(arena, &report)) : 0;
}
