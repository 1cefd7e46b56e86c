#include "gate/recipes.h"

#include "base/ascii.h"
#include "base/path.h"
#include "base/text.h"
#include "config/yaml_json.h"

#define BLANKS " \t"
#define SEPARATORS BLANKS ";|&()"

enum { TARGETS_MAX = 200, NESTING_MAX = 5, EXPANSIONS_MAX = 2000, VALUE_MAX_BYTES = 1000 };

struct recipe_variable {
    const char *name, *value;
};

struct make_rule {
    struct strings targets, lines;
    const char *prerequisites, *separators;
};

struct make_rules {
    VEC_FIELDS(struct make_rule);
};

const char *recipe_program(struct arena *arena, const char *line)
{
    const struct strings words = strings_split(arena, line, BLANKS);
    VEC_EACH (word, &words)
        if (!strchr(*word, '='))
            return strip_all(arena, lower_case(arena, path_name(*word)), "$(){}@");
    return "";
}

/* NAME = value, with any of make's signs but `+=`. A long value is a list of files, and no command. */
static void read_variable(struct arena *arena, const char *line, struct recipes *recipes)
{
    line += starts_with(line, "export ") ? strlen("export ") : 0;
    const size_t length = strcspn(line, BLANKS ":?=");
    const char *sign = line + length + strspn(line + length, BLANKS ":?");
    if (*sign == '=' && strlen(sign) <= VALUE_MAX_BYTES)
        VEC_PUSH(arena, &recipes->variables,
                 (struct recipe_variable){arena_copy(arena, line, length),
                                          text_trim(arena, sign + 1, strcspn(sign + 1, "#"))});
}

static struct make_rules read_rules(struct arena *arena, const char *text, struct recipes *recipes)
{
    struct make_rules rules = {0};
    const struct strings lines = strings_split(arena, text, "\r\n");
    VEC_EACH (line, &lines) {
        const char *start = *line + strspn(*line, BLANKS "@+-"), *colon = strchr(start, ':');
        const bool is_indented = is_one_of(**line, BLANKS);
        if (*start == '#')
            continue;
        if (**line != '\t')
            read_variable(arena, start, recipes);
        if (is_indented && rules.count)
            strings_add(arena, &rules.items[rules.count - 1].lines, start);
        if (is_indented || !colon || colon[1] == '=')
            continue;
        const struct strings targets =
            strings_split(arena, arena_copy(arena, start, (size_t)(colon - start)), BLANKS);
        const bool assigns = (targets.count && strchr(targets.items[0], '=')) ||
                             (targets.count > 1 && ends_with(targets.items[1], "="));
        /* Parentheses hold one of make's variables, or a recipe of just's with its arguments. */
        const char *separators = strchr(colon, '$') ? BLANKS ":;|" : SEPARATORS ":";
        if (targets.count && !assigns)
            VEC_PUSH(arena, &rules, (struct make_rule){targets, {0}, colon + 1, separators});
    }
    return rules;
}

/* A task is a command, a list of them, or a map that has them. */
static struct make_rule read_task(struct arena *arena, const cJSON *task)
{
    struct make_rule rule = {.separators = BLANKS};
    struct strings commands = {0}, needed = {0};
    strings_add(arena, &rule.targets, task->string);
    JSON_EACH (alias, json_member(task, "aliases"))
        if (cJSON_IsString(alias))
            strings_add(arena, &rule.targets, alias->valuestring);
    JSON_EACH (other, json_member(task, "deps"))
        strings_add(arena, &needed,
                    cJSON_IsString(other) ? other->valuestring : json_string(other, "task", ""));
    strings_add(arena, &commands, cJSON_IsString(task) ? task->valuestring : json_string(task, "cmd", ""));
    JSON_EACH (step, cJSON_IsArray(task) ? task : json_member(task, "cmds")) {
        strings_add(arena, &commands,
                    cJSON_IsString(step) ? step->valuestring : json_string(step, "cmd", ""));
        strings_add(arena, &needed, json_string(step, "task", ""));
    }
    rule.prerequisites = strings_join(arena, &needed, " ");
    rule.lines = strings_split(arena, strings_join(arena, &commands, "\n"), "\n");
    const char *folder = json_string(task, "dir", NULL);
    bool goes_on = false;
    VEC_EACH (line, &rule.lines) {
        if (folder && !goes_on)
            *line = arena_printf(arena, "cd %.*s; %s", VALUE_MAX_BYTES, folder, *line);
        goes_on = ends_with(*line, "\\");
    }
    return rule;
}

static struct make_rules read_tasks(struct arena *arena, const char *text, struct recipes *recipes)
{
    struct make_rules rules = {0};
    JSON_EACH (document, yaml_to_json(arena, text)) {
        JSON_EACH (variable, json_member(document, "vars"))
            if (variable->string && cJSON_IsString(variable))
                read_variable(arena, arena_printf(arena, ".%s=%s", variable->string, variable->valuestring),
                              recipes);
        JSON_EACH (task, json_member(document, "tasks"))
            if (task->string)
                VEC_PUSH(arena, &rules, read_task(arena, task));
    }
    return rules;
}

