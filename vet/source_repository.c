/* Stars, from GitHub or else from deps.dev. */
#include "vet/sources.h"

#include <ctype.h>
#include <stdlib.h>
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
    const char *at = name;
    while (isalnum((unsigned char)*at) || (*at && strchr("-_.", *at)))
        at++;
    return !*at && name[strspn(name, ".")];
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
static struct query *ask_github(struct inquiry *inquiry, const char *project)
{
    if (!project || !starts_with(project, "github.com/"))
        return NULL;
    struct query *query =
        query_new(inquiry, "GitHub", inquiry->config->packages.urls.github, "repos%s", strchr(project, '/'));
    const char *variable = inquiry->config->packages.github_token_env;
    const char *token = variable ? getenv(variable) : NULL;
    if (token && *token)
        strings_add(inquiry->arena, &query->call.request.headers,
                    arena_printf(inquiry->arena, "Authorization: Bearer %s", token));
    return query;
}

static bool read_stars(struct query *query, const char *field, struct package_facts *facts)
{
    const cJSON *root = query_json(query);
    query->useful = json_count(member(root, field), &facts->stars);
    if (!query->useful)
        return false;
    facts->has_stars = FACT_KNOWN;
    facts->archived = cJSON_IsTrue(member(root, "archived")) || cJSON_IsTrue(member(root, "disabled"));
    if (!facts->description)
        facts->description = member_text(root, "description");
    /* Go's dates are those of commits, which an author can set. The repository's own is harder to forge. */
    const time_t founded = member_time(root, "created_at");
    if (facts->package.ecosystem == ECOSYSTEM_GO && facts->created && founded > facts->created)
        facts->created = founded;
    return true;
}

static void find_stars(struct inquiry *inquiry, const char *project, struct query *github,
                       struct package_facts *facts)
{
    if (github && query_is_absent(github)) {
        facts->has_stars = FACT_NONE;
        return;
    }
    if (github && read_stars(github, "stargazers_count", facts))
        return;
    struct query *second = query_new(inquiry, "deps.dev", inquiry->config->packages.urls.deps_dev,
                                     "v3/projects/%s", http_escape(inquiry->arena, project));
    if (read_stars(second, "starsCount", facts))
        return;
    if (github)
        query_gap(github, "stars");
    query_gap(second, "stars");
}

void repository_facts(struct inquiry *inquiry, struct package_facts *facts)
{
    const char *claimed = repository_project(inquiry->arena, facts->repository);
    struct query *github = ask_github(inquiry, claimed), *links = deps_dev_ask_links(inquiry, facts);
    const bool links_known = deps_dev_read_links(links, facts);
    const char *project = repository_project(inquiry->arena, facts->repository);
    if (project) {
        const bool as_claimed = claimed && strcasecmp(claimed, project) == 0;
        facts->repository = arena_printf(inquiry->arena, "https://%s", project);
        find_stars(inquiry, project, as_claimed ? github : ask_github(inquiry, project), facts);
    } else if (facts->repository) {
        strings_add(inquiry->arena, inquiry->gaps,
                    "no stars: the repository is not on GitHub, GitLab or Bitbucket");
    } else if (!links_known || inquiry->gaps->count > 0) {
        query_gap(links, "repository");
    } else {
        facts->has_stars = FACT_NONE;
    }
}
