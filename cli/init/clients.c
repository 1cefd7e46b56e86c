#include "cli/init/clients.h"

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "data/clients.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Beyond the longest wait and run, for package reviews and the journal. */
enum { SPARE_SECONDS = 600 };

struct setting_template {
    const char *key, *value, *item, *each_secret, *each_variable;
};

struct client_file {
    const char *in_home, *variable, *in_variable;
    enum settings_format format;
    const struct setting_template *settings;
    const char *preferred_suffix; /* A file with this added to its name wins, if it exists. */
};

const struct client clients[] = DATA_CLIENTS;
const size_t client_count = COUNT_OF(clients);

static const char *const passed_on[] = DATA_PASSED_ON;

struct server {
    struct arena *arena;
    const struct config *config;
    const struct strings *command;
};

enum variables { VARIABLES_SECRET, VARIABLES_SET, VARIABLES_ALL };

static struct strings variables(const struct server *server, enum variables which)
{
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(passed_on); i++)
        if (which == VARIABLES_ALL || (which == VARIABLES_SET && getenv(passed_on[i])))
            strings_add(server->arena, &names, passed_on[i]);
    if (which == VARIABLES_ALL)
        strings_add(server->arena, &names, "SAFESH_WORKSPACE");
    const struct package_settings *packages = &server->config->packages;
    if (packages->reviewer.key_env)
        strings_add(server->arena, &names, packages->reviewer.key_env);
    if (packages->github_token_env)
        strings_add(server->arena, &names, packages->github_token_env);
    strings_extend(server->arena, &names, &server->config->env_pass);
    return names;
}

static const char *as_list(struct arena *arena, struct strings list)
{
    cJSON *object = json_object(arena);
    json_add_strings(object, "", &list);
    return json_print(arena, object->child);
}

static const char *as_string(struct arena *arena, const char *string)
{
    cJSON *object = json_object(arena);
    json_add_string(object, "", string);
    return json_print(arena, object->child);
}

static const char *fill_in(const struct server *server, const char *template)
{
    struct arena *arena = server->arena;
    const struct strings *command = server->command;
    const struct limits *limits = &server->config->limits;
    const uint64_t seconds = limits->queue_timeout + limits->max_timeout + SPARE_SECONDS;
    /* JavaScript's timers fire at once past 31 bits. */
    const uint64_t milliseconds = seconds < INT32_MAX / 1000 ? seconds * 1000 : INT32_MAX;
    const struct {
        const char *name, *value;
    } placeobjects[] = {
        {"@PROGRAM@", as_string(arena, command->items[0])},
        {"@ARGUMENTS@", as_list(arena, (struct strings){command->items + 1, command->count - 1, 0})},
        {"@COMMAND@", as_list(arena, *command)},
        {"@SECONDS@", arena_printf(arena, "%" PRIu64, seconds)},
        {"@MILLISECONDS@", arena_printf(arena, "%" PRIu64, milliseconds)},
        {"@VARIABLES@", as_list(arena, variables(server, VARIABLES_ALL))},
    };
    for (size_t i = 0; i < COUNT_OF(placeobjects); i++) {
        const char *at = strstr(template, placeobjects[i].name);
        if (at)
            return arena_printf(arena, "%.*s%s%s", (int)(at - template), template, placeobjects[i].value,
                                at + strlen(placeobjects[i].name));
    }
    return template;
}

static void add_setting(const struct server *server, const struct setting_template *row,
                        struct settings_file *file)
{
    struct arena *arena = server->arena;
    const char *prefix = row->each_secret ? row->each_secret : row->each_variable;
    if (!prefix) {
        VEC_PUSH(arena, &file->settings,
                 (struct client_setting){row->key, fill_in(server, row->item ? row->item : row->value),
                                         row->item != NULL});
        return;
    }
    const struct strings names = variables(server, row->each_secret ? VARIABLES_SECRET : VARIABLES_SET);
    VEC_EACH (name, &names)
        VEC_PUSH(arena, &file->settings,
                 (struct client_setting){arena_printf(arena, "%s.%s", row->key, *name),
                                         as_string(arena, arena_printf(arena, "%s%s}", prefix, *name)),
                                         false});
}

static const char *locate(const struct server *server, const struct client_file *file)
{
    const char *folder = file->variable ? getenv(file->variable) : NULL;
    const char *path = folder && *folder == '/'
                           ? path_join(server->arena, folder, file->in_variable)
                           : path_join(server->arena, server->config->home, file->in_home);
    if (!file->preferred_suffix)
        return path;
    const char *preferred = arena_printf(server->arena, "%s%s", path, file->preferred_suffix);
    return access(preferred, F_OK) == 0 ? preferred : path;
}

struct settings_files client_settings(struct arena *arena, const struct client *client,
                                      const struct config *config, const struct strings *command)
{
    const struct server server = {arena, config, command};
    struct settings_files files = {0};
    for (const struct client_file *known = client->files; known->in_home; known++) {
        struct settings_file file = {.path = locate(&server, known), .format = known->format};
        for (const struct setting_template *row = known->settings; row->key || row->value; row++)
            add_setting(&server, row, &file);
        VEC_PUSH(arena, &files, file);
    }
    return files;
}
