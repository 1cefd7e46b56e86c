#include "run/output/causes.h"

#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "base/quote.h"
#include "data/hints.h"
#include "exec/sandbox/environment.h"
#include "view/access.h"
#include "view/resolve.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SOCKET_TABLE_MAX_BYTES = 4 << 20 };

struct error_line {
    struct arena *arena;
    const struct config *config;
    const struct view *view;
    const struct plan *plan;
    const char *text;
    struct strings all; /* The lines of the output that it is one of. */
};

/* Programs put a path in quotes, or else write it as a word with a slash. */
static struct strings paths_named(const struct error_line *line)
{
    struct strings paths = {0};
    for (const char *at = line->text; (at = strpbrk(at, "'\"`")); at++) {
        const char *end = strchr(at + 1, *at);
        if (end && (at == line->text || strchr(" (", at[-1]))) {
            strings_add(line->arena, &paths, arena_copy(line->arena, at + 1, (size_t)(end - at - 1)));
            at = end;
        }
    }
    if (paths.count)
        return paths;
    /* Last first, since a message opens with the name of the program or script. */
    const struct strings words = strings_split(line->arena, line->text, " \t:,()");
    for (size_t i = words.count; i > 0; i--)
        if (strchr(words.items[i - 1], '/') || words.items[i - 1][0] == '.')
            strings_add(line->arena, &paths, words.items[i - 1]);
    return paths;
}

static bool locate(const struct error_line *line, const char *path, struct resolved *at)
{
    return *path &&
           resolve_path(line->arena, line->view, line->plan->cwd, path, LAST_LINK_FOLLOW, at) == RESOLVE_OK;
}

static const char *why_read_only(const struct error_line *line, const struct resolved *at)
{
    const char *path = quote_word(line->arena, at->path);
    switch (at->region->place) {
    case PLACE_GIT:
        return line->plan->grants & GRANT_GIT
                   ? arena_printf(line->arena, "%s is read-only even for git: only the user can change it",
                                  path)
                   : ".git is read-only for all but git itself: run that `git ...` command directly";
    case PLACE_PROTECTED:
        return arena_printf(line->arena, "%s is protected: only the user can change it", path);
    case PLACE_CACHE:
        return arena_printf(line->arena, "%s is a mounted cache: it can be emptied, but not removed", path);
    case PLACE_OUTSIDE:
    case PLACE_SYSTEM:
    case PLACE_READ_GRANT:
        return arena_printf(line->arena,
                            "%s is read-only in the sandbox: write in the workspace or /tmp, or %s", path,
                            access_advice(line->arena, line->config, line->view, ACCESS_WRITE, at->path));
    default:
        return NULL;
    }
}

static const char *explain_read_only(const struct error_line *line)
{
    const struct strings paths = paths_named(line);
    VEC_EACH (path, &paths) {
        struct resolved at;
        const char *why = locate(line, *path, &at) ? why_read_only(line, &at) : NULL;
        if (why)
            return why;
    }
    if (line->plan->grants & GRANT_WORKSPACE)
        return NULL;
    return "the workspace is read-only for this command, since its rule sees no write in it: write to /tmp, "
           "redirect with `>`, or run it from a script";
}

/* What the user has at the place that the command looked, if the sandbox shows something else there. */
static const char *hidden_original(const struct error_line *line, const struct resolved *at)
{
    const char *in_home = path_below(at->path, VIEW_PRIVATE_HOME);
    const char *original = in_home ? path_join(line->arena, line->view->home, in_home) : at->path;
    const bool outside = at->region->place == PLACE_OUTSIDE;
    if (!outside && (at->region->place != PLACE_SCRATCH || at->mode))
        return NULL;
    if (access(original, F_OK) != 0) {
        /* A file cannot be made in a hidden folder either. */
        original = path_parent(line->arena, original);
        if (!outside || access(original, F_OK) != 0)
            return NULL;
    }
    return path_within(line->view->workspace, original) ? NULL : original;
}

static const char *explain_missing(const struct error_line *line)
{
    const struct strings paths = paths_named(line);
    VEC_EACH (path, &paths) {
        struct resolved at;
        const char *original = locate(line, *path, &at) ? hidden_original(line, &at) : NULL;
        struct stat status;
        if (original && stat(original, &status) == 0 && S_ISSOCK(status.st_mode))
            return arena_printf(
                line->arena,
                "the host's server at %s is out of reach: start your own in the sandbox as a "
                "background job, or the user can add its socket to paths.sockets in config.yaml",
                quote_word(line->arena, original));
        if (original)
            return arena_printf(line->arena, "%s is hidden from the sandbox%s: %s",
                                quote_word(line->arena, original),
                                path_within(at.path, VIEW_PRIVATE_HOME) ? ", whose ~ is another folder" : "",
                                access_advice(line->arena, line->config, line->view, ACCESS_READ, original));
    }
    return NULL;
}

/* A dependency on a sibling folder is a symlink in node_modules, which the message does not name. */
static const char *explain_missing_module(const struct error_line *line)
{
    const char *hint = explain_missing(line);
    const struct strings names = paths_named(line);
    if (hint || names.count == 0)
        return hint;
    struct error_line linked = *line;
    linked.text = arena_printf(line->arena, "'node_modules/%s'", names.items[0]);
    return explain_missing(&linked);
}

static bool was_passed(const struct error_line *line, const char *name)
{
    const struct execution execution = {.config = line->config, .view = line->view, .plan = line->plan};
    const struct strings variables = environment_build(line->arena, &execution, &(struct strings){0});
    VEC_EACH (variable, &variables)
        if (starts_with(*variable, name) && (*variable)[strlen(name)] == '=')
            return true;
    return false;
}

