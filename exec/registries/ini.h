/* exec/registries/ini.h: reads the user's own settings files for package managers. */
#ifndef SAFESH_EXEC_REGISTRIES_INI_H
#define SAFESH_EXEC_REGISTRIES_INI_H

#include "base/json.h"
#include "base/text.h"
#include "view/view.h"

enum dialect {
    DIALECT_PLAIN, /* key = value, as in .npmrc. */
    DIALECT_PIP,   /* key = value or key: value, and an indented line goes on with the value. */
    DIALECT_YARN,  /* key value, as in .yarnrc. */
};

struct ini_entry {
    const char *name; /* SECTION.KEY, or KEY outside a section. */
    const char *value;
};

struct ini {
    VEC_FIELDS(struct ini_entry);
};

/* `path` is absolute, from the home folder, or NULL. Gives NULL unless it is a regular file that can be read,
 * and that no command can write. */
const char *mirrors_read(struct arena *arena, const struct view *view, const char *path);

/* Adds to `entries`. `text` may be NULL. Lines that make no sense are the tool's to complain of. */
void ini_parse(struct arena *arena, const char *text, enum dialect dialect, struct ini *entries);
/* Adds the strings of a TOML or YAML tree under dotted names. A list is one value, with spaces between. */
void ini_add_tree(struct arena *arena, const char *name, const cJSON *tree, struct ini *entries);
/* The last value of `name`, or NULL. */
const char *ini_find(const struct ini *entries, const char *name);

#endif
