#include "config/packages.h"

/* The smaller an ecosystem's public on GitHub, the fewer stars a sound library has. */
const struct package_settings config_package_defaults = {
    .min_stars = {[ECOSYSTEM_NPM] = 500,
                  [ECOSYSTEM_PYPI] = 300,
                  [ECOSYSTEM_CARGO] = 150,
                  [ECOSYSTEM_GO] = 200,
                  [ECOSYSTEM_RUBYGEMS] = 150,
                  [ECOSYSTEM_MAVEN] = 100},
    .min_age_days = 90,
    .min_weekly_downloads = 500,
    .timeout = 20,
    .urls = {.npm = "https://registry.npmjs.org",
             .npm_downloads = "https://api.npmjs.org",
             .pypi = "https://pypi.org",
             .cargo = "https://crates.io",
             .go = "https://proxy.golang.org",
             .rubygems = "https://rubygems.org",
             .maven = "https://repo.maven.apache.org/maven2",
             .deps_dev = "https://api.deps.dev",
             .github = "https://api.github.com",
             .osv = "https://api.osv.dev"},
    .reviewer = {.version = "2023-06-01", .timeout = 300},
};

static const struct {
    const char *url, *model, *key_env;
} USUAL[] = {
    [REVIEWER_ANTHROPIC] = {"https://api.anthropic.com/v1", "claude-sonnet-5-6", "ANTHROPIC_API_KEY"},
    [REVIEWER_OPENAI] = {"https://api.openai.com/v1", "gpt-5.5", "OPENAI_API_KEY"},
    [REVIEWER_CHAT] = {"http://localhost:11434/v1", NULL, NULL},
};

static bool settle_reviewer(const char *file, struct reviewer_settings *reviewer, struct error *error)
{
    if (reviewer->api == REVIEWER_NONE)
        return (!reviewer->url && !reviewer->model) ||
               fail(error,
                    "%s: packages.reviewer has a url or model, so it needs api: anthropic, openai or chat",
                    file);
    if (reviewer->command.count)
        return fail(error, "%s: packages.reviewer takes a command or an api, not both", file);
    if (!reviewer->url)
        reviewer->url = USUAL[reviewer->api].url;
    if (!reviewer->key_env)
        reviewer->key_env = USUAL[reviewer->api].key_env;
    if (!reviewer->model)
        reviewer->model = USUAL[reviewer->api].model;
    return reviewer->model || fail(error, "%s: packages.reviewer needs a model", file);
}

static bool stays_outside(const struct config *config, const char *variable, const char *key,
                          struct error *error)
{
    return !variable || !strings_contain(&config->env_pass, variable) ||
           fail(error,
                "%s: env.pass would show every command %s, the secret of packages.%s; use two variables",
                config->file, variable, key);
}

bool config_settle_packages(struct config *config, struct error *error)
{
    struct package_settings *packages = &config->packages;
    return settle_reviewer(config->file, &packages->reviewer, error) &&
           stays_outside(config, packages->reviewer.key_env, "reviewer.key_env", error) &&
           stays_outside(config, packages->github_token_env, "github_token_env", error);
}
