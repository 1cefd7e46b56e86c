#include "base/json.h"

#include "base/memory.h"
#include "base/quote.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(size_t size)
{
    return memory_resize(NULL, size);
}

/* With these hooks no cJSON call returns for want of memory. */
__attribute__((constructor)) static void install_hooks(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
}

static void release(void *value)
{
    cJSON_Delete(value);
}

cJSON *json_own(struct arena *arena, cJSON *value)
{
    arena_defer(arena, release, value);
    return value;
}

cJSON *json_object(struct arena *arena)
{
    return json_own(arena, cJSON_CreateObject());
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static cJSON *create_string(const char *bytes, size_t length)
{
    ARENA_SCOPED(scratch);
    return cJSON_CreateString(quote_utf8(&scratch, bytes, length));
}

void json_add_bytes(cJSON *object, const char *name, const char *bytes, size_t length)
{
    cJSON_AddItemToObject(object, name, create_string(bytes, length));
}

void json_add_string(cJSON *object, const char *name, const char *string)
{
    if (string)
        json_add_bytes(object, name, string, strlen(string));
}

void json_add_strings(cJSON *object, const char *name, const struct strings *list)
{
    cJSON *array = cJSON_AddArrayToObject(object, name);
    VEC_EACH (string, list)
        cJSON_AddItemToArray(array, create_string(*string, strlen(*string)));
}

void json_add_count(cJSON *object, const char *name, uint64_t count)
{
    cJSON_AddNumberToObject(object, name, (double)count);
}

const char *json_print(struct arena *arena, const cJSON *value)
{
    char *line = cJSON_PrintUnformatted(value);
    if (!line)
        memory_exhausted();
    arena_defer(arena, free, line);
    return line;
}

static bool is_hex(const char *digits, const char *end)
{
    for (int i = 0; i < 4; i++)
        if (digits + i == end || !isxdigit((unsigned char)digits[i]))
            return false;
    return true;
}

/* cJSON ends a string silently at a NUL, at \u0000, and at a \u with bad digits. */
static bool check_strings_whole(const char *bytes, size_t length, struct error *error)
{
    if (memchr(bytes, '\0', length))
        return fail(error, "it holds a NUL byte; the text must be UTF-8");
    const char *const end = bytes + length;
    for (const char *at = bytes; end - at > 1; at++) {
        if (*at != '\\' || *++at != 'u')
            continue;
        if (!is_hex(at + 1, end))
            return fail(error, "it is not valid JSON: \\u needs four hexadecimal digits");
        if (memcmp(at + 1, "0000", 4) == 0)
            return fail(error, "a string holds a NUL (\\u0000)");
    }
    return true;
}

static const char *skip_space(const char *at, const char *end)
{
    while (at < end && isspace((unsigned char)*at))
        at++;
    return at;
}

static bool follows_comma(const char *bytes, const char *at)
{
    while (at > bytes && isspace((unsigned char)at[-1]))
        at--;
    return at > bytes && at[-1] == ',';
}

/* Advice for what people type into JSON, or "". Where cJSON expects a name, it stops one byte late. */
static const char *advice_at(const char *bytes, const char *stop, const char *end)
{
    for (const char *at = stop - (stop > bytes); at <= stop && at < end; at++) {
        if (*at == '/' || *at == '#')
            return "; it cannot hold a comment";
        if (*at == '`')
            return "; remove the Markdown fence";
        if ((*at == ']' || *at == '}') && follows_comma(bytes, at))
            return "; remove the trailing comma";
    }
    return "";
}

static bool fail_syntax(const char *bytes, const char *stop, const char *end, struct error *error)
{
    size_t line = 1;
    for (const char *at = bytes; at < stop; at++)
        line += *at == '\n';
    return fail(error, "it is not valid JSON near byte %td, on line %zu%s", stop - bytes + 1, line,
                advice_at(bytes, stop, end));
}

static bool parse_value(struct arena *arena, const char *bytes, size_t length, cJSON **object,
                        struct error *error)
{
    const char *const end = bytes + length;
    if (skip_space(bytes, end) == end)
        return fail(error, "it is empty");
    const char *stop = bytes;
    *object = json_own(arena, cJSON_ParseWithLengthOpts(bytes, length, &stop, false));
    if (*object)
        stop = skip_space(stop, end);
    return (*object && stop == end) || fail_syntax(bytes, stop, end, error);
}

cJSON *json_parse(struct arena *arena, const char *bytes, size_t length, struct error *error)
{
    cJSON *object = NULL;
    const bool parsed =
        check_strings_whole(bytes, length, error) && parse_value(arena, bytes, length, &object, error);
    return parsed ? object : NULL;
}

cJSON *json_parse_object(struct arena *arena, const char *bytes, size_t length, struct error *error)
{
    cJSON *value = json_parse(arena, bytes, length, error);
    return value && (cJSON_IsObject(value) || fail(error, "it is not a JSON object")) ? value : NULL;
}

cJSON *json_member(const cJSON *object, const char *name)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}

const cJSON *json_xml_child(const cJSON *element, const char *tag)
{
    JSON_EACH (entry, element)
        if (json_member(entry, tag))
            return json_member(entry, tag);
    return NULL;
}

const char *json_string(const cJSON *object, const char *name, const char *fallback)
{
    const char *string = cJSON_GetStringValue(json_member(object, name));
    return string ? string : fallback;
}

bool json_count(const cJSON *value, uint64_t *count)
{
    const double largest_exact = 0x1p53;
    if (!cJSON_IsNumber(value) || !(value->valuedouble >= 0 && value->valuedouble <= largest_exact))
        return false;
    *count = (uint64_t)value->valuedouble;
    return (double)*count == value->valuedouble;
}

uint64_t json_count_of(const cJSON *object, const char *name)
{
    uint64_t count;
    return json_count(json_member(object, name), &count) ? count : 0;
}
