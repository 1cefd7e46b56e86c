#include "rules/rulebook.h"

#include "base/file.h"
#include "base/folder.h"
#include "rules/embedded.h"
#include "rules/load.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { RULE_MAX_BYTES = 1024 * 1024, LIKE_MAX_DEPTH = 8 };

struct loaded_builtin {
    size_t yaml; /* As in builtin_rules, where each of its programs has a row. */
    const struct rule *rule;
};

struct rulebook {
    struct arena *arena;
    const char *folder;
    bool (*check_exists)(const char *name);
    struct rulebook_entries own; /* One for each of the user's files. Its rule is NULL until loaded. */
    VEC(struct loaded_builtin) builtins;
    bool thorough; /* Built-in rules too get their examples, and their patterns compiled. */
    unsigned like_depth;
};

static bool find_builtin(struct rulebook *book, const char *program, const struct rule **rule,
                         struct error *error);

static bool find_like(struct rulebook *book, const struct node *document, const struct rule **like,
                      struct error *error)
{
    VEC_EACH (child, &document->children) {
        if (!child->key || strcasecmp(child->key, "like") != 0 || child->kind == NODE_EMPTY)
            continue;
        const char *name;
        if (!node_text(child, &name, error))
            return false;
        if (book->like_depth == LIKE_MAX_DEPTH)
            return node_fail(child, error, "`like` goes round in a circle");
        book->like_depth++;
        const bool loaded = find_builtin(book, name, like, error);
        book->like_depth--;
        return loaded && (*like || node_fail(child, error, "there is no built-in rule for `%s`", name));
    }
    return true;
}

static bool load_document(struct rulebook *book, const struct node *document, bool compile, struct rule *rule,
                          struct error *error)
{
    const struct loader loader = {book->arena, error, book->check_exists, compile};
    const struct rule *like = NULL;
    if (!find_like(book, document, &like, error) || !load_rule(&loader, document, like, rule))
        return false;
    const bool has_examples = rule->examples[DECISION_DENY].count || rule->examples[DECISION_ASK].count ||
                              rule->examples[DECISION_ALLOW].count;
    if (compile && !has_examples)
        return node_fail(document, error, "the rule needs `examples`: commands under allow, ask or deny");
    return true;
}

/* NULL on failure. */
static const struct rule *load_builtin(struct rulebook *book, size_t index, struct error *error)
{
    const struct builtin_rule *source = &builtin_rules[index];
    VEC_EACH (loaded, &book->builtins)
        if (loaded->yaml == source->yaml)
            return loaded->rule;
    const char *yaml = builtin_text + source->yaml, *block = lazy_block(yaml);
    const char *head = arena_printf(book->arena, "%.*s%s", (int)(block - yaml), yaml,
                                    book->thorough ? builtin_text + source->examples : "");
    struct node document;
    struct rule *rule = ARENA_NEW(book->arena, struct rule);
    if (!node_parse(book->arena, builtin_text + source->file, source->line, head, strlen(head), &document,
                    error) ||
        !load_document(book, &document, book->thorough, rule, error) ||
        !lazy_attach(&(struct loader){book->arena, error, book->check_exists, book->thorough}, yaml, block,
                     source->line, rule))
        return NULL;
    VEC_PUSH(book->arena, &book->builtins, (struct loaded_builtin){source->yaml, rule});
    return rule;
}

static int by_name(const void *program, const void *rule)
{
    return strcmp(program, builtin_text + ((const struct builtin_rule *)rule)->name);
}

/* An exact name wins over a pattern. builtin_rule_count if neither matches. */
static size_t builtin_index(const char *program)
{
    const struct builtin_rule *exact =
        bsearch(program, builtin_rules, builtin_name_count, sizeof *exact, by_name);
    if (exact)
        return (size_t)(exact - builtin_rules);
    size_t i = builtin_name_count;
    while (i < builtin_rule_count && fnmatch(builtin_text + builtin_rules[i].name, program, 0) != 0)
        i++;
    return i;
}

static bool find_builtin(struct rulebook *book, const char *program, const struct rule **rule,
                         struct error *error)
{
    const size_t index = builtin_index(program);
    *rule = index < builtin_rule_count ? load_builtin(book, index, error) : NULL;
    return *rule || index == builtin_rule_count;
}

