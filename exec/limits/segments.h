/* exec/limits/segments.h: System V shared memory, which outlives its processes in the workspace's IPC
 * namespace. A segment is a command's if one of its processes made it, or if it is newer than the command and
 * its maker is gone. */
#ifndef SAFESH_EXEC_LIMITS_SEGMENTS_H
#define SAFESH_EXEC_LIMITS_SEGMENTS_H

#include "exec/limits/processes.h"

/* For the watchdog: the bytes of memory in the command's segments. */
uint64_t segments_bytes(const struct process_scan *scan);
/* For the launcher, once the command's processes are gone. A little may stay for later commands, as on any
 * machine. Beyond that, the command's unattached segments are removed, since no limit would count them. */
void segments_release(time_t started);

#endif
