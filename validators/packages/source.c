#include "validators/packages/source.h"

#include "base/quote.h"
#include "base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Patterns for NAME=value. */
static const struct {
    const char *options, *variables;
    const char *usual; /* The values that mean the public registry, or none at all. */
} sources[] = {
    [ECOSYSTEM_NPM] = {"--@(reg*|*[:.]registry|?(config.)@(user|global)config|use-yarnrc)=*",
                       "@(@(?(p)npm|bun)_config_@(*registry|userconfig|globalconfig)|yarn_*registry*|"
                       "corepack_npm_registry)=*",
                       "https://registry.@(npmjs.org|yarnpkg.com)?(/)"},
    [ECOSYSTEM_PYPI] =
        {"--@(@(index|?(extra-)index-url|default-index|pypi-mirror|source)=*|find-links=*://*|"
         "pip-args=*@(://|-r|-i)*)",
         "@(@(pip|uv)_@(@(index|?(extra_)index_url|default_index|config_file|requirement|editable)"
         "=*|find_links=*://*)|@(pipenv_pypi_mirror|pdm_pypi_url)=*)",
         "@(https://pypi.org/simple?(/)|pypi)"},
    [ECOSYSTEM_CARGO] = {"--config=@(source|registry|registries|patch).*",
                         "cargo_@(registry_default|registries_*_index)=*", "crates-io"},
    [ECOSYSTEM_GO] = {"", "go@(proxy|noproxy|private|insecure)=*",
                      "@(off|https://proxy.golang.org?(/)?(,direct))"},
    [ECOSYSTEM_RUBYGEMS] = {"--@(so*|git|github)=*", "@(bundle_mirror__*|gemrc)=*",
                            "https://rubygems.org?(/)"},
    [ECOSYSTEM_MAVEN] = {"--define=@(remoteRepositories|repoUrl|archetypeRepository)=*", "",
                         "*=https://@(repo.maven.apache.org|repo1.maven.org)/maven2?(/)"},
};

static bool is_like(const char *text, const char *pattern)
{
    return matches_extended(pattern, text, FNM_CASEFOLD);
}

/* `uv add` writes the user's own mirror into pyproject.toml, without its name and password. */
static bool is_users_index(const char *url)
{
    static const char *const variables[] = {"UV_DEFAULT_INDEX", "UV_INDEX_URL"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *own = getenv(variables[i]), *place = own ? strstr(own, "://") : NULL,
                   *other = strstr(url, "://");
        if (place && other &&
            equals(other + strlen("://"),
                   strchr(place, '@') ? strrchr(place, '@') + 1 : place + strlen("://")))
            return true;
    }
    return false;
}

bool install_source_is_usual(const struct check_context *context, enum ecosystem ecosystem, const char *value)
{
    const struct package_settings *settings = &context->config->packages;
    const char *const urls[ECOSYSTEM_COUNT] = {settings->urls.npm,      settings->urls.pypi,
                                               settings->urls.cargo,    settings->urls.go,
                                               settings->urls.rubygems, settings->urls.maven};
    const char *reviewed = urls[ecosystem];
    return is_like(value, sources[ecosystem].usual) ||
           (ecosystem == ECOSYSTEM_PYPI && is_users_index(value)) ||
           (starts_with(value, reviewed) && is_like(value + strlen(reviewed), "?(/simple)?(/)"));
}

static void check_setting(struct check_context *context, enum ecosystem ecosystem, const char *setting,
                          const char *pattern)
{
    if (is_like(setting, pattern) && !install_source_is_usual(context, ecosystem, strchr(setting, '=') + 1))
        check_ask(context, "package.source",
                  "%s can take packages from a source that no review covers: leave it out to use the usual "
                  "registry",
                  quote_word(context->arena, arena_copy(context->arena, setting, strcspn(setting, "="))));
}

void install_check_options(struct check_context *context, enum ecosystem ecosystem,
                           const struct invocation *invocation)
{
    context->package_refs.ecosystems |= 1U << ecosystem;
    VEC_EACH (argument, &invocation->arguments) {
        if (!argument->option)
            continue;
        VEC_EACH (spelling, argument->option)
            check_setting(
                context, ecosystem,
                arena_printf(context->arena, "%s=%s", *spelling, argument->text ? argument->text : ""),
                sources[ecosystem].options);
    }
}

void install_check_assignment(struct check_context *context, const char *assignment)
{
    for (enum ecosystem ecosystem = 0; ecosystem < ECOSYSTEM_COUNT; ecosystem++)
        if (context->package_refs.ecosystems & 1U << ecosystem && !ends_with(assignment, "="))
            check_setting(context, ecosystem, assignment, sources[ecosystem].variables);
}

void install_ask_source(struct check_context *context, const char *text)
{
    check_ask(context, "package.source",
              "%s is neither a registry's package nor a local path, so it cannot be reviewed: give a "
              "published name, or start a path with ./",
              quote_word(context->arena, text));
}
