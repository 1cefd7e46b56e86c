#include "gate/recipes.h"

#include "base/ascii.h"
#include "base/path.h"
#include "base/text.h"

#define BLANKS " \t"

enum { TARGETS_MAX = 200 };

struct make_rule {
    struct strings targets, lines;
    const char *prerequisites;
};

struct make_rules {
    VEC_FIELDS(struct make_rule);
};

const char *recipe_program(struct arena *arena, const char *line)
{
    const struct strings words = strings_split(arena, line, BLANKS);
    VEC_EACH (word, &words)
        if (!strchr(*word, '='))
            return strip_all(arena, lower_case(arena, path_name(*word)), "$(){}");
    return "";
}

static struct make_rules read_rules(struct arena *arena, const char *text)
{
    struct make_rules rules = {0};
    const struct strings lines = strings_split(arena, text, "\r\n");
    VEC_EACH (line, &lines) {
        const char *start = *line + strspn(*line, BLANKS "@+-"), *colon = strchr(start, ':');
        const bool is_indented = is_one_of(**line, BLANKS);
        if (*start == '#')
            continue;
        if (is_indented && rules.count)
            strings_add(arena, &rules.items[rules.count - 1].lines, start);
        if (is_indented || !colon || colon[1] == '=')
            continue;
        const struct strings targets =
            strings_split(arena, arena_copy(arena, start, (size_t)(colon - start)), BLANKS);
        const bool assigns = (targets.count && strchr(targets.items[0], '=')) ||
                             (targets.count > 1 && ends_with(targets.items[1], "="));
        if (targets.count && !assigns)
            VEC_PUSH(arena, &rules, (struct make_rule){targets, .prerequisites = colon + 1});
    }
    return rules;
}

static void add_targets(struct arena *arena, const char *text, struct strings *targets)
{
    const struct strings words = strings_split(arena, text, BLANKS ":;|&()");
    VEC_EACH (word, &words)
        if (targets->count < TARGETS_MAX && !strings_contain(targets, *word))
            strings_add(arena, targets, *word);
}

struct strings recipes_reached(struct arena *arena, const char *text, const struct strings *targets)
{
    struct make_rules rules = read_rules(arena, text);
    struct strings wanted = {0}, lines = {0};
    strings_extend(arena, &wanted, targets);
    VEC_EACH (rule, &rules)
        if (!wanted.count && *rule->targets.items[0] != '.')
            strings_add(arena, &wanted, rule->targets.items[0]);
    for (size_t next = 0; next < wanted.count; next++) {
        VEC_EACH (rule, &rules) {
            if (!strings_contain(&rule->targets, wanted.items[next]))
                continue;
            rule->targets.count = 0; /* It runs once. */
            add_targets(arena, rule->prerequisites, &wanted);
            strings_extend(arena, &lines, &rule->lines);
            VEC_EACH (line, &rule->lines)
                if (is_among(recipe_program(arena, *line), "make just"))
                    add_targets(arena, *line, &wanted);
        }
    }
    return lines;
}
