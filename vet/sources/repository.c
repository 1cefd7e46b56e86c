/* Stars, from GitHub or else from deps.dev. */
#include "base/ascii.h"
#include "vet/sources/secrets.h"
#include "vet/sources/sources.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *shorthand, *host;
} forges[] = {{"github", "github.com"}, {"gitlab", "gitlab.com"}, {"bitbucket", "bitbucket.org"}};

static const char *forge_host(const char *word)
{
    word += starts_with(word, "www.") ? strlen("www.") : 0;
    for (size_t i = 0; i < COUNT_OF(forges); i++)
        if (strcasecmp(word, forges[i].host) == 0 || equals(word, forges[i].shorthand))
            return forges[i].host;
    return NULL;
}

static bool is_plain_name(const char *name)
{
    return has_only(name, NAME_CHARACTERS "-.") && !has_only(name, ".");
}

/* The host and the path's segments, with no scheme, user, query or fragment. */
static struct strings link_parts(struct arena *arena, const char *link)
{
    link = arena_copy(arena, link, strcspn(link, "?#"));
    const char *scheme_end = strstr(link, "://");
    if (scheme_end && scheme_end + 1 == strchr(link, '/'))
        link = scheme_end + strlen("://");
    const char *user_end = memrchr(link, '@', strcspn(link, "/"));
    return strings_split(arena, user_end ? user_end + 1 : link, "/:");
}

const char *repository_project(struct arena *arena, const char *link)
{
    const struct strings parts = link_parts(arena, link ? link : "");
    /* npm takes a bare OWNER/NAME for GitHub. */
    const bool bare = link && parts.count == 2 && !strchr(link, ':') && !strchr(parts.items[0], '.');
    const char *host = bare ? forges[0].host : parts.count >= 3 ? forge_host(parts.items[0]) : NULL;
    if (!host)
        return NULL;
    const char *owner = parts.items[bare ? 0 : 1], *name = parts.items[bare ? 1 : 2];
    if (ends_with(name, ".git"))
        name = arena_copy(arena, name, strlen(name) - strlen(".git"));
    if (!is_plain_name(owner) || !is_plain_name(name) || equals(owner, "sponsors"))
        return NULL;
    return arena_printf(arena, "%s/%s/%s", host, owner, name);
}

/* NULL unless the repository is on GitHub. */
static struct query *ask_github(struct research *research, const char *project)
{
    if (!project || !starts_with(project, "github.com/"))
        return NULL;
    struct query *query = query_new(research, "GitHub", research->config->packages.urls.github, "repos%s",
                                    strchr(project, '/'));
    query->call.request.optional = true;
    const char *token = secret_in(research->arena, research->config->packages.github_token_env);
    if (token)
        strings_add(research->arena, &query->call.request.headers,
                    arena_printf(research->arena, "Authorization: Bearer %s", token));
    return query;
}

static bool read_stars(struct query *query, const char *field, struct package_facts *facts)
{
    const cJSON *root = query_json(query);
    query->useful = json_count(json_member(root, field), &facts->stars);
    if (!query->useful)
        return false;
    facts->has_stars = FACT_KNOWN;
    facts->archived =
        cJSON_IsTrue(json_member(root, "archived")) || cJSON_IsTrue(json_member(root, "disabled"));
    if (!facts->description)
        facts->description = member_text(root, "description");
    /* Go's dates are those of commits, which an author can set. The repository's own is harder to forge. */
    const time_t founded = member_time(root, "created_at");
    if (facts->package.ecosystem == ECOSYSTEM_GO && facts->created && founded > facts->created)
        facts->created = founded;
    return true;
}

static void find_stars(struct research *research, const char *project, struct query *github,
                       struct package_facts *facts)
{
    if (github && query_is_absent(github)) {
        facts->has_stars = FACT_NONE;
        return;
    }
    if (github && read_stars(github, "stargazers_count", facts))
        return;
    struct query *second = query_new(research, "deps.dev", research->config->packages.urls.deps_dev,
                                     "v3/projects/%s", http_escape(research->arena, project));
    if (read_stars(second, "starsCount", facts))
        return;
    if (!github && query_is_absent(second)) {
        facts->has_stars = FACT_NONE;
        return;
    }
    if (github)
        query_gap(github, "stars");
    query_gap(second, "stars");
}

void repository_facts(struct research *research, struct package_facts *facts)
{
    const char *claimed = repository_project(research->arena, facts->repository);
    struct query *github = ask_github(research, claimed), *links = deps_dev_ask_links(research, facts);
    /* deps.dev counts no dependents of Go modules or gems. */
    const enum ecosystem ecosystem = facts->package.ecosystem;
    struct query *dependents =
        facts->has_downloads != FACT_KNOWN && ecosystem != ECOSYSTEM_GO && ecosystem != ECOSYSTEM_RUBYGEMS
            ? deps_dev_ask_dependents(research, facts)
            : NULL;
    const bool links_known = deps_dev_read_links(links, facts);
    const char *project = repository_project(research->arena, facts->repository);
    if (project) {
        const bool as_claimed = claimed && strcasecmp(claimed, project) == 0;
        facts->repository = arena_printf(research->arena, "https://%s", project);
        find_stars(research, project, as_claimed ? github : ask_github(research, project), facts);
    } else if (!facts->repository && (!links_known || research->gaps->count > 0)) {
        query_gap(links, "repository");
    } else {
        facts->has_stars = FACT_NONE;
    }
    if (dependents)
        facts->dependents = json_count_of(query_json(dependents), "dependentCount");
}
