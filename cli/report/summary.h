/* cli/report/summary.h: a workspace's log, summarised for the user who was away.
 *
 * 1. summary.c reads the audit log once, newest first. So when it meets a request, it already knows what
 *    followed: an answer, an undo, a later pass. Each event becomes a row under a topic, and like events
 *    share one row. Rows are capped, so memory does not grow with the log.
 * 2. losses.c tells what became of each loss and deletion, and chart.c counts the requests over time.
 * 3. delivered.c then asks git and the journal which commits, branches and files the period left.
 * 4. text.c shows the result in the terminal or as JSON, and html.c as a page.
 *
 * The result has secret values masked, but is otherwise raw text from the agent. Whoever shows a string
 * escapes it. */
#ifndef SAFESH_CLI_REPORT_SUMMARY_H
#define SAFESH_CLI_REPORT_SUMMARY_H

#include "base/json.h"
#include "run/session.h"

#include <time.h>

enum { REPORT_ROWS = 10, REPORT_MAX_ROWS = 1000, CHART_BARS = 96 };

/* A request has one of the first three, and may have the last too. */
enum mark { MARK_PASSED, MARK_FAILED, MARK_REFUSED, MARK_DELETED, MARK_COUNT };

/* Requests counted over time, in a fixed number of bars that widen as needed. Zeroed, it is empty. */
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

/* What needs the user, what was lost, what was delivered, and the rest. */
enum topic {
    TOPIC_WAITING,
    TOPIC_LOST,
    TOPIC_NOTES,
    TOPIC_COMMITS,
    TOPIC_BRANCHES,
    TOPIC_PUSHES,
    TOPIC_PULL_REQUESTS,
    TOPIC_CHANGED,
    TOPIC_RUNS_OUTSIDE,
    TOPIC_JOBS,
    TOPIC_LIMITS,
    TOPIC_FAILED,
    TOPIC_DELETED,
    TOPIC_REFUSED,
    TOPIC_PACKAGES,
    TOPIC_HOSTS,
    TOPIC_COUNT
};

enum tone { TONE_PLAIN, TONE_ATTENTION, TONE_TROUBLE };

extern const struct topic_label {
    const char *name, *title;
    enum tone tone;
    /* The singular and plural, for a topic of delivered work, whose rows keep their order. Otherwise NULL. */
    const char *one, *many;
} topic_labels[TOPIC_COUNT];

/* One event, or the newest of `count` alike. Strings are raw: whoever shows one escapes it. */
struct report_row {
    const char *id, *subject, *detail;
    const char *action; /* The command that deals with it, or NULL. */
    const char *output; /* The last lines of a failure's, or NULL. */
    const char *patch;  /* A changed file's, if the query asks for it. Or NULL. */
    time_t time;
    uint64_t count;
    uint64_t weight; /* How much it deleted or lost. */
    bool settled;    /* Undone or answered. */
};

struct report_section {
    VEC(struct report_row) rows; /* The most urgent first. */
    uint64_t open;               /* Events that are not settled. */
    uint64_t total, left_out;    /* Events, and those that no row stands for. */
};

struct report {
    const char *workspace;
    struct strings warnings; /* What needs the user before all else. */
    const char *dropped;     /* What the journal gave up early, or NULL. */
    uint64_t rebuildable;    /* Changed files that are only counted. */
    struct chart chart;
    struct report_section sections[TOPIC_COUNT];
};

struct report_query {
    const char *since; /* An id, an age, or NULL for the whole log. */
    size_t rows;       /* In each section. */
    bool patches;
};

MUST_CHECK bool report_gather(struct arena *arena, const struct session *session, struct report_query query,
                              struct report *report, struct error *error);

const char *report_page(struct arena *arena, const struct report *report);

/* In the reader's time zone. */
const char *report_time(struct arena *arena, time_t time);
/* How many requests, and from when to when. */
const char *report_period(struct arena *arena, const struct chart *chart);
/* What waits, what was lost and what was delivered, in a sentence each. */
struct strings report_headlines(struct arena *arena, const struct report *report);
const char *report_left_out(struct arena *arena, const struct report_section *section);

#endif
