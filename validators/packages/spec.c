#include "validators/packages/spec.h"

#include "base/ascii.h"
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

static enum spec located(struct package_ref *ref, enum spec spec, const char *location)
{
    ref->name = location;
    return spec;
}

static enum spec named(struct arena *arena, struct package_ref *ref, const char *name, const char *joint,
                       const char *range)
{
    ref->name = name;
    ref->joint = joint;
    ref->package.name = package_name(arena, ref->package.ecosystem, name);
    ref->package.range = *range && !equals(range, "latest") ? range : NULL;
    return ref->package.name ? SPEC_PACKAGE : SPEC_INVALID;
}

/* NAME[<sign>RANGE], where the name may itself start with the sign. */
static enum spec split_at(struct arena *arena, struct package_ref *ref, const char *text, char sign,
                          const char *joint)
{
    const char *end = strchrnul(text + (*text == sign), sign);
    return named(arena, ref, between(arena, text, end), joint, end + (*end != '\0'));
}

/* With one slash, `a/b` is a repository on GitHub. */
static bool is_npm_path(const char *text)
{
    return *text == '.' || *text == '/' ||
           (!strpbrk(text, ":@#") && is_like(text, "@(*.tgz|*.tar|*.tar.gz|*/|*/*/*)"));
}

/* Yarn also writes npm:RANGE, which renames nothing. */
static bool is_npm_alias(const char *target)
{
    return !strchr("^~<>=*", *target) && target[strspn(target, "0123456789.x")];
}

enum spec spec_npm_dependency(struct arena *arena, const char *name, const char *target,
                              struct package_ref *ref)
{
    if (is_npm_path(target) || starts_with(target, "~/"))
        return located(ref, SPEC_LOCAL, target);
    if (!strpbrk(target, ":/"))
        return named(arena, ref, name, "@", target);
    if (is_like(target, "@(file|link|portal):*"))
        return located(ref, SPEC_LOCAL, strchr(target, ':') + 1);
    if (is_like(target, "@(workspace|catalog):*"))
        return SPEC_NOTHING;
    if (!starts_with(target, "npm:"))
        return located(ref, SPEC_FOREIGN, target);
    const char *real = target + strlen("npm:");
    ref->before = is_npm_alias(real) ? arena_printf(arena, "%s@npm:", name) : "";
    const enum spec spec =
        is_npm_alias(real) ? split_at(arena, ref, real, '@', "@") : named(arena, ref, name, "@", real);
    return ref->package.range && strpbrk(ref->package.range, ":/") ? located(ref, SPEC_FOREIGN, target)
                                                                   : spec;
}

enum spec spec_npm(struct arena *arena, const char *text, struct package_ref *ref)
{
    const char *end = strchrnul(text + (*text == '@'), '@'), *name = between(arena, text, end);
    return package_name(arena, ECOSYSTEM_NPM, name) && !is_npm_path(text)
               ? spec_npm_dependency(arena, name, end + (*end != '\0'), ref)
               : spec_npm_dependency(arena, "", text, ref);
}

enum spec spec_npm_initialiser(struct arena *arena, const char *text, struct package_ref *ref)
{
    if (is_npm_path(text))
        return located(ref, SPEC_LOCAL, text);
    split_at(arena, ref, text, '@', "@");
    const char *name = ref->name, *slash = strchr(name, '/'), *range = ref->package.range;
    const char *full = *name != '@' ? arena_printf(arena, "create-%s", name)
                       : slash ? arena_printf(arena, "%s/create-%s", between(arena, name, slash), slash + 1)
                               : arena_printf(arena, "%s/create", name);
    ref->package.name = package_name(arena, ECOSYSTEM_NPM, full);
    return ref->package.name && !(range && strpbrk(range, ":/")) ? SPEC_PACKAGE : SPEC_FOREIGN;
}

bool spec_is_url(const char *location)
{
    return strchr(location, ':') && !starts_with(location, "file:") && !strchr("./{", *location);
}

static bool is_python_archive(const char *text)
{
    return strchr(text, '.') && is_like(text, "*.@(whl|zip|tgz|tar|tar.gz|tar.bz2|tar.xz)");
}

enum spec spec_pypi_location(struct arena *arena, const char *text, struct package_ref *ref)
{
    if (spec_is_url(text))
        return located(ref, SPEC_FOREIGN, text);
    text += starts_with(text, "file:") ? strlen("file:") : 0;
    return located(ref, SPEC_LOCAL, arena_copy(arena, text, strcspn(text, "[#")));
}

