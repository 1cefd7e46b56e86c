#include "validators/packages/spec.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

static bool is_like(const char *text, const char *pattern)
{
    return matches_extended(pattern, text, 0);
}

static const char *between(struct arena *arena, const char *start, const char *end)
{
    return arena_copy(arena, start, (size_t)(end - start));
}

static enum spec local(struct wanted *wanted, const char *path)
{
    wanted->name = path;
    return SPEC_LOCAL;
}

static enum spec named(struct arena *arena, struct wanted *wanted, const char *name, const char *joint,
                       const char *range)
{
    wanted->name = name;
    wanted->joint = joint;
    wanted->package.name = package_name(arena, wanted->package.ecosystem, name);
    wanted->package.range = *range && !equals(range, "latest") ? range : NULL;
    return wanted->package.name ? SPEC_PACKAGE : SPEC_FOREIGN;
}

/* NAME[<sign>RANGE], where the name may itself start with the sign. */
static enum spec split_at(struct arena *arena, struct wanted *wanted, const char *text, char sign,
                          const char *joint)
{
    const char *end = strchrnul(text + (*text == sign), sign);
    return named(arena, wanted, between(arena, text, end), joint, end + (*end != '\0'));
}

/* With one slash, `a/b` is a repository on GitHub. */
static bool is_npm_path(const char *text)
{
    return *text == '.' || *text == '/' ||
           (!strpbrk(text, ":@#") && is_like(text, "@(*.tgz|*.tar|*.tar.gz|*/|*/*/*)"));
}

static enum spec npm_target(struct arena *arena, const char *text, struct wanted *wanted)
{
    if (is_npm_path(text))
        return local(wanted, text);
    if (is_like(text, "@(file|link|portal):*"))
        return local(wanted, strchr(text, ':') + 1);
    if (is_like(text, "@(workspace|catalog):*"))
        return SPEC_NOTHING;
    return split_at(arena, wanted, text, '@', "@");
}

enum spec spec_npm(struct arena *arena, const char *text, struct wanted *wanted)
{
    const enum spec spec = npm_target(arena, text, wanted);
    const char *range = spec == SPEC_PACKAGE ? wanted->package.range : text;
    if (spec == SPEC_LOCAL || spec == SPEC_NOTHING || !range)
        return spec;
    if (starts_with(range, "npm:")) {
        const char *real = range + strlen("npm:");
        wanted->before = between(arena, text, real);
        const bool is_named = split_at(arena, wanted, real, '@', "@") == SPEC_PACKAGE;
        range = wanted->package.range;
        return is_named && !(range && strpbrk(range, ":/")) ? SPEC_PACKAGE : SPEC_FOREIGN;
    }
    if (spec == SPEC_FOREIGN || (!strpbrk(range, ":/") && !is_npm_path(range)))
        return spec;
    const enum spec target = npm_target(arena, range, wanted);
    return target == SPEC_PACKAGE ? SPEC_FOREIGN : target;
}

enum spec spec_npm_initialiser(struct arena *arena, const char *text, struct wanted *wanted)
{
    if (is_npm_path(text))
        return local(wanted, text);
    split_at(arena, wanted, text, '@', "@");
    const char *name = wanted->name, *slash = strchr(name, '/'), *range = wanted->package.range;
    const char *full = *name != '@' ? arena_printf(arena, "create-%s", name)
                       : slash ? arena_printf(arena, "%s/create-%s", between(arena, name, slash), slash + 1)
                               : arena_printf(arena, "%s/create", name);
    wanted->package.name = package_name(arena, ECOSYSTEM_NPM, full);
    return wanted->package.name && !(range && strpbrk(range, ":/")) ? SPEC_PACKAGE : SPEC_FOREIGN;
}

static bool is_python_path(const char *text)
{
    return *text == '.' || *text == '/' ||
           (!strpbrk(text, ":@") && is_like(text, "@(*/*|*.whl|*.zip|*.tgz|*.tar|*.tar.@(gz|bz2|xz))"));
}

/* Without spaces and brackets. Poetry and uvx write `@1.2` for `==1.2`, and `@^1.2` for a range. */
static const char *python_range(struct arena *arena, const char *text)
{
    const char *range = strip_all(arena, text, " \t()");
    if (*range != '@')
        return range;
    return isdigit((unsigned char)range[1]) ? arena_printf(arena, "==%s", range + 1) : range + 1;
}

