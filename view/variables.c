#include "view/variables.h"

#include "base/folder.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/path.h"
#include "data/variables.h"
#include "secrets/values.h"
#include "view/installations.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

enum { NOTE_MAX_BYTES = 4 << 20, BASE64_BITS = 6 };
enum { MSGPACK_SHORT_STRING = 0xa0, MSGPACK_SHORT_MAX = 31, MSGPACK_STRING = 0xd9 };

/* data/variables.yaml says what the fields mean. */
static const struct {
    const char *const *notes, *const *usual, *const *search_paths, *const *prefix_paths;
    const char *const *flags, *folder_options, *const *reserved, *const *homes;
} lists = DATA_PROJECT_VARIABLES;

/* In either alphabet. */
static struct text decode_base64(struct arena *arena, const char *encoded)
{
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    struct text bytes = {.arena = arena};
    for (unsigned bits = 0, count = 0; *encoded; encoded++) {
        const char *digit = strchr(alphabet, *encoded == '-' ? '+' : *encoded == '_' ? '/' : *encoded);
        if (!digit)
            break;
        bits = bits << BASE64_BITS | (unsigned)(digit - alphabet);
        count += BASE64_BITS;
        if (count >= CHAR_BIT) {
            count -= CHAR_BIT;
            text_add_char(&bytes, (char)(bits >> count));
        }
    }
    return bytes;
}

struct text variables_unpack(struct arena *arena, const char *note)
{
    const struct text packed = decode_base64(arena, note ? note : "");
    for (size_t room = packed.length * 4; room > 0 && room <= NOTE_MAX_BYTES; room *= 2) {
        char *bytes = arena_alloc(arena, room + 1, 1);
        uLongf length = room;
        const int result = uncompress((Bytef *)bytes, &length, (const Bytef *)packed.bytes, packed.length);
        if (result == Z_OK)
            return (struct text){arena, bytes, length, room + 1};
        if (result == Z_MEM_ERROR)
            memory_exhausted();
        if (result != Z_BUF_ERROR)
            break;
    }
    return (struct text){.arena = arena};
}

/* Neither form of a key can occur within a value: JSON escapes quotes there, and text has no such length
 * byte. */
bool variables_noted(const struct text *note, const char *name)
{
    if (note->length == 0)
        return false;
    const size_t length = strlen(name);
    const char *json = arena_printf(note->arena, "\"%s\":\"", name);
    const char *msgpack = length <= MSGPACK_SHORT_MAX
                              ? arena_printf(note->arena, "%c%s", (int)(MSGPACK_SHORT_STRING + length), name)
                              : arena_printf(note->arena, "%c%c%s", MSGPACK_STRING, (int)length, name);
    return memmem(note->bytes, note->length, json, strlen(json)) ||
           memmem(note->bytes, note->length, msgpack, strlen(msgpack));
}

/* A client that was started in another project still has that one's variables. */
static struct text direnv_note(const struct view_builder *builder)
{
    const char *folder = getenv("DIRENV_DIR"), *workspace = builder->view->workspace;
    const char *real = folder && *folder == '-' ? host_real(builder, folder + 1) : NULL;
    const bool is_ours = real && (path_within(workspace, real) || path_within(real, workspace));
    return variables_unpack(builder->arena, is_ours ? getenv("DIRENV_DIFF") : NULL);
}

/* conda keeps no note. Its variables come from `conda env config vars` and from its packages' scripts. */
static const char *conda_sources(const struct view_builder *builder, const char *prefix)
{
    struct arena *arena = builder->arena;
    struct text sources = {.arena = arena};
    text_add(&sources, host_text(builder, path_join(arena, prefix, "conda-meta/state")));
    const struct strings files = folder_matches(arena, path_join(arena, prefix, "etc/conda"), "*.d/*");
    VEC_EACH (file, &files)
        if (ends_with(*file, ".json") || (ends_with(*file, ".sh") && !strstr(*file, "/deactivate.d/")))
            text_add(&sources, host_text(builder, *file));
    return text_string(&sources);
}

static bool conda_sets(struct arena *arena, const char *sources, const char *name)
{
    return strstr(sources, arena_printf(arena, "\"%s\":", name)) ||
           strstr(sources, arena_printf(arena, "export %s=", name)) ||
           strstr(sources, arena_printf(arena, "\"%s,", name));
}

static bool matches_any(const char *const *patterns, const char *name)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0)
            return true;
    return false;
}

