#include "config/keys.h"

#include "base/text.h"
#include "config/quantity.h"
#include "config/values.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

static bool refuse_widening(const struct setting *setting, const char *how)
{
    const struct config_key *key = setting->key;
    return node_fail(setting->node, setting->error, "%s%s%s %s, and a project's file can only tighten",
                     key->section, *key->section ? "." : "", key->name, how);
}

static bool add_items(const struct setting *setting, const struct strings *items)
{
    VEC_EACH (written, items) {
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

/* One value will do for a list, unless it may be a list that was mistyped, and so would match nothing. */
static bool add_to_list(const struct setting *setting)
{
    const struct node *node = setting->node;
    struct strings items = {0};
    if (!node_strings(setting->arena, node, &items, setting->error) || !add_items(setting, &items))
        return false;
    if (node->kind == NODE_SCALAR && (*node->text == '-' || strpbrk(node->text, ", ")))
        return node_fail(node, setting->error,
                         "\"%.200s\" would be one name; write %s as a list, such as [a, b]", node->text,
                         node->key);
    return true;
}

/* No shell reads it, so one string will do only where splitting at spaces is all that a shell would do. */
static bool read_command(const struct setting *setting)
{
    const struct node *node = setting->node;
    if (node->kind != NODE_SCALAR)
        return add_to_list(setting);
    if (strpbrk(node->text, "\"'\\$`|&;<>"))
        return node_fail(node, setting->error,
                         "no shell reads command; write a list, such as [llm, -m, NAME]");
    const struct strings words = strings_split(setting->arena, node->text, " \t\n");
    return add_items(setting, &words);
}

/* The message leaves the value out, since it may be a key that was pasted in. */
static bool read_text(const struct setting *setting)
{
    if (!node_text(setting->node, setting->field, setting->error))
        return false;
    const char *wanted = setting->key->accept(setting, setting->field);
    return !wanted || node_fail(setting->node, setting->error, "%s.%s must be %s", setting->key->section,
                                setting->key->name, wanted);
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

/* Zero turns a minimum off. */
static bool read_minimum(const struct setting *setting)
{
    if (setting->node->kind != NODE_SCALAR || !equals(setting->node->text, "0"))
        return read_count(setting);
    *(uint64_t *)setting->field = 0;
    return true;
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

static bool read_api(const struct setting *setting)
{
    static const char *const names[] = {[REVIEWER_NONE] = "none",
                                        [REVIEWER_ANTHROPIC] = "anthropic",
                                        [REVIEWER_OPENAI] = "openai",
                                        [REVIEWER_CHAT] = "chat",
                                        NULL};
    const char *text;
    size_t index;
    if (!node_text(setting->node, &text, setting->error) ||
        !node_choose(setting->node, "api", text, names, &index, setting->error))
        return false;
    *(enum reviewer_api *)setting->field = (enum reviewer_api)index;
    return true;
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
static const struct config_key KEYS[] = {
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
    {"packages", "allow", AT(packages.allow), add_to_list, accept_package, NULL},
    {"packages", "deny", AT(packages.deny), add_to_list, accept_package, add_to_list},
    {"packages", "min_age_days", AT(packages.min_age_days), read_minimum, NULL, only_higher},
    {"packages", "min_weekly_downloads", AT(packages.min_weekly_downloads), read_minimum, NULL, only_higher},
    {"packages", "timeout", AT(packages.timeout), read_seconds, NULL, NULL},
    {"packages", "github_token_env", AT(packages.github_token_env), read_text, accept_variable, NULL},
    {"packages.min_stars", "npm", AT(packages.min_stars[ECOSYSTEM_NPM]), read_minimum, NULL, only_higher},
    {"packages.min_stars", "pypi", AT(packages.min_stars[ECOSYSTEM_PYPI]), read_minimum, NULL, only_higher},
    {"packages.min_stars", "cargo", AT(packages.min_stars[ECOSYSTEM_CARGO]), read_minimum, NULL, only_higher},
    {"packages.min_stars", "go", AT(packages.min_stars[ECOSYSTEM_GO]), read_minimum, NULL, only_higher},
    {"packages.min_stars", "rubygems", AT(packages.min_stars[ECOSYSTEM_RUBYGEMS]), read_minimum, NULL,
     only_higher},
    {"packages.min_stars", "maven", AT(packages.min_stars[ECOSYSTEM_MAVEN]), read_minimum, NULL, only_higher},
    {"packages.urls", "npm", AT(packages.urls.npm), read_text, accept_url, NULL},
    {"packages.urls", "npm_downloads", AT(packages.urls.npm_downloads), read_text, accept_url, NULL},
    {"packages.urls", "pypi", AT(packages.urls.pypi), read_text, accept_url, NULL},
    {"packages.urls", "cargo", AT(packages.urls.cargo), read_text, accept_url, NULL},
    {"packages.urls", "go", AT(packages.urls.go), read_text, accept_url, NULL},
    {"packages.urls", "rubygems", AT(packages.urls.rubygems), read_text, accept_url, NULL},
    {"packages.urls", "maven", AT(packages.urls.maven), read_text, accept_url, NULL},
    {"packages.urls", "deps_dev", AT(packages.urls.deps_dev), read_text, accept_url, NULL},
    {"packages.urls", "github", AT(packages.urls.github), read_text, accept_url, NULL},
    {"packages.urls", "osv", AT(packages.urls.osv), read_text, accept_url, NULL},
    {"packages.reviewer", "command", AT(packages.reviewer.command), read_command, accept_argument, NULL},
    {"packages.reviewer", "api", AT(packages.reviewer.api), read_api, NULL, NULL},
    {"packages.reviewer", "url", AT(packages.reviewer.url), read_text, accept_url, NULL},
    {"packages.reviewer", "model", AT(packages.reviewer.model), read_text, accept_word, NULL},
    {"packages.reviewer", "key_env", AT(packages.reviewer.key_env), read_text, accept_variable, NULL},
    {"packages.reviewer", "version", AT(packages.reviewer.version), read_text, accept_word, NULL},
    {"packages.reviewer", "timeout", AT(packages.reviewer.timeout), read_seconds, NULL, NULL},
};

static const struct config_key *find_key(const char *section, const char *name)
{
    for (const struct config_key *key = KEYS; key < KEYS + COUNT_OF(KEYS); key++)
        if ((!section || equals(key->section, section)) && strcasecmp(key->name, name) == 0)
            return key;
    return NULL;
}

/* The keys of `section`, and the sections directly inside it. */
static struct strings names_in(struct arena *arena, const char *section)
{
    struct strings names = {0};
    const size_t length = strlen(section);
    for (const struct config_key *key = KEYS; key < KEYS + COUNT_OF(KEYS); key++) {
        if (!starts_with(key->section, section))
            continue;
        const char *inner = key->section + length + (key->section[length] == '.');
        const char *name = *inner ? arena_copy(arena, inner, strcspn(inner, ".")) : key->name;
        if (!strings_contain(&names, name))
            strings_add(arena, &names, name);
    }
    return names;
}

/* A known key in the wrong place is a slip of indentation, where the nearest name would mislead. */
static bool choose_name(const struct node *node, const struct strings *names, size_t *index,
                        struct error *error)
{
    if (node_choose(node, "key", node->key, names->items, index, error))
        return true;
    const struct config_key *elsewhere = find_key(NULL, node->key);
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

static bool read_key(struct setting setting, const struct config_key *key)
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
        const struct config_key *key = find_key(section, node->key);
        const char *inner =
            arena_printf(setting.arena, "%s%s%s", section, *section ? "." : "", names.items[index]);
        if (key ? !read_key(setting, key) : !read_section(setting, inner))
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
