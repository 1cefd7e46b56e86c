/* cli/init/reviewer.c: makes a client's own command line the package reviewer, if the user has set none. */
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "cli/init/init.h"
#include "config/yaml.h"
#include "data/reviewers.h"

#include <stdio.h>
#include <unistd.h>

static const struct client_reviewer {
    const char *program, *const *arguments, *policy;
} reviewers[] = DATA_REVIEWERS;

struct reviewer_edit {
    struct edited_file file;
    const char *mark; /* Ends each line that init adds. */
};

static const struct node *child_named(const struct node *map, const char *key)
{
    for (size_t i = 0; map && map->kind == NODE_MAP && i < map->children.count; i++)
        if (equals(map->children.items[i].key, key))
            return &map->children.items[i];
    return NULL;
}

static bool parse(struct edit *edit, struct node *root)
{
    return node_parse(edit->arena, "the result", 1, edit->text, strlen(edit->text), root, &edit->error);
}

/* Lines count from 1. Past the last is the end of the text. */
static const char *line_start(const char *text, size_t line)
{
    for (; line > 1 && *text; line--)
        text += strcspn(text, "\n") + (strchr(text, '\n') != NULL);
    return text;
}

static void insert_line(struct reviewer_edit *reviewer, size_t line, size_t indent, const char *text)
{
    struct edit *edit = &reviewer->file.edit;
    const char *at = line_start(edit->text, line);
    const bool is_open = at > edit->text && at[-1] != '\n';
    edit_splice(edit, at, at,
                arena_printf(edit->arena, "%s%*s%s%s%s", is_open ? edit->newline : "", (int)indent, "", text,
                             reviewer->mark, edit->newline));
}

/* The entry goes first in the deepest of `packages` and `packages.reviewer` that exists. Whatever
 * else the file is like shows when the result is parsed. */
static bool add_command(struct reviewer_edit *reviewer, const char *command)
{
    struct edit *edit = &reviewer->file.edit;
    struct node root;
    if (!parse(edit, &root))
        return false;
    const struct node *packages = child_named(&root, "packages"),
                      *section = child_named(packages, "reviewer");
    const struct node *parent = section ? section : packages;
    const char *entry =
        arena_printf(edit->arena, section ? "command: %s" : "reviewer: {command: %s}", command);
    if (!parent) {
        insert_line(reviewer, SIZE_MAX, 0, "packages:");
        insert_line(reviewer, SIZE_MAX, 2, entry);
    } else if (parent->children.count && parent->children.items->line == parent->line) {
        /* In flow style, on one line. It has no place for a mark, so --remove leaves it. */
        const char *key = strstr(line_start(edit->text, parent->line), parent->key),
                   *brace = key ? strchr(key, '{') : NULL;
        if (brace)
            edit_splice(edit, brace + 1, brace + 1, arena_printf(edit->arena, "%s, ", entry));
    } else {
        const bool has_child = parent->children.count;
        const size_t indent =
            strspn(line_start(edit->text, has_child ? parent->children.items->line : parent->line), " ");
        insert_line(reviewer, parent->line + 1, has_child ? indent : indent + 2, entry);
    }
    return (parse(edit, &root) &&
            child_named(child_named(child_named(&root, "packages"), "reviewer"), "command")) ||
           fail(&edit->error, "its `packages` is not written one key to a line");
}

/* A `packages:` of init's stays if the user has put more below it. */
static bool remove_marked(struct reviewer_edit *reviewer)
{
    struct edit *edit = &reviewer->file.edit;
    const char *before = edit->text,
               *ending = arena_printf(edit->arena, "%s%s", reviewer->mark, edit->newline);
    for (int pass = 0; pass < 2; pass++)
        for (size_t line = 1; *line_start(edit->text, line);) {
            const char *start = line_start(edit->text, line), *end = line_start(start, 2);
            const bool is_marked = ends_with(arena_copy(edit->arena, start, (size_t)(end - start)), ending);
            struct node root;
            if (is_marked && (*start == ' ' || (parse(edit, &root) && child_named(&root, "packages") &&
                                                !child_named(&root, "packages")->children.count)))
                edit_splice(edit, start, end, "");
            else
                line++;
        }
    return edit->text != before;
}

