#include "rules/options.h"

#include "base/path.h"
#include "base/text.h"

#include <stdint.h>
#include <string.h>

struct scanner {
    struct arena *arena;
    struct parsed_args *parsed;
    const struct rule *rule; /* The innermost so far. */
    const struct arg *next, *end;
    size_t outermost;           /* The first level whose options are still known. */
    size_t slot;                /* In the rule's operand roles. */
    const struct arg *unlisted; /* The first option here that the rule lacks. It may take a value. */
    bool has_operand, options_ended, after_dashes;
};

static bool starts_inner(enum role role)
{
    return role == ROLE_COMMAND || role == ROLE_TOOL;
}

/* The role of an operand, of which `left` remain with itself. Moves `*slot` on for the next. */
static enum role take_role(const struct roles *roles, size_t *slot, const struct argument *operand,
                           size_t left)
{
    if (*slot < roles->count && roles->items[*slot] == ROLE_ASSIGNMENT) {
        if (strchr(operand->text, '='))
            return ROLE_ASSIGNMENT;
        ++*slot;
    }
    if (roles->repeats && *slot == roles->repeated) {
        const size_t after = roles->count - *slot - 1;
        const bool ends =
            after && (starts_inner(roles->items[*slot + 1]) ? operand->after_dashes : left <= after);
        if (!ends)
            return roles->items[*slot];
        ++*slot;
    }
    return *slot < roles->count ? roles->items[(*slot)++] : ROLE_ANY;
}

static void add(struct scanner *scanner, const struct strings *option, const struct arg *arg,
                const char *text, enum role role)
{
    struct invocation *invocation = &scanner->parsed->invocation;
    VEC_PUSH(
        scanner->arena, &invocation->arguments,
        (struct argument){option, text, arg, role, invocation->subcommands.count, scanner->after_dashes});
}

/* What stands for the unseen operands in an inner command, or NULL if nothing does. */
static const char *placeholder(const struct parsed_args *parsed, unsigned syntax)
{
    const struct argument *replace =
        syntax & SYNTAX_APPENDS ? invocation_option(&parsed->invocation, "--replace") : NULL;
    if (replace && replace->text)
        return replace->text;
    return replace || syntax & SYNTAX_FIND ? "{}" : NULL;
}

/* Adds the inner command that starts at `text`, a tail of `first`. Gives the first argument after it. */
static const struct arg *add_inner(struct arena *arena, struct parsed_args *parsed, const struct arg *first,
                                   const char *text, enum role role)
{
    const unsigned syntax = parsed->levels.items[parsed->levels.count - 1]->syntax;
    const char *mark = placeholder(parsed, syntax);
    struct inner inner = {.tool = role == ROLE_TOOL};
    bool marked = false;
    const struct arg *arg = first;
    while (arg < parsed->args->items + parsed->args->count) {
        struct arg copy = *arg++;
        const bool after_mark = inner.args.count && inner.args.items[inner.args.count - 1].unseen;
        if (syntax & SYNTAX_FIND && (equals(copy.text, ";") || (equals(copy.text, "+") && after_mark)))
            break;
        if (!inner.args.count && text != copy.text)
            copy = (struct arg){.text = text};
        if (mark && strstr(copy.text, mark))
            copy.unseen = marked = true;
        VEC_PUSH(arena, &inner.args, copy);
    }
    if (inner.args.count && syntax & SYNTAX_APPENDS && !marked)
        VEC_PUSH(arena, &inner.args, (struct arg){.text = "{}", .unseen = true});
    if (inner.args.count)
        VEC_PUSH(arena, &parsed->inner, inner);
    return arg;
}

static bool is_spelled(const struct rule_option *option, const char *name, size_t length, bool abbreviated)
{
    VEC_EACH (spelling, &option->spellings)
        if (strncmp(*spelling, name, length) == 0 && (abbreviated || !(*spelling)[length]))
            return true;
    return false;
}

static const struct rule_option *find_exact(const struct scanner *scanner, const char *name, size_t length)
{
    for (size_t level = scanner->parsed->levels.count; level-- > scanner->outermost;) {
        const struct rule *rule = scanner->parsed->levels.items[level];
        for (size_t i = rule->options.count; i-- > 0;)
            if (is_spelled(&rule->options.items[i], name, length, false))
                return &rule->options.items[i];
    }
    return NULL;
}

/* NULL also if it is ambiguous, which the program itself will reject. */
static const struct rule_option *find_abbreviated(const struct scanner *scanner, const char *name,
                                                  size_t length)
{
    const struct rule_option *found = NULL;
    for (size_t level = scanner->parsed->levels.count; !found && level-- > scanner->outermost;)
        VEC_EACH (option, &scanner->parsed->levels.items[level]->options) {
            if (!is_spelled(option, name, length, true))
                continue;
            if (found && !equals(found->spellings.items[0], option->spellings.items[0]))
                return NULL;
            found = option;
        }
    return found;
}

