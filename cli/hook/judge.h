/* cli/hook/judge.h: the verdict on a client's file tool. Changes nothing. */
#ifndef SAFESH_CLI_HOOK_JUDGE_H
#define SAFESH_CLI_HOOK_JUDGE_H

#include "cli/hook/message.h"
#include "run/types.h"

/* Never `ask`. `changed` gets the real paths that the tool may change, and the folders that it may make. */
struct finding hook_judge(struct arena *arena, const struct run *run, const struct client *client,
                          const struct hook_message *message, struct strings *changed);

#endif
