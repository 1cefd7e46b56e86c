/* config/keys.h: the keys of the configuration file: how each is read, and what a project may do with it. */
#ifndef SAFESH_CONFIG_KEYS_H
#define SAFESH_CONFIG_KEYS_H

#include "base/json.h"
#include "config/config.h"
#include "config/yaml.h"

/* Each lays what it is given over `config`, whose `home` must be set. */
MUST_CHECK bool config_read_tree(struct arena *arena, const struct node *root, struct config *config,
                                 struct error *error);
MUST_CHECK bool config_tighten_tree(struct arena *arena, const struct node *root, struct config *config,
                                    struct error *error);
MUST_CHECK bool config_read_profile(const struct node *node, struct config *config, struct error *error);

/* Every key that has a value, nested as in the file. Without units, sizes and durations are numbers. */
cJSON *config_json(struct arena *arena, const struct config *config, bool with_units);

#endif
