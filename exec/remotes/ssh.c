/* The user's ssh works out its settings for a host, outside. The sandbox's ssh gets those that run nothing,
 * and the files that they name. */
#include "base/path.h"
#include "base/subprocess.h"
#include "exec/remotes/internal.h"
#include "exec/sandbox/gitconfig.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define TUNNEL_PROGRAM REMOTE_FOLDER "/safesh"

static const char harmless_keywords[] =
    "hostname port user hostkeyalias identitiesonly stricthostkeychecking ciphers macs "
    "kexalgorithms pubkeyacceptedalgorithms connecttimeout serveraliveinterval compression";

/* The options of the user's own `ssh -i KEY`, from GIT_SSH_COMMAND or core.sshCommand. */
static const char *users_options(const struct remote *remote)
{
    const char *command = "";
    VEC_EACH (setting, &remote->users)
        if (equals(setting->name, "core.sshcommand"))
            command = setting->value;
    const char *variable = getenv("GIT_SSH_COMMAND");
    command = variable ? variable : command;
    const bool usable = matches_extended("?(/usr/bin/)ssh[[:space:]]*", command, 0) &&
                        !strstr(command, arena_printf(remote->arena, "%s/", remote->view->workspace));
    return usable ? command + strcspn(command, " \t") : "";
}

/* Lines of a keyword in lower case, a space and a value. */
static struct strings ask_ssh(const struct remote *remote, const struct remote_url *url)
{
    struct arena *arena = remote->arena;
    /* By itself ssh would look in the home folder of /etc/passwd, whatever $HOME says. */
    const bool has_config = access(path_join(arena, remote->view->home, ".ssh/config"), R_OK) == 0;
    struct text line = {.arena = arena}, answer = {.arena = arena};
    text_printf(&line, "exec ssh -G %s %s", has_config ? "-F \"$HOME/.ssh/config\"" : "",
                users_options(remote));
    if (url->port)
        text_printf(&line, " -p %u", url->port);
    if (url->user)
        text_printf(&line, " -l %s", url->user);
    text_printf(&line, " %s", url->host);
    const struct strings environment = remote_host_environment(remote->arena, remote->view);
    if (!remote_ask_host(remote, WORDS("sh", "-c", text_string(&line)), &environment, NULL, &answer))
        return (struct strings){0};
    return strings_split(arena, text_string(&answer), "\n");
}

static const char *value_of(const struct strings *lines, const char *keyword)
{
    VEC_EACH (line, lines)
        if (starts_with(*line, keyword) && (*line)[strlen(keyword)] == ' ')
            return *line + strlen(keyword) + 1;
    return NULL;
}

static const char *show(struct remote *remote, const char *path)
{
    const struct passwd *user = getpwuid(getuid());
    const char *rest = path_below(path, path_join(remote->arena, user ? user->pw_dir : "/", ".ssh"));
    if (starts_with(path, "%d/"))
        path = path_join(remote->arena, "~", path + strlen("%d/"));
    return remote_show(remote, rest ? path_join(remote->arena, "~/.ssh", rest) : path);
}

static void add_file(struct remote *remote, const char *keyword, const char *path)
{
    const char *place = show(remote, path);
    if (place)
        text_printf(&remote->ssh_config, "%s %s\n", keyword, place);
}

static void add_known_hosts(struct remote *remote, const char *paths)
{
    const struct strings list = strings_split(remote->arena, paths, " ");
    text_add(&remote->ssh_config, "UserKnownHostsFile /dev/null");
    VEC_EACH (path, &list) {
        const char *place = equals(*path, "/dev/null") ? NULL : show(remote, *path);
        if (place)
            text_printf(&remote->ssh_config, " %s", place);
    }
    text_add(&remote->ssh_config, "\n");
}

static void add_line(struct remote *remote, const char *line)
{
    const char *keyword = arena_copy(remote->arena, line, strcspn(line, " ")),
               *value = line + strlen(keyword);
    value += *value == ' ';
    if (is_among(keyword, harmless_keywords))
        text_printf(&remote->ssh_config, "%s\n", line);
    if (equals(keyword, "identityfile") || equals(keyword, "certificatefile"))
        add_file(remote, keyword, value);
    if (equals(keyword, "identityfile"))
        add_file(remote, "certificatefile", arena_printf(remote->arena, "%s-cert.pub", value));
    if (equals(keyword, "userknownhostsfile"))
        add_known_hosts(remote, value);
}

static void add_agent(struct remote *remote, const char *socket)
{
    if (!socket || equals(socket, "SSH_AUTH_SOCK"))
        socket = getenv("SSH_AUTH_SOCK");
    else if (*socket == '$')
        socket = getenv(socket + 1);
    if (socket)
        add_file(remote, "IdentityAgent", socket);
}

static void add_tunnel(struct remote *remote)
{
    VEC_PUSH(remote->arena, &remote->policy->binds,
             (struct rootfs_step){ROOTFS_LINK, TUNNEL_PROGRAM, GITCONFIG_SAFESH, 0});
    text_printf(&remote->ssh_config,
                "BatchMode yes\nCheckHostIP no\nUpdateHostKeys no\n"
                "ProxyCommand " TUNNEL_PROGRAM " " TUNNEL_ARGUMENT " %s %u %%h %%p\n",
                remote->proxy.host, remote->proxy.port);
}

const char *remote_ssh_add(struct remote *remote, const struct remote_url *url, bool configured)
{
    const char *name = arena_printf(remote->arena, "%s:%u", url->host, url->port);
    if (strings_contain(&remote->served, name))
        return url->host;
    strings_add(remote->arena, &remote->served, name);
    const struct strings lines = ask_ssh(remote, url);
    const char *host = value_of(&lines, "hostname"), *port = value_of(&lines, "port");
    if (!host || !port)
        return url->host;
    /* An alias is the user's word for a host, but not for any port that the URL may add. */
    const bool is_alias = strcasecmp(host, url->host) != 0 && !url->port;
    remote_allow(remote, host, (unsigned)strtoul(port, NULL, 10), configured || is_alias);
    if (remote->ssh_config.length == 0)
        add_tunnel(remote);
    text_printf(&remote->ssh_config, "Host %s\n", url->host);
    VEC_EACH (line, &lines)
        add_line(remote, *line);
    add_agent(remote, value_of(&lines, "identityagent"));
    return host;
}