static const char *command_of(struct arena *arena, const struct client_reviewer *row, const char *program,
                              const char *policy)
{
    struct strings words = {0};
    strings_add(arena, &words, program);
    for (const char *const *word = row->arguments; *word; word++)
        strings_add(arena, &words, equals(*word, "@POLICY@") ? policy : *word);
    cJSON *object = json_object(arena);
    json_add_strings(object, "words", &words);
    return json_print(arena, object->child);
}

static void set(struct reviewer_edit *reviewer, const struct client_reviewer *row, const char *program,
                const char *policy, bool dry_run)
{
    struct edit *edit = &reviewer->file.edit;
    const char *command = command_of(edit->arena, row, program, policy),
               *path = quote_visible(edit->arena, reviewer->file.file->path);
    const bool has_policy = dry_run || !row->policy ||
                            (folder_make(path_parent(edit->arena, policy), &edit->error) &&
                             file_replace(policy, row->policy, strlen(row->policy), &edit->error));
    if (has_policy && add_command(reviewer, command) && (dry_run || edited_file_save(&reviewer->file)))
        printf("%s %s\n  `%s` becomes the reviewer of new packages, with web search and no other tool.\n"
               "  Each review uses your account. `safesh doctor --reviewer` tries it.\n",
               dry_run ? "Would change" : "Changed", path, row->program);
    else
        printf("No reviewer of new packages is set, since %s cannot be edited: %s\n  Under "
               "packages.reviewer, add by hand: command: %s\n",
               path, quote_visible(edit->arena, edit->error.text), quote_visible(edit->arena, command));
}

static void unset(struct reviewer_edit *reviewer, const char *policy, bool dry_run)
{
    struct edit *edit = &reviewer->file.edit;
    const char *path = quote_visible(edit->arena, reviewer->file.file->path);
    if (!remove_marked(reviewer))
        return;
    cJSON_AddTrueToObject(reviewer->file.record, "made"); /* A file that is left empty goes. */
    if (!dry_run && !edited_file_save(&reviewer->file)) {
        printf("Take the reviewer out of %s by hand: %s\n", path,
               quote_visible(edit->arena, edit->error.text));
        return;
    }
    printf("%s %s\n  New packages have no reviewer.\n", dry_run ? "Would change" : "Changed", path);
    if (!dry_run)
        unlink(policy);
}

void init_reviewer(struct arena *arena, const struct client *client, const char *program,
                   const struct config *config, const struct options *options)
{
    const struct client_reviewer *row = reviewers;
    while (row < reviewers + COUNT_OF(reviewers) && !equals(row->program, client->program))
        row++;
    const struct reviewer_settings *present = &config->packages.reviewer;
    if (row == reviewers + COUNT_OF(reviewers) ||
        (!options->remove && (present->api || present->command.count)))
        return;
    /* Any format but JSON is opened as plain text. */
    const struct settings_file file = {.path = config->file, .format = SETTINGS_TOML};
    struct reviewer_edit reviewer = {.mark = arena_printf(arena, " # added by safesh init %s", client->name)};
    const char *policy =
        arena_printf(arena, "%s/%s-reviewer.toml", path_parent(arena, config->rules_folder), row->program);
    if (!edited_file_open(arena, json_object(arena), &file, &reviewer.file))
        cli_say(arena_printf(arena, "cannot read %s: %s", file.path, reviewer.file.edit.error.text));
    else if (options->remove)
        unset(&reviewer, policy, options->dry_run);
    else if (program)
        set(&reviewer, row, program, policy, options->dry_run);
    else
        printf("No reviewer of new packages is set, since `%s` is not on PATH.\n", row->program);
}
