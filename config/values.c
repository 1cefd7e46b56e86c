#include "config/values.h"

#include "base/ascii.h"
#include "base/path.h"
#include "base/text.h"
#include "data/node.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *config_tidy_path(struct arena *arena, const char *home, const char *path)
{
    path = path_expand_home(arena, home, path);
    const struct strings parts = strings_split(arena, path, "/");
    struct strings kept = {0};
    VEC_EACH (part, &parts)
        if (!equals(*part, "."))
            strings_add(arena, &kept, *part);
    return arena_printf(arena, "%s%s", path[0] == '/' ? "/" : "", strings_join(arena, &kept, "/"));
}

const char *accept_grant(const struct key_value *value, const char **item)
{
    *item = config_tidy_path(value->arena, value->config->home, *item);
    return **item == '/' ? NULL : "an absolute path, or start with ~/";
}

/* A pattern or a variable would be taken as a name, and so protect nothing. */
const char *accept_protected(const struct key_value *value, const char **item)
{
    if (strpbrk(*item, "*?") || **item == '$')
        return "one path, with no wildcard or variable";
    if (strchr(*item, '\\'))
        return "a path with forward slashes";
    *item = config_tidy_path(value->arena, value->config->home, *item);
    const struct strings parts = strings_split(value->arena, *item, "/");
    return parts.count && !strings_contain(&parts, "..")
               ? NULL
               : "a path below the workspace, or absolute, with no ..";
}

const char *accept_secret(const struct key_value *value, const char **item)
{
    const bool exempts = **item == '!';
    const char *pattern = config_tidy_path(value->arena, value->config->home, *item + exempts);
    *item = arena_printf(value->arena, "%s%s", exempts ? "!" : "", pattern);
    return *pattern ? NULL : "a name or a pattern";
}

const char *accept_folder_name(const struct key_value *value, const char **item)
{
    *item = config_tidy_path(value->arena, value->config->home, *item);
    return **item && !strchr(*item, '/') && !equals(*item, "..") ? NULL : "a folder's name, not a path";
}

const char *accept_variable(const struct key_value *value, const char **item)
{
    (void)value;
    return **item && has_only(*item, NAME_CHARACTERS) ? NULL : "one variable's name, with no $ or value";
}

const char *accept_branch(const struct key_value *value, const char **item)
{
    (void)value;
    if (starts_with(*item, "refs/heads/"))
        *item += strlen("refs/heads/");
    return **item && !strpbrk(*item, " \t\n,") ? NULL
                                               : "one branch or pattern, in a list such as [main, dev]";
}

const char *accept_pattern(const struct key_value *value, const char **item)
{
    const bool is_folder = ends_with(*item, "/");
    const char *expected = accept_secret(value, item);
    if (is_folder)
        *item = arena_printf(value->arena, "%s/*", *item);
    return expected;
}

const char *accept_module(const struct key_value *value, const char **item)
{
    if (starts_with(*item, "node:"))
        *item += strlen("node:");
    if (is_among(*item, DATA_REFUSED_MODULES))
        return "a module that starts no process or thread";
    return accept_variable(value, item) ? "one of Node's own modules, such as http" : NULL;
}

const char *accept_host(const struct key_value *value, const char **item)
{
    const char *host = lower_case(value->arena, *item);
    *item = host;
    const char *name = starts_with(host, "*.") ? host + 2 : host;
    return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789.-_:[]")]
               ? NULL
               : "one host, such as example.com, *.example.com or example.com:8443, and no URL";
}

const char *accept_port(const struct key_value *value, const char **item)
{
    char *end;
    const unsigned long port = strtoul(*item, &end, 10);
    *item = arena_printf(value->arena, "%lu", port);
    return !*end && port >= 1 && port <= UINT16_MAX ? NULL : "one port, from 1 to 65535";
}

const char *accept_package(const struct key_value *value, const char **item)
{
    *item = package_pattern(value->arena, *item);
    return *item
               ? NULL
               : "ECOSYSTEM:NAME with no version, such as npm:react or npm:@types/*; the ecosystems are npm, "
                 "pypi, cargo, go, rubygems and maven";
}

/* A password here would reach the messages that name the URL. */
const char *accept_url(const struct key_value *value, const char **item)
{
    size_t length = strlen(*item);
    while (length && (*item)[length - 1] == '/')
        length--;
    *item = arena_copy(value->arena, *item, length);
    if (strncasecmp(*item, "https://", 8) != 0 && strncasecmp(*item, "http://", 7) != 0)
        return "a URL that starts with https:// or http://";
    const char *host = strchr(*item, '/') + 2;
    return strpbrk(host, " \t\r\n?#") || memchr(host, '@', strcspn(host, "/"))
               ? "a URL with no space, query or password"
               : NULL;
}

const char *accept_word(const struct key_value *value, const char **item)
{
    (void)value;
    for (const char *letter = *item; *letter; letter++)
        if (!isgraph((unsigned char)*letter))
            return "one word";
    return NULL;
}

const char *accept_argument(const struct key_value *value, const char **item)
{
    if (starts_with(*item, "~/"))
        *item = config_tidy_path(value->arena, value->config->home, *item);
    const bool is_program = ((const struct strings *)value->field)->count == 0;
    return is_program && **item != '/' && (!**item || strpbrk(*item, "/ "))
               ? "a program's name, or its absolute path"
               : NULL;
}
