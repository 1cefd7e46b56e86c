/* rules/lazy.c: parses a built-in rule's subcommands on first use. */
#include "base/text.h"
#include "rules/load.h"

#include <string.h>

#define HEADING "\nsubcommands:\n"
#define LIKE "\nlike:"

/* What a rule's entries share. */
struct lazy_source {
    struct loader loader;
    struct rule empty;
};

struct lazy {
    const char *key; /* The entry up to its colon. */
    const char *yaml;
    size_t length, line;
    const struct lazy_source *source;
    const struct rule *loaded; /* A rule with only this entry's subcommands, or NULL. */
};

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static bool has_anchor(const char *yaml)
{
    for (const char *at = yaml; (at = strchr(at, '&')); at++)
        if (at - yaml >= 2 && at[-1] == ' ' && strchr(":-", at[-2]))
            return true;
    return false;
}

const char *lazy_block(const char *yaml)
{
    const char *heading = strstr(yaml, HEADING);
    /* An entry that amends another rule's, or shares an anchor, cannot be read alone. */
    if (!heading || memmem(yaml, (size_t)(heading - yaml), LIKE, strlen(LIKE)) || has_anchor(yaml))
        return strchr(yaml, '\0');
    for (const char *line = heading + strlen(HEADING); *line; line = next_line(line))
        if (!strchr(" #\n", *line))
            return strchr(yaml, '\0');
    return heading + 1;
}

static bool load(struct lazy *entry, struct error *error)
{
    struct loader loader = entry->source->loader;
    struct rule *rule = ARENA_NEW(loader.arena, struct rule);
    struct node map;
    loader.error = error;
    *rule = entry->source->empty;
    if (node_parse(loader.arena, rule->file, entry->line, entry->yaml, entry->length, &map, error) &&
        load_subcommands(&loader, &map, rule))
        entry->loaded = rule;
    return entry->loaded;
}

static bool starts_entry(const char *line)
{
    return starts_with(line, "  ") && !strchr(" #:\n", line[2]);
}

static const char *key_of(struct arena *arena, const char *entry)
{
    const char *end = strchrnul(entry, ':');
    while (*end && !strchr(" \n", end[1]))
        end = strchrnul(end + 1, ':');
    return arena_copy(arena, entry, (size_t)(end - entry));
}

bool lazy_attach(const struct loader *loader, const char *yaml, const char *block, size_t first_line,
                 struct rule *rule)
{
    struct lazy_source *source = ARENA_NEW(loader->arena, struct lazy_source);
    *source = (struct lazy_source){*loader, {.file = rule->file, .effect = rule->effect}};
    struct lazy *entry = NULL;
    size_t number = first_line;
    for (const char *line = yaml; *line; line = next_line(line), number++) {
        if (line >= block && starts_entry(line)) {
            entry = ARENA_NEW(loader->arena, struct lazy);
            *entry = (struct lazy){key_of(loader->arena, line), line, .line = number, .source = source};
            VEC_PUSH(loader->arena, &rule->lazy, entry);
        }
        if (entry)
            entry->length = (size_t)(next_line(line) - entry->yaml);
    }
    VEC_EACH (each, &rule->lazy)
        if (loader->compile && !(*each)->loaded && !load(*each, loader->error))
            return false;
    return true;
}

static const struct rule_subcommand *find_loaded(const struct rule *rule, const char *name)
{
    for (size_t i = rule->subcommands.count; i-- > 0;)
        if (strings_contain(&rule->subcommands.items[i].names, name))
            return &rule->subcommands.items[i];
    return NULL;
}

static bool mentions(const char *key, const char *name)
{
    static const char borders[] = " ,\"'\n";
    for (const char *at = key + 1; *name && (at = strstr(at, name)); at++)
        if (strchr(borders, at[-1]) && strchr(borders, at[strlen(name)]))
            return true;
    return false;
}

const struct rule_subcommand *rule_subcommand(const struct rule *rule, const char *name)
{
    static const char *broken_names[] = {"?", NULL};
    static const struct rule refusal = {
        .effect = {.decides = true, .reason = "its rule is broken: run `safesh rules test`"}};
    static const struct rule_subcommand broken = {{broken_names, 1, 0}, &refusal};
    const struct rule_subcommand *found = find_loaded(rule, name);
    for (size_t i = rule->lazy.count; !found && i-- > 0;) {
        struct lazy *entry = rule->lazy.items[i];
        struct error error;
        if (!mentions(entry->key, name))
            continue;
        if (!entry->loaded && !load(entry, &error))
            return &broken;
        found = find_loaded(entry->loaded, name);
    }
    return found;
}