static struct rulebook_entry *own_entry(const struct rulebook *book, const char *program)
{
    VEC_EACH (entry, &book->own)
        if (equals(entry->program, program))
            return entry;
    return NULL;
}

/* Files are found by name alone, so that a call parses only those that it needs. */
static bool require_own_name(const struct rulebook *book, const char *program, const struct rule *rule,
                             struct error *error)
{
    if (rule->programs.count && !strings_contain(&rule->programs, program))
        return fail(error, "%s:%zu: a rule file is named after its program: call this one %s.yaml",
                    rule->file, rule->line, rule->programs.items[0]);
    VEC_EACH (other, &rule->programs)
        if (!own_entry(book, *other))
            return fail(error,
                        "%s:%zu: `%s` needs a file of its own name: make %s.yaml a symlink to this one",
                        rule->file, rule->line, *other, *other);
    return true;
}

static bool load_own(struct rulebook *book, struct rulebook_entry *entry, struct error *error)
{
    const char *file = arena_printf(book->arena, "%s/%s.yaml", book->folder, entry->program);
    struct text yaml = {.arena = book->arena};
    struct node document;
    struct rule *rule = ARENA_NEW(book->arena, struct rule);
    if (!file_read(file, RULE_MAX_BYTES, &yaml, error) ||
        !node_parse(book->arena, file, 1, text_string(&yaml), yaml.length, &document, error) ||
        !load_document(book, &document, true, rule, error) ||
        !require_own_name(book, entry->program, rule, error))
        return false;
    entry->rule = rule;
    return true;
}

static bool list_own(struct rulebook *book, struct error *error)
{
    struct strings names = {0};
    if (!folder_list(book->arena, book->folder, &names))
        return errno == ENOENT || fail_errno(error, "cannot read %s", book->folder);
    VEC_EACH (entry, &names) {
        const char *name = *entry, *dot = strrchr(name, '.');
        if (name[0] == '.' || !dot)
            continue;
        if (equals(dot, ".yaml"))
            VEC_PUSH(book->arena, &book->own,
                     (struct rulebook_entry){arena_copy(book->arena, name, (size_t)(dot - name)), NULL});
        else if (strcasecmp(dot, ".yaml") == 0 || strcasecmp(dot, ".yml") == 0 ||
                 ends_with(name, ".yaml.txt"))
            return fail(error, "%s/%s: the name of a rule file ends in .yaml", book->folder, name);
    }
    return true;
}

bool rulebook_open(struct arena *arena, const char *folder, bool (*check_exists)(const char *name),
                   struct rulebook **book, struct error *error)
{
    *book = ARENA_NEW(arena, struct rulebook);
    **book = (struct rulebook){.arena = arena, .folder = folder, .check_exists = check_exists};
    return list_own(*book, error);
}

bool rulebook_find(struct rulebook *book, const char *program, const struct rule **rule, struct error *error)
{
    struct rulebook_entry *own = own_entry(book, program);
    if (!own)
        return find_builtin(book, program, rule, error);
    const bool loaded = own->rule || load_own(book, own, error);
    *rule = own->rule;
    return loaded;
}

bool rulebook_check_own(struct rulebook *book, size_t *count, struct error *error)
{
    *count = book->own.count;
    VEC_EACH (entry, &book->own)
        if (!load_own(book, entry, error))
            return false;
    return true;
}

static int by_program(const void *left, const void *right)
{
    return strcmp(((const struct rulebook_entry *)left)->program,
                  ((const struct rulebook_entry *)right)->program);
}

bool rulebook_all(struct rulebook *book, struct rulebook_entries *entries, struct error *error)
{
    book->thorough = true;
    book->builtins.count = 0;
    size_t count;
    if (!rulebook_check_own(book, &count, error))
        return false;
    VEC_EACH (entry, &book->own)
        VEC_PUSH(book->arena, entries, *entry);
    for (size_t i = 0; i < builtin_rule_count; i++) {
        const char *program = builtin_text + builtin_rules[i].name;
        const struct rule *rule = load_builtin(book, i, error);
        if (!rule)
            return false;
        if (!own_entry(book, program))
            VEC_PUSH(book->arena, entries, (struct rulebook_entry){program, rule});
    }
    if (entries->count)
        qsort(entries->items, entries->count, sizeof *entries->items, by_program);
    return true;
}
