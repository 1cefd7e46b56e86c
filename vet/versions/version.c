#include "vet/versions/version.h"

#include "base/ascii.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

/* Any 19 digits fit in 64 bits. */
enum { NUMBER_MAX_DIGITS = 19, VERSION_MAX_BYTES = 256 };

struct label {
    const char *word;
    int rank;
};

static bool read_number(const char **text, uint64_t *number)
{
    const size_t length = strspn(*text, DIGITS);
    *number = 0;
    for (size_t i = 0; i < length && i < NUMBER_MAX_DIGITS; i++)
        *number = *number * 10 + (uint64_t)((*text)[i] - '0');
    *text += length;
    return length <= NUMBER_MAX_DIGITS;
}

static const char *read_run(struct arena *arena, const char **text, const char *alphabet)
{
    const char *run = arena_copy(arena, *text, strspn(*text, alphabet));
    *text += strlen(run);
    return run;
}

static bool skip(const char **text, const char *marks)
{
    const bool found = is_one_of(**text, marks);
    *text += found;
    return found;
}

static void add_part(struct arena *arena, struct package_version *version, int rank, uint64_t number,
                     const char *word)
{
    VEC_PUSH(arena, &version->suffix, (struct version_part){rank, number, word});
}

bool version_read_numbers(struct arena *arena, const char **text, struct package_version *version)
{
    for (uint64_t number; isdigit((unsigned char)**text);) {
        if (!read_number(text, &number))
            return false;
        VEC_PUSH(arena, &version->numbers, number);
        if (**text == '.' && isdigit((unsigned char)(*text)[1]))
            ++*text;
    }
    return true;
}

/* npm, Cargo and Go */

enum { SEMVER_NUMBER = 1, SEMVER_WORD, SEMVER_FINAL };

static bool read_identifier(struct arena *arena, const char **text, struct package_version *version)
{
    const char *word = read_run(arena, text, DIGITS LETTERS "-"), *rest = word;
    uint64_t number;
    if (read_number(&rest, &number) && !*rest)
        add_part(arena, version, SEMVER_NUMBER, number, NULL);
    else
        add_part(arena, version, SEMVER_WORD, 0, word);
    return *word;
}

static bool parse_semver(struct arena *arena, const char *text, struct package_version *version)
{
    skip(&text, "v");
    if (!version_read_numbers(arena, &text, version) || version->numbers.count != 3)
        return false;
    /* npm still serves versions from before the dash was required, such as 1.0.0beta. */
    version->prerelease = skip(&text, "-") || isalpha((unsigned char)*text);
    if (!version->prerelease)
        add_part(arena, version, SEMVER_FINAL, 0, NULL);
    for (bool more = version->prerelease; more; more = skip(&text, "."))
        if (!read_identifier(arena, &text, version))
            return false;
    if (skip(&text, "+") && !*read_run(arena, &text, DIGITS LETTERS "-."))
        return false;
    return !*text;
}

/* PyPI. A longer spelling comes before its prefix. */

enum { PYTHON_ONLY_DEV = -4 };
static const struct label python_pre[] = {{"alpha", -3}, {"a", -3},  {"beta", -2}, {"b", -2}, {"preview", -1},
                                          {"pre", -1},   {"rc", -1}, {"c", -1},    {0}};
static const struct label python_post[] = {{"post", 1}, {"rev", 1}, {"r", 1}, {0}};
static const struct label python_dev[] = {{"dev", -1}, {0}};

/* A zeroed part if no label is there. A number that is too large stays unread, which fails the version. */
static struct version_part read_labelled(const char **text, const struct label *label)
{
    const char *at = *text;
    skip(&at, "-_.");
    while (label->word && strncasecmp(at, label->word, strlen(label->word)) != 0)
        label++;
    struct version_part part = {.rank = label->rank};
    if (!label->word)
        return part;
    at += strlen(label->word);
    if (*at && isdigit((unsigned char)at[1]))
        skip(&at, "-_.");
    if (read_number(&at, &part.number))
        *text = at;
    return part;
}

static struct version_part read_post(const char **text)
{
    static const struct label bare[] = {{"", 1}, {0}};
    return read_labelled(text, **text == '-' && isdigit((unsigned char)(*text)[1]) ? bare : python_post);
}

