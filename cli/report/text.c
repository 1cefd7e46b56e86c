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

enum { INDENT = 22 };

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

static const char *counted(struct arena *arena, uint64_t count, const char *one, const char *many)
{
    return arena_printf(arena, "%" PRIu64 " %s", count, count == 1 ? one : many);
}

struct strings report_headlines(struct arena *arena, const struct report *report)
{
    const struct report_section *sections = report->sections;
    const uint64_t waiting = sections[TOPIC_WAITING].open, lost = sections[TOPIC_LOST].open,
                   failing = sections[TOPIC_FAILED].total, outside = sections[TOPIC_RUNS_OUTSIDE].total;
    struct strings lines = {0}, delivered = {0};
    if (waiting)
        strings_add(arena, &lines,
                    arena_printf(arena, "%s for you; `safesh approve --run ID...` also runs %s.",
                                 counted(arena, waiting, "request waits", "requests wait"),
                                 waiting == 1 ? "it" : "them"));
    else if (!lost && !report->warnings.count)
        strings_add(arena, &lines, "Nothing waits for you.");
    if (lost)
        strings_add(arena, &lines,
                    arena_printf(arena, "%s lost work that only an undo brings back.",
                                 counted(arena, lost, "request", "requests")));
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        if (topic_labels[topic].one && sections[topic].total)
            strings_add(
                arena, &delivered,
                counted(arena, sections[topic].total, topic_labels[topic].one, topic_labels[topic].many));
    if (delivered.count)
        strings_add(arena, &lines,
                    arena_printf(arena, "Delivered: %s.", strings_join(arena, &delivered, ", ")));
    if (outside)
        strings_add(arena, &lines,
                    arena_printf(arena, "Your own tools will run %s.",
                                 counted(arena, outside, "changed file", "changed files")));
    if (failing)
        strings_add(arena, &lines,
                    arena_printf(arena, "%s did not pass later.",
                                 counted(arena, failing, "failed build or test", "failed builds or tests")));
    return lines;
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

/* Every line is indented, so that none can pass for the report's own. */
static void print_lines(const char *text, const char *style, const char *prefix)
{
    ARENA_SCOPED(arena);
    const struct strings lines = strings_split(&arena, text, "\n");
    VEC_EACH (line, &lines) {
        const struct strings cells = strings_split(&arena, *line, "\t\r");
        printf("%*s%s%s\n", INDENT, "", prefix, paint(&arena, style, strings_join(&arena, &cells, " ")));
    }
}

static void print_row(const struct report_row *row, enum topic topic)
{
    ARENA_SCOPED(arena);
    const bool is_delivered = topic_labels[topic].one;
    const char *repeats =
        row->count > 1 ? arena_printf(&arena, "%" PRIu64 " times%s", row->count, *row->detail ? "; " : "")
                       : "";
    const char *detail = arena_printf(&arena, "%s%s", repeats, row->detail);
    const size_t first_line = topic == TOPIC_NOTES ? strcspn(row->subject, "\n") : strlen(row->subject);
    printf("%s  %s",
           paint(&arena, "2", arena_printf(&arena, "%6s  %s", row->id, report_time(&arena, row->time))),
           paint(&arena, row->settled || is_delivered ? "0" : "1",
                 arena_copy(&arena, row->subject, first_line)));
    if (!is_delivered)
        printf("\n%*s%s", INDENT, "", quote_visible(&arena, detail));
    else if (*detail)
        printf("  %s", paint(&arena, "2", arena_printf(&arena, "(%s)", detail)));
    putchar('\n');
    print_lines(row->subject + first_line, "0", "");
    print_lines(row->output ? row->output : "", "2", "| ");
    print_lines(row->action ? row->action : "", "36", "");
}

static void print_text(struct arena *arena, const struct report *report)
{
    static const char *const styles[] = {
        [TONE_PLAIN] = "1", [TONE_ATTENTION] = "1;33", [TONE_TROUBLE] = "1;31"};
    const struct strings headlines = report_headlines(arena, report);
    VEC_EACH (warning, &report->warnings)
        puts(paint(arena, styles[TONE_TROUBLE], *warning));
    printf("%s\n%s\n", paint(arena, "1", report->workspace), report_period(arena, &report->chart));
    VEC_EACH (line, &headlines)
        puts(*line);
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++) {
        const struct report_section *section = &report->sections[topic];
        const struct topic_label *label = &topic_labels[topic];
        if (section->total)
            printf("\n%s (%" PRIu64 ")\n",
                   paint(arena, styles[section->open ? label->tone : TONE_PLAIN], label->title),
                   section->total);
        VEC_EACH (row, &section->rows)
            print_row(row, topic);
        if (section->left_out)
            printf("%8s%s\n", "", report_left_out(arena, section));
    }
    if (report->dropped)
        printf("\n%s\n", quote_visible(arena, report->dropped));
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
        json_add_string(item, "output", row->output);
        json_add_count(item, "count", row->count);
        cJSON_AddBoolToObject(item, "settled", row->settled);
    }
}

static void print_json(struct arena *arena, const struct report *report)
{
    cJSON *object = json_object(arena);
    json_add_strings(object, "warnings", &report->warnings);
    json_add_string(object, "workspace", report->workspace);
    json_add_string(object, "dropped", report->dropped);
    json_add_count(object, "rebuildable", report->rebuildable);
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
    const struct report_query query = {options->since, options->all ? REPORT_MAX_ROWS : REPORT_ROWS,
                                       options->html != NULL};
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
