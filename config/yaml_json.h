/* config/yaml_json.h: another tool's YAML file, as JSON. config/yaml.h reads safesh's own. */
#ifndef SAFESH_CONFIG_YAML_JSON_H
#define SAFESH_CONFIG_YAML_JSON_H

#include "base/json.h"

/* A list of the documents in `text`. Every scalar is a string, and an alias is null. NULL if `text` is no
 * YAML, or nests too deeply. */
const cJSON *yaml_to_json(struct arena *arena, const char *text);

#endif
