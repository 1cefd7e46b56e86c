/* cli/report/summary.h: a workspace's log, boiled down for the user who was away. docs/report.md describes
 * it. */
#ifndef SAFESH_CLI_REPORT_SUMMARY_H
#define SAFESH_CLI_REPORT_SUMMARY_H

#include "base/json.h"
#include "cli/report/chart.h"
#include "run/session.h"

enum { REPORT_ROWS = 10, REPORT_MAX_ROWS = 1000 };

/* In the order in which they need the reader. */
enum topic {
    TOPIC_WAITING,
    TOPIC_DELETED,
    TOPIC_JOBS,
    TOPIC_LIMITS,
    TOPIC_FAILED,
    TOPIC_REFUSED,
    TOPIC_PACKAGES,
    TOPIC_HOSTS,
    TOPIC_COUNT
};

enum tone { TONE_PLAIN, TONE_ATTENTION, TONE_TROUBLE };

extern const struct topic_label {
    const char *name, *title;
    enum tone tone;
} topic_labels[TOPIC_COUNT];

/* One event, or the newest of `count` alike. Strings are raw: whoever shows one escapes it. */
struct report_row {
    const char *id, *subject, *detail;
    const char *action; /* The command that deals with it, or NULL. */
    time_t time;
    uint64_t count;
    uint64_t files; /* How many it deleted. */
    bool settled;   /* Undone, answered, or passed later. */
};

struct report_section {
    VEC(struct report_row) rows; /* The most pressing first. */
    uint64_t total, left_out;    /* Events, and those that no row stands for. */
};

struct report {
    const char *workspace;
    struct chart chart;
    struct report_section sections[TOPIC_COUNT];
};

struct report_order {
    const char *since; /* An id, an age, or NULL for the whole log. */
    size_t rows;       /* In each section. */
};

MUST_CHECK bool report_gather(struct arena *arena, const struct session *session, struct report_order order,
                              struct report *report, struct error *error);

#endif
