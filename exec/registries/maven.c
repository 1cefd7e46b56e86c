/* The part of mirrors.h that knows Maven's settings.xml. */
#include "exec/registries/mirrors.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

#define MAVEN_FOLDER MIRRORS_FOLDER "/maven"

/* Maven looks for these beside its global settings. */
static const char logging[] = "org.slf4j.simpleLogger.logFile=System.out\n"
                              "org.slf4j.simpleLogger.showThreadName=false\n"
                              "org.slf4j.simpleLogger.showLogName=false\n"
                              "org.slf4j.simpleLogger.levelInBrackets=true\n"
                              "org.slf4j.simpleLogger.warnLevelString=WARNING\n";

static const char *without_comments(struct arena *arena, const char *xml)
{
    struct text out = {.arena = arena};
    for (const char *open, *close; (open = strstr(xml, "<!--")) && (close = strstr(open, "-->"));
         xml = close + 3)
        text_add_bytes(&out, xml, (size_t)(open - xml));
    text_add(&out, xml);
    return text_string(&out);
}

/* What the next element `name` holds, or NULL. Moves `*xml` past it. */
static const char *next_element(struct arena *arena, const char **xml, const char *name)
{
    const char *open = strstr(*xml, arena_printf(arena, "<%s>", name));
    const char *close = open ? strstr(open, arena_printf(arena, "</%s>", name)) : NULL;
    if (!close)
        return NULL;
    open += strlen(name) + 2;
    *xml = close;
    return arena_copy(arena, open, (size_t)(close - open));
}

/* With no white space. Empty if there is none. */
static const char *member(struct arena *arena, const char *xml, const char *name)
{
    const char *text = next_element(arena, &xml, name);
    const struct strings words = strings_split(arena, text ? text : "", " \t\r\n<>");
    return strings_join(arena, &words, "");
}

static void add_mirrors(const struct net_setup *net_setup, const char *path, struct text *out)
{
    struct arena *arena = net_setup->arena;
    const char *file = mirrors_read(arena, net_setup->execution->view, path);
    const char *xml = without_comments(arena, file ? file : "");
    for (const char *mirror; (mirror = next_element(arena, &xml, "mirror"));) {
        const bool blocked = equals(member(arena, mirror, "blocked"), "true");
        const char *url =
            blocked ? "http://0.0.0.0/" : mirrors_grant(net_setup, member(arena, mirror, "url"));
        if (url)
            text_printf(out, "<mirror><id>%s</id><mirrorOf>%s</mirrorOf><url>%s</url>%s</mirror>\n",
                        member(arena, mirror, "id"), member(arena, mirror, "mirrorOf"), url,
                        blocked ? "<blocked>true</blocked>" : "");
    }
}

/* The user's mirrors go into global settings, since the private home's file is the project's to write. */
const char *mirrors_add_maven(const struct net_setup *net_setup)
{
    struct text mirrors = {.arena = net_setup->arena};
    add_mirrors(net_setup, ".m2/settings.xml", &mirrors);
    const bool has_own = mirrors.length > 0;
    const char *home = getenv("MAVEN_HOME");
    add_mirrors(net_setup,
                home ? path_join(net_setup->arena, home, "conf/settings.xml") : "/etc/maven/settings.xml",
                &mirrors);
    if (!has_own)
        return "";
    mirrors_supply(net_setup, MAVEN_FOLDER "/settings.xml",
                   arena_printf(net_setup->arena, "<settings><mirrors>\n%s</mirrors></settings>\n",
                                text_string(&mirrors)));
    mirrors_supply(net_setup, MAVEN_FOLDER "/logging/simplelogger.properties", logging);
    return " -Dmaven.conf=" MAVEN_FOLDER;
}
