/* cli/report/html.c: the report as one HTML page, which loads nothing and runs nothing. */
#include "cli/report/summary.h"

#include "base/quote.h"
#include "base/text.h"
#include "run/builtins/diff.h"
#include "run/builtins/patch.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum { CHART_WIDTH = 960, CHART_HEIGHT = 110, CHART_HEADROOM = 18, CHART_MIN_BARS = 12 };

static const char head[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>safesh report</title>\n<style>\n"
    ":root{color-scheme:light dark;--page:#f5f6f8;--card:#fff;--ink:#1c2128;--soft:#5d6773;--line:#dfe3e8;"
    "--good:#7fb69a;--bad:#c93c37;--warn:#a86400;--link:#2563b8}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#111418;--card:#1b2027;--ink:#e4e8ed;--soft:#98a2ae;"
    "--line:#2f3741;--good:#3f7d60;--bad:#f47067;--warn:#e3a63b;--link:#79b0f7}}\n"
    "body{max-width:1000px;margin:0 auto;padding:24px 20px;background:var(--page);color:var(--ink);"
    "font:15px/1.45 system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "h1{margin:0;font-size:24px}h2{margin:0 0 6px;font-size:16px}p{margin:0}\n"
    "p,small,h1 span,h2 span,.settled code{color:var(--soft);font-weight:400}\n"
    "code,kbd{font:13.5px ui-monospace,monospace;white-space:pre-wrap}\n"
    "nav{display:grid;grid-template-columns:repeat(auto-fit,minmax(80px,1fr));gap:8px;margin:16px 0 12px}\n"
    "nav a,section{background:var(--card);border:1px solid var(--line);border-radius:8px}\n"
    "nav a{padding:8px 10px;color:var(--soft);font-size:12px;text-decoration:none}\n"
    "nav b{display:block;font-size:24px;color:var(--tone,var(--soft))}\n"
    ".plain{--tone:var(--ink)}.attention{--tone:var(--warn)}.trouble{--tone:var(--bad)}\n"
    "section{margin-bottom:12px;padding:12px 16px 6px}h2{color:var(--tone)}\n"
    "article{display:grid;grid-template-columns:130px 1fr auto;gap:2px 12px;align-items:baseline;"
    "padding:7px 0;border-top:1px solid var(--line)}article p{font-size:13.5px}\n"
    "kbd{padding:3px 8px;border:1px solid var(--line);border-radius:6px;background:var(--page);"
    "color:var(--link);user-select:all}\n"
    "svg{display:block;width:100%;border-bottom:1px solid var(--line)}\n"
    "footer{display:flex;justify-content:space-between;gap:12px;padding:4px 0}i{font-style:normal}\n"
    "rect,circle{fill:currentColor}.passed{color:var(--good)}.failed{color:var(--bad)}"
    ".refused{color:var(--link)}.deleted{color:var(--warn)}\n"
    "header p{margin-top:8px;color:var(--ink)}header "
    ".warning{color:var(--bad);font-weight:600;margin-bottom:8px}\n"
    ".brief article{padding:4px 0}.brief "
    "div>p{display:inline;margin-left:10px}\n"
    "article>div{min-width:0}summary{cursor:pointer}summary p{display:inline;margin-left:10px}\n"
    "pre{margin:6px 0 2px;padding:8px 0;border-radius:6px;background:var(--page);font:12.5px/1.4 "
    "ui-monospace,monospace;"
    "white-space:pre-wrap;tab-size:4}pre>*{display:block;padding:0 10px;text-decoration:none}\n"
    "ins{background:#2ea04326}del{background:#f8514926}pre i{color:var(--link)}pre small{font-size:inherit}\n"
    "@media(max-width:640px){article{grid-template-columns:1fr;justify-items:start}}\n</style>\n";

static const char *const mark_names[MARK_COUNT] = {"passed", "failed", "refused", "deleted"};
static const char *const tone_names[] = {
    [TONE_PLAIN] = "plain", [TONE_ATTENTION] = "attention", [TONE_TROUBLE] = "trouble"};

static const char *escape_markup(struct arena *arena, const char *string)
{
    struct text text = {.arena = arena};
    for (const char *at = string; *at; at++) {
        if (strchr("&<>\"'", *at))
            text_printf(&text, "&#%d;", *at);
        else
            text_add_char(&text, *at);
    }
    return text_string(&text);
}

static const char *escape(struct arena *arena, const char *string)
{
    return escape_markup(arena, quote_visible(arena, string));
}

static const char *tone_of(const struct report *report, enum topic topic)
{
    return tone_names[report->sections[topic].open ? topic_labels[topic].tone : TONE_PLAIN];
}

static void add_totals(struct text *page, const struct report *report)
{
    text_add(page, "<nav>");
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++) {
        const struct topic_label *label = &topic_labels[topic];
        const uint64_t total = report->sections[topic].total;
        if (total)
            text_printf(page, "<a class=\"%s\" href=\"#%s\"><b>%" PRIu64 "</b>%s</a>", tone_of(report, topic),
                        label->name, total, label->title);
    }
    text_add(page, "</nav>\n");
}

