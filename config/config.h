/* config/config.h: the user's settings, with their defaults filled in.
 *
 * Four layers make one struct config, each over the one before:
 *   1. data/defaults.yaml, which is compiled in;
 *   2. the user's config.yaml;
 *   3. the command line's --profile, --read and --write;
 *   4. the workspace's .safesh.yaml. It comes with the repository, so it can only tighten.
 *
 * yaml.c turns a file into a tree that knows its lines. The table in keys.c has a row for each key: its
 * field, its reader, and what a project may do with it. values.c and quantity.c check and normalise single
 * values, and config.c then checks what spans several keys.
 *
 * A mistake is an error and nothing runs, since the setting that was not understood may be the stricter one.
 * To add a key, add its field here, its row in keys.c and its row in docs/configuration.md. */
#ifndef SAFESH_CONFIG_CONFIG_H
#define SAFESH_CONFIG_CONFIG_H

#include "base/error.h"
#include "base/vec.h"
#include "config/package_name.h"

#include <stdint.h>

/* Tightest first. */
enum profile { PROFILE_STRICT, PROFILE_STANDARD, PROFILE_CONTAINER };

/* Seconds, bytes or a count. */
struct limits {
    uint64_t timeout, max_timeout, memory, memory_total, processes, cpu_seconds, file_size, written, output,
        concurrent, job_timeout, queue_timeout;
};

enum reviewer_api { REVIEWER_NONE, REVIEWER_ANTHROPIC, REVIEWER_OPENAI, REVIEWER_CHAT };

/* At most one of `command` and `api` is set. With `api`, so are `url` and `model`. */
struct reviewer_settings {
    struct strings command; /* The program is a bare name or an absolute path. */
    enum reviewer_api api;
    const char *url, *model, *version, *workspace_id;
    const char *key_env; /* NULL if the server needs no key. */
    uint64_t timeout;    /* Seconds for one whole review. */
};

struct package_settings {
    struct strings allow, deny;                                              /* For package_is_listed. */
    uint64_t min_stars[ECOSYSTEM_COUNT], min_age_days, min_weekly_downloads; /* 0 for no minimum. */
    uint64_t timeout;             /* Seconds for one request for facts. */
    const char *github_token_env; /* Or NULL. */
    struct {
        const char *npm, *npm_downloads, *pypi, *cargo, *go, *rubygems, *maven, *deps_dev, *github, *osv;
    } urls; /* With no final slash. */
    struct reviewer_settings reviewer;
};

struct config {
    const char *home;         /* The user's real home folder, as $HOME spells it. */
    const char *file;         /* The configuration file, which need not exist. */
    const char *rules_folder; /* rules.d beside it. */
    const char *state_folder; /* $XDG_STATE_HOME/safesh. */
    const char *workspace;    /* NULL until config_tighten. */
    enum profile profile;
    struct limits limits;
    struct {
        struct strings read, write; /* Absolute. Includes --read and --write. */
        struct strings protect;     /* Absolute, or below the workspace. Includes the built-in names. */
        /* fnmatch patterns, the last match wins, `!` exempts. Includes the built-in ones. */
        struct strings secret;
        struct strings disposable;       /* Names of folders that a build or an install can make again. */
        struct strings devices, sockets; /* Absolute. */
        struct strings tests, build;     /* What the strict profile guards: patterns as in `secret`. */
    } paths;
    struct {
        bool permission;        /* The strict profile has it on regardless. */
        struct strings modules; /* Node's own, without `node:`. Includes the built-in list. */
    } node;
    struct {
        bool required; /* Where changes cannot be recorded, a command that may write does not run. */
        uint64_t keep_days, keep_size;
    } undo;
    struct {
        struct strings hosts; /* In lower case: NAME, *.NAME or an address, perhaps with :PORT. */
        struct strings host_ports, publish_ports; /* Decimal, from 1 to 65535. */
        struct strings logins; /* Registries, as in `hosts`, for which installers get the user's login. */
    } network;
    struct {
        struct strings command;
        uint64_t interval, timeout; /* Seconds. */
    } notify;
    struct package_settings packages;
    struct {
        bool mask;
    } secrets;
    struct strings env_pass;
    struct strings protected_branches; /* fnmatch patterns. */
};

/* What the command line says. NULL and empty mean "not given". */
struct config_options {
    const char *file, *profile;
    struct strings read, write;
};

MUST_CHECK bool config_load(struct arena *arena, const struct config_options *options, struct config *config,
                            struct error *error);

/* What config_load does with the file's bytes. `config` has its `home` and `file`, and is otherwise zero. */
MUST_CHECK bool config_parse(struct arena *arena, const char *bytes, size_t length, struct config *config,
                             struct error *error);

/* Lays the workspace's .safesh.yaml, if it has one, over `config`. Whatever would widen it is an error. */
MUST_CHECK bool config_tighten(struct arena *arena, const char *workspace, struct config *config,
                               struct error *error);

#endif
