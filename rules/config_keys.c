#include "rules/config_keys.h"

#include "base/text.h"
#include "rules/quantity.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* One key's value on its way to its field. */
struct setting {
    struct arena *arena;
    struct config *config;
    struct error *error;
    const struct key *key;
    const struct node *node;
    void *field;
    bool from_project;
};

struct key {
    const char *section; /* "" at the top level. */
    const char *name;
    size_t offset;
    bool (*read)(const struct setting *setting);
    /* For a list: may rewrite the item. Gives NULL, or what the item must be. */
    const char *(*accept)(const struct setting *setting, const char **item);
    /* Stands in for `read` in a project's file. NULL if the key can only widen. */
    bool (*tighten)(const struct setting *setting);
};

const char *config_tidy_path(struct arena *arena, const char *home, const char *path)
{
    if (equals(path, "~") || starts_with(path, "~/"))
        path = arena_printf(arena, "%s/%s", home, path + 1);
    const struct strings parts = strings_split(arena, path, "/");
    struct strings kept = {0};
    VEC_EACH (part, &parts)
        if (!equals(*part, "."))
            strings_add(arena, &kept, *part);
    return arena_printf(arena, "%s%s", path[0] == '/' ? "/" : "", strings_join(arena, &kept, "/"));
}

static const char *accept_grant(const struct setting *setting, const char **item)
{
    *item = config_tidy_path(setting->arena, setting->config->home, *item);
    return **item == '/' ? NULL : "an absolute path, or start with ~/";
}

/* A pattern or a variable would be taken as a name, and so protect nothing. */
static const char *accept_protected(const struct setting *setting, const char **item)
{
    if (strpbrk(*item, "*?") || **item == '$')
        return "one path, with no wildcard or variable";
    *item = config_tidy_path(setting->arena, setting->config->home, *item);
    const struct strings parts = strings_split(setting->arena, *item, "/");
    return parts.count && !strings_contain(&parts, "..")
               ? NULL
               : "a path below the workspace, or absolute, with no ..";
}

static const char *accept_secret(const struct setting *setting, const char **item)
{
    const bool exempts = **item == '!';
    const char *pattern = config_tidy_path(setting->arena, setting->config->home, *item + exempts);
    *item = arena_printf(setting->arena, "%s%s", exempts ? "!" : "", pattern);
    return *pattern ? NULL : "a name or a pattern";
}

static const char *accept_folder_name(const struct setting *setting, const char **item)
{
    *item = config_tidy_path(setting->arena, setting->config->home, *item);
    return **item && !strchr(*item, '/') && !equals(*item, "..") ? NULL : "a folder's name, not a path";
}

static const char *accept_variable(const struct setting *setting, const char **item)
{
    (void)setting;
    const char *end = *item;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end > *item && !*end ? NULL : "one variable's name, with no $ or value";
}

static const char *accept_branch(const struct setting *setting, const char **item)
{
    (void)setting;
    if (starts_with(*item, "refs/heads/"))
        *item += strlen("refs/heads/");
    return **item && !strpbrk(*item, " \t\n,") ? NULL
                                               : "one branch or pattern, in a list such as [main, dev]";
}

static const char *accept_pattern(const struct setting *setting, const char **item)
{
    const bool is_folder = ends_with(*item, "/");
    const char *wanted = accept_secret(setting, item);
    if (is_folder)
        *item = arena_printf(setting->arena, "%s/*", *item);
    return wanted;
}

static const char *accept_module(const struct setting *setting, const char **item)
{
    if (starts_with(*item, "node:"))
        *item += strlen("node:");
    if (equals(*item, "child_process") || equals(*item, "cluster") || equals(*item, "worker_threads"))
        return "a module that starts no process or thread";
    return accept_variable(setting, item) ? "one of Node's own modules, such as http" : NULL;
}