static void add_unlisted(struct scanner *scanner, const struct arg *arg, const char *name, size_t length,
                         const char *value)
{
    struct strings *spellings = ARENA_NEW(scanner->arena, struct strings);
    strings_add(scanner->arena, spellings, arena_copy(scanner->arena, name, length));
    add(scanner, spellings, arg, value, value ? ROLE_ANY : ROLE_FLAG);
    if (!value && !scanner->unlisted)
        scanner->unlisted = arg;
}

/* `attached` is the value within `arg`, if it has one. Other values come from the arguments that follow. */
static void add_option(struct scanner *scanner, const struct rule_option *option, const struct arg *arg,
                       const char *attached)
{
    if (!option->values.count || (!attached && (option->optional || scanner->next == scanner->end))) {
        add(scanner, &option->spellings, arg, attached, attached ? ROLE_ANY : ROLE_FLAG);
        return;
    }
    VEC_EACH (role, &option->values) {
        if (!attached && scanner->next == scanner->end)
            return;
        const struct arg *source = attached ? arg : scanner->next++;
        const char *value = attached ? attached : source->text;
        attached = NULL;
        add(scanner, &option->spellings, source, value, *role);
        if (starts_inner(*role))
            scanner->next = add_inner(scanner->arena, scanner->parsed, source, value, *role);
    }
}

static void scan_bundle(struct scanner *scanner, const struct arg *arg)
{
    const bool values_follow = arg->text[0] != '-'; /* As in `tar czf FILE`. */
    for (const char *letter = arg->text + !values_follow; *letter; letter++) {
        const char name[] = {'-', *letter};
        const struct rule_option *option = find_exact(scanner, name, sizeof name);
        if (!option) {
            add_unlisted(scanner, arg, name, sizeof name, NULL);
        } else if (values_follow || !option->values.count || !letter[1]) {
            add_option(scanner, option, arg, NULL);
        } else {
            const bool has_sign = letter[1] == '=' && scanner->rule->syntax & SYNTAX_EXACT;
            add_option(scanner, option, arg, letter + 1 + has_sign);
            return;
        }
    }
}

static void scan_option(struct scanner *scanner, const struct arg *arg)
{
    const char *text = arg->text;
    const size_t length = strcspn(text, "=");
    const char *value = text[length] ? text + length + 1 : NULL;
    const bool is_long = text[1] == '-', words = scanner->rule->syntax & (SYNTAX_WORDS | SYNTAX_FIND);
    const struct rule_option *option =
        is_long || words || length > 2 ? find_exact(scanner, text, length) : NULL;
    if (!option && is_long && words)
        option = find_exact(scanner, text + 1, length - 1);
    else if (!option && is_long && length > 2 && !(scanner->rule->syntax & SYNTAX_EXACT))
        option = find_abbreviated(scanner, text, length);
    const struct rule_option *letter = !option && words && !is_long ? find_exact(scanner, text, 2) : NULL;

    if (option)
        add_option(scanner, option, arg, value);
    else if (letter && letter->values.count)
        add_option(scanner, letter, arg, text + 2);
    else if (is_long || words)
        add_unlisted(scanner, arg, text, length, value);
    else
        scan_bundle(scanner, arg);
}

/* Options with no dash: dd's `of=FILE`, and `+nightly` where the rule lists `+`. */
static bool scan_dashless(struct scanner *scanner, const struct arg *arg)
{
    const char *sign = scanner->rule->syntax & SYNTAX_KEYED ? strchr(arg->text, '=') : NULL;
    const size_t length = sign ? (size_t)(sign - arg->text) : arg->text[0] == '+';
    const struct rule_option *option = length ? find_exact(scanner, arg->text, length) : NULL;
    if (option)
        add_option(scanner, option, arg, arg->text + length + (sign != NULL));
    return option != NULL;
}

static void enter(struct scanner *scanner, const struct rule *rule)
{
    if (scanner->rule && scanner->rule->syntax & SYNTAX_ORDERED)
        scanner->outermost = scanner->parsed->levels.count;
    VEC_PUSH(scanner->arena, &scanner->parsed->levels, rule);
    scanner->rule = rule;
    scanner->unlisted = NULL;
    scanner->options_ended |= (rule->syntax & SYNTAX_NONE) != 0;
}

/* In `gh pr --milestone view edit`, the option takes `view`. A program whose own options come first has few,
 * and its rule lists those that take a value. */
