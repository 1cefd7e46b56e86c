/* git/config_file.h: reads the syntax of git's configuration files. No I/O. */
#ifndef SAFESH_GIT_CONFIG_FILE_H
#define SAFESH_GIT_CONFIG_FILE_H

#include "base/text.h"

struct git_setting {
    const char *section, *key; /* In lower case. */
    const char *subsection;    /* Or NULL. */
    const char *value;
};

/* Start with `arena` and `next`, the file's text. */
struct git_config_file {
    struct arena *arena;
    const char *next;
    struct git_setting setting;
};

/* Moves `file->setting` on. False at the end, or where git would report an error. */
bool git_config_file_next(struct git_config_file *file);
/* Between a setting and its name in one piece, SECTION[.SUBSECTION].KEY. */
const char *git_config_file_name(struct arena *arena, const struct git_setting *setting);
struct git_setting git_config_file_setting(struct arena *arena, const char *name, const char *value);
/* Adds the setting with its section's heading. */
void git_config_file_write(struct text *text, const struct git_setting *setting);

#endif
