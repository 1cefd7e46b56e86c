/* cli/report/text.h: the report as a page, and the wording that the page shares with the terminal. */
#ifndef SAFESH_CLI_REPORT_TEXT_H
#define SAFESH_CLI_REPORT_TEXT_H

#include "cli/report/summary.h"

const char *report_page(struct arena *arena, const struct report *report);

/* In the reader's time zone. */
const char *report_time(struct arena *arena, time_t time);
/* How many requests, and from when to when. */
const char *report_period(struct arena *arena, const struct chart *chart);
const char *report_left_out(struct arena *arena, const struct report_section *section);

#endif