static void pass(struct view_builder *builder, const char *name, const char *value)
{
    struct view *view = builder->view;
    if (matches_any(lists.homes, name) && *value == '/' && !regions_writable(view, value))
        return;
    if (!values_pair_is_secret(name, value))
        strings_add(builder->arena, &view->project_env, arena_printf(builder->arena, "%s=%s", name, value));
    else if (!strings_contain(&builder->config->env_pass, name) &&
             !strings_contain(&view->withheld_env, name))
        strings_add(builder->arena, &view->withheld_env, name);
}

/* Some clients give their servers only the variables that they were told of, but direnv's note has the
 * values. */
static void pass_stripped(struct view_builder *builder, const struct text *direnv)
{
    struct error unread;
    const cJSON *note =
        direnv->length ? json_parse_object(builder->arena, direnv->bytes, direnv->length, &unread) : NULL;
    JSON_EACH (variable, json_member(note, "n"))
        if (variable->string && cJSON_IsString(variable) && !getenv(variable->string) &&
            !matches_any(lists.reserved, variable->string))
            pass(builder, variable->string, variable->valuestring);
}

static void pass_set_up(struct view_builder *builder)
{
    struct arena *arena = builder->arena;
    const struct text direnv = direnv_note(builder), mise = variables_unpack(arena, getenv("__MISE_DIFF"));
    pass_stripped(builder, &direnv);
    const char *prefix = host_place(builder, "$CONDA_PREFIX"),
               *conda = prefix ? conda_sources(builder, prefix) : "";
    for (char **variable = environ; (direnv.length || mise.length || prefix) && *variable; variable++) {
        const char *name = arena_copy(arena, *variable, strcspn(*variable, "=")), *value = getenv(name);
        const bool is_set_up =
            value && (variables_noted(&direnv, name) || variables_noted(&mise, name) ||
                      (prefix && (strstr(value, prefix) || conda_sets(arena, conda, name))));
        if (is_set_up && !matches_any(lists.reserved, name))
            pass(builder, name, value);
    }
}

/* A .pc file names the headers and libraries of its prefix. */
static void show_search_folder(struct view_builder *builder, const char *folder)
{
    const char *real =
        regions_show(builder, ends_with(folder, "/*") ? path_parent(builder->arena, folder) : folder);
    if (!real || !ends_with(real, "/pkgconfig"))
        return;
    const char *prefix = path_parent(builder->arena, real);
    while (!is_among(path_name(prefix), "lib lib64 share") && !equals(prefix, "/"))
        prefix = path_parent(builder->arena, prefix);
    installation_show_libraries(builder, path_parent(builder->arena, prefix));
}

static void pass_paths(struct view_builder *builder, const char *const *names,
                       void (*show)(struct view_builder *, const char *))
{
    for (; *names; names++) {
        const char *value = getenv(*names);
        if (!value)
            continue;
        strings_add(builder->arena, &builder->view->project_env,
                    arena_printf(builder->arena, "%s=%s", *names, value));
        const struct strings folders = strings_split(builder->arena, value, ":");
        VEC_EACH (folder, &folders)
            if (**folder == '/')
                show(builder, *folder);
    }
}

static void show_flag_folders(struct view_builder *builder, const char *flags)
{
    const struct strings words = strings_split(builder->arena, flags ? flags : "", " \t");
    const char *before = "";
    VEC_EACH (word, &words) {
        const char *folder = strchr(*word, '/');
        if (folder &&
            is_among(folder == *word ? before : arena_copy(builder->arena, *word, (size_t)(folder - *word)),
                     lists.folder_options))
            regions_show(builder, folder);
        before = *word;
    }
}

void variables_add(struct view_builder *builder)
{
    for (const char *const *name = lists.usual; *name; name++) {
        const char *value = getenv(*name);
        if (value)
            pass(builder, *name, value);
    }
    pass_set_up(builder);
    pass_paths(builder, lists.search_paths, show_search_folder);
    pass_paths(builder, lists.prefix_paths, installation_show_libraries);
    for (const char *const *name = lists.flags; *name; name++)
        show_flag_folders(builder, getenv(*name));
}

void variables_list_read(struct arena *arena, struct strings *names)
{
    const char *const *const all[] = {lists.notes, lists.usual, lists.search_paths, lists.prefix_paths,
                                      lists.flags};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        for (const char *const *name = all[i]; *name; name++)
            strings_add(arena, names, *name);
}
