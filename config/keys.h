/* config/keys.h: the keys of the configuration file, for config.c. */
#ifndef SAFESH_CONFIG_KEYS_H
#define SAFESH_CONFIG_KEYS_H

#include "config/config.h"
#include "config/yaml.h"

/* Each lays what it is given over `config`, whose `home` must be set. */
MUST_CHECK bool config_read_tree(struct arena *arena, const struct node *root, struct config *config,
                                 struct error *error);
MUST_CHECK bool config_tighten_tree(struct arena *arena, const struct node *root, struct config *config,
                                    struct error *error);
MUST_CHECK bool config_read_profile(const struct node *node, struct config *config, struct error *error);

#endif
