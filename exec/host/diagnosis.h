/* exec/host/diagnosis.h: what on this machine keeps the sandbox from starting, and what to do about it. */
#ifndef SAFESH_EXEC_HOST_DIAGNOSIS_H
#define SAFESH_EXEC_HOST_DIAGNOSIS_H

#include "base/arena.h"

/* `failure` is exec_run's message. The machine's files are looked for below `root`, normally "". */
const char *diagnosis_remedy(struct arena *arena, const char *root, const char *failure);

#endif
