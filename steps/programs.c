/* What advice must know of particular programs. */
#include "base/ascii.h"
#include "base/path.h"
#include "data/endless.h"
#include "steps/internal.h"

#include <stdlib.h>
#include <string.h>

struct option_names {
    const char *letters, *name;
};

/* See data/endless.yaml. */
struct program_pattern {
    const char *programs, *except, *word;
    struct option_names with, without;
    bool floods;
};

static const struct program_pattern endless[] = DATA_ENDLESS, bounded_readers[] = DATA_BOUNDED_READERS;

static bool has_option(const struct field *word, struct option_names option)
{
    for (word++; word->text; word++)
        if (starts_with(word->text, option.name) ||
            (word->text[0] == '-' && word->text[1] != '-' && strpbrk(word->text, option.letters)))
            return true;
    return false;
}

static bool has_word(const struct field *word, const char *text)
{
    while (word->text && !equals(word->text, text))
        word++;
    return word->text != NULL;
}

static bool fits_pattern(const struct program_pattern *pattern, const struct field *program)
{
    return (!pattern->programs || is_among(path_name(program->text), pattern->programs)) &&
           (!pattern->except || !is_among(path_name(program->text), pattern->except)) &&
           (!pattern->word || has_word(program, pattern->word)) &&
           (!pattern->with.name || has_option(program, pattern->with)) &&
           (!pattern->without.name || !has_option(program, pattern->without));
}

static bool is_endless_device(const char *path)
{
    return path && is_among(starts_with(path, "if=") ? path + 3 : path, DATA_ENDLESS_DEVICES);
}

static bool reads_forever(const struct simple *simple, const struct field *program)
{
    bool reads_device = false, bounded = false;
    for (size_t i = 0; i < COUNT_OF(bounded_readers); i++)
        bounded = bounded || fits_pattern(&bounded_readers[i], program);
    for (const struct field *word = program; word->text; word++) {
        reads_device = reads_device || is_endless_device(word->text);
        bounded = bounded || starts_with(word->text, "count=");
    }
    VEC_EACH (redirect, &simple->redirects)
        reads_device = reads_device || is_endless_device((*redirect)->file.text);
    return reads_device && !bounded;
}

bool advice_never_ends(const struct simple *simple)
{
    const struct field *word = simple->words.items;
    bool timed = false;
    const bool wrapped = is_among(path_name(word->text), DATA_PLAIN_WRAPPERS);
    do {
        timed = timed || equals(word->text, "timeout");
        for (size_t i = 0; i < COUNT_OF(endless); i++)
            if ((endless[i].floods || !timed) && fits_pattern(&endless[i], word))
                return true;
        if (reads_forever(simple, word))
            return true;
    } while (wrapped && (++word)->text && word < simple->words.items + WRAPPER_MAX_DEPTH);
    return false;
}

/* The N of `-N`, `-nN`, `-n N` or `--lines=N`, if that is all there is. Otherwise 0. */
static uint64_t line_count(const struct fields *words)
{
    if (words->count == 1)
        return 10;
    const char *option = words->items[1].text, *number = "";
    if (words->count == 3 && is_among(option, "-n --lines"))
        number = words->items[2].text;
    else if (words->count == 2 && option[0] == '-')
        number = option + (starts_with(option, "--lines=") ? 8 : option[1] == 'n' ? 2 : 1);
    return number[strspn(number, DIGITS)] || strlen(number) > 9 ? 0 : strtoull(number, NULL, 10);
}

bool advice_is_trim(const struct simple *simple, struct scope *scope)
{
    if (!simple->words.count || simple->assignments.count || simple->redirects.count || simple->input ||
        !is_among(simple->words.items->text, "head tail"))
        return false;
    const uint64_t count = line_count(&simple->words);
    *(equals(simple->words.items->text, "head") ? &scope->head : &scope->tail) = count;
    return count > 0;
}

bool advice_is_inert(const struct simple *simple)
{
    VEC_EACH (word, &simple->words)
        if (word->glob)
            return false;
    VEC_EACH (redirect, &simple->redirects)
        if ((*redirect)->file.text)
            return false;
    return is_among(simple->words.items->text, "echo true");
}

bool advice_needs_builtin(const struct simple *simple, bool posix)
{
    const struct field *words = simple->words.items;
    const char *program = words[0].text, *first = simple->words.count > 1 ? words[1].text : "";
    VEC_EACH (word, &simple->words)
        if (posix && equals(program, "echo") &&
            (strchr(word->text, '\\') || (*first == '-' && strpbrk(first, "eE"))))
            return true;
    return is_among(program, "break continue") || (equals(program, "printf") && equals(first, "-v")) ||
           (equals(program, "time") && strchr(first, '='));
}

void advice_rewrite_bsd_sed(struct adviser *adviser, struct simple *simple)
{
    struct field *words = simple->words.items;
    for (size_t i = 1; equals(words[0].text, "sed") && i + 3 < simple->words.count && *words[i].text == '-';
         i++) {
        if (!equals(words[i].text, "-i") || *words[i + 1].text)
            continue;
        memmove(&words[i + 1], &words[i + 2], (--simple->words.count - i - 1) * sizeof *words);
        adviser->remark = "This is GNU sed, whose -i takes no '' after it.";
        return;
    }
}
