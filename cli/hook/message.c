#include "cli/hook/message.h"

#include "base/path.h"
#include "base/text.h"

#include <inttypes.h>

static const char *const event_names[] = {[HOOK_BEFORE] = "PreToolUse BeforeTool",
                                          [HOOK_AFTER] = "PostToolUse AfterTool",
                                          [HOOK_FAILED] = "PostToolUseFailure"};

struct message_reader {
    struct arena *arena;
    struct hook_message *message;
    struct error *error;
};

static bool add_path(struct message_reader *reader, const char *path, enum file_use use)
{
    if (reader->message->paths.count == HOOK_MAX_PATHS)
        return fail(reader->error, "it names more than %d files", HOOK_MAX_PATHS);
    VEC_PUSH(reader->arena, &reader->message->paths, (struct hook_path){path, use});
    return true;
}

/* Clients differ on an indented header, which in an update may be a line of context. It counts here: to judge
 * a path too many is safe. Space before a path is kept, so that the path is refused as ambiguous. */
static bool read_patch_line(struct message_reader *reader, const char *line, const char **updated)
{
    static const struct {
        const char *header;
        enum file_use use;
    } headers[] = {{"*** Add File:", USE_WRITE},
                   {"*** Update File:", USE_EDIT},
                   {"*** Delete File:", USE_DELETE},
                   {"*** Move to:", USE_WRITE}};
    const char *text = text_trim(reader->arena, line, strlen(line));
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        if (!starts_with(text, headers[i].header))
            continue;
        const char *path = text + strlen(headers[i].header);
        path += *path == ' ';
        if (starts_with(text, "*** Move") && *updated && !add_path(reader, *updated, USE_DELETE))
            return false;
        *updated = headers[i].use == USE_EDIT ? path : NULL;
        return add_path(reader, path, headers[i].use);
    }
    return !starts_with(line, "***") || equals(text, "*** Begin Patch") || equals(text, "*** End Patch") ||
           equals(text, "*** End of File") ||
           fail(reader->error, "the patch has an unknown header: %.60s", text);
}

static bool read_patch(struct message_reader *reader, const char *patch)
{
    if (!strstr(patch, "*** Begin Patch") || !strstr(patch, "*** End Patch"))
        return fail(reader->error, "the patch lacks `*** Begin Patch` or `*** End Patch`");
    const struct strings lines = strings_split(reader->arena, patch, "\n");
    const char *updated = NULL;
    VEC_EACH (line, &lines)
        if (!read_patch_line(reader, *line, &updated))
            return false;
    return reader->message->paths.count || fail(reader->error, "the patch names no file");
}

static bool read_path(struct message_reader *reader, const char *name, const cJSON *value)
{
    const struct client_tool *tool = reader->message->tool;
    if (cJSON_IsNull(value))
        return true;
    if (!cJSON_IsString(value))
        return fail(reader->error, "`%s` is not a path", name);
    return !*value->valuestring || add_path(reader, value->valuestring, tool->use);
}

/* A pattern may lead out of its folder, so the part before its first wildcard is a path too. */
static bool read_glob(struct message_reader *reader, const char *pattern)
{
    size_t length = strcspn(pattern, "*?[{(");
    const char *rest = pattern + length;
    if (strstr(rest, "../") || ends_with(rest, "..") || strstr(rest, "{/") || strstr(rest, ",/"))
        return fail(reader->error, "the pattern may lead to another folder: give that folder as the path");
    while (length > 0 && pattern[length - 1] != '/')
        length--;
    const char *folder = arena_copy(reader->arena, pattern, length);
    for (size_t i = 0; length && i < reader->message->paths.count; i++) {
        struct hook_path *root = &reader->message->paths.items[i];
        root->path = equals(root->path, ".") ? folder : path_join(reader->arena, root->path, folder);
    }
    return true;
}

