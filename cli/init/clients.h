/* cli/init/clients.h: the agent clients that safesh can set up, and the settings that each needs. */
#ifndef SAFESH_CLI_INIT_CLIENTS_H
#define SAFESH_CLI_INIT_CLIENTS_H

#include "config/config.h"

enum settings_format { SETTINGS_JSON, SETTINGS_TOML, SETTINGS_OWN };

struct client_setting {
    const char *key;   /* Names joined by dots. NULL in a file that is safesh's own. */
    const char *value; /* JSON that is also TOML, or the whole of safesh's own file. */
    bool is_item;      /* The value is one item of the list at `key`. */
};

struct settings_file {
    const char *path;
    enum settings_format format;
    VEC(struct client_setting) settings;
};

struct settings_files {
    VEC_FIELDS(struct settings_file);
};

struct client {
    const char *name, *title;
    const char *advice; /* What stays outside safesh, and how to turn it off. */
    const struct client_file *files;
};

extern const struct client clients[];
extern const size_t client_count;

/* `command` starts the server. The first file is the one that registers it. */
struct settings_files client_settings(struct arena *arena, const struct client *client,
                                      const struct config *config, const struct strings *command);

#endif
