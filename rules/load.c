#include "rules/load.h"

#include "base/ascii.h"
#include "base/text.h"
#include "config/grant.h"

#include <stdlib.h>
#include <string.h>

/* Where a key may stand. */
enum key_scope {
    IN_DOCUMENT = 1,
    IN_SUBCOMMAND = 2,
    IN_CASE = 4,
    IN_RULE = IN_DOCUMENT | IN_SUBCOMMAND,
    ANYWHERE = IN_RULE | IN_CASE
};

/* What the keys of one map fill in. */
struct load_target {
    enum key_scope scope;
    struct rule *rule;
    struct rule_case *when;
    struct effect *effect;
};

static const char *const syntax_names[] = {"exact", "ordered", "words", "tar",   "keyed",
                                           "find",  "appends", "none",  "mixed", NULL};

static bool load_map(const struct loader *loader, const struct node *map, const struct load_target *target);

static bool read_decision(const struct loader *loader, const struct node *node, enum decision *decision)
{
    const char *word;
    size_t index;
    if (!node_text(node, &word, loader->error) ||
        !node_choose(node, "decision", word, decision_names, &index, loader->error))
        return false;
    *decision = (enum decision)index;
    return true;
}

/* Sets bit N for the Nth of `names`. */
static bool read_bits(const struct loader *loader, const struct node *node, const char *what,
                      const char *const *names, unsigned *bits)
{
    struct strings words = {0};
    if (!node_strings(loader->arena, node, &words, loader->error))
        return false;
    VEC_EACH (word, &words) {
        size_t index;
        if (!node_choose(node, what, *word, names, &index, loader->error))
            return false;
        *bits |= 1U << index;
    }
    return true;
}

static bool add_role(const struct loader *loader, const struct node *node, const char *word,
                     struct roles *roles)
{
    if (ends_with(word, "...")) {
        if (roles->repeats)
            return node_fail(node, loader->error, "only one role can repeat");
        roles->repeats = true;
        roles->repeated = roles->count;
        word = arena_copy(loader->arena, word, strlen(word) - strlen("..."));
    }
    size_t index;
    if (!node_choose(node, "role", word, role_names, &index, loader->error))
        return false;
    VEC_PUSH(loader->arena, roles, (enum role)index);
    return true;
}

static bool make_pattern(const struct loader *loader, const struct node *node, const char *source,
                         struct pattern **pattern)
{
    *pattern = pattern_new(loader->arena, source);
    if (loader->compile && !pattern_compile(*pattern, loader->error))
        return node_fail(node, loader->error, "%s", arena_string(loader->arena, loader->error->text));
    return true;
}

static bool read_pattern(const struct loader *loader, const struct node *node, struct pattern **pattern)
{
    const char *source;
    return node_text(node, &source, loader->error) && make_pattern(loader, node, source, pattern);
}

/* Each reads the key that it is named after. */
#define KEY(name)                                                                \
    static bool key_##name(const struct loader *loader, const struct node *node, \
                           const struct load_target *target)

KEY(decision)
{
    target->effect->decides = true;
    return read_decision(loader, node, &target->effect->decision);
}

KEY(strict)
{
    target->effect->decides_strict = true;
    return read_decision(loader, node, &target->effect->strict);
}

KEY(reason)
{
    return node_text(node, &target->effect->reason, loader->error);
}

KEY(code)
{
    static const char *const families[] = {"syntax", "path", "rule", "package", "limit", NULL};
    if (!node_text(node, &target->effect->code, loader->error))
        return false;
    const char *code = target->effect->code;
    size_t index;
    return node_choose(node, "family of codes", arena_copy(loader->arena, code, strcspn(code, ".")), families,
                       &index, loader->error);
}

KEY(grants)
{
    return read_bits(loader, node, "grant", grant_names, &target->effect->grants);
}

KEY(check)
{
    if (!node_strings(loader->arena, node, &target->effect->checks, loader->error))
        return false;
    VEC_EACH (name, &target->effect->checks)
        if (!installer_named(*name) && !loader->check_exists(*name))
            return node_fail(node, loader->error, "unknown check `%s`", *name);
    return true;
}

KEY(installs)
{
    struct installer *installer = ARENA_NEW(loader->arena, struct installer);
    target->effect->installs = installer;
    return installer_load(loader->arena, node, installer, loader->error);
}

KEY(operands)
{
    struct strings words = {0};
    struct roles roles = {0};
    if (!node_strings(loader->arena, node, &words, loader->error))
        return false;
    VEC_EACH (word, &words)
        if (!add_role(loader, node, *word, &roles))
            return false;
    roles.repeats |= node->kind == NODE_SCALAR;
    target->effect->operands = roles;
    return true;
}

