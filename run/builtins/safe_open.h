/* run/builtins/safe_open.h: how safesh itself opens a file outside the sandbox. */
#ifndef SAFESH_RUN_BUILTINS_SAFE_OPEN_H
#define SAFESH_RUN_BUILTINS_SAFE_OPEN_H

#include "base/error.h"
#include "base/text.h"

/* Opens a regular file that commands can also reach, so never through a symlink. Negative on failure. */
MUST_CHECK int safe_open_file(const char *path, int flags);

#endif
