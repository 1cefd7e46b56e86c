#include "cli/init/clients.h"

#include "base/json.h"
#include "base/quote.h"
#include "base/text.h"
#include "data/clients.h"
#include "view/clients.h"
#include "view/variables.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Beyond the longest wait and run, for package reviews and the journal. */
enum { SPARE_SECONDS = 600 };

struct setting_template {
    const char *key, *value, *item, *each_secret, *each_variable, *trust_name;
};

struct client_file {
    const char *path;
    enum settings_format format;
    const struct setting_template *settings;
    const char *preferred; /* A path that wins if it exists, or NULL. */
};

const struct client clients[] = DATA_CLIENTS;
const size_t client_count = COUNT_OF(clients);

static const char *const passed_on[] = DATA_PASSED_ON;

struct installation {
    struct arena *arena;
    const struct config *config;
    const struct client *client;
    const char *program;
    const struct strings *options;
};

enum variables { VARIABLES_SECRET, VARIABLES_SET, VARIABLES_ALL };

static struct strings variables(const struct installation *install, enum variables which)
{
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(passed_on); i++)
        if (which == VARIABLES_ALL || (which == VARIABLES_SET && getenv(passed_on[i])))
            strings_add(install->arena, &names, passed_on[i]);
    if (which == VARIABLES_ALL) {
        const struct strings own = strings_split(install->arena, DATA_PASSED_ON_BY_NAME, " ");
        strings_extend(install->arena, &names, &own);
        variables_list_read(install->arena, &names);
    }
    const struct package_settings *packages = &install->config->packages;
    if (packages->reviewer.key_env)
        strings_add(install->arena, &names, packages->reviewer.key_env);
    if (packages->github_token_env)
        strings_add(install->arena, &names, packages->github_token_env);
    strings_extend(install->arena, &names, &install->config->env_pass);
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

/* `words` have spaces between them, and the user's options follow. `program` may be NULL. */
static struct strings command_of(const struct installation *install, const char *program, const char *words)
{
    struct strings command = {0};
    const struct strings subcommand = strings_split(install->arena, words, " ");
    if (program)
        strings_add(install->arena, &command, program);
    strings_extend(install->arena, &command, &subcommand);
    strings_extend(install->arena, &command, install->options);
    return command;
}

/* A regular expression for the tools whose use is `least` or a later one. */
static const char *matcher(const struct installation *install, enum file_use least)
{
    struct strings names = {0};
    for (const struct client_tool *tool = install->client->tools; tool && tool->name; tool++)
        if (tool->use >= least)
            strings_add(install->arena, &names, tool->name);
    return arena_printf(install->arena, "\"^(%s)$\"", strings_join(install->arena, &names, "|"));
}

static const char *fill_in(const struct installation *install, const char *source)
{
    struct arena *arena = install->arena;
    const struct limits *limits = &install->config->limits;
    const uint64_t seconds = limits->queue_timeout + limits->max_timeout + SPARE_SECONDS;
    /* JavaScript's timers fire at once past 31 bits. */
    const uint64_t milliseconds = seconds < INT32_MAX / 1000 ? seconds * 1000 : INT32_MAX;
    const char *hook = arena_printf(arena, "hook %s", install->client->name);
    const char *named = arena_printf(arena, "mcp %s", install->client->name);
    const struct strings hook_command = command_of(install, install->program, hook);
    const struct {
        const char *name, *value;
    } placeholders[] = {
        {"@PROGRAM@", as_string(arena, install->program)},
        {"@ARGUMENTS@", as_list(arena, command_of(install, NULL, "mcp"))},
        {"@NAMED_ARGUMENTS@", as_list(arena, command_of(install, NULL, named))},
        {"@COMMAND@", as_list(arena, command_of(install, install->program, "mcp"))},
        {"@HOOK_ARGUMENTS@", as_list(arena, command_of(install, NULL, hook))},
        /* Clients block a call on status 2 alone, and the shell gives another if safesh is gone. */
        {"@HOOK_LINE@",
         as_string(arena, arena_printf(arena, "%s || exit 2", quote_words(arena, &hook_command)))},
        {"@TOOLS@", matcher(install, USE_REFUSED)},
        {"@WRITING_TOOLS@", matcher(install, USE_WRITE)},
        {"@SECONDS@", arena_printf(arena, "%" PRIu64, seconds)},
        {"@MILLISECONDS@", arena_printf(arena, "%" PRIu64, milliseconds)},
        {"@VARIABLES@", as_list(arena, variables(install, VARIABLES_ALL))},
    };
    struct text text = {.arena = arena};
    while (*source) {
        size_t i = 0;
        while (i < COUNT_OF(placeholders) && !starts_with(source, placeholders[i].name))
            i++;
        if (i == COUNT_OF(placeholders)) {
            text_add_char(&text, *source++);
            continue;
        }
        text_add(&text, placeholders[i].value);
        source += strlen(placeholders[i].name);
    }
    return text_string(&text);
}

static void add_setting(const struct installation *install, const struct setting_template *row,
                        struct settings_file *file)
{
    struct arena *arena = install->arena;
    const char *prefix = row->each_secret ? row->each_secret : row->each_variable;
    if (!prefix) {
        VEC_PUSH(arena, &file->settings,
                 (struct client_setting){row->key, fill_in(install, row->item ? row->item : row->value),
                                         row->item != NULL, row->trust_name});
        return;
    }
    const struct strings names = variables(install, row->each_secret ? VARIABLES_SECRET : VARIABLES_SET);
    VEC_EACH (name, &names)
        VEC_PUSH(arena, &file->settings,
                 (struct client_setting){arena_printf(arena, "%s.%s", row->key, *name),
                                         as_string(arena, arena_printf(arena, "%s%s}", prefix, *name)), false,
                                         NULL});
}

static const char *locate(const struct installation *install, const struct client_file *file)
{
    const char *home = install->config->home;
    const char *preferred = file->preferred ? client_path(install->arena, home, "/", file->preferred) : NULL;
    return preferred && access(preferred, F_OK) == 0 ? preferred
                                                     : client_path(install->arena, home, "/", file->path);
}

struct settings_files client_settings(struct arena *arena, const struct client *client,
                                      const struct config *config, const char *program,
                                      const struct strings *options)
{
    const struct installation install = {arena, config, client, program, options};
    struct settings_files files = {0};
    for (const struct client_file *known = client->files; known->path; known++) {
        struct settings_file file = {.path = locate(&install, known), .format = known->format};
        for (const struct setting_template *row = known->settings; row->key || row->value; row++)
            add_setting(&install, row, &file);
        VEC_PUSH(arena, &files, file);
    }
    return files;
}

const struct client *client_named(struct arena *arena, const char *name, struct error *error)
{
    struct strings names = {0};
    for (const struct client *client = clients; client < clients + client_count; client++) {
        if (equals(name, client->name))
            return client;
        strings_add(arena, &names, client->name);
    }
    error_set(error, false, "name one client: %s", strings_join(arena, &names, ", "));
    return NULL;
}
