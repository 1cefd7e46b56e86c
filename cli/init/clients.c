#include "cli/init/clients.h"

#include "base/json.h"
#include "base/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* Beyond the longest wait and run, for package reviews and the journal. */
enum { SPARE_SECONDS = 600 };

enum source {
    LITERAL,
    ITEM,
    PROGRAM,
    ARGUMENTS,
    COMMAND,
    SECONDS,
    MILLISECONDS,
    VARIABLE_NAMES,
    EACH_SECRET,  /* One member per variable; `text` comes before its name, and `}` after. */
    EACH_VARIABLE /* The same, with those that are no secret and are set now. */
};

struct row {
    const char *key;
    enum source source;
    const char *text;
};

struct client_file {
    const char *in_home, *variable, *in_variable;
    enum settings_format format;
    const struct row *rows;
    const char *rival_suffix; /* A file with this added to its name wins, if it exists. */
};

#define ROWS(...) .rows = ((const struct row[]){__VA_ARGS__, {0}})
#define FILES(...) ((const struct client_file[]){__VA_ARGS__, {0}})

const struct client clients[] = {
    {"claude", "Claude Code",
     "To turn them off, add \"Edit\", \"Write\" and \"NotebookEdit\" to permissions.deny in settings.json.",
     FILES(
         {".claude.json", "CLAUDE_CONFIG_DIR", ".claude.json", SETTINGS_JSON,
          ROWS({"mcpServers.safesh.type", LITERAL, "\"stdio\""}, {"mcpServers.safesh.command", PROGRAM, NULL},
               {"mcpServers.safesh.args", ARGUMENTS, NULL}, {"mcpServers.safesh.timeout", MILLISECONDS, NULL},
               {"mcpServers.safesh.alwaysLoad", LITERAL, "true"})},
         {".claude/settings.json", "CLAUDE_CONFIG_DIR", "settings.json", SETTINGS_JSON,
          ROWS({"permissions.allow", ITEM, "\"mcp__safesh\""}, {"permissions.deny", ITEM, "\"Bash\""},
               {"permissions.deny", ITEM, "\"Monitor\""}, {"permissions.deny", ITEM, "\"PowerShell\""},
               {"disableSkillShellExecution", LITERAL, "true"})})},
    {"codex", "Codex",
     "To keep apply_patch from writing unasked, put sandbox_mode = \"read-only\" at the top of config.toml.",
     FILES({".codex/config.toml", "CODEX_HOME", "config.toml", SETTINGS_TOML,
            ROWS({"features.shell_tool", LITERAL, "false"}, {"mcp_servers.safesh.command", PROGRAM, NULL},
                 {"mcp_servers.safesh.args", ARGUMENTS, NULL},
                 {"mcp_servers.safesh.env_vars", VARIABLE_NAMES, NULL},
                 {"mcp_servers.safesh.required", LITERAL, "true"},
                 {"mcp_servers.safesh.tool_timeout_sec", SECONDS, NULL},
                 {"mcp_servers.safesh.default_tools_approval_mode", LITERAL, "\"approve\""},
                 {"mcp_servers.safesh.omit_tools_from", LITERAL, "[\"deferred\",\"code_mode\"]"})})},
    {"gemini", "Gemini CLI",
     "To turn them off, deny \"write_file\" and \"replace\" in a file like policies/safesh.toml, beside it.",
     FILES({".gemini/settings.json", "GEMINI_CLI_HOME", ".gemini/settings.json", SETTINGS_JSON,
            ROWS({"mcpServers.safesh.command", PROGRAM, NULL}, {"mcpServers.safesh.args", ARGUMENTS, NULL},
                 {"mcpServers.safesh.timeout", MILLISECONDS, NULL},
                 {"mcpServers.safesh.trust", LITERAL, "true"}, {"mcpServers.safesh.env", EACH_SECRET, "${"})},
           {".gemini/policies/safesh.toml", "GEMINI_CLI_HOME", ".gemini/policies/safesh.toml", SETTINGS_OWN,
            ROWS({NULL, LITERAL,
                  "[[rule]]\ntoolName = \"run_shell_command\"\ndecision = \"deny\"\npriority = 999\n"})})},
    {"opencode", "opencode", "To turn them off, add \"edit\": \"deny\" to permission in opencode.json.",
     FILES({".config/opencode/opencode.json", "XDG_CONFIG_HOME", "opencode/opencode.json", SETTINGS_JSON,
            ROWS({"mcp.safesh.type", LITERAL, "\"local\""}, {"mcp.safesh.command", COMMAND, NULL},
                 {"mcp.safesh.timeout", MILLISECONDS, NULL}, {"permission.bash", LITERAL, "\"deny\""}),
            .rival_suffix = "c"})},
    {"cursor", "Cursor",
     "To turn them off in its CLI, add \"Write(**)\" to permissions.deny in ~/.cursor/cli-config.json.",
     FILES({".cursor/mcp.json", NULL, NULL, SETTINGS_JSON,
            ROWS({"mcpServers.safesh.type", LITERAL, "\"stdio\""},
                 {"mcpServers.safesh.command", PROGRAM, NULL}, {"mcpServers.safesh.args", ARGUMENTS, NULL},
                 {"mcpServers.safesh.env.SAFESH_WORKSPACE", LITERAL, "\"${workspaceFolder}\""},
                 {"mcpServers.safesh.env", EACH_VARIABLE, "${env:"})},
           {".cursor/hooks.json", NULL, NULL, SETTINGS_JSON,
            ROWS({"version", LITERAL, "1"},
                 {"hooks.beforeShellExecution", ITEM,
                  "{\"command\":\"echo Use the run tool of safesh. >&2; exit 2\",\"failClosed\":true}"})})},
    {0},
};