static bool read_member(struct message_reader *reader, const cJSON *member)
{
    const struct client_tool *tool = reader->message->tool;
    if (tool->patch && equals(member->string, tool->patch) && cJSON_IsString(member))
        return read_patch(reader, member->valuestring);
    if (!tool->path || !is_among(member->string, tool->path))
        return true;
    if (!cJSON_IsArray(member))
        return read_path(reader, member->string, member);
    JSON_EACH (item, member)
        if (!read_path(reader, member->string, item))
            return false;
    return true;
}

static struct hook_search read_search(const struct client_tool *tool, const cJSON *input)
{
    const char *filter = tool->filter ? json_string(input, tool->filter, "") : "";
    const cJSON *ignored = tool->ignored ? json_member(input, tool->ignored) : NULL;
    return (struct hook_search){
        .pattern = json_string(input, "pattern", ""),
        .filter = *filter ? filter : NULL,
        .reads_ignored = ignored && !cJSON_IsFalse(ignored),
        .shows_lines =
            !tool->mode || !is_among(json_string(input, tool->mode, "count"), "count files_with_matches")};
}

static bool read_input(struct message_reader *reader)
{
    const struct hook_message *message = reader->message;
    const struct client_tool *tool = message->tool;
    if (tool->patch && cJSON_IsString(message->input))
        return read_patch(reader, message->input->valuestring);
    if (!cJSON_IsObject(message->input))
        return fail(reader->error, "`tool_input` is not an object");
    if (tool->use <= USE_SERVER)
        return true;
    if (tool->use == USE_SEARCH)
        reader->message->search = read_search(tool, message->input);
    JSON_EACH (member, message->input)
        if (!read_member(reader, member))
            return false;
    if (!message->paths.count && tool->use <= USE_SEARCH && !add_path(reader, ".", tool->use))
        return false;
    if (!message->paths.count && !tool->optional)
        return fail(reader->error, "the call names no file");
    return !tool->glob || read_glob(reader, json_string(message->input, tool->glob, ""));
}

static bool read_event(const cJSON *object, struct hook_message *message, struct error *error)
{
    const char *name = json_string(object, "hook_event_name", "");
    for (message->event = HOOK_BEFORE; message->event <= HOOK_FAILED; message->event++)
        if (is_among(name, event_names[message->event]))
            return true;
    return fail(error, "unknown event `%.60s`", name);
}

static bool read_tool(const struct client *client, const cJSON *object, struct hook_message *message,
                      struct error *error)
{
    const char *name = json_string(object, "tool_name", "");
    for (message->tool = client->tools; message->tool && message->tool->name; message->tool++)
        if (equals(message->tool->name, name))
            return true;
    return fail(error, "`%.60s` is no tool of %s that safesh knows", name, client->title);
}

bool hook_message_read(struct arena *arena, const struct client *client, const char *bytes, size_t length,
                       struct hook_message *message, struct error *error)
{
    const cJSON *object = json_parse_object(arena, bytes, length, error);
    *message = (struct hook_message){.cwd = json_string(object, "cwd", ""),
                                     .input = json_member(object, "tool_input")};
    if (!object || !read_event(object, message, error) || !read_tool(client, object, message, error))
        return false;
    if (*message->cwd != '/')
        return fail(error, "`cwd` is not an absolute path");
    /* Some clients give a call no id. Its paths then tell it from those beside it. */
    const char *id = json_string(object, "tool_use_id", NULL);
    if ((message->event == HOOK_BEFORE || !id) &&
        !read_input(&(struct message_reader){arena, message, error}))
        return false;
    struct text call = {.arena = arena};
    text_printf(&call, "%s %s %s", json_string(object, "session_id", ""), message->tool->name, id ? id : "");
    for (size_t i = 0; !id && i < message->paths.count; i++)
        text_printf(&call, " %s", message->paths.items[i].path);
    message->call = arena_printf(arena, "%016" PRIx64, stable_hash(text_string(&call)));
    return true;
}
