/* cli/hook/hook.h: `safesh hook CLIENT`, which a client runs before and after each of its own file tools.
 *
 * Before the tool, message.c finds the paths that it will use, and judge.c checks them with the gate's
 * validators. secrets.c refuses a call that would show a secret value, since a client's tool masks nothing.
 * hook.c then logs a change as a request, saves its files, and suspends the journal entry. The client makes
 * the change itself: safesh writes no file of the project here.
 *
 * After the tool, a second process finds that request in the log and finishes the entry. If it never comes,
 * the entry is finished like that of a killed command, so the saved versions stand.
 *
 * Every refusal and every failure exits with status 2, the one on which all clients block the call. */
#ifndef SAFESH_CLI_HOOK_HOOK_H
#define SAFESH_CLI_HOOK_HOOK_H

#include "cli/hook/message.h"
#include "run/types.h"

/* judge.c: changes nothing, and never gives `ask`. `changed` gets the real paths that the tool may change,
 * and the folders that it may make. */
struct finding hook_judge(struct arena *arena, const struct run *run, const struct client *client,
                          const struct hook_message *message, struct strings *changed);

/* secrets.c: paths are the host's, and resolved. */
void hook_check_read(struct check_context *context, struct secrets *secrets, const char *file);
void hook_check_search(struct check_context *context, struct secrets *secrets,
                       const struct hook_search *search, const char *folder);
/* A mask in the new text would take the place of its value. */
void hook_check_input(struct check_context *context, struct secrets *secrets,
                      const struct hook_message *message);

/* search.c: regular files, by absolute path. Where clients differ, or git gives no answer, it errs towards
 * more. */
struct strings hook_searched_files(struct arena *arena, const struct view *view,
                                   const struct hook_search *search, const char *folder);

#endif