static void add_bar(struct text *page, const struct chart *chart, size_t bar, uint64_t tallest)
{
    const uint64_t *marks = chart->bars[bar];
    const double pitch = (double)CHART_WIDTH / (double)chart_length(chart),
                 width = MIN(pitch, (double)CHART_WIDTH / CHART_MIN_BARS) * 0.8,
                 middle = CHART_WIDTH - pitch * ((double)bar + 0.5);
    double top = CHART_HEIGHT;
    text_printf(page, "<g><title>%s",
                escape(page->arena, report_time(page->arena, chart_bar_start(chart, bar))));
    for (enum mark mark = 0; mark < MARK_COUNT; mark++)
        text_printf(page, ", %" PRIu64 " %s", marks[mark], mark_names[mark]);
    text_add(page, "</title>");
    for (enum mark mark = 0; mark < MARK_DELETED; mark++) {
        if (!marks[mark])
            continue;
        /* One failure among thousands must still show. */
        const double height = MAX((CHART_HEIGHT - CHART_HEADROOM) * (double)marks[mark] / (double)tallest, 2);
        top -= height;
        text_printf(page, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
                    mark_names[mark], middle - width / 2, top, width, height);
    }
    if (marks[MARK_DELETED])
        text_printf(page, "<circle class=\"deleted\" cx=\"%.1f\" cy=\"%.1f\" r=\"4\"/>", middle, top - 8);
    text_add(page, "</g>\n");
}

static void add_timeline(struct text *page, const struct chart *chart)
{
    uint64_t tallest = 1;
    for (size_t bar = 0; bar < chart_length(chart); bar++)
        tallest = MAX(tallest, chart_requests(chart->bars[bar]));
    text_printf(page,
                "<section><h2>Timeline</h2><svg role=\"img\" aria-label=\"Requests over time\" "
                "viewBox=\"0 0 %d %d\">\n",
                CHART_WIDTH, CHART_HEIGHT);
    for (size_t bar = 0; bar < chart_length(chart); bar++)
        if (chart_requests(chart->bars[bar]))
            add_bar(page, chart, bar, tallest);
    text_printf(page, "</svg><footer><small>%s</small><small>", report_time(page->arena, chart->first));
    for (enum mark mark = 0; mark < MARK_COUNT; mark++)
        text_printf(page, "<i class=\"%s\">%s</i>&nbsp;%s&emsp;", mark_names[mark],
                    mark == MARK_DELETED ? "&#9679;" : "&#9632;", mark_names[mark]);
    text_printf(page, "</small><small>%s</small></footer></section>\n",
                report_time(page->arena, chart->last));
}

