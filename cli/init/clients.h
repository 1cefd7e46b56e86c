/* cli/init/clients.h: the rows of data/clients.yaml, and the settings that they stand for. */
#ifndef SAFESH_CLI_INIT_CLIENTS_H
#define SAFESH_CLI_INIT_CLIENTS_H

#include "config/config.h"

enum settings_format { SETTINGS_JSON, SETTINGS_TOML, SETTINGS_OWN };

struct client_setting {
    const char *key;   /* Names joined by dots. NULL in a file that is safesh's own. */
    const char *value; /* JSON that is also TOML, or the whole of safesh's own file. */
    bool is_item;      /* The value is one item of the list at `key`. */
    /* For a hook that the user must trust: its event, as the client's record has it. */
    const char *trust_name;
};

struct settings_file {
    const char *path;
    enum settings_format format;
    VEC(struct client_setting) settings;
};

struct settings_files {
    VEC_FIELDS(struct settings_file);
};

/* What a client's tool does with a path. */
enum file_use {
    USE_REFUSED, /* It cannot be judged, so the hook blocks it. */
    USE_SERVER,  /* It is one of safesh's own. */
    USE_LIST,
    USE_SEARCH,
    USE_READ,
    USE_WRITE, /* This and the rest change the file. */
    USE_EDIT,  /* A read and a write. */
    USE_DELETE,
};

/* The strings name members of the tool's input. `path` may name several, with spaces between. */
struct client_tool {
    const char *name;
    enum file_use use;
    const char *path;   /* A path or a list of them. For a list or a search, by default the current folder. */
    const char *glob;   /* A pattern, from that path. */
    const char *filter; /* Picks the files to search, even among those that git ignores. */
    const char *ignored; /* If true, a search reads all that git ignores. */
    const char *mode;    /* A search shows no lines if this is missing, `count` or `files_with_matches`. */
    const char *patch;   /* Text in the format of apply_patch. */
    bool optional;       /* A call may name no file. */
};

/* A setting, as `value` or as an `item` of a list. */
struct client_switch {
    const char *path, *key, *value, *item;
};

/* Each list may be NULL, and otherwise ends with a zeroed item. */
struct client {
    const char *name, *title, *program;
    bool drop_in;                    /* It starts `safesh -c` as its shell, and has no MCP. */
    bool answers_in_json;            /* It reads a hook's decision and reason only from stdout. */
    const char *trust_step;          /* What the user must do before its hooks run, or NULL. */
    const char *trust_flag;          /* A flag with which it runs them without that step. */
    const char *note;                /* What else `init` tells the user, or NULL. */
    const struct client_file *files; /* The first registers safesh, and is where trust is recorded. */
    /* Those that go through `safesh hook`. With none, its settings turn them off. */
    const struct client_tool *tools;
    const char *rewrites;      /* An extended glob for paths that it does not take literally. */
    const char *const *writes; /* Globs for its own memory and plans, with all below them. */
    const char *const *reads;  /* The same for what it only reads, such as saved output. */
    const struct client_switch *hooks_off;
    const char *const *hooks_off_flags; /* Each is one or two words of its command line. */
    struct {
        const char *const *folders; /* Of Markdown files, whose front matter may list `tools`. */
        const char *shell, *run;    /* The names of its own shell tool, and of safesh's. */
    } sub_agents;
};

extern const struct client clients[];
extern const size_t client_count;

/* Fails with the list of names. */
const struct client *client_named(struct arena *arena, const char *name, struct error *error);

/* `program` is safesh's path, and `options` are what its server and its hook are started with. */
struct settings_files client_settings(struct arena *arena, const struct client *client,
                                      const struct config *config, const char *program,
                                      const struct strings *options);

#endif
