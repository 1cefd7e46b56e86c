/* cli/init/edit.h: edits a client's settings file, and leaves every other byte as it is. */
#ifndef SAFESH_CLI_INIT_EDIT_H
#define SAFESH_CLI_INIT_EDIT_H

#include "base/json.h"
#include "cli/init/clients.h"

#include <sys/stat.h>

struct edit {
    struct arena *arena;
    const char *text, *newline;
    struct strings shown; /* The change, as lines that start with + or -. */
    cJSON *steps;         /* An array: what was done to a JSON file, oldest first. */
    struct error error;
};

void edit_splice(struct edit *edit, const char *from, const char *to, const char *replacement);
void edit_show(struct edit *edit, char sign, const char *key, const char *value);
/* Whether both texts start with the same JSON value. */
bool edit_same_value(const char *left, const char *right);

/* The text is a valid JSON object. */
MUST_CHECK bool edit_json_set(struct edit *edit, const struct client_setting *setting);
/* Takes back the items that an earlier run added and `file` no longer has, such as a hook with an old path.
 */
void edit_json_drop_outdated(struct edit *edit, const struct settings_file *file);
/* Where in its list an item stands, or -1. */
int edit_json_index(struct edit *edit, const struct client_setting *item);
/* Takes back each step whose result is still there. */
void edit_json_revert(struct edit *edit);

/* Each line that is added or put aside carries a mark, so the file is its own record. */
MUST_CHECK bool edit_toml_set(struct edit *edit, const struct client_setting *setting);
MUST_CHECK bool edit_toml_revert(struct edit *edit);
MUST_CHECK bool edit_toml_drop_table(struct edit *edit, const char *table);

/* The text from the start of the key's value on, or NULL if there is none. */
const char *edit_json_get(struct edit *edit, const char *key);
const char *edit_toml_get(struct edit *edit, const char *key);

enum { SETTINGS_LIMIT = 16 << 20 };

/* One file, from reading it to replacing it. Failures are in `edit.error`. */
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