/* PEP 508's NAME[EXTRAS] RANGE ; MARKER or NAME[EXTRAS] @ LOCATION, or a bare location. Poetry and uvx also
 * write `@1.2` for `==1.2`, and `@^1.2` for a range. */
enum spec spec_pypi(struct arena *arena, const char *text, struct package_ref *ref)
{
    const char *marker = strchrnul(text, ';'), *body = text_trim(arena, text, (size_t)(marker - text));
    const char *end = body + strspn(body, NAME_CHARACTERS "-."), *name = between(arena, body, end);
    const char *extras = end + strspn(end, " \t");
    const char *rest = *extras == '[' && strchr(extras, ']') ? strchr(extras, ']') + 1 : extras;
    const char *range = strip_all(arena, rest, " \t()");
    if (*name == '.' || is_python_archive(name) || (*range != '@' && strpbrk(range, "/:")))
        return spec_pypi_location(arena, body, ref);
    if (!strchr("<>=!~@", *range))
        return located(ref, SPEC_INVALID, body);
    if (*range == '@') {
        range++;
        if (*range == '.' || strpbrk(range, "/:") || is_python_archive(range))
            return spec_pypi_location(arena, range, ref);
        if (isdigit((unsigned char)*range))
            range = arena_printf(arena, "==%s", range);
    }
    ref->after = marker;
    return named(arena, ref, name, arena_printf(arena, "%s==", between(arena, extras, rest)), range);
}

enum spec spec_cargo(struct arena *arena, const char *text, struct package_ref *ref)
{
    return *text == '+' ? SPEC_NOTHING : split_at(arena, ref, text, '@', "@=");
}

enum spec spec_cargo_program(struct arena *arena, const char *text, struct package_ref *ref)
{
    const enum spec spec = split_at(arena, ref, text, '@', "@");
    const char *range = ref->package.range    ? ref->package.range
                        : ref->version_option ? ref->version_option->text
                                              : NULL;
    if (range && isdigit((unsigned char)*range) && !strchr(range, '*'))
        ref->package.range = arena_printf(arena, "=%s", range);
    return spec;
}

/* A first part with no dot is the standard library's, or a word such as `all` or `toolchain`. */
enum spec spec_go(struct arena *arena, const char *text, struct package_ref *ref)
{
    if (*text == '.' || *text == '/' || ends_with(text, ".go") || ends_with(text, "@none") ||
        (!memchr(text, '.', strcspn(text, "/@")) && !strchr(text, ':')))
        return SPEC_NOTHING;
    const char *sign = strchrnul(text, '@'), *range = sign + (*sign != '\0');
    const char *dots = strstr(text, "/..."), *end = dots && dots < sign ? dots : sign;
    return named(arena, ref, between(arena, text, end), arena_printf(arena, "%s@", between(arena, end, sign)),
                 equals(range, "upgrade") ? "" : range);
}

enum spec spec_rubygems(struct arena *arena, const char *text, struct package_ref *ref)
{
    if (ends_with(text, ".gem") && !strchr(text, ':'))
        return SPEC_NOTHING;
    return strchr(text, '/') ? SPEC_FOREIGN : split_at(arena, ref, text, ':', ":");
}

/* GROUP:ARTIFACT[:VERSION[:more]]. */
enum spec spec_maven(struct arena *arena, const char *text, struct package_ref *ref)
{
    const char *colon = strchr(text, ':');
    if (!colon)
        return SPEC_FOREIGN;
    const char *end = strchrnul(colon + 1, ':'), *version = end + (*end != '\0');
    ref->after = strchrnul(version, ':');
    version = between(arena, version, ref->after);
    return named(arena, ref, between(arena, text, end), ":",
                 is_like(version, "@(LATEST|RELEASE)") ? "" : version);
}

/* Maven looks in these two groups by itself, for a goal as short as `exec:java`. */
enum spec spec_maven_goal(struct arena *arena, const char *text, struct package_ref *ref)
{
    if (!is_like(text, "*:*:*") || is_like(text, "@(org.apache.maven.plugins|org.codehaus.mojo):*"))
        return SPEC_NOTHING;
    const char *goal = strrchr(text, ':');
    const enum spec spec = spec_maven(arena, between(arena, text, goal), ref);
    ref->after = goal;
    return spec;
}

const char *spec_parent(struct arena *arena, const struct package *package)
{
    const char *slash = package->ecosystem == ECOSYSTEM_GO ? strrchr(package->name, '/') : NULL;
    return slash ? arena_copy(arena, package->name, (size_t)(slash - package->name)) : NULL;
}
