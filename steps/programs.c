/* What advice must know of particular programs. */
#include "base/ascii.h"
#include "base/path.h"
#include "steps/internal.h"

#include <stdlib.h>
#include <string.h>

/* Whether a later word is `long_form`, or a cluster with one of `letters`. */
static bool has_option(const struct field *word, const char *letters, const char *long_form)
{
    for (word++; word->text; word++)
        if (starts_with(word->text, long_form) ||
            (word->text[0] == '-' && word->text[1] != '-' && strpbrk(word->text, letters)))
            return true;
    return false;
}

static bool has_word(const struct field *word, const char *text)
{
    while (word->text && !equals(word->text, text))
        word++;
    return word->text != NULL;
}

/* It goes on until it is stopped, though slowly enough for `timeout` to bound it. */
static bool follows(const struct field *program)
{
    const char *name = path_name(program->text);
    if (is_among(name, "tail journalctl") ||
        (is_among(name, "docker podman kubectl") && has_word(program, "logs")))
        return has_option(program, "fF", "--follow");
    if (equals(name, "ping"))
        return !has_option(program, "cw", "--help");
    if (equals(name, "top"))
        return !has_option(program, "n", "--help");
    if (equals(name, "dmesg"))
        return has_option(program, "wW", "--follow");
    return equals(name, "watch") || (equals(name, "inotifywait") && has_option(program, "m", "--monitor")) ||
           has_word(program, "--watch");
}

static bool is_endless_device(const char *path)
{
    return path && is_among(starts_with(path, "if=") ? path + 3 : path,
                            "/dev/zero /dev/random /dev/urandom /dev/full");
}

static bool floods(const struct simple *simple, const struct field *program)
{
    const char *name = path_name(program->text);
    bool reads_device = false, counted = equals(name, "head") || (is_among(name, "od xxd hexdump") &&
                                                                  has_option(program, "Nln", "--read-bytes"));
    for (const struct field *word = program; word->text; word++) {
        reads_device = reads_device || is_endless_device(word->text);
        counted = counted || starts_with(word->text, "count=");
    }
    VEC_EACH (redirect, &simple->redirects)
        reads_device = reads_device || is_endless_device((*redirect)->file.text);
    return (reads_device && !counted) || equals(name, "yes") ||
           (equals(name, "seq") && has_word(program, "inf")) ||
           (equals(name, "shuf") && has_option(program, "r", "--repeat") &&
            !has_option(program, "n", "--head-count"));
}

bool advice_never_ends(const struct simple *simple)
{
    const struct field *word = simple->words.items;
    bool timed = false;
    /* After a wrapper, any word may be the program. */
    const bool wrapped = is_among(path_name(word->text), "env nice nohup time command stdbuf timeout");
    do {
        timed = timed || equals(word->text, "timeout");
        if (floods(simple, word) || (!timed && follows(word)))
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