KEY(syntax)
{
    target->rule->syntax = 0;
    return read_bits(loader, node, "syntax", syntax_names, &target->rule->syntax);
}

/* One entry of `options`: the roles in its key, the options in its value. */
static bool load_options(const struct loader *loader, const struct node *node, struct rule *rule)
{
    struct rule_option option = {.optional = ends_with(node->key, "?")};
    const struct strings words = strings_split(loader->arena, node->key, " ?");
    VEC_EACH (word, &words)
        if (!add_role(loader, node, *word, &option.values))
            return false;
    if (option.values.count && option.values.items[0] == ROLE_FLAG)
        option.values.count = 0;
    struct strings listed = {0};
    if (!node_strings(loader->arena, node, &listed, loader->error))
        return false;
    VEC_EACH (entry, &listed) {
        option.spellings = strings_split(loader->arena, *entry, " ");
        VEC_PUSH(loader->arena, &rule->options, option);
    }
    return true;
}

KEY(options)
{
    if (!node_expect_map(node, loader->error))
        return false;
    VEC_EACH (child, &node->children)
        if (!load_options(loader, child, target->rule))
            return false;
    return true;
}

KEY(cases)
{
    if (node->kind != NODE_LIST)
        return node_fail(node, loader->error, "`cases` must be a list");
    VEC_EACH (child, &node->children) {
        struct rule_case when = {0};
        if (!load_map(loader, child, &(struct load_target){IN_CASE, target->rule, &when, &when.effect}))
            return false;
        if (when.value && !when.with.count)
            return node_fail(child, loader->error, "`value` needs `with`, to say which option's");
        if (when.effect.decides && when.effect.decision != DECISION_ALLOW && !when.effect.reason)
            return node_fail(child, loader->error, "a case that refuses needs a `reason`");
        VEC_PUSH(loader->arena, &target->rule->cases, when);
    }
    return true;
}

/* A copy whose vectors move before they grow, which leaves the original as it is. */
static struct rule amendable(const struct rule *original)
{
    struct rule copy = *original;
    copy.options.capacity = copy.subcommands.capacity = copy.cases.capacity = 0;
    copy.lazy.capacity = copy.assignments.capacity = copy.effect.checks.capacity = 0;
    copy.programs = (struct strings){0};
    memset(copy.examples, 0, sizeof copy.examples);
    return copy;
}

static bool require_decision(const struct loader *loader, const struct node *node,
                             const struct effect *effect)
{
    if (!effect->decides)
        return node_fail(node, loader->error, "the rule has no `decision`: allow, ask or deny");
    if (effect->decision != DECISION_ALLOW && !effect->reason)
        return node_fail(node, loader->error, "a rule that refuses needs a `reason`");
    return true;
}

static bool load_subcommand(const struct loader *loader, const struct node *node, struct rule *parent,
                            const char *aliases)
{
    const struct strings names = strings_split(loader->arena, aliases, " ");
    const struct rule_subcommand *earlier = names.count ? rule_subcommand(parent, names.items[0]) : NULL;
    struct rule *rule = ARENA_NEW(loader->arena, struct rule);
    *rule = earlier ? amendable(earlier->rule)
                    : (struct rule){.effect = {.reason = parent->effect.reason, .code = parent->effect.code}};
    rule->file = node->file;
    rule->line = node->line;
    const struct load_target target = {IN_SUBCOMMAND, rule, NULL, &rule->effect};
    if (!(node->kind == NODE_SCALAR ? key_decision : load_map)(loader, node, &target))
        return false;
    VEC_PUSH(loader->arena, &parent->subcommands,
             (struct rule_subcommand){earlier ? earlier->names : names, rule});
    return require_decision(loader, node, &rule->effect);
}

bool load_subcommands(const struct loader *loader, const struct node *map, struct rule *parent)
{
    if (!node_expect_map(map, loader->error))
        return false;
    VEC_EACH (child, &map->children) {
        const struct strings sharing = strings_split(loader->arena, child->key, ",");
        VEC_EACH (aliases, &sharing)
            if (!load_subcommand(loader, child, parent, *aliases))
                return false;
    }
    return true;
}

KEY(subcommands)
{
    return load_subcommands(loader, node, target->rule);
}