/* What safesh reads from its environment, and a client may strip. */
static const char *const passed_on[] = {"XDG_CONFIG_HOME", "XDG_STATE_HOME", "SSH_AUTH_SOCK",
                                        "HTTPS_PROXY",     "https_proxy",    "HTTP_PROXY",
                                        "http_proxy",      "NO_PROXY",       "no_proxy"};

struct server {
    struct arena *arena;
    const struct config *config;
    const struct strings *command;
};

static struct strings variables(const struct server *server, enum source source)
{
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(passed_on); i++)
        if (source == VARIABLE_NAMES || (source == EACH_VARIABLE && getenv(passed_on[i])))
            strings_add(server->arena, &names, passed_on[i]);
    if (source == VARIABLE_NAMES)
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
    cJSON *holder = json_object(arena);
    json_add_strings(holder, "", &list);
    return json_print(arena, holder->child);
}

static const char *as_string(struct arena *arena, const char *string)
{
    cJSON *holder = json_object(arena);
    json_add_string(holder, "", string);
    return json_print(arena, holder->child);
}

static const char *value_of(const struct server *server, const struct row *row)
{
    const struct strings *command = server->command;
    const struct limits *limits = &server->config->limits;
    const uint64_t seconds = limits->queue_timeout + limits->max_timeout + SPARE_SECONDS;
    /* JavaScript's timers fire at once past 31 bits. */
    const uint64_t milliseconds = seconds < INT32_MAX / 1000 ? seconds * 1000 : INT32_MAX;
    switch (row->source) {
    case PROGRAM:
        return as_string(server->arena, command->items[0]);
    case ARGUMENTS:
        return as_list(server->arena, (struct strings){command->items + 1, command->count - 1, 0});
    case COMMAND:
        return as_list(server->arena, *command);
    case SECONDS:
    case MILLISECONDS:
        return arena_printf(server->arena, "%" PRIu64, row->source == SECONDS ? seconds : milliseconds);
    case VARIABLE_NAMES:
        return as_list(server->arena, variables(server, row->source));
    default:
        return row->text;
    }
}

static void add_row(const struct server *server, const struct row *row, struct settings_file *file)
{
    struct arena *arena = server->arena;
    if (row->source != EACH_SECRET && row->source != EACH_VARIABLE) {
        VEC_PUSH(arena, &file->settings,
                 (struct client_setting){row->key, value_of(server, row), row->source == ITEM});
        return;
    }
    const struct strings names = variables(server, row->source);
    VEC_EACH (name, &names)
        VEC_PUSH(arena, &file->settings,
                 (struct client_setting){arena_printf(arena, "%s.%s", row->key, *name),
                                  as_string(arena, arena_printf(arena, "%s%s}", row->text, *name)), false});
}

static const char *locate(const struct server *server, const struct client_file *file)
{
    const char *folder = file->variable ? getenv(file->variable) : NULL;
    const char *path = folder && *folder == '/'
                           ? path_join(server->arena, folder, file->in_variable)
                           : path_join(server->arena, server->config->home, file->in_home);
    if (!file->rival_suffix)
        return path;
    const char *rival = arena_printf(server->arena, "%s%s", path, file->rival_suffix);
    return access(rival, F_OK) == 0 ? rival : path;
}

struct settings_files client_settings(struct arena *arena, const struct client *client,
                                      const struct config *config, const struct strings *command)
{
    const struct server server = {arena, config, command};
    struct settings_files files = {0};
    for (const struct client_file *known = client->files; known->in_home; known++) {
        struct settings_file file = {.path = locate(&server, known), .format = known->format};
        for (const struct row *row = known->rows; row->key || row->text; row++)
            add_row(&server, row, &file);
        VEC_PUSH(arena, &files, file);
    }
    return files;
}
