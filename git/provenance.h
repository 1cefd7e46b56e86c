/* git/provenance.h: which repositories, settings, remote branches and pull requests are the agent's own.
 *
 * Each kind has an append-only file in the workspace's state folder, with one hash on each line, since a URL
 * or a setting may hold a secret. What is not listed is the user's. */
#ifndef SAFESH_GIT_PROVENANCE_H
#define SAFESH_GIT_PROVENANCE_H

#include "git/config_file.h"
#include "view/view.h"

/* The functions that note something leave errno on failure. */

/* A repository is known by its git folder's inode, so it stays the agent's when it is moved. */
MUST_CHECK bool provenance_note_repository(const struct view *view, const char *git_dir);
bool provenance_made_repository(const struct view *view, const char *git_dir);
/* Once a command has run with no listener, only the workspace's own is known to be. */
bool provenance_is_users_repository(const struct view *view, const char *git_dir);
/* Whether git may obey the settings in `git_dir` while it has credentials: either commands cannot put a
 * program there, or none has. */
bool provenance_trusts_settings(const struct view *view, const char *git_dir);

/* A setting that a command added to a repository of the user's. */
MUST_CHECK bool provenance_note_setting(const struct view *view, const struct git_variable *setting);
bool provenance_added_setting(const struct view *view, const struct git_variable *setting);

/* The settings that open a remote or steer its credentials. */
#define PROVENANCE_SETTINGS "remote.* url.* submodule.* credential.* http.* include* lfs.* core.sshcommand"

/* With no listener nothing reports a new setting, so the workspace's are compared with a snapshot. Keep
 * `*snapshot` open while the command runs. */
MUST_CHECK bool provenance_begin_unwatched(const struct view *view, bool changes_settings, int *snapshot);
/* Notes what is new since the snapshot. Call it after such a command, and before provenance_added_setting,
 * since one may still run or have been killed. */
MUST_CHECK bool provenance_note_unwatched(const struct view *view);

/* Note a push only if it made the branch, or the branch was the agent's own until then. It then stays so for
 * as long as the remote has it at a noted commit. */
MUST_CHECK bool provenance_note_push(const struct view *view, const char *url, const char *ref,
                                     const char *commit);
bool provenance_owns_branch(const struct view *view, const char *url, const char *ref, const char *commit);

/* `name` is the pull request's number or its address, and `url` the remote's. */
MUST_CHECK bool provenance_note_pull_request(const struct view *view, const char *url, const char *name);
bool provenance_opened_pull_request(const struct view *view, const char *url, const char *name);

#endif
