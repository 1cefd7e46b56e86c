#include "tests/support/fixture.h"
#include "vet/versions/range.h"

#include <criterion/criterion.h>

#define NPM ECOSYSTEM_NPM
#define PYPI ECOSYSTEM_PYPI
#define CARGO ECOSYSTEM_CARGO
#define GO ECOSYSTEM_GO
#define GEMS ECOSYSTEM_RUBYGEMS
#define MAVEN ECOSYSTEM_MAVEN

TestSuite(versions, .init = fixture_open, .fini = fixture_close);

static struct package_version parsed(enum ecosystem ecosystem, const char *text)
{
    struct package_version version;
    cr_assert(version_parse(&fixture.arena, ecosystem, text, &version), "%s", text);
    return version;
}

/* Each word is above the last; `=` joins spellings of one version. */
static void expect_rising(enum ecosystem ecosystem, const char *line)
{
    VEC(struct package_version) earlier = {0};
    const struct strings words = strings_split(&fixture.arena, line, " ");
    VEC_EACH (word, &words) {
        const struct strings spellings = strings_split(&fixture.arena, *word, "=");
        const struct package_version first = parsed(ecosystem, spellings.items[0]);
        VEC_EACH (spelling, &spellings) {
            const struct package_version version = parsed(ecosystem, *spelling);
            cr_expect_eq(version_compare(&version, &first), 0, "%s", *spelling);
            VEC_EACH (lower, &earlier)
                cr_expect(version_compare(lower, &version) < 0 && version_compare(&version, lower) > 0, "%s",
                          *spelling);
        }
        VEC_PUSH(&fixture.arena, &earlier, first);
    }
}

Test(versions, sort_as_each_ecosystem_does)
{
    expect_rising(NPM, "0.9.9 1.0.0-0 1.0.0-2 1.0.0-10 1.0.0-a 1.0.0-a.1 1.0.0-a.b 1.0.0-beta=1.0.0beta "
                       "1.0.0=v1.0.0=1.0.0+7 1.2.0 1.10.0");
    expect_rising(GO, "v0.0.0-20200101000000-abcdefabcdef v0.1.0 v2.0.0+incompatible");
    expect_rising(
        PYPI, "0.9 1.0.dev1 1.0a1.dev1 1.0a1=1.0-ALPHA.1 1.0a2 1.0b1 1.0b1.post1 1.0rc1=1.0c1 1.0=1=1.0.0 "
              "1.0+cpu 1.0.post1.dev1 1.0.post1=1.0-1=1.0r1 1.0.1 2024.1 1!0.1");
    expect_rising(GEMS,
                  "0.9 1.0.a=1.a 1.0.a.2 1.0.a10 1.0.b1 1.0-x=1.0.pre.x 1.0.rc1 1.0=1.0.0 1.0.0.1 1.10");
    expect_rising(MAVEN, "r09 1-alpha-1=1.0-a1 1-beta-2 1-beta-10 1.0-M1 1.0-RC1=1.0.CR1 1-SNAPSHOT "
                         "1=1.0.Final=1.0.0.RELEASE 1-sp1 1-android 1-jre 1-1 1.0.1 1.10");
}

/* In `listed`, ! marks a yanked release, ? a deprecated one, and :TAG follows a tagged one. */
static const char *pick(enum ecosystem ecosystem, const char *listed, const char *text)
{
    struct package_facts facts = {0};
    const struct strings words = strings_split(&fixture.arena, listed, " ");
    VEC_EACH (word, &words) {
        const struct strings parts = strings_split(&fixture.arena, *word, "!?:");
        struct release release = {.version = parts.items[0], .yanked = **word == '!'};
        release.deprecated = **word == '?' ? "old" : NULL;
        if (parts.count > 1)
            strings_add(&fixture.arena, &release.tags, parts.items[1]);
        VEC_PUSH(&fixture.arena, &facts.releases, release);
    }
    struct range range;
    if (!range_parse(&fixture.arena, ecosystem, text, &range))
        return "unreadable";
    const struct release_list releases = range_select(&fixture.arena, &range, &facts);
    return releases.count ? releases.items[0]->version : "none";
}

