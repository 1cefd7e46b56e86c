/* The user's helpers run on the host, where their stores are. The sandbox gets only their answers. */
#include "base/file.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "exec/remotes/internal.h"
#include "git/config_file.h"

#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 1 << 20 };

/* The API, uploads, releases and raw files, then logs and artifacts. */
static const char github_hosts[] = "github.com *.github.com *.githubusercontent.com *.blob.core.windows.net";

static const char file_settings[] =
    "http.*sslcainfo http.*sslcapath http.*sslcert http.*sslkey http.*cookiefile";

static void add_numbered(struct arena *arena, struct strings *environment, size_t *count, const char *name,
                         const char *value)
{
    strings_add(arena, environment, arena_printf(arena, "GIT_CONFIG_KEY_%zu=%s", *count, name));
    strings_add(arena, environment, arena_printf(arena, "GIT_CONFIG_VALUE_%zu=%s", (*count)++, value));
}

/* In git's credential format, or NULL. A helper that lies in the workspace is the agent's code. */
static const char *ask_helpers(const struct remote *remote, const struct remote_url *url)
{
    struct arena *arena = remote->arena;
    struct strings environment = remote_host_environment(remote->arena, remote->view);
    size_t count = 0;
    add_numbered(arena, &environment, &count, "credential.helper", "");
    VEC_EACH (setting, &remote->users) {
        const char *program = setting->value + (*setting->value == '!');
        if (starts_with(setting->name, "credential.") &&
            !strstr(program, arena_printf(arena, "%s/", remote->view->workspace)) &&
            !(*program == '/' &&
              view_writer(remote->view, arena_copy(arena, program, strcspn(program, " "))) == WRITER_ANY))
            add_numbered(arena, &environment, &count, setting->name, setting->value);
    }
    strings_add(arena, &environment, arena_printf(arena, "GIT_CONFIG_COUNT=%zu", count));
    struct text answer = {.arena = arena};
    const bool answered = count > 1 && !strpbrk(url->text, "\r\n") &&
                          remote_ask_host(remote, WORDS("git", "credential", "fill"), &environment,
                                          arena_printf(arena, "url=%s\n", url->text), &answer);
    return answered ? text_string(&answer) : NULL;
}

static const char *unquote(struct arena *arena, const char *word)
{
    const size_t length = strlen(word);
    return length > 1 && *word == '"' && word[length - 1] == '"' ? arena_copy(arena, word + 1, length - 2)
                                                                 : word;
}

/* The same, from the host's own entry in ~/.netrc. */
static const char *ask_netrc(const struct remote *remote, const char *host)
{
    const char *path = path_join(remote->arena, remote->view->home, ".netrc");
    struct text text = {.arena = remote->arena}, answer = {.arena = remote->arena};
    struct error ignored;
    if (!file_read(path, MAX_FILE_BYTES, &text, &ignored))
        return NULL;
    const struct strings words = strings_split(remote->arena, text_string(&text), " \t\r\n");
    bool within = false;
    for (size_t i = 0; i + 1 < words.count; i++) {
        const char *key = words.items[i], *value = unquote(remote->arena, words.items[i + 1]);
        if (equals(key, "machine") || equals(key, "default"))
            within = answer.length == 0 && equals(key, "machine") && strcasecmp(value, host) == 0;
        else if (within && (equals(key, "login") || equals(key, "password")))
            text_printf(&answer, "%s=%s\n", equals(key, "login") ? "username" : key, value);
        else
            continue;
        i += !equals(key, "default");
    }
    return answer.length ? text_string(&answer) : NULL;
}

static void serve(struct remote *remote, const char *site, const char *answer)
{
    struct arena *arena = remote->arena;
    const char *path = arena_printf(arena, REMOTE_FOLDER "/credential-%zu", remote->policy->files.count);
    remote_add_file(remote, path, answer);
    remote_force(remote, arena_printf(arena, "credential.%s.helper", site),
                 arena_printf(arena, "!answer() { test \"$1\" != get || cat %s; }; answer", path));
}

