/* cli/init/edit.h: changes to a settings file's text that leave every other byte as it is. No I/O. */
#ifndef SAFESH_CLI_INIT_EDIT_H
#define SAFESH_CLI_INIT_EDIT_H

#include "base/json.h"
#include "cli/init/clients.h"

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
MUST_CHECK bool edit_json_set(struct edit *edit, const struct setting *setting);
/* Takes back each step whose result is still there. */
void edit_json_revert(struct edit *edit);

/* Each line that is added or put aside carries a mark, so the file is its own record. */
MUST_CHECK bool edit_toml_set(struct edit *edit, const struct setting *setting);
MUST_CHECK bool edit_toml_revert(struct edit *edit);

#endif
