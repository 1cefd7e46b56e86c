/* The program that git runs in the sandbox in place of a hook, a signing program or a transport. It decides
 * nothing: it speaks git's side of each protocol, and passes the request to the broker. */
#include "base/fdpass.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/json.h"
#include "base/memfile.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "exec/git/protocol.h"
#include "git/config_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define GIT GITCONFIG_PROGRAMS "/git"

enum { ASK_SECONDS = 60 };

struct shim {
    struct arena *arena;
    const char *const *arguments; /* After the program's name. */
    size_t count;
    char cwd[PATH_MAX];
};

static int complain(const char *problem)
{
    fprintf(stderr, "safesh: %s\n", problem);
    return EXIT_FAILURE;
}

static void add_words(struct text *message, const char *const *words)
{
    for (; *words; words++)
        text_add_bytes(message, *words, strlen(*words) + 1);
}

static int call(const struct shim *shim, const char *verb, const char *const *words, const struct text *input,
                int out)
{
    struct text message = {.arena = shim->arena};
    add_words(&message, WORDS(verb, shim->cwd));
    add_words(&message, words);
    const struct sockaddr_un address = {AF_UNIX, SHIM_SOCKET};
    FD_SCOPED broker = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    FD_SCOPED file = memfile_open(text_string(input), input->length);
    unsigned char status;
    if (file < 0 || connect(broker, (const struct sockaddr *)&address, sizeof address) != 0 ||
        !fdpass_send(broker, message.bytes, message.length, file) || !fdpass_send(broker, "", 1, out) ||
        !fdpass_send(broker, "", 1, STDERR_FILENO) || read(broker, &status, 1) != 1)
        return complain("git's request got no answer from outside the sandbox");
    return status;
}

/* What git prints, less the last newline. NULL if it fails. */
static const char *ask_git(const struct shim *shim, const char *const *arguments)
{
    struct strings argv = {0};
    for (const char *const *word = WORDS("git", "-C", shim->cwd); *word; word++)
        strings_add(shim->arena, &argv, *word);
    for (; *arguments; arguments++)
        strings_add(shim->arena, &argv, *arguments);
    struct text output = {.arena = shim->arena};
    const struct subprocess git = {GIT, argv.items, (const char *const *)environ, .seconds = ASK_SECONDS};
    if (subprocess_run(&git, &output) != 0)
        return NULL;
    return arena_copy(shim->arena, text_string(&output), output.length ? output.length - 1 : 0);
}

static const char *git_folder(const struct shim *shim)
{
    const char *folder = ask_git(shim, WORDS("rev-parse", "--absolute-git-dir"));
    return folder ? folder : "";
}

static int call_hook(const struct shim *shim, const char *verb, const char *name,
                     const char *const *arguments, const struct text *input)
{
    struct strings variables = {0}, words = {0};
    for (char **variable = environ; *variable; variable++)
        if (starts_with(*variable, "GIT"))
            strings_add(shim->arena, &variables, *variable);
    strings_add(shim->arena, &words, name);
    strings_add(shim->arena, &words, arena_printf(shim->arena, "%zu", variables.count));
    strings_extend(shim->arena, &words, &variables);
    for (; *arguments; arguments++)
        strings_add(shim->arena, &words, *arguments);
    return call(shim, verb, words.items, input, STDOUT_FILENO);
}

/* A branch that the remote lacks is not its default one, so a push of only new refs need not ask. */
static const char *ask_default_branch(const struct shim *shim, const char *url, const struct text *updates)
{
    bool changes_any = false;
    const struct strings lines = strings_split(shim->arena, text_string(updates), "\n");
    VEC_EACH (line, &lines)
        changes_any |= !strrchr(*line, ' ') || !git_is_null_id(strrchr(*line, ' ') + 1);
    const char *answer = changes_any ? ask_git(shim, WORDS("ls-remote", "--symref", "--", url, "HEAD")) : "";
    if (!answer)
        return DEFAULT_UNKNOWN;
    const char *ref = starts_with(answer, "ref: ") ? answer + strlen("ref: ") : "";
    return arena_copy(shim->arena, ref, strcspn(ref, "\t"));
}

/* The repository's own LFS hook has no credentials, and is told to skip its upload. This is in its place. */
static int upload_lfs_objects(const struct shim *shim, const char *git_dir, const struct text *updates)
{
    struct strings stored = {0};
    const char *objects = path_join(shim->arena, git_common_dir(shim->arena, git_dir), "lfs/objects");
    if (access(GITCONFIG_PROGRAMS "/git-lfs", X_OK) != 0 ||
        ((!folder_list(shim->arena, objects, &stored) || !stored.count) &&
         !ask_git(shim, WORDS("config", "lfs.storage"))))
        return EXIT_SUCCESS;
    FD_SCOPED input = memfile_open(text_string(updates), updates->length);
    if (dup2(input, STDIN_FILENO) >= 0)
        execv(GIT, (char *const *)WORDS("git", "lfs", "pre-push", shim->arguments[0], shim->arguments[1]));
    return complain("cannot start git lfs");
}