KEY(assignments)
{
    struct strings sources = {0};
    if (!node_strings(loader->arena, node, &sources, loader->error))
        return false;
    VEC_EACH (source, &sources) {
        struct pattern *pattern;
        if (!make_pattern(loader, node, *source, &pattern))
            return false;
        VEC_PUSH(loader->arena, &target->rule->assignments, pattern);
    }
    return true;
}

KEY(programs)
{
    return node_strings(loader->arena, node, &target->rule->programs, loader->error);
}

KEY(local)
{
    return node_bool(node, &target->rule->local, loader->error);
}

KEY(examples)
{
    if (!node_expect_map(node, loader->error))
        return false;
    VEC_EACH (child, &node->children) {
        size_t decision;
        if (!node_choose(child, "decision", child->key, decision_names, &decision, loader->error) ||
            !node_strings(loader->arena, child, &target->rule->examples[decision], loader->error))
            return false;
    }
    return true;
}

KEY(with)
{
    return node_strings(loader->arena, node, &target->when->with, loader->error);
}

KEY(without)
{
    return node_strings(loader->arena, node, &target->when->without, loader->error);
}

KEY(value)
{
    return read_pattern(loader, node, &target->when->value);
}

KEY(operand)
{
    return read_pattern(loader, node, &target->when->operand);
}

KEY(first)
{
    return read_pattern(loader, node, &target->when->first);
}

KEY(count)
{
    const char *digits;
    if (!node_text(node, &digits, loader->error))
        return false;
    if (!*digits || !has_only(digits, DIGITS))
        return node_fail(node, loader->error, "`count` must be a whole number");
    target->when->counts = true;
    target->when->count = strtoul(digits, NULL, 10);
    return true;
}

static const struct rule_key {
    const char *name;
    enum key_scope scope;
    bool (*read)(const struct loader *loader, const struct node *node, const struct load_target *target);
} keys[] = {
    {"programs", IN_DOCUMENT, key_programs},
    {"like", IN_DOCUMENT, NULL},
    {"local", IN_DOCUMENT, key_local},
    {"examples", IN_DOCUMENT, key_examples},
    {"decision", ANYWHERE, key_decision},
    {"reason", ANYWHERE, key_reason},
    {"code", ANYWHERE, key_code},
    {"strict", ANYWHERE, key_strict},
    {"grants", ANYWHERE, key_grants},
    {"check", ANYWHERE, key_check},
    {"installs", ANYWHERE, key_installs},
    {"operands", ANYWHERE, key_operands},
    {"syntax", IN_RULE, key_syntax},
    {"options", IN_RULE, key_options},
    {"cases", IN_RULE, key_cases},
    {"assignments", IN_RULE, key_assignments},
    {"subcommands", IN_RULE, key_subcommands},
    {"with", IN_CASE, key_with},
    {"without", IN_CASE, key_without},
    {"value", IN_CASE, key_value},
    {"operand", IN_CASE, key_operand},
    {"first", IN_CASE, key_first},
    {"count", IN_CASE, key_count},
};

static bool load_map(const struct loader *loader, const struct node *map, const struct load_target *target)
{
    const struct rule_key *known[COUNT_OF(keys)];
    const char *names[COUNT_OF(keys) + 1] = {0};
    for (size_t i = 0, count = 0; i < COUNT_OF(keys); i++)
        if (keys[i].scope & target->scope) {
            known[count] = &keys[i];
            names[count++] = keys[i].name;
        }
    if (!node_expect_map(map, loader->error))
        return false;
    const struct node *subcommands = NULL; /* Read last, since they inherit. */
    size_t set_on_line[COUNT_OF(keys)] = {0};
    VEC_EACH (child, &map->children) {
        size_t index;
        if (!node_choose(child, "key", child->key, names, &index, loader->error))
            return false;
        if (set_on_line[index])
            return node_fail(child, loader->error, "%s is already set on line %zu", child->key,
                             set_on_line[index]);
        set_on_line[index] = child->line;
        if (child->kind == NODE_EMPTY && target->scope != IN_CASE)
            continue;
        if (known[index]->read == key_subcommands)
            subcommands = child;
        else if (known[index]->read && !known[index]->read(loader, child, target))
            return false;
    }
    return !subcommands || key_subcommands(loader, subcommands, target);
}

bool load_rule(const struct loader *loader, const struct node *document, const struct rule *like,
               struct rule *rule)
{
    *rule = like ? amendable(like) : (struct rule){0};
    rule->file = document->file;
    rule->line = document->line;
    return load_map(loader, document, &(struct load_target){IN_DOCUMENT, rule, NULL, &rule->effect}) &&
           require_decision(loader, document, &rule->effect);
}