static const char *explain_unset_variable(const struct error_line *line)
{
    const struct strings words = strings_split(line->arena, line->text, " \t:;,.'\"`()[]{}$");
    VEC_EACH (word, &words)
        if (strlen(*word) > 2 && has_only(*word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS) && getenv(*word) &&
            !was_passed(line, *word))
            return arena_printf(line->arena,
                                "%s is set for the user but stays out of the sandbox: the user can add it to "
                                "env.pass in config.yaml",
                                *word);
    return NULL;
}

/* Of the first URL in `text`, with its port. NULL if there is none. */
static const char *url_host(struct arena *arena, const char *text)
{
    const char *url = strstr(text, "://");
    const char *authority = url ? arena_copy(arena, url + 3, strcspn(url + 3, "/ '\"`)")) : "";
    const char *host = strchr(authority, '@') ? strrchr(authority, '@') + 1 : authority;
    return *host && has_only(host, NAME_CHARACTERS "-.:") ? host : NULL;
}

static const char *explain_no_login(const struct error_line *line)
{
    const char *host = url_host(line->arena, line->text);
    VEC_EACH (other, &line->all)
        host = !host && strstr(*other, "401") ? url_host(line->arena, *other) : host;
    return arena_printf(
        line->arena,
        "the user's registry logins stay out of the sandbox: ask for one with `safesh request --login %s`, "
        "which serves installs. For a build, the user can add a token's variable to env.pass in "
        "config.yaml; npm then needs //HOST/:_authToken=${NAME} in " VIEW_PRIVATE_HOME "/.npmrc",
        host ? host : "HOST");
}

static const char *explain_no_counters(const struct error_line *line)
{
    (void)line;
    return "the sandbox has no performance counters: profile with `valgrind --tool=callgrind` or gprof";
}

static const char *explain_hidden_repository(const struct error_line *line)
{
    VEC_EACH (path, &line->plan->hidden)
        if (view_region(line->view, *path)->place == PLACE_GIT)
            return "the strict profile hides .git from project code: run that `git ...` command directly";
    return NULL;
}

/* Programs name the host after one of these. */
static const char *unreached_host(const struct error_line *line)
{
    static const char *const before_host[] = {"resolve host: ",  "host address ", "EAI_AGAIN ", "ENOTFOUND ",
                                              "HostException: ", "lookup ",       "host="};
    for (size_t i = 0; i < COUNT_OF(before_host); i++) {
        const char *found = strstr(line->text, before_host[i]),
                   *name = found ? found + strlen(before_host[i]) : "";
        name += strspn(name, "'\"\u2018");
        const size_t length = strspn(name, NAME_CHARACTERS "-.");
        if (length)
            return arena_copy(line->arena, name, length);
    }
    return "HOST";
}

static const char *explain_no_network(const struct error_line *line)
{
    return arena_printf(
        line->arena,
        "the sandbox has no network but a proxy (HTTPS_PROXY) to granted hosts, so trying again will not "
        "help: use what is on disk, or ask the user with `safesh request --host %s --why REASON`",
        unreached_host(line));
}

static bool host_listens_on(struct arena *arena, unsigned long port)
{
    static const struct {
        const char *path, *no_peer;
    } tables[] = {{"/proc/net/tcp", "00000000"}, {"/proc/net/tcp6", "00000000000000000000000000000000"}};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        struct text table = {.arena = arena};
        struct error unread;
        if (file_read(tables[i].path, SOCKET_TABLE_MAX_BYTES, &table, &unread) &&
            strstr(text_string(&table), arena_printf(arena, ":%04lX %s:0000 0A", port, tables[i].no_peer)))
            return true;
    }
    return false;
}

/* A refused connection is the sandbox's doing only if the host does have a server on that port. */
static const char *explain_refused(const struct error_line *line)
{
    static const char *const before_port[] = {" port ", "port=", "127.0.0.1:", "localhost:", "::1:", "::1]:"};
    for (size_t i = 0; i < COUNT_OF(before_port); i++) {
        const char *found = strstr(line->text, before_port[i]);
        const unsigned long port = found ? strtoul(found + strlen(before_port[i]), NULL, 10) : 0;
        if (port && host_listens_on(line->arena, port))
            return arena_printf(line->arena,
                                "the sandbox has its own loopback, so the host's port %lu is out of reach: "
                                "start your own server in the sandbox as a background job, or ask the user "
                                "with `safesh request "
                                "--port %lu --why REASON`",
                                port, port);
    }
    return NULL;
}

static const struct known_error {
    const char *(*explain)(const struct error_line *line);
    const char *const *texts;
} known_errors[] = DATA_KNOWN_ERRORS;

static bool is_met(const struct known_error *known, const char *line)
{
    for (const char *const *text = known->texts; *text; text++)
        if (strcasestr(line, *text))
            return true;
    return false;
}

const char *cause_explain(struct arena *arena, const struct session *session, const struct plan *plan,
                          const char *output, size_t length)
{
    const struct strings lines = strings_split(arena, quote_utf8(arena, output, length), "\r\n");
    for (size_t i = lines.count; i > 0; i--) {
        const struct error_line line = {arena, &session->config,   &session->view,
                                        plan,  lines.items[i - 1], lines};
        for (size_t j = 0; j < COUNT_OF(known_errors); j++) {
            const char *hint = is_met(&known_errors[j], line.text) ? known_errors[j].explain(&line) : NULL;
            if (hint)
                return hint;
        }
    }
    return NULL;
}
