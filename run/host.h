/* run/host.h: how safesh itself opens a file outside the sandbox. */
#ifndef SAFESH_RUN_HOST_H
#define SAFESH_RUN_HOST_H

#include "base/error.h"
#include "base/text.h"

/* Opens a regular file that commands can also reach, so never through a symlink. Negative on failure. */
MUST_CHECK int host_open_file(const char *path, int flags);

#endif
