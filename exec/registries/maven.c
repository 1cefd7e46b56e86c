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

/* The text of a child element, without white space or anything that XML would have to escape. */
static const char *member(struct arena *arena, const cJSON *element, const char *tag)
{
    const char *text = cJSON_GetStringValue(json_xml_child(element, tag));
    return strip_all(arena, text ? text : "", " \t\r\n<>&");
}

static void add_mirrors(const struct net_setup *net_setup, const char *path, struct text *out)
{
    struct arena *arena = net_setup->arena;
    const cJSON *settings = json_member(mirrors_decode(net_setup, path, "<mirror"), "settings");
    JSON_EACH (entry, json_xml_child(settings, "mirrors")) {
        const cJSON *mirror = json_member(entry, "mirror");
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