static void note_doubt(struct scanner *scanner, const struct arg *subcommand)
{
    if (!scanner->unlisted || scanner->rule->syntax & SYNTAX_ORDERED)
        return;
    for (const struct arg *other = scanner->unlisted + 1; other < scanner->end; other++)
        if (other != subcommand && rule_subcommand(scanner->rule, other->text))
            scanner->parsed->doubtful_option = scanner->unlisted->text;
}

static void scan_operand(struct scanner *scanner, const struct arg *arg)
{
    struct invocation *invocation = &scanner->parsed->invocation;
    if (!scanner->has_operand) {
        const struct rule_subcommand *named = rule_subcommand(scanner->rule, arg->text);
        const struct rule_subcommand *other = rule_subcommand(scanner->rule, "*");
        if (named && named != other) {
            note_doubt(scanner, arg);
            strings_add(scanner->arena, &invocation->subcommands, named->names.items[0]);
            enter(scanner, named->rule);
            return;
        }
        if (other)
            enter(scanner, other->rule);
    }
    scanner->has_operand = true;
    add(scanner, NULL, arg, arg->text, ROLE_ANY);
    const struct argument *added = &invocation->arguments.items[invocation->arguments.count - 1];
    const enum role role = take_role(&scanner->rule->effect.operands, &scanner->slot, added, SIZE_MAX);
    const unsigned syntax = scanner->rule->syntax;
    scanner->options_ended |= (starts_inner(role) && !(syntax & SYNTAX_MIXED)) || syntax & SYNTAX_ORDERED;
}

static void scan_one(struct scanner *scanner, const struct arg *arg)
{
    const char *text = arg->text;
    const unsigned syntax = scanner->rule->syntax;
    const bool may_be_option = !scanner->options_ended && !arg->unseen;
    if (may_be_option && equals(text, "--")) {
        scanner->after_dashes = true;
        scanner->options_ended = !(syntax & SYNTAX_FIND); /* find's expression still follows. */
    } else if (!scanner->options_ended && text[0] == '-' && text[1]) {
        scan_option(scanner, arg);
    } else if (may_be_option && syntax & SYNTAX_TAR && arg == scanner->parsed->args->items + 1) {
        scan_bundle(scanner, arg);
    } else if (syntax & SYNTAX_FIND && text[0] && !text[1] && strchr("!(),", text[0])) {
        add_unlisted(scanner, arg, text, 1, NULL);
    } else if (scanner->options_ended || !scan_dashless(scanner, arg)) {
        scan_operand(scanner, arg);
    }
}

void parse_options(struct arena *arena, const struct rule *rule, const struct args *args,
                   struct parsed_args *parsed)
{
    *parsed = (struct parsed_args){.invocation.program = path_name(args->items[0].text), .args = args};
    struct scanner scanner = {
        .arena = arena, .parsed = parsed, .next = args->items + 1, .end = args->items + args->count};
    enter(&scanner, rule);
    while (scanner.next < scanner.end)
        scan_one(&scanner, scanner.next++);
    parsed->invocation.recursive = invocation_option(&parsed->invocation, "--recursive") ||
                                   !find_exact(&scanner, "--recursive", strlen("--recursive"));
}

/* The inner command is the operands from `first` on. The options among them stay the wrapper's. */
static void add_mixed_inner(struct arena *arena, struct parsed_args *parsed, struct argument *first)
{
    struct invocation *invocation = &parsed->invocation;
    struct inner inner = {.tool = first->role == ROLE_TOOL};
    struct argument *kept = first;
    for (const struct argument *at = first; at < invocation->arguments.items + invocation->arguments.count;
         at++) {
        if (!at->option)
            VEC_PUSH(arena, &inner.args, *at->arg);
        if (at->option || at == first)
            *kept++ = *at;
    }
    invocation->arguments.count = (size_t)(kept - invocation->arguments.items);
    VEC_PUSH(arena, &parsed->inner, inner);
}

void parse_operands(struct arena *arena, const struct roles *roles, struct parsed_args *parsed)
{
    struct invocation *invocation = &parsed->invocation;
    size_t slot = 0, left = invocation_operands(arena, invocation).count;
    VEC_EACH (argument, &invocation->arguments) {
        if (argument->option)
            continue;
        argument->role = take_role(roles, &slot, argument, left--);
        if (!starts_inner(argument->role))
            continue;
        if (parsed->levels.items[parsed->levels.count - 1]->syntax & SYNTAX_MIXED) {
            add_mixed_inner(arena, parsed, argument);
        } else {
            add_inner(arena, parsed, argument->arg, argument->text, argument->role);
            invocation->arguments.count = (size_t)(argument - invocation->arguments.items) + 1;
        }
    }
}