static int as_hook(const struct shim *shim, const char *name)
{
    struct text input = {.arena = shim->arena};
    if (!fd_read_all(STDIN_FILENO, CALL_MAX_INPUT, &input))
        return complain("cannot read what git gives its hook");
    if (starts_with(name, "setting-hook"))
        return shim->count ? call_hook(shim, name, shim->arguments[0], shim->arguments + 1, &input)
                           : EXIT_FAILURE;
    if (!equals(name, "pre-push"))
        return call_hook(shim, "hook", name, shim->arguments, &input);
    if (shim->count != 2)
        return complain("pre-push takes a remote and its URL");
    const char *git_dir = git_folder(shim);
    int status =
        call(shim, "push",
             WORDS(git_dir, shim->arguments[0], ask_default_branch(shim, shim->arguments[1], &input)), &input,
             STDOUT_FILENO);
    if (status == 0)
        status = call_hook(shim, "hook", name, shim->arguments, &input);
    return status == 0 ? upload_lfs_objects(shim, git_dir, &input) : status;
}

/* SETTING VALUE..., as exec/remotes/repository.c has written it. */
static int as_driver(const struct shim *shim)
{
    struct text input = {.arena = shim->arena};
    if (!shim->count ||
        (starts_with(shim->arguments[0], "filter.") && !fd_read_all(STDIN_FILENO, CALL_MAX_INPUT, &input)))
        return complain(
            "a file over 64 MiB cannot be filtered while git has credentials: run git fetch, then git merge");
    struct strings arguments = {0};
    for (size_t i = 0; i < shim->count; i++)
        strings_add(shim->arena, &arguments, i ? shim->arguments[i] : git_folder(shim));
    return call_hook(shim, "driver", shim->arguments[0], arguments.items, &input);
}

static const char *value_after(const struct shim *shim, const char *option)
{
    for (size_t i = 0; i + 1 < shim->count; i++)
        if (equals(shim->arguments[i], option))
            return shim->arguments[i + 1];
    return NULL;
}

static bool read_file(const char *path, struct text *text)
{
    struct error ignored;
    return file_read(path, CALL_MAX_INPUT, text, &ignored);
}

