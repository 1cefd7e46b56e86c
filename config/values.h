/* config/values.h: what the texts in the configuration file must look like. */
#ifndef SAFESH_CONFIG_VALUES_H
#define SAFESH_CONFIG_VALUES_H

#include "config/config.h"
#include "config/yaml.h"

/* One key's value on its way to its field. */
struct key_value {
    struct arena *arena;
    struct config *config;
    struct error *error;
    const struct config_key *key;
    const struct node *node;
    void *field;
    bool from_project;
};

struct config_key {
    const char *section; /* "" at the top level, and dotted if it is nested. */
    const char *name;
    size_t offset;
    bool (*read)(const struct key_value *value);
    /* For a text or a list: may rewrite the item. Gives NULL, or what the item must be. */
    const char *(*accept)(const struct key_value *value, const char **item);
    /* Stands in for `read` in a project's file. NULL if the key can only widen. */
    bool (*tighten)(const struct key_value *value);
};

/* Expands a leading `~`, and drops `.` and spare slashes. `..` stays, since it may follow a symlink. */
const char *config_tidy_path(struct arena *arena, const char *home, const char *path);

const char *accept_grant(const struct key_value *value, const char **item);
const char *accept_protected(const struct key_value *value, const char **item);
const char *accept_secret(const struct key_value *value, const char **item);
const char *accept_folder_name(const struct key_value *value, const char **item);
const char *accept_variable(const struct key_value *value, const char **item);
const char *accept_branch(const struct key_value *value, const char **item);
const char *accept_pattern(const struct key_value *value, const char **item);
const char *accept_module(const struct key_value *value, const char **item);
const char *accept_host(const struct key_value *value, const char **item);
const char *accept_port(const struct key_value *value, const char **item);
const char *accept_package(const struct key_value *value, const char **item);
const char *accept_url(const struct key_value *value, const char **item);
const char *accept_word(const struct key_value *value, const char **item);
const char *accept_argument(const struct key_value *value, const char **item);

#endif