static bool parse_python(struct arena *arena, const char *text, struct package_version *version)
{
    skip(&text, "vV");
    if (text[strspn(text, DIGITS)] == '!' && !(read_number(&text, &version->epoch) && skip(&text, "!")))
        return false;
    if (!version_read_numbers(arena, &text, version) || !version->numbers.count)
        return false;
    const struct version_part pre = read_labelled(&text, python_pre);
    const struct version_part post = read_post(&text);
    const struct version_part dev = read_labelled(&text, python_dev);
    version->prerelease = pre.rank || dev.rank;
    version->postrelease = post.rank;
    add_part(arena, version, dev.rank && !pre.rank && !post.rank ? PYTHON_ONLY_DEV : pre.rank, pre.number,
             NULL);
    VEC_PUSH(arena, &version->suffix, post);
    VEC_PUSH(arena, &version->suffix, dev);
    if (skip(&text, "+"))
        add_part(arena, version, 1, 0, read_run(arena, &text, DIGITS LETTERS "-_."));
    return !*text;
}

/* RubyGems */

static bool parse_gem(struct arena *arena, const char *text, struct package_version *version)
{
    if (!version_read_numbers(arena, &text, version) || !version->numbers.count)
        return false;
    version->prerelease = *text;
    while (*text) {
        uint64_t number;
        if (skip(&text, "-"))
            add_part(arena, version, -1, 0, "pre");
        else
            skip(&text, ".");
        if (isalpha((unsigned char)*text))
            add_part(arena, version, -1, 0, read_run(arena, &text, LETTERS));
        else if (isdigit((unsigned char)*text) && read_number(&text, &number))
            add_part(arena, version, 0, number, NULL);
        else
            return false;
    }
    return true;
}

/* Maven */

enum { MAVEN_WORD = 2, MAVEN_NUMBER };
static const struct label maven_labels[] = {
    {"alpha", -5}, {"beta", -4}, {"milestone", -3}, {"rc", -2}, {"cr", -2}, {"snapshot", -1},
    {"ga", 0},     {"final", 0}, {"release", 0},    {"sp", 1},  {0}};

static void read_qualifier(struct arena *arena, const char **text, struct package_version *version)
{
    const char *word = lower_case(arena, read_run(arena, text, LETTERS));
    const bool initial = !word[1] && strchr("abm", *word) && isdigit((unsigned char)**text);
    const struct label *label = maven_labels;
    while (label->word && !(initial ? *label->word == *word : equals(label->word, word)))
        label++;
    add_part(arena, version, label->word ? label->rank : MAVEN_WORD, 0, label->word ? NULL : word);
    version->prerelease |= label->rank < 0;
}

static bool parse_maven(struct arena *arena, const char *text, struct package_version *version)
{
    if (!isalnum((unsigned char)*text) || !version_read_numbers(arena, &text, version))
        return false;
    while (*text) {
        uint64_t number;
        skip(&text, "-._+");
        if (isalpha((unsigned char)*text))
            read_qualifier(arena, &text, version);
        else if (isdigit((unsigned char)*text) && read_number(&text, &number))
            add_part(arena, version, number ? MAVEN_NUMBER : 0, number, NULL);
        else
            return false;
    }
    return true;
}

bool version_parse(struct arena *arena, enum ecosystem ecosystem, const char *text,
                   struct package_version *version)
{
    static bool (*const parsers[])(struct arena *, const char *, struct package_version *) = {
        [ECOSYSTEM_NPM] = parse_semver, [ECOSYSTEM_PYPI] = parse_python,  [ECOSYSTEM_CARGO] = parse_semver,
        [ECOSYSTEM_GO] = parse_semver,  [ECOSYSTEM_RUBYGEMS] = parse_gem, [ECOSYSTEM_MAVEN] = parse_maven,
    };
    *version = (struct package_version){0};
    return strlen(text) <= VERSION_MAX_BYTES && parsers[ecosystem](arena, text, version);
}

uint64_t version_number(const struct package_version *version, size_t index)
{
    return index < version->numbers.count ? version->numbers.items[index] : 0;
}

int version_compare_numbers(const struct package_version *left, const struct package_version *right)
{
    int order = ORDER(left->epoch, right->epoch);
    for (size_t i = 0; !order && (i < left->numbers.count || i < right->numbers.count); i++)
        order = ORDER(version_number(left, i), version_number(right, i));
    return order;
}

static struct version_part part_at(const struct package_version *version, size_t index)
{
    return index < version->suffix.count ? version->suffix.items[index] : (struct version_part){0};
}

static int compare_parts(struct version_part left, struct version_part right)
{
    if (left.rank != right.rank)
        return ORDER(left.rank, right.rank);
    const int words = strcmp(left.word ? left.word : "", right.word ? right.word : "");
    return words ? ORDER(words, 0) : ORDER(left.number, right.number);
}

int version_compare(const struct package_version *left, const struct package_version *right)
{
    int order = version_compare_numbers(left, right);
    for (size_t i = 0; !order && (i < left->suffix.count || i < right->suffix.count); i++)
        order = compare_parts(part_at(left, i), part_at(right, i));
    return order;
}