/* `rows` holds a range, then what it picks, and so on. */
static void expect_picks(enum ecosystem ecosystem, const char *listed, const char *const *rows)
{
    for (; *rows; rows += 2) {
        const char *picked = pick(ecosystem, listed, rows[0]);
        cr_expect_str_eq(picked, rows[1], "`%s` picks %s, not %s", rows[0], picked, rows[1]);
    }
}

// clang-format off
Test(versions, npm_prefers_latest_and_avoids_deprecated)
{
    expect_picks(NPM, "1.0.0 1.1.0 ?1.2.0 2.0.0:latest 2.1.0 3.0.0-rc.1:next", ARGV(
        "", "2.0.0",  "*", "2.0.0",  "^2", "2.0.0",  "^2.1", "2.1.0",  "^1", "1.1.0",  "1.2.0", "1.2.0",
        "latest", "2.0.0",  "next", "3.0.0-rc.1",  "beta", "none",  "^3", "none",  "^3.0.0-0", "3.0.0-rc.1",
        ">=", "unreadable",  "1 | 2", "unreadable",  "workspace:*", "unreadable"));
    expect_picks(NPM, "1.0.0 2.0.0-beta:latest", ARGV("", "2.0.0-beta",  ">=1", "1.0.0"));
}

Test(versions, cargo_reads_a_bare_version_as_a_caret)
{
    expect_picks(CARGO, "0.1.0 0.1.5 0.2.0 1.2.0 1.2.9 1.3.0 !1.4.0 2.0.0-rc.1", ARGV(
        "", "1.3.0",  "*", "1.3.0",  "1.2.0", "1.3.0",  "1.2", "1.3.0",  "0.1", "0.1.5",  "0", "0.2.0",
        "1.2.*", "1.2.9",  "=1.2", "1.2.9",  "=1.2.0", "1.2.0",  "~1.2", "1.2.9",  ">=1, <1.3", "1.2.9",
        "=1.4.0", "1.4.0",  "2", "none",  "2.0.0-rc.1", "2.0.0-rc.1",  "1 || 2", "unreadable"));
    expect_picks(CARGO, "0.1.0-alpha", ARGV("", "0.1.0-alpha"));
}

Test(versions, python_follows_pep_440)
{
    expect_picks(PYPI, "1.4 1.4.5 1.4.5.post1 1.5.0 !1.6 2.0rc1", ARGV(
        "", "1.5.0",  "latest", "1.5.0",  "1.4", "1.4",  "==1.4.0", "1.4",  "==1.4.*", "1.4.5.post1",
        "~=1.4", "1.5.0",  "~=1.4.0", "1.4.5.post1",  "!=1.5.*", "1.4.5.post1",  ">= 1, < 1.5", "1.4.5.post1",
        ">1.4.5,<1.5", "none",  ">=1.0b1", "2.0rc1",  ">=1.0b1,<2", "1.5.0",  ">1.6", "2.0rc1",
        "!=3.0a1", "1.5.0",  "==1.6", "1.6",  "===1.4.5", "1.4.5",  "^1.4", "1.5.0",  "~1.4", "1.4.5.post1",
        "=>1", "unreadable",  "==banana", "unreadable"));
}

Test(versions, go_takes_the_nearest_version)
{
    expect_picks(GO, "v1.1.0 v1.2.0 v1.2.3 v1.3.0:latest v1.4.0-rc.1 v9.0.0+incompatible", ARGV(
        "", "v1.3.0",  "latest", "v1.3.0",  "v1", "v1.3.0",  "v1.2", "v1.2.3",  "v1.2.0", "v1.2.0",
        "v1.4", "v1.4.0-rc.1",  "<v1.2.3", "v1.2.0",  ">=v1.1.1", "v1.2.0",  ">v1.2", "v1.2.3",
        "master", "unreadable",  "1234567", "unreadable"));
}

