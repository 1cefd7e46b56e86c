/* tests/support/scratch.h: folders that tests and benchmarks may ruin. */
#ifndef SAFESH_TESTS_SUPPORT_SCRATCH_H
#define SAFESH_TESTS_SUPPORT_SCRATCH_H

#include "base/arena.h"

#include <stdbool.h>

/* For mkdtemp. Not under /tmp: the sandbox has a /tmp of its own, where any path is writable. */
#define SCRATCH_TEMPLATE "/var/tmp/safesh-XXXXXX"
/* Names the folder that holds every fixture of one run of the test program. */
#define SCRATCH_VARIABLE "SAFESH_TEST_SCRATCH"
/* In a scratch folder, the start of the names of the files that sanitizers report to. */
#define SCRATCH_REPORT "sanitizer-report"

/* Removes the reports in `folder` and gives their text, which is empty if there are none. */
const char *scratch_take_reports(struct arena *arena, const char *folder);
/* Removes a tree, whatever its modes, and follows no symlink. False if something is left. */
bool scratch_remove(const char *path);

#endif
