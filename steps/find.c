/* `find -exec rm` and `find | xargs rm`, whose paths the gate cannot see, as `find -delete`, which it can
 * judge. */
#include "base/ascii.h"
#include "data/shell.h"
#include "steps/internal.h"

#include <string.h>

/* A find with no action, and the rm that gets what it finds. */
struct deletion {
    struct fields starts, tests;
    bool recursive;
};

/* The words from `first` up to `end` are `rm` and plain options. */
static bool read_rm(const struct field *first, const struct field *end, struct deletion *deletion)
{
    if (first >= end || !equals(first->text, "rm"))
        return false;
    for (const struct field *word = first + 1; word < end; word++) {
        if (equals(word->text, "--") && word + 1 == end)
            break;
        if (word->text[0] != '-' || !word->text[1] || word->text[1 + strspn(word->text + 1, "frR")])
            return false;
        deletion->recursive |= strpbrk(word->text, "rR") != NULL;
    }
    return true;
}

static bool read_find(struct arena *arena, const struct field *word, const struct field *end,
                      struct deletion *deletion)
{
    for (word++; word < end && !is_one_of(word->text[0], "-(!"); word++)
        VEC_PUSH(arena, &deletion->starts, *word);
    for (; word < end; word++) {
        if (is_among(word->text, DATA_UNLIKE_FIND_DELETE))
            return false;
        VEC_PUSH(arena, &deletion->tests, *word);
    }
    return true;
}

static bool has_test(const struct deletion *deletion, const char *names)
{
    VEC_EACH (word, &deletion->tests)
        if (is_among(word->text, names))
            return true;
    return false;
}

static void add_words(struct arena *arena, struct fields *words, const char *text)
{
    const struct strings parts = strings_split(arena, text, " ");
    VEC_EACH (part, &parts)
        VEC_PUSH(arena, words, field_of(arena, *part));
}

/* Whether every match has passed a `-type f` or `-type l`. */
static bool finds_no_folder(const struct deletion *deletion)
{
    if (has_test(deletion, "-o -or ! -not ("))
        return false;
    for (size_t i = 1; i < deletion->tests.count; i++)
        if (equals(deletion->tests.items[i - 1].text, "-type") &&
            is_among(deletion->tests.items[i].text, "f l"))
            return true;
    return false;
}

/* The NAME of `-name NAME`, if that is all but for `-type d` and a last `-prune`. With a wildcard, or in a
 * starting point, it would match more as part of a -path. */
static const char *plain_name(const struct deletion *deletion, bool *only_folders)
{
    const struct field *word = deletion->tests.items, *end = word + deletion->tests.count;
    const char *name = NULL;
    for (; word + 1 < end; word += 2) {
        if (!name && equals(word->text, "-name") && !strpbrk(word[1].text, "*?[\\/"))
            name = word[1].text;
        else if (equals(word->text, "-type") && equals(word[1].text, "d"))
            *only_folders = true;
        else
            return NULL;
    }
    VEC_EACH (start, &deletion->starts)
        if (!name || start->glob || strstr(start->text, name))
            return NULL;
    return word == end || equals(word->text, "-prune") ? name : NULL;
}

/* `rm -r` takes all that is below a match too. */
static bool add_trees(struct arena *arena, const struct deletion *deletion, struct fields *words)
{
    bool only_folders = false;
    const char *name = deletion->tests.count ? plain_name(deletion, &only_folders) : NULL;
    if (!name || !name[strspn(name, ".")])
        return false;
    add_words(arena, words, "( -path");
    VEC_PUSH(arena, words, field_of(arena, arena_printf(arena, "*/%s/*", name)));
    add_words(arena, words, "-o -name");
    VEC_PUSH(arena, words, field_of(arena, name));
    add_words(arena, words, only_folders ? "-type d )" : ")");
    return true;
}

/* `groups` if the action applied to the whole expression, and not only to its last alternative. */
static bool write_find(struct adviser *adviser, const struct deletion *deletion, bool groups,
                       struct simple *find)
{
    struct arena *arena = adviser->arena;
    struct fields words = {0};
    add_words(arena, &words, "find");
    VEC_EACH (start, &deletion->starts)
        VEC_PUSH(arena, &words, *start);
    if (deletion->recursive && !finds_no_folder(deletion)) {
        if (!add_trees(arena, deletion, &words))
            return false;
    } else {
        if (has_test(deletion, "-prune")) /* -delete works depth first, so it cannot prune. */
            return false;
        groups = groups && has_test(deletion, "-o -or");
        add_words(arena, &words, groups ? "(" : "");
        VEC_EACH (test, &deletion->tests)
            VEC_PUSH(arena, &words, *test);
        add_words(arena, &words, groups ? ")" : "");
        add_words(arena, &words, finds_no_folder(deletion) ? "" : "! -type d");
    }
    add_words(arena, &words, "-delete");
    find->words = words;
    adviser->rewrote_find = true;
    return true;
}

void advice_rewrite_exec_rm(struct adviser *adviser, struct simple *find)
{
    const struct field *first = find->words.items, *end = first + find->words.count, *exec = first;
    while (exec < end && !equals(exec->text, "-exec"))
        exec++;
    struct deletion deletion = {0};
    if (equals(first->text, "find") && end - exec >= 4 && is_among(end[-1].text, "+ ;") &&
        equals(end[-2].text, "{}") && read_rm(exec + 1, end - 2, &deletion) &&
        read_find(adviser->arena, first, exec, &deletion))
        write_find(adviser, &deletion, false, find);
}

/* Its error messages may be dropped or joined to the output, since the step has find's own. */
static bool is_plain(const struct simple *simple, const char *program)
{
    VEC_EACH (redirect, &simple->redirects)
        if ((*redirect)->fd != 2 || ((*redirect)->file.text && !equals((*redirect)->file.text, "/dev/null")))
            return false;
    return simple->words.count && equals(simple->words.items->text, program) && !simple->assignments.count &&
           !simple->input;
}

bool advice_rewrite_xargs_rm(struct adviser *adviser, struct simple *find, const struct simple *xargs)
{
    if (!is_plain(find, "find") || !is_plain(xargs, "xargs"))
        return false;
    const struct field *end = find->words.items + find->words.count, *rm = xargs->words.items + 1;
    const bool prints_nul = equals(end[-1].text, "-print0"),
               prints = prints_nul || equals(end[-1].text, "-print");
    bool reads_nul = false;
    const struct field *last = xargs->words.items + xargs->words.count;
    for (; rm < last && is_among(rm->text, "-0 --null -r --no-run-if-empty -0r -r0"); rm++)
        reads_nul |= strchr(rm->text, '0') || equals(rm->text, "--null");
    struct deletion deletion = {0};
    return prints_nul == reads_nul && read_rm(rm, last, &deletion) &&
           read_find(adviser->arena, find->words.items, end - prints, &deletion) &&
           write_find(adviser, &deletion, !prints, find);
}
