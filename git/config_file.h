/* git/config_file.h: reads git's configuration files, where a process to ask git would cost too much. */
#ifndef SAFESH_GIT_CONFIG_FILE_H
#define SAFESH_GIT_CONFIG_FILE_H

#include "base/error.h"
#include "base/text.h"
#include "base/vec.h"

struct git_setting {
    const char *section, *key; /* In lower case. */
    const char *subsection;    /* Or NULL. */
    const char *value;
};

/* The same with its name in one piece, as `git config --list` prints it. */
struct git_variable {
    const char *name, *value;
    const char *file;   /* Where it is set. */
    bool of_repository; /* From git_candidate_settings: `file` is the repository's own, and no include. */
};

struct git_variables {
    VEC_FIELDS(struct git_variable);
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

/* Adds the settings of one file, without following its includes. A missing file has none. False if it cannot
 * be read to its end. */
MUST_CHECK bool git_config_file_read(struct arena *arena, const char *path, struct git_variables *settings);
/* The user's global files, in git's order. */
struct strings git_user_files(struct arena *arena, const char *home);
/* Where git looks for the user's `ignore` and `attributes`. */
const char *git_user_folder(struct arena *arena, const char *home);
/* The git folder that has the settings and hooks. It differs from `git_dir` for a linked worktree. */
const char *git_common_dir(struct arena *arena, const char *git_dir);

/* Whether a setting matches one of `patterns`, which spaces separate. Each is an fnmatch pattern for NAME, or
 * NAME=VALUE where only that value will do. */
bool git_setting_among(const char *name, const char *value, const char *patterns);
/* Whether it is known to make git run no program and send nothing elsewhere, wherever it is set. */
bool git_setting_is_inert(const struct git_variable *setting);
/* The id that stands for no object. */
bool git_is_null_id(const char *id);

#endif