static const char *accept_host(const struct setting *setting, const char **item)
{
    char *host = arena_string(setting->arena, *item);
    for (char *letter = host; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    *item = host;
    const char *name = starts_with(host, "*.") ? host + 2 : host;
    return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789.-_:[]")]
               ? NULL
               : "one host, such as example.com, *.example.com or example.com:8443, and no URL";
}

static const char *accept_port(const struct setting *setting, const char **item)
{
    char *end;
    const unsigned long port = strtoul(*item, &end, 10);
    *item = arena_printf(setting->arena, "%lu", port);
    return !*end && port >= 1 && port <= UINT16_MAX ? NULL : "one port, from 1 to 65535";
}

static bool refuse_widening(const struct setting *setting, const char *how)
{
    const struct key *key = setting->key;
    return node_fail(setting->node, setting->error, "%s%s%s %s, and a project's file can only tighten",
                     key->section, *key->section ? "." : "", key->name, how);
}

static bool add_to_list(const struct setting *setting)
{
    struct strings items = {0};
    if (!node_strings(setting->arena, setting->node, &items, setting->error))
        return false;
    VEC_EACH (written, &items) {
        const char *item = *written;
        const char *wanted = setting->key->accept(setting, &item);
        if (wanted)
            return node_fail(setting->node, setting->error, "\"%.200s\" in %s.%s must be %s", *written,
                             setting->key->section, setting->key->name, wanted);
        if (setting->from_project && *item == '!')
            return refuse_widening(setting, "makes an exemption with !");
        strings_add(setting->arena, setting->field, item);
    }
    return true;
}

static bool replace_list(const struct setting *setting)
{
    *(struct strings *)setting->field = (struct strings){0};
    return add_to_list(setting);
}

static bool read_quantity(const struct setting *setting, enum quantity_kind kind)
{
    const char *text;
    if (!node_text(setting->node, &text, setting->error))
        return false;
    return quantity_parse(kind, text, setting->field, setting->error) ||
           node_fail(setting->node, setting->error, "%s %s", setting->key->name, setting->error->text);
}

static bool read_count(const struct setting *setting)
{
    return read_quantity(setting, QUANTITY_COUNT);
}

static bool read_seconds(const struct setting *setting)
{
    return read_quantity(setting, QUANTITY_SECONDS);
}

static bool read_bytes(const struct setting *setting)
{
    return read_quantity(setting, QUANTITY_BYTES);
}

bool config_read_profile(const struct node *node, struct config *config, struct error *error)
{
    static const char *const names[] = {[PROFILE_STRICT] = "strict",
                                        [PROFILE_STANDARD] = "standard",
                                        [PROFILE_CONTAINER] = "container",
                                        NULL};
    const char *text;
    size_t index;
    if (!node_text(node, &text, error) || !node_choose(node, "profile", text, names, &index, error))
        return false;
    config->profile = (enum profile)index;
    return true;
}

static bool read_profile(const struct setting *setting)
{
    return config_read_profile(setting->node, setting->config, setting->error);
}

static bool read_switch(const struct setting *setting)
{
    return node_bool(setting->node, setting->field, setting->error);
}

static bool only_stricter(const struct setting *setting)
{
    const enum profile before = setting->config->profile;
    return read_profile(setting) &&
           (setting->config->profile <= before || refuse_widening(setting, "is looser than the user's"));
}

static bool only_lower(const struct setting *setting)
{
    const uint64_t *limit = setting->field, before = *limit;
    return setting->key->read(setting) &&
           (*limit <= before ||
            refuse_widening(setting, arena_printf(setting->arena, "is above the user's %" PRIu64, before)));
}

static bool only_higher(const struct setting *setting)
{
    const uint64_t *floor = setting->field, before = *floor;
    return setting->key->read(setting) &&
           (*floor >= before ||
            refuse_widening(setting, arena_printf(setting->arena, "is below the user's %" PRIu64, before)));
}

static bool only_on(const struct setting *setting)
{
    const bool *on = setting->field, before = *on;
    return read_switch(setting) && (*on || !before || refuse_widening(setting, "is on for the user"));
}

#define AT(field) offsetof(struct config, field)

/* A section exists by being named here. */
static const struct key KEYS[] = {
    {"", "profile", AT(profile), read_profile, NULL, only_stricter},
    {"limits", "timeout", AT(limits.timeout), read_seconds, NULL, only_lower},
    {"limits", "max_timeout", AT(limits.max_timeout), read_seconds, NULL, only_lower},
    {"limits", "job_timeout", AT(limits.job_timeout), read_seconds, NULL, only_lower},
    {"limits", "memory", AT(limits.memory), read_bytes, NULL, only_lower},
    {"limits", "memory_total", AT(limits.memory_total), read_bytes, NULL, only_lower},
    {"limits", "processes", AT(limits.processes), read_count, NULL, only_lower},
    {"limits", "cpu_seconds", AT(limits.cpu_seconds), read_seconds, NULL, only_lower},
    {"limits", "file_size", AT(limits.file_size), read_bytes, NULL, only_lower},
    {"limits", "written", AT(limits.written), read_bytes, NULL, only_lower},
    {"limits", "output", AT(limits.output), read_bytes, NULL, only_lower},
    {"limits", "queue_timeout", AT(limits.queue_timeout), read_seconds, NULL, only_lower},
    {"limits", "concurrent", AT(limits.concurrent), read_count, NULL, only_lower},
    {"paths", "read", AT(paths.read), add_to_list, accept_grant, NULL},
    {"paths", "write", AT(paths.write), add_to_list, accept_grant, NULL},
    {"paths", "protect", AT(paths.protect), add_to_list, accept_protected, add_to_list},
    {"paths", "secret", AT(paths.secret), add_to_list, accept_secret, add_to_list},
    {"paths", "disposable", AT(paths.disposable), add_to_list, accept_folder_name, NULL},
    {"paths", "tests", AT(paths.tests), add_to_list, accept_pattern, add_to_list},
    {"paths", "build", AT(paths.build), add_to_list, accept_pattern, add_to_list},
    {"paths", "devices", AT(paths.devices), add_to_list, accept_grant, NULL},
    {"paths", "sockets", AT(paths.sockets), add_to_list, accept_grant, NULL},
    {"network", "hosts", AT(network.hosts), add_to_list, accept_host, NULL},
    {"network", "host_ports", AT(network.host_ports), add_to_list, accept_port, NULL},
    {"network", "publish_ports", AT(network.publish_ports), add_to_list, accept_port, NULL},
    {"env", "pass", AT(env_pass), add_to_list, accept_variable, NULL},
    {"git", "protected_branches", AT(protected_branches), replace_list, accept_branch, add_to_list},
    {"undo", "required", AT(undo.required), read_switch, NULL, only_on},
    {"undo", "keep_days", AT(undo.keep_days), read_count, NULL, only_higher},
    {"undo", "keep_size", AT(undo.keep_size), read_bytes, NULL, only_lower},
    {"node", "permission", AT(node.permission), read_switch, NULL, only_on},
    {"node", "modules", AT(node.modules), add_to_list, accept_module, NULL},
};

static const struct key *find_key(const char *section, const char *name)
{
    for (const struct key *key = KEYS; key < KEYS + COUNT_OF(KEYS); key++)
        if ((!section || equals(key->section, section)) && strcasecmp(key->name, name) == 0)
            return key;
    return NULL;
}

/* The keys of `section`, which at the top level include the other sections. */
static struct strings names_in(struct arena *arena, const char *section)
{
    struct strings names = {0};
    for (const struct key *key = KEYS; key < KEYS + COUNT_OF(KEYS); key++) {
        if (equals(key->section, section))
            strings_add(arena, &names, key->name);
        else if (!*section && !strings_contain(&names, key->section))
            strings_add(arena, &names, key->section);
    }
    return names;
}

/* A known key in the wrong place is a slip of indentation, where the nearest name would mislead. */
static bool choose_name(const struct node *node, const struct strings *names, size_t *index,
                        struct error *error)
{
    if (node_choose(node, "key", node->key, names->items, index, error))
        return true;
    const struct key *elsewhere = find_key(NULL, node->key);
    if (!elsewhere)
        return false;
    if (!*elsewhere->section)
        return node_fail(node, error, "unknown key \"%s\" here; it belongs at the top level", node->key);
    return node_fail(node, error, "unknown key \"%s\" here; indent it under %s", node->key,
                     elsewhere->section);
}

static bool is_blank(const struct node *node)
{
    return node->kind == NODE_EMPTY || (node->kind == NODE_SCALAR && !*node->text);
}

static bool read_key(struct setting setting, const struct key *key)
{
    setting.key = key;
    setting.field = (char *)setting.config + key->offset;
    if (!setting.from_project)
        return key->read(&setting);
    if (key->tighten)
        return key->tighten(&setting);
    const bool adds_nothing = setting.node->kind == NODE_LIST && !setting.node->children.count;
    return adds_nothing || refuse_widening(&setting, "belongs in the user's configuration");
}

static bool read_section(struct setting setting, const char *section)
{
    const struct node *map = setting.node;
    if (!node_expect_map(map, setting.error))
        return false;
    const struct strings names = names_in(setting.arena, section);
    size_t *set_on_line = arena_alloc(setting.arena, names.count, sizeof *set_on_line);
    VEC_EACH (node, &map->children) {
        size_t index;
        if (!choose_name(node, &names, &index, setting.error))
            return false;
        if (set_on_line[index])
            return node_fail(node, setting.error, "%s is already set on line %zu", node->key,
                             set_on_line[index]);
        set_on_line[index] = node->line;
        if (is_blank(node))
            continue;
        setting.node = node;
        const struct key *key = find_key(section, node->key);
        if (key ? !read_key(setting, key) : !read_section(setting, names.items[index]))
            return false;
    }
    return true;
}

bool config_read_tree(struct arena *arena, const struct node *root, struct config *config,
                      struct error *error)
{
    return read_section((struct setting){arena, config, error, .node = root}, "");
}

bool config_tighten_tree(struct arena *arena, const struct node *root, struct config *config,
                         struct error *error)
{
    return read_section((struct setting){arena, config, error, .node = root, .from_project = true}, "");
}
