/* exec/git/protocol.h: what passes between the shim in a git command's sandbox and the broker outside. */
#ifndef SAFESH_EXEC_GIT_PROTOCOL_H
#define SAFESH_EXEC_GIT_PROTOCOL_H

#include "exec/sandbox/gitconfig.h"

/* In the sandbox. Each name of the shim is a symlink to GITCONFIG_SAFESH, and says what git wants. */
#define SHIM_SOCKET GITCONFIG_FOLDER "/broker"
#define SHIM_HOOKS GITCONFIG_FOLDER "/hooks"
#define SHIM_SIGNERS GITCONFIG_FOLDER "/sign"
#define SHIM_DEFAULT_KEY GITCONFIG_FOLDER "/default-key"
#define SHIM_LFS_AGENT GITCONFIG_FOLDER "/lfs-agent"
#define SHIM_REMOTE_HELPER GITCONFIG_PROGRAMS "/git-remote-safesh"

/* A call is one connection with three messages, each with a descriptor: the words with a file of input, then
 * a byte with stdout, and a byte with stderr. The answer is one byte, an exit status. Each word ends in a
 * NUL. The first is the verb, the second the shim's folder, and the rest are:
 *
 *   hook         NAME, a count, that many variables, the hook's arguments
 *   setting-hook the same, for the hook that the setting hook.NAME.command gives
 *   driver       the setting of a filter or merge driver, then the same, with the git folder and the values
 *                of its placeholders as arguments
 *   push         git folder, remote, its default branch or DEFAULT_UNKNOWN; the input is pre-push's
 *   sign         format, "path" or "literal", key; the input is the object
 *   verify       format, signature; the input is the object
 *   default-key
 *   fetch        git folder, remote; the input has an object's id on each line
 *   lfs          git folder; the input is an LFS pointer */
enum { CALL_MAX_BYTES = 128 << 10, CALL_MAX_INPUT = 64 << 20 };
#define DEFAULT_UNKNOWN "?"

/* Whether this process was started under one of the shim's names. */
bool git_shim_is_wanted(void);
int git_shim_main(int argc, char **argv);

#endif
