#include "config/keys.h"

#include "base/text.h"
#include "config/quantity.h"
#include "config/values.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

static bool refuse_widening(const struct key_value *value, const char *how)
{
    const struct config_key *key = value->key;
    return node_fail(value->node, value->error, "%s%s%s %s, and a project's file can only tighten",
                     key->section, *key->section ? "." : "", key->name, how);
}

static bool add_items(const struct key_value *value, const struct strings *items)
{
    VEC_EACH (written, items) {
        const char *item = *written;
        const char *expected = value->key->accept(value, &item);
        if (expected)
            return node_fail(value->node, value->error, "\"%.200s\" in %s.%s must be %s", *written,
                             value->key->section, value->key->name, expected);
        if (value->from_project && *item == '!')
            return refuse_widening(value, "makes an exemption with !");
        strings_add(value->arena, value->field, item);
    }
    return true;
}

/* A single value counts as a list of one, unless it looks like a mistyped list, which would match nothing. */
static bool add_to_list(const struct key_value *value)
{
    const struct node *node = value->node;
    struct strings items = {0};
    if (!node_strings(value->arena, node, &items, value->error) || !add_items(value, &items))
        return false;
    if (node->kind == NODE_SCALAR && (*node->text == '-' || strpbrk(node->text, ", ")))
        return node_fail(node, value->error,
                         "\"%.200s\" would be one name; write %s as a list, such as [a, b]", node->text,
                         node->key);
    return true;
}

/* No shell reads it, so one string will do only where splitting at spaces is all that a shell would do. */
static bool read_command(const struct key_value *value)
{
    const struct node *node = value->node;
    if (node->kind != NODE_SCALAR)
        return add_to_list(value);
    if (strpbrk(node->text, "\"'\\$`|&;<>"))
        return node_fail(node, value->error, "no shell reads command; write a list, such as [llm, -m, NAME]");
    const struct strings words = strings_split(value->arena, node->text, " \t\n");
    return add_items(value, &words);
}

/* The message leaves the value out, since it may be a key that was pasted in. */
static bool read_text(const struct key_value *value)
{
    if (!node_text(value->node, value->field, value->error))
        return false;
    const char *expected = value->key->accept(value, value->field);
    return !expected || node_fail(value->node, value->error, "%s.%s must be %s", value->key->section,
                                  value->key->name, expected);
}

static bool replace_list(const struct key_value *value)
{
    *(struct strings *)value->field = (struct strings){0};
    return add_to_list(value);
}

static bool read_quantity(const struct key_value *value, enum quantity_kind kind)
{
    const char *text;
    if (!node_text(value->node, &text, value->error))
        return false;
    return quantity_parse(kind, text, value->field, value->error) ||
           node_fail(value->node, value->error, "%s %s", value->key->name, value->error->text);
}

static bool read_count(const struct key_value *value)
{
    return read_quantity(value, QUANTITY_COUNT);
}

/* Zero turns a minimum off. */
static bool read_minimum(const struct key_value *value)
{
    if (value->node->kind != NODE_SCALAR || !equals(value->node->text, "0"))
        return read_count(value);
    *(uint64_t *)value->field = 0;
    return true;
}

static bool read_seconds(const struct key_value *value)
{
    return read_quantity(value, QUANTITY_SECONDS);
}

static bool read_bytes(const struct key_value *value)
{
    return read_quantity(value, QUANTITY_BYTES);
}

static const char *const profile_names[] = {
    [PROFILE_STRICT] = "strict", [PROFILE_STANDARD] = "standard", [PROFILE_CONTAINER] = "container", NULL};
static const char *const api_names[] = {[REVIEWER_NONE] = "none",
                                        [REVIEWER_ANTHROPIC] = "anthropic",
                                        [REVIEWER_OPENAI] = "openai",
                                        [REVIEWER_CHAT] = "chat",
                                        NULL};

bool config_read_profile(const struct node *node, struct config *config, struct error *error)
{
    const char *text;
    size_t index;
    if (!node_text(node, &text, error) || !node_choose(node, "profile", text, profile_names, &index, error))
        return false;
    config->profile = (enum profile)index;
    return true;
}

static bool read_profile(const struct key_value *value)
{
    return config_read_profile(value->node, value->config, value->error);
}

static bool read_api(const struct key_value *value)
{
    const char *text;
    size_t index;
    if (!node_text(value->node, &text, value->error) ||
        !node_choose(value->node, "api", text, api_names, &index, value->error))
        return false;
    *(enum reviewer_api *)value->field = (enum reviewer_api)index;
    return true;
}

static bool read_switch(const struct key_value *value)
{
    return node_bool(value->node, value->field, value->error);
}

static bool only_stricter(const struct key_value *value)
{
    const enum profile before = value->config->profile;
    return read_profile(value) &&
           (value->config->profile <= before || refuse_widening(value, "is looser than the user's"));
}