/* A name such as build/$(NAME) may be any other that starts with build/ and a variable. */
static bool makes(const struct make_rule *rule, const char *wanted)
{
    const size_t fixed = strcspn(wanted, "$");
    VEC_EACH (target, &rule->targets)
        if (fixed && wanted[fixed] ? strncmp(*target, wanted, fixed + 1) == 0 : equals(*target, wanted))
            return true;
    return false;
}

static void add_targets(struct arena *arena, const char *text, const char *separators,
                        struct strings *targets)
{
    const struct strings words = strings_split(arena, text, separators);
    VEC_EACH (word, &words)
        if (targets->count < TARGETS_MAX && !strings_contain(targets, *word))
            strings_add(arena, targets, *word);
}

struct recipes recipes_reached(struct arena *arena, const char *text, bool is_yaml,
                               const struct strings *targets)
{
    struct recipes recipes = {0};
    struct make_rules rules = (is_yaml ? read_tasks : read_rules)(arena, text, &recipes);
    struct strings wanted = {0};
    strings_extend(arena, &wanted, targets);
    VEC_EACH (rule, &rules)
        if (!wanted.count && *rule->targets.items[0] != '.')
            strings_add(arena, &wanted, is_yaml ? "default" : rule->targets.items[0]);
    for (size_t next = 0; next < wanted.count; next++) {
        VEC_EACH (rule, &rules) {
            if (!makes(rule, wanted.items[next]))
                continue;
            rule->targets.count = 0; /* It runs once. */
            add_targets(arena, rule->prerequisites, rule->separators, &wanted);
            strings_extend(arena, &recipes.lines, &rule->lines);
            VEC_EACH (line, &rule->lines)
                if (is_among(recipe_program(arena, *line), "make just task"))
                    add_targets(arena, *line, SEPARATORS, &wanted);
        }
    }
    return recipes;
}

struct expansion {
    const struct recipes *recipes;
    struct text line;
    unsigned count;
};

/* The first, since the later ones are mostly for other systems. What a function computes is unknown. */
static const char *value_of(const struct recipes *recipes, const char *name)
{
    VEC_EACH (variable, &recipes->variables)
        if (equals(variable->name, name))
            return starts_with(variable->value, "$(shell") || *variable->value == '`' ? NULL
                                                                                      : variable->value;
    return is_among(name, "CURDIR PWD") ? "." : NULL;
}

/* make's $(NAME) and ${NAME}, and the others' {{ NAME }}. */
static void expand(struct expansion *expansion, const char *at, unsigned depth)
{
    struct text *line = &expansion->line;
    while (*at) {
        const bool has_two_braces = starts_with(at, "{{");
        const bool opens = (has_two_braces || starts_with(at, "$(") || starts_with(at, "${")) &&
                           depth < NESTING_MAX && ++expansion->count <= EXPANSIONS_MAX;
        const size_t length = opens ? strcspn(at + 2, ")}") : 0;
        const char *name = length && at[2 + length] ? text_trim(line->arena, at + 2, length) : NULL;
        if (!name) {
            text_add_char(line, *at++);
            continue;
        }
        const char *value = value_of(expansion->recipes, name);
        if (value)
            expand(expansion, value, depth + 1);
        else
            text_printf(line, "${%s}", strip_all(line->arena, name, BLANKS));
        at += 2 + length + 1;
        at += has_two_braces && *at == '}';
    }
}

/* Less assignments, redirections, and the shell's words that stand before a command. */
static struct strings words_of(struct arena *arena, const char *command)
{
    const struct strings all = strings_split(arena, strip_all(arena, command, "\"'"), BLANKS);
    struct strings words = {0};
    VEC_EACH (word, &all) {
        if (**word == '#' || is_one_of(**word, "<>") || starts_with(*word, "2>"))
            break;
        if (words.count)
            strings_add(arena, &words, *word);
        else if (!strchr(*word, '=') && !is_among(*word, "if then else elif do exec ! {"))
            strings_add(arena, &words, recipe_program(arena, *word));
    }
    return words;
}

struct recipe_commands recipes_commands(struct arena *arena, const struct recipes *recipes, size_t limit)
{
    struct recipe_commands commands = {0};
    struct expansion expansion = {recipes, .line.arena = arena};
    VEC_EACH (line, &recipes->lines) {
        const bool goes_on = ends_with(*line, "\\") && line[1];
        expand(&expansion, arena_printf(arena, "%.*s ", (int)strlen(*line) - goes_on, *line), 0);
        if (goes_on)
            continue;
        const struct strings parts = strings_split(arena, text_string(&expansion.line), ";&|()");
        struct strings folders = {0};
        expansion.line = (struct text){.arena = arena};
        VEC_EACH (part, &parts) {
            const struct strings words = words_of(arena, *part);
            if (words.count == 2 && equals(words.items[0], "cd") && folders.count < NESTING_MAX)
                strings_add(arena, &folders, words.items[1]);
            else if (words.count && commands.count < limit)
                VEC_PUSH(arena, &commands, (struct recipe_command){words, folders});
        }
    }
    return commands;
}