Test(versions, gems_take_a_prerelease_only_when_one_is_named)
{
    expect_picks(GEMS, "2.1.0 2.1.7 2.2.0 3.0.0.rc1", ARGV(
        "", "2.2.0",  "2.1", "2.1.0",  "~> 2.1", "2.2.0",  "~> 2.1.0", "2.1.7",  "~> 2", "2.2.0",
        ">= 2, != 2.2.0", "2.1.7",  "> 2.2", "none",  ">= 3.a", "3.0.0.rc1",  "^2", "unreadable"));
}

Test(versions, maven_reads_intervals)
{
    expect_picks(MAVEN, "1.0 1.5 2.0-RC1 2.0 2.1-jre 3.0-M1", ARGV(
        "", "2.1-jre",  "1.0", "1.0",  "[1.5]", "1.5",  "[1.0,2.0]", "2.0",  "[1.0,2.0)", "2.0-RC1",
        "(,1.5)", "1.0",  "(,1.0],[1.2,1.6)", "1.5",  "]1.0,1.6[", "1.5",  "1.+", "1.5",  "2.1-jre", "2.1-jre",
        "[1.0", "unreadable",  "(1.0)", "unreadable",  "${guava.version}", "unreadable"));
}
// clang-format on

static const char oracle[] =
    "const npm = require('fs').realpathSync(process.argv[1]);"
    "const semver = require(require.resolve('semver', {paths: [npm]}));"
    "const versions = process.argv[2].split(' ');"
    "for (const range of process.argv.slice(3))"
    "  console.log(versions.map(version => +semver.satisfies(version, range)).join(''));";

static void add_npm_ranges(struct arena *arena, struct strings *ranges)
{
    const struct strings marks = strings_split(arena, "|=|<|<=|>|>=|>= |^|~|~>|v", "|");
    const struct strings operands = strings_split(
        arena, "0 0.0 0.0.3 0.2 0.2.3 0.x 1 1.x 1.2 1.2.x 1.X.X 1.2.3 1.2.3-beta.2 0.0.3-beta 2.0.0-0", " ");
    VEC_EACH (operand, &operands) {
        strings_add(arena, ranges, *operand);
        VEC_EACH (mark, &marks) {
            strings_add(arena, ranges, format("%s%s", *mark, *operand));
            strings_add(arena, ranges, format("%s%s <1.2.4 || 3", *mark, *operand));
        }
        VEC_EACH (other, &operands)
            strings_add(arena, ranges, format("%s - %s", *operand, *other));
    }
}

Test(versions, npm_ranges_agree_with_npms_own_semver)
{
    static const char listed[] =
        "0.0.0 0.0.3-beta 0.0.3 0.0.4 0.1.0 0.2.0 0.2.3 0.2.9 0.3.0 1.0.0-rc.1 1.0.0 "
        "1.2.0 1.2.3-beta.1 1.2.3-beta.11 1.2.3 1.2.4-beta.3 1.2.4 1.3.0 2.0.0-rc.1 "
        "2.0.0 3.1.0";
    struct arena *arena = &fixture.arena;
    const struct strings versions = strings_split(arena, listed, " ");
    struct strings ranges = {0}, argv = strings_split(arena, "sh -c", " ");
    add_npm_ranges(arena, &ranges);
    strings_add(arena, &argv, "exec node -e \"$0\" \"$(command -v npm)\" \"$@\"");
    strings_add(arena, &argv, oracle);
    strings_add(arena, &argv, listed);
    strings_extend(arena, &argv, &ranges);
    const struct result result = child_finish(child_start(argv.items, NULL));
    const struct strings answers = strings_split(arena, result.out, "\n");
    cr_assert_eq(answers.count, ranges.count, "%s", result.err);
    for (size_t i = 0; i < ranges.count; i++) {
        struct range range;
        cr_assert(range_parse(arena, NPM, ranges.items[i], &range), "%s", ranges.items[i]);
        for (size_t j = 0; j < versions.count; j++) {
            const struct package_version version = parsed(NPM, versions.items[j]);
            if (range_admits(&range, &version) != (answers.items[i][j] == '1'))
                cr_expect_fail("`%s` on %s", ranges.items[i], versions.items[j]);
        }
    }
}