static bool only_lower(const struct key_value *value)
{
    const uint64_t *limit = value->field, before = *limit;
    return value->key->read(value) &&
           (*limit <= before ||
            refuse_widening(value, arena_printf(value->arena, "is above the user's %" PRIu64, before)));
}

static bool only_higher(const struct key_value *value)
{
    const uint64_t *floor = value->field, before = *floor;
    return value->key->read(value) &&
           (*floor >= before ||
            refuse_widening(value, arena_printf(value->arena, "is below the user's %" PRIu64, before)));
}

static bool only_on(const struct key_value *value)
{
    const bool *on = value->field, before = *on;
    return read_switch(value) && (*on || !before || refuse_widening(value, "is on for the user"));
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
    {"network", "logins", AT(network.logins), add_to_list, accept_host, NULL},
    {"notify", "command", AT(notify.command), read_command, accept_argument, NULL},
    {"notify", "interval", AT(notify.interval), read_seconds, NULL, NULL},
    {"notify", "timeout", AT(notify.timeout), read_seconds, NULL, NULL},
    {"env", "pass", AT(env_pass), add_to_list, accept_variable, NULL},
    {"git", "protected_branches", AT(protected_branches), replace_list, accept_branch, add_to_list},
    {"undo", "required", AT(undo.required), read_switch, NULL, only_on},
    {"undo", "keep_days", AT(undo.keep_days), read_count, NULL, only_higher},
    {"undo", "keep_size", AT(undo.keep_size), read_bytes, NULL, only_lower},
    {"secrets", "mask", AT(secrets.mask), read_switch, NULL, only_on},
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
    {"packages.reviewer", "workspace_id", AT(packages.reviewer.workspace_id), read_text, accept_word, NULL},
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

/* A known key in the wrong place is a mistake in indentation, where the nearest name would mislead. */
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

static bool read_key(struct key_value value, const struct config_key *key)
{
    value.key = key;
    value.field = (char *)value.config + key->offset;
    if (!value.from_project)
        return key->read(&value);
    if (key->tighten)
        return key->tighten(&value);
    const bool adds_nothing = value.node->kind == NODE_LIST && !value.node->children.count;
    return adds_nothing || refuse_widening(&value, "belongs in the user's configuration");
}

static bool read_section(struct key_value value, const char *section)
{
    const struct node *map = value.node;
    if (!node_expect_map(map, value.error))
        return false;
    const struct strings names = names_in(value.arena, section);
    size_t *set_on_line = arena_alloc(value.arena, names.count, sizeof *set_on_line);
    VEC_EACH (node, &map->children) {
        size_t index;
        if (!choose_name(node, &names, &index, value.error))
            return false;
        if (set_on_line[index])
            return node_fail(node, value.error, "%s is already set on line %zu", node->key,
                             set_on_line[index]);
        set_on_line[index] = node->line;
        if (is_blank(node))
            continue;
        value.node = node;
        const struct config_key *key = find_key(section, node->key);
        const char *inner =
            arena_printf(value.arena, "%s%s%s", section, *section ? "." : "", names.items[index]);
        if (key ? !read_key(value, key) : !read_section(value, inner))
            return false;
    }
    return true;
}

bool config_read_tree(struct arena *arena, const struct node *root, struct config *config,
                      struct error *error)
{
    return read_section((struct key_value){arena, config, error, .node = root}, "");
}

bool config_tighten_tree(struct arena *arena, const struct node *root, struct config *config,
                         struct error *error)
{
    return read_section((struct key_value){arena, config, error, .node = root, .from_project = true}, "");
}

static void add_to_json(struct arena *arena, cJSON *section, const struct config_key *key, const void *field,
                        bool with_units)
{
    bool (*const read)(const struct key_value *) = key->read;
    if (read == read_profile)
        json_add_string(section, key->name, profile_names[*(const enum profile *)field]);
    else if (read == read_api)
        json_add_string(section, key->name, api_names[*(const enum reviewer_api *)field]);
    else if (read == read_text)
        json_add_string(section, key->name, *(const char *const *)field);
    else if (read == read_switch)
        cJSON_AddBoolToObject(section, key->name, *(const bool *)field);
    else if (key->accept)
        json_add_strings(section, key->name, field);
    else if (with_units && (read == read_seconds || read == read_bytes))
        json_add_string(section, key->name,
                        quantity_format(arena, read == read_bytes ? QUANTITY_BYTES : QUANTITY_SECONDS,
                                        *(const uint64_t *)field));
    else
        json_add_count(section, key->name, *(const uint64_t *)field);
}

cJSON *config_json(struct arena *arena, const struct config *config, bool with_units)
{
    cJSON *root = json_object(arena);
    for (const struct config_key *key = KEYS; key < KEYS + COUNT_OF(KEYS); key++) {
        cJSON *section = root;
        const struct strings names = strings_split(arena, key->section, ".");
        VEC_EACH (name, &names)
            section = json_member(section, *name) ? json_member(section, *name)
                                                  : cJSON_AddObjectToObject(section, *name);
        add_to_json(arena, section, key, (const char *)config + key->offset, with_units);
    }
    return root;
}
