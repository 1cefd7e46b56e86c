/* Reads each ecosystem's requirements into bounds. select.c applies them. */
#include "vet/versions/range.h"

#include "base/ascii.h"
#include "base/text.h"

#include <string.h>

#define BLANKS " \t"

enum { RANGE_MAX_BYTES = 1024 };

enum shorthand { PLAIN, CARET, TILDE, PESSIMISTIC };

struct comparison {
    const char *mark;
    unsigned sides;
    enum shorthand shorthand;
    unsigned ecosystems;
};

enum {
    NPM = 1 << ECOSYSTEM_NPM,
    PYPI = 1 << ECOSYSTEM_PYPI,
    CARGO = 1 << ECOSYSTEM_CARGO,
    GO = 1 << ECOSYSTEM_GO,
    GEMS = 1 << ECOSYSTEM_RUBYGEMS,
    ALL = NPM | PYPI | CARGO | GO | GEMS,
    AT_LEAST = SIDE_AT | SIDE_ABOVE,
    AT_MOST = SIDE_AT | SIDE_BELOW,
};

/* The first that fits is taken, and the last fits anything. PyPI has Poetry's marks too. */
static const struct comparison comparisons[] = {
    {"===", SIDE_AT, PLAIN, PYPI},
    {"==", SIDE_AT, PLAIN, PYPI},
    {"=", SIDE_AT, PLAIN, ALL & ~GO},
    {"!=", SIDE_BELOW | SIDE_ABOVE, PLAIN, PYPI | GEMS},
    {">=", AT_LEAST, PLAIN, ALL},
    {"<=", AT_MOST, PLAIN, ALL},
    {">", SIDE_ABOVE, PLAIN, ALL},
    {"<", SIDE_BELOW, PLAIN, ALL},
    {"~=", AT_LEAST, PESSIMISTIC, PYPI},
    {"~>", AT_LEAST, PESSIMISTIC, GEMS},
    {"~>", AT_LEAST, TILDE, NPM},
    {"~", AT_LEAST, TILDE, NPM | CARGO | PYPI},
    {"^", AT_LEAST, CARET, NPM | CARGO | PYPI},
    {"", AT_LEAST, CARET, CARGO},
    {"", SIDE_AT, PLAIN, ALL},
};

static const char *const words_for_newest[ECOSYSTEM_COUNT] = {
    [ECOSYSTEM_NPM] = "*",           [ECOSYSTEM_PYPI] = "* latest",
    [ECOSYSTEM_CARGO] = "latest",    [ECOSYSTEM_GO] = "latest upgrade",
    [ECOSYSTEM_RUBYGEMS] = "latest", [ECOSYSTEM_MAVEN] = "latest LATEST RELEASE latest.release +",
};

struct reader {
    struct arena *arena;
    enum ecosystem ecosystem;
    const char *at;
    struct bounds bounds;
};

static bool take(struct reader *reader, const char *mark)
{
    reader->at += strspn(reader->at, BLANKS);
    const bool found = starts_with(reader->at, mark);
    reader->at += found ? strlen(mark) : 0;
    return found;
}

static bool at_end(const struct reader *reader)
{
    return !reader->at[strspn(reader->at, BLANKS)];
}

static const char *take_word(struct reader *reader)
{
    reader->at += strspn(reader->at, BLANKS);
    const char *word = arena_copy(reader->arena, reader->at, strcspn(reader->at, BLANKS ",|[]()"));
    reader->at += strlen(word);
    return word;
}

static void add_bound(struct reader *reader, unsigned sides, const struct package_version *version,
                      size_t prefix)
{
    VEC_PUSH(reader->arena, &reader->bounds, (struct bound){sides, *version, prefix});
}

/* Reads 1.2.*, 1.x, * and, where a version needs three numbers, 1.2. */
static bool parse_partial(const struct reader *reader, const char *word, struct package_version *version)
{
    static const char *const wildcards[] = {
        [ECOSYSTEM_NPM] = "*xX", [ECOSYSTEM_PYPI] = "*",    [ECOSYSTEM_CARGO] = "*xX",
        [ECOSYSTEM_GO] = "",     [ECOSYSTEM_RUBYGEMS] = "", [ECOSYSTEM_MAVEN] = "+",
    };
    *version = (struct package_version){0};
    word += *word == 'v';
    if (!*word || !version_read_numbers(reader->arena, &word, version))
        return false;
    for (bool first = !version->numbers.count; *word; first = false, word++) {
        if (!first && *word++ != '.')
            return false;
        if (!*word || !strchr(wildcards[reader->ecosystem], *word))
            return false;
    }
    return true;
}

/* How many leading numbers a shorthand holds still. */
static size_t numbers_held(enum shorthand shorthand, const struct package_version *version)
{
    const size_t count = version->numbers.count;
    size_t held = 1;
    if (shorthand == TILDE)
        return count > 1 ? 2 : 1;
    if (shorthand == PESSIMISTIC)
        return count > 1 ? count - 1 : 1;
    while (held < count && !version_number(version, held - 1))
        held++;
    return held;
}