static void add_lines(struct text *page, const char *text, bool is_patch)
{
    static const char *const tags[] = {[PATCH_CONTEXT] = "span",
                                       [PATCH_HEADER] = "small",
                                       [PATCH_RANGE] = "i",
                                       [PATCH_ADDED] = "ins",
                                       [PATCH_REMOVED] = "del"};
    ARENA_SCOPED(arena);
    const struct strings lines = strings_split(&arena, text, "\n");
    bool in_hunks = false;
    text_add(page, "<pre>");
    VEC_EACH (line, &lines) {
        const char *tag = tags[is_patch ? patch_line_kind(*line, &in_hunks) : PATCH_CONTEXT];
        const char *shown = arena_copy(&arena, *line, strlen(*line) - ends_with(*line, "\r"));
        /* The row names the file. */
        if (!is_patch || in_hunks ||
            !(starts_with(shown, "diff ") || starts_with(shown, "---") || starts_with(shown, "+++")))
            text_printf(page, "<%s>%s</%s>", tag, escape_markup(&arena, diff_visible(&arena, shown)), tag);
    }
    text_add(page, "</pre>");
}

static void add_row(struct text *page, const struct report_row *row, enum topic topic)
{
    ARENA_SCOPED(arena);
    const char *subject = topic == TOPIC_NOTES ? escape_markup(&arena, diff_visible(&arena, row->subject))
                                               : escape(&arena, row->subject);
    text_printf(page, "<article%s><small>%s &middot; %s</small><div>%s<code>%s</code><p>",
                row->settled ? " class=\"settled\"" : "", report_time(&arena, row->time),
                escape(&arena, row->id), row->patch ? "<details><summary>" : "", subject);
    if (row->count > 1)
        text_printf(page, "<b>%" PRIu64 " times</b>%s", row->count, *row->detail ? "; " : "");
    text_printf(page, "%s</p>", escape(&arena, row->detail));
    if (row->patch) {
        text_add(page, "</summary>");
        add_lines(page, row->patch, true);
        text_add(page, "</details>");
    }
    if (row->output)
        add_lines(page, row->output, false);
    text_add(page, "</div>");
    if (row->action && !row->patch)
        text_printf(page, "<kbd>%s</kbd>", escape(&arena, row->action));
    text_add(page, "</article>\n");
}

static void add_section(struct text *page, const struct report *report, enum topic topic)
{
    const struct topic_label *label = &topic_labels[topic];
    const struct report_section *section = &report->sections[topic];
    text_printf(page, "<section id=\"%s\" class=\"%s%s\"><h2>%s <span>%" PRIu64 "</span></h2>\n", label->name,
                tone_of(report, topic), label->one ? " brief" : "", label->title, section->total);
    VEC_EACH (row, &section->rows)
        add_row(page, row, topic);
    if (section->left_out)
        text_printf(page, "<footer><small>%s</small></footer>", report_left_out(page->arena, section));
    if (topic == TOPIC_CHANGED && report->rebuildable)
        text_printf(page, "<footer><small>Rebuildable files that changed too: %" PRIu64 "</small></footer>",
                    report->rebuildable);
    text_add(page, "</section>\n");
}

const char *report_page(struct arena *arena, const struct report *report)
{
    struct text page = {.arena = arena};
    const struct strings headlines = report_headlines(arena, report);
    text_printf(&page, "%s<header>", head);
    VEC_EACH (warning, &report->warnings)
        text_printf(&page, "<p class=\"warning\">%s</p>\n", escape(arena, *warning));
    text_printf(&page, "<h1>%s <span>safesh report</span></h1>\n<small>%s</small>\n<p>%s</p></header>\n",
                escape(arena, basename(report->workspace)), report_period(arena, &report->chart),
                escape(arena, strip_all(arena, strings_join(arena, &headlines, " "), "`")));
    add_totals(&page, report);
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        if (report->sections[topic].total)
            add_section(&page, report, topic);
    if (chart_requests(report->chart.totals))
        add_timeline(&page, &report->chart);
    if (report->dropped)
        text_printf(&page, "<p>%s</p>\n", escape(arena, report->dropped));
    text_add(&page, "</html>\n");
    return text_string(&page);
}
