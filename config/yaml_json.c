#include "config/yaml_json.h"

#include "base/memory.h"

#include <string.h>
#include <yaml.h>

enum { MAX_DEPTH = 32 };

struct yaml_builder {
    struct arena *arena;
    cJSON *open[MAX_DEPTH];
    size_t depth;
    const char *key; /* NULL while a mapping waits for one. */
};

static void add_value(struct yaml_builder *builder, cJSON *value)
{
    if (cJSON_IsArray(builder->open[builder->depth]))
        cJSON_AddItemToArray(builder->open[builder->depth], value);
    else
        cJSON_AddItemToObject(builder->open[builder->depth], builder->key ? builder->key : "", value);
    builder->key = NULL;
}

static bool add_event(struct yaml_builder *builder, const yaml_event_t *event)
{
    if (event->type == YAML_MAPPING_START_EVENT || event->type == YAML_SEQUENCE_START_EVENT) {
        if (builder->depth + 1 == MAX_DEPTH)
            return false;
        cJSON *parent = event->type == YAML_MAPPING_START_EVENT ? cJSON_CreateObject() : cJSON_CreateArray();
        add_value(builder, parent);
        builder->open[++builder->depth] = parent;
    } else if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT) {
        builder->depth--;
    } else if (event->type == YAML_ALIAS_EVENT) {
        add_value(builder, cJSON_CreateNull());
    } else if (event->type == YAML_SCALAR_EVENT) {
        const char *text = (const char *)event->data.scalar.value;
        if (cJSON_IsObject(builder->open[builder->depth]) && !builder->key)
            builder->key = arena_string(builder->arena, text);
        else
            add_value(builder, cJSON_CreateString(text));
    }
    return true;
}

const cJSON *yaml_to_json(struct arena *arena, const char *text)
{
    struct yaml_builder builder = {arena, .open = {json_own(arena, cJSON_CreateArray())}};
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        memory_exhausted();
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    bool valid = true;
    for (bool ended = false; valid && !ended;) {
        yaml_event_t event;
        valid = yaml_parser_parse(&parser, &event) && add_event(&builder, &event);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    const bool had_memory = parser.error != YAML_MEMORY_ERROR;
    yaml_parser_delete(&parser);
    if (!had_memory)
        memory_exhausted();
    return valid ? builder.open[0] : NULL;
}
