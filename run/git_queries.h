/* run/git_queries.h: answers the gate's questions by asking programs on the host. */
#ifndef SAFESH_RUN_GIT_QUERIES_H
#define SAFESH_RUN_GIT_QUERIES_H

#include "validators/context.h"

struct facts facts_of_host(void);
/* The same, but git is asked each question once, until facts_forget. There is one memory in a process. */
struct facts facts_remembered(void);
void facts_forget(void);

#endif
