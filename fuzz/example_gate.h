/* fuzz/example_gate.h: one scratch session for the targets that judge whole lines. Nothing is ever run. */
#ifndef SAFESH_FUZZ_EXAMPLE_GATE_H
#define SAFESH_FUZZ_EXAMPLE_GATE_H

#include "cli/example_workspace.h"

/* Opened at the first call, and removed at exit. */
struct session *fuzz_session(void);
struct verdict fuzz_judge(struct arena *arena, const char *line, size_t length, enum profile profile);

#endif
