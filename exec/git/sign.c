/* Signs on the host, with the program and the key that the user's own settings name. The sandbox chooses
 * neither the program nor its options, and gets a signature only for a commit, a tag or a push certificate.
 */
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/quote.h"
#include "base/subprocess.h"
#include "exec/git/internal.h"
#include "exec/remotes/remote.h"
#include "git/state.h"
#include "view/programs.h"

#include <stdlib.h>

/* Long enough to touch a hardware key. */
enum { SIGN_SECONDS = 30 };

struct signer {
    const struct broker_call *call;
    struct arena *arena;
    struct git_state git;
};

static bool open_signer(const struct broker_call *call, struct signer *signer)
{
    *signer = (struct signer){call, call->arena, {.arena = call->arena}};
    const char *folder = call->broker->execution->plan->git.folder;
    return git_state_read_settings(&signer->git, git_query, call->view, folder ? folder : "/");
}

/* NULL if it is missing, or a command could have written it. */
static const char *find_program(const struct signer *signer, const char *format)
{
    const struct view *view = signer->call->view;
    const char *name = equals(format, "ssh") ? "ssh-keygen" : equals(format, "x509") ? "gpgsm" : "gpg";
    VEC_EACH (setting, &signer->git.settings)
        if (equals(setting->name, arena_printf(signer->arena, "gpg.%s.program", format)) ||
            (equals(format, "openpgp") && equals(setting->name, "gpg.program")))
            name = path_expand_home(signer->arena, view->home, setting->value);
    if (!strchr(name, '/'))
        return view_find_program(signer->arena, view, name);
    return *name == '/' && view_writer(view, name) == WRITER_NONE ? name : NULL;
}

/* git reads the program's stderr for its status lines, so both streams go back. */
static int run(const struct signer *signer, const char *const *argv, const char *input)
{
    const struct broker_call *call = signer->call;
    struct text output = {.arena = signer->arena};
    const struct subprocess program = {
        argv[0], argv,         remote_host_environment(signer->arena, call->view).items,
        input,   SIGN_SECONDS, .errors = &call->err};
    const int status = subprocess_run(&program, &output);
    return status >= 0 && fd_write_all(call->out, text_string(&output), output.length) ? status
                                                                                       : EXIT_FAILURE;
}

/* NULL on failure. The file goes with the call's arena. */
static const char *put_in_file(const struct signer *signer, const char *contents)
{
    struct error error;
    const char *folder = folder_make_scratch(signer->arena, "sign", &error);
    const char *path = folder ? path_join(signer->arena, folder, "file") : NULL;
    return path && file_replace(path, contents, strlen(contents), &error) ? path : NULL;
}

/* A literal key is a public one, whose private half the agent has. Of key files, only the user's own choice
 * will do. git has expanded its `~` in the sandbox, so only the names can be compared. */
static const char *ssh_key_file(const struct signer *signer, bool is_literal, const char *key)
{
    if (is_literal)
        return put_in_file(signer, key);
    const char *chosen = git_value(&signer->git, "user", NULL, "signingkey");
    if (!chosen || !equals(path_name(chosen), path_name(key)))
        return NULL;
    return path_join(signer->arena, signer->call->cwd,
                     path_expand_home(signer->arena, signer->call->view->home, chosen));
}

/* Through files, as git does, since other programs stand in for ssh-keygen. */
static bool sign_with_ssh(const struct signer *signer, const char *program)
{
    const struct broker_call *call = signer->call;
    const char *key = ssh_key_file(signer, equals(call->words[1], "literal"), call->words[2]);
    const char *file = put_in_file(signer, text_string(&call->input));
    struct text signature = {.arena = signer->arena};
    struct error error;
    return key && file &&
           run(signer, WORDS(program, "-Y", "sign", "-n", "git", "-f", key, file), NULL) == 0 &&
           file_read(arena_printf(signer->arena, "%s.sig", file), CALL_MAX_BYTES, &signature, &error) &&
           fd_write_all(call->out, signature.bytes, signature.length);
}

int sign_object(const struct broker_call *call)
{
    const char *format = call->words[0], *object = text_string(&call->input);
    struct signer signer;
    if (strlen(object) != call->input.length ||
        !(starts_with(object, "tree ") || starts_with(object, "object ") ||
          starts_with(object, "certificate version ")))
        return broker_refuse(call, "the user's key signs only git's commits and tags");
    const char *program = open_signer(call, &signer) ? find_program(&signer, format) : NULL;
    if (!program)
        return broker_refuse(call,
                             "nothing was signed, so git stopped: the user must install the signing program "
                             "for gpg.format=%s outside the workspace",
                             quote_word(call->arena, format));
    if (equals(format, "ssh"))
        return sign_with_ssh(&signer, program)
                   ? EXIT_SUCCESS
                   : broker_refuse(
                         call, "nothing was signed, so git stopped: the user must check user.signingKey, "
                               "and load a key that has a passphrase with ssh-add. Do not turn signing off");
    return run(&signer, WORDS(program, "--status-fd=2", "-bsau", call->words[2]), object) == 0
               ? EXIT_SUCCESS
               : broker_refuse(
                     call,
                     "nothing was signed, so git stopped: the user must check user.signingKey, and "
                     "unlock the key in gpg-agent, as by `echo | gpg --clearsign`. Do not turn signing off");
}

/* The keyring is on the host. */
int sign_verify(const struct broker_call *call)
{
    struct signer signer;
    const char *program = open_signer(call, &signer) ? find_program(&signer, call->words[0]) : NULL;
    const char *file = program ? put_in_file(&signer, call->words[1]) : NULL;
    if (!file || equals(call->words[0], "ssh"))
        return EXIT_FAILURE;
    const char *const *argv =
        equals(call->words[0], "x509")
            ? WORDS(program, "--status-fd=1", "--verify", file, "-")
            : WORDS(program, "--keyid-format=long", "--status-fd=1", "--verify", file, "-");
    return run(&signer, argv, text_string(&call->input));
}

int sign_default_key(const struct broker_call *call)
{
    struct signer signer;
    const char *command =
        open_signer(call, &signer) ? git_value(&signer.git, "gpg", "ssh", "defaultkeycommand") : NULL;
    if (!command || strstr(command, call->view->workspace))
        return broker_refuse(call, "nothing was signed, so git stopped: the user must set user.signingKey");
    return run(&signer, WORDS("/bin/sh", "-c", command), NULL);
}
