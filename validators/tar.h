/* validators/tar.h: tar's paths, whose roles depend on its mode and on each `-C` before them. */
#ifndef SAFESH_VALIDATORS_TAR_H
#define SAFESH_VALIDATORS_TAR_H

#include "validators/context.h"

/* The rule gives the archive, `-C` and the members the role `text`. */
check_function tar_check;

#endif
