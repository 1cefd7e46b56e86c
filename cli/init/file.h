/* cli/init/file.h: one settings file, from reading it to replacing it. Failures are in `edit.error`. */
#ifndef SAFESH_CLI_INIT_FILE_H
#define SAFESH_CLI_INIT_FILE_H

#include "cli/init/edit.h"

#include <sys/stat.h>

enum { SETTINGS_LIMIT = 16 << 20 };

struct edited_file {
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

MUST_CHECK bool edited_file_open(struct arena *arena, cJSON *receipt, const struct settings_file *file,
                                 struct edited_file *edited);
/* These change only the draft and the receipt, in memory. */
MUST_CHECK bool edited_file_apply(struct edited_file *edited);
MUST_CHECK bool edited_file_revert(struct edited_file *edited);
/* Deletes a file that init made, once it is empty. */
MUST_CHECK bool edited_file_save(struct edited_file *edited);

#endif