/* The proxy refuses a port on loopback that is not the user's, but git-lfs would go to it directly. */
static bool leads_to_a_command(const struct remote *remote, const struct remote_url *url)
{
    VEC_EACH (host, &remote->policy->hosts)
        if (host->configured && strcasecmp(host->name, url->host) == 0 &&
            (host->port ? host->port == url->port : url->port < IPPORT_RESERVED))
            return false;
    return net_policy_is_loopback(url->host);
}

void remote_http_add(struct remote *remote, const struct remote_url *url, bool configured)
{
    if (strings_contain(&remote->served, url->site))
        return;
    strings_add(remote->arena, &remote->served, url->site);
    remote_allow(remote, url->host, url->port, configured);
    if (leads_to_a_command(remote, url))
        return;
    const char *answer = ask_netrc(remote, url->host);
    if (!answer)
        answer = ask_helpers(remote, url);
    if (answer)
        serve(remote, url->site, answer);
}

void remote_http_add_settings(struct remote *remote, bool all_configured)
{
    struct arena *arena = remote->arena;
    struct text file = {.arena = arena};
    VEC_EACH (variable, &remote->git.global) {
        const struct git_setting setting = git_config_file_setting(arena, variable->name, variable->value);
        if (git_setting_among(variable->name, NULL, "url.* http.* protocol.version protocol.file.allow") &&
            !git_setting_among(variable->name, NULL, "http.*proxy* http.*cookie*") &&
            (all_configured || !equals(variable->name, "http.extraheader")))
            git_config_file_write(&file, &setting);
    }
    remote_add_file(remote, REMOTE_FOLDER "/gitconfig", text_string(&file));
    remote_set(remote, "GIT_CONFIG_SYSTEM", REMOTE_FOLDER "/gitconfig");
    remote_force(remote, "http.proxy",
                 arena_printf(arena, "http://%s:%u", remote->proxy.host, remote->proxy.port));
    VEC_EACH (variable, &remote->users) {
        const char *place = git_setting_among(variable->name, NULL, file_settings)
                                ? remote_show(remote, variable->value)
                                : NULL;
        if (place)
            remote_force(remote, variable->name, place);
    }
}

/* The first line that the user's own gh prints, or NULL. It knows the variables, hosts.yml and the keyring.
 */
static const char *ask_gh(const struct remote *remote, const char *question, const char *host)
{
    struct strings argv = strings_split(remote->arena, arena_printf(remote->arena, "gh %s", question), " ");
    strings_add(remote->arena, &argv, host);
    struct text answer = {.arena = remote->arena};
    const struct strings environment = remote_host_environment(remote->arena, remote->view);
    if (!remote_ask_host(remote, argv.items, &environment, NULL, &answer) || answer.length < 2)
        return NULL;
    return arena_copy(remote->arena, answer.bytes, strcspn(text_string(&answer), "\n"));
}

static void add_github(struct remote *remote, const char *host, const char *variable)
{
    const char *token = ask_gh(remote, "auth token --hostname", host);
    if (!token)
        return;
    remote_set(remote, variable, token);
    serve(remote, arena_printf(remote->arena, "https://%s", host),
          arena_printf(remote->arena, "username=x-access-token\npassword=%s\n", token));
}

void remote_gh_add(struct remote *remote)
{
    const struct strings hosts = strings_split(remote->arena, github_hosts, " ");
    VEC_EACH (host, &hosts)
        remote_allow(remote, *host, 0, false);
    remote_set(remote, "GH_CONFIG_DIR", REMOTE_FOLDER "/gh");
    remote_set(remote, "GH_NO_UPDATE_NOTIFIER", "1");
    remote_set(remote, "GH_PROMPT_DISABLED", "1");
    const char *host = getenv("GH_HOST");
    const struct remote_url url =
        remote_url_parse(remote->arena, arena_printf(remote->arena, "https://%s", host ? host : ""));
    if (!url.transport || equals(url.host, "github.com")) {
        add_github(remote, "github.com", "GH_TOKEN");
        return;
    }
    remote_set(remote, "GH_HOST", host);
    remote_allow(remote, url.host, url.port == 443 ? 0 : url.port, true);
    remote_allow(remote, arena_printf(remote->arena, "*.%s", url.host), 0, true);
    add_github(remote, host,
               matches_extended("@(*.ghe.com|github.localhost)", url.host, 0) ? "GH_TOKEN"
                                                                              : "GH_ENTERPRISE_TOKEN");
}
