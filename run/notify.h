/* run/notify.h: tells the user at once, through `notify.command`, what should not wait for the morning. */
#ifndef SAFESH_RUN_NOTIFY_H
#define SAFESH_RUN_NOTIFY_H

#include "run/types.h"

/* In the state folder. The second says why the last message could not be sent. */
#define NOTIFY_FOLDER "notify"
#define NOTIFY_FAILURE NOTIFY_FOLDER "/failure"

/* If the request was held, lost work or met a full journal. Returns at once: a process of its own sends the
 * text. Call it with one thread, and after leaving the queue, whose lock that process would inherit. */
void notify_of_run(const struct run *run);

#endif
