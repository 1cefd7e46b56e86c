/* run/builds.h: tells builds and tests from other commands, whose failures are no news in the morning. */
#ifndef SAFESH_RUN_BUILDS_H
#define SAFESH_RUN_BUILDS_H

#include "base/vec.h"

bool builds_include(const struct strings *argv);
/* Names what the command builds or tests. The first is its own name, and any others are those of wider runs,
 * such as `pytest` for `pytest tests/a.py`, whose passing covers it. */
struct strings builds_names(struct arena *arena, const struct strings *argv);

#endif
