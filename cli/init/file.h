/* cli/init/file.h: one settings file, from reading it to replacing it. Failures are in `edit.error`. */
#ifndef SAFESH_CLI_INIT_FILE_H
#define SAFESH_CLI_INIT_FILE_H

#include "cli/init/edit.h"

#include <sys/stat.h>

enum { SETTINGS_LIMIT = 16 << 20 };

struct draft {
    const struct settings_file *file;
    const char *target; /* Behind any symbolic link. */
    const char *mark;   /* The byte order mark, or "". */
    bool exists, is_link;
    struct stat status;
    cJSON *record; /* In the receipt. */
    struct edit edit;
};

/* Adds the member if it is missing. */
cJSON *receipt_member(cJSON *object, const char *name, cJSON *(*create)(void));

MUST_CHECK bool draft_open(struct arena *arena, cJSON *receipt, const struct settings_file *file,
                           struct draft *draft);
/* These change only the draft and the receipt, in memory. */
MUST_CHECK bool draft_apply(struct draft *draft);
MUST_CHECK bool draft_revert(struct draft *draft);
/* Deletes a file that init made, once it is empty. */
MUST_CHECK bool draft_save(struct draft *draft);

#endif
