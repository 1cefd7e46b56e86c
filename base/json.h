/* base/json.h: cJSON with checked allocation, values owned by an arena, and only valid UTF-8 written. */
#ifndef SAFESH_BASE_JSON_H
#define SAFESH_BASE_JSON_H

#include "base/error.h"
#include "base/vec.h"

#include <cjson/cJSON.h>
#include <stdint.h>

cJSON *json_object(struct arena *arena);
/* Gives `value`, which may be NULL, and frees it with the arena. */
cJSON *json_own(struct arena *arena, cJSON *value);
/* A new object at the end of `array`. */
cJSON *json_append_object(cJSON *array);
/* These copy their values. A NULL `string` adds nothing. */
void json_add_bytes(cJSON *object, const char *name, const char *bytes, size_t length);
void json_add_string(cJSON *object, const char *name, const char *string);
void json_add_strings(cJSON *object, const char *name, const struct strings *list);
void json_add_count(cJSON *object, const char *name, uint64_t count);
/* One line, without a newline. */
const char *json_print(struct arena *arena, const cJSON *value);

/* Exactly one value, with no NUL in any string; otherwise NULL. A byte order mark is skipped. */
MUST_CHECK cJSON *json_parse(struct arena *arena, const char *bytes, size_t length, struct error *error);
/* The same, for an object. */
MUST_CHECK cJSON *json_parse_object(struct arena *arena, const char *bytes, size_t length,
                                    struct error *error);
/* NULL unless `object` is an object that has it. */
cJSON *json_member(const cJSON *object, const char *name);
/* The first child `tag` of a decoded XML element, which is a list of {TAG: CONTENTS}. Or NULL. */
const cJSON *json_xml_child(const cJSON *element, const char *tag);
/* `fallback` unless the member is a string. */
const char *json_string(const cJSON *object, const char *name, const char *fallback);
/* False unless `value` is a whole number that is not negative. */
MUST_CHECK bool json_count(const cJSON *value, uint64_t *count);
/* The member if it is such a number, and otherwise 0. */
uint64_t json_count_of(const cJSON *object, const char *name);

#define JSON_EACH(item, parent) /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */ \
    for (const cJSON *item = cJSON_GetArrayItem((parent), 0); (item); (item) = (item)->next)

#endif
