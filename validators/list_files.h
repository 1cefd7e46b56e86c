/* validators/list_files.h: a look at what a folder holds, at a bounded cost. */
#ifndef SAFESH_VALIDATORS_LIST_FILES_H
#define SAFESH_VALIDATORS_LIST_FILES_H

#include "validators/context.h"

enum { LIST_MAX_ENTRIES = 10000, LIST_MAX_IN_FOLDER = 2500 };

struct tree {
    struct strings files;        /* All but folders, as paths below the top. */
    struct strings repositories; /* Each `.git`, likewise. */
    bool partial;                /* There was more than the limits let it see. */
};

/* Nearest first, from the host's folder `top`. Enters no symlink, `.git` or disposable folder. */
struct tree list_files(const struct check_context *context, const char *top);

#endif