static bool read_operand(struct reader *reader, const struct comparison *comparison, const char *word)
{
    struct package_version version;
    const bool whole = version_parse(reader->arena, reader->ecosystem, word, &version);
    if (!whole && !parse_partial(reader, word, &version))
        return false;
    if (!whole && !version.numbers.count)
        return comparison->sides & SIDE_AT;
    /* Cargo's bare 1.2 is a caret, and its bare 1.2.* is not. */
    const bool starred = !whole && !*comparison->mark && strpbrk(word, "*xX");
    /* Go alone fills a short version with zeros when it compares. */
    if (!whole && reader->ecosystem == ECOSYSTEM_GO && comparison->sides != SIDE_AT)
        add_bound(reader, comparison->sides, &version, 3);
    else
        add_bound(reader, starred ? SIDE_AT : comparison->sides, &version, whole ? 0 : version.numbers.count);
    if (comparison->shorthand != PLAIN)
        add_bound(reader, SIDE_AT, &version, numbers_held(comparison->shorthand, &version));
    return true;
}

static bool read_comparison(struct reader *reader)
{
    static const struct comparison from = {">=", AT_LEAST, PLAIN, NPM}, to = {"<=", AT_MOST, PLAIN, NPM};
    const struct comparison *comparison = comparisons;
    while (!(comparison->ecosystems & 1U << reader->ecosystem && take(reader, comparison->mark)))
        comparison++;
    const char *word = take_word(reader);
    /* To Go, anything else names a branch or a commit. */
    if (reader->ecosystem == ECOSYSTEM_GO && *word != 'v')
        return false;
    if (reader->ecosystem == ECOSYSTEM_NPM && !*comparison->mark && take(reader, "- "))
        return read_operand(reader, &from, word) && read_operand(reader, &to, take_word(reader));
    return read_operand(reader, comparison, word);
}

static bool read_comparisons(struct reader *reader)
{
    do {
        if (!read_comparison(reader))
            return false;
        if (reader->ecosystem != ECOSYSTEM_NPM)
            take(reader, ",");
    } while (!at_end(reader) && reader->at[strspn(reader->at, BLANKS)] != '|');
    return true;
}

static bool add_end(struct reader *reader, unsigned sides, const char *word)
{
    const struct comparison comparison = {"", sides, PLAIN, 0};
    return !*word || read_operand(reader, &comparison, word);
}

/* Maven's 1.0, [1.0] and (1.0,2.0], and Gradle's 1.+ and ]1.0,2.0[. */
static bool read_interval(struct reader *reader)
{
    const bool closed = take(reader, "["), open = !closed && (take(reader, "(") || take(reader, "]"));
    const char *low = take_word(reader);
    if (!closed && !open)
        return *low && add_end(reader, SIDE_AT, low) && at_end(reader);
    if (!take(reader, ","))
        return closed && *low && take(reader, "]") && add_end(reader, SIDE_AT, low);
    const char *high = take_word(reader);
    if (!add_end(reader, closed ? AT_LEAST : SIDE_ABOVE, low))
        return false;
    if (take(reader, "]"))
        return add_end(reader, AT_MOST, high);
    return (take(reader, ")") || take(reader, "[")) && add_end(reader, SIDE_BELOW, high);
}

static bool read_choices(struct reader *reader, struct range *range)
{
    const bool maven = reader->ecosystem == ECOSYSTEM_MAVEN;
    do {
        reader->bounds = (struct bounds){0};
        if (!(maven ? read_interval(reader) : read_comparisons(reader)))
            return false;
        VEC_PUSH(reader->arena, &range->choices, reader->bounds);
    } while (maven ? take(reader, ",") : 1U << reader->ecosystem & (NPM | PYPI) && take(reader, "||"));
    return at_end(reader);
}

bool range_parse(struct arena *arena, enum ecosystem ecosystem, const char *text, struct range *range)
{
    struct reader reader = {arena, ecosystem, text ? text : "", {0}};
    *range = (struct range){.ecosystem = ecosystem};
    if (!text || at_end(&reader) || is_among(text, words_for_newest[ecosystem])) {
        range->newest = true;
        VEC_PUSH(arena, &range->choices, (struct bounds){0});
        return true;
    }
    if (strlen(text) > RANGE_MAX_BYTES)
        return false;
    if (read_choices(&reader, range))
        return true;
    range->choices.count = 0;
    range->tag = ecosystem == ECOSYSTEM_NPM && has_only(text, NAME_CHARACTERS "-.") ? text : NULL;
    return range->tag;
}

struct range range_of_series(struct arena *arena, enum ecosystem ecosystem, const char *text)
{
    struct range range = {.ecosystem = ecosystem};
    struct bound bound = {.sides = SIDE_AT, .prefix = 1};
    struct bounds bounds = {0};
    if (!version_parse(arena, ecosystem, text, &bound.version))
        return range;
    bound.version.prerelease = false;
    VEC_PUSH(arena, &bounds, bound);
    VEC_PUSH(arena, &range.choices, bounds);
    return range;
}

/* Under a tag such as `latest`, a tool keeps whatever version is locked. */
struct strings range_filter(struct arena *arena, const struct package *package,
                            const struct strings *versions)
{
    struct strings admitted = {0};
    struct range range;
    struct package_version version;
    if (!range_parse(arena, package->ecosystem, package->range, &range))
        return admitted;
    VEC_EACH (text, versions)
        if (version_parse(arena, package->ecosystem, *text, &version) &&
            (range.tag || range.newest || range_admits(&range, &version)))
            strings_add(arena, &admitted, *text);
    return admitted;
}