/* NAME[EXTRAS] RANGE ; MARKER, or NAME[EXTRAS] @ PLACE. */
enum spec spec_pypi(struct arena *arena, const char *text, struct wanted *wanted)
{
    text += strspn(text, " \t");
    const char *marker = strchrnul(text, ';'), *body = between(arena, text, marker);
    const char *path = starts_with(body, "file:") ? body + strlen("file:") : body;
    const char *bare = between(arena, path, strchrnul(path, '['));
    if (path != body || is_python_path(bare))
        return local(wanted, bare);
    const char *end = body + strcspn(body, " \t[(<>=!~@"), *extras = end + strspn(end, " \t");
    const char *rest = *extras == '[' && strchr(extras, ']') ? strchr(extras, ']') + 1 : extras;
    const char *range = python_range(arena, rest);
    if (starts_with(range, "file:") || *range == '.' || *range == '/')
        return spec_pypi(arena, range, wanted);
    if (strpbrk(range, ":/["))
        return SPEC_FOREIGN;
    wanted->after = marker;
    return named(arena, wanted, between(arena, body, end),
                 arena_printf(arena, "%s==", between(arena, extras, rest)), range);
}

enum spec spec_cargo(struct arena *arena, const char *text, struct wanted *wanted)
{
    return *text == '+' ? SPEC_NOTHING : split_at(arena, wanted, text, '@', "@=");
}

enum spec spec_cargo_program(struct arena *arena, const char *text, struct wanted *wanted)
{
    const enum spec spec = split_at(arena, wanted, text, '@', "@");
    const char *range = wanted->package.range    ? wanted->package.range
                        : wanted->version_option ? wanted->version_option->text
                                                 : NULL;
    if (range && isdigit((unsigned char)*range) && !strchr(range, '*'))
        wanted->package.range = arena_printf(arena, "=%s", range);
    return spec;
}

/* A first part with no dot is the standard library's, or a word such as `all` or `toolchain`. */
enum spec spec_go(struct arena *arena, const char *text, struct wanted *wanted)
{
    if (*text == '.' || *text == '/' || ends_with(text, ".go") || ends_with(text, "@none") ||
        (!memchr(text, '.', strcspn(text, "/@")) && !strchr(text, ':')))
        return SPEC_NOTHING;
    const char *sign = strchrnul(text, '@'), *range = sign + (*sign != '\0');
    const char *dots = strstr(text, "/..."), *end = dots && dots < sign ? dots : sign;
    return named(arena, wanted, between(arena, text, end),
                 arena_printf(arena, "%s@", between(arena, end, sign)),
                 equals(range, "upgrade") ? "" : range);
}

enum spec spec_rubygems(struct arena *arena, const char *text, struct wanted *wanted)
{
    if (ends_with(text, ".gem") && !strchr(text, ':'))
        return SPEC_NOTHING;
    return strchr(text, '/') ? SPEC_FOREIGN : split_at(arena, wanted, text, ':', ":");
}

/* GROUP:ARTIFACT[:VERSION[:more]]. */
enum spec spec_maven(struct arena *arena, const char *text, struct wanted *wanted)
{
    const char *colon = strchr(text, ':');
    if (!colon)
        return SPEC_FOREIGN;
    const char *end = strchrnul(colon + 1, ':'), *version = end + (*end != '\0');
    wanted->after = strchrnul(version, ':');
    version = between(arena, version, wanted->after);
    return named(arena, wanted, between(arena, text, end), ":",
                 is_like(version, "@(LATEST|RELEASE)") ? "" : version);
}

/* Maven looks in these two groups by itself, for a goal as short as `exec:java`. */
enum spec spec_maven_goal(struct arena *arena, const char *text, struct wanted *wanted)
{
    if (!is_like(text, "*:*:*") || is_like(text, "@(org.apache.maven.plugins|org.codehaus.mojo):*"))
        return SPEC_NOTHING;
    const char *goal = strrchr(text, ':');
    const enum spec spec = spec_maven(arena, between(arena, text, goal), wanted);
    wanted->after = goal;
    return spec;
}