/* ssh-keygen -Y sign -n git -f KEY FILE, which writes FILE.sig. Its other forms need no secret. */
static int as_ssh_keygen(const struct shim *shim)
{
    const char *action = value_after(shim, "-Y"), *key = value_after(shim, "-f");
    if (!action || !equals(action, "sign") || !key) {
        execvp("ssh-keygen", (char *const *)shim->arguments - 1);
        return complain("cannot start ssh-keygen");
    }
    const char *file = shim->arguments[shim->count - 1];
    struct text object = {.arena = shim->arena}, literal = {.arena = shim->arena};
    /* git writes a key that the settings spell out to a temporary file of this name. */
    const bool is_literal = starts_with(path_name(key), ".git_signing_key_tmp");
    FD_SCOPED signature =
        open(arena_printf(shim->arena, "%s.sig", file), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (signature < 0 || !read_file(file, &object) || (is_literal && !read_file(key, &literal)))
        return complain("cannot read what git wants signed");
    return call(shim, "sign",
                WORDS("ssh", is_literal ? "literal" : "path", is_literal ? text_string(&literal) : key),
                &object, signature);
}

/* gpg --status-fd=2 -bsau KEY, or gpg --status-fd=1 --verify FILE -. */
static int as_gpg(const struct shim *shim, const char *format)
{
    const char *key = value_after(shim, "-bsau"), *file = value_after(shim, "--verify");
    struct text object = {.arena = shim->arena}, signature = {.arena = shim->arena};
    if ((!key && !file) || !fd_read_all(STDIN_FILENO, CALL_MAX_INPUT, &object) ||
        (file && !read_file(file, &signature)))
        return complain("cannot read what git wants signed or verified");
    return key ? call(shim, "sign", WORDS(format, "literal", key), &object, STDOUT_FILENO)
               : call(shim, "verify", WORDS(format, text_string(&signature)), &object, STDOUT_FILENO);
}

/* NULL at the end. */
static const char *read_line(const struct shim *shim)
{
    struct text line = {.arena = shim->arena};
    for (int byte; (byte = getchar()) != '\n';) {
        if (byte == EOF)
            return NULL;
        text_add_char(&line, (char)byte);
    }
    return text_string(&line);
}

static bool say(const char *line)
{
    return puts(line) >= 0 && fflush(stdout) == 0;
}

/* Any other fetch would take an empty list of refs for the truth. */
static bool is_lazy_fetch(void)
{
    const char *settings = getenv("GIT_CONFIG_PARAMETERS");
    return settings && strstr(settings, "'fetch.negotiationAlgorithm'='noop'");
}

/* gitremote-helpers(7), as far as a partial clone needs it to fetch objects by their ids. */
static int as_remote_helper(const struct shim *shim)
{
    struct text ids = {.arena = shim->arena};
    for (const char *line; shim->count && (line = read_line(shim));) {
        const char *answer = NULL;
        if (equals(line, "capabilities")) {
            answer = "option\nfetch\n";
        } else if (starts_with(line, "option ")) {
            answer = "ok";
        } else if (equals(line, "list") && is_lazy_fetch()) {
            answer = "";
        } else if (starts_with(line, "fetch ")) {
            const char *id = line + strlen("fetch ");
            text_printf(&ids, "%.*s\n", (int)strcspn(id, " "), id);
        } else if (*line) {
            return complain(
                "only a git command of its own can reach the remote: run `git fetch` or `git push`");
        } else if (!ids.length) {
            break;
        } else if (call(shim, "fetch", WORDS(git_folder(shim), shim->arguments[0]), &ids, STDERR_FILENO) !=
                   0) {
            return EXIT_FAILURE;
        } else {
            ids = (struct text){.arena = shim->arena};
            answer = "";
        }
        if (answer && !say(answer))
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

/* The broker has git-lfs put the object into the repository's own store. */
static const char *download(const struct shim *shim, const cJSON *request)
{
    const char *id = json_string(request, "oid", ""), *git_dir = git_folder(shim);
    struct text pointer = {.arena = shim->arena};
    text_printf(&pointer, "version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %llu\n", id,
                (unsigned long long)json_count_of(request, "size"));
    cJSON *answer = json_object(shim->arena);
    json_add_string(answer, "event", "complete");
    json_add_string(answer, "oid", id);
    if (equals(json_string(request, "event", ""), "download") && strlen(id) > 4 &&
        call(shim, "lfs", WORDS(git_dir), &pointer, STDERR_FILENO) == 0)
        json_add_string(answer, "path",
                        arena_printf(shim->arena, "%s/lfs/objects/%.2s/%.2s/%s",
                                     git_common_dir(shim->arena, git_dir), id, id + 2, id));
    else
        json_add_string(cJSON_AddObjectToObject(answer, "error"), "message", "safesh could not transfer it");
    return json_print(shim->arena, answer);
}

/* git-lfs's protocol for custom transfer agents. */
static int as_lfs_agent(const struct shim *shim)
{
    struct error error;
    for (const char *line; (line = read_line(shim));) {
        const cJSON *request = json_parse_object(shim->arena, line, strlen(line), &error);
        const char *event = json_string(request, "event", "terminate");
        if (equals(event, "terminate"))
            break;
        if (!say(equals(event, "init") ? "{}" : download(shim, request)))
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

/* The path that was executed. Unlike argv[0], a caller cannot shorten it. */
static const char *own_name(void)
{
    return (const char *)getauxval(AT_EXECFN); /* NOLINT(performance-no-int-to-ptr): the call's interface */
}

bool git_shim_is_wanted(void)
{
    return own_name() && starts_with(own_name(), GITCONFIG_FOLDER "/");
}

int git_shim_main(int argc, char **argv)
{
    ARENA_SCOPED(arena);
    struct shim shim = {&arena, (const char *const *)argv + 1, (size_t)argc - 1, ""};
    const char *path = own_name(), *name = path_name(path);
    if (!getcwd(shim.cwd, sizeof shim.cwd))
        return complain("git's folder is gone");
    if (path_within(path, SHIM_HOOKS) || equals(path, GITCONFIG_SETTING_HOOK))
        return as_hook(&shim, name);
    if (equals(path, GITCONFIG_DRIVER))
        return as_driver(&shim);
    if (path_within(path, SHIM_SIGNERS))
        return equals(name, "ssh") ? as_ssh_keygen(&shim) : as_gpg(&shim, name);
    if (equals(path, SHIM_DEFAULT_KEY))
        return call(&shim, name, WORDS(""), &(struct text){.arena = &arena}, STDOUT_FILENO);
    if (equals(path, SHIM_LFS_AGENT))
        return as_lfs_agent(&shim);
    return equals(path, SHIM_REMOTE_HELPER) ? as_remote_helper(&shim)
                                            : complain("this is only for git to run");
}
